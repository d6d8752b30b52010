package bot

import (
	"math"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

const radian = geom.Turn / (2 * math.Pi)

// controls turns what a bot wants into the view and the keys of its command.
type controls struct {
	*agent
	yawAxis, pitchAxis axis
}

// An axis moves the view one way as a mouse would: it speeds up, slows
// down, and rests when there is nothing to correct.
type axis struct{ speed float64 }

// turn is this tick's part of closing a gap. Angles are those of commands.
func (a *axis) turn(gap int16, lag, radiansPerSecond float64, rate sim.Rate) int16 {
	limit := radiansPerSecond * radian / float64(rate)
	lag *= float64(rate)
	want := min(max(float64(gap)/lag, -limit), limit)
	a.speed += (want - a.speed) * min(3/lag, 1)
	return int16(a.speed)
}

// look turns the view towards a direction.
func (c *controls) look(dir geom.Vec, lag float64) {
	if dir == (geom.Vec{}) {
		return
	}
	yaw, pitch := geom.Aim(dir)
	c.cmd.Yaw += uint16(c.yawAxis.turn(int16(yaw-c.yaw()), lag, c.turnSpeed, c.rate))
	c.cmd.Pitch += c.pitchAxis.turn(pitch/2-c.cmd.Pitch/2, lag, c.turnSpeed/2, c.rate) * 2
	c.cmd.Pitch = min(max(c.cmd.Pitch, -entities.MaxPitch), entities.MaxPitch)
}

// relative splits a push into its parts ahead and to the right.
func relative(push geom.Vec, yaw uint16) (ahead, right float64) {
	forward := geom.Facing(yaw, 0)
	return push.Dot(forward), -push.Dot(left(forward))
}

// stick is the position of a gamepad's stick that comes nearest to a push.
func stick(push geom.Vec, yaw uint16) (forward, side int8) {
	ahead, right := relative(push, yaw)
	scale := float64(entities.FullMove)
	if push.Len() > 0.9 {
		scale /= max(math.Abs(ahead), math.Abs(right))
	}
	return int8(math.Round(ahead * scale)), int8(math.Round(right * scale))
}

// press works the movement keys. They stay as they are while they are roughly right.
func (c *controls) press(m move) {
	const roughly, halfway = 0.87, 0.383 // the cosine of 30° and the sine of 22.5°
	c.cmd.Jump = m.jump
	if m.exact || m.push == (geom.Vec{}) {
		c.cmd.Forward, c.cmd.Side = stick(m.push, c.yaw())
		return
	}
	ahead, right := relative(m.push.Unit(), c.yaw())
	held := geom.V(float64(c.cmd.Forward), float64(c.cmd.Side), 0)
	if held.Len() >= entities.FullMove && held.Unit().Dot(geom.V(ahead, right, 0)) > roughly {
		return
	}
	key := func(part float64) int8 {
		if math.Abs(part) < halfway {
			return 0
		}
		return int8(math.Copysign(entities.FullMove, part))
	}
	c.cmd.Forward, c.cmd.Side = key(ahead), key(right)
}
