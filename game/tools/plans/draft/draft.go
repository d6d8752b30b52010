// Package draft writes Quake .map files from a few kinds of shape. A draft
// starts as masses of boxes, which rooms are carved from; details, which are
// never carved, and entities come on top. All coordinates are whole, so the
// text is the same on every processor.
package draft

import (
	"bytes"
	"fmt"
	"strings"
)

// Point is X, Y and Z.
type Point [3]int

// Box is the space between two corners.
type Box struct{ Min, Max Point }

// B is the box between two opposite corners.
func B(x0, y0, z0, x1, y1, z1 int) Box {
	return Box{Point{min(x0, x1), min(y0, y1), min(z0, z1)}, Point{max(x0, x1), max(y0, y1), max(z0, z1)}}
}

// Grow is b with its four walls pushed out.
func (b Box) Grow(by int) Box {
	return B(b.Min[0]-by, b.Min[1]-by, b.Min[2], b.Max[0]+by, b.Max[1]+by, b.Max[2])
}

// Between is b's floor plan between two other heights.
func (b Box) Between(bottom, top int) Box {
	b.Min[2], b.Max[2] = bottom, top
	return b
}

// Style is the textures of a shape's faces, by where they look.
type Style struct{ Top, Side, Bottom string }

// All is the style with one texture everywhere.
func All(texture string) Style { return Style{texture, texture, texture} }

// Draft is a map that is being built.
type Draft struct {
	world    []string
	masses   []mass
	details  bytes.Buffer
	entities bytes.Buffer
	// turned is set while the second half of a symmetric map is drawn.
	turned bool
	names  int
}

// New starts a map whose worldspawn has the given keys and values.
func New(pairs ...string) *Draft { return &Draft{world: pairs} }

// Twice draws Orange's half, and then Blue's: the same, half a turn around the origin.
func (d *Draft) Twice(half func()) {
	half()
	d.turned = true
	half()
	d.turned = false
}

var otherTeam = strings.NewReplacer("orange", "blue", "blue", "orange", "team1", "team2")

func (d *Draft) word(s string) string {
	if d.turned {
		return otherTeam.Replace(s)
	}
	return s
}

func (d *Draft) style(s Style) Style { return Style{d.word(s.Top), d.word(s.Side), d.word(s.Bottom)} }

func (d *Draft) point(p Point) Point {
	if d.turned {
		return Point{-p[0], -p[1], p[2]}
	}
	return p
}

func (d *Draft) box(b Box) Box {
	p, q := d.point(b.Min), d.point(b.Max)
	return B(p[0], p[1], p[2], q[0], q[1], q[2])
}

// Bytes is the finished file.
func (d *Draft) Bytes() []byte {
	var out bytes.Buffer
	out.WriteString("// Game: Lanfall\n// Format: Standard\n{\n")
	writePairs(&out, append([]string{"classname", "worldspawn"}, d.world...))
	for _, m := range joined(d.masses) {
		writeBox(&out, m.Box, m.style, Point{})
	}
	out.Write(d.details.Bytes())
	out.WriteString("}\n")
	out.Write(d.entities.Bytes())
	return out.Bytes()
}

func writePairs(out *bytes.Buffer, pairs []string) {
	for i := 0; i+1 < len(pairs); i += 2 {
		fmt.Fprintf(out, "\"%s\" \"%s\"\n", pairs[i], pairs[i+1])
	}
}

// writeFace takes points that run clockwise as seen from outside. The
// texture's corner lies at anchor.
func writeFace(out *bytes.Buffer, a, b, c Point, s Style, anchor Point) {
	for _, p := range []Point{a, b, c} {
		fmt.Fprintf(out, "( %d %d %d ) ", p[0], p[1], p[2])
	}
	n := cross(sub(a, b), sub(c, b))
	texture, u, v := s.Side, -anchor[0], anchor[2]
	switch flat := n[2]*n[2] > n[0]*n[0]+n[1]*n[1]; {
	case flat && n[2] > 0:
		texture, v = s.Top, anchor[1]
	case flat:
		texture, v = s.Bottom, anchor[1]
	case n[1] == 0:
		u = -anchor[1]
	}
	fmt.Fprintf(out, "%s %d %d 0 1 1\n", texture, u, v)
}

func writeBox(out *bytes.Buffer, b Box, s Style, anchor Point) {
	out.WriteString("{\n")
	for axis := range 3 {
		step := func(p Point, along int) Point {
			p[(axis+along)%3]++
			return p
		}
		writeFace(out, b.Min, step(b.Min, 1), step(b.Min, 2), s, anchor)
		writeFace(out, b.Max, step(b.Max, 2), step(b.Max, 1), s, anchor)
	}
	out.WriteString("}\n")
}

func sub(a, b Point) Point { return Point{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

func cross(a, b Point) Point {
	return Point{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

func dot(a, b Point) int { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
