package replica_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/replica"
)

// The first field of each kind is the test's own name for the entity.
const (
	mover replica.Kind = iota
	sign
)

var schema = replica.Schema{
	mover: {{Bits: 32}, {Bits: 16, Signed: true, Typical: 2, Rate: 2, Per: 3, Smooth: true}, {Bits: 8, Signed: true}, {Bits: 8, Smooth: true}, {Bits: 2, Cut: true}},
	sign:  {{Bits: 32}, {Bits: 32, Signed: true}, {Bits: 4, Counts: true}},
}

// rig is a World, a Mirror and a bad link between them.
type rig struct {
	t      *testing.T
	chance *rand.Rand
	world  *replica.World
	feed   *replica.Feed
	mirror *replica.Mirror

	ids   map[int32]replica.ID
	names []int32
	born  int32
	// truth holds every entity's state at every tick, by name.
	truth     map[int64]map[int32][]int32
	snapshots [][]byte
	acks      []replica.Ack
}

func newRig(t *testing.T, seed uint64, tick int64) *rig {
	world := replica.NewWorld(schema, tick)
	return &rig{
		t: t, chance: rand.New(rand.NewPCG(seed, 0)), world: world, feed: world.NewFeed(), mirror: replica.NewMirror(schema, tick),
		ids: map[int32]replica.ID{}, truth: map[int64]map[int32][]int32{},
	}
}

// churn adds, removes, changes, shows and hides at random.
func (r *rig) churn() {
	for range 12 {
		if len(r.names) < 5 || r.chance.IntN(len(r.names)) < 2 {
			r.born++
			kind := replica.Kind(r.chance.IntN(2))
			r.ids[r.born] = r.world.Add(kind, []int32{r.born, 0, 0, 0, 0})
			r.names = append(r.names, r.born)
			r.feed.Show(r.ids[r.born], 1)
		}
		i := r.chance.IntN(len(r.names))
		id := r.ids[r.names[i]]
		switch r.chance.IntN(20) {
		case 0:
			r.world.Remove(id)
			delete(r.ids, r.names[i])
			r.names = slices.Delete(r.names, i, i+1)
		case 1:
			r.feed.Hide(id)
		case 2, 3:
			r.feed.Show(id, uint8(r.chance.IntN(20)))
		default:
			state := slices.Clone(r.world.At(id, r.world.Tick()))
			state[1+r.chance.IntN(len(state)-1)] += int32(r.chance.Uint32()) >> r.chance.IntN(32)
			r.world.Set(id, state)
		}
	}
}

// exchange sends one snapshot, and delivers some of what is under way, in any order.
func (r *rig) exchange(limit int, loss float64) {
	tick := r.world.Tick()
	r.truth[tick] = map[int32][]int32{}
	for name, id := range r.ids {
		r.truth[tick][name] = slices.Clone(r.world.At(id, tick))
	}
	snapshot := r.feed.Snapshot(limit)
	require.LessOrEqual(r.t, len(snapshot), limit)
	for _, snapshot := range deliver(r.chance, &r.snapshots, slices.Clone(snapshot), loss) {
		if err := r.mirror.Read(snapshot); err != nil {
			require.ErrorIs(r.t, err, replica.ErrStale)
		}
		for e := range r.mirror.All() {
			if state, at := e.Latest(); !slices.Equal(r.truth[at][state[0]], state) {
				require.Equal(r.t, r.truth[at][state[0]], state, "at tick %d", at)
			}
		}
	}
	for _, ack := range deliver(r.chance, &r.acks, r.mirror.Ack(), loss) {
		r.feed.Confirm(ack)
	}
}

func deliver[T any](chance *rand.Rand, link *[]T, sent T, loss float64) (arrived []T) {
	for range 1 + chance.IntN(10)/9 {
		if chance.Float64() >= loss {
			*link = append(*link, sent)
		}
	}
	for len(*link) > chance.IntN(6) {
		i := chance.IntN(len(*link))
		arrived, *link = append(arrived, (*link)[i]), slices.Delete(*link, i, i+1)
	}
	return arrived
}

func TestMirrorEqualsTheWorldUnderLossReorderingReuseAndWrapAround(t *testing.T) {
	for seed := range uint64(30) {
		r := newRig(t, seed, int64(seed%3)<<16+1<<16-300)
		for tick := range 900 {
			r.world.Advance()
			r.churn()
			switch {
			case tick/50 == 4:
				r.exchange(60, 1) // an outage longer than the history
			case tick/50 == 8, seed%2 == 1 && tick%3 != 0: // ticks with no snapshot
			default:
				r.exchange(30+r.chance.IntN(100), 0.3)
			}
		}
		for range 200 {
			r.world.Advance()
			r.exchange(60, 0.3)
		}

		want, got := map[int32][]int32{}, map[int32][]int32{}
		for name, id := range r.ids {
			if r.feed.Shows(id) {
				want[name] = r.world.At(id, r.world.Tick())
			}
		}
		for e := range r.mirror.All() {
			state, _ := e.Latest()
			got[state[0]] = state
		}
		require.NotEmpty(t, want)
		require.Equal(t, want, got, "seed %d: nothing starves or lingers", seed)
		r.world.Advance()
		assert.Len(t, r.feed.Snapshot(60), 3, "a client that is up to date is sent nothing")
	}
}

func TestFullSnapshotsAreSharedByWeight(t *testing.T) {
	r := newRig(t, 1, 0)
	weights := map[int32]uint8{0: replica.Always}
	for name := range int32(60) {
		weights[name+1] = []uint8{1, 4, 16}[name%3]
	}
	for _, name := range slices.Sorted(maps.Keys(weights)) {
		r.ids[name] = r.world.Add(sign, []int32{name, 0, 0})
		r.feed.Show(r.ids[name], weights[name])
	}
	updates := map[int32]int{}
	const ticks = 2000
	for tick := range int32(ticks) {
		r.world.Advance()
		for name, id := range r.ids {
			r.world.Set(id, []int32{name, tick, 0})
		}
		require.NoError(t, r.mirror.Read(r.feed.Snapshot(60)))
		r.feed.Confirm(r.mirror.Ack())
		for e := range r.mirror.All() {
			if state, at := e.Latest(); at == r.world.Tick() {
				updates[state[0]]++
			}
		}
	}
	assert.Equal(t, ticks, updates[0])
	for name := int32(1); name <= 60; name += 3 {
		assert.Greater(t, updates[name], 20)
		assert.InDelta(t, 4, float64(updates[name+1])/float64(updates[name]), 1.5)
		assert.InDelta(t, 4, float64(updates[name+2])/float64(updates[name+1]), 1.5)
	}
}

func TestSamplingIsTheSameOnBothSides(t *testing.T) {
	r := newRig(t, 1, 0)
	id := r.world.Add(mover, make([]int32, 5))
	r.feed.Show(id, 1)
	for _, state := range [][]int32{{1, 0, 30, 250, 0}, {1, 10, 30, 6, 0}, {1, 900, 30, 6, 1}} {
		r.world.Advance()
		r.world.Set(id, state)
		require.NoError(t, r.mirror.Read(r.feed.Snapshot(100)))
	}
	entity := slices.Collect(r.mirror.All())[0]
	seen, rewound := make([]float64, 5), make([]float64, 5)
	for moment, want := range map[float64][]float64{
		1.5: {1, 5, 30, 256, 0}, // an angle goes the short way round
		2.5: {1, 10, 30, 6, 0},  // nothing slides across a cut
		3:   {1, 900, 30, 6, 1},
	} {
		assert.Zero(t, entity.Sample(moment, 0, seen))
		require.True(t, r.world.Sample(id, moment, rewound))
		assert.Equal(t, want, seen)
		assert.Equal(t, want, rewound)
	}
	assert.InDelta(t, 6, entity.Sample(100, 6, seen), 0)
	assert.InDelta(t, 960, seen[1], 0)

	for range replica.History {
		r.world.Advance()
	}
	assert.False(t, r.world.Sample(id, 3, rewound), "beyond the history")
}

func TestARemovedEntitysIDNamesNothing(t *testing.T) {
	world := replica.NewWorld(schema, 0)
	old := world.Add(sign, []int32{1, 0, 0})
	world.Remove(old)
	next := world.Add(sign, []int32{2, 0, 0})
	world.Set(old, []int32{9, 9, 9})
	world.Remove(old)
	assert.Nil(t, world.At(old, 0))
	assert.Equal(t, []int32{2, 0, 0}, world.At(next, 0))
}

func TestLimits(t *testing.T) {
	assert.Panics(t, func() { replica.NewWorld(replica.Schema{{{Bits: 33}}}, 0) })
	assert.Panics(t, func() { replica.NewMirror(replica.Schema{{{Bits: 8, Rate: 1, Per: 1}}}, 0) })
	world := replica.NewWorld(replica.Schema{{}}, 0)
	for range replica.MaxEntities {
		require.NotZero(t, world.Add(0, nil))
	}
	assert.Zero(t, world.Add(0, nil))
}

func FuzzMirror(f *testing.F) {
	world := replica.NewWorld(schema, 0)
	feed := world.NewFeed()
	feed.Show(world.Add(mover, []int32{1, 2, 3, 4, 1}), 1)
	first := slices.Clone(feed.Snapshot(100))
	f.Add(first, []byte{1, 0, 0x30, 0xff})
	f.Fuzz(func(t *testing.T, a, b []byte) {
		mirror := replica.NewMirror(schema, 0)
		for _, snapshot := range [][]byte{first, a, b} {
			before := mirror.Tick()
			if mirror.Read(snapshot) != nil {
				require.Equal(t, before, mirror.Tick(), "a refused snapshot is not acknowledged")
			}
		}
		for e := range mirror.All() {
			state, _ := e.Latest()
			require.Len(t, state, len(schema[e.Kind()]))
			e.Sample(0.5, 2, make([]float64, replica.MaxFields))
		}
	})
}

func BenchmarkSnapshot(b *testing.B) {
	for _, entities := range []int{64, 256} {
		b.Run(fmt.Sprint(entities), func(b *testing.B) {
			world := replica.NewWorld(schema, 0)
			feed, mirror := world.NewFeed(), replica.NewMirror(schema, 0)
			var ids []replica.ID
			for range entities {
				ids = append(ids, world.Add(mover, make([]int32, 5)))
				feed.Show(ids[len(ids)-1], 4)
			}
			b.ReportAllocs()
			for tick := int32(0); b.Loop(); tick++ {
				world.Advance()
				for _, id := range ids {
					world.Set(id, []int32{0, tick, 3, tick / 2, 0})
				}
				if err := mirror.Read(feed.Snapshot(1100)); err != nil {
					b.Fatal(err)
				}
				feed.Confirm(mirror.Ack())
			}
		})
	}
}
