package main

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/lanfall-game/lanfall/net/match"
)

var (
	fog, ground      = color.RGBA{20, 23, 31, 255}, color.RGBA{66, 76, 68, 255}
	wallSide, wallUp = color.RGBA{84, 90, 108, 255}, color.RGBA{122, 130, 150, 255}
	own, enemy       = color.RGBA{92, 190, 255, 255}, color.RGBA{255, 112, 88, 255}
	steel, fire      = color.RGBA{28, 30, 36, 255}, color.RGBA{255, 220, 120, 255}
)

const (
	burstTime = 300 * time.Millisecond
	// footer is the height of the line of help under the field.
	footer = 24
)

func (w *window) Draw(screen *ebiten.Image) {
	screen.Fill(fog)
	c := w.client
	if c.Stage() != match.Playing {
		printCentred(screen, "Looking for the match...", Point{width / 2, height / 2})
		return
	}
	drawField(screen, c.Me().Point)
	for shell := range match.DrawnProjectiles(c, shells) {
		drawLine(screen, shell.State.Point, shell.State.Heading, -9, 4, fire)
	}
	for member, tank := range c.Others() {
		drawTank(screen, tank, enemy)
		printCentred(screen, member.Name, Point{tank.X, tank.Y - 40})
	}
	drawTank(screen, c.Me(), own)
	w.bursts = slices.DeleteFunc(w.bursts, func(b burst) bool { return time.Since(b.at) > burstTime })
	for _, b := range w.bursts {
		age := float32(time.Since(b.at)) / float32(burstTime)
		vector.StrokeCircle(screen, float32(b.X), float32(b.Y), 4+16*age, 5*(1-age), fire, true)
	}

	for _, board := range boards.Drawn(c.View()) {
		for i, row := range board.Rows {
			ebitenutil.DebugPrintAt(screen, fmt.Sprintf("%3d %s", row.Frags, row.Name), 4, 4+16*i)
		}
	}
	if time.Since(w.noticeAt) < 4*time.Second {
		printCentred(screen, w.notice, Point{width / 2, 20})
	}
	help := fmt.Sprintf("WASD drives. Left click: laser. Right click: shell. Ping %d ms", c.Stats().RTT.Milliseconds())
	if server := c.Server(); server != nil && server.Port() != 0 {
		help += fmt.Sprint(". Hosting on port ", server.Port())
	}
	vector.FillRect(screen, 0, height, width, footer, wallSide, false)
	ebitenutil.DebugPrintAt(screen, help, 10, height+4)
}

// drawField lights the ground that can be seen from eye, and draws the walls.
func drawField(screen *ebiten.Image, eye Point) {
	const rays = 480
	var lit vector.Path
	for i := range rays {
		angle := 2 * math.Pi * float64(i) / rays
		end := eye.toward(angle, eye.reach(angle))
		lit.LineTo(float32(end.X), float32(end.Y))
	}
	var paint vector.DrawPathOptions
	paint.ColorScale.ScaleWithColor(ground)
	vector.FillPath(screen, &lit, nil, &paint)
	for _, wall := range walls {
		x, y, w, h := float32(wall.Min.X), float32(wall.Min.Y), float32(wall.Dx()), float32(wall.Dy())
		vector.FillRect(screen, x, y, w, h, wallSide, false)
		vector.FillRect(screen, x+3, y+3, w-6, h-9, wallUp, false)
	}
}

func drawTank(screen *ebiten.Image, t Tank, paint color.RGBA) {
	if t.Beam > 0 {
		drawLine(screen, t.Point, t.Aim, t.reach(t.Aim), 2, paint)
	}
	drawLine(screen, t.toward(t.Heading, -radius), t.Heading, 2*radius, 2*radius, steel)
	drawLine(screen, t.toward(t.Heading, 2-radius), t.Heading, 2*radius-4, 16, paint)
	drawLine(screen, t.Point, t.Aim, radius+7, 4, color.White)
	vector.FillCircle(screen, float32(t.X), float32(t.Y), 5, color.White, true)
	for i := range t.Health {
		vector.FillRect(screen, float32(t.X)-radius+7*float32(i), float32(t.Y)-23, 5, 3, paint, false)
	}
}

func drawLine(screen *ebiten.Image, from Point, angle, length float64, thickness float32, paint color.Color) {
	to := from.toward(angle, length)
	vector.StrokeLine(screen, float32(from.X), float32(from.Y), float32(to.X), float32(to.Y), thickness, paint, true)
}

func printCentred(screen *ebiten.Image, text string, at Point) {
	const letterWidth = 6
	ebitenutil.DebugPrintAt(screen, text, int(at.X)-len([]rune(text))*letterWidth/2, int(at.Y))
}
