package match

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/predict"
	"github.com/lanfall-game/lanfall/net/replica"
)

// A Projectile is something that a player's command has launched.
type Projectile[S any] struct {
	State S
	// Owner is the ID of the player who launched it.
	Owner int
	// command lets the owner's client tell which of its predicted projectiles this is.
	command predict.Seq
}

// Projectiles is a type of entity that Step can launch. The shooter sees their
// own at once, without waiting for the server. On the server they move by its
// clock, before each Update, where the game finds them with All, judges their
// hits and removes them.
type Projectiles[S any] struct {
	*replica.Type[Projectile[S]]
	move func(t Tick, state S) (next S, flying bool)
}

// A ProjectileType is any [Projectiles], for the list in a Game.
type ProjectileType interface {
	moveAll(w *replica.World, t Tick)
	newPredicted() predictedSet
}

// DefineProjectiles is [replica.Define] for projectiles. move advances one by a
// tick, and reports whether it flies on. Like Step it runs on both sides.
func DefineProjectiles[S any](r *replica.Registry, layout func(*replica.Layout, *S), move func(t Tick, state S) (next S, flying bool)) *Projectiles[S] {
	return &Projectiles[S]{move: move, Type: replica.Define(r, func(l *replica.Layout, p *Projectile[S]) {
		layout(l, &p.State)
		l.Rarely(func() {
			replica.Int(l, &p.Owner, 0, maxPlayers-1)
			replica.Bits(l, &p.command, 16)
		})
	})}
}

// A launcher is where a command's projectiles go: on the server into the world,
// and on a client into its predicted sets.
type launcher struct {
	types   []ProjectileType
	command predict.Seq

	world *replica.World
	owner *Player

	predicted []predictedSet
}

// Launch starts a projectile. Call it from Step, with Step's Tick.
func (k *Projectiles[S]) Launch(t Tick, state S) {
	l := t.launcher
	if l == nil || !slices.Contains(l.types, ProjectileType(k)) {
		panic(fmt.Sprintf("match: cannot launch %v: list it in Game.Projectiles, and pass the Tick that Step was given", reflect.TypeFor[S]()))
	}
	switch {
	case l.world != nil:
		id := k.Add(l.world, Projectile[S]{state, l.owner.ID, l.command})
		if feed := l.owner.Feed(); feed != nil {
			feed.Show(id, replica.Always-1)
		}
	case !t.Replayed:
		set, launched := k.predictedIn(l), k.Round(Projectile[S]{State: state, command: l.command})
		set.flights = append(set.flights, &flight[S]{Projectile: launched, smoother: k.NewSmoother(launched, 1)})
	}
}

func (k *Projectiles[S]) predictedIn(l *launcher) *predictedProjectiles[S] {
	return l.predicted[slices.Index(l.types, ProjectileType(k))].(*predictedProjectiles[S])
}

func (k *Projectiles[S]) moveAll(w *replica.World, t Tick) {
	for id, p := range k.All(w) {
		var flying bool
		p.State, flying = k.move(t, p.State)
		if flying {
			k.Set(w, id, p)
		} else {
			w.Remove(id)
		}
	}
}

// DrawnProjectiles yields the projectiles that a client should draw: the
// player's own as predicted, and the others as its View shows them.
func DrawnProjectiles[S any, P comparable, C any](c *Client[P, C], k *Projectiles[S]) iter.Seq[Projectile[S]] {
	return func(yield func(Projectile[S]) bool) {
		if c.stage != Playing {
			return
		}
		var own []*flight[S]
		if c.Techniques.Prediction {
			own = k.predictedIn(&c.play.launcher).flights
		}
		for _, f := range own {
			p := f.smoother.At(c.Timing().Phase)
			p.Owner = c.members.self
			if !f.landed && !yield(p) {
				return
			}
		}
		for e, p := range k.Drawn(c.View()) {
			isPredicted := slices.ContainsFunc(own, func(f *flight[S]) bool { return f.entity == e })
			if !isPredicted && !yield(p) {
				return
			}
		}
	}
}

// A predictedSet holds a client's own projectiles of one type.
type predictedSet interface {
	move(t Tick)
	reconcile(view *replica.View, self int, confirmed predict.Seq, rate tickRate)
}

type predictedProjectiles[S any] struct {
	kind    *Projectiles[S]
	flights []*flight[S]
}

// A flight is one predicted projectile. It is kept for a second after it has landed,
// because the View still shows the copy from the server, which it hides.
type flight[S any] struct {
	Projectile[S]
	smoother *replica.Smoother[Projectile[S]]
	// entity is the server's copy, once it has arrived.
	entity *replica.Entity
	landed bool
	// removedAt is the moment that was drawn when the server removed its copy.
	removedAt float64
}

func (k *Projectiles[S]) newPredicted() predictedSet { return &predictedProjectiles[S]{kind: k} }

func (set *predictedProjectiles[S]) move(t Tick) {
	for _, f := range set.flights {
		if !f.landed {
			next, flying := set.kind.move(t, f.State)
			f.Projectile, f.landed = set.kind.Round(Projectile[S]{State: next, command: f.command}), !flying
			f.smoother.Step(f.Projectile)
		}
	}
}

// reconcile ends the projectiles that the server has removed, or never launched.
func (set *predictedProjectiles[S]) reconcile(view *replica.View, self int, confirmed predict.Seq, rate tickRate) {
	if len(set.flights) == 0 {
		return
	}
	for e := range set.kind.Newest(view) {
		p := set.kind.Latest(e)
		i := slices.IndexFunc(set.flights, func(f *flight[S]) bool { return f.entity == e || f.entity == nil && f.command == p.command })
		if p.Owner == self && i >= 0 && !slices.ContainsFunc(set.flights, func(f *flight[S]) bool { return f.entity == e }) {
			set.flights[i].entity = e
		}
	}
	// The server's copy may wait a moment for room in a snapshot.
	const patience = 100 * time.Millisecond
	set.flights = slices.DeleteFunc(set.flights, func(f *flight[S]) bool {
		switch {
		case f.entity == nil:
			return int64(int16(confirmed-f.command)) > rate.ticks(patience)
		case f.entity.Present():
			return false
		case f.removedAt == 0:
			f.landed, f.removedAt = true, view.Moment()
		}
		return view.Moment() > f.removedAt+float64(rate)
	})
}
