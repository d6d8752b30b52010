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

// A thing has one field of each sort. Name is the test's own name for it.
type thing struct {
	Name, Wide int32
	Pos        int16
	Speed      int8
	Angle      uint8
	Jumps      uint8
	Age        uint8
	Trail      []int16
	Owner      uint64
	Secret     int32
}

func layOutThing(l *replica.Layout, v *thing) {
	replica.Bits(l, &v.Name, 32)
	replica.Bits(l, &v.Wide, 32)
	replica.Bits(l, &v.Pos, 16).Typical(2).Smooth().MovesBy(replica.Bits(l, &v.Speed, 8), 20)
	replica.Bits(l, &v.Angle, 8).Smooth()
	replica.Bits(l, &v.Jumps, 2).Cut()
	replica.Bits(l, &v.Age, 4).Counts()
}

var (
	schema replica.Registry
	movers = replica.Define(&schema, func(l *replica.Layout, v *thing) {
		l.Filtered()
		layOutThing(l, v)
	})
	// Signs are public, with a list and a private field.
	signs = replica.Define(&schema, func(l *replica.Layout, v *thing) {
		layOutThing(l, v)
		replica.List(l, &v.Trail, 4, func(l *replica.Layout, e *int16) { replica.Bits(l, e, 3) })
		l.OwnerOf(&v.Owner, func() { replica.Bits(l, &v.Secret, 32) })
	})
	hands = replica.Define(&schema, func(l *replica.Layout, v *thing) {
		layOutThing(l, v)
		l.Owner(&v.Owner)
	})
	kinds = []*replica.Type[thing]{movers, signs, hands}
)

// The rig's client counts as these two owners.
const ownKey, ownTeam = 1<<40 + 1, 2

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
	// truth holds every entity's state at every tick, as the client may know it, by name.
	truth map[int64]map[int32]thing
	// last holds the states in which entities were removed, and addedAt when the public ones were added.
	last      map[replica.ID]thing
	addedAt   map[int32]int64
	snapshots [][]byte
	acks      []replica.Ack
	gone      int
}

func newRig(t *testing.T, seed uint64, tick int64) *rig {
	world := schema.NewWorld(60, tick)
	r := &rig{
		t: t, chance: rand.New(rand.NewPCG(seed, 0)), world: world, feed: world.NewFeed(), mirror: schema.NewMirror(60),
		ids: map[int32]replica.ID{}, truth: map[int64]map[int32]thing{}, last: map[replica.ID]thing{}, addedAt: map[int32]int64{},
	}
	r.feed.SetKeys(ownKey, ownTeam)
	r.mirror.View()
	return r
}

// get returns an entity's type and state.
func (r *rig) get(id replica.ID) (*replica.Type[thing], thing) {
	for _, kind := range kinds {
		if v, ok := kind.Get(r.world, id); ok {
			return kind, v
		}
	}
	panic("no such entity")
}

func owned(v thing) bool { return v.Owner == ownKey || v.Owner == ownTeam }

// allowed returns an entity as the client may know it, and false if it may not at all.
func (r *rig) allowed(id replica.ID) (thing, bool) {
	kind, v := r.get(id)
	if !owned(v) {
		v.Secret = 0
	}
	return v, kind != hands || owned(v)
}

// mirrored returns the entities of the newest snapshot, by name.
func (r *rig) mirrored() map[int32]*replica.Entity {
	all := map[int32]*replica.Entity{}
	for _, kind := range kinds {
		for e := range kind.Newest(r.mirror.View()) {
			all[kind.Latest(e).Name] = e
		}
	}
	return all
}

func latest(e *replica.Entity) thing { return kinds[e.Kind()].Latest(e) }

func (r *rig) change(v *thing) {
	by := int32(r.chance.Uint32()) >> r.chance.IntN(32)
	at := r.chance.IntN(len(v.Trail) + 1)
	changes := []func(){
		func() { v.Wide += by }, func() { v.Pos += int16(by) }, func() { v.Speed += int8(by) }, func() { v.Angle += uint8(by) },
		func() { v.Jumps++ }, func() { v.Age++ }, func() { v.Secret += by },
		func() { v.Owner = []uint64{0, ownKey, ownTeam, ownKey + 1<<32}[by&3] },
		func() { v.Trail = slices.Insert(v.Trail, at, int16(by)) },
		func() { v.Trail = slices.Delete(v.Trail, at, min(at+1, len(v.Trail))) },
	}
	changes[r.chance.IntN(len(changes))]()
}

// churn adds, removes, changes, shows and hides at random.
func (r *rig) churn() {
	for range 12 {
		if len(r.names) < 5 || r.chance.IntN(len(r.names)) < 2 {
			r.born++
			kind := kinds[r.chance.IntN(len(kinds))]
			r.ids[r.born] = kind.Add(r.world, thing{Name: r.born})
			r.names = append(r.names, r.born)
			r.feed.Show(r.ids[r.born], 1)
			if kind == signs {
				r.addedAt[r.born] = r.world.Tick()
			}
		}
		i := r.chance.IntN(len(r.names))
		id := r.ids[r.names[i]]
		switch kind, v := r.get(id); r.chance.IntN(20) {
		case 0:
			r.last[id], _ = r.allowed(id)
			r.world.Remove(id)
			delete(r.ids, r.names[i])
			delete(r.addedAt, r.names[i])
			r.names = slices.Delete(r.names, i, i+1)
		case 1:
			if kind != signs {
				r.feed.Hide(id)
			}
		case 2, 3:
			r.feed.Show(id, uint8(r.chance.IntN(20)))
		default:
			r.change(&v)
			kind.Set(r.world, id, v)
		}
	}
}

func (r *rig) recordTruth() {
	tick := r.world.Tick()
	r.truth[tick] = map[int32]thing{}
	for name, id := range r.ids {
		if v, allowed := r.allowed(id); allowed {
			r.truth[tick][name] = v
		}
	}
}

// exchange sends one snapshot, and delivers some of what is under way, in any order.
func (r *rig) exchange(limit int, loss float64) {
	r.recordTruth()
	snapshot := r.feed.Snapshot(limit)
	require.LessOrEqual(r.t, len(snapshot), limit)
	for _, snapshot := range deliver(r.chance, &r.snapshots, slices.Clone(snapshot), loss) {
		if err := r.mirror.Read(snapshot); err != nil {
			require.ErrorIs(r.t, err, replica.ErrStale)
		}
		r.checkMirror()
	}
	for _, ack := range deliver(r.chance, &r.acks, r.mirror.Ack(), loss) {
		r.feed.Confirm(ack)
	}
}

func (r *rig) checkMirror() {
	mirrored := r.mirrored()
	for name, e := range mirrored {
		if e.Tick() == r.mirror.Tick() {
			require.Equal(r.t, r.truth[e.Tick()][name], latest(e), "at tick %d", e.Tick())
		}
	}
	for name, tick := range r.addedAt {
		if tick <= r.mirror.Complete() && mirrored[name] == nil {
			r.t.Fatalf("the mirror is complete up to %d, but lacks an entity of %d", r.mirror.Complete(), tick)
		}
	}
	for _, change := range r.mirror.View().Advance(float64(r.mirror.Tick())) {
		e := change.Entity
		if last, removed := r.last[e.ID()]; change.Removed && !e.Hidden() {
			require.True(r.t, removed, "an entity that is only hidden counts as gone")
			if assert.ObjectsAreEqual(last, latest(e)) {
				r.gone++
			}
		}
	}
}

// requireUpToDate checks that the Mirror has just what it may have, as it is now.
func (r *rig) requireUpToDate() {
	want, got := map[int32]thing{}, map[int32]thing{}
	for name, id := range r.ids {
		kind, _ := r.get(id)
		if v, allowed := r.allowed(id); allowed && (kind != movers || r.feed.Shows(id)) {
			want[name] = v
		}
	}
	for name, e := range r.mirrored() {
		got[name] = latest(e)
	}
	require.NotEmpty(r.t, want)
	require.Equal(r.t, want, got, "nothing starves or lingers at tick %d", r.world.Tick())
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
	for seed := range uint64(12) {
		r := newRig(t, seed, int64(seed%3)<<16+1<<16-300)
		for tick := range 900 {
			r.world.Advance()
			r.churn()
			switch {
			case tick/50 == 4:
				r.exchange(120, 1) // an outage longer than the history
			case tick/50 == 8, seed%2 == 1 && tick%3 != 0: // ticks with no snapshot
			default:
				r.exchange(60+r.chance.IntN(400), 0.3)
			}
		}
		for range 200 {
			r.world.Advance()
			r.exchange(120, 0.3)
		}

		r.requireUpToDate()
		assert.Greater(t, r.gone, 50, "removed entities are seen in their last state")
		assert.Equal(t, r.mirror.Tick(), r.mirror.Complete())
		r.world.Advance()
		assert.False(t, r.feed.Collect())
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
		r.ids[name] = movers.Add(r.world, thing{Name: name})
		r.feed.Show(r.ids[name], weights[name])
	}
	updates := map[int32]int{}
	const ticks = 2000
	for tick := range int32(ticks) {
		r.world.Advance()
		for name, id := range r.ids {
			movers.Set(r.world, id, thing{Name: name, Wide: tick})
		}
		require.NoError(t, r.mirror.Read(r.feed.Snapshot(44)))
		r.feed.Confirm(r.mirror.Ack())
		for name, e := range r.mirrored() {
			if e.Tick() == r.world.Tick() {
				updates[name]++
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
	id := movers.Add(r.world, thing{})
	r.feed.Show(id, 1)
	for _, state := range []thing{{Speed: 30, Angle: 250}, {Pos: 10, Speed: 30, Angle: 6}, {Pos: 900, Speed: 30, Angle: 6, Jumps: 1}} {
		r.world.Advance()
		movers.Set(r.world, id, state)
		require.NoError(t, r.mirror.Read(r.feed.Snapshot(100)))
	}
	drawn := func(moment float64) thing {
		r.mirror.View().Advance(moment)
		return maps.Collect(movers.Drawn(r.mirror.View()))[r.mirrored()[0]]
	}
	for moment, want := range map[float64]thing{
		1.5: {Pos: 5, Speed: 30, Angle: 0},  // an angle goes the short way round
		2.5: {Pos: 10, Speed: 30, Angle: 6}, // nothing slides across a cut
		3:   {Pos: 900, Speed: 30, Angle: 6, Jumps: 1},
	} {
		rewound, existed := movers.At(r.world, id, moment)
		require.True(t, existed)
		assert.Equal(t, want, drawn(moment))
		assert.Equal(t, want, rewound)
	}
	r.mirror.View().MaxExtrapolation = 6
	assert.EqualValues(t, 960, drawn(100).Pos)

	for range 32 {
		r.world.Advance()
	}
	_, existed := movers.At(r.world, id, 3)
	assert.False(t, existed, "beyond the history")
}

func TestAnIDNamesOneEntity(t *testing.T) {
	world, used := schema.NewWorld(60, 0), map[replica.ID]bool{}
	churn := func(w *replica.World, ticks int) {
		for range ticks {
			id := movers.Add(w, thing{Name: 1})
			require.False(t, used[id])
			used[id] = true
			w.Remove(id)
			movers.Set(w, id, thing{Name: 9})
			require.False(t, w.Has(id))
			w.Advance()
		}
	}
	churn(world, 500)
	world.Clear()
	churn(world, 500)

	next := schema.NewWorld(60, 0)
	next.SkipIDs(world.IDsUsed())
	churn(world, 500) // after the save, and before the crash
	churn(next, 500)
}

func TestRemovedShowsTheLastStateAndTellsGoneFromHidden(t *testing.T) {
	r := newRig(t, 1, 0)
	gone, hidden, frozen := movers.Add(r.world, thing{}), movers.Add(r.world, thing{}), movers.Add(r.world, thing{})
	for _, id := range []replica.ID{gone, hidden, frozen} {
		r.feed.Show(id, 0)
	}
	require.NoError(t, r.mirror.Read(r.feed.Snapshot(100)))
	r.feed.Confirm(r.mirror.Ack())
	r.mirror.View().Advance(0)
	r.feed.Freeze(frozen)
	for _, id := range []replica.ID{frozen, gone, hidden} {
		r.world.Advance()
		movers.Set(r.world, id, thing{Wide: 7})
		switch id {
		case gone:
			r.world.Remove(gone)
		case hidden:
			r.feed.Hide(hidden)
		}
		r.feed.Snapshot(100) // it is lost
	}
	r.world.Advance()
	r.world.Remove(frozen)
	require.NoError(t, r.mirror.Read(r.feed.Snapshot(100)))
	told := map[replica.ID]string{}
	for _, change := range r.mirror.View().Advance(9) {
		told[change.Entity.ID()] = fmt.Sprint(change.Entity.Hidden(), latest(change.Entity).Wide)
	}
	assert.Equal(t, map[replica.ID]string{gone: "false 7", hidden: "true 0", frozen: "true 0"}, told)
}

func TestAListIsSentAsEdits(t *testing.T) {
	type log struct{ Values []int32 }
	var registry replica.Registry
	logs := replica.Define(&registry, func(l *replica.Layout, v *log) {
		replica.List(l, &v.Values, 250, func(l *replica.Layout, e *int32) { replica.Bits(l, e, 32) })
	})
	world, mirror, chance := registry.NewWorld(60, 1), registry.NewMirror(60), rand.New(rand.NewPCG(1, 1))
	feed, id := world.NewFeed(), logs.Add(world, log{})
	send := func(values []int32) int {
		logs.Set(world, id, log{values})
		snapshot := feed.Snapshot(2000)
		require.NoError(t, mirror.Read(snapshot))
		feed.Confirm(mirror.Ack())
		world.Advance()
		require.Equal(t, values, logs.Latest(slices.Collect(logs.Newest(mirror.View()))[0]).Values)
		return len(snapshot)
	}
	assert.Less(t, send([]int32{1}), 20, "room that is not used costs nothing")
	values := make([]int32, 250)
	for i := range values {
		values[i] = chance.Int32()
	}
	send(values)
	assert.LessOrEqual(t, send(values[1:]), 8, "dropping the first")
	assert.LessOrEqual(t, send(slices.Concat(values[1:100], []int32{5}, values[100:])), 18, "inserting one")
}

func TestLastingEntitiesSurviveClear(t *testing.T) {
	var registry replica.Registry
	bags := replica.Define(&registry, func(l *replica.Layout, b *buoy) { l.Lasting(); replica.Bits(l, &b.Height, 8) })
	foes := replica.Define(&registry, func(l *replica.Layout, b *buoy) { replica.Bits(l, &b.Height, 8) })
	world := registry.NewWorld(60, 0)
	bag, foe := bags.Add(world, buoy{3}), foes.Add(world, buoy{})
	world.Clear()
	assert.Equal(t, map[replica.ID]buoy{bag: {3}}, maps.Collect(bags.All(world)))
	assert.False(t, world.Has(foe))
}

func TestAFullWorldRefusesMore(t *testing.T) {
	world := sea.NewWorld(60, 0)
	for range replica.MaxEntities {
		require.NotZero(t, buoys.Add(world, buoy{}))
	}
	assert.Zero(t, buoys.Add(world, buoy{}))
}

func FuzzMirror(f *testing.F) {
	world := schema.NewWorld(60, 0)
	feed, id := world.NewFeed(), signs.Add(world, thing{Name: 1, Pos: 2, Speed: 3, Trail: []int16{1, 2}})
	first := slices.Clone(feed.Snapshot(100))
	mirror := schema.NewMirror(60)
	require.NoError(f, mirror.Read(first))
	feed.Confirm(mirror.Ack())
	world.Advance()
	signs.Set(world, id, thing{Name: 1, Pos: 9})
	f.Add(slices.Clone(feed.Snapshot(100)), []byte{1, 0, 0x30, 0xff})
	world.Advance()
	world.Remove(id)
	f.Add(slices.Clone(feed.Snapshot(100)), []byte{})
	f.Fuzz(func(t *testing.T, a, b []byte) {
		mirror := schema.NewMirror(60)
		view := mirror.View()
		for _, snapshot := range [][]byte{first, a, b} {
			before := mirror.Tick()
			if mirror.Read(snapshot) != nil {
				require.Equal(t, before, mirror.Tick(), "a refused snapshot is not acknowledged")
			}
		}
		view.MaxExtrapolation = 2
		for _, change := range view.Advance(float64(mirror.Tick()) + 0.5) {
			require.LessOrEqual(t, len(latest(change.Entity).Trail), 4)
		}
		for _, kind := range kinds {
			for range kind.Drawn(view) {
			}
		}
	})
}

func BenchmarkSnapshot(b *testing.B) {
	for _, entities := range []int{64, 256} {
		b.Run(fmt.Sprint(entities), func(b *testing.B) {
			world := schema.NewWorld(60, 0)
			feed, mirror := world.NewFeed(), schema.NewMirror(60)
			var ids []replica.ID
			for range entities {
				ids = append(ids, movers.Add(world, thing{}))
				feed.Show(ids[len(ids)-1], 4)
			}
			b.ReportAllocs()
			for tick := 0; b.Loop(); tick++ {
				world.Advance()
				for _, id := range ids {
					movers.Set(world, id, thing{Pos: int16(tick), Speed: 3, Angle: uint8(tick / 2)})
				}
				if err := mirror.Read(feed.Snapshot(1100)); err != nil {
					b.Fatal(err)
				}
				feed.Confirm(mirror.Ack())
			}
		})
	}
}
