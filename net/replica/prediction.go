package replica

import (
	"cmp"
	"slices"
)

// A Prediction runs some of a Mirror's entities ahead of the server, in a World
// of its own. For each snapshot call RollBack, run the game on World up to the
// present, and call Correct. After each further tick call Step.
type Prediction struct {
	mirror   *Mirror
	world    *World
	halfLife float64
	// loaded holds the Mirror's entities in the order of the World's first slots.
	loaded []*Entity
	// shown tells by kind whether the View draws the predicted entities.
	shown []bool
	// drawn is in the order of the World's slots, and spare is its memory for the next tick.
	drawn, spare []*predictedEntity
	// byID is working memory.
	byID map[ID]*predictedEntity
}

type predictedEntity struct {
	entity *Entity
	smoothing
}

// NewPrediction returns a Prediction with no entities. The View draws those of
// the shown kinds as predicted, and halves what is left of a correction every halfLife ticks.
func (m *Mirror) NewPrediction(shown []Kind, halfLife float64) *Prediction {
	p := &Prediction{mirror: m, halfLife: halfLife, shown: make([]bool, len(m.kinds)), byID: map[ID]*predictedEntity{}}
	p.world = newWorld(m.registry, format{kinds: m.kinds, history: 1}, 0)
	p.world.indexes = map[ID]int{}
	for _, kind := range shown {
		p.shown[kind] = true
	}
	return p
}

// World returns the predicted entities. It has no past, and what is added to it
// has an ID of its own until the server's entity takes its place.
func (p *Prediction) World() *World { return p.world }

// Empty reports whether the World has held no entity since the last RollBack began.
func (p *Prediction) Empty() bool { return p.world.predicted == 0 }

// AtRest reports whether no entity that the View draws as predicted has changed
// between the newest snapshot and the latest predicted tick. Call it right after RollBack.
func (p *Prediction) AtRest() bool {
	drawn := p.drawn
	for _, e := range p.loaded {
		if !p.shown[e.kind] {
			continue
		}
		if len(drawn) == 0 || drawn[0].entity != e || !slices.Equal(drawn[0].current, e.latest) {
			return false
		}
		drawn = drawn[1:]
	}
	return len(drawn) == 0
}

// addPredicted adds an entity to the World of a Prediction. Its ID has an index that no server uses.
func (w *World) addPredicted(kind Kind, state []int32) ID {
	if w.predicted >= MaxEntities {
		return 0
	}
	id := makeID(MaxEntities+w.predicted, 1)
	w.appendPredicted(id, kind, state)
	return id
}

func (w *World) appendPredicted(id ID, kind Kind, state []int32) {
	w.indexes[id] = w.predicted
	w.create(w.predicted, id, kind, state)
	w.predicted++
}

// isLocal reports whether an ID was made by a Prediction.
func (id ID) isLocal() bool { return id.index() >= MaxEntities }

// RollBack fills the World anew with the newest snapshot's entities of the given
// kinds, as far as wanted says so.
func (p *Prediction) RollBack(kinds []Kind, wanted func(*Entity) bool) {
	w, view := p.world, p.mirror.View()
	for _, e := range p.loaded {
		// An entity that is gone stays marked, or the View would show it again in its past.
		e.predicted = e.predicted && !e.present
	}
	p.loaded = p.loaded[:0]
	for _, kind := range kinds {
		for e := range view.newest(kind) {
			if wanted(e) {
				p.loaded = append(p.loaded, e)
			}
		}
	}
	// A game's loops must meet the entities in the same order as on the server.
	slices.SortFunc(p.loaded, func(a, b *Entity) int { return cmp.Compare(a.id.index(), b.id.index()) })

	clear(w.ids[:w.predicted])
	clear(w.indexes)
	for kind := range w.ofKind {
		clear(w.ofKind[kind])
	}
	w.predicted = 0
	for _, e := range p.loaded {
		e.predicted = p.shown[e.kind]
		w.appendPredicted(e.id, e.kind, e.latest)
	}
}

// Step takes the World as it is after one more tick.
func (p *Prediction) Step() {
	p.follow(false, func(s *smoothing, state []int32) { s.step(state) })
}

// Correct takes the World as it is after a RollBack and the ticks since, when
// part of the latest has passed. It reports as [Smoother.Correct] does.
func (p *Prediction) Correct(part float64) (moved bool) {
	p.follow(true, func(s *smoothing, state []int32) { moved = s.correct(state, part) || moved })
	return moved
}

// follow pairs the World's entities with what was drawn of them, and calls update for each pair.
func (p *Prediction) follow(rolledBack bool, update func(s *smoothing, state []int32)) {
	w, before := p.world, p.drawn
	clear(p.byID)
	for _, d := range before {
		if !rolledBack || !d.entity.id.isLocal() {
			p.byID[d.entity.id] = d
		}
	}
	next := p.spare[:0]
	for index := w.predicted - 1; index >= 0; index-- {
		id, e := w.ids[index], &w.entities[index]
		if id == 0 || !p.shown[e.kind] {
			continue
		}
		state, d := w.state(e, 0), p.byID[id]
		if d == nil && rolledBack {
			d = takeLastLocal(before, e.kind)
		}
		if d == nil {
			d = &predictedEntity{smoothing: newSmoothing(w.kinds[e.kind].fields, state, p.halfLife)}
		} else {
			update(&d.smoothing, state)
		}
		if index < len(p.loaded) {
			d.entity = p.loaded[index]
		} else if d.entity == nil || d.entity.id != id {
			d.entity = &Entity{mirror: p.mirror, id: id, kind: e.kind, latest: slices.Clone(state), present: true}
		}
		next = append(next, d)
	}
	slices.Reverse(next)
	p.drawn, p.spare = next, before
}

// takeLastLocal removes from a list the newest entity of a kind that the client
// added itself. After a rollback it has another ID, its own or the server's, so
// only the order tells which it is.
func takeLastLocal(list []*predictedEntity, kind Kind) *predictedEntity {
	for i, d := range slices.Backward(list) {
		if d != nil && d.entity.kind == kind && d.entity.id.isLocal() {
			list[i] = nil
			return d
		}
	}
	return nil
}
