package draft

import (
	"fmt"
	"strconv"
)

// stand is how far a player's origin is above the floor.
const stand = 24

// Place adds a point entity for something that stands on the floor at x, y, z.
func (d *Draft) Place(class string, x, y, z int, pairs ...string) {
	d.entity(class, Point{x, y, z + stand}, pairs...)
}

func (d *Draft) entity(class string, at Point, pairs ...string) {
	at = d.point(at)
	d.entities.WriteString("{\n")
	writePairs(&d.entities, append([]string{"classname", d.word(class), "origin", fmt.Sprint(at[0], at[1], at[2])}, pairs...))
	d.entities.WriteString("}\n")
}

func (d *Draft) angle(h Heading) string {
	if d.turned {
		h += 180
	}
	return strconv.Itoa(int(h % 360))
}

// Spawns adds spawns of a class. Each is x, y, the floor's z and a heading.
func (d *Draft) Spawns(class string, spots ...[4]int) {
	for _, s := range spots {
		d.Place(class, s[0], s[1], s[2], "angle", d.angle(Heading(s[3])))
	}
}

// Light adds a lamp, of a colour such as "255 200 120".
func (d *Draft) Light(x, y, z, level int, colour string) {
	d.entity("light", Point{x, y, z}, "light", strconv.Itoa(level), "_color", colour)
}

// Torch adds a flame.
func (d *Draft) Torch(x, y, z int) { d.entity("light_flame", Point{x, y, z}, "light", "260") }

// View adds a place for the menu's camera, which looks down by some degrees.
func (d *Draft) View(x, y, z int, h Heading, down int) {
	d.entity("info_intermission", Point{x, y, z}, "mangle", fmt.Sprint(down, " ", d.angle(h), " 0"))
}

// trigger adds a brush entity, and returns the name of its target.
func (d *Draft) trigger(class string, b Box) (target string) {
	d.names++
	target = "target" + strconv.Itoa(d.names)
	d.entities.WriteString("{\n")
	writePairs(&d.entities, []string{"classname", class, "target", target})
	writeBox(&d.entities, d.box(b), All("trigger"), Point{})
	d.entities.WriteString("}\n")
	return target
}

// Pad adds a jump pad from one spot on the floor to another, whose arc peaks
// at height above the higher.
func (d *Draft) Pad(from, to Point, height int) {
	target := d.trigger("trigger_push", Box{from, from}.Grow(20).Between(from[2], from[2]+8))
	d.Place("info_landing", to[0], to[1], to[2], "targetname", target, "height", strconv.Itoa(height))
}

// Teleporter carves a doorway that leads towards a heading, and sends those
// who enter it to a spot on the floor, facing exit.
func (d *Draft) Teleporter(door Box, h Heading, to Point, exit Heading) {
	d.Paint(All("glow_violet"), door.Grow(4).Between(door.Min[2], door.Max[2]+4))
	d.Carve(door)
	back := part(door, h, 16, length(door, h))
	d.Block(All("*teleport"), back)
	target := d.trigger("trigger_teleport", back)
	d.entity("info_teleport_destination", to, "targetname", target, "angle", d.angle(exit))
}
