package sim

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

// A game is a World whose players hold their commands until told otherwise.
type game struct {
	*World
	held []entities.Command
}

// newGame seats players, who alternate between the teams, and ends the warm-up.
func newGame(m *testmap.Map, rules Rules, players int) *game {
	return newGameIn(m.Arena(), rules, players)
}

func newGameIn(a *arena.Arena, rules Rules, players int) *game {
	g := &game{NewWorld(a, rules, 0, 1), make([]entities.Command, players)}
	for slot := range players {
		g.Join(slot, entities.Free)
	}
	g.wait(1)
	return g
}

// lineUp is a game with a player at each X, all armed and none shielded.
func lineUp(m *testmap.Map, mode entities.Mode, xs ...float64) *game {
	g := newGame(m, Rules{Mode: mode}, len(xs))
	for slot, x := range xs {
		g.put(slot, x, 0)
		for w := range entities.Item(entities.AmmoKinds) {
			give(g.player(slot), entities.GunRapid+w)
		}
	}
	g.wait(ticks(shieldTime))
	return g
}

func (g *game) player(slot int) *entities.Player { return &g.Seats[slot].Player }

func (g *game) put(slot int, x, y float64) {
	p := g.player(slot)
	p.Pos, p.Vel = Fix(geom.V(x, y, 24.125), entities.PosScale), entities.Fixed{}
}

func (g *game) wait(ticks int) {
	for range ticks {
		for slot, cmd := range g.held {
			if g.Seats.taken(slot) {
				g.Run(g.Tick, slot, cmd, nil)
			}
		}
		g.EndTick()
	}
}

// draw readies a weapon and points it at a place.
func (g *game) draw(slot int, w entities.Weapon, at geom.Vec) {
	p := g.player(slot)
	yaw, pitch := geom.Aim(at.Sub(Eye(p)))
	g.held[slot] = entities.Command{Weapon: w, Yaw: yaw - p.Turn, Pitch: pitch}
	for g.wait(1); p.Age < p.ReadyAt; {
		g.wait(1)
	}
}

func (g *game) fire(slot int, w entities.Weapon, at geom.Vec) {
	g.draw(slot, w, at)
	g.held[slot].Fire = true
	g.wait(1)
	g.held[slot].Fire = false
}

func (g *game) chest(slot int) geom.Vec { return Position(g.player(slot)).Up(4) }

func (g *game) damage(slot int) int { return int(g.Seats[slot].Suffered) }

// slay kills a player outright.
func (g *game) slay(victim, by int) {
	g.player(victim).ShieldedUntil = 0
	g.hurt(victim, hit{by: by, damage: 1000})
}

func (g *game) told(kind EventKind) (found []Event) {
	for _, n := range g.Events {
		if n.Kind == kind {
			found = append(found, n)
		}
	}
	return found
}

func TestDamageByWeaponAndRange(t *testing.T) {
	for _, c := range []struct {
		weapon      entities.Weapon
		distance    float64
		least, most int
	}{
		{entities.Rapid, 100, 8, 8}, {entities.Rapid, 800, 8, 8},
		{entities.Spread, 100, 99, 99}, {entities.Spread, 400, 36, 72}, {entities.Spread, 1500, 9, 27},
		{entities.Rocket, 300, 100, 100}, {entities.Rocket, 1900, 100, 100},
		{entities.Precise, 100, 85, 85}, {entities.Precise, 1900, 85, 85},
	} {
		g := lineUp(hall(), entities.Deathmatch, 0, c.distance)
		before := g.player(0).Ammo[c.weapon]
		g.fire(0, c.weapon, g.chest(1))
		g.wait(2 * second)
		assert.GreaterOrEqual(t, g.damage(1), c.least, "%+v", c)
		assert.LessOrEqual(t, g.damage(1), c.most, "%+v", c)
		assert.EqualValues(t, g.damage(1), g.Seats[0].Dealt)
		assert.InDelta(t, 128, g.Seats[1].Threat, 1, "the threat is to the west")
		assert.Equal(t, before-1, g.player(0).Ammo[c.weapon])
	}
}

func TestShotsStopAtWallsAndBodies(t *testing.T) {
	for w := range entities.AmmoKinds {
		g := lineUp(hall().Solid(box(400, -200, 0, 408, 200, 200)), entities.Deathmatch, 0, 430, -200, -500)
		g.fire(0, w, g.chest(1))
		g.fire(0, w, g.chest(2))
		g.wait(second)
		assert.Zero(t, g.damage(1), "%v through a wall", w)
		assert.Positive(t, g.damage(2), w)
		assert.Zero(t, g.damage(3), "%v through a body", w)
	}
}

func TestShotsAreJudgedInThePast(t *testing.T) {
	g := lineUp(hall(), entities.Deathmatch, 0, 500)
	was := Position(g.player(1))
	g.draw(0, entities.Precise, g.chest(1))
	g.put(1, 500, 200)
	g.wait(1)
	cmd := g.held[0]
	cmd.Fire = true
	g.Run(g.Tick, 0, cmd, func(int) (geom.Vec, bool) { return was, true })
	assert.Equal(t, 85, g.damage(1))
}

func TestRateOfFire(t *testing.T) {
	for w, want := range [...]uint8{entities.Rapid: 40, entities.Spread: 5, entities.Rocket: 5, entities.Precise: 3} {
		g := lineUp(hall(), entities.Deathmatch, 0)
		g.draw(0, entities.Weapon(w), geom.V(1000, 0, 48))
		g.held[0].Fire = true
		g.wait(4 * second)
		assert.Equal(t, want, g.Seats[0].Shots, entities.Weapon(w))
	}
}

func TestSwitching(t *testing.T) {
	r := standing(hall().Arena(), 0, 0, 0)
	untilShot := func(w entities.Weapon) (n int) {
		for n < 5*second && !r.step(entities.Command{Weapon: w, Fire: true}).Fired {
			n++
		}
		return n
	}
	assert.False(t, r.step(entities.Command{Weapon: entities.Precise}).Switched, "not to a weapon that is not carried")
	assert.False(t, r.step(entities.Command{Weapon: 200}).Switched)
	give(&r.Player, entities.GunPrecise)
	give(&r.Player, entities.GunSpread)
	assert.Equal(t, ticks(SwitchTime), untilShot(entities.Precise))
	assert.EqualValues(t, ticks(Specs[entities.Precise].Reload)-1, untilShot(entities.Spread), "no way round a reload")
}

func TestAmmunitionRunsOutButTheRepeaterRefills(t *testing.T) {
	g := lineUp(hall(), entities.Deathmatch, 0)
	g.held[0] = entities.Command{Weapon: entities.Precise, Fire: true}
	g.player(0).Ammo[entities.Rapid] = 0
	g.wait(20 * second)
	assert.Equal(t, Specs[entities.Precise].Load, g.Seats[0].Shots)
	assert.False(t, g.player(0).CanFire(entities.Precise))
	assert.EqualValues(t, reserveAmmo, g.player(0).Ammo[entities.Rapid])
}

func TestRocketsTakeTimeAndNeverRunOutOfPlaces(t *testing.T) {
	g := lineUp(hall(), entities.Deathmatch, 0, RocketSpeed+16)
	g.fire(0, entities.Rocket, g.chest(1))
	g.wait(second - 3)
	assert.Zero(t, g.damage(1))
	g.wait(4)
	assert.Equal(t, []Event{{Kind: Killed, Slot: 0, Other: 1, Weapon: entities.Rocket, Health: FullHealth}}, g.told(Killed))

	g = lineUp(new(testmap.Map).Solid(box(-64, -64, -16, 64, 64, 0)).Spawn(0, 0, 0), entities.Deathmatch, 0)
	g.held[0] = entities.Command{Weapon: entities.Rocket, Fire: true}
	g.wait(12 * second)
	assert.Len(t, g.told(Launched), 8)
	assert.Len(t, g.told(Burst), 8)
}

func TestSplashFadesAndThrows(t *testing.T) {
	g := lineUp(hall(), entities.Deathmatch, 0, 540, 600, 660)
	g.fire(0, entities.Rocket, geom.V(500, 0, 0))
	g.wait(second * 3 / 5)
	assert.InDelta(t, 80, g.damage(1), 4)
	assert.InDelta(t, 34, g.damage(2), 4)
	assert.Zero(t, g.damage(3))
	assert.False(t, g.player(1).OnGround)
	assert.Greater(t, Velocity(g.player(1)).X, 200.0)
}

func TestRocketJumpIsPredictable(t *testing.T) {
	g := lineUp(hall(), entities.Deathmatch, 0)
	g.draw(0, entities.Rocket, geom.V(0, 0, -100))
	predicted := &runner{*g.player(0), g.env}
	g.held[0].Fire, g.held[0].Jump = true, true
	peak := 0.0
	for range 3 * second {
		g.wait(1)
		predicted.step(g.held[0])
		require.Equal(t, predicted.Pos, g.player(0).Pos)
		g.held[0].Fire, g.held[0].Jump, peak = false, false, max(peak, predicted.feet().Z)
	}
	assert.InDelta(t, 340, peak, 40)
	assert.InDelta(t, 37, g.damage(0), 3)
}

func TestTeamMatesAreNotHurtNorInTheWay(t *testing.T) {
	for w := range entities.AmmoKinds {
		g := lineUp(hall(), entities.TeamDeathmatch, 0, 300, 260)
		require.True(t, g.Mates(0, 2))
		g.fire(0, w, g.chest(1))
		g.wait(second / 2)
		assert.Positive(t, g.damage(1), w)
		assert.Zero(t, g.damage(2), w)
		assert.Zero(t, g.player(2).Vel, w)
	}
}

func TestShieldEndsWithTimeOrAShot(t *testing.T) {
	g := newGame(hall(), Rules{}, 3)
	g.put(1, 300, 0)
	g.put(2, -300, 0)
	g.fire(0, entities.Rapid, g.chest(1))
	assert.Zero(t, g.damage(1))
	g.fire(1, entities.Rapid, g.chest(0))
	assert.Equal(t, 8, g.damage(0), "firing gave the shield up")
	assert.True(t, g.player(2).Shielded())
	g.wait(ticks(shieldTime))
	g.fire(0, entities.Rapid, g.chest(2))
	assert.Equal(t, 8, g.damage(2))
}

func TestArmourTakesTwoThirds(t *testing.T) {
	for _, c := range []struct{ armour, armourLeft, healthLeft uint8 }{{100, 44, 71}, {20, 0, 35}, {0, 0, 15}} {
		g := lineUp(hall(), entities.Deathmatch, 0, 300)
		g.player(1).Armour = c.armour
		g.fire(0, entities.Precise, g.chest(1))
		assert.Equal(t, [2]uint8{c.armourLeft, c.healthLeft}, [2]uint8{g.player(1).Armour, g.player(1).Health})
	}
}

func TestPowerUpTriplesDamageForAWhile(t *testing.T) {
	g := lineUp(hall(), entities.Deathmatch, 0, 300)
	give(g.player(0), entities.Overdrive)
	g.fire(0, entities.Rapid, g.chest(1))
	assert.Equal(t, 24, g.damage(1))
	g.wait(ticks(PowerTime))
	g.fire(0, entities.Rapid, g.chest(1))
	assert.Equal(t, 24+8, g.damage(1))

	give(g.player(0), entities.Overdrive)
	g.slay(0, 1)
	assert.False(t, g.player(0).Powered())
}

func TestHazardsAndFalls(t *testing.T) {
	island := func() *testmap.Map {
		return new(testmap.Map).Solid(box(-600, -64, -16, 300, 64, 0)).Fill("*lava", box(-600, -64, 0, -400, 64, 8)).Spawn(0, 0, 0)
	}
	g := lineUp(island(), entities.Deathmatch, 0)
	g.put(0, -500, 0)
	g.wait(second)
	assert.Equal(t, 60, g.damage(0))
	g.wait(second)
	assert.Equal(t, []Event{{Kind: Killed, Slot: Nobody}}, g.told(Killed))
	assert.Equal(t, -1, g.Seats[0].Points)

	g = lineUp(island(), entities.Deathmatch, 0, 310)
	g.fire(0, entities.Precise, g.chest(1))
	g.wait(2 * second)
	assert.Equal(t, []Event{{Kind: Killed, Slot: 0, Other: 1, Weapon: entities.Precise, Health: FullHealth}}, g.told(Killed), "pushed over the edge")
	assert.Equal(t, 1, g.Seats[0].Points)
}
