package visibility

import (
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
)

// The weights decide what waits when a snapshot is full.
const noiseWeight = 3

const (
	// linger keeps a player in view who was a moment ago, which saves both tests
	// and sending the whole entity anew.
	linger = 100 * time.Millisecond
	// earshot is how far gunfire carries.
	earshot = 1500
	// movesPerTick bounds the work of a tick in which many spawn at once.
	movesPerTick = 4
	// A client's snapshots hold about mostPlayers others, so in a larger match the furthest are
	// left out. It is then sent its fullRatePlayers nearest in every snapshot, and the rest less often.
	fullRatePlayers, mostPlayers = 20, 144
)

// maxTestedPairs is the people times the players up to which each pair is tested
// with many lines. A match with more is a crowd, and only asks the cellTable.
const maxTestedPairs = 24 * 24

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

// Review decides anew what some of the clients are sent. Call it once a tick,
// after Track. The tick is that of the snapshots.
func (f *Filter) Review(tick int64, objects []*Object) {
	f.tick, f.objects = tick, objects
	f.crowded = f.people*f.count > maxTestedPairs
	// The time between reviews grows with the crowd, from 100 to 267 ms.
	f.every = f.rate.Ticks(sim.DefaultRate.Duration(int64(min(max(len(f.players)/8, 6), 16))))
	if f.crowded {
		if f.geometry.cells == nil {
			f.geometry.cells = newCellTable(f.geometry.arena)
		}
		f.geometry.cells.complete(f.background)
	}
	f.shutDoors()
	f.reviewMoved()
	f.due = f.due[:0]
	for slot := f.tick % f.every; slot < int64(len(f.players)); slot += f.every {
		if p := f.players[slot]; p != nil {
			f.due = append(f.due, p)
			f.locate(p)
			f.reviewObjects(p)
		}
	}
	f.reviewDue()
}

// reviewDue reviews whom the due viewers are sent. In a crowd a review changes
// only its own viewer, so the work can be shared among the cores.
func (f *Filter) reviewDue() {
	const pairsPerWorker = 8000
	workers := 1
	if f.crowded {
		workers = min(len(f.due)*len(f.players)/pairsPerWorker+1, runtime.GOMAXPROCS(0), len(f.rows))
	}
	work := func(worker int) {
		for i := worker; i < len(f.due); i += workers {
			f.reviewPlayers(f.due[i], false, &f.rows[worker])
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
}

// shutDoors finds the doors that hide players in this tick. A client predicts the
// doors that its player opens, so a door counts as open from when somebody could
// reach it within a slow connection's round trip.
func (f *Filter) shutDoors() {
	const ahead = 500 * time.Millisecond
	f.geometry.walls.ShutDoors(f.world.Space(), f.rate.Ticks(ahead), f.world.Living, sim.RunSpeed*ahead.Seconds())
}

// locate works out where a player could soon be.
func (f *Filter) locate(p *player) {
	f.findReaches(p)
	if s := &f.summaries[p.Slot]; f.crowded {
		s.cells = f.geometry.cells.cellsOf(p, s.cells)
	}
}

// reviewMoved deals out of turn with those who have spawned or teleported,
// because the new place must not be given away by the old one's being in view.
// When hundreds spawn at once, the usual reviews reach the last of them first.
func (f *Filter) reviewMoved() {
	f.moved = slices.DeleteFunc(f.moved, func(p *player) bool { return f.players[p.Slot] != p })
	limit := max(movesPerTick, 4096/max(len(f.players), 1))
	served := f.moved[:min(len(f.moved), limit)]
	for _, p := range served {
		f.summaries[p.Slot].cells = cellSet{}
		f.locate(p)
	}
	for _, p := range served {
		f.reviewPlayers(p, true, &f.rows[0])
		f.reviewObjects(p)
	}
	f.moved = slices.Delete(f.moved, 0, len(served))
	f.moved = f.moved[:min(len(f.moved), limit*int(f.every))]
}

// reviewPlayers decides whom a viewer is sent. If the viewer has just moved, that
// also decides who is sent the viewer. row is working memory.
func (f *Filter) reviewPlayers(viewer *player, moved bool, row *[]chance) {
	if viewer.Bot && !moved {
		return
	}
	eyes, all := f.eyesOf(viewer), f.seesAll(viewer)
	var sent, inFullRate int
	if f.crowded {
		*row = f.geometry.cells.seenFrom(*row, f.summaries[eyes.Slot].cells)
	}
	facing := geom.Facing(f.world.Seats[eyes.Slot].Yaw, 0)
	for slot := range f.summaries {
		if slot == viewer.Slot || viewer.Bot && f.summaries[slot].bot {
			continue
		}
		odds, arrived := likely, false
		switch other := &f.summaries[slot]; {
		case all || slot == eyes.Slot || !other.playing:
		case f.crowded:
			odds = other.cells.best(*row)
		default:
			odds, arrived = f.testSight(eyes, slot, moved && eyes == viewer)
		}
		interval := f.subscribe(viewer, eyes, facing, slot, odds).interval
		if interval > 0 {
			sent++
		}
		if interval == 1 {
			inFullRate++
		}
		if (moved || arrived) && !all && eyes == viewer {
			// The new place is sent at once, or the figure would linger at the old one.
			if odds == possible {
				odds = likely
			}
			f.subscribeInReturn(slot, viewer, odds)
		}
	}
	viewer.fullRate.adjust(inFullRate, fullRatePlayers)
	viewer.sent.adjust(sent, mostPlayers)
}

// subscribeInReturn applies what was found for one player to the one in a slot.
func (f *Filter) subscribeInReturn(slot int, p *player, odds chance) {
	other := f.players[slot]
	if other != nil && !other.Bot && f.eyesOf(other) == other && !f.seesAll(other) {
		f.subscribe(other, other, geom.Facing(f.world.Seats[slot].Yaw, 0), p.Slot, odds)
	}
}

// testSight returns the chance that a player sees the one in a slot, and whether
// a test has just brought the two into view. With afresh, earlier tests do not count.
func (f *Filter) testSight(viewer *player, slot int, afresh bool) (odds chance, arrived bool) {
	// A pair's hints are for lines in one direction.
	tester, tested := viewer, f.players[slot]
	if !testsPair(tester, tested) {
		tester, tested = tested, tester
	}
	p := tester.pairWith(tested.Slot)
	if afresh {
		p.until = 0
	}
	// A line that was found a moment ago is not looked for again.
	if (afresh || tester == viewer) && p.until <= f.tick+f.every && tester.couldSee(tested, f.geometry.walls, &p.hints) {
		arrived = p.until <= f.tick
		p.until = f.tick + f.every + max(f.rate.Ticks(linger), f.every)
	}
	if p.until > f.tick {
		return likely, arrived
	}
	return none, false
}

// subscribe tells a viewer's feed what to send of the player in a slot.
func (f *Filter) subscribe(viewer, eyes *player, facing geom.Vec, slot int, odds chance) (s subscription) {
	if viewer.feed == nil {
		return s
	}
	other := &f.summaries[slot]
	was := viewer.subscriptionTo(slot)
	toOther := other.pos.Sub(eyes.pos)
	distance, limit := toOther.Dot(toOther), float64(viewer.sent)
	if was.interval > 0 {
		limit *= 1.3 // so that somebody near the horizon does not come and go
	}
	if other.playing && (distance < limit || !f.crowded) {
		team := f.summaries[viewer.Slot].team
		mate := team == other.team && team != entities.Free
		s.vitals = mate || team == entities.Spectator && f.world.Rules.Spec().Queue
		s.interval = f.intervalFor(odds, mate, distance/float64(viewer.fullRate))
		s.heard = s.interval == 0 && f.hears(other, eyes.pos)
	}
	if s.interval > 0 {
		s.weight = figureWeight(distance, toOther.Dot(facing) > 0)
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
