package bot

import (
	"math"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

func hall() *testmap.Map { return testmap.Room(box(-1200, -1200, 0, 1200, 1200, 400)).Spawn(0, 0, 0) }

var emptyHall = sync.OnceValue(func() *Map { return NewMap(hall().Arena()) })

// armedWith is a player at the origin, facing +X, with the Repeater and more.
func armedWith(weapons ...entities.Weapon) *entities.Player {
	p := &entities.Player{Status: entities.Alive, Pos: sim.Fix(geom.V(0, 0, 24.125), entities.PosScale), OnGround: true, Health: sim.FullHealth}
	for _, w := range append(weapons, entities.Rapid) {
		give(p, entities.GunRapid+entities.Item(w))
	}
	return p
}

// stare lets a bot that cannot move think for a while.
func stare(b *Bot, self *entities.Player, ticks int, others ...Other) (cmds []entities.Command) {
	v := View{Rules: sim.Rules{Mode: entities.TeamDeathmatch}, Team: entities.Orange, Self: self, Others: others}
	for range ticks {
		cmds = append(cmds, b.Think(&v))
		self.Weapon = cmds[len(cmds)-1].Weapon
	}
	return cmds
}

func enemyAt(x, y float64) Other { return Other{Slot: 1, Team: entities.Blue, Pos: geom.V(x, y, 24)} }

// firstShot is the index of the first command that fires, or the length.
func firstShot(cmds []entities.Command) (i int) {
	for i < len(cmds) && !cmds[i].Fire {
		i++
	}
	return i
}

// lane leads a bot east, along a wall to its north.
var lane = sync.OnceValue(func() *Map {
	return NewMap(hall().Solid(box(-1200, 100, 0, 1200, 120, 400)).Put("item_overdrive", geom.V(1100, 0, 0)).Arena())
})

func TestABotKnowsOnlyWhatAPlayerCouldSee(t *testing.T) {
	const ticks = second * 9 / 10
	m := lane()
	alone := stare(New(m, Hard, 1), armedWith(), ticks)
	for name, o := range map[string]Other{
		"behind a wall":    enemyAt(400, 200),
		"close, but there": enemyAt(20, 140),
		"behind its back":  enemyAt(-400, 0),
		"a team-mate":      {Slot: 1, Team: entities.Orange, Pos: geom.V(400, -50, 24)},
		"itself":           {Team: entities.Orange, Pos: geom.V(0, 0, 24)},
	} {
		assert.Equal(t, alone, stare(New(m, Hard, 1), armedWith(), ticks, o), name)
	}
	assert.Less(t, firstShot(stare(New(m, Hard, 1), armedWith(), ticks, enemyAt(400, -200))), ticks)

	shielded := enemyAt(400, 0)
	shielded.Shielded = true
	assert.Equal(t, ticks, firstShot(stare(New(m, Hard, 1), armedWith(), ticks, shielded)))

	b, self := New(m, Hard, 1), armedWith()
	stare(b, self, 1)
	self.Health -= 8
	assert.Less(t, firstShot(stare(b, self, ticks, enemyAt(-400, 0))), ticks, "turns on whoever shoots it in the back")
}

func TestReactionTakesTime(t *testing.T) {
	m := lane()
	for skill, least := range map[Skill]int{Easy: 36, Normal: 18, Hard: 9} {
		for seed := range uint64(10) {
			took := firstShot(stare(New(m, skill, seed), armedWith(), 4*second, enemyAt(300, 0)))
			assert.GreaterOrEqual(t, took, least, skill)
			assert.Less(t, took, 6*least, skill)
		}
	}
}

func TestWeaponSuitsTheRange(t *testing.T) {
	m := lane()
	choice := func(distance float64, self *entities.Player) entities.Weapon {
		stare(New(m, Hard, 1), self, second, enemyAt(distance, 0))
		return self.Weapon
	}
	for distance, want := range map[float64]entities.Weapon{100: entities.Spread, 400: entities.Rocket, 1100: entities.Precise} {
		assert.Equal(t, want, choice(distance, armedWith(entities.Spread, entities.Rocket, entities.Precise)), distance)
	}
	assert.Equal(t, entities.Rapid, choice(80, armedWith(entities.Rocket)), "no rocket in its own face")
	empty := armedWith(entities.Precise)
	empty.Weapon, empty.Ammo[entities.Precise] = entities.Precise, 0
	assert.Equal(t, entities.Rapid, choice(1100, empty))
}

func TestRocketsLeadARunner(t *testing.T) {
	m, hits := emptyHall(), 0
	for seed := range uint64(20) {
		g := newMatch(m, entities.Deathmatch, seed, Hard)
		self := &g.Seats[0].Player
		give(self, entities.GunRocket)
		self.Ammo = [entities.AmmoKinds]uint8{entities.Rocket: 1}
		self.Owned = 1 << entities.Rocket
		runner, cmd := g.addDummy(entities.Free, geom.V(550, -150, 0))
		cmd.Side = -entities.FullMove
		g.play(3 * second)
		// A rocket aimed at where the runner was would burst 170 units behind it.
		if g.Seats[runner].Suffered >= 50 {
			hits++
		}
	}
	assert.GreaterOrEqual(t, hits, 15)
}

func TestBetterBotsDodgeMore(t *testing.T) {
	m := emptyHall()
	// surprise is how far a bot gets from its course while a rocket is on its way.
	surprise := func(skill Skill) (sum float64) {
		for seed := range uint64(10) {
			g := newMatch(m, entities.Deathmatch, seed, skill)
			dummy, _ := g.addDummy(entities.Free, geom.V(500, 0, 0))
			give(&g.Seats[0].Player, entities.GunSpread)
			for range 10 {
				g.Seats[dummy].Player.ShieldedUntil = math.MaxInt32
				expected := g.position(0).Along(sim.Velocity(&g.Seats[0].Player).Flat(), 0.5)
				g.play(second / 2)
				sum += g.position(0).Dist(expected)
			}
		}
		return sum / 100
	}
	easy, hard := surprise(Easy), surprise(Hard)
	assert.Greater(t, hard, sim.SplashRadius/2.0)
	assert.Greater(t, hard, 1.2*easy)
}

// A beginner takes a second or two to aim, and about five more to win with the Repeater.
func TestAnEasyBotGivesABeginnerTime(t *testing.T) {
	m := emptyHall()
	for skill, within := range map[Skill][2]float64{Easy: {7, 20}, Hard: {1, 3}} {
		const duels = 20
		ticks := int64(0)
		for seed := range uint64(duels) {
			g := newMatch(m, entities.Deathmatch, seed, skill)
			g.addDummy(entities.Free, geom.V(500, 0, 0))
			require.True(t, g.until(120*second, func() bool { return g.players[0].kills > 0 }))
			ticks += g.Tick
		}
		seconds := float64(ticks) / duels / second
		t.Logf("%v kills a player who stands still in %.1f s", skill, seconds)
		assert.Greater(t, seconds, within[0], skill)
		assert.Less(t, seconds, within[1], skill)
	}
}

func TestItemsGoByNeed(t *testing.T) {
	m := NewMap(hall().Put("item_medkit", geom.V(0, 500, 0)).Put("weapon_scattergun", geom.V(0, -500, 0)).Put("ammo_lance", geom.V(-400, 0, 0)).Arena())
	for want, prepare := range []func(*entities.Player){
		func(p *entities.Player) { p.Health = 15 },
		func(*entities.Player) {},
		func(p *entities.Player) { p.Owned, p.Ammo[entities.Spread] = 0b1111, 30 },
	} {
		g := newMatch(m, entities.Deathmatch, 1, Normal)
		prepare(&g.Seats[0].Player)
		require.True(t, g.until(30*second, func() bool { return g.happened[sim.Took] > 0 }))
		assert.NotZero(t, g.Regrows[want], m.arena.Pickups[want].Item)
		assert.Less(t, g.Tick, int64(4*second), m.arena.Pickups[want].Item)
	}
}
