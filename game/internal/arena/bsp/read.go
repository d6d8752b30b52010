// Package bsp turns a compiled map of Quake 3 or OpenArena back into the text of a
// .map file, so that the rest of the game knows only one kind of map.
//
// A compiled map keeps its brushes, but without the alignment of their textures,
// and apart from them the triangles that are drawn. Each side of a brush takes its
// texture from the triangles that lie on it. The other triangles, such as those of
// models, become meshes. Lamps are made up from the compiled light.
package bsp

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
)

// MaxBytes bounds a file.
const MaxBytes = 128 << 20

// The lumps, which are the parts of a file.
const (
	lumpEntities  = 0
	lumpShaders   = 1
	lumpPlanes    = 2
	lumpModels    = 7
	lumpBrushes   = 8
	lumpSides     = 9
	lumpVertices  = 10
	lumpIndices   = 11
	lumpSurfaces  = 13
	lumpLightGrid = 15
	lumpCount     = 17
)

type header struct {
	Magic   [4]byte
	Version uint32
	Lumps   [lumpCount]span
}

// span is a range of bytes or of records.
type span struct{ First, Count uint32 }

type vector [3]float32

// vec is the vector, with 0 in place of what is no number or absurdly large.
func (v vector) vec() geom.Vec { return geom.V(sane(v[0]), sane(v[1]), sane(v[2])) }

func sane(x float32) float64 {
	if math.Abs(float64(x)) < 1e9 {
		return float64(x)
	}
	return 0
}

// The records, as the file has them.
type (
	shaderRecord struct {
		Name              [64]byte
		Surface, Contents uint32
	}
	planeRecord struct {
		Normal vector
		Dist   float32
	}
	modelRecord struct {
		Min, Max          vector
		Surfaces, Brushes span
	}
	brushRecord struct {
		Sides  span
		Shader uint32
	}
	sideRecord   struct{ Plane, Shader uint32 }
	vertexRecord struct {
		Pos vector
		UV  [2]float32
		_   [24]byte
	}
	surfaceRecord struct {
		Shader, _, Kind   uint32
		Vertices, Indices span
		_                 [68]byte
		Width, Height     uint32
	}
	// lightRecord is the light at one point of a grid over the map.
	lightRecord struct {
		Ambient, Directed [3]uint8
		_                 [2]byte
	}
)

// The kinds of surface.
const (
	flatSurface = iota + 1
	patchSurface
	triangleSurface
)

// file is a compiled map whose indices have all been checked.
type file struct {
	entities []mapfile.Entity
	shaders  []shaderRecord
	planes   []planeRecord
	models   []modelRecord
	brushes  []brushRecord
	sides    []sideRecord
	vertices []vertexRecord
	indices  []uint32
	surfaces []surfaceRecord
	light    []lightRecord
}

// IsQuake3 reports whether data begins as a compiled map of Quake 3 or Quake Live does.
func IsQuake3(data []byte) bool {
	return bytes.HasPrefix(data, []byte("IBSP\x2e\x00\x00\x00")) || bytes.HasPrefix(data, []byte("IBSP\x2f\x00\x00\x00"))
}

// reader stops at its first fault.
type reader struct {
	header
	data  []byte
	fault error
}

func (r *reader) check(ok bool, what string) {
	if !ok && r.fault == nil {
		r.fault = fmt.Errorf("the compiled map is damaged or was cut short (at its %s): download it again", what)
	}
}

func (s span) within(length int) bool { return uint64(s.First)+uint64(s.Count) <= uint64(length) }

func part[T any](all []T, s span) []T { return all[s.First:][:s.Count] }

func (r *reader) lump(index int, what string) []byte {
	if r.check(r.Lumps[index].within(len(r.data)), what); r.fault != nil {
		return nil
	}
	return part(r.data, r.Lumps[index])
}

func records[T any](r *reader, index int, what string, limit int) []T {
	data := r.lump(index, what)
	count := len(data) / binary.Size(*new(T))
	if count > limit && r.fault == nil {
		r.fault = fmt.Errorf("the compiled map has more than the limit of %d %s", limit, what)
	}
	if r.fault != nil {
		return nil
	}
	all := make([]T, count)
	_, _ = binary.Decode(data, binary.LittleEndian, all) // the count fits the data
	return all
}

func read(data []byte) (*file, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the compiled map is larger than the limit of %d MiB", MaxBytes>>20)
	}
	r := &reader{data: data}
	_, err := binary.Decode(data, binary.LittleEndian, &r.header)
	r.check(err == nil && IsQuake3(data), "header")
	f := &file{
		shaders:  records[shaderRecord](r, lumpShaders, "textures", 4096),
		planes:   records[planeRecord](r, lumpPlanes, "planes", 1<<20),
		models:   records[modelRecord](r, lumpModels, "models", 4096),
		brushes:  records[brushRecord](r, lumpBrushes, "brushes", mapfile.MaxBrushes),
		sides:    records[sideRecord](r, lumpSides, "sides of brushes", maxSides),
		vertices: records[vertexRecord](r, lumpVertices, "vertices", 1<<20),
		indices:  records[uint32](r, lumpIndices, "corners of triangles", 3*maxTriangles),
		surfaces: records[surfaceRecord](r, lumpSurfaces, "surfaces", 1<<17),
		light:    records[lightRecord](r, lumpLightGrid, "points of light", 1<<22),
	}
	text, _, _ := bytes.Cut(r.lump(lumpEntities, "entities"), []byte{0})
	f.entities, err = mapfile.Parse(text)
	r.check(err == nil, "entities")
	r.check(len(f.models) > 0, "models")
	r.checkIndices(f)
	return f, r.fault
}

func (r *reader) checkIndices(f *file) {
	isShader := func(i uint32) bool { return uint64(i) < uint64(len(f.shaders)) }
	for _, m := range f.models {
		r.check(m.Brushes.within(len(f.brushes)) && m.Surfaces.within(len(f.surfaces)), "models")
	}
	for _, b := range f.brushes {
		r.check(b.Sides.within(len(f.sides)) && isShader(b.Shader), "brushes")
	}
	for _, s := range f.sides {
		r.check(uint64(s.Plane) < uint64(len(f.planes)) && isShader(s.Shader), "sides of brushes")
	}
	for _, s := range f.surfaces {
		if s.Kind >= flatSurface && s.Kind <= triangleSurface {
			r.check(isShader(s.Shader) && s.Vertices.within(len(f.vertices)) && s.Indices.within(len(f.indices)), "surfaces")
			r.check(s.Kind != patchSurface || uint64(s.Width)*uint64(s.Height) <= uint64(s.Vertices.Count), "patches")
		}
	}
}
