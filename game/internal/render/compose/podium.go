package compose

import (
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/frame"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
	"github.com/lanfall-game/lanfall/game/internal/render/model"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

// medals are gold, silver and bronze.
var medals = [...]geom.Vec{{X: 1, Y: 0.78, Z: 0.2}, {X: 0.8, Y: 0.86, Z: 0.95}, {X: 0.9, Y: 0.5, Z: 0.25}}

func (pr *props) drawPodium(p scene.Podium) {
	base := model.At(p.Pos).Yaw(p.Yaw)
	for i := range min(p.Steps, len(model.Steps)) {
		rank, pose := min(max(p.Ranks[i], 0), len(model.Steps)-1), base.Move(model.StepPlaces[i])
		pr.put(model.Steps[rank], pose, medals[rank])
		pr.assemble(pr.lightAt(pose.Point(geom.V(40, 0, 40))))
		pr.Untangle()
		// A step counts as further away than it is, so that the robot on it is painted over it.
		pr.Place(pose.Origin.Along(pr.Forward, 100))
	}
	pr.addFlare(base.Point(geom.V(70, 0, 70)), geom.V(0.42, 0.36, 0.24), 260)
	if !pr.calm {
		pr.drawConfetti(base)
	}
}

// drawConfetti keeps no state: each scrap's place follows from the time.
func (pr *props) drawConfetti(base model.Pose) {
	const scraps, top, half = 90, 150, 1.3
	for i := range scraps {
		k := float64(i)
		fall := fract(pr.now*(0.13+0.07*fract(k*0.377)) + k*0.618)
		at := base.Point(geom.V(110*fract(k*0.755)-60, 260*fract(k*0.57)-130+5*wave(pr.now*0.6+k*0.3), top*(1-fall)))
		pose := model.At(at).Yaw(k + 2*pr.now).Pitch(2 * math.Pi * fract(0.9*pr.now+k*0.21))
		corner := func(x, y float64) frame.Point { return frame.Point{Pos: pose.Point(geom.V(x, y, 0))} }
		colour := vec(scene.Paints[i%len(scene.Paints)].Colour).Scale(0.85 + 0.3*math.Abs(pose.Z.Z))
		pr.Open()
		pr.Add(paint(material.Plain, colour, clamp(8*fall)), geom.Vec{}, corner(-half, -half), corner(half, -half), corner(half, half), corner(-half, half))
		pr.Place(at)
	}
}
