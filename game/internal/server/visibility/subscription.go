package visibility

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/net/replica"
)

// The weights decide what waits when a snapshot is full.
const noiseWeight = 3

// A horizon is the square of a distance, which follows the crowd round a viewer.
type horizon float64

const noHorizon horizon = 1 << 26

// adjust moves the horizon so that about as many players as are wanted lie within it.
func (h *horizon) adjust(within, wanted int) {
	if within > wanted {
		*h *= horizon(max(float64(wanted)/float64(within), 0.25))
	} else if within < wanted*3/4 {
		*h = min(*h*1.5, noHorizon)
	}
}

// A subscription is what a viewer is sent of another player.
type subscription struct {
	// interval is the snapshots between two updates of the figure, or 0 if that is hidden.
	interval, weight uint8
	heard, vitals    bool
}

func (v *player) subscriptionTo(slot int) subscription {
	if slot >= len(v.subscriptions) {
		return subscription{}
	}
	return v.subscriptions[slot]
}

// A view is a viewer, and the place that they look from.
type view struct {
	viewer *player
	// eyes is the slot of the player who stands at pos.
	eyes        int
	pos, facing geom.Vec
}

func (f *Filter) viewOf(viewer *player) view {
	eyes := f.eyesOf(viewer).Slot
	s := &f.summaries[eyes]
	return view{viewer: viewer, eyes: eyes, pos: s.pos, facing: geom.Facing(s.yaw, 0)}
}

func (v *view) squaredDistanceTo(other *summary) float64 {
	to := other.pos.Sub(v.pos)
	return to.Dot(to)
}

// subscribeInReturn applies what was found for one player to the one in a slot.
func (f *Filter) subscribeInReturn(slot int, p *player, odds chance) {
	viewer := f.players[slot]
	if viewer == nil || viewer == p || viewer.feed == nil || !f.looksForItself(viewer) {
		return
	}
	// The new place is sent at once, or the figure would linger at the old one.
	if odds == possible {
		odds = likely
	}
	view := f.viewOf(viewer)
	f.subscribe(&view, p.Slot, odds)
}

// subscribe tells a viewer's feed what to send of the player in a slot.
func (f *Filter) subscribe(view *view, slot int, odds chance) (s subscription) {
	viewer := view.viewer
	if viewer.feed == nil {
		return s
	}
	other := &f.summaries[slot]
	was := viewer.subscriptionTo(slot)
	distance, limit := view.squaredDistanceTo(other), float64(viewer.sent)
	if was.interval > 0 {
		limit *= 1.3 // so that somebody near the horizon does not come and go
	}
	if other.playing && (distance < limit || !f.crowded) {
		team := f.summaries[viewer.Slot].team
		mate := team == other.team && team != entities.Free
		s.vitals = mate || team == entities.Spectator && f.world.Rules.Spec().Queue
		s.interval = f.intervalFor(odds, mate, distance/float64(viewer.fullRate))
		s.heard = s.interval == 0 && f.hears(other, view.pos)
	}
	if s.interval > 0 {
		s.weight = figureWeight(distance, other.pos.Sub(view.pos).Dot(view.facing) > 0)
	}
	if s == was {
		return s
	}
	for len(viewer.subscriptions) <= slot {
		viewer.subscriptions = append(viewer.subscriptions, subscription{})
	}
	viewer.subscriptions[slot] = s
	subject := f.players[slot]
	showEvery(viewer.feed, subject.Figure, s.interval > 0, s.weight, int(s.interval))
	if s.vitals != was.vitals {
		showEvery(viewer.feed, subject.Vitals, s.vitals, f.vitalsWeight(), 1)
	}
	if s.heard != was.heard {
		showEvery(viewer.feed, subject.Noise, s.heard, noiseWeight, 1)
	}
	return s
}

// hears reports whether a player has just fired within earshot of a place.
func (f *Filter) hears(other *summary, from geom.Vec) bool {
	return other.shotAt > f.tick-f.every-int64(f.rate)/2 && other.pos.Dist(from) < earshot
}

// intervalFor is the snapshots between two updates of a player, or 0 for none at
// all. remoteness is 1 at the distance up to which players are sent at the full rate.
func (f *Filter) intervalFor(odds chance, mate bool, remoteness float64) uint8 {
	if f.count <= mostPlayers {
		remoteness = 0
	}
	switch {
	case odds == none && !mate:
		return 0
	case !f.crowded:
		return 1
	case odds < likely && (mate || remoteness <= 1):
		return 4
	case odds < likely:
		return 8
	case remoteness <= 1:
		return 1
	case remoteness <= 2:
		return 2
	}
	return 4
}

func showEvery(feed *replica.Feed, id replica.ID, shown bool, weight uint8, interval int) {
	if shown {
		feed.ShowEvery(id, weight, interval)
	} else {
		feed.Hide(id)
	}
}

// vitalsWeight is high in a duel, whose spectators watch the health as it drops.
func (f *Filter) vitalsWeight() uint8 {
	if f.world.Rules.Spec().Queue {
		return 24
	}
	return 1
}

// figureWeight favours who is near and in front. It takes the square of the distance.
func figureWeight(distance float64, inFront bool) uint8 {
	const near = 500
	weight := uint8(4)
	if inFront {
		weight *= 2
	}
	if distance < near*near {
		weight *= 2
	}
	return weight
}
