package bot

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// builtIn is the maps of the built-in arenas, the default first. A short run,
// which is for the race detector, has only that one.
var builtIn = sync.OnceValue(func() (maps []*Map) {
	library := arena.Library{}
	for _, name := range library.Names() {
		a, err := library.Open(name)
		if err != nil {
			panic(err)
		}
		maps = append(maps, NewMap(a))
		if testing.Short() {
			break
		}
	}
	return maps
})

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("takes minutes under the race detector")
	}
}

// mixed gives each team one bot of each skill, and a second normal one.
var mixed = []Skill{Easy, Easy, Normal, Normal, Normal, Normal, Hard, Hard}

func TestEverythingInTheArenasCanBeReached(t *testing.T) {
	for _, m := range builtIn() {
		start := m.locate(m.arena.Spawns[0].Pos)
		for i, pickup := range m.arena.Pickups {
			assert.True(t, m.sensible(start, m.pickups[i]), "%s: %v at %v", m.arena.Name, pickup.Item, pickup.Pos)
		}
		for _, spawn := range m.arena.Spawns {
			assert.True(t, m.sensible(start, m.locate(spawn.Pos)), "%s: spawn at %v", m.arena.Name, spawn.Pos)
		}
		for _, n := range m.nodes {
			require.NotZero(t, n.marks&mainland, "%s has a trap at %v", m.arena.Name, n.pos)
		}
	}
}

func TestTenMinutesInEachArenaAndMode(t *testing.T) {
	skipIfShort(t)
	for _, m := range builtIn() {
		for mode := range entities.CaptureTheFlag + 1 {
			if m.arena.Supports(mode) != nil {
				continue
			}
			t.Run(m.arena.Name+" "+mode.String(), func(t *testing.T) {
				t.Parallel()
				g := newMatch(m, mode, 2, mixed...)
				g.play(600 * second)
				var kills [Hard + 1]int
				mishaps, stay, found := 0, int64(0), map[int]bool{}
				for slot, p := range g.players {
					assert.Less(t, p.stay, int64(5*second), "slot %d is stuck at %v", slot, p.stayAt)
					assert.Positive(t, g.Seats[slot].Points, "slot %d", slot)
					kills[mixed[slot]] += p.kills
					mishaps, stay = mishaps+p.mishaps, max(stay, p.stay)
					for spawn := range p.spawnsFound {
						found[spawn] = true
					}
				}
				t.Logf("frags a bot: easy %d, normal %d, hard %d; %d mishaps; %d captures; longest stay %.1f s",
					kills[Easy]/2, kills[Normal]/4, kills[Hard]/2, mishaps, g.happened[sim.FlagCaptured], float64(stay)/second)
				assert.Greater(t, kills[Hard], 2*kills[Easy])
				assert.Less(t, mishaps, g.happened[sim.Killed]/10)
				if mode == entities.CaptureTheFlag {
					assert.Positive(t, g.happened[sim.FlagCaptured])
				} else {
					assert.GreaterOrEqual(t, len(found), len(m.arena.Spawns)*9/10, "spawns that bots came by")
				}
			})
		}
	}
}

func TestTheBetterTeamWins(t *testing.T) {
	skipIfShort(t)
	for _, weaker := range []Skill{Easy, Normal} {
		for _, mode := range []entities.Mode{entities.TeamDeathmatch, entities.CaptureTheFlag} {
			g := newMatch(builtIn()[0], mode, 1, slices.Repeat([]Skill{weaker, Hard}, 3)...)
			g.play(240 * second)
			assert.Greater(t, g.TeamPoints[1], g.TeamPoints[0], "hard against %v in %v", weaker, mode)
		}
	}
}

func TestCommandsAreAPlayers(t *testing.T) {
	const seconds = 30
	g := newMatch(builtIn()[0], entities.Deathmatch, 1, mixed...)
	changes := 0
	for range seconds * second {
		g.view.Read(g.World)
		for slot, p := range g.players {
			g.view.Sit(g.World, slot)
			before, cmd, self := p.cmd, p.Think(&g.view), g.view.Self
			if turn := geom.Radians(cmd.Yaw - before.Yaw); math.Abs(turn)*second > talents[Hard].turnSpeed+0.1 ||
				max(cmd.Forward, -cmd.Forward, cmd.Side, -cmd.Side) > entities.FullMove || max(cmd.Pitch, -cmd.Pitch) > entities.MaxPitch ||
				(cmd.Fire || cmd.Weapon != self.Weapon) && !self.CanFire(cmd.Weapon) {
				require.Failf(t, "no player would", "%+v after %+v", cmd, before)
			}
			if cmd.Forward != before.Forward || cmd.Side != before.Side || cmd.Jump != before.Jump || cmd.Fire != before.Fire {
				changes++
			}
			p.cmd = cmd
			g.Run(g.Tick, slot, cmd, nil)
		}
		g.EndTick()
	}
	assert.Less(t, changes/seconds/len(mixed), 10, "changes of keys a second")
}

func TestTheDeadAskToRespawn(t *testing.T) {
	self := armedWith()
	self.Status = entities.Dead
	cmds := stare(New(builtIn()[0], Easy, 1), self, 3*second)
	assert.Zero(t, cmds[0])
	assert.True(t, cmds[len(cmds)-1].Jump)
}

func TestBotsShareAMapAndFollowTheirSeeds(t *testing.T) {
	var ends [3]geom.Vec
	var wg sync.WaitGroup
	for i, seed := range []uint64{1, 1, 2} {
		wg.Go(func() {
			g := newMatch(builtIn()[0], entities.CaptureTheFlag, seed, mixed...)
			g.play(5 * second)
			ends[i] = g.position(0)
		})
	}
	wg.Wait()
	assert.Equal(t, ends[0], ends[1])
	assert.NotEqual(t, ends[0], ends[2])
}

func TestNames(t *testing.T) {
	seen := map[string]bool{}
	for i := -100; i < 2000; i++ {
		seen[Name(i)] = true
	}
	assert.Len(t, seen, 2100)
	assert.Equal(t, "Cog", Name(0))
	assert.Equal(t, "easy normal hard", fmt.Sprint(Easy, Normal, Hard))
}

func BenchmarkNewMap(b *testing.B) {
	for _, m := range builtIn() {
		b.Run(m.arena.Name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				NewMap(m.arena)
			}
		})
	}
}

// BenchmarkThink times one bot's tick in a running match, without the match.
func BenchmarkThink(b *testing.B) {
	for _, players := range []int{8, 64, 256} {
		for _, mode := range []entities.Mode{entities.Deathmatch, entities.CaptureTheFlag} {
			b.Run(fmt.Sprint(mode, players), func(b *testing.B) {
				g := newMatch(builtIn()[0], mode, 1, slices.Repeat(mixed, players/len(mixed))...)
				g.play(10 * second)
				times := make([]time.Duration, 0, b.N+players)
				b.ReportAllocs()
				b.ResetTimer()
				var sum time.Duration
				for len(times) < b.N {
					g.view.Read(g.World)
					for slot, p := range g.players {
						g.view.Sit(g.World, slot)
						start := time.Now()
						cmd := p.Think(&g.view)
						took := time.Since(start)
						times, sum = append(times, took), sum+took
						g.Run(g.Tick, slot, cmd, nil)
					}
					g.EndTick()
					g.Events = g.Events[:0]
				}
				b.StopTimer()
				slices.Sort(times)
				b.ReportMetric(float64(sum)/float64(len(times)), "ns/op")
				b.ReportMetric(float64(times[len(times)*999/1000]), "p99.9-ns")
			})
		}
	}
}
