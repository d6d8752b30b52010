package visibility

import (
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/sim"
)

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
	moved := f.takeMoved()
	for _, p := range moved {
		f.summaries[p.Slot].cells = cellSet{}
		f.locate(p)
	}
	for _, p := range moved {
		if !f.crowded {
			f.reviewPairs(p, true)
		}
		f.reviewObjects(p)
	}
	f.due = f.due[:0]
	for slot := f.tick % f.every; slot < int64(len(f.players)); slot += f.every {
		if p := f.players[slot]; p != nil {
			f.due = append(f.due, p)
			f.locate(p)
			f.reviewObjects(p)
		}
	}
	if f.crowded {
		f.reviewCrowd(moved)
		return
	}
	for _, p := range f.due {
		f.reviewPairs(p, false)
	}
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

// takeMoved returns those who have spawned or teleported. They are reviewed out of
// turn, because the new place must not be given away by the old one's being in view.
// When hundreds spawn at once, the usual reviews reach the last of them first.
func (f *Filter) takeMoved() []*player {
	f.moved = slices.DeleteFunc(f.moved, func(p *player) bool { return f.players[p.Slot] != p })
	limit := max(movesPerTick, 4096/max(len(f.players), 1))
	taken := slices.Clone(f.moved[:min(len(f.moved), limit)])
	f.moved = slices.Delete(f.moved, 0, len(taken))
	f.moved = f.moved[:min(len(f.moved), limit*int(f.every))]
	return taken
}

// reviewPairs decides whom a viewer in a small match is sent. If the viewer has
// just moved, that also decides who is sent the viewer.
func (f *Filter) reviewPairs(viewer *player, moved bool) {
	if viewer.Bot && !moved {
		return
	}
	view, eyes, all := f.viewOf(viewer), f.eyesOf(viewer), f.seesAll(viewer)
	for slot := range f.summaries {
		other := &f.summaries[slot]
		if slot == viewer.Slot || viewer.Bot && other.bot {
			continue
		}
		odds, arrived := likely, false
		if !all && slot != eyes.Slot && other.playing {
			odds, arrived = f.testSight(eyes, slot, moved && eyes == viewer)
		}
		f.subscribe(&view, slot, odds)
		if (moved || arrived) && f.looksForItself(viewer) {
			f.subscribeInReturn(slot, viewer, odds)
		}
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
