package arena

import (
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
)

const (
	// finestTolerance is how far a facet may lie from the true curve, in units.
	// A map with more than maxFacets at that fineness gets coarser curves.
	finestTolerance = 0.75
	maxFacets       = 24576
	// maxSteps bounds the facets along one Bézier piece.
	maxSteps = 8
	// facetDepth is the thickness of the solid slab behind a facet.
	facetDepth = 0.5
)

// Curve is what lets the facets of a patch be drawn as one smooth surface.
type Curve struct {
	// Normals holds the true surface's normal at each corner of the face.
	Normals []geom.Vec
	// Unrolled is like [Face.Texels], but measures units along the surface.
	Unrolled [2]convex.Plane
	// Floor is set if the patch as a whole faces up.
	Floor bool
}

// vertex is a point on a patch. In unrolled, X and Y are distances along the surface.
type vertex struct{ pos, uv, unrolled, normal geom.Vec }

// chooseTolerance finds the finest curves that keep a map within maxFacets.
func (l *loader) chooseTolerance(all []*entity) float64 {
	for tolerance := finestTolerance; ; tolerance *= 1.5 {
		cells := 0
		for _, e := range all {
			for _, patch := range e.Patches {
				down, across := samples(patch.Rows, tolerance), samples(transpose(patch.Rows), tolerance)
				cells += (len(down) - 1) * (len(across) - 1)
			}
		}
		// The limit on control points bounds what is left at the coarsest.
		if cells <= maxFacets || tolerance > MaxExtent {
			return tolerance
		}
	}
}

func transpose(rows [][]mapfile.PatchPoint) [][]mapfile.PatchPoint {
	columns := make([][]mapfile.PatchPoint, len(rows[0]))
	for _, row := range rows {
		for i, p := range row {
			columns[i] = append(columns[i], p)
		}
	}
	return columns
}

// sample is a place along one direction of a patch: a share of the way through
// the Bézier piece that begins at control point first.
type sample struct {
	first int
	share float64
}

// samples chooses where to cut a patch from its first row to its last.
func samples(rows [][]mapfile.PatchPoint, tolerance float64) (all []sample) {
	for first := 0; first+2 < len(rows); first += 2 {
		// A parabola lies at most bulge from its chord, and n steps divide that by n².
		bulge := 0.0
		for i, middle := range rows[first+1] {
			from, to := rows[first][i].Pos, rows[first+2][i].Pos
			chord, out := to.Sub(from).Unit(), middle.Pos.Sub(from)
			bulge = max(bulge, geom.Mul(out.Along(chord, -out.Dot(chord)).Len(), 0.5))
		}
		steps := max(1, min(math.Ceil(math.Sqrt(bulge/tolerance)), maxSteps))
		for step := 0.0; step < steps; step++ {
			all = append(all, sample{first, step / steps})
		}
	}
	return append(all, sample{len(rows) - 3, 1})
}

// bezier is the point of a quadratic curve, and the direction of the curve there.
func bezier(p [3]geom.Vec, share float64) (at, direction geom.Vec) {
	from, to := p[0].Lerp(p[1], share), p[1].Lerp(p[2], share)
	return from.Lerp(to, share), to.Sub(from)
}

func evaluate(rows [][]mapfile.PatchPoint, down, across sample) (v vertex) {
	var points, uvs, directions [3]geom.Vec
	for i := range points {
		c := rows[down.first+i][across.first:]
		points[i], directions[i] = bezier([3]geom.Vec{c[0].Pos, c[1].Pos, c[2].Pos}, across.share)
		uvs[i], _ = bezier([3]geom.Vec{c[0].UV, c[1].UV, c[2].UV}, across.share)
	}
	pos, downward := bezier(points, down.share)
	sideways, _ := bezier(directions, down.share)
	v.uv, _ = bezier(uvs, down.share)
	v.pos, v.normal = pos, downward.Cross(sideways).Unit()
	return v
}

// tessellate is a grid of points on a patch.
func tessellate(patch mapfile.Patch, shift geom.Vec, tolerance float64) (grid [][]vertex) {
	columns := samples(transpose(patch.Rows), tolerance)
	for _, down := range samples(patch.Rows, tolerance) {
		row := make([]vertex, len(columns))
		for i, across := range columns {
			row[i] = evaluate(patch.Rows, down, across)
			row[i].pos = row[i].pos.Add(shift)
		}
		grid = append(grid, row)
	}
	unroll(grid)
	return grid
}

// unroll lays a grid out flat, with each step as long as it is at its longest.
func unroll(grid [][]vertex) {
	var down float64
	across := make([]float64, len(grid[0]))
	for i := 1; i < len(across); i++ {
		for _, row := range grid {
			across[i] = max(across[i], across[i-1]+row[i].pos.Dist(row[i-1].pos))
		}
	}
	// The direction that is nearer to the vertical runs down the texture.
	last := len(grid) - 1
	upright := math.Abs(grid[last/2][len(across)-1].pos.Z-grid[last/2][0].pos.Z) >= math.Abs(grid[last][len(across)/2].pos.Z-grid[0][len(across)/2].pos.Z)
	for r, row := range grid {
		step := 0.0
		for i := 0; r > 0 && i < len(row); i++ {
			step = max(step, row[i].pos.Dist(grid[r-1][i].pos))
		}
		down += step
		for i := range row {
			row[i].unrolled = geom.V(across[i], down, 0)
			if upright {
				row[i].unrolled = geom.V(down, across[i], 0)
			}
		}
	}
}

// facets turns a patch into thin brushes.
func (l *loader) facets(patch mapfile.Patch, shift geom.Vec) (made []Brush) {
	for _, row := range patch.Rows {
		if slices.ContainsFunc(row, func(p mapfile.PatchPoint) bool { return !inExtent(p.Pos) }) {
			l.failf(patch.Line, "this patch reaches past the limit of %d units from the origin", MaxExtent)
			return nil
		}
	}
	read := l.textures.read(mapfile.Face{Texture: patch.Texture})
	grid := tessellate(patch, shift, l.tolerance)
	upward, area := 0.0, 0.0
	for r := 1; r < len(grid); r++ {
		for i := 1; i < len(grid[r]); i++ {
			for _, corners := range flatPieces([]vertex{grid[r-1][i-1], grid[r][i-1], grid[r][i], grid[r-1][i]}) {
				b := slab(corners)
				l.textures.apply(&b, slices.Repeat([]reading{read}, len(b.Faces)))
				hideEdges(&b)
				front := &b.Faces[0]
				upward, area = upward+geom.Mul(front.Plane.Normal.Z, front.Polygon.Area()), area+front.Polygon.Area()
				made = append(made, b)
			}
		}
	}
	for _, b := range made {
		b.Faces[0].Curve.Floor = upward > geom.Mul(area, 0.7)
	}
	return made
}

// hideEdges leaves only the front of a slab to be drawn, and the back too if
// the patch can be seen through. A sheet holds no liquid, so that is only drawn.
func hideEdges(b *Brush) {
	if b.Content.Liquid() {
		b.Content = Decor
	}
	for i := 1; i < len(b.Faces); i++ {
		if i > 1 || b.Content == Solid || b.Content == SkyContent {
			b.Faces[i].Content = nothing
		}
	}
}

// flatPieces is a cell of the grid itself if it is flat and one texture mapping
// fits it, and otherwise its two triangles. Pieces with no area are left out.
func flatPieces(cell []vertex) (pieces [][]vertex) {
	const leastArea, leastWidth = 0.05, 0.05
	for _, triangle := range [][]vertex{cell[:3], {cell[0], cell[2], cell[3]}} {
		outline := outlineOf(triangle)
		longest := max(outline[0].Dist(outline[1]), outline[1].Dist(outline[2]), outline[2].Dist(outline[0]))
		if outline.Area() > max(leastArea, geom.Mul(longest, leastWidth/2)) {
			pieces = append(pieces, triangle)
		}
	}
	if len(pieces) < 2 {
		return pieces
	}
	plane, fourth := planeOf(cell), cell[3]
	for i, corner := range cell {
		before, after := cell[(i+3)%4].pos, cell[(i+1)%4].pos
		if corner.pos.Sub(before).Cross(after.Sub(corner.pos)).Dot(plane.Normal) < leastArea {
			return pieces
		}
	}
	misses := func(value func(vertex) geom.Vec) float64 {
		mapping := mappingOf(cell, value)
		return geom.V(mapping[0].Height(fourth.pos), mapping[1].Height(fourth.pos), 0).Dist(value(fourth))
	}
	if math.Abs(plane.Height(fourth.pos)) > convex.Thickness/4 || misses(uvOf) > 0.02 || misses(unrolledOf) > 2 {
		return pieces
	}
	return [][]vertex{cell}
}

func uvOf(v vertex) geom.Vec       { return v.uv }
func unrolledOf(v vertex) geom.Vec { return v.unrolled }

func outlineOf(corners []vertex) (outline convex.Polygon) {
	for _, v := range corners {
		outline = append(outline, v.pos)
	}
	return outline
}

func planeOf(corners []vertex) convex.Plane {
	plane, _ := mapfile.PlaneThrough([3]geom.Vec{corners[2].pos, corners[1].pos, corners[0].pos}, geom.Vec{})
	return plane
}

// mappingOf is the linear map that takes the first three corners to the X and Y of their values.
func mappingOf(corners []vertex, value func(vertex) geom.Vec) [2]convex.Plane {
	var points [3]mapfile.PatchPoint
	for i := range points {
		points[i] = mapfile.PatchPoint{Pos: corners[i].pos, UV: value(corners[i])}
	}
	return mapfile.Mapping(points)
}

// slab is the brush behind a flat piece. Its faces are the front, the back and the edges.
func slab(corners []vertex) Brush {
	plane, outline := planeOf(corners), outlineOf(corners)
	front := Face{Plane: plane, Polygon: outline, Texels: mappingOf(corners, uvOf), Repeats: true, Curve: &Curve{Unrolled: mappingOf(corners, unrolledOf)}}
	back := Face{Plane: convex.Plane{Normal: plane.Flip().Normal, Dist: facetDepth - plane.Dist}, Texels: front.Texels, Repeats: true}
	for i, v := range corners {
		// Where control points coincide, the surface has no normal of its own.
		if v.normal.Dot(plane.Normal) < 0.5 {
			v.normal = plane.Normal
		}
		front.Curve.Normals = append(front.Curve.Normals, v.normal)
		back.Polygon = append(back.Polygon, outline[len(outline)-1-i].Along(plane.Normal, -facetDepth))
	}
	b := Brush{Faces: append(make([]Face, 0, 2+len(outline)), front, back), Bounds: outline.Bounds().Union(back.Polygon.Bounds()), Facet: true}
	for i, from := range outline {
		to := outline[(i+1)%len(outline)]
		outward := to.Sub(from).Cross(plane.Normal).Unit()
		b.Faces = append(b.Faces, Face{
			Plane:   convex.Plane{Normal: outward, Dist: outward.Dot(from)},
			Polygon: convex.Polygon{to, from, from.Along(plane.Normal, -facetDepth), to.Along(plane.Normal, -facetDepth)},
		})
	}
	return b
}
