package web

import (
	"fmt"
	"strings"

	"github.com/skip2/go-qrcode"

	"github.com/lanfall-game/lanfall/game/internal/ui/lettering"
)

// A drawing is an SVG path with what a template needs to frame it.
type drawing struct{ Text, ViewBox, Path string }

// capitals draws text in the game's own letters, and leaves out those that it lacks.
func capitals(text string) drawing {
	var path strings.Builder
	left := 0.0
	for _, r := range text {
		strokes, _ := lettering.Strokes(r)
		width := 0.0
		for stroke := range strings.SplitSeq(strokes, "|") {
			points := strings.Fields(stroke)
			for i, xy := range points {
				x := float64(xy[0] - '0')
				fmt.Fprintf(&path, "%c%.2f %c", "ML"[min(i, 1)], left+x, xy[1])
				width = max(width, x)
			}
			// A stroke of no length still gets its square ends.
			if len(points) == 1 || len(points) > 2 && points[0] == points[len(points)-1] {
				path.WriteByte('z')
			}
		}
		left += width + 2*lettering.Pen + lettering.Tracking
	}
	// The margin on each side is for the slant.
	return drawing{text, fmt.Sprintf("%.2f %.2f %.2f %.2f", -lettering.Pen-0.8, -lettering.Pen, left+0.7, lettering.Rows), path.String()}
}

// qrCode draws a URL's code, with its margin.
func qrCode(url string) (drawing, error) {
	code, err := qrcode.New(url, qrcode.Low)
	if err != nil {
		return drawing{}, err
	}
	var path strings.Builder
	rows := code.Bitmap()
	for y, row := range rows {
		for x, dark := range row {
			if dark {
				fmt.Fprintf(&path, "M%d %dh1v1h-1z", x, y)
			}
		}
	}
	return drawing{url, fmt.Sprintf("0 0 %d %[1]d", len(rows)), path.String()}, nil
}
