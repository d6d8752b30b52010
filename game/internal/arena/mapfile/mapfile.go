// Package mapfile reads the syntax of Quake .map files: entities, their keys,
// their brushes, with Standard, Valve 220 or brushDef faces, and their curved
// patches. It gives them no meaning. It also writes them.
package mapfile

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/timeslice"
)

// The limits on a file. Reading stops at the first that is passed.
const (
	MaxBytes         = 32 << 20
	MaxEntities      = 32768
	MaxBrushes       = 32768
	MaxFaces         = 262144
	MaxFacesPerBrush = 256
	MaxPatches       = 8192
	MaxPatchSide     = 129
	MaxPatchPoints   = 262144
	MaxMeshPolygons  = 16384

	maxKeys = 256
	maxText = 16384
)

// Entity is one top-level block. Its keys are in lower case.
type Entity struct {
	Line    int
	Keys    map[string]string
	Brushes []Brush
	Patches []Patch
	Meshes  []Mesh
}

// Brush is the space behind all of its faces.
type Brush struct {
	Line  int
	Faces []Face
}

// Face is a plane through three points, clockwise from outside, and its texture.
type Face struct {
	Points  [3]geom.Vec
	Texture string
	// Axes are the texture's directions in a Valve 220 face, and otherwise zero.
	Axes          [2]geom.Vec
	Offset, Scale [2]float64
	Rotation      float64
	// Matrix replaces all of those in a brushDef face, and is otherwise nil. It
	// takes a point in the face's plane to copies of the texture.
	Matrix *[2]geom.Vec
	// Contents, Surface and Value are Quake 2's flags, if HasFlags.
	Contents, Surface, Value uint32
	HasFlags                 bool
}

// Error is a fault in a file. Line is 0 when it concerns the file as a whole.
type Error struct {
	Line  int
	Cause string
}

// Error implements the error interface.
func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause) }

// parser stops at its first fault, after which it sees only the end of the file.
type parser struct {
	scanner
	fault *Error
	// These count what has been read, against the limits.
	brushes, faces, patches, points, polygons int
}

// Parse reads a whole file. Its error is an [*Error].
func Parse(src []byte) ([]Entity, error) {
	if what := foreignFile(src); what != "" {
		return nil, &Error{Cause: "this is " + what}
	}
	if len(src) > MaxBytes {
		return nil, &Error{Cause: fmt.Sprintf("the file is larger than the limit of %d MiB", MaxBytes>>20)}
	}
	p := parser{scanner: scanner{rest: decode(src), line: 1}}
	var all []Entity
	for p.peek(); p.rest != ""; p.peek() {
		p.limit(len(all)+1, MaxEntities, "entities")
		all = append(all, p.entity())
	}
	switch {
	case p.fault != nil:
		return nil, p.fault
	case len(all) == 0:
		return nil, &Error{Cause: "the file is empty"}
	}
	return all, nil
}

func (p *parser) failf(format string, args ...any) {
	if p.fault == nil {
		p.fault = &Error{p.line, fmt.Sprintf(format, args...)}
	}
	p.rest = ""
}

func (p *parser) limit(count, limit int, what string) {
	if count > limit {
		p.failf("more than the limit of %d %s", limit, what)
	}
}

// unexpected fails because what comes next is not the wanted thing.
func (p *parser) unexpected(wanted string) {
	p.peek()
	switch what := foreignText(p.rest); {
	case p.rest == "":
		p.failf("the file ends where %s should be: it may have been cut short", wanted)
	case what != "":
		p.failf("this is %s", what)
	case strings.HasPrefix(p.rest, "/*"):
		p.failf("this comment has no closing */")
	case strings.ContainsRune(p.rest[:min(len(p.rest), 256)], 0):
		p.failf("this is binary data, not the text of a Quake .map file: if it is a map, save it as UTF-8")
	default:
		p.failf("expected %s, found %.24q", wanted, p.word(false))
	}
}

func (p *parser) expect(mark byte, wanted string) {
	if !p.take(mark) {
		p.unexpected(wanted)
	}
}

func (p *parser) entity() Entity {
	e := Entity{Line: p.line, Keys: map[string]string{}}
	p.expect('{', `the "{" that opens an entity of a Quake .map file`)
	for p.fault == nil && !p.take('}') {
		switch p.peek() {
		case '"':
			p.pair(e.Keys)
		case '{':
			p.shape(&e)
			timeslice.Yield()
		default:
			p.unexpected(fmt.Sprintf(`a quoted key, a brush or the "}" of the entity from line %d`, e.Line))
		}
	}
	return e
}

func (p *parser) pair(keys map[string]string) {
	line := p.line
	key := p.text()
	if p.peek() == ':' {
		p.failf("this is JSON, not a Quake .map file")
	}
	if p.peek() != '"' || p.line != line {
		p.line = line
		p.failf("the key %.24q needs a quoted value on its line", key)
		return
	}
	value := p.text()
	// A message may span lines, but not swallow the next key's opening quote.
	if _, last, spans := strings.Cut(value, "\n"); spans && strings.HasSuffix(strings.TrimRight("\n"+last, " \t"), "\n") && strings.IndexByte("\"{}", p.peek()) < 0 {
		p.line = line
		p.failf("the value of %.24q has no closing quote", key)
	}
	keys[strings.ToLower(strings.TrimSpace(key))] = strings.TrimSpace(value)
	p.limit(len(keys), maxKeys, "keys in one entity")
}

func (p *parser) text() string {
	text, closed := p.quoted()
	if !closed {
		p.failf("this text has no closing quote within %d bytes", maxText)
	}
	return text
}

// shape reads a brush, a patch or a mesh.
func (p *parser) shape(e *Entity) {
	line := p.line
	p.take('{')
	switch {
	case p.keyword("brushDef"):
		p.expect('{', `the "{" after brushDef`)
		e.Brushes = append(e.Brushes, p.brush(line, true))
	case p.keyword("patchDef2"), p.keyword("patchDef2WS"), p.keyword("patchDef3"), p.keyword("patchDef3WS"):
		e.Patches = append(e.Patches, p.patch(line))
	case p.keyword("meshDef"):
		e.Meshes = append(e.Meshes, p.mesh(line))
	default:
		e.Brushes = append(e.Brushes, p.brush(line, false))
		return
	}
	p.skipPairs()
	p.expect('}', fmt.Sprintf(`the "}" that closes the block from line %d`, line))
}

// skipPairs passes over the keys that Radiant may write inside a brush or a patch.
func (p *parser) skipPairs() {
	for p.peek() == '"' {
		p.pair(map[string]string{})
	}
}

// brush reads faces up to and including a closing brace.
func (p *parser) brush(line int, brushDef bool) Brush {
	b := Brush{Line: line, Faces: make([]Face, 0, 6)}
	p.brushes++
	p.limit(p.brushes, MaxBrushes, "brushes")
	for p.fault == nil && !p.take('}') {
		if brushDef && p.peek() == '"' {
			p.skipPairs()
			continue
		}
		if p.peek() != '(' {
			p.unexpected(fmt.Sprintf(`a face or the "}" of the brush from line %d`, b.Line))
		}
		p.faces++
		p.limit(p.faces, MaxFaces, "faces")
		p.limit(len(b.Faces)+1, MaxFacesPerBrush, "faces in one brush")
		b.Faces = append(b.Faces, p.face(brushDef))
	}
	return b
}

func (p *parser) face(brushDef bool) (f Face) {
	line := p.line
	for i := range f.Points {
		p.expect('(', `the "(" of one of a face's three points`)
		f.Points[i] = p.vector()
		p.expect(')', `")" after a point's three numbers`)
	}
	if brushDef {
		f.Matrix = p.matrix()
		f.Texture = p.texture()
	} else {
		f.Texture = p.texture()
		p.alignment(&f)
	}
	// Quake 2 adds three fields, Hexen 2 one and Daikatana six.
	var room [6]float64
	if extra := p.numbers(room[:0]); len(extra) >= 3 {
		f.Contents = flags(extra[0])
		f.Surface = flags(extra[1])
		f.Value = flags(extra[2])
		f.HasFlags = true
	}
	// A face that is too short is noticed only at the start of the next line.
	if p.fault != nil && p.fault.Line > line {
		p.fault.Line = line
	}
	return f
}

func (p *parser) texture() string {
	if p.peek() == '"' {
		return p.text()
	}
	return p.word(false)
}

// alignment reads the rest of a Standard or Valve 220 face.
func (p *parser) alignment(f *Face) {
	valve := p.peek() == '['
	for i := range f.Offset {
		if valve {
			p.expect('[', `the "[" of a texture axis`)
			f.Axes[i] = p.vector()
		}
		f.Offset[i] = p.number()
		if valve {
			p.expect(']', `"]" after a texture axis's four numbers`)
		}
	}
	f.Rotation, f.Scale = p.number(), [2]float64{p.number(), p.number()}
}

func (p *parser) matrix() *[2]geom.Vec {
	var rows [2]geom.Vec
	p.expect('(', `the "(" of a brushDef face's texture matrix`)
	for i := range rows {
		p.expect('(', `the "(" of a row of the texture matrix`)
		rows[i] = p.vector()
		p.expect(')', `")" after a row's three numbers`)
	}
	p.expect(')', `")" after the texture matrix's two rows`)
	return &rows
}

// numbers appends the numbers that come next, as far as room has capacity.
func (p *parser) numbers(room []float64) []float64 {
	for len(room) < cap(room) && strings.IndexByte("+-.0123456789", p.peek()) >= 0 {
		room = append(room, p.number())
	}
	return room
}

func flags(field float64) uint32 { return uint32(int64(max(min(field, 1<<32), -1<<32))) }

func (p *parser) vector() geom.Vec { return geom.V(p.number(), p.number(), p.number()) }

func (p *parser) number() float64 {
	p.peek()
	before := p.rest
	n, ok := Number(p.word(true))
	if !ok {
		p.rest = before
		p.unexpected("a number")
	}
	return n
}

// Number reads a decimal number of a size that arithmetic can bear.
func Number(word string) (n float64, ok bool) {
	// Most are small and whole, and Atoi is several times faster. It would lose the sign of "-0".
	if len(word) < 8 && !strings.Contains(word, ".") {
		if whole, err := strconv.Atoi(word); err == nil && (whole != 0 || word == "0") {
			return float64(whole), true
		}
	}
	n, err := strconv.ParseFloat(word, 64)
	if err != nil || math.IsNaN(n) || math.Abs(n) > 1e12 {
		return 0, false
	}
	return n, true
}
