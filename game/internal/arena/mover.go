package arena

import (
	"math"
	"sort"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
)

// MaxMovers bounds an arena's doors, lifts, trains, buttons and triggers together.
const MaxMovers = entities.MaxMovers

// MoverKind says how a mover answers when it is set off.
type MoverKind uint8

// The kinds of mover.
const (
	// A Door goes to the end of its path, waits, and comes back.
	Door MoverKind = iota
	// A Lift is a door that rises when it is stood on.
	Lift
	// A Button is a door that sets off its targets once it is pressed in.
	Button
	// A Train follows its path, which may be a loop.
	Train
	// A Fixture is a wall that a trigger removes, or that only some modes have.
	Fixture
	// A Trigger has no brushes. It sets off its targets, and then waits.
	Trigger
	// A counter is a trigger that must be set off several times.
	counter
	// A pulse turns a teleporter on for a moment, and a toggle turns a hazard, an item or a wall on or off.
	pulse
	toggle
)

// Mover is a part of an arena that has state: something that moves, or one of
// the triggers that set such things off. The Mover itself never changes; its
// state is a [MoverState], and a [Space] puts the two together.
type Mover struct {
	Kind MoverKind
	// Brushes, and Bounds around them, are where the editor shows them. The path
	// is made of offsets from there.
	Brushes []Brush
	Bounds  geom.Box
	// Reach holds the brushes wherever they go.
	Reach geom.Box
	// Fields set the mover off when a player touches one.
	Fields []geom.Box
	// Shootable is set if a shot or a blast sets it off.
	Shootable bool
	// Targets are the indices of the movers that it sets off.
	Targets []int
	// Absent is set if the match's mode leaves it out.
	Absent bool

	path []keyframe
	// A train that reaches its path's end goes on from loopFrom seconds, unless
	// that is negative. At each of stops it waits to be set off again.
	loopFrom float64
	stops    []float64
	// wait is the seconds before it returns or can be set off again, or forever.
	// delay is the seconds before its targets hear of it.
	wait, delay float64
	// team is the doors that move with this one, itself included.
	team    []int
	removes []int
	// damage is what it does to a player in its way. A crusher keeps pressing;
	// anything else turns back.
	damage  int
	crusher bool
	// toggles makes a door stay until it is set off again. startsOn makes a lift
	// begin at the top and a toggle begin on. automatic starts it with the match.
	toggles, startsOn, automatic bool
	// once lets a toggle change only at its first use, and stuck at none.
	once, stuck bool
	// waitsItsTurn keeps an item's toggle off at the start, because another of its team comes first.
	waitsItsTurn      bool
	count             uint8
	absent            modeSet
	body, shot, sight tree
}

// forever is a wait with no end.
const forever = -1

// keyframe is a mover's offset some seconds along its path.
type keyframe struct {
	seconds float64
	offset  geom.Vec
}

// MoverState is what changes of a mover.
type MoverState = entities.MoverState

// Moves reports whether the mover has brushes that can change their place.
func (m *Mover) Moves() bool { return m.Kind <= Train }

// Travel is the offsets at the start and at the end of the mover's path.
func (m *Mover) Travel() (start, end geom.Vec) { return m.path[0].offset, m.path[len(m.path)-1].offset }

// Seconds is how long the mover takes from the start of its path to the end.
func (m *Mover) Seconds() float64 { return m.path[len(m.path)-1].seconds }

// tickRate is how many ticks make a second.
type tickRate int

func (r tickRate) ticks(seconds float64) int32 {
	return int32(math.Ceil(geom.Mul(seconds, float64(r)) - 1e-6))
}

// travelTicks is Seconds in whole ticks.
func (m *Mover) travelTicks(r tickRate) int32 { return max(r.ticks(m.Seconds()), 1) }

// settled is st with a delayed use carried out, if that is due by now.
func (m *Mover) settled(st MoverState, now int32, r tickRate) MoverState {
	if st.Pending && now-st.Next >= 0 {
		at := st.Next
		st.Pending, st.Next = false, 0
		st, _ = m.used(st, at, r)
	}
	return st
}

// progress is how many ticks along its path a door, lift or button is, a share
// of a tick after now.
func (m *Mover) progress(st MoverState, now int32, share float64, r tickRate) float64 {
	whole := float64(m.travelTicks(r))
	switch {
	case st.Uses == 0 && m.startsOn:
		return whole
	case st.Uses == 0:
		return 0
	case !st.Held:
		whole = min(whole, whole-float64(now-st.Ends)-share)
	}
	return max(0, min(float64(now-st.Began)+share, whole))
}

// offset is where the mover is, a share of a tick after now.
func (m *Mover) offset(st MoverState, now int32, share float64, r tickRate) geom.Vec {
	st = m.settled(st, now, r)
	if m.Kind != Train {
		return m.along(geom.Mul(m.progress(st, now, share, r)/float64(m.travelTicks(r)), m.Seconds()))
	}
	run := max(0, float64(now-st.Began)+share)
	if !st.Held {
		run = min(run, float64(st.Ends-st.Began))
	}
	return m.along(m.lap(run / float64(r)))
}

// lap takes the laps that a train has completed off the seconds that it has run.
func (m *Mover) lap(seconds float64) float64 {
	if m.loopFrom < 0 || seconds < m.Seconds() {
		return seconds
	}
	return m.loopFrom + math.Mod(seconds-m.loopFrom, m.Seconds()-m.loopFrom)
}

// along is the offset some seconds along the path.
func (m *Mover) along(seconds float64) geom.Vec {
	next := sort.Search(len(m.path), func(i int) bool { return m.path[i].seconds > seconds })
	if next == 0 || next == len(m.path) {
		return m.path[max(next-1, 0)].offset
	}
	from, to := m.path[next-1], m.path[next]
	return from.offset.Lerp(to.offset, (seconds-from.seconds)/(to.seconds-from.seconds))
}

// outward reports whether a mover has been set off and has not yet turned back.
func outward(st MoverState, now int32) bool { return st.Uses > 0 && (st.Held || now-st.Ends < 0) }

// used is the state after the mover is set off at a tick, and whether it then
// sets off its own targets.
func (m *Mover) used(st MoverState, now int32, r tickRate) (_ MoverState, fires bool) {
	switch {
	case st.Removed || m.Absent || m.Kind == Fixture || m.stuck:
		return st, false
	case m.Kind == Train:
		return m.trainStarted(st, now, r), false
	case m.Moves():
		return m.doorUsed(st, now, r)
	case m.Kind == toggle:
		st.Held = !st.Held || m.once
		return st, false
	case m.Kind == counter:
		fires = st.Uses+1 == m.count
		st.Uses = min(st.Uses+1, m.count)
		return st, fires
	case m.Kind == Trigger && m.wait == 0:
		return st, true
	case m.Kind == Trigger && outward(st, now):
		return st, false
	}
	st.Uses = 1
	st.Began = now
	st.Ends = now + r.ticks(max(m.wait, 0))
	st.Held = m.wait == forever
	return st, m.Kind == Trigger
}

func (m *Mover) doorUsed(st MoverState, now int32, r tickRate) (_ MoverState, fires bool) {
	whole, progress := m.travelTicks(r), int32(m.progress(st, now, 0, r))
	switch open := outward(st, now); {
	case st.Uses == 0 && m.startsOn, open && m.toggles:
		return m.closing(st, now, progress, r), false
	case open && progress == whole && !st.Held && m.Kind != Button:
		// A player who stays near keeps it open. Putting off the end by a second at a
		// time, not by a tick, leaves little to send to the clients.
		wait := m.wait
		if m.Kind == Lift {
			wait = 1
		}
		if st.Ends-now <= r.ticks(max(wait-1, geom.Mul(wait, 0.5))) {
			st.Ends = now + max(r.ticks(wait), 2)
		}
		return st, false
	case open, m.Kind == Lift && progress > 0:
		return st, false
	}
	return m.opening(st, now, progress, r), true
}

// opening is the state of a door that is at some progress now, and on its way out.
func (m *Mover) opening(st MoverState, now, progress int32, r tickRate) MoverState {
	st.Uses = 1
	st.Began = now - progress
	st.Held = m.wait == forever || m.toggles
	st.Ends = st.Began + m.travelTicks(r) + r.ticks(max(m.wait, 0))
	return st
}

// closing is the same for a door on its way back.
func (m *Mover) closing(st MoverState, now, progress int32, r tickRate) MoverState {
	whole := m.travelTicks(r)
	st.Uses = 1
	st.Held = false
	st.Ends = now - (whole - progress)
	st.Began = st.Ends - whole
	return st
}

// stopDwell is how long a train's path stays at a stop, so that the tick at
// which it halts there need not be exact.
const stopDwell = 0.1

func (m *Mover) trainStarted(st MoverState, now int32, r tickRate) MoverState {
	if outward(st, now) {
		return st
	}
	run := st.Ends - st.Began
	at := m.lap(float64(run) / float64(r))
	toStop := math.Inf(1)
	for _, stop := range m.stops {
		if stop < at+stopDwell/2 && m.loopFrom >= 0 && stop >= m.loopFrom {
			stop += m.Seconds() - m.loopFrom
		}
		if stop >= at+stopDwell/2 {
			toStop = min(toStop, stop-at)
		}
	}
	st.Uses = 1
	st.Began = now - run
	st.Ends = now
	st.Held = math.IsInf(toStop, 1)
	if !st.Held {
		st.Ends += r.ticks(toStop)
	}
	return st
}

// blocked is the state of a mover that a player has kept from moving in this tick.
func (m *Mover) blocked(st MoverState, now int32, r tickRate) MoverState {
	st = m.settled(st, now, r)
	if m.crusher {
		st.Began, st.Ends = st.Began+1, st.Ends+1
		return st
	}
	before := m.progress(st, now-1, 0, r)
	if m.progress(st, now, 0, r) > before {
		return m.closing(st, now, int32(before), r)
	}
	return m.opening(st, now, int32(before), r)
}
