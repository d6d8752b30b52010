package stage

import (
	"math"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/light"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
	"github.com/lanfall-game/lanfall/game/internal/render/model"
	"github.com/lanfall-game/lanfall/game/internal/scene"
)

const (
	runSpeed = 320
	// strideLength is the ground covered by a step with each foot.
	strideLength = 190
	// bodyRadius holds a player in any pose, with the longest weapon.
	bodyRadius = 46
	maxActors  = 4096
)

// actor is what is remembered of a player between frames.
type actor struct {
	// stride is in whole cycles; pace and air run from 0 to 1.
	stride, pace, air float64
	// twist is how far the legs are turned from the view, towards the way of travel.
	twist float64
	// fallen is the seconds since death.
	fallen     float64
	seen       float64
	shot, hurt lifetime
	light      light.Probe
}

func (s *Stage) actor(id int) *actor {
	a := s.actors[id]
	if a == nil {
		if len(s.actors) >= maxActors {
			clear(s.actors)
		}
		a = &actor{seen: math.Inf(-1)}
		s.actors[id] = a
	}
	return a
}

func (s *Stage) animate(a *actor, p *scene.Player) {
	speed, heading := p.Vel.Flat().Len(), 0.0
	if speed > 20 {
		heading = math.Remainder(math.Atan2(p.Vel.Y, p.Vel.X)-p.Yaw, 2*math.Pi)
	}
	steps := speed * s.elapsed / strideLength
	if math.Abs(heading) > 0.6*math.Pi {
		heading, steps = math.Remainder(heading+math.Pi, 2*math.Pi), -steps
	}
	air := 1.0
	if p.OnGround || p.Dead {
		air = 0
	}
	if p.Dead {
		speed = 0
	}
	share := s.ease(12)
	switch unseen := s.now-a.seen > 1; {
	case !p.Dead:
		a.fallen = 0
		if unseen {
			share = 1
		}
	case unseen:
		a.fallen = 1
	default:
		a.fallen += s.elapsed
	}
	a.stride, a.seen = fract(a.stride+steps), s.now
	a.pace += (min(speed/runSpeed, 1) - a.pace) * share
	a.air += (air - a.air) * share
	a.twist += (0.7*heading - a.twist) * share
}

func (s *Stage) drawPlayer(p *scene.Player) {
	a := s.actor(p.ID)
	s.animate(a, p)
	if p.Powered && !p.Dead {
		s.addFlare(p.Pos, violet, 170)
	}
	// The server says how long a body lies; it dwindles if that is long.
	size := clamp((6 - a.fallen) * 2)
	if size == 0 || !s.Sees(p.Pos, bodyRadius) || !p.Dead && p.Pos.Up(16).Dist(s.Eye) < 20 {
		return
	}
	s.figures++
	s.follow(&a.light, p.Pos)
	colour := vec(p.Colour)
	if spent, ok := a.hurt.spent(s.now); ok {
		colour = colour.Lerp(white.Scale(1.5), 0.7*(1-spent))
	}
	// A body topples backwards, faster and faster, and bounces once.
	fall := min(a.fallen*a.fallen*6, 1) - 0.08*max(0, wave(clamp((a.fallen-0.41)*4)/2))
	run := a.pace * (1 - a.air)
	root := model.At(p.Pos.Up(run*(1.3*wave(2*a.stride+0.25)-1.5) - 18*fall)).Yaw(p.Yaw).Pitch(1.5 * fall).Scale(size)
	colour = colour.Scale(1 - 0.35*fall)
	s.putLegs(a, root.Yaw(a.twist), run, fall, colour)

	pitch := p.Pitch * (1 - fall)
	torso := root.Pitch(0.25*pitch - 0.13*run + 0.012*wave(s.now/3+float64(p.ID)*0.37)).Yaw(0.06 * run * wave(a.stride))
	s.put(model.Torso, torso, colour)
	s.put(model.Head, torso.Move(model.Neck).Pitch(0.5*pitch+0.1*run).Yaw(0.7*fall), colour)
	spent, firing := a.shot.spent(s.now)
	arms := torso.Move(model.Shoulders).Pitch(0.75*pitch + 0.13*run + 0.15*(1-spent) + 1.6*fall).Move(geom.V(2.5*(spent-1), 0, 0))
	s.put(model.Arms, arms, colour)
	if !p.Dead {
		held := arms.Move(model.Grip).Scale(0.9)
		s.putWeapon(p.Weapon, held)
		if firing && spent < 0.4 {
			muzzle := held.Point(model.Weapons[p.Weapon%entities.Weapons].Muzzle.Add(geom.V(5, 0, 0)))
			s.addSprite(muzzle, 15, uint16(a.shot.born*1e6), shine(material.Flash, flashColour(p.Weapon)))
		}
		s.drawAuras(p)
	}
	s.finish(p.Pos, bodyRadius, a.light)
	s.shadow(p.Pos, 21*size)
}

func (s *Stage) putLegs(a *actor, hips model.Pose, run, fall float64, colour geom.Vec) {
	s.put(model.Pelvis, hips, colour)
	for _, side := range [...]float64{1, -1} {
		phase := a.stride + side/4
		swing := run*(0.85*wave(phase)+0.2) + a.air*(0.4+0.45*side) + (1-run)*0.09*(1+side) + fall*0.25*(1+side)
		bend := run*(0.3+1.15*max(0, wave(phase+0.3))) + a.air*0.95 + (1-run)*0.14 + fall*0.45*(1+side)
		thigh := hips.Move(geom.V(model.Hip.X, side*model.Hip.Y, model.Hip.Z)).Roll(side * (0.07*(1-run) + 0.2*fall)).Pitch(swing)
		s.put(model.Thigh, thigh, colour)
		s.put(model.Shin, thigh.Move(model.Knee).Pitch(-bend), colour)
	}
}

// putWeapon adds a weapon at rest, in as much detail as its distance deserves.
func (s *Stage) putWeapon(w entities.Weapon, pose model.Pose) {
	m, tint := &model.Weapons[w%entities.Weapons], vec(scene.WeaponColour(w))
	if s.scale(pose.Origin)*pose.X.Len() < 0.0035*s.coarseness {
		s.put(m.Outline, pose, tint)
		return
	}
	s.put(m.Body, pose, tint)
	s.put(m.Action, pose, tint)
}

func (s *Stage) drawAuras(p *scene.Player) {
	if p.Shielded {
		s.addHalo(p.Pos.Up(4), 42, shine(material.Ring, geom.V(0.45, 0.7, 0.85).Scale(0.7+0.2*wave(3*s.now))))
	}
	if p.Powered {
		s.addHalo(p.Pos.Up(6), 46, shine(material.Glow, violet.Scale(0.55+0.15*wave(4*s.now))))
		for i := range 3 {
			rise := fract(s.now + float64(i)/3)
			s.hoop(p.Pos.Up(56*rise-22), 24, shine(material.Ring, violet.Scale(wave(rise/2))))
		}
	}
}

// drawGhost outlines a player's box.
func (s *Stage) drawGhost(origin geom.Vec) {
	box := arena.PlayerBox.At(origin).Grow(-0.5)
	corner := func(i int) geom.Vec {
		size := box.Max.Sub(box.Min)
		return box.Min.Add(geom.V(size.X*float64(i&1), size.Y*float64(i>>1&1), size.Z*float64(i>>2)))
	}
	for i := range 8 {
		for _, axis := range [...]int{1, 2, 4} {
			if i&axis == 0 {
				s.ribbon(corner(i), corner(i|axis), 0.7, paint(material.Streak, geom.V(0.6, 1.3, 1), 0.9))
			}
		}
	}
}
