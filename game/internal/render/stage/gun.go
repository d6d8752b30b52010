package stage

import (
	"math"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/light"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
	"github.com/lanfall-game/lanfall/game/internal/render/model"
	"github.com/lanfall-game/lanfall/game/internal/scene"
)

// gunFOV keeps the weapon in view the same size at any field of view.
const gunFOV = 70

// gunRest is where the weapon is held: ahead, to the left and up.
var gunRest = geom.V(31, -11.5, -10.4)

// gun is the state of the weapon in view.
type gun struct {
	fired        bool
	firedAt      float64
	stride, pace float64
	// spin is the repeater's angle, and whirl its speed.
	spin, whirl float64
	// yaw and pitch trail the camera's, which makes the weapon sway.
	yaw, pitch float64
	light      light.Probe
}

func (g *gun) fire(now float64) { g.fired, g.firedAt, g.whirl = true, now, 22 }

// recoils says how far back each weapon kicks, how far up, and for how many seconds.
var recoils = [entities.Weapons]struct{ back, up, seconds float64 }{
	entities.Rapid:   {1.1, 0.015, 0.1},
	entities.Spread:  {4.5, 0.17, 0.42},
	entities.Rocket:  {5.5, 0.09, 0.5},
	entities.Precise: {4, 0.07, 0.6},
}

// muzzle is the point in the arena that the muzzle in view seems to be at.
func (s *Stage) muzzle() geom.Vec {
	depth := gunRest.X + 25
	spread := s.Height * 8 / 9 / math.Tan(gunFOV*math.Pi/360) / s.Focal
	return s.Eye.Along(s.Forward, depth).Along(s.Right, -(gunRest.Y+1)*spread).Along(s.Up, (gunRest.Z+1)*spread)
}

// carry moves the weapon with the viewer's steps and turns, and returns its pose.
func (s *Stage) carry(sc *scene.Scene) model.Pose {
	g := &s.gun
	g.pace += (min(sc.Gun.Speed/runSpeed, 1) - g.pace) * s.ease(9)
	g.stride = fract(g.stride + min(sc.Gun.Speed, 400)*s.elapsed/strideLength)
	g.whirl *= 1 - s.ease(2.5)
	g.spin = math.Mod(g.spin+g.whirl*s.elapsed, 2*math.Pi)
	trail := func(angle *float64, goal float64) float64 {
		lag := max(-0.5, min(math.Remainder(*angle-goal, 2*math.Pi), 0.5)) * (1 - s.ease(11))
		*angle = goal + lag
		return lag
	}
	yaw, pitch := trail(&g.yaw, sc.Camera.Yaw), trail(&g.pitch, sc.Camera.Pitch)
	bob := geom.V(0, 0.5*g.pace*wave(g.stride)+1.5*yaw, 0.3*g.pace*wave(2*g.stride)+0.08*wave(s.now/3.5)+1.5*pitch-9*sc.Gun.Lowered)
	eye := model.Pose{X: s.Forward, Y: s.Right.Scale(-1), Z: s.Up, Origin: s.Eye}
	return eye.Move(gunRest.Add(bob)).Yaw(0.05 + 0.1*yaw).Pitch(0.04 + 0.1*pitch - 0.6*sc.Gun.Lowered).Roll(-0.05 - 0.15*yaw)
}

func (s *Stage) drawGun(sc *scene.Scene) {
	pose := s.carry(sc)
	if !sc.Gun.Shown {
		return
	}
	weapon := sc.Gun.Weapon % entities.Weapons
	m, recoil, tint := &model.Weapons[weapon], recoils[weapon], vec(scene.WeaponColour(weapon))
	since := math.Inf(1)
	if s.gun.fired && sc.Gun.Lowered < 0.5 {
		since = max(0, s.now-s.gun.firedAt)
	}
	spent := clamp(since / recoil.seconds)
	kick := min(0.4+spent*6, 1) * (1 - spent) * (1 - spent)
	pose = pose.Move(geom.V(-recoil.back*kick, 0, 0)).Pitch(recoil.up * kick)
	if since < 0.06 {
		s.Open()
		at := pose.Point(m.Muzzle.Add(geom.V(3, 0, 0)))
		s.disc(at, s.Right, s.Up, 7+recoil.back, uint16(int64(s.gun.firedAt*1e7)), shine(material.Flash, flashColour(weapon)))
		s.Hold(gunFOV)
	}
	action, actionTint := pose, tint
	switch weapon {
	case entities.Rapid:
		action = pose.Roll(s.gun.spin)
	case entities.Spread:
		action = pose.Move(geom.V(-4*wave(clamp((since-0.3)/0.4)/2), 0, 0))
	case entities.Rocket:
		action = pose.Move(geom.V(-5*kick, 0, 0)).Roll(math.Pi / 2 * clamp((since-0.25)/0.4))
	case entities.Precise:
		// The coils go dark with the shot, and charge again.
		action, actionTint = pose.Roll(2*s.now), tint.Scale(0.25+1.1*clamp(since/1.3))
	}
	s.put(m.Body, pose, tint)
	s.put(m.Action, action, actionTint)
	s.put(model.Hand, pose, vec(sc.Gun.Colour))
	s.follow(&s.gun.light, s.Eye)
	l := s.gun.light
	if sc.Gun.Powered {
		l.Soft = l.Soft.Along(violet, 0.6+0.25*wave(2*s.now))
		s.addFlare(s.Eye, violet.Scale(0.5), 220)
	}
	s.assemble(l)
	s.Untangle()
	s.Hold(gunFOV)
}
