package match

import (
	"fmt"
	"iter"
	"reflect"

	"github.com/lanfall-game/lanfall/net/replica"
)

// This file uses only names that the package exports, so a game can write its own variant.

// A Projectile is something that a player's command has launched.
type Projectile[S any] struct {
	State S
	// Owner is the ID of the player who launched it.
	Owner int
}

// Projectiles is a type of entity that Step can launch. The shooter's own are
// predicted, and so seen at once. They move once a tick, before each Update, where
// the game finds them with All, judges their hits and removes them. Those of a
// player who leaves are removed.
type Projectiles[S any] struct {
	*replica.Type[Projectile[S]]
	move func(t Tick, state S) (next S, flying bool)
}

// A ProjectileType is any [Projectiles], for the list in a Game.
type ProjectileType interface {
	// Predicted selects the projectiles that a client runs ahead.
	Predicted() Predicted
	// Move advances the projectiles by a tick, on either side.
	Move(t Tick)
	// Tend runs on the server before the snapshots, and when a player has left.
	Tend(s *Server)
}

// DefineProjectiles is [replica.Define] for projectiles. move advances one by a
// tick, and reports whether it flies on. Like Step it runs on both sides.
func DefineProjectiles[S any](r *replica.Registry, layout func(*replica.Layout, *S), move func(t Tick, state S) (next S, flying bool)) *Projectiles[S] {
	return &Projectiles[S]{move: move, Type: replica.Define(r, func(l *replica.Layout, p *Projectile[S]) {
		layout(l, &p.State)
		l.Rarely(func() { replica.Int(l, &p.Owner, 0, MaxPlayers-1) })
	})}
}

// Launch starts a projectile. Call it from Step, with Step's Tick.
func (k *Projectiles[S]) Launch(t Tick, state S) {
	if !t.Predicts(k.Kind()) {
		panic(fmt.Sprintf("match: cannot launch %v: list it in Game.Projectiles, and pass the Tick that Step was given", reflect.TypeFor[S]()))
	}
	k.Add(t.World, Projectile[S]{state, t.Player})
}

// Predicted selects the player's own projectiles.
func (k *Projectiles[S]) Predicted() Predicted {
	return PredictIf(k.Type, func(self Member, p Projectile[S]) bool { return p.Owner == self.ID })
}

// Move advances the projectiles by a tick, and removes those that fly no further.
func (k *Projectiles[S]) Move(t Tick) {
	for id, p := range k.All(t.World) {
		var flying bool
		p.State, flying = k.move(t, p.State)
		k.Set(t.World, id, p)
		if !flying {
			t.World.Remove(id)
		}
	}
}

// Tend has each projectile sent to its owner, whose prediction would lose it
// otherwise. It removes those whose owner has left, before a newcomer gets the same ID.
func (k *Projectiles[S]) Tend(s *Server) {
	for id, p := range k.All(s.World()) {
		if owner := s.Player(p.Owner); owner == nil {
			s.World().Remove(id)
		} else if feed := owner.Feed(); feed != nil {
			feed.Show(id, replica.Always-1)
		}
	}
}

// DrawnProjectiles yields the projectiles that a client should draw: the
// player's own as predicted, and the others as interpolated.
func DrawnProjectiles[S any, P comparable, C any](c *Client[P, C], k *Projectiles[S]) iter.Seq[Projectile[S]] {
	return func(yield func(Projectile[S]) bool) {
		for _, p := range k.Drawn(c.View()) {
			if !yield(p) {
				return
			}
		}
	}
}
