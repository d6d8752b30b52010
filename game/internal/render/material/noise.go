package material

import (
	"math"
	"sync"
)

// hash2 is a steady random number from 0 to 1 for a pair of whole numbers.
func hash2(x, y int) float64 {
	h := uint32(x)*0x9e3779b1 ^ uint32(y)*0x85ebca77 + 0x27d4eb2f
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>13) * 0x297a2d39
	return float64(h>>8) / (1 << 24)
}

// field is noise from about -1 to 1 that repeats every Side texels.
type field [Side * Side]float32

// newField adds octaves from cells across to one a texel, each weaker by fade.
func newField(cells int, fade float64) *field {
	f := new(field)
	var row [Side + 1]float64
	for weight := 0.75; cells <= Side; cells, weight = cells*2, weight*fade {
		step := Side / cells
		for y := range Side {
			down := smooth(0, 1, float64(y%step)/float64(step))
			for i := range cells + 1 {
				row[i] = weight * (2*mix(hash2(i%cells+cells, y/step), hash2(i%cells+cells, (y/step+1)%cells), down) - 1)
			}
			for j := range step {
				across := smooth(0, 1, float64(j)/float64(step))
				for i := range cells {
					f[y*Side+i*step+j] += float32(mix(row[i], row[i+1], across))
				}
			}
		}
	}
	return f
}

func (f *field) at(u, v float64) float64 {
	return float64(f[(int(v*Side+8*Side)&(Side-1))*Side+int(u*Side+8*Side)&(Side-1)])
}

var (
	broadField = sync.OnceValue(func() *field { return newField(4, 0.52) })
	fineField  = sync.OnceValue(func() *field { return newField(32, 0.75) })
)

// broad is blotchy noise, and fine is grain.
func broad(u, v float64) float64 { return broadField().at(u, v) }
func fine(u, v float64) float64  { return fineField().at(u, v) }

// A site is the scattered point of one square of a grid: its place in the square, and a number that is its own.
type site struct{ x, y, variant float64 }

// sites holds those of the largest grid that cell allows.
var sites = func() (grid [16][16]site) {
	for j := range grid {
		for i := range grid[j] {
			r := hash2(i, j)
			grid[j][i] = site{0.15 + 0.7*r, 0.15 + 0.7*fract(r*97), fract(r * 1013)}
		}
	}
	return grid
}()

// cell finds the nearest of some scattered points that repeat with the
// texture. It returns a number for that point, and about how far the edge of
// its territory is, in cells.
func cell(u, v float64, across, down int) (variant, edge float64) {
	x, y := (u+1)*float64(across), (v+1)*float64(down)
	left, top := int(x)-1, int(y)-1
	columns := [...]int{left % across, (left + 1) % across, (left + 2) % across}
	nearest, second := 9.0, 9.0
	for j := top; j < top+3; j++ {
		row := &sites[j%down]
		for i, column := range columns {
			s := &row[column]
			dx, dy := float64(left+i)+s.x-x, float64(j)+s.y-y
			if d := dx*dx + dy*dy; d < nearest {
				nearest, second, variant = d, nearest, s.variant
			} else if d < second {
				second = d
			}
		}
	}
	return variant, (math.Sqrt(second) - math.Sqrt(nearest)) / 2
}

func fract(x float64) float64     { return x - math.Floor(x) }
func mix(a, b, t float64) float64 { return a + (b-a)*t }
func length(x, y float64) float64 { return math.Sqrt(x*x + y*y) }

func clamp(x float64) float64 {
	switch {
	case x < 0:
		return 0
	case x > 1:
		return 1
	}
	return x
}

// smooth eases from 0 at from to 1 at to.
func smooth(from, to, x float64) float64 {
	t := clamp((x - from) / (to - from))
	return t * t * (3 - 2*t)
}

// seam is how many texels u is from the nearest of count evenly spaced lines.
func seam(u float64, count int) float64 {
	return (0.5 - math.Abs(fract(u*float64(count))-0.5)) * Side / float64(count)
}
