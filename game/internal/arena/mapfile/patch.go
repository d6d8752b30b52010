package mapfile

import "github.com/lanfall-game/lanfall/entities/geom"

// Patch is a curved surface of Quake 3: a grid of quadratic Bézier pieces that
// share their edges. Both sides of the grid are odd, and at least 3.
type Patch struct {
	Line    int
	Texture string
	Rows    [][]PatchPoint
}

// PatchPoint is a control point. UV's X and Y count copies of the texture.
type PatchPoint struct{ Pos, UV geom.Vec }

// patch reads what follows the word patchDef2 or patchDef3.
func (p *parser) patch(line int) Patch {
	p.patches++
	p.limit(p.patches, MaxPatches, "patches")
	p.expect('{', `the "{" after patchDef`)
	patch := Patch{Line: line, Texture: p.texture()}
	// Editors differ in how many more numbers they write in each bracket.
	var room [16]float64
	p.expect('(', `the "(" of a patch's size`)
	rows, columns := p.patchSide(), p.patchSide()
	p.numbers(room[:0])
	p.expect(')', `")" after a patch's size`)
	p.points += rows * columns
	p.limit(p.points, MaxPatchPoints, "control points of patches")

	p.expect('(', `the "(" before a patch's rows`)
	for ; rows > 0 && p.fault == nil; rows-- {
		p.expect('(', `the "(" of another row of the patch`)
		row := make([]PatchPoint, columns)
		for i := range row {
			p.expect('(', `the "(" of another point in the patch's row`)
			row[i] = PatchPoint{p.vector(), geom.V(p.number(), p.number(), 0)}
			p.numbers(room[:0])
			p.expect(')', `")" after a control point's five numbers`)
		}
		p.expect(')', `")" after as many points as the patch's size gives`)
		patch.Rows = append(patch.Rows, row)
	}
	p.expect(')', `")" after as many rows as the patch's size gives`)
	p.skipPairs()
	p.expect('}', `the "}" of the patch`)
	return patch
}

func (p *parser) patchSide() int {
	n := p.number()
	if n < 3 || n > MaxPatchSide || n != float64(int(n)|1) {
		p.failf("a patch has %g points on a side: it needs an odd number from 3 to the limit of %d", n, MaxPatchSide)
		return 0
	}
	return int(n)
}
