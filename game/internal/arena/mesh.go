package arena

import (
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
)

// sheets turns a mesh into brushes that have a front, perhaps a back, and nothing between.
func (l *loader) sheets(mesh mapfile.Mesh, shift geom.Vec) (made []Brush) {
	read := l.textures.read(mapfile.Face{Texture: mesh.Texture})
	for _, points := range mesh.Polygons {
		if slices.ContainsFunc(points, func(p mapfile.PatchPoint) bool { return !inExtent(p.Pos) }) {
			l.failf(mesh.Line, "this mesh reaches past the limit of %d units from the origin", MaxExtent)
			return nil
		}
		// A triangle is a cell whose fourth corner is its first.
		cell := make([]vertex, 4)
		for i := range cell {
			p := points[i%len(points)]
			cell[i] = vertex{pos: p.Pos.Add(shift), uv: p.UV}
		}
		for _, corners := range flatPieces(cell) {
			front := Face{Plane: planeOf(corners), Polygon: outlineOf(corners), Texels: mappingOf(corners, uvOf), Repeats: true}
			b := Brush{Faces: []Face{front}, Bounds: front.Polygon.Bounds(), Facet: true}
			if read.face == Fence || read.face.Liquid() {
				back := front
				back.Plane, back.Polygon = front.Plane.Flip(), slices.Clone(front.Polygon)
				slices.Reverse(back.Polygon)
				b.Faces = append(b.Faces, back)
			}
			l.textures.apply(&b, []reading{read, read}[:len(b.Faces)])
			if b.Faces[0].Drawn() {
				b.Content = Decor
				made = append(made, b)
			}
		}
	}
	return made
}
