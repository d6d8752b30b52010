package paint

import (
	"image"
	"math"
	"slices"
	"strings"

	"golang.org/x/image/vector"

	"github.com/lanfall-game/lanfall/game/internal/ui/lettering"
)

const pen, tracking, gridRows = lettering.Pen, lettering.Tracking, lettering.Rows

func hasCapital(r rune) bool {
	_, ok := lettering.Strokes(r)
	return ok
}

var capitalsFont = &simpleFont{newFace: func(size float64) simpleFace {
	return capitalsFace(max(math.Round(size*capHeight), 1))
}}

// capitalsFace is the capitals at a height in whole pixels.
type capitalsFace int

func (f capitalsFace) letter(r rune) letter {
	strokes, _ := lettering.Strokes(r)
	return letter{strokes, int(f)}
}

func (f capitalsFace) advance(r rune) float64 { return f.letter(r).advance() }

func (f capitalsFace) mask(r rune, shift float64) *image.Alpha {
	if r == ' ' {
		return new(image.Alpha)
	}
	return f.letter(r).rasterise(shift)
}

// A letter is one of the capitals at a height in whole pixels.
type letter struct {
	strokes string
	height  int
}

func (l letter) paths() [][]Point {
	var paths [][]Point
	for stroke := range strings.SplitSeq(l.strokes, "|") {
		var path []Point
		for xy := range strings.FieldsSeq(stroke) {
			path = append(path, Point{float64(xy[0] - '0'), float64(xy[1] - '0')})
		}
		if path != nil {
			paths = append(paths, path)
		}
	}
	return paths
}

func (l letter) advance() float64 {
	var width float64
	for _, p := range slices.Concat(l.paths()...) {
		width = max(width, p.X)
	}
	if l.strokes == "" {
		width = 1
	}
	return (width + 2*pen + tracking) * float64(l.height) / gridRows
}

// bounds leaves a margin on both sides for the slant.
func (l letter) bounds() image.Rectangle {
	margin := int(lean*float64(l.height)) + 1
	return image.Rect(-margin, -l.height, int(l.advance())+margin+1, 0)
}

// rasterise draws the letter, shift pixels to the right. The mask's edges cut
// off the corners that stick out above and below.
func (l letter) rasterise(shift float64) *image.Alpha {
	step := float64(l.height) / gridRows
	mask := image.NewAlpha(l.bounds())
	margin := -mask.Rect.Min.X
	shape := vector.NewRasterizer(mask.Rect.Dx(), l.height)
	for _, path := range l.paths() {
		for i, p := range outlineOf(path) {
			x := float32(float64(margin) + shift + (p.X+pen+tracking/2+(3-p.Y)*lean)*step)
			y := float32((p.Y + pen) * step)
			if i == 0 {
				shape.MoveTo(x, y)
			} else {
				shape.LineTo(x, y)
			}
		}
		shape.ClosePath()
	}
	shape.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	return mask
}

// outlineOf goes along one side of a stroke and back along the other.
func outlineOf(path []Point) []Point {
	last := len(path) - 1
	if last == 0 {
		return outlineOf([]Point{path[0].Plus(-0.01, 0), path[0].Plus(0.01, 0)})
	}
	closed := path[0] == path[last]
	var outline []Point
	for range 2 {
		for i, p := range path {
			var out Point
			switch {
			case i > 0 && i < last:
				out = mitre(path[i-1], p, path[i+1], 4)
			case closed:
				out = mitre(path[last-1], p, path[1], 4)
			case i == 0:
				n := normal(p, path[1])
				out = n.Plus(capOf(n).Y, -capOf(n).X)
			default:
				n := normal(path[i-1], p)
				out = n.Plus(-capOf(n).Y, capOf(n).X)
			}
			outline = append(outline, p.Plus(out.X*pen, out.Y*pen))
		}
		slices.Reverse(path)
	}
	return outline
}

// capOf squares off a stroke's end, unless it is a diagonal that ends in another stroke.
func capOf(normal Point) Point {
	if normal.X != 0 && normal.Y != 0 {
		return Point{}
	}
	return normal
}
