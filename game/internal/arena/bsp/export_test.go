package bsp

import (
	"encoding/binary"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
)

// Builder compiles maps of boxes for tests. A texture repeats every 64 units, shifted by a quarter.
type Builder struct {
	file
	Entities string
}

// Flags are a shader's.
type Flags struct{ Contents, Surface uint32 }

func narrow(v geom.Vec) vector { return vector{float32(v.X), float32(v.Y), float32(v.Z)} }

func (b *Builder) shader(name string, flags Flags) uint32 {
	record := shaderRecord{Contents: flags.Contents, Surface: flags.Surface}
	copy(record.Name[:], name)
	if !slices.Contains(b.shaders, record) {
		b.shaders = append(b.shaders, record)
	}
	return uint32(slices.Index(b.shaders, record))
}

// Model begins the next model. The first is the world, whose light is the same everywhere.
func (b *Builder) Model(bounds geom.Box) *Builder {
	b.models = append(b.models, modelRecord{narrow(bounds.Min), narrow(bounds.Max), span{First: uint32(len(b.surfaces))}, span{First: uint32(len(b.brushes))}})
	if g, _ := (&decompiler{file: &b.file}).grid(nil); len(b.models) == 1 {
		b.light = slices.Repeat([]lightRecord{{Directed: [3]uint8{200, 0, 0}}}, g.size[0]*g.size[1]*g.size[2])
	}
	return b
}

// Box adds a brush of which only the top is drawn.
func (b *Builder) Box(box geom.Box, texture string, flags Flags) *Builder {
	shader := b.shader(texture, flags)
	b.brushes = append(b.brushes, brushRecord{span{uint32(len(b.sides)), 6}, shader})
	b.models[len(b.models)-1].Brushes.Count++
	for _, axis := range []geom.Vec{{X: 1}, {Y: 1}, {Z: 1}} {
		for _, plane := range []planeRecord{{narrow(axis.Scale(-1)), float32(-axis.Dot(box.Min))}, {narrow(axis), float32(axis.Dot(box.Max))}} {
			b.sides, b.planes = append(b.sides, sideRecord{uint32(len(b.planes)), shader}), append(b.planes, plane)
		}
	}
	return b.Sheet(box, texture, flags)
}

// Sheet draws the top of a box.
func (b *Builder) Sheet(box geom.Box, texture string, flags Flags) *Builder {
	b.surface(surfaceRecord{Shader: b.shader(texture, flags), Kind: flatSurface, Indices: span{uint32(len(b.indices)), 6}}, box, 2)
	b.indices = append(b.indices, 0, 2, 3, 0, 3, 1)
	return b
}

// Patch is Sheet as a flat patch.
func (b *Builder) Patch(box geom.Box, texture string, flags Flags) *Builder {
	b.surface(surfaceRecord{Shader: b.shader(texture, flags), Kind: patchSurface, Width: 3, Height: 3}, box, 3)
	return b
}

func (b *Builder) surface(s surfaceRecord, box geom.Box, side int) {
	s.Vertices = span{uint32(len(b.vertices)), uint32(side * side)}
	for i := range side * side {
		x, y := box.Min.Lerp(box.Max, float64(i%side)/float64(side-1)).X, box.Min.Lerp(box.Max, float64(i/side)/float64(side-1)).Y
		b.vertices = append(b.vertices, vertexRecord{Pos: narrow(geom.V(x, y, box.Max.Z)), UV: [2]float32{float32(x/64 + 0.25), float32(y / 64)}})
	}
	b.surfaces = append(b.surfaces, s)
	b.models[len(b.models)-1].Surfaces.Count++
}

// Bytes is the file.
func (b *Builder) Bytes() []byte {
	h := header{Magic: [4]byte([]byte("IBSP")), Version: 46}
	data := make([]byte, binary.Size(h))
	for i, lump := range [lumpCount]any{
		lumpEntities: []byte(b.Entities + "\x00"), lumpShaders: b.shaders, lumpPlanes: b.planes, lumpModels: b.models, lumpBrushes: b.brushes,
		lumpSides: b.sides, lumpVertices: b.vertices, lumpIndices: b.indices, lumpSurfaces: b.surfaces, lumpLightGrid: b.light,
	} {
		if first := len(data); lump != nil {
			data, _ = binary.Append(data, binary.LittleEndian, lump)
			h.Lumps[i] = span{uint32(first), uint32(len(data) - first)}
		}
	}
	_, _ = binary.Encode(data, binary.LittleEndian, h)
	return data
}
