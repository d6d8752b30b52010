package match

import (
	"iter"
	"math"
	"time"

	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/spatial"
)

// This file uses only names that the package exports, so a game can write its own variant.

const (
	// reviewsPerTick is how many players are reviewed in one tick. In a larger match they take turns.
	reviewsPerTick = 64
	// An entity that goes out of view stays on the client for shortLinger, so that
	// it does not blink at the edge. Once it has, it stays for longLinger.
	shortLinger, longLinger = 200 * time.Millisecond, 700 * time.Millisecond
)

// RangeFilter returns the usual [Rules.Filter]. It sends a player an entity whose
// layout has a Position only within radius, if that is not zero, and only while
// visible says so, if that is not nil.
//
// The radius is measured from the player's own entity and from their Viewpoints. A
// player with no position at all is sent nothing by it. An entity that goes out of
// view is not updated from that moment, and is removed 0.2 to 0.7 s later.
func RangeFilter(s *Server, radius float64, visible func(viewer *Player, entity replica.ID) bool) func() {
	f := &rangeFilter{server: s, radius: max(radius, 0), visible: visible, viewers: map[*replica.Feed]*viewer{}}
	f.grid = spatial.NewGrid[replica.ID](max(f.radius/2, math.SmallestNonzeroFloat32))
	return f.run
}

type rangeFilter struct {
	server  *Server
	radius  float64
	visible func(*Player, replica.ID) bool
	grid    *spatial.Grid[replica.ID]
	viewers map[*replica.Feed]*viewer
}

// A viewer is what the filter has shown through one Feed.
type viewer struct {
	aliveAt int64
	inView  map[replica.ID]*visibility
}

type visibility struct {
	// seenAt is the last tick at which the entity was in view.
	seenAt int64
	linger time.Duration
	hidden bool
}

func (f *rangeFilter) run() {
	world := f.server.World()
	f.grid.Clear()
	placed := false
	for id, at := range world.Positions() {
		f.grid.Insert(at[0], at[1], id)
		placed = true
	}
	if !placed {
		clear(f.viewers)
		return
	}
	tick, every := world.Tick(), int64(len(f.viewers)/reviewsPerTick+1)
	for p := range f.server.Players() {
		feed := p.Feed()
		if feed == nil {
			continue
		}
		v, known := f.viewers[feed]
		if !known {
			v = &viewer{inView: map[replica.ID]*visibility{}}
			f.viewers[feed] = v
		}
		v.aliveAt = tick
		if !known || (tick+int64(p.ID))%every == 0 {
			f.review(p, v, tick)
		}
	}
	for feed, v := range f.viewers {
		if v.aliveAt != tick {
			delete(f.viewers, feed)
		}
	}
}

// inRange yields the entities that are near one of a player's viewpoints, some of them twice.
func (f *rangeFilter) inRange(p *Player) iter.Seq[replica.ID] {
	if f.radius == 0 {
		return f.grid.Near(0, 0, math.Inf(1))
	}
	return func(yield func(replica.ID) bool) {
		for _, eye := range append([]replica.ID{p.Entity}, p.Viewpoints...) {
			at, placed := f.server.World().Position(eye)
			if !placed {
				continue
			}
			for id := range f.grid.Near(at[0], at[1], f.radius) {
				if !yield(id) {
					return
				}
			}
		}
	}
}

func (f *rangeFilter) review(p *Player, v *viewer, tick int64) {
	feed, rate := p.Feed(), Tick{Rate: f.server.Round().TickRate}
	for id := range f.inRange(p) {
		state := v.inView[id]
		switch {
		case state == nil && feed.Shows(id):
			// What was shown in another way, such as the player's own entity, is left alone.
			continue
		case state != nil && state.seenAt == tick, f.visible != nil && !f.visible(p, id):
			continue
		case state == nil:
			state = &visibility{linger: shortLinger}
			v.inView[id] = state
		case state.hidden:
			state.hidden, state.linger = false, longLinger
		}
		state.seenAt = tick
		feed.Show(id, 0)
	}
	for id, state := range v.inView {
		switch away := int(tick - state.seenAt); {
		case away == 0:
		case away > rate.Ticks(longLinger):
			feed.Hide(id)
			delete(v.inView, id)
		case away > rate.Ticks(state.linger):
			feed.Hide(id)
			state.hidden = true
		default:
			feed.Freeze(id)
		}
	}
}
