package stage

import (
	"math"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/frame"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
	"github.com/lanfall-game/lanfall/game/internal/render/model"
	"github.com/lanfall-game/lanfall/game/internal/scene"
)

// hover is how far above the floor the scene puts items and flags.
const hover = 24

func itemColour(item entities.Item) geom.Vec {
	switch item {
	case entities.Health:
		return geom.V(0.15, 0.85, 0.35)
	case entities.MegaHealth:
		return geom.V(0.2, 1, 0.5)
	case entities.Armour:
		return geom.V(0.3, 0.8, 0.85)
	case entities.HeavyArmour:
		return geom.V(1, 0.75, 0.2)
	case entities.Overdrive:
		return violet
	}
	return vec(scene.WeaponColour(entities.Weapon(item % entities.Weapons)))
}

func (s *Stage) drawPickup(p scene.Pickup) {
	if p.Item > entities.Overdrive || !s.Sees(p.Pos, 36) {
		return
	}
	colour, floor := itemColour(p.Item), p.Pos.Up(-hover)
	weapon := p.Item < entities.AmmoRapid
	prized := weapon || p.Item > entities.Health
	l := s.lightAt(p.Pos)
	if prized {
		s.put(model.Plinth, model.At(floor), colour.Scale(0.85))
		s.finish(floor, 19, l)
	}
	if !p.Present {
		s.drawRegrowth(floor, p.Regrown, colour)
		return
	}
	phase := s.now/2.5 + (p.Pos.X+p.Pos.Y)/371
	centre := p.Pos.Up(2.5 * wave(phase))
	pose := model.At(centre).Yaw(2 * math.Pi * fract(phase*0.7))
	switch {
	case weapon:
		s.putWeapon(entities.Weapon(p.Item), pose.Scale(1.3).Pitch(0.2).Move(geom.V(-8, 0, 1)))
	case prized:
		s.put(model.Items[p.Item], pose.Move(geom.V(0, 0, 4)), colour)
	default:
		s.put(model.Items[p.Item], pose.Move(geom.V(0, 0, -7)), colour)
		s.shadow(p.Pos, 13)
	}
	l.Soft = l.Soft.Scale(1.15)
	s.finish(centre, 34, l)
	if prized {
		s.addSprite(centre.Along(s.Forward, 6), 34, 0, shine(material.Glow, colour.Scale(0.42)))
	}
	if p.Item == entities.Overdrive {
		s.addHalo(centre.Up(4), 28, shine(material.Ring, colour.Scale(0.6+0.2*wave(s.now))))
	}
}

// drawRegrowth is a dial of dots that light up as a taken item's return nears.
func (s *Stage) drawRegrowth(floor geom.Vec, share float64, colour geom.Vec) {
	const dots = 12
	if s.scale(floor) < 0.0008 {
		return
	}
	for i := range dots {
		lit := 0.12 + clamp(share*dots-float64(i))
		s.addSprite(floor.Up(7).Along(geom.Facing(uint16(-i*geom.Turn/dots), 0), 12), 3.2, 0, shine(material.Glow, colour.Scale(lit)))
	}
}

func (s *Stage) drawFlag(f scene.Flag, players []scene.Player) {
	colour := vec(scene.TeamColour(f.Team))
	s.addFlare(f.Pos.Up(16), colour.Scale(0.3), 170)
	if f.Mine || !s.Sees(f.Pos.Up(30), 72) {
		return
	}
	pose := model.At(f.Pos.Up(-hover)).Yaw(1.2 + 0.3*wave(s.now/7)).Scale(1.2)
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
	l := s.lightAt(f.Pos)
	s.put(model.Pole, pose, colour)
	s.finish(pose.Point(geom.V(0, 0, 45)), 46, l)
	s.drawCloth(pose, colour)
	s.addSprite(pose.Point(geom.V(-16, 0, 58)), 52, 0, shine(material.Glow, colour.Scale(0.2)))
}

// drawCloth is a flag's cloth, which ripples away from its pole.
func (s *Stage) drawCloth(pole model.Pose, colour geom.Vec) {
	const strips, length, top, bottom = 8, 44, 76, 44
	ripple := func(u float64) float64 { return 4.5 * math.Sqrt(u) * wave(1.2*u-1.3*s.now) }
	point := func(u, v float64) frame.Point {
		return frame.Point{Pos: pole.Point(geom.V(-1-length*u, ripple(u), top+(bottom-top)*v-4*u*u)), U: float32(u), V: float32(v)}
	}
	for i := range strips {
		u0, u1 := float64(i)/strips, float64(i+1)/strips
		s.Open()
		s.Add(paint(material.Cloth, colour.Lerp(white, 0.08).Scale(1.15+0.05*(ripple(u1)-ripple(u0))), 1), geom.Vec{}, point(u0, 0), point(u1, 0), point(u1, 1), point(u0, 1))
		s.Place(point((u0+u1)/2, 0.5).Pos)
	}
}

func (s *Stage) drawRocket(r scene.Rocket) {
	dir := r.Vel.Unit()
	// Puffs leave at fixed times, so that a trail is the same at any frame rate.
	const interval = 1.0 / 50
	for t := math.Floor(s.now/interval) * interval; t > s.now-s.elapsed; t -= interval {
		s.particles.add(particle{
			lifetime: lifetime{t, 0.55}, pos: r.Pos.Along(r.Vel, t-s.now).Along(dir, -10), vel: s.scatter(10).Up(10),
			size: [2]float64{4, 13}, colour: [2]geom.Vec{geom.V(1, 0.8, 0.6), geom.V(0.4, 0.4, 0.45)}, cover: 0.5, material: material.Puff, roll: s.anyAngle(),
		})
	}
	s.addFlare(r.Pos, fire.Scale(0.9), 190)
	if !s.Sees(r.Pos, 24) || r.Pos.Dist(s.Eye) < 24 {
		return
	}
	yaw, pitch := geom.Aim(dir)
	s.put(model.Missile, model.At(r.Pos).Yaw(geom.Radians(yaw)).Pitch(geom.Radians(uint16(pitch))).Roll(9*s.now), vec(scene.WeaponColour(entities.Rocket)))
	s.finish(r.Pos, 10, s.lightAt(r.Pos))
	s.addSprite(r.Pos.Along(dir, -9), 20, 0, shine(material.Glow, fire))
	s.addSprite(r.Pos.Along(dir, -8), 9, s.spinning(), shine(material.Flash, geom.V(1, 0.9, 0.6)))
}

// spinning is an angle that changes quickly, yet stands still with the clock.
func (s *Stage) spinning() uint16 { return uint16(int64(s.now * 400000)) }

// drawFixtures animates the arena's pads, teleporters and torches.
func (s *Stage) drawFixtures() {
	for i := range s.arena.Pads {
		pad := &s.arena.Pads[i]
		size := pad.Box.Max.Sub(pad.Box.Min)
		floor, radius := pad.Box.Centre().Up(-size.Z/2), min(min(size.X, size.Y)/2+12, 44)
		if !s.Sees(floor.Up(24), 2*radius) {
			continue
		}
		// A push in mid-air is a wind, which has no plate.
		if s.arena.Ray(floor.Up(2), floor.Up(-2)).Fraction < 1 {
			s.put(model.Pad, model.At(floor).Scale(radius/32), padLight)
			s.finish(floor, radius*1.1, s.lightAt(floor.Up(hover)))
		}
		for k := range 3 {
			rise := fract(0.8*s.now + float64(k)/3)
			s.hoop(floor.Up(4).Along(pad.Velocity.Unit(), 60*rise), radius*(0.9-0.35*rise), shine(material.Ring, padLight.Scale(0.8*(1-rise))))
		}
	}
	for _, t := range s.arena.Teleporters {
		centre, half := t.Box.Centre(), t.Box.Max.Sub(t.Box.Min).Scale(0.5).Min(white.Scale(64)).Add(geom.V(20, 20, 0))
		for k := 0; k < 14 && s.Sees(centre, 96); k++ {
			pull := fract(0.6*s.now + float64(k)*0.618)
			from := times(half, geom.V(wave(float64(k)*0.37), wave(float64(k)*0.71+0.2), wave(float64(k)*0.23)))
			s.addSprite(centre.Along(from, 1.5-pull), 4, 0, shine(material.Glow, violet.Lerp(white, 0.4).Scale(wave(pull/2))))
		}
	}
	for i := range s.arena.Lights {
		if l := &s.arena.Lights[i]; l.Flame && s.Sees(l.Pos, 32) {
			s.drawTorch(l.Pos, float64(i)*0.37)
		}
	}
}

func (s *Stage) drawTorch(pos geom.Vec, phase float64) {
	s.put(model.Sconce, model.At(pos.Up(-3)), white)
	s.finish(pos.Up(-10), 12, s.lightAt(pos))
	s.addHalo(pos.Up(4), 30, shine(material.Glow, fire.Scale(0.38+0.05*wave(7*s.now+phase))))
	tongues := 6
	if s.scale(pos) < 0.0012 {
		tongues = 2
	}
	for k := range tongues {
		rise := fract(1.6*s.now + phase + float64(k)/float64(tongues))
		at := pos.Up(20*rise-1).Along(s.Right, 2.5*rise*wave(float64(k)*0.41+s.now))
		colour := geom.V(1, 0.8, 0.35).Lerp(geom.V(1, 0.25, 0.03), rise).Scale(min(6*rise, 1, 2-2*rise))
		s.addSprite(at, 8-5*rise, uint16(k*20000), shine(material.Puff, colour))
	}
}
