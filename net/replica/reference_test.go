package replica_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A longLink delivers in order, with a round trip of some ticks.
type longLink struct {
	*rig
	roundTrip int
}

// exchange sends one snapshot, unless it is lost. It returns its size, and whether the Mirror could read it.
func (l *longLink) exchange(limit int, lost bool) (size int, read bool) {
	l.recordTruth()
	snapshot := l.feed.Snapshot(limit)
	require.LessOrEqual(l.t, len(snapshot), limit)
	if !lost {
		err := l.mirror.Read(snapshot)
		if read = err == nil; !read {
			require.ErrorIs(l.t, err, replica.ErrStale)
		}
		l.checkMirror()
	}
	l.acks = append(l.acks, l.mirror.Ack())
	if len(l.acks) >= l.roundTrip {
		l.feed.Confirm(l.acks[0])
		l.acks = l.acks[1:]
	}
	return len(snapshot), read
}

// wander changes the speed of a few movers in every tick, so that an older baseline is a worse one.
func (l *longLink) wander() {
	l.world.Advance()
	for name := range int32(8) {
		if l.ids[name] == 0 {
			l.ids[name] = movers.Add(l.world, thing{Name: name})
			l.feed.Show(l.ids[name], 0)
		}
		_, v := l.get(l.ids[name])
		v.Speed += int8(l.chance.IntN(3) - 1)
		v.Pos += int16(v.Speed) / 3
		v.Angle += uint8(l.chance.IntN(3))
		v.Age++
		movers.Set(l.world, l.ids[name], v)
	}
}

func TestMirrorEqualsTheWorldWhileSnapshotsAreChained(t *testing.T) {
	unread := 0
	for seed := range uint64(12) {
		l := longLink{newRig(t, seed, 1<<16-500), 2 + int(seed)}
		for tick := range 700 {
			l.world.Advance()
			l.churn()
			if seed%4 == 3 && tick%2 == 0 {
				continue
			}
			lost := tick%211 == 210
			if _, read := l.exchange(40+l.chance.IntN(500), lost); !read && !lost {
				unread++
			}
			if !l.feed.Full() && l.mirror.Tick() == l.world.Tick() {
				l.requireUpToDate()
			}
		}
	}
	assert.Greater(t, unread, 10, "some snapshots were chained to a lost one")
}

func TestALongRoundTripCostsLittleWhileNothingIsLost(t *testing.T) {
	size := func(roundTrip, loseEvery int) (sum float64) {
		l := longLink{newRig(t, 1, 0), roundTrip}
		for tick := range 900 {
			l.wander()
			if size, _ := l.exchange(1000, tick%loseEvery == loseEvery-1); tick >= 300 {
				sum += float64(size)
			}
		}
		return sum
	}
	const never = 10_000
	near, far, lossy := size(1, never), size(7, never), size(7, 50)
	assert.Less(t, far-near, (lossy-near)/2)
}

func TestALossCostsAtMostTheRestOfAChainAndThenNothingMore(t *testing.T) {
	var costs []int
	for first := range 3 {
		l := longLink{newRig(t, 1, 0), 7}
		var unread []int
		for tick := range 900 {
			l.wander()
			since := tick - 300 - first
			lost := since >= 0 && since%50 == 0
			if _, read := l.exchange(1000, lost); !read && !lost {
				unread = append(unread, since)
			}
		}
		assert.Subset(t, []int{1, 2}, unread, "only the first loss takes other snapshots with it")
		costs = append(costs, len(unread))
	}
	slices.Sort(costs)
	assert.Equal(t, []int{0, 1, 2}, costs)
}

func TestAnEntityThatWasInTheLastSnapshotNeedsNoIndex(t *testing.T) {
	size := func(spacing int) (last int) {
		l := longLink{newRig(t, 1, 0), 1}
		for name := range int32(8) {
			l.ids[name] = movers.Add(l.world, thing{Name: name})
			l.feed.Show(l.ids[name], 0)
			for range spacing {
				movers.Add(l.world, thing{})
			}
		}
		l.recordTruth()
		for range 5 {
			l.wander()
			last, _ = l.exchange(1000, false)
		}
		return last
	}
	assert.Equal(t, size(0), size(100))
}

func TestASnapshotThatHoldsAnEntityTwiceIsRefused(t *testing.T) {
	var registry replica.Registry
	dots := replica.Define(&registry, func(l *replica.Layout, x *int16) { replica.Bits(l, x, 16).Typical(0).Smooth() })
	world := registry.NewWorld(60, 0)
	dots.Add(world, 7)
	first := world.NewFeed().Snapshot(100)

	// read gives a Mirror the first snapshot, and one in which the dot continues unchanged and then has this entry too.
	read := func(entry string) error {
		const gapOfOne, end, noBacklog = "11", "10", "1"
		var w wire.Writer
		w.Bool(false)
		w.Bits(uint64(world.Tick()+1), 16)
		bits := "1 1 0" // the reference is one tick old, all of it continues, and the dot is as expected
		if entry != "" {
			bits += gapOfOne + entry
		}
		for _, bit := range strings.ReplaceAll(bits+end+noBacklog, " ", "") {
			w.Bool(bit == '1')
		}
		mirror := registry.NewMirror(60)
		require.NoError(t, mirror.Read(first))
		return mirror.Read(w.Bytes())
	}
	require.NoError(t, read(""))
	for name, entry := range map[string]string{
		"a change":                 "1 0",
		"a change of its own tick": "001 00000 0 1 1",
		"a removal":                "0000 1 1",
	} {
		assert.ErrorContains(t, read(entry), "twice", name)
	}
}
