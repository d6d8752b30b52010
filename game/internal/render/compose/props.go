package compose

import (
	"math"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/frame"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
	"github.com/lanfall-game/lanfall/game/internal/render/model"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

// hover is how far above the floor the scene puts items and flags.
const hover = 24

// props draws the pickups, the flags and the arena's animated fixtures.
type props struct{ *canvas }

func itemColour(item entities.Item) geom.Vec { return vec(scene.ItemColour(item)) }

// enlargement makes up for some of an item's distance, so that it is more than a speck.
func (c *canvas) enlargement(p geom.Vec) float64 {
	const fullSizeScale, most = 0.0026, 1.9
	return max(1, min(math.Sqrt(fullSizeScale/c.scale(p)), most))
}

func (pr *props) drawPickup(p scene.Pickup) {
	if p.Item >= entities.AllItems || !pr.Sees(p.Pos, 36*pr.enlargement(p.Pos)) {
		return
	}
	colour, floor := itemColour(p.Item), p.Pos.Up(-hover)
	weapon, isGun := p.Item.Gun()
	prized := isGun || p.Item > entities.Health && p.Item != entities.ArmourShard
	l := pr.lightAt(p.Pos)
	if prized {
		pr.put(model.Plinth, model.At(floor), colour.Scale(0.85))
		pr.finish(floor, 19, l)
	}
	if !p.Present {
		pr.drawRegrowth(floor, p.Regrown, colour)
		return
	}
	phase := pr.now/2.5 + (p.Pos.X+p.Pos.Y)/371
	size := pr.enlargement(p.Pos)
	centre := p.Pos.Up(2.5*wave(phase) + 12*(size-1))
	pose := model.At(centre).Yaw(2 * math.Pi * fract(phase*0.7)).Scale(size)
	switch {
	case isGun:
		pr.putWeapon(weapon, pose.Scale(1.3).Pitch(0.2).Move(geom.V(-8, 0, 1)))
	case prized:
		pr.put(model.Items[p.Item], pose.Move(geom.V(0, 0, 4)), colour)
	default:
		pr.put(model.Items[p.Item], pose.Move(geom.V(0, 0, -7)), colour)
		pr.shadow(p.Pos, 13)
	}
	l.Soft = l.Soft.Scale(1.15)
	pr.finish(centre, 34, l)
	// The glow covers as well as shines, so that it keeps its colour on a bright floor.
	if strength := clamp(2 * (size - 1)); prized {
		pr.addSprite(centre.Along(pr.Forward, 14*size), 34*size, 0, glow(colour, 0.42+0.3*strength, 0.5*strength))
	} else if strength > 0 {
		pr.addSprite(pose.Point(geom.V(0, 0, -6)).Along(pr.Forward, 12*size), 22*size, 0, glow(colour, 0.7*strength, 0.55*strength))
	}
	if p.Item == entities.Overdrive {
		pr.addHalo(centre.Up(4*size), 28*size, shine(material.Ring, colour.Scale(0.6+0.2*wave(pr.now))))
	}
}

// drawRegrowth is a dial of dots that light up as a taken item's return nears.
func (pr *props) drawRegrowth(floor geom.Vec, share float64, colour geom.Vec) {
	const dots = 12
	if pr.scale(floor) < 0.0008 {
		return
	}
	for i := range dots {
		lit := 0.12 + clamp(share*dots-float64(i))
		pr.addSprite(floor.Up(7).Along(geom.Facing(uint16(-i*geom.Turn/dots), 0), 12), 3.2, 0, shine(material.Glow, colour.Scale(lit)))
	}
}

func (pr *props) drawFlag(f scene.Flag, players []scene.Figure) {
	colour := vec(scene.TeamColour(f.Team))
	pr.addFlare(f.Pos.Up(16), colour.Scale(0.3), 170)
	if f.Mine || !pr.Sees(f.Pos.Up(30), 72) {
		return
	}
	pose := model.At(f.Pos.Up(-hover)).Yaw(1.2 + 0.3*wave(pr.now/7)).Scale(1.2)
	if f.Carried {
		pose = model.At(f.Pos)
		for i := range players {
			if players[i].Pos.Dist(f.Pos) < 8 {
				pose = pose.Yaw(players[i].Yaw)
				break
			}
		}
		pose = pose.Move(geom.V(-11, 0, -4)).Pitch(0.25).Scale(0.8)
	}
	l := pr.lightAt(f.Pos)
	pr.put(model.Pole, pose, colour)
	pr.finish(pose.Point(geom.V(0, 0, 45)), 46, l)
	pr.drawCloth(pose, colour)
	pr.addSprite(pose.Point(geom.V(-16, 0, 58)), 52, 0, shine(material.Glow, colour.Scale(0.2)))
}

// drawCloth is a flag's cloth, which ripples away from its pole.
func (pr *props) drawCloth(pole model.Pose, colour geom.Vec) {
	const strips, length, top, bottom = 8, 44, 76, 44
	ripple := func(u float64) float64 { return 4.5 * math.Sqrt(u) * wave(1.2*u-1.3*pr.now) }
	point := func(u, v float64) frame.Point {
		return frame.Point{Pos: pole.Point(geom.V(-1-length*u, ripple(u), top+(bottom-top)*v-4*u*u)), U: float32(u), V: float32(v)}
	}
	for i := range strips {
		u0, u1 := float64(i)/strips, float64(i+1)/strips
		pr.Open()
		pr.Add(paint(material.Cloth, colour.Lerp(white, 0.08).Scale(1.15+0.05*(ripple(u1)-ripple(u0))), 1), geom.Vec{}, point(u0, 0), point(u1, 0), point(u1, 1), point(u0, 1))
		pr.Place(point((u0+u1)/2, 0.5).Pos)
	}
}

// drawFixtures animates the arena's pads, teleporters and torches.
func (pr *props) drawFixtures() {
	for i := range pr.arena.Pads {
		pad := &pr.arena.Pads[i]
		size := pad.Box.Max.Sub(pad.Box.Min)
		floor, radius := pad.Box.Centre().Up(-size.Z/2), min(min(size.X, size.Y)/2+12, 44)
		if !pr.Sees(floor.Up(24), 2*radius) {
			continue
		}
		// A push in mid-air is a wind, which has no plate.
		if pr.arena.Ray(floor.Up(2), floor.Up(-2)).Fraction < 1 {
			pr.put(model.Pad, model.At(floor).Scale(radius/32), padLight)
			pr.finish(floor, radius*1.1, pr.lightAt(floor.Up(hover)))
		}
		for k := range 3 {
			rise := fract(0.8*pr.now + float64(k)/3)
			pr.hoop(floor.Up(4).Along(pad.Velocity.Unit(), 60*rise), radius*(0.9-0.35*rise), shine(material.Ring, padLight.Scale(0.8*(1-rise))))
		}
	}
	for _, t := range pr.arena.Teleporters {
		centre, half := t.Box.Centre(), t.Box.Max.Sub(t.Box.Min).Scale(0.5).Min(white.Scale(64)).Add(geom.V(20, 20, 0))
		for k := 0; k < 14 && pr.Sees(centre, 96); k++ {
			pull := fract(0.6*pr.now + float64(k)*0.618)
			from := times(half, geom.V(wave(float64(k)*0.37), wave(float64(k)*0.71+0.2), wave(float64(k)*0.23)))
			pr.addSprite(centre.Along(from, 1.5-pull), 4, 0, shine(material.Glow, violet.Lerp(white, 0.4).Scale(wave(pull/2))))
		}
	}
	for i := range pr.arena.Lights {
		if l := &pr.arena.Lights[i]; l.Flame && pr.Sees(l.Pos, 32) {
			pr.drawTorch(l.Pos, float64(i)*0.37)
		}
	}
}

func (pr *props) drawTorch(pos geom.Vec, phase float64) {
	pr.put(model.Sconce, model.At(pos.Up(-3)), white)
	pr.finish(pos.Up(-10), 12, pr.lightAt(pos))
	pr.addHalo(pos.Up(4), 30, shine(material.Glow, fire.Scale(0.38+0.05*wave(7*pr.now+phase))))
	tongues := 6
	if pr.scale(pos) < 0.0012 {
		tongues = 2
	}
	for k := range tongues {
		rise := fract(1.6*pr.now + phase + float64(k)/float64(tongues))
		at := pos.Up(20*rise-1).Along(pr.Right, 2.5*rise*wave(float64(k)*0.41+pr.now))
		colour := geom.V(1, 0.8, 0.35).Lerp(geom.V(1, 0.25, 0.03), rise).Scale(min(6*rise, 1, 2-2*rise))
		pr.addSprite(at, 8-5*rise, uint16(k*20000), shine(material.Puff, colour))
	}
}
