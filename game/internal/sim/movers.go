package sim

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/net/wire"
)

// Doors, lifts and trains follow from their state and the tick, and a player's
// own Step is what sets them off, rides them and blocks them. So a client that
// starts from the server's states predicts them as exactly as its own movement.

// crushInterval is how often a mover that keeps pressing does its damage.
const crushInterval = time.Second / 10

// Space is the arena with its movers where they are in a tick.
func (e *Env) Space(tick int64) arena.Space {
	return arena.Space{Arena: e.Arena, States: e.Movers, Tick: tick, Rate: int(e.Rate)}
}

// Movers holds the state of each of the arena's movers. The World keeps changing it.
func (w *World) Movers() []arena.MoverState { return w.env.Movers }

// Space is the arena with its movers where they are now.
func (w *World) Space() arena.Space { return w.env.Space(w.Tick) }

// Living yields the origins of the living players.
func (w *World) Living(yield func(geom.Vec) bool) {
	for _, t := range w.targets {
		if !yield(t.pos) {
			return
		}
	}
}

// rideMovers lets the movers carry or push a body, and returns the damage that they do.
func (e *Env) rideMovers(b *body, p *entities.Player) (damage int) {
	if len(e.Arena.Movers) == 0 {
		return 0
	}
	var crush arena.Crush
	b.pos, crush = b.space.Push(b.pos, b.grounded, p.Status == entities.Alive)
	if crush.Lasting && !e.Rate.every(crushInterval, p.Age) {
		return 0
	}
	return crush.Damage
}

// shootMovers sets off the buttons and doors that a shot's rays hit. It takes no
// notice of players in the way, whom a client could not predict.
func (e *Env) shootMovers(shot Shot) {
	spec := &Specs[shot.Weapon]
	for i := 0; i < spec.Pellets && !spec.Launches() && len(e.Arena.Movers) > 0; i++ {
		e.space.Shoot(shot.Eye, shot.Eye.Along(shot.Pellet(i), spec.Range))
	}
}

// wireMovers carries the movers' states, with their ticks counted from now.
func wireMovers(c *wire.Codec, states *[]arena.MoverState, now int64) {
	wire.Slice(c, states, arena.MaxMovers, func(c *wire.Codec, st *arena.MoverState) {
		used := *st != arena.MoverState{}
		if c.Bool(&used); !used {
			return
		}
		for _, tick := range [...]*int32{&st.Began, &st.Ends, &st.Next} {
			wireNear(c, tick, int32(now))
		}
		wire.Bits(c, &st.Uses, 8)
		for _, flag := range [...]*bool{&st.Held, &st.Pending, &st.Removed} {
			c.Bool(flag)
		}
	})
}
