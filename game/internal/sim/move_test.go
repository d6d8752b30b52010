package sim

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

// second is in ticks, at the rate that tests play at unless they choose another.
const second = entities.TickRate

func ticks(d time.Duration) int { return int(DefaultRate.Ticks(d)) }

// lasting is the inverse of ticks.
func lasting(ticks int64) time.Duration { return DefaultRate.Duration(ticks) }

var (
	give  = (&Env{Rate: DefaultRate}).Give
	box   = testmap.Box
	ahead = entities.Command{Forward: entities.FullMove}
	idle  = entities.Command{}
)

// hall is an empty room with a spawn at the origin.
func hall() *testmap.Map {
	return testmap.Room(box(-2000, -2000, 0, 2000, 2000, 1000)).Spawn(0, 0, 0)
}

// stride thins out the cases of a short run.
func stride() int {
	if testing.Short() {
		return 13
	}
	return 1
}

func degrees(d float64) uint16 { return geom.Angle(d * math.Pi / 180) }

func towards(d float64) entities.Command {
	return entities.Command{Forward: entities.FullMove, Yaw: degrees(d)}
}

// A runner is a lone player.
type runner struct {
	entities.Player
	env Env
}

// standing returns a runner at rest on the floor at a point.
func standing(a *arena.Arena, x, y, z float64) *runner { return standingAt(DefaultRate, a, x, y, z) }

func standingAt(rate Rate, a *arena.Arena, x, y, z float64) *runner {
	r := &runner{entities.Player{Status: entities.Alive, Pos: Fix(geom.V(x, y, z+25), entities.PosScale)}, Env{Arena: a, Rate: rate}}
	r.hold(idle, int(rate)/2)
	return r
}

func (r *runner) step(cmd entities.Command) StepEvents {
	return r.env.Step(int64(r.Age), &r.Player, cmd)
}

func (r *runner) hold(cmd entities.Command, ticks int) {
	for range ticks {
		r.step(cmd)
	}
}

func (r *runner) feet() geom.Vec { return Position(&r.Player).Up(arena.PlayerBox.Min.Z) }
func (r *runner) speed() float64 { return Velocity(&r.Player).Flat().Len() }

// fly holds a command until the runner has landed, and returns the greatest height.
func (r *runner) fly(cmd entities.Command) (peak float64) {
	for i := 0; i < 10*int(r.env.Rate) && !r.OnGround; i++ {
		r.step(cmd)
		peak = max(peak, r.feet().Z)
	}
	return peak
}

func TestRunningIsQuickToStartAndStop(t *testing.T) {
	a := hall().Arena()
	for _, c := range []struct {
		cmd  entities.Command
		want geom.Vec
	}{
		{ahead, geom.V(320, 0, 0)},
		{entities.Command{Forward: -3}, geom.V(-320, 0, 0)},
		{entities.Command{Side: 3}, geom.V(0, -320, 0)},
		{entities.Command{Forward: 3, Side: -3}, geom.V(226.3, 226.3, 0)},
		{entities.Command{Forward: 1}, geom.V(106.7, 0, 0)},
		{entities.Command{Forward: -128}, geom.V(-320, 0, 0)},
		{towards(90), geom.V(0, 320, 0)},
	} {
		r := standing(a, 0, 0, 0)
		r.hold(c.cmd, second/4)
		from := r.feet()
		r.hold(c.cmd, second)
		assert.InDelta(t, 0, r.feet().Sub(from).Dist(c.want), 1, "%+v", c.cmd)
		from = r.feet()
		r.hold(idle, second/2)
		assert.Zero(t, r.Vel)
		assert.Less(t, r.feet().Dist(from), 48.0)
	}
}

func TestJump(t *testing.T) {
	r := standing(hall().Arena(), 0, 0, 0)
	assert.True(t, r.step(entities.Command{Jump: true}).Jumped)
	assert.False(t, r.step(entities.Command{Jump: true}).Jumped, "not from the air")
	assert.InDelta(t, 45.6, r.fly(idle), 0.3)
	assert.InDelta(t, 0, r.feet().Len(), 0.3)

	r.hold(ahead, second/2)
	r.hold(entities.Command{Forward: 3, Jump: true}, 3*second)
	assert.InDelta(t, RunSpeed, r.speed(), 1, "hopping keeps speed")
}

func TestLedges(t *testing.T) {
	for _, c := range []struct {
		height     float64
		jump, gets bool
	}{{18, false, true}, {19, false, false}, {44, true, true}, {64, true, false}} {
		r := standing(hall().Solid(box(100, -200, 0, 2000, 200, c.height)).Arena(), 0, 0, 0)
		r.hold(entities.Command{Forward: 3, Jump: c.jump}, 3*second)
		assert.Equal(t, c.gets, r.feet().X > 100, "%+v", c)
	}
}

func TestStairsAndRampsCostNoSpeed(t *testing.T) {
	rise := func(run float64) geom.Box { return box(200, -2000, 0, 200+run, 2000, 144) }
	for name, m := range map[string]*testmap.Map{
		"low stairs":   hall().Stairs(rise(288), 18),
		"steep stairs": hall().Stairs(rise(128), 8),
		"long stairs":  hall().Stairs(rise(432), 9),
		"gentle ramp":  hall().Ramp(rise(600)),
		"steep ramp":   hall().Ramp(rise(144)),
		"ramp under a low roof": hall().Ramp(rise(288)).
			Prism(geom.V(0, 4000, 0), geom.V(200, -2000, 76), geom.V(488, -2000, 220), geom.V(200, -2000, 220)),
	} {
		top := 0.0
		for _, b := range m.Arena().Brushes[6:] {
			top = max(top, b.Bounds.Max.X)
		}
		a := m.Solid(box(top, -2000, 0, 2000, 2000, 144)).Arena()
		t.Run(name, func(t *testing.T) {
			// Every offset, since what goes wrong does so where a tick ends just at an edge.
			for offset := 0; offset < 320; offset += stride() {
				x, yaw := float64(offset)/entities.PosScale, float64(offset%3*20)
				up, down := standing(a, x, 0, 0), standing(a, top+200+x, 0, 144)
				for r, cmd := range map[*runner]entities.Command{up: towards(yaw), down: towards(180 + yaw)} {
					r.hold(cmd, second/4)
					for range 7 * second / 2 {
						from := r.feet()
						if r.step(cmd); !r.OnGround || math.Abs(r.feet().Sub(from).Flat().Len()*second-RunSpeed) > 10 {
							require.Failf(t, "stumbled", "from %v to %v, offset %d", from, r.feet(), offset)
						}
					}
				}
				require.InDelta(t, 144, up.feet().Z, 0.3)
				require.InDelta(t, 0, down.feet().Z, 0.3)
			}
		})
	}
}

func TestSlopes(t *testing.T) {
	r := standing(hall().Ramp(box(100, -200, 0, 400, 200, 250)).Arena(), 250, 0, 140)
	r.hold(idle, second)
	rest := r.Pos
	r.hold(idle, 5*second)
	assert.Equal(t, rest, r.Pos, "nobody creeps down a ramp")

	cliff := hall().Ramp(box(100, -200, 0, 300, 200, 400)).Arena()
	r = standing(cliff, 0, 0, 0)
	r.hold(ahead, 2*second)
	assert.Less(t, r.feet().Z, 1.0, "a cliff cannot be walked up")
	r = standing(cliff, 250, 0, 340)
	r.hold(idle, 2*second)
	assert.Less(t, r.feet().Z, 1.0, "nor stood on")
}

// wall is a tall block whose face runs from one point to another, with its back to the left.
func wall(m *testmap.Map, from, to geom.Vec) *testmap.Map {
	back := geom.V(from.Y-to.Y, to.X-from.X, 0).Unit().Scale(32)
	return m.Prism(geom.V(0, 0, 300), from, to, to.Add(back), from.Add(back))
}

func TestSlidingAlongWallsAndTheirSeams(t *testing.T) {
	for _, slant := range []float64{0, 7, 30, 45, 71} {
		along, m := geom.Facing(degrees(slant), 0), hall()
		start := geom.Facing(degrees(slant+90), 0).Scale(30)
		for piece := -1.0; piece < 20; piece++ {
			wall(m, start.Along(along, piece*100), start.Along(along, piece*100+100))
		}
		a := m.Arena()
		for _, into := range []float64{3, 20, 45, 70} {
			for try := 0; try < 40; try += stride() {
				from := along.Scale(float64(try) / 7)
				r, cmd := standing(a, from.X, from.Y, 0), towards(slant+into)
				r.hold(cmd, second)
				cmd.Jump = try%2 == 0
				for range 2 * second {
					from := r.feet()
					r.step(cmd)
					require.Greater(t, r.feet().Sub(from).Dot(along)*second, 0.95*RunSpeed*geom.Cos(degrees(into)),
						"wall at %v°, heading %v° into it, at %v", slant, into, from)
				}
			}
		}
	}
}

func TestCornersHoldStillAndLetGo(t *testing.T) {
	for _, opening := range []float64{20, 60, 90, 135} {
		for _, turned := range []float64{0, 17, 45} {
			tip := geom.Facing(degrees(turned), 0).Scale(300)
			arm := func(side float64) geom.Vec { return tip.Along(geom.Facing(degrees(turned+side*opening/2), 0), -280) }
			a := wall(wall(hall(), arm(-1), tip), tip, arm(1)).Arena()
			for _, off := range []float64{0, -9, 14} {
				t.Run(fmt.Sprint(opening, turned, off), func(t *testing.T) {
					r, cmd := standing(a, 0, 0, 0), towards(turned+off)
					r.hold(cmd, 30*second)
					rest := r.Pos
					for range second {
						r.step(cmd)
						require.Equal(t, rest, r.Pos, "shivers")
					}
					cmd.Jump = true
					r.step(cmd)
					cmd.Jump = false
					assert.InDelta(t, 45.6, r.fly(cmd), 0.5, "a jump in a corner")
					r.hold(towards(turned+180), second)
					assert.Greater(t, r.feet().Dist(Unfix(rest, entities.PosScale)), 280.0)
				})
			}
		}
	}
}

func TestAirControl(t *testing.T) {
	a := hall().Arena()
	leap := func(inAir entities.Command) *runner {
		r := standing(a, 0, 0, 0)
		r.hold(ahead, second/2)
		r.step(entities.Command{Forward: 3, Jump: true})
		r.fly(inAir)
		return r
	}
	assert.InDelta(t, RunSpeed, leap(idle).speed(), 1, "no drag")
	assert.Less(t, leap(entities.Command{Forward: -3}).speed(), 80.0, "braking")
	assert.Less(t, leap(entities.Command{Side: 3}).feet().Y, -80.0, "drifting aside")
	turned := leap(towards(45))
	assert.Greater(t, Velocity(&turned.Player).Unit().Dot(geom.Facing(degrees(45), 0)), 0.97, "steering")

	r := leap(ahead)
	for range 3 * second {
		yaw, _ := geom.Aim(Velocity(&r.Player))
		r.step(entities.Command{Forward: 3, Side: -3, Jump: true, Yaw: yaw + geom.Angle(math.Acos(min(310/r.speed(), 1))) - degrees(45)})
	}
	assert.Greater(t, r.speed(), 1.5*RunSpeed, "strafe jumping")
}

func TestPadThrowsOnceToItsLanding(t *testing.T) {
	a := hall().Solid(box(500, -200, 0, 900, 200, 200)).Pad(box(100, -32, 0, 164, 32, 8), geom.V(700, 0, 200)).Arena()
	r, launches := standing(a, 0, 0, 0), 0
	for cmd := ahead; launches == 0 || !r.OnGround; {
		if r.step(cmd).Launched {
			launches, cmd = launches+1, idle
		}
		require.Less(t, r.Age, int32(10*second))
	}
	assert.Equal(t, 1, launches)
	assert.InDelta(t, 0, r.feet().Dist(geom.V(700, 0, 200)), 56)
}

func TestTeleporterTurnsTheView(t *testing.T) {
	r := standing(hall().Teleporter(box(100, -100, 0, 132, 100, 100), geom.V(-500, 300, 0), 90).Arena(), 0, 0, 0)
	cmd := towards(10)
	for !r.step(cmd).Teleported {
		require.Less(t, r.Age, int32(2*second))
	}
	assert.Equal(t, degrees(90), cmd.Yaw+r.Turn)
	assert.EqualValues(t, 1, r.Warps)
	r.hold(cmd, second)
	assert.InDelta(t, 0, r.feet().Dist(geom.V(-500, 300+RunSpeed, 0)), 5)
}

func TestSwimming(t *testing.T) {
	a := hall().Fill("*water", box(100, -2000, 0, 1500, 2000, 400)).Solid(box(1500, -2000, 0, 2000, 2000, 424)).Arena()
	rate := func(cmd entities.Command) geom.Vec {
		r := standing(a, 800, 0, 180)
		r.hold(cmd, second/2)
		return Velocity(&r.Player)
	}
	assert.InDelta(t, -sinkSpeed, rate(idle).Z, 1)
	assert.InDelta(t, swimSpeed, rate(ahead).X, 5)
	assert.InDelta(t, swimSpeed, rate(entities.Command{Jump: true}).Z, 5)
	assert.InDelta(t, -swimSpeed, rate(entities.Command{Forward: 3, Pitch: -entities.MaxPitch}).Z, 5)

	r := standing(a, 1300, 0, 180)
	r.hold(entities.Command{Forward: 3, Jump: true}, 4*second)
	r.fly(idle)
	assert.InDelta(t, 424, r.feet().Z, 0.3, "climbs out onto the bank")
}

func TestOnlyTheLivingAndSpectatorsMove(t *testing.T) {
	a := hall().Arena()
	for _, status := range []entities.Status{entities.Still, entities.Dead} {
		r := standing(a, 0, 0, 0)
		from := r.Pos
		r.Status = status
		r.hold(entities.Command{Forward: 3, Jump: true}, second)
		assert.Equal(t, from, r.Pos)
	}
	r := standing(a, 0, 0, 0)
	r.Status = entities.Watching
	r.hold(entities.Command{Forward: 3, Pitch: 8000}, 10*second)
	r.hold(idle, 2*second)
	assert.InDelta(t, 0, r.feet().Dist(geom.V(1984, 0, 944)), 2, "a spectator flies, within the walls")
	assert.Zero(t, r.Vel)
}

// rubble is a room full of slanted blocks that lean on each other.
func rubble(chance *rand.Rand) *arena.Arena {
	m := testmap.Room(box(-400, -400, 0, 400, 400, 500)).Spawn(0, 0, 300)
	around := func(reach int) float64 { return float64(chance.IntN(2*reach) - reach) }
	for range 25 {
		at := geom.V(around(400), around(400), -20)
		m.Prism(geom.V(around(120), around(120), 100+around(60)),
			at, at.Add(geom.V(120+around(60), around(40), around(15))), at.Add(geom.V(around(40), 120+around(60), around(15))))
	}
	return m.Arena()
}

func TestNobodyEntersAWallOrSticksInRubble(t *testing.T) {
	for seed := 0; seed < 12; seed += stride() {
		chance := rand.New(rand.NewPCG(uint64(seed), 0))
		a := rubble(chance)
		r := standing(a, 0, 0, 300)
		for range 60 {
			from, furthest := r.feet(), 0.0
			for range 16 {
				cmd := entities.Command{Forward: 3, Yaw: uint16(chance.Uint32()), Jump: chance.IntN(3) == 0}
				if chance.IntN(20) == 0 {
					Push(&r.Player, geom.Facing(cmd.Yaw, -3000).Scale(1500))
				}
				for range 20 {
					r.step(cmd)
					if pos := Position(&r.Player); a.Sweep(pos, pos).StartSolid || pos.Z < 0 {
						require.Failf(t, "in a wall", "seed %d at %v", seed, pos)
					}
					furthest = max(furthest, r.feet().Dist(from))
				}
			}
			require.Greater(t, furthest, 16.0, "seed %d stuck at %v", seed, from)
		}
	}
}

func BenchmarkStep(b *testing.B) {
	library := arena.Library{}
	for _, name := range library.Names() {
		a, err := library.Open(name)
		require.NoError(b, err)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			var p entities.Player
			env := Env{Arena: a, Rate: DefaultRate}
			for i := 0; b.Loop(); i++ {
				const life = 5 * second
				if i%life == 0 {
					p = entities.Player{Status: entities.Alive, Pos: Fix(a.Spawns[i/life%len(a.Spawns)].Pos, entities.PosScale)}
					give(&p, entities.GunRocket)
				}
				env.Step(int64(i), &p, entities.Command{Forward: 3, Yaw: uint16(i * 150), Jump: i%100 == 0, Fire: true, Weapon: entities.Rocket})
			}
		})
	}
}
