// Package testmap writes small arenas for tests of the rules and the bots.
package testmap

import (
	"fmt"
	"strings"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
)

// Map is a .map file being written. Its methods return it, for chaining.
type Map struct {
	world, entities strings.Builder
	targets         int
}

// Box is the box between two corners.
func Box(x0, y0, z0, x1, y1, z1 float64) geom.Box {
	return geom.Box{Min: geom.V(x0, y0, z0), Max: geom.V(x1, y1, z1)}
}

// Room starts a map with a floor, walls and a ceiling around a space.
func Room(space geom.Box) *Map {
	const thick = 32
	lo, hi, outer := space.Min, space.Max, space.Grow(thick)
	return new(Map).Solid(
		geom.Box{Min: outer.Min, Max: geom.V(outer.Max.X, outer.Max.Y, lo.Z)},
		geom.Box{Min: geom.V(outer.Min.X, outer.Min.Y, hi.Z), Max: outer.Max},
		geom.Box{Min: outer.Min, Max: geom.V(lo.X, outer.Max.Y, outer.Max.Z)},
		geom.Box{Min: geom.V(hi.X, outer.Min.Y, outer.Min.Z), Max: outer.Max},
		geom.Box{Min: outer.Min, Max: geom.V(outer.Max.X, lo.Y, outer.Max.Z)},
		geom.Box{Min: geom.V(outer.Min.X, hi.Y, outer.Min.Z), Max: outer.Max},
	)
}

// Solid adds blocks of stone.
func (m *Map) Solid(boxes ...geom.Box) *Map {
	for _, b := range boxes {
		m.Fill("stone", b)
	}
	return m
}

// Fill adds a block of something else, such as "*water" or "*lava".
func (m *Map) Fill(texture string, b geom.Box) *Map {
	m.world.WriteString(block(texture, b))
	return m
}

// Prism adds the solid that a flat convex outline sweeps out along an offset.
func (m *Map) Prism(offset geom.Vec, outline ...geom.Vec) *Map {
	m.world.WriteString(prism("stone", offset, outline))
	return m
}

// Ramp adds a slope that rises through a box towards +X.
func (m *Map) Ramp(b geom.Box) *Map {
	return m.Prism(geom.V(0, b.Max.Y-b.Min.Y, 0), b.Min, geom.V(b.Max.X, b.Min.Y, b.Min.Z), geom.V(b.Max.X, b.Min.Y, b.Max.Z))
}

// Stairs adds steps that rise through a box towards +X.
func (m *Map) Stairs(b geom.Box, steps int) *Map {
	for i := range steps {
		foot, top := b.Min.Lerp(b.Max, float64(i)/float64(steps)), b.Min.Lerp(b.Max, float64(i+1)/float64(steps))
		m.Solid(Box(foot.X, b.Min.Y, b.Min.Z, b.Max.X, b.Max.Y, top.Z))
	}
	return m
}

// Put adds an entity that stands on the floor at a point, with keys and their values.
func (m *Map) Put(class string, floor geom.Vec, keys ...string) *Map {
	origin := floor.Up(-arena.PlayerBox.Min.Z)
	return m.entity(class, "", append(keys, "origin", fmt.Sprintf("%g %g %g", origin.X, origin.Y, origin.Z)))
}

// Spawn adds a spawn for all, facing +X.
func (m *Map) Spawn(x, y, z float64) *Map { return m.Put("info_player_deathmatch", geom.V(x, y, z)) }

// Trigger adds an entity that fills a box, with keys and their values.
func (m *Map) Trigger(class string, b geom.Box, keys ...string) *Map {
	return m.entity(class, block("trigger", b), keys)
}

// Mover adds a solid entity, such as a door, that fills a box.
func (m *Map) Mover(class string, b geom.Box, keys ...string) *Map {
	return m.entity(class, block("metal", b), keys)
}

// Pad adds a jump pad that throws a player to a point on a floor.
func (m *Map) Pad(b geom.Box, landing geom.Vec) *Map {
	return m.pair("trigger_push", b, "info_landing", landing, 0)
}

// Teleporter adds one that leads to a point on a floor, facing some degrees from +X.
func (m *Map) Teleporter(b geom.Box, to geom.Vec, degrees int) *Map {
	return m.pair("trigger_teleport", b, "misc_teleporter_dest", to.Up(1), degrees)
}

func (m *Map) pair(trigger string, b geom.Box, marker string, at geom.Vec, degrees int) *Map {
	m.targets++
	name := fmt.Sprint("target", m.targets)
	return m.Trigger(trigger, b, "target", name).Put(marker, at, "targetname", name, "angle", fmt.Sprint(degrees))
}

func (m *Map) entity(class, brushes string, keys []string) *Map {
	fmt.Fprintf(&m.entities, "{\n\"classname\" %q\n", class)
	for i := 0; i < len(keys); i += 2 {
		fmt.Fprintf(&m.entities, "%q %q\n", keys[i], keys[i+1])
	}
	m.entities.WriteString(brushes + "}\n")
	return m
}

// Arena loads the map. It panics at an error, since the test that wrote the map
// is then wrong.
func (m *Map) Arena() *arena.Arena {
	a, err := arena.Parse("test", []byte("{\n\"classname\" \"worldspawn\"\n"+m.world.String()+"}\n"+m.entities.String()))
	if err != nil {
		panic(err)
	}
	return a
}

func block(texture string, b geom.Box) string {
	lo, hi := b.Min, b.Max
	return prism(texture, geom.V(0, 0, hi.Z-lo.Z), []geom.Vec{lo, geom.V(hi.X, lo.Y, lo.Z), geom.V(hi.X, hi.Y, lo.Z), geom.V(lo.X, hi.Y, lo.Z)})
}

func prism(texture string, offset geom.Vec, outline []geom.Vec) string {
	inside := outline[0].Add(outline[1]).Add(outline[2]).Scale(1.0/3).Along(offset, 0.5)
	var text strings.Builder
	face := func(a, b, c geom.Vec) {
		if a.Sub(b).Cross(c.Sub(b)).Dot(inside.Sub(b)) > 0 {
			a, c = c, a
		}
		for _, p := range [...]geom.Vec{a, b, c} {
			fmt.Fprintf(&text, "( %g %g %g ) ", p.X, p.Y, p.Z)
		}
		text.WriteString(texture + " 0 0 0 1 1\n")
	}
	face(outline[0], outline[1], outline[2])
	face(outline[0].Add(offset), outline[1].Add(offset), outline[2].Add(offset))
	for i, corner := range outline {
		face(corner, outline[(i+1)%len(outline)], corner.Add(offset))
	}
	return "{\n" + text.String() + "}\n"
}
