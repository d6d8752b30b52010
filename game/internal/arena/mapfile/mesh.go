package mapfile

import "github.com/lanfall-game/lanfall/entities/geom"

// Mesh is flat convex polygons that are drawn and stop nothing. No editor writes
// one: it is how the models and sheets of a compiled map are kept.
type Mesh struct {
	Line    int
	Texture string
	// Polygons have their corners anticlockwise as seen from the front.
	Polygons [][]PatchPoint
}

// mesh reads what follows the word meshDef: a texture, and each polygon in brackets.
func (p *parser) mesh(line int) Mesh {
	p.expect('{', `the "{" after meshDef`)
	mesh := Mesh{Line: line, Texture: p.texture()}
	for p.fault == nil && !p.take('}') {
		p.polygons++
		p.limit(p.polygons, MaxMeshPolygons, "polygons of meshes")
		p.expect('(', `a polygon or the "}" of the mesh`)
		var corners []PatchPoint
		for p.take('(') {
			corners = append(corners, PatchPoint{p.vector(), geom.V(p.number(), p.number(), 0)})
			p.expect(')', `")" after a corner's five numbers`)
			p.limit(len(corners), 4, "corners in one polygon of a mesh")
		}
		if len(corners) < 3 {
			p.unexpected("another corner of the polygon")
		}
		p.expect(')', `")" after a polygon's corners`)
		mesh.Polygons = append(mesh.Polygons, corners)
	}
	return mesh
}
