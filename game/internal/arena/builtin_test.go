package arena_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

func builtIn(t testing.TB, name string) *arena.Arena {
	a, err := arena.Library{}.Open(name)
	require.NoError(t, err)
	return a
}

func eachBuiltIn(t *testing.T, test func(*testing.T, *arena.Arena)) {
	for _, name := range (arena.Library{}).Names() {
		t.Run(name, func(t *testing.T) { test(t, builtIn(t, name)) })
	}
}

func standing(pos geom.Vec) entities.Player {
	return entities.Player{Pos: sim.Fix(pos, entities.PosScale), Status: entities.Alive, Health: 100}
}

const second = int(sim.DefaultRate)

// step runs a command with the movers at rest.
func step(a *arena.Arena, p *entities.Player, cmd entities.Command) sim.StepEvents {
	return (&sim.Env{Arena: a, Rate: sim.DefaultRate}).Step(0, p, cmd)
}

func inHazard(a *arena.Arena, pos geom.Vec) bool {
	for _, h := range a.Hazards {
		if h.Box.Overlaps(arena.PlayerBox.At(pos)) {
			return true
		}
	}
	return false
}

func TestBuiltInArenasAreFullyStocked(t *testing.T) {
	spawns := map[string]int{"citadel": 24, "foundry": 8, "canyon": 64, "cistern": 8, "aerie": 16}
	eachBuiltIn(t, func(t *testing.T, a *arena.Arena) {
		assert.Empty(t, a.Warnings)
		assert.GreaterOrEqual(t, len(a.Spawns), spawns[a.Name])
		assert.NotEmpty(t, a.Pads)
		assert.NotEmpty(t, a.Teleporters)
		assert.NotEmpty(t, a.Hazards)
		assert.Equal(t, a.Name != "foundry" && a.Name != "cistern", a.Supports(entities.CaptureTheFlag) == nil)
		kinds := map[entities.Item]bool{}
		for _, p := range a.Pickups {
			kinds[p.Item] = true
			assert.False(t, inHazard(a, p.Pos) || a.Sweep(p.Pos, p.Pos).StartSolid, "%v at %v", p.Item, p.Pos)
		}
		assert.Len(t, kinds, int(entities.AllItems)-2, "all but shards and the saw, which everybody has")
	})
}

func TestSpawnsAreSafeAndFaceOpenSpace(t *testing.T) {
	eachBuiltIn(t, func(t *testing.T, a *arena.Arena) {
		for i, s := range a.Spawns {
			assert.Equal(t, 1.0, a.Sweep(s.Pos, s.Pos.Along(geom.Facing(s.Yaw, 0), 96)).Fraction, "the spawn at %v faces a wall", s.Pos)
			p := standing(s.Pos)
			for range second {
				step(a, &p, entities.Command{})
			}
			assert.Less(t, sim.Position(&p).Dist(s.Pos), 1.0, "a player cannot rest at %v", s.Pos)
			assert.False(t, inHazard(a, s.Pos), "at %v", s.Pos)
			for _, other := range a.Spawns[:i] {
				assert.Greater(t, other.Pos.Dist(s.Pos), 96.0, "at %v", s.Pos)
			}
		}
	})
}

func TestFlagArenasAreTheSameForBothTeams(t *testing.T) {
	for _, name := range []string{"citadel", "canyon", "aerie"} {
		a := builtIn(t, name)
		turned := func(p geom.Vec) geom.Vec { return geom.V(-p.X, -p.Y, p.Z) }
		assert.Equal(t, a.Flags[0].Pos, turned(a.Flags[1].Pos))
		for _, s := range a.Spawns {
			for i := range uint16(32) {
				to := s.Pos.Along(geom.Facing(i*2048+77, int16(i%5)*1500-3000), 3000)
				assert.InDelta(t, a.Sweep(s.Pos, to).Fraction, a.Sweep(turned(s.Pos), turned(to)).Fraction, 1e-6, "%s from %v to %v", name, s.Pos, to)
			}
		}
	}
}

// escapes reports whether running and jumping some way gets a player clear of where it is.
func escapes(a *arena.Arena, from entities.Player) bool {
	for way := range uint16(16) {
		p := from
		for range 2 * second {
			step(a, &p, entities.Command{Forward: entities.FullMove, Jump: true, Yaw: way * (geom.Turn / 16)})
			if sim.Position(&p).Sub(sim.Position(&from)).Flat().Len() > 160 {
				return true
			}
		}
	}
	return false
}

func TestRandomWalksNeitherStickNorFallOut(t *testing.T) {
	walks := 32
	if testing.Short() {
		walks = 1
	}
	eachBuiltIn(t, func(t *testing.T, a *arena.Arena) {
		for seed := range walks {
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			p := standing(a.Spawns[random.IntN(len(a.Spawns))].Pos)
			for range 60 {
				cmd := entities.Command{Forward: entities.FullMove, Side: int8(random.IntN(3)-1) * entities.FullMove, Jump: random.IntN(3) == 0, Yaw: uint16(random.Uint32())}
				// A shove like a rocket's reaches the roofs.
				if random.IntN(5) == 0 {
					sim.Push(&p, geom.Facing(cmd.Yaw, int16(random.IntN(geom.Turn/4))).Scale(900))
				}
				for range 10 + random.IntN(100) {
					step(a, &p, cmd)
					// The floating arena is meant to be fallen from.
					if pos := sim.Position(&p); a.Name == "aerie" && a.Bounds.Nearest(pos) != pos {
						p = standing(a.Spawns[random.IntN(len(a.Spawns))].Pos)
					} else if a.Bounds.Nearest(pos) != pos || a.Sweep(pos, pos).StartSolid {
						require.Fail(t, "outside the arena", "seed %d at %v", seed, pos)
					}
				}
				require.True(t, escapes(a, p), "seed %d is stuck at %v", seed, sim.Position(&p))
			}
		}
	})
}

func TestPadsLandWhereTheyShould(t *testing.T) {
	eachBuiltIn(t, func(t *testing.T, a *arena.Arena) {
		for _, pad := range a.Pads {
			require.True(t, pad.Aimed)
			tried := 0
			for way := range uint16(8) {
				yaw, middle := way*(geom.Turn/8), pad.Box.Centre().Up(20.25)
				start := middle.Along(geom.Facing(yaw, 0), -64)
				if trace := a.Sweep(start, middle); trace.StartSolid || trace.Fraction < 1 {
					continue
				}
				tried++
				p := standing(start)
				for tick := 0; !step(a, &p, entities.Command{Forward: entities.FullMove, Yaw: yaw}).Launched; tick++ {
					require.Less(t, tick, second, "the pad at %v does not launch", middle)
				}
				for tick := 0; tick < 5*second && !p.OnGround; tick++ {
					step(a, &p, entities.Command{})
				}
				assert.Less(t, sim.Position(&p).Dist(pad.Landing), 72.0, "from %v", start)
				// Nor may the player skid off the far side.
				for range second {
					step(a, &p, entities.Command{})
				}
				assert.Less(t, math.Abs(sim.Position(&p).Z-pad.Landing.Z), 1.0, "from %v to %v", start, sim.Position(&p))
			}
			assert.GreaterOrEqual(t, tried, 4)
		}
	})
}

func TestTeleportersCanBeWalkedInto(t *testing.T) {
	eachBuiltIn(t, func(t *testing.T, a *arena.Arena) {
		for _, tele := range a.Teleporters {
			entered := false
			for way := range uint16(4) {
				yaw := way * (geom.Turn / 4)
				start := tele.Box.Centre().Along(geom.Facing(yaw, 0), -96)
				p := standing(start)
				for tick := 0; tick < second && !entered && !a.Sweep(start, start).StartSolid; tick++ {
					entered = step(a, &p, entities.Command{Forward: entities.FullMove, Yaw: yaw}).Teleported
				}
			}
			assert.True(t, entered, "at %v", tele.Box)
			assert.Equal(t, 1.0, a.Sweep(tele.To, tele.To.Along(geom.Facing(tele.Yaw, 0), 96)).Fraction, "the exit at %v faces a wall", tele.To)
		}
	})
}
