package lab_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/game/tools/lab"
)

// fireOnce has a player draw a weapon and fire one shot at a point.
func fireOnce(l *lab.Lab, p *lab.Participant, w entities.Weapon, at geom.Vec) {
	hold(l, p, time.Second, client.Controls{Select: int(w) + 1})
	controls := lab.LookAt(p.Frame(p.Now).Scene.Camera, at)
	controls.Fire = true
	p.Control(p.Now, controls)
	p.Control(p.Now, client.Controls{})
}

func TestAStalledShootersRocketHurtsWhenItIsSeenToBurst(t *testing.T) {
	l := start(hall().Arena(), armed)
	shooter, victim := join(t, l, "Shooter", perfect), join(t, l, "Victim", perfect)
	put(l, shooter, geom.V(0, 0, 0))
	put(l, victim, geom.V(400, 60, 0))
	fireOnce(l, shooter, entities.Rocket, geom.V(400, 0, 0))
	l.Run(60*time.Millisecond, nil)
	// The flight ends before the server's autopilot would stand in for the shooter.
	shooter.Stalled = true
	firedAt, when := l.Now, map[scene.EffectKind]time.Duration{}
	l.Frames(2*time.Second, 120, func() {
		for _, effect := range victim.Frame(victim.Now).Scene.Effects {
			when[effect.Kind] = l.Now.Sub(firedAt)
		}
	})
	require.Contains(t, when, scene.Hurt)
	assert.InDelta(t, 370*time.Millisecond, when[scene.Hurt], float64(40*time.Millisecond), "400 units at 960 a second")
	assert.InDelta(t, when[scene.Hurt], when[scene.Explosion], float64(60*time.Millisecond))
}

func TestAProjectileDoesNotGiveAHiddenShooterAway(t *testing.T) {
	for _, w := range []entities.Weapon{entities.Rocket, entities.Grenade} {
		// The shooter fires along the back of a wall, and the watcher is just in front of it.
		l := start(hall().Solid(testmap.Box(-3000, 100, 0, 700, 132, 600)).Arena(), armed)
		shooter, watcher := join(t, l, "Shooter", perfect), join(t, l, "Watcher", perfect)
		hideout := geom.V(37, 11, 0)
		put(l, shooter, hideout)
		put(l, watcher, geom.V(100, 300, 0))
		fireOnce(l, shooter, w, geom.V(3000, 11, 48))
		sent := 0
		l.Run(4*time.Second, func() {
			view := watcher.Net.View()
			for range entities.Figures.Newest(view) {
				require.Fail(t, "the shooter is sent")
			}
			for e := range entities.Projectiles.Newest(view) {
				sent++
				require.GreaterOrEqual(t, entities.Projectiles.Latest(e).Pos.Dist(hideout.Up(48)), entities.NoiseGrid-2.0, "the %v", w)
			}
		})
		assert.Positive(t, sent, "the watcher is near enough to hear the %v", w)
	}
}

func TestAGrenadeIsHeardToBounceByBothSides(t *testing.T) {
	l := start(hall().Arena(), armed)
	shooter, watcher := join(t, l, "Shooter", poor), join(t, l, "Watcher", perfect)
	put(l, shooter, geom.V(0, 0, 0))
	put(l, watcher, geom.V(300, 400, 0))
	fireOnce(l, shooter, entities.Grenade, geom.V(3000, 0, 48))
	var bounces [2]int
	l.Frames(3*time.Second, 144, func() {
		for i, p := range []*lab.Participant{shooter, watcher} {
			for _, effect := range p.Frame(p.Now).Scene.Effects {
				if effect.Kind == scene.Bounce {
					bounces[i]++
				}
			}
		}
	})
	assert.GreaterOrEqual(t, bounces[0], 2)
	assert.InDelta(t, bounces[0], bounces[1], 1)
}

func TestTheVictimLearnsTheKillersHealthAndTheKillerGetsAMedal(t *testing.T) {
	l := start(hall().Arena(), nil)
	killer, victim := join(t, l, "Killer", perfect), join(t, l, "Victim", poor)
	put(l, killer, geom.V(0, 0, 0))
	put(l, victim, geom.V(50, 0, 0))
	l.Server.Inspect(func(w *sim.World) { w.Seats[0].Player.Health = 37 })
	effects := hold(l, killer, 1500*time.Millisecond, client.Controls{Select: int(entities.Melee) + 1, Fire: true})
	assert.Equal(t, 1, effects[scene.Medal])
	assert.Equal(t, 1, effects[scene.LeadTaken])

	hold(l, victim, time.Second, client.Controls{})
	f := victim.Frame(victim.Now)
	assert.Equal(t, []any{"Killer", 37}, []any{f.Me.KillerName, f.Me.KillerHealth})
	aim := lab.LookAt(f.Scene.Camera, f.Scene.Players[0].Pos.Up(8))
	assert.InDelta(t, 0, aim.Turn, 0.1, "the camera has not turned to the killer")
}
