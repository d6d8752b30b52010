package sim

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
)

func TestARocketKeepsTheServersTimeWhateverItsOwnerDoes(t *testing.T) {
	for _, commandsPerTick := range []int{0, 1, 3} {
		g := lineUp(hall(), entities.Deathmatch, 0, RocketSpeed/2+16)
		g.fire(0, entities.Rocket, g.chest(1))
		id, flown := g.Projectiles[0].ID, 1
		for ; g.damage(1) == 0 && flown < second; flown++ {
			require.InDelta(t, flown*RocketSpeed/second, g.Projectiles[0].Pos.X, 1)
			for range commandsPerTick {
				g.Run(g.Tick, 0, g.held[0], nil)
			}
			g.EndTick()
		}
		assert.InDelta(t, second/2, flown, 1, commandsPerTick)
		burst := g.told(Burst)[0]
		assert.Equal(t, id, burst.Projectile)
		assert.InDelta(t, RocketSpeed/2, burst.Pos.X, 0.1)
		assert.Empty(t, g.Projectiles)
		assert.Zero(t, g.player(0).Rockets, "the owner's flight ends with it")
	}
}

func TestTheOwnerIsPushedOnceByADirectHit(t *testing.T) {
	g := lineUp(hall().Solid(box(100, -200, 0, 120, 200, 200)), entities.Deathmatch, 0, 60)
	g.fire(0, entities.Rocket, g.chest(1))
	pushes := 0
	for range second {
		before := Velocity(g.player(0))
		if g.wait(1); Velocity(g.player(0)).X < before.X-50 {
			pushes++
		}
	}
	assert.Equal(t, 1, pushes)
}

func TestProjectilesLeaveWithTheirOwner(t *testing.T) {
	g := lineUp(hall(), entities.Deathmatch, 0, 900)
	g.fire(0, entities.Rocket, g.chest(1))
	g.Leave(0)
	g.wait(2 * second)
	assert.Zero(t, g.damage(1))
}

func TestAGrenadeBouncesAsPredictedAndBurstsOnTime(t *testing.T) {
	a := hall().Solid(box(400, -900, 0, 420, 900, 400)).Ramp(box(100, 100, 0, 400, 900, 150)).Arena()
	for _, aim := range []geom.Vec{{X: 400, Z: 40}, {X: 300, Y: 300}, {Z: -100}, {X: -100, Z: 100}} {
		g := newGameIn(a, Rules{}, 1)
		give(g.player(0), entities.GunGrenade)
		g.fire(0, entities.Grenade, aim)
		predicted := &runner{*g.player(0), g.env}
		var end Explosion
		flown := 1
		for ; len(g.Projectiles) > 0; flown++ {
			pos, _ := g.env.FlightAt(predicted.Rockets[0], float64(predicted.Age))
			require.Equal(t, pos, g.Projectiles[0].Pos)
			require.True(t, pos.X < 400 && pos.Z > 0, "%v is in a wall", pos)
			g.wait(1)
			end = predicted.step(g.held[0]).Bursts[0]
		}
		assert.Equal(t, ticks(Specs[entities.Grenade].Fuse), flown, aim)
		assert.Equal(t, g.told(Burst)[0].Pos, end.Pos, aim)
		assert.Equal(t, predicted.Vel, g.player(0).Vel, aim)
	}
}

func TestAGrenadeReachesBehindCover(t *testing.T) {
	g := lineUp(hall().Solid(box(300, -200, 0, 320, 200, 90)), entities.Deathmatch, 0, 800)
	give(g.player(0), entities.GunGrenade)
	require.True(t, g.Arena.Blocked(Eye(g.player(0)), Eye(g.player(1)), nil))
	g.fire(0, entities.Grenade, geom.V(800, 0, 250))
	g.wait(2 * second)
	assert.Greater(t, g.damage(1), 50)
}

func TestShortWeaponsEndAtTheirRange(t *testing.T) {
	for _, weapon := range []entities.Weapon{entities.Beam, entities.Melee} {
		spec := Specs[weapon]
		reach := spec.Range + spec.Width + 16
		for distance, want := range map[float64]int{reach - 2: spec.Damage, reach + 2: 0} {
			g := lineUp(hall(), entities.Deathmatch, 0, distance)
			give(g.player(0), weapon.Item())
			g.fire(0, weapon, Eye(g.player(1)))
			assert.Equal(t, want, g.damage(1), "%v at %v", weapon, distance)
		}
	}
}

func TestNoFlightOutlastsThePlacesForThem(t *testing.T) {
	for weapon, flying := range Specs {
		for _, next := range Specs {
			if flying.Launches() && next.Launches() {
				assert.Less(t, flying.Fuse+MinRate.Period(), entities.MaxRockets*next.Reload, entities.Weapon(weapon))
			}
		}
	}
}
