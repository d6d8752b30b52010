package visibility

import (
	"slices"

	"github.com/lanfall-game/lanfall/net/workers"
)

// pairsPerWorker is about how many players a worker must look at to be worth waking.
const pairsPerWorker = 4000

// reviewCrowd decides whom the due viewers and those who have moved are sent, and who is sent
// the latter. Each step changes only its own viewer, so the steps are shared among the cores.
func (f *Filter) reviewCrowd(moved []*player) {
	for _, p := range moved {
		if !slices.Contains(f.due, p) {
			f.due = append(f.due, p)
		}
	}
	workers.Each(len(f.due), pairsPerWorker/len(f.players), func(worker, i int) {
		f.reviewInCrowd(f.due[i], &f.rows[worker])
	})

	f.arrivals = f.arrivals[:0]
	for _, p := range moved {
		if f.looksForItself(p) {
			f.arrivals = slices.Grow(f.arrivals, 1)[:len(f.arrivals)+1]
			a := &f.arrivals[len(f.arrivals)-1]
			a.player = p
			a.row = f.geometry.cells.seenFrom(a.row, f.summaries[p.Slot].cells)
		}
	}
	if len(f.arrivals) > 0 {
		const viewersPerWorker = 200
		workers.Each(len(f.players), viewersPerWorker, func(_, slot int) { f.showArrivals(slot) })
	}
}

// An arrival is a player who has just been put somewhere else, with the cellTable's verdict on each cell from there.
type arrival struct {
	player *player
	row    []chance
}

// reviewInCrowd decides whom a viewer is sent. row is working memory.
func (f *Filter) reviewInCrowd(viewer *player, row *[]chance) {
	if viewer.feed == nil {
		return
	}
	view, all := f.viewOf(viewer), f.seesAll(viewer)
	*row = f.geometry.cells.seenFrom(*row, f.summaries[view.eyes].cells)
	var sent, inFullRate int
	for slot := range f.summaries {
		other := &f.summaries[slot]
		// Most of a large crowd was out of range before, and still is.
		if slot == viewer.Slot || view.squaredDistanceTo(other) >= float64(viewer.sent) && viewer.subscriptionTo(slot) == (subscription{}) {
			continue
		}
		odds := likely
		if !all && slot != view.eyes {
			odds = other.cells.best(*row)
		}
		interval := f.subscribe(&view, slot, odds).interval
		if interval > 0 {
			sent++
		}
		if interval == 1 {
			inFullRate++
		}
	}
	viewer.fullRate.adjust(inFullRate, fullRatePlayers)
	viewer.sent.adjust(sent, mostPlayers)
}

// showArrivals decides which of the arrivals the player in a slot is sent.
func (f *Filter) showArrivals(slot int) {
	for i := range f.arrivals {
		a := &f.arrivals[i]
		odds := likely
		if viewer := &f.summaries[slot]; viewer.playing {
			odds = viewer.cells.best(a.row)
		}
		f.subscribeInReturn(slot, a.player, odds)
	}
}
