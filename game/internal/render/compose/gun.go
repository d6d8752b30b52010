package compose

import (
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/light"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
	"github.com/lanfall-game/lanfall/game/internal/render/model"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

// gunFOV keeps the weapon in view the same size at any field of view.
const gunFOV = 70

// gunRest is where the weapon is held: ahead, to the left and up.
var gunRest = geom.V(43, -15, -10.6)

// gun draws the weapon in the viewer's hands.
type gun struct {
	*canvas
	fired        bool
	firedAt      float64
	stride, pace float64
	// spin is the angle of a weapon's turning part, and spinRate its speed.
	spin, spinRate float64
	// yaw and pitch trail the camera's, which makes the weapon sway.
	yaw, pitch float64
	probe      light.Probe
}

func (g *gun) fire() { g.fired, g.firedAt, g.spinRate = true, g.now, 22 }

// ownMuzzle is the point in the arena that the muzzle in view seems to be at.
func (c *canvas) ownMuzzle() geom.Vec {
	depth := gunRest.X + 25
	spread := c.Height * 8 / 9 / math.Tan(gunFOV*math.Pi/360) / c.Focal
	return c.Eye.Along(c.Forward, depth).Along(c.Right, -(gunRest.Y+3.5)*spread).Along(c.Up, (gunRest.Z+1.8)*spread)
}

// carry moves the weapon with the viewer's steps and turns, and returns its pose.
func (g *gun) carry(sc *scene.Scene) model.Pose {
	pace := min(sc.Gun.Speed/runSpeed, 1)
	if g.calm {
		pace = 0
	}
	g.pace += (pace - g.pace) * g.ease(9)
	g.stride = fract(g.stride + min(sc.Gun.Speed, 400)*g.elapsed/strideLength)
	g.spinRate *= 1 - g.ease(2.5)
	g.spin = math.Mod(g.spin+g.spinRate*g.elapsed, 4*math.Pi)
	follow := func(angle *float64, goal float64) float64 {
		lag := max(-0.5, min(math.Remainder(*angle-goal, 2*math.Pi), 0.5)) * (1 - g.ease(11))
		*angle = goal + lag
		return lag
	}
	yaw, pitch := follow(&g.yaw, sc.Camera.Yaw), follow(&g.pitch, sc.Camera.Pitch)
	bob := geom.V(0, 0.5*g.pace*wave(g.stride)+1.5*yaw, 0.3*g.pace*wave(2*g.stride)+0.08*wave(g.now/3.5)+1.5*pitch-9*sc.Gun.Lowered)
	eye := model.Pose{X: g.Forward, Y: g.Right.Scale(-1), Z: g.Up, Origin: g.Eye}
	return eye.Move(gunRest.Add(bob)).Yaw(0.14 + 0.1*yaw).Pitch(0.07 + 0.1*pitch - 0.6*sc.Gun.Lowered).Roll(-0.05 - 0.15*yaw)
}

func (g *gun) draw(sc *scene.Scene) {
	pose := g.carry(sc)
	if !sc.Gun.Shown || sc.Camera.Zoom > 1.2 {
		return
	}
	m, tint := modelOf(sc.Gun.Weapon), vec(scene.WeaponColour(sc.Gun.Weapon))
	since := math.Inf(1)
	if g.fired && sc.Gun.Lowered < 0.5 {
		since = max(0, g.now-g.firedAt)
	}
	spent := clamp(since / m.Recoil.Seconds)
	kick := min(0.4+spent*6, 1) * (1 - spent) * (1 - spent)
	if !g.calm {
		pose = pose.Move(geom.V(-m.Recoil.Back*kick, 0, 0)).Pitch(m.Recoil.Up * kick)
	}
	if since < 0.06 && !g.calm && m.Flash != (geom.Vec{}) {
		g.Open()
		at := pose.Point(m.Muzzle.Add(geom.V(3, 0, 0)))
		g.disc(at, g.Right, g.Up, 7+m.Recoil.Back, uint16(int64(g.firedAt*1e7)), shine(material.Flash, m.Flash))
		g.Hold(gunFOV)
	}
	action, glow := m.Animate(pose, model.Motion{Now: g.now, Since: since, Kick: kick, Spin: g.spin})
	g.put(m.Body, pose, tint)
	g.put(m.Action, action, tint.Scale(glow))
	g.put(model.RightArm, pose, vec(sc.Gun.Colour))
	held := pose
	if m.Pumped {
		held = action
	}
	g.put(model.LeftArm, held.Move(m.Hold), vec(sc.Gun.Colour))
	g.follow(&g.probe, g.Eye)
	l := g.probe
	if sc.Gun.Powered {
		l.Soft = l.Soft.Along(violet, 0.6+0.25*wave(2*g.now))
		g.addFlare(g.Eye, violet.Scale(0.5), 220)
	}
	g.assemble(l)
	g.Untangle()
	g.HoldModel(gunFOV)
}
