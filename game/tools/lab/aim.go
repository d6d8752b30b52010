package lab

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
)

// LookAt is the Controls that turn a camera exactly towards a point.
func LookAt(camera scene.Camera, point geom.Vec) client.Controls {
	to := point.Sub(camera.Pos)
	return client.Controls{
		Turn: math.Remainder(math.Atan2(to.Y, to.X)-camera.Yaw, 2*math.Pi),
		Tilt: math.Atan2(to.Z, to.Flat().Len()) - camera.Pitch,
	}
}

// Frames lets time pass, and calls each at a frame rate.
func (l *Lab) Frames(d time.Duration, fps int, each func()) {
	next := l.Now
	l.Run(d, func() {
		for ; !l.Now.Before(next); next = next.Add(time.Second / time.Duration(fps)) {
			each()
		}
	})
}

// An Aim chooses the point to fire at, for a target as it is drawn. shot counts those fired so far.
type Aim func(eye, target geom.Vec, shot int) geom.Vec

// AtTheMiddle aims at the target's origin.
func AtTheMiddle(_, target geom.Vec, _ int) geom.Vec { return target }

// InsideTheEdge aims some units inside the target's outline, or outside it if they
// are negative, left and right in turn. A running player moves 5 units in a tick.
func InsideTheEdge(units float64) Aim {
	return func(eye, target geom.Vec, shot int) geom.Vec {
		to := target.Sub(eye).Flat().Unit()
		side := geom.V(to.Y, -to.X, 0).Scale(float64(1 - shot%2*2))
		box := arena.PlayerBox.At(target).Grow(sim.Specs[entities.Precise].Width)
		inside, outside := 0.0, 64.0
		for outside-inside > 0.01 {
			middle := (inside + outside) / 2
			if _, hit := box.Hit(eye, eye.Lerp(target.Along(side, middle), 2)); hit {
				inside = middle
			} else {
				outside = middle
			}
		}
		return target.Along(side, inside-units)
	}
}

// HitRate has a shooter behind a link aim, at 60 frames a second, and fire the
// precise weapon at least so many times. The target strafes at full speed and reverses at random.
func HitRate(link netsim.Link, lagCompensation bool, aim Aim, atLeast int) (hits, shots int) {
	settings := Settings()
	// The warm-up gives everybody all weapons.
	settings.WarmUp, settings.LagCompensation = 24*time.Hour, lagCompensation
	hall := testmap.Room(testmap.Box(-4000, -4000, 0, 4000, 4000, 300)).Spawn(-300, 0, 0).Spawn(300, 0, 0).Arena()
	l := New(server.Options{Settings: settings, Arena: hall})
	shooter := l.Join(client.Options{Name: "Shooter"}, link, session.Identity{})

	chance, side := rand.New(rand.NewPCG(1, 2)), int8(entities.FullMove)
	l.Join(client.Options{Name: "Target", Pilot: func(c *client.Client) entities.Command {
		const meanRun = 45
		if chance.IntN(meanRun) == 0 {
			side = -side
		}
		self, other := c.Self(), shooter.Self()
		yaw, _ := geom.Aim(sim.Position(&other).Sub(sim.Position(&self)))
		return entities.Command{Side: side, Yaw: yaw - self.Turn, Jump: self.Status == entities.Dead}
	}}, netsim.Link{}, session.Identity{})

	play := func(d time.Duration, fire bool) {
		l.Frames(d, 60, func() {
			f := shooter.Frame(shooter.Now)
			for _, effect := range f.Scene.Effects {
				if effect.Kind == scene.HitConfirmed {
					hits++
				} else if effect.Kind == scene.Fire && effect.Own {
					shots++
				}
			}
			var controls client.Controls
			for _, target := range f.Scene.Players {
				controls = LookAt(f.Scene.Camera, aim(f.Scene.Camera.Pos, target.Pos, shots))
				controls.Fire = fire && !target.Dead && !target.Shielded && f.Me.Weapon == entities.Precise
			}
			if f.Me.CanFire(entities.Precise) {
				controls.Select = int(entities.Precise) + 1
			}
			shooter.Control(shooter.Now, controls)
		})
	}
	const mostRounds = 1000
	for round := 0; shots < atLeast && round < mostRounds && l.Settle(); round++ {
		play(30*time.Second, true)
		play(time.Second, false)
		// A new match refills the ammunition.
		must(0, l.Server.Restart(nil, entities.Deathmatch))
		l.Run(time.Second, nil)
	}
	return hits, shots
}
