package server

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
)

// The weights decide what waits when a snapshot is full.
const (
	matchWeight   = 40
	missileWeight = 40
	gapWeight     = 6
	noiseWeight   = 3
	tableWeight   = 1
)

// stage is the match as entities, ready to be sent.
type stage struct {
	*replica.World
	matchID replica.ID
	flagIDs []replica.ID
	things  []thing
	// moved lists the members that were put somewhere else in this tick, and
	// untested those whose sight from the new place is yet to be worked out.
	moved, untested []*member

	// The records are kept here so that packing them does not allocate.
	packer   entities.Packer
	self     entities.Self
	figure   entities.Figure
	missile  entities.Missile
	noise    entities.Noise
	vitals   entities.Vitals
	score    entities.Score
	flag     entities.Flag
	state    entities.Match
	snapshot proto.Snapshot
}

// cast is the entities of one member.
type cast struct {
	self, figure, noise, vitals, score replica.ID
	missiles                           [entities.MaxRockets]replica.ID

	// pos, life, warps and shots are as last published; bornAt and shotAt are the
	// ticks when life and shots changed.
	pos                geom.Vec
	life, warps, shots uint8
	bornAt, shotAt     int64
	outlook            outlook
	// sightings is indexed by the slots below the member's own.
	sightings []sighting
}

// thing is a short-lived entity at a place: a missile, or the gap of a pickup.
type thing struct {
	id           replica.ID
	projectile   sim.ProjectileID
	weight       uint8
	from, to     geom.Vec
	since, until int64
	// wall is what last hid it from somebody.
	wall arena.Wall
}

func (s *stage) add(r entities.Record) replica.ID { return s.Add(r.Kind(), s.packer.Pack(r)) }

func (s *stage) set(id replica.ID, r entities.Record) { s.Set(id, s.packer.Pack(r)) }

func (w *world) setStage(tick int64) {
	w.stage = stage{World: replica.NewWorld(entities.Schema(), tick)}
	w.stage.matchID = w.stage.add(&entities.Match{})
	if w.match.HasFlags() {
		for range w.match.Flags {
			w.stage.flagIDs = append(w.stage.flagIDs, w.stage.add(&entities.Flag{}))
		}
	}
}

// seated yields the members who are in the match.
func (w *world) seated(yield func(*member) bool) {
	for _, m := range w.members {
		if m != nil && m.seated && !yield(m) {
			return
		}
	}
}

// viewers yields the people who are sent snapshots.
func (w *world) viewers(yield func(*member) bool) {
	for _, m := range w.members {
		if m != nil && m.person != nil && m.seated && !yield(m) {
			return
		}
	}
}

// enterStage makes a newly seated member's entities.
func (w *world) enterStage(m *member) {
	s := &w.stage
	m.cast = cast{
		figure: s.add(&entities.Figure{}), noise: s.add(&entities.Noise{}),
		vitals: s.add(&entities.Vitals{}), score: s.add(&entities.Score{}),
		life: w.match.Seats[m.Slot].Player.Life - 1, shotAt: -1, sightings: make([]sighting, m.Slot),
	}
	for viewer := range w.viewers {
		viewer.feed.Show(m.cast.score, tableWeight)
	}
	if m.person == nil {
		return
	}
	m.cast.self = s.add(&entities.Self{})
	m.feed.Show(m.cast.self, replica.Always)
	m.feed.Show(s.matchID, matchWeight)
	for _, id := range s.flagIDs {
		m.feed.Show(id, matchWeight)
	}
	for other := range w.seated {
		m.feed.Show(other.cast.score, tableWeight)
	}
}

func (w *world) leaveStage(m *member) {
	c := &m.cast
	for _, id := range append(c.missiles[:], c.self, c.figure, c.noise, c.vitals, c.score) {
		w.stage.Remove(id)
	}
}
