package sim

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
)

// atEveryRate runs a check at each rate from MinRate to MaxRate.
func atEveryRate(t *testing.T, check func(t *testing.T, rate Rate)) {
	for rate := MinRate; rate <= MaxRate; rate += Rate(stride()) {
		t.Run(fmt.Sprint(rate), func(t *testing.T) { check(t, rate) })
	}
}

func TestMovementIsTheSameAtEveryRate(t *testing.T) {
	a := hall().Solid(box(500, 800, 0, 900, 1200, 200)).Pad(box(100, 968, 0, 164, 1032, 8), geom.V(700, 1000, 200)).
		Stairs(box(200, -1200, 0, 328, -800, 144), 8).Solid(box(328, -1200, 0, 2000, -800, 144)).Arena()
	atEveryRate(t, func(t *testing.T, rate Rate) {
		second, perTick := int(rate), RunSpeed/float64(rate)
		r := standingAt(rate, a, 0, 0, 0)
		r.hold(ahead, second)
		assert.InDelta(t, 301, r.feet().X, perTick, "the first second")
		from := r.feet()
		r.hold(ahead, second)
		assert.InDelta(t, RunSpeed, r.feet().Dist(from), 1.5, "full speed")

		from = r.feet()
		r.step(entities.Command{Forward: 3, Jump: true})
		assert.InDelta(t, 45.56, r.fly(ahead), 0.25, "a jump's height")
		assert.InDelta(t, 216+perTick/2, r.feet().Dist(from), perTick, "a jump's length")

		r = standingAt(rate, a, 0, -1000, 0)
		r.hold(ahead, 2*second)
		assert.InDelta(t, 0, r.feet().Dist(geom.V(301+RunSpeed, -1000, 144)), perTick+2, "stairs")

		r = standingAt(rate, a, 0, 1000, 0)
		for !r.step(ahead).Launched {
			require.Less(t, int(r.Age), 5*second)
		}
		r.fly(idle)
		assert.InDelta(t, 0, r.feet().Dist(geom.V(700, 1000, 200)), 56, "a jump pad")
	})
}

func TestRatesOfFireAreTheSameAtEveryRate(t *testing.T) {
	a := hall().Arena()
	atEveryRate(t, func(t *testing.T, rate Rate) {
		for weapon := range entities.AllWeapons {
			const shots = 30
			env := Env{Arena: a, Rate: rate, EndlessAmmo: true}
			p := entities.Player{Status: entities.Alive, Weapon: weapon, Age: int32(rate) * 7}
			give(&p, weapon.Item())
			var fired []int32
			for len(fired) <= shots {
				var ev StepEvents
				p.Age++
				if env.useWeapon(&p, entities.Command{Weapon: weapon, Fire: true}, &ev); ev.Fired {
					fired = append(fired, p.Age)
				}
			}
			assert.InDelta(t, rate.Ticks(shots*Specs[weapon].Reload), fired[shots]-fired[0], 1, weapon)
		}
	})
}

func TestTimersAndRocketsAreTheSameAtEveryRate(t *testing.T) {
	a := hall().Put("item_overdrive", geom.V(0, 500, 0)).Fill("*slime", box(-900, -100, 0, -700, 100, 8)).Arena()
	atEveryRate(t, func(t *testing.T, rate Rate) {
		g := newGameIn(a, Rules{TickRate: rate, TimeLimit: 7 * time.Second}, 2)
		began := g.Tick
		takes := func(want time.Duration, what string, done func() bool) {
			from := g.Tick
			for !done() && g.Tick < from+30*int64(rate) {
				g.wait(1)
			}
			assert.InDelta(t, want.Seconds(), rate.Seconds(float64(g.Tick-from)), rate.Seconds(1.51), what)
		}
		g.put(1, RocketSpeed+16, 0)
		takes(shieldTime, "the shield", func() bool { return !g.player(1).Shielded() })
		give(g.player(0), entities.GunRocket)
		g.draw(0, entities.Rocket, g.chest(1))
		g.held[0].Fire, g.held[1].Jump = true, false
		takes(time.Second, "a rocket's flight", func() bool { return g.player(1).Status == entities.Dead })
		g.held[0].Fire, g.held[1].Jump = false, true
		takes(RespawnDelay, "the wait to respawn", func() bool { return g.player(1).Status == entities.Alive })

		g.held[1].Jump = false
		g.put(1, -800, 0)
		before := g.damage(1)
		g.visit(0, 0, 500)
		assert.EqualValues(t, 20*rate, g.player(0).PowerUntil-g.player(0).Age)
		assert.EqualValues(t, 90*rate-1, g.Regrows[0]-g.Tick)
		g.wait(2*int(rate) - 1)
		assert.Equal(t, 24, g.damage(1)-before, "two seconds of slime")
		takes(7*time.Second-rate.Duration(g.Tick-began), "the match", func() bool { return g.Phase == entities.Over })
	})
}

func TestRocketJumpsAreAlikeAtEveryRate(t *testing.T) {
	a := hall().Arena()
	atEveryRate(t, func(t *testing.T, rate Rate) {
		r := standingAt(rate, a, 0, 0, 0)
		give(&r.Player, entities.GunRocket)
		r.Weapon = entities.Rocket
		down := entities.Command{Weapon: entities.Rocket, Pitch: -entities.MaxPitch}
		jump := down
		jump.Fire, jump.Jump = true, true
		r.step(jump)
		assert.InEpsilon(t, 328, r.fly(down), 0.08)
	})
}
