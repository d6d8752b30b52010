package replica_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/wire"
)

type cargo struct {
	Weight int
	Label  string
}

type ship struct {
	X, Speed float64
	Heading  float32
	Hull     int8
	Serial   uint64
	Docked   bool
	Jumps    uint8
	Name     string
	Hold     []cargo
	private  int
}

type buoy struct{ Height int }

var (
	sea   replica.Registry
	ships = replica.Define(&sea, func(l *replica.Layout, s *ship) {
		speed := replica.Float(l, &s.Speed, 1, 500)
		replica.Float(l, &s.X, 0.25, 1e6).Smooth().MovesBy(speed, 1).SnapBeyond(100)
		replica.Angle(l, &s.Heading, 8)
		replica.Int(l, &s.Hull, -5, 100)
		replica.Bits(l, &s.Serial, 32)
		replica.Bits(l, &s.Jumps, 2).Cut()
		l.Bool(&s.Docked)
		l.String(&s.Name, 10)
		replica.List(l, &s.Hold, 2, func(l *replica.Layout, c *cargo) {
			replica.Int(l, &c.Weight, 0, 1000)
			l.String(&c.Label, 4)
		})
	})
	buoys = replica.Define(&sea, func(l *replica.Layout, b *buoy) { replica.Int(l, &b.Height, -1000, 1000).Smooth() })
)

// pair is a World and a client of it, with no link between them.
type pair struct {
	*testing.T
	world  *replica.World
	feed   *replica.Feed
	mirror *replica.Mirror
	view   *replica.View
}

func newPair(t *testing.T, rate int) *pair {
	world, mirror := sea.NewWorld(rate, 1), sea.NewMirror(rate)
	return &pair{t, world, world.NewFeed(), mirror, mirror.View()}
}

// tick delivers this tick's snapshot and begins the next tick.
func (p *pair) tick() {
	require.NoError(p, p.mirror.Read(p.feed.Snapshot(1000)))
	p.feed.Confirm(p.mirror.Ack())
	p.world.Advance()
}

// updated returns the entities that the newest snapshot held.
func (p *pair) updated() []*replica.Entity {
	all := slices.AppendSeq(slices.Collect(ships.Newest(p.view)), buoys.Newest(p.view))
	return slices.DeleteFunc(all, func(e *replica.Entity) bool { return e.Tick() != p.mirror.Tick() })
}

func TestEveryKindOfFieldArrivesRoundedAndWithinItsLimits(t *testing.T) {
	p := newPair(t, 60)
	sent := ship{
		X: 10.3, Speed: 1e9, Heading: 2*math.Pi + 1, Hull: -100, Serial: 1<<40 + 1<<31 + 7, Docked: true, Jumps: 5,
		Name: "Zoë's größte", Hold: []cargo{{5, "tea"}, {2000, "coffee"}, {1, "cut"}}, private: 1,
	}
	want := ship{
		X: 10.25, Speed: 500, Heading: float32(41 * 2 * math.Pi / 256), Hull: -5, Serial: 1<<31 + 7, Docked: true, Jumps: 1,
		Name: "Zoë's gr", Hold: []cargo{{5, "tea"}, {1000, "coff"}},
	}
	id := ships.Add(p.world, sent)
	p.tick()
	e := slices.Collect(ships.Newest(p.view))[0]
	assert.Equal(t, id, e.ID())
	assert.Equal(t, want, ships.Latest(e))
	assert.Equal(t, want, ships.Quantize(sent))
	assert.Zero(t, ships.Quantize(ship{X: math.NaN()}))
}

func TestUnchangedStringsAndListsCostNextToNothing(t *testing.T) {
	p := newPair(t, 60)
	s := ship{Speed: 60, Name: "Endeavour", Hold: []cargo{{5, "tea"}, {6, "rum"}}}
	id := ships.Add(p.world, s)
	p.tick()
	s.X++
	ships.Set(p.world, id, s)
	assert.Len(t, p.feed.Snapshot(1000), 4, "19 bits of snapshot, 3 of entry, and one for each field or group")
}

func TestWhatIsDrawnIsWhatIsRewound(t *testing.T) {
	for seed := range uint64(20) {
		chance, p := rand.New(rand.NewPCG(seed, 0)), newPair(t, []int{20, 60, 128}[seed%3])
		ids := []replica.ID{buoys.Add(p.world, buoy{}), buoys.Add(p.world, buoy{}), buoys.Add(p.world, buoy{})}
		compared := 0
		for range 600 {
			for i, id := range ids {
				// They rest for one tick, for a few, and for longer than the history.
				if chance.IntN([]int{2, 8, 100}[i]) == 0 {
					buoys.Set(p.world, id, buoy{chance.IntN(2000) - 1000})
				}
			}
			p.tick()
			moment := float64(p.mirror.Tick()) - 10*chance.Float64()
			p.view.Advance(moment)
			for e, drawn := range buoys.Drawn(p.view) {
				if rewound, ok := buoys.At(p.world, e.ID(), moment); ok {
					require.Equal(t, rewound, drawn, "seed %d, moment %v", seed, moment)
					compared++
				}
			}
		}
		require.Greater(t, compared, 1500)
	}
}

func TestAnEntityComesAndGoesAtRenderTimeAndStaysItself(t *testing.T) {
	p := newPair(t, 60)
	p.tick()
	first := buoys.Add(p.world, buoy{1}) // tick 2
	p.tick()
	p.tick()
	p.world.Remove(first) // tick 4
	p.world.Advance()     // whose snapshot is never written
	for range 100 {
		buoys.Add(p.world, buoy{2})
	}
	p.tick()

	assert.Empty(t, p.view.Advance(1.9))
	changes := p.view.Advance(2)
	require.Len(t, changes, 1)
	kept := changes[0].Entity
	assert.Empty(t, p.view.Advance(3.9))
	for _, b := range buoys.Drawn(p.view) {
		assert.Equal(t, buoy{1}, b)
	}
	changes = p.view.Advance(5)
	assert.Equal(t, replica.Change{Entity: kept, Removed: true}, changes[0])
	assert.Len(t, changes, 101)
	assert.Equal(t, first, kept.ID(), "its place has been reused")
	assert.Equal(t, buoy{1}, buoys.Latest(kept))
}

func TestARemovalThatIsSentLateTakesEffectAtItsOwnTick(t *testing.T) {
	p := newPair(t, 60)
	id := buoys.Add(p.world, buoy{})
	p.tick()
	p.world.Advance()
	p.world.Remove(id) // tick 3
	p.world.Advance()
	p.tick()
	assert.Len(t, p.view.Advance(2.9), 1)
	assert.True(t, p.view.Advance(3)[0].Removed)
}

func TestExtrapolationFollowsTheVelocityAtAnyRate(t *testing.T) {
	for _, rate := range []int{20, 128} {
		p := newPair(t, rate)
		ships.Add(p.world, ship{Speed: 100})
		p.tick()
		p.view.MaxExtrapolation = float64(rate) / 4
		p.view.Advance(1000)
		for _, s := range ships.Drawn(p.view) {
			assert.InDelta(t, 25, s.X, 0.001)
		}
	}
}

func TestAMirrorJoinsAtAnyTick(t *testing.T) {
	for _, tick := range []int64{5000, 40000, 1<<32 + 5} {
		world, mirror := sea.NewWorld(60, tick), sea.NewMirror(60)
		require.NoError(t, mirror.Read(world.NewFeed().Snapshot(100)))
		assert.Equal(t, tick, mirror.Tick())
	}
}

func TestASavedWorldComesBackWithItsIDs(t *testing.T) {
	world, next := sea.NewWorld(60, 0), sea.NewWorld(60, 9)
	want := ships.Quantize(ship{X: -3, Hull: -2, Name: "Ark"})
	buoys.Add(world, buoy{})
	id := ships.Add(world, want)
	saved, _ := world.Save()
	require.NoError(t, next.Restore(saved))
	got, _ := ships.Get(next, id)
	assert.Equal(t, want, got)
	assert.NotEqual(t, id, ships.Add(next, ship{}))
	assert.Error(t, next.Restore(saved), "the places are taken")
}

func TestACorrectionIsEasedInUnlessItIsLargeOrAJump(t *testing.T) {
	for _, c := range []struct {
		right     ship
		moved     bool
		now, half float64
	}{{ship{X: 40}, true, 0, 20}, {ship{X: 400}, true, 400, 400}, {ship{X: 40, Jumps: 1}, false, 40, 40}, {ship{Hull: 1}, false, 0, 0}} {
		s := ships.NewSmoother(ship{}, 4)
		assert.Equal(t, c.moved, s.Correct(c.right, 0))
		assert.InDelta(t, c.now, s.At(0).X, 0.01)
		for range 4 {
			s.Step(c.right)
		}
		assert.InDelta(t, c.half, s.At(0).X, 0.01)
	}
}

func TestMisuseNamesTheCure(t *testing.T) {
	var other replica.Registry
	var outside int
	world := sea.NewWorld(60, 0)
	for cure, misuse := range map[string]func(){
		"one of its own fields":  func() { replica.Define(&other, func(l *replica.Layout, _ *buoy) { replica.Bits(l, &outside, 8) }) },
		"shorten its strings":    func() { replica.Define(&other, func(l *replica.Layout, s *ship) { l.String(&s.Name, 5000) }) },
		"in one Registry":        func() { buoys.Add(other.NewWorld(60, 0), buoy{}) },
		"the Type that added it": func() { ships.Set(world, buoys.Add(world, buoy{}), ship{}) },
	} {
		func() {
			defer func() { assert.Contains(t, recover(), cure) }()
			misuse()
		}()
	}
}

type voyage []ship

func (v *voyage) Wire(c *wire.Codec) { ships.WireRun(c, (*[]ship)(v), 8) }

func FuzzRunsAndSavedWorlds(f *testing.F) {
	seed, err := wire.Marshal(&voyage{{X: 1, Name: "a"}, {X: 2, Hold: []cargo{{1, "b"}}}, {X: 3}})
	require.NoError(f, err)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, b []byte) {
		_ = sea.NewWorld(60, 0).Restore(b) // it must not panic
		var run, again voyage
		if wire.Unmarshal(b, &run) != nil {
			require.NotEqual(t, seed, b)
			return
		}
		b, err := wire.Marshal(&run)
		require.NoError(t, err)
		require.NoError(t, wire.Unmarshal(b, &again))
		require.Equal(t, run, again)
	})
}

func TestAnEntityWithAnIntervalIsSentAtOnceAndThenSeldom(t *testing.T) {
	for interval, want := range map[int]int{1: 64, 2: 32, 3: 16, 8: 8, 1000: 4} {
		p := newPair(t, 60)
		steady, slow := buoys.Add(p.world, buoy{}), ships.Add(p.world, ship{})
		p.tick()
		p.feed.ShowEvery(slow, 1, interval)
		updates := map[replica.ID]int{}
		for height := range 64 {
			buoys.Set(p.world, steady, buoy{height + 1})
			ships.Set(p.world, slow, ship{X: float64(height + 1)})
			p.tick()
			for _, e := range p.updated() {
				updates[e.ID()]++
				if ships.Is(e) {
					assert.InDelta(t, height+1, ships.Latest(e).X, 0)
				}
			}
		}
		assert.Equal(t, map[replica.ID]int{steady: 64, slow: want}, updates, "every %d", interval)

		fresh := ships.Add(p.world, ship{})
		p.feed.ShowEvery(fresh, 1, interval)
		p.tick()
		assert.True(t, slices.ContainsFunc(p.updated(), func(e *replica.Entity) bool { return e.ID() == fresh }))
	}
}

func TestAJumpIsDrawnAtItsOwnTickThoughTheEntityIsSentSeldom(t *testing.T) {
	for jumpAfter := range 3 {
		p := newPair(t, 60)
		id := ships.Add(p.world, ship{})
		p.tick()
		p.feed.ShowEvery(id, 1, 16)
		// The client is sent a snapshot only in every third tick, as in a crowd.
		jumpedAt, state := p.world.Tick()+int64(jumpAfter), ship{}
		for i := range 3 {
			state.X++
			if i == jumpAfter {
				state.X, state.Jumps = 5000, 1
			}
			ships.Set(p.world, id, state)
			if i < 2 {
				p.world.Advance()
			}
		}
		p.tick()
		for moment, want := range map[float64]float64{float64(jumpedAt) - 0.1: 0, float64(jumpedAt): 5000} {
			p.view.Advance(moment)
			drawn := maps.Collect(ships.Drawn(p.view))
			require.Len(t, drawn, 1)
			for _, s := range drawn {
				assert.InDelta(t, want, s.X, 3, "a jump after %d ticks, drawn at %v", jumpAfter, moment)
			}
		}
	}
}

func TestManyEntitiesThatMoveAsExpectedCostOneBitEach(t *testing.T) {
	type dot struct{ X, Speed int }
	var registry replica.Registry
	dots := replica.Define(&registry, func(l *replica.Layout, d *dot) {
		l.Rarely(func() {
			speed := replica.Int(l, &d.Speed, -9, 9)
			replica.Int(l, &d.X, -1000, 1000).MovesBy(speed, 60)
		})
	})
	const count = 800
	world, mirror := registry.NewWorld(60, 1), registry.NewMirror(60)
	for i := range count {
		dots.Add(world, dot{Speed: 1 + i%9})
	}
	feed, size := world.NewFeed(), 0
	for range 20 {
		snapshot := feed.Snapshot(8000)
		require.NoError(t, mirror.Read(snapshot))
		feed.Confirm(mirror.Ack())
		size = len(snapshot)
		world.Advance()
		for id, d := range dots.All(world) {
			dots.Set(world, id, dot{d.X + d.Speed, d.Speed})
		}
	}
	assert.InDelta(t, count/8, size, 8)
	arrived := slices.Collect(dots.Newest(mirror.View()))
	require.Len(t, arrived, count)
	for _, e := range arrived {
		d := dots.Latest(e)
		require.Equal(t, 19*d.Speed, d.X)
	}
}

func TestAChangeAfterALongRestIsNotDrawnEarly(t *testing.T) {
	var registry replica.Registry
	flags := replica.Define(&registry, func(l *replica.Layout, b *buoy) { replica.Int(l, &b.Height, 0, 9) })
	for rest := range 70 {
		world, mirror := registry.NewWorld(60, 1), registry.NewMirror(60)
		p := &pair{t, world, world.NewFeed(), mirror, mirror.View()}
		id := flags.Add(world, buoy{1})
		for range rest + 1 {
			p.tick()
		}
		changedAt := float64(world.Tick())
		flags.Set(world, id, buoy{2})
		for range 3 {
			p.tick()
		}
		for moment, want := range map[float64]int{changedAt - 0.5: 1, changedAt: 2} {
			p.view.Advance(moment)
			drawn := slices.Collect(maps.Values(maps.Collect(flags.Drawn(p.view))))
			require.Equal(t, []buoy{{want}}, drawn, "after a rest of %d ticks", rest)
		}
	}
}
