package paint

import (
	"image"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/image/vector"
)

// capitals are the display font. Each is a few strokes, separated by "|", through
// points "xy" of a grid whose rows run from 0 at the top to 6.
var capitals = map[rune]string{
	'A': "06 01 10 30 41 46|04 44", 'B': "00 30 41 42 33 44 45 36 06 00|03 33", 'C': "40 10 01 05 16 46",
	'D': "00 30 41 45 36 06 00", 'E': "40 00 06 46|03 33", 'F': "40 00 06|03 33", 'G': "40 10 01 05 16 46 43 33",
	'H': "00 06|40 46|03 43", 'I': "00 06", 'J': "40 45 36 06", 'K': "00 06|03 23|40 41 23 45 46", 'L': "00 06 46",
	'M': "06 01 10 50 61 66|30 35", 'N': "06 00|40 46|01 45", 'O': "10 30 41 45 36 16 05 01 10", 'P': "06 00 30 41 43 34 04",
	'Q': "10 30 41 45 36 16 05 01 10|24 46", 'R': "06 00 30 41 42 33 03|23 45 46", 'S': "40 10 01 02 13 33 44 45 36 06",
	'T': "00 40|20 26", 'U': "00 05 16 36 45 40", 'V': "00 03 26 43 40", 'W': "00 05 16 56 65 60|31 36",
	'X': "00 01 45 46|40 41 05 06", 'Y': "00 02 13 33 42 40|23 26", 'Z': "00 40 41 05 06 46",
	'0': "10 30 41 45 36 16 05 01 10", '1': "00 10 16", '2': "00 30 41 42 33 13 04 06 46",
	'3': "00 30 41 42 33 44 45 36 06|13 33", '4': "00 03 14 44|40 46", '5': "40 00 03 33 44 45 36 06",
	'6': "30 10 01 05 16 36 45 44 33 03", '7': "00 40 42 24 26", '9': "16 36 45 41 30 10 01 02 13 43",
	'8': "10 30 41 42 33 13 02 01 10|13 33 44 45 36 16 05 04 13",
	':': "02|05", '.': "06", '-': "03 23", '+': "03 43|21 25", '!': "00 03|06", '?': "00 30 41 42 33 23|26",
	'/': "30 06", '\'': "00 01", ' ': "",
}

const (
	// pen is half a stroke's width, and tracking the space between letters, in grid steps.
	pen      = 0.68
	tracking = 1
	gridRows = 6 + 2*pen
)

func hasCapital(r rune) bool {
	_, ok := capitals[unicode.ToUpper(r)]
	return ok
}

var capitalsFont = &simpleFont{newFace: func(size float64) simpleFace {
	return capitalsFace(max(math.Round(size*capHeight), 1))
}}

// capitalsFace is the capitals at a height in whole pixels.
type capitalsFace int

func (f capitalsFace) letter(r rune) letter { return letter{capitals[unicode.ToUpper(r)], int(f)} }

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
	margin := int(Lean*float64(l.height)) + 1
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
			x := float32(float64(margin) + shift + (p.X+pen+tracking/2+(3-p.Y)*Lean)*step)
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
