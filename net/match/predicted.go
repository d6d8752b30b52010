package match

import "github.com/lanfall-game/lanfall/net/replica"

// Predicted selects entities for [Game.Predicted]. A *replica.Type selects all of
// its own, and [PredictIf] and [Unseen] narrow that down.
type Predicted interface{ Kind() replica.Kind }

// A selection is a Predicted with its details.
type selection struct {
	kind replica.Kind
	// wanted is nil if all entities of the kind are predicted.
	wanted func(self Member, e *replica.Entity) bool
	unseen bool
}

func (s selection) Kind() replica.Kind { return s.kind }

func selectionOf(p Predicted) selection {
	if s, ok := p.(selection); ok {
		return s
	}
	return selection{kind: p.Kind()}
}

// PredictIf selects the entities of a type for which wanted is true in the newest
// snapshot, such as those that are the player's own. The rest are interpolated.
func PredictIf[T any](t *replica.Type[T], wanted func(self Member, v T) bool) Predicted {
	return selection{kind: t.Kind(), wanted: func(self Member, e *replica.Entity) bool { return wanted(self, t.Latest(e)) }}
}

// Unseen has entities predicted only for Step and Simulate to use, as obstacles
// are. They are still drawn interpolated, which is what lag compensation assumes.
func Unseen(p Predicted) Predicted {
	s := selectionOf(p)
	s.unseen = true
	return s
}

// predictedKinds is what a game predicts.
type predictedKinds struct {
	all, shown []replica.Kind
	byKind     map[replica.Kind]selection
}

func (g *Game[P, C]) predictedKinds() predictedKinds {
	kinds := predictedKinds{byKind: map[replica.Kind]selection{}}
	add := func(p Predicted) {
		s := selectionOf(p)
		if _, repeated := kinds.byKind[s.kind]; repeated {
			return
		}
		kinds.byKind[s.kind] = s
		kinds.all = append(kinds.all, s.kind)
		if !s.unseen {
			kinds.shown = append(kinds.shown, s.kind)
		}
	}
	for _, p := range g.Predicted {
		add(p)
	}
	for _, kind := range g.Projectiles {
		add(kind.Predicted())
	}
	return kinds
}
