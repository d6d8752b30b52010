package bot

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

func builtInNamed(t testing.TB, name string) *Map {
	i := slices.IndexFunc(builtIn(), func(m *Map) bool { return m.arena.Name == name })
	require.GreaterOrEqual(t, i, 0, name)
	return builtIn()[i]
}

// finish plays until the match is over, for at most some time.
func (g *match) finish(limit time.Duration) bool {
	return g.until(int(g.Rules.Rate().Ticks(limit)), func() bool { return g.Phase == entities.Over })
}

// duelsWon is how many of some seeded duels to five frags a skill wins against the one below.
func duelsWon(m *Map, better Skill, duels int) (won int) {
	for seed := range duels {
		skills, slot := []Skill{better, better - 1}, seed%2
		if slot == 1 {
			slices.Reverse(skills)
		}
		g := newMatchBy(m, sim.Rules{Mode: entities.Duel, Blocking: true, ScoreLimit: 5, TimeLimit: 5 * time.Minute}, uint64(seed), skills...)
		g.finish(10 * time.Minute)
		if winner, _ := g.Leader(); winner == slot {
			won++
		}
	}
	return won
}

func TestEachSkillBeatsTheOneBelow(t *testing.T) {
	skipIfShort(t)
	for _, better := range []Skill{Normal, Hard} {
		assert.GreaterOrEqual(t, duelsWon(builtInNamed(t, "foundry"), better, 10), 8, better)
	}
}

func BenchmarkDuels(b *testing.B) {
	const duels = 40
	for _, m := range builtIn() {
		for _, better := range []Skill{Normal, Hard} {
			b.Run(fmt.Sprint(m.arena.Name, "/", better), func(b *testing.B) {
				for b.Loop() {
					b.ReportMetric(100*float64(duelsWon(m, better, duels))/duels, "%won")
				}
			})
		}
	}
}

// firstCapture is how long 32 bots take to capture a flag, up to a limit.
func firstCapture(m *Map, skill Skill, seed uint64, limit time.Duration) time.Duration {
	g := newMatchBy(m, sim.Rules{Mode: entities.CaptureTheFlag, Blocking: true, ScoreLimit: 1}, seed, slices.Repeat([]Skill{skill}, 32)...)
	g.finish(limit)
	return sim.DefaultRate.Duration(g.Tick)
}

func TestThirtyTwoBotsCaptureInTheCanyon(t *testing.T) {
	skipIfShort(t)
	assert.Less(t, firstCapture(builtInNamed(t, "canyon"), Normal, 1, 3*time.Minute), 3*time.Minute)
}

func BenchmarkFirstCapture(b *testing.B) {
	const seeds, limit = 10, 3 * time.Minute
	for skill := range Hard + 1 {
		b.Run(skill.String(), func(b *testing.B) {
			for b.Loop() {
				var times []float64
				for seed := range uint64(seeds) {
					times = append(times, firstCapture(builtInNamed(b, "canyon"), skill, seed, limit).Round(time.Second).Seconds())
				}
				slices.Sort(times)
				b.Log(times)
				b.ReportMetric(times[seeds/2], "median-s")
				b.ReportMetric(times[seeds-1], "worst-s")
			}
		})
	}
}

func TestBotsFinishEveryModeAtEveryRate(t *testing.T) {
	skipIfShort(t)
	rates := []sim.Rate{sim.MinRate, sim.MaxRate, 77}
	for i := range 2 * int(entities.AllModes) {
		rules := sim.Rules{Mode: entities.Mode(i / 2), Instagib: i%2 == 1, TickRate: rates[i%len(rates)], Blocking: true, ScoreLimit: 2}
		g := newMatchBy(builtIn()[0], rules, 1, Hard, Normal, Hard, Normal)
		assert.True(t, g.finish(5*time.Minute), "%+v", rules)
	}
}

func TestBotsAreAsGoodAtEveryRate(t *testing.T) {
	// secondsToKill is against a player who runs from side to side.
	secondsToKill := func(rate sim.Rate) (mean float64) {
		const fights = 30
		for seed := range uint64(fights) {
			g := newMatchBy(emptyHall(), sim.Rules{TickRate: rate}, seed, Normal)
			_, cmd := g.addDummy(entities.Free, geom.V(500, 0, 0))
			g.until(60*int(rate), func() bool {
				cmd.Side = entities.FullMove * int8(1-2*(g.Tick/int64(rate)%2))
				return g.players[0].kills > 0
			})
			mean += rate.Seconds(float64(g.Tick)) / fights
		}
		return mean
	}
	usual := secondsToKill(sim.DefaultRate)
	for _, rate := range []sim.Rate{sim.MinRate, sim.MaxRate} {
		t.Log(usual, secondsToKill(rate))
		assert.InEpsilon(t, usual, secondsToKill(rate), 0.2, rate)
	}
}

func TestBotsStepAwayFromRockets(t *testing.T) {
	// damage is from rockets fired at a bot that runs at the shooter, whom it has not noticed.
	damage := func(evading float64) (sum int) {
		for seed := range uint64(20) {
			g := newMatch(lane(), entities.Deathmatch, seed, Hard)
			g.players[0].evading, g.players[0].dodging, g.players[0].trigger = evading, 0, 0
			g.put(0, geom.V(0, -200, 0))
			shooter, cmd := g.addDummy(entities.Free, geom.V(1150, 0, 0))
			p := &g.Seats[shooter].Player
			give(p, entities.GunRocket)
			cmd.Weapon = entities.Rocket
			g.play(second / 2)
			yaw, pitch := geom.Aim(g.position(0).Along(sim.Velocity(&g.Seats[0].Player), 0.75).Sub(sim.Eye(p)))
			cmd.Yaw, cmd.Pitch, cmd.Fire = yaw-p.Turn, pitch, true
			g.play(1)
			cmd.Fire = false
			g.play(3 * second / 2)
			sum += int(g.Seats[0].Suffered)
		}
		return sum
	}
	blind := damage(0)
	require.Greater(t, blind, 1000)
	assert.Less(t, damage(talents[Hard].evading), blind/2)
}

func TestAHardBotIsThereWhenTheMegaHealthReturns(t *testing.T) {
	m := NewMap(testmap.Room(box(-2500, -1500, 0, 2500, 1500, 300)).Spawn(0, 0, 0).Spawn(2000, 1000, 0).Spawn(2000, -1000, 0).Put("item_megahealth", geom.V(-2000, 0, 0)).Arena())
	// lies is the seconds for which the item waits to be taken again.
	lies := func(skill Skill) float64 {
		const times = 6
		g := newMatch(m, entities.Deathmatch, 1, skill)
		require.True(t, g.comes(sim.Took, 60))
		from := g.Tick
		g.until(600*second, func() bool { return g.happened[sim.Took] > times })
		return float64(g.Tick-from)/second/times - sim.RegrowTime(entities.MegaHealth).Seconds()
	}
	t.Log(lies(Hard), lies(Normal))
	assert.Less(t, lies(Hard), 3.0)
	assert.Greater(t, lies(Normal), 2*lies(Hard))
}

func TestOnlyAHardBotRocketJumps(t *testing.T) {
	// The stairs to the ledge with the prize are a long way off.
	m := NewMap(testmap.Room(box(-1300, -400, 0, 600, 400, 600)).Solid(box(200, -400, 0, 600, 400, 192), box(-700, 272, 0, 200, 400, 192)).
		Stairs(box(-1084, 272, 0, -700, 400, 192), 12).Spawn(0, -100, 0).Put("item_overdrive", geom.V(450, -100, 192)).Arena())
	for skill, jumps := range map[Skill]bool{Normal: false, Hard: true} {
		for _, rate := range []sim.Rate{sim.MinRate, sim.DefaultRate, sim.MaxRate} {
			g := newMatchBy(m, sim.Rules{TickRate: rate}, 1, skill)
			give(&g.Seats[0].Player, entities.GunRocket)
			assert.Equal(t, jumps, g.until(5*int(rate), g.Seats[0].Player.Powered), "%v at %d Hz", skill, rate)
		}
	}
}

// winShares is each weapon's share of the frags, over fights between equal bots
// with every other weapon. An invisible wall keeps the two some distance apart.
func winShares(gap float64, seconds int) (shares [entities.AllWeapons]float64) {
	const pen, side = 200, 400
	room := testmap.Room(box(-gap/2-pen, -side, 0, gap/2+pen, side, 400)).Spawn(-gap/2-pen/2, 0, 0).Spawn(gap/2+pen/2, 0, 0)
	if gap > 0 {
		room.Fill("clip", box(-gap/2, -side, 0, gap/2, side, 400))
	}
	m := NewMap(room.Arena())
	for first := range entities.AllWeapons {
		for other := range first {
			g, weapons := newMatchBy(m, sim.Rules{Blocking: true}, 1, Hard, Hard), [2]entities.Weapon{first, other}
			g.until(seconds*second, func() bool {
				for slot, w := range weapons {
					p := &g.Seats[slot].Player
					p.Owned, p.Weapon, p.Ammo, p.ShieldedUntil = 1<<w, w, [entities.AmmoKinds]uint8{20, 20, 20, 20}, 0
					if g.Seats[1-slot].Player.Status == entities.Dead && p.Status == entities.Alive {
						p.Health = sim.FullHealth // each fight starts even
					}
					if end := float64(2*slot - 1); gap > 0 && g.position(slot).X*end < 0 {
						g.put(slot, geom.V(end*(gap/2+pen/2), 0, 0))
					}
				}
				return false
			})
			for slot, w := range weapons {
				shares[w] += float64(g.Seats[1-slot].Deaths) / float64(max(g.Seats[0].Deaths+g.Seats[1].Deaths, 1)) / float64(entities.AllWeapons-1)
			}
		}
	}
	return shares
}

func TestNoWeaponWinsAtEveryRange(t *testing.T) {
	skipIfShort(t)
	winners := map[entities.Weapon]bool{}
	for _, gap := range []float64{0, 250, 1400} {
		shares := winShares(gap, 40)
		winners[entities.Weapon(slices.Index(shares[:], slices.Max(shares[:])))] = true
	}
	assert.Len(t, winners, 3, winners)
}

func BenchmarkWeaponBalance(b *testing.B) {
	for _, gap := range []float64{0, 250, 600, 1400} {
		b.Run(fmt.Sprint(gap), func(b *testing.B) {
			for b.Loop() {
				for w, share := range winShares(gap, 180) {
					b.ReportMetric(100*share, "%"+entities.Weapon(w).String())
				}
			}
		})
	}
}
