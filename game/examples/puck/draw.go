package main

import (
	"bytes"
	"fmt"
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"golang.org/x/image/font/gofont/gobold"

	"github.com/lanfall-game/lanfall/net/match"
)

const (
	rinkLeft, rinkTop         = 50, 70
	screenWidth, screenHeight = width + 2*rinkLeft, height + rinkTop + 40
)

var (
	night, ice, lines = color.NRGBA{16, 22, 36, 255}, color.NRGBA{226, 238, 246, 255}, color.NRGBA{176, 198, 216, 255}
	white, dark       = color.NRGBA{255, 255, 255, 255}, color.NRGBA{26, 30, 42, 255}
	teamColours       = [2]color.NRGBA{{244, 108, 54, 255}, {48, 132, 240, 255}}
	teamNames         = [2]string{"Orange", "Blue"}
	font              = loadFont()
)

func loadFont() *text.GoTextFaceSource {
	source, err := text.NewGoTextFaceSource(bytes.NewReader(gobold.TTF))
	if err != nil {
		log.Fatal(err)
	}
	return source
}

func (w *window) Draw(screen *ebiten.Image) {
	screen.Fill(night)
	drawRink(screen)
	c := w.client
	write(screen, w.help, Vec{centre.X, height + 21}, 14, lines)
	switch {
	case c.Alone():
		write(screen, "Nobody can be reached. Enter plays on alone.", centre, 30, dark)
		return
	case c.Stage() != match.Playing:
		write(screen, "Looking for the match...", centre, 30, dark)
		return
	}
	// Drawn and Others give the puck and the cars as predicted, so they meet where Me is.
	for _, puck := range pucks.Drawn(c.View()) {
		w.drawPuck(screen, puck)
	}
	for member, car := range c.Others() {
		drawCar(screen, car)
		drawName(screen, member.Name, car)
	}
	drawCar(screen, c.Me())
	disc(screen, c.Me().Pos, 6, teamColours[c.Me().Team])
	drawName(screen, "You", c.Me())
	for _, score := range scores.Drawn(c.View()) {
		drawScore(screen, score)
	}
}

func drawRink(screen *ebiten.Image) {
	box := func(x, y, w, h float64, c color.Color) {
		vector.FillRect(screen, float32(rinkLeft+x), float32(rinkTop+y), float32(w), float32(h), c, false)
	}
	box(-5, -5, width+10, height+10, faded(lines, 0.6))
	box(0, 0, width, height, ice)
	for team, x := range []float64{-36, width} {
		box(x, centre.Y-goalWidth/2, 36, goalWidth, teamColours[team])
		box(float64(team)*(width-70), centre.Y-goalWidth/2, 70, goalWidth, faded(teamColours[team], 0.14))
	}
	disc(screen, centre, 74, lines)
	disc(screen, centre, 70, ice)
	box(centre.X-2, 0, 4, height, lines)
}

func (w *window) drawPuck(screen *ebiten.Image, puck Body) {
	const trailLength = 10
	if puck.Vel == (Vec{}) {
		w.trail = nil
	}
	w.trail = append(w.trail[max(len(w.trail)+1-trailLength, 0):], puck.Pos)
	for i, pos := range w.trail {
		disc(screen, pos, puckRadius*float64(i)/trailLength, faded(dark, 0.12))
	}
	disc(screen, puck.Pos, puckRadius, dark)
	disc(screen, puck.Pos, puckRadius-5, faded(white, 0.18))
}

// drawCar gives a car a white centre while it can dash.
func drawCar(screen *ebiten.Image, car Car) {
	colour := teamColours[car.Team]
	disc(screen, car.Pos.plus(car.Steer.atMost(1), -carRadius), 11*car.Steer.atMost(1).length(), faded(colour, 0.4))
	disc(screen, car.Pos.plus(Vec{2, 4}, 1), carRadius, faded(dark, 0.2))
	disc(screen, car.Pos, carRadius, colour)
	if car.Recharge == 0 {
		disc(screen, car.Pos, carRadius-10, white)
	} else {
		disc(screen, car.Pos, carRadius-10, faded(dark, 0.35))
	}
}

// drawName writes above a car, or below one that is at the upper boards.
func drawName(screen *ebiten.Image, name string, car Car) {
	at := car.Pos.plus(Vec{Y: -1}, carRadius+12)
	if at.Y < 8 {
		at = car.Pos.plus(Vec{Y: 1}, carRadius+12)
	}
	write(screen, name, at, 13, dark)
}

func drawScore(screen *ebiten.Image, score Score) {
	write(screen, fmt.Sprint("first to ", goalsToWin), Vec{centre.X, -36}, 14, lines)
	for team, goals := range score.Goals {
		write(screen, fmt.Sprint(goals), Vec{centre.X + float64(2*team-1)*80, -37}, 48, teamColours[team])
	}
	if score.Break == 0 {
		return
	}
	if score.Goals == [2]int{} {
		write(screen, "Get ready", Vec{centre.X, 110}, 60, dark)
		return
	}
	news := " scores!"
	if score.Goals[score.Scorer] == goalsToWin {
		news = " wins!"
	}
	write(screen, teamNames[score.Scorer]+news, Vec{centre.X, 110}, 60, teamColours[score.Scorer])
}

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(255 * opacity)
	return c
}

func disc(screen *ebiten.Image, at Vec, radius float64, c color.Color) {
	vector.FillCircle(screen, float32(rinkLeft+at.X), float32(rinkTop+at.Y), float32(radius), c, true)
}

// write centres a line on a point of the rink.
func write(screen *ebiten.Image, line string, at Vec, size float64, c color.Color) {
	opts := text.DrawOptions{LayoutOptions: text.LayoutOptions{PrimaryAlign: text.AlignCenter, SecondaryAlign: text.AlignCenter}}
	opts.GeoM.Translate(rinkLeft+at.X, rinkTop+at.Y)
	opts.ColorScale.ScaleWithColor(c)
	text.Draw(screen, line, &text.GoTextFace{Source: font, Size: size}, &opts)
}
