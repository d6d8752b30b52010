package ui

import (
	"math"
	"strings"

	"github.com/skip2/go-qrcode"

	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// An invite is the address of a host's page, with its QR code.
type invite struct {
	url string
	// code is the rows of the code, with its margin. True is dark.
	code [][]bool
}

// follow takes the first of the page's addresses, if it has any.
func (v *invite) follow(urls []string) {
	if len(urls) == 0 {
		*v = invite{}
	} else if code, err := qrcode.New(urls[0], qrcode.Low); err == nil {
		*v = invite{urls[0], code.Bitmap()}
	}
}

// draw puts the code, about side units wide, with the address under it at the top of box.
func (v *invite) draw(u *kit.UI, box paint.Rect, side float64, align paint.Align) {
	if v.url == "" {
		return
	}
	code := box.CutTop(side)
	if align == paint.End {
		code = code.CutRight(side)
	}
	box.CutTop(4 + v.drawCode(u, code) - side)
	u.Text(box.CutTop(18), kit.Note.In(paint.White).Shadowed().At(align), "Or in any browser:")
	u.Text(box.CutTop(20), kit.Strong.In(paint.Aqua).Shadowed().At(align).Elided(), v.address())
}

func (v *invite) address() string { return strings.TrimSuffix(v.url, "/") }

// drawCode draws the code from the top left of box, about as high as that, and returns its side.
func (v *invite) drawCode(u *kit.UI, box paint.Rect) (side float64) {
	// A camera needs squares of one size, so each takes a whole number of pixels.
	step := max(math.Round(box.H*u.Scale/float64(len(v.code))), 1) / u.Scale
	side = step * float64(len(v.code))
	left, top := math.Round(box.X*u.Scale)/u.Scale, math.Round(box.Y*u.Scale)/u.Scale
	u.Fill(paint.Box(left, top, side, side), paint.White)
	for y, modules := range v.code {
		for x, dark := range modules {
			if dark {
				u.Fill(paint.Box(left+float64(x)*step, top+float64(y)*step, step, step), paint.Ink)
			}
		}
	}
	return side
}

// drawCard shows a line and the code in the top left corner of a match, on a ground of their own.
func (v *invite) drawCard(u *kit.UI, line string) {
	style := kit.Strong.Sized(13.5).Elided()
	card := paint.Box(20, 32, min(max(u.Width(style, line), u.Width(kit.Strong, v.url))+22, 280), 36)
	if v.url != "" {
		card.H = 206
	}
	u.Plate(card, 10, paint.Ink.Fade(0.85))
	card = card.Inset(10, 6)
	u.Text(card.CutTop(24), style, line)
	v.draw(u, card, 116, paint.Start)
}
