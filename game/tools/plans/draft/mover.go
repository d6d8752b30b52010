package draft

import (
	"bytes"
	"fmt"
	"strconv"
)

// solidEntity adds an entity made of the details that shape draws.
func (d *Draft) solidEntity(class string, shape func(), pairs ...string) {
	world := d.details
	d.details = bytes.Buffer{}
	shape()
	d.entities.WriteString("{\n")
	writePairs(&d.entities, append([]string{"classname", class}, pairs...))
	d.entities.Write(d.details.Bytes())
	d.entities.WriteString("}\n")
	d.details = world
}

// Doors fills b with two leaves that slide apart, for a passage that leads towards a heading.
func (d *Draft) Doors(leaf, edge Style, b Box, h Heading) {
	for _, way := range []Heading{(h + 90) % 360, (h + 270) % 360} {
		width := length(b, way)
		d.solidEntity("func_door", func() {
			d.Block(edge, part(b, way, width/2, width/2+4))
			d.Block(leaf, part(b, way, width/2+4, width))
		}, "angle", d.angle(way), "speed", "400", "wait", "1", "lip", "4")
	}
}

// Lift adds a platform that shape draws at the top of its travel.
func (d *Draft) Lift(height int, shape func()) {
	d.solidEntity("func_plat", shape, "height", strconv.Itoa(height), "speed", "260")
}

// Ferry adds a train that shape draws within b. It goes by an offset and back,
// and waits at each end.
func (d *Draft) Ferry(b Box, offset Point, shape func()) {
	d.names++
	stop := func(i int) string { return fmt.Sprint("stop", d.names, "-", i%2) }
	d.solidEntity("func_train", shape, "target", stop(0), "speed", "180")
	for i, move := range []Point{{}, offset} {
		// A train's least corner follows the path, whichever way the half is turned.
		corner := d.point(sub(d.box(b).Min, sub(Point{}, d.point(move))))
		d.entity("path_corner", corner, "targetname", stop(i), "target", stop(i+1), "wait", "2")
	}
}

// Abyss adds a space that kills whoever falls into it.
func (d *Draft) Abyss(b Box) {
	d.solidEntity("trigger_hurt", func() { d.Block(All("trigger"), b) }, "dmg", "10000")
}

// Illusion adds what shape draws as something that is seen and stops nothing.
func (d *Draft) Illusion(shape func()) { d.solidEntity("func_illusionary", shape) }
