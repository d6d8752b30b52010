package bot

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// Other is a living player.
type Other struct {
	Slot     int
	Team     entities.Team
	Pos, Vel geom.Vec
	Shielded bool
}

// Projectile is a rocket or a grenade in the air. Team is its owner's.
type Projectile struct {
	Owner    int
	Team     entities.Team
	Pos, Vel geom.Vec
}

// View is all that a Bot is told. A server fills it from its world, and a
// network client from its snapshots.
type View struct {
	Tick  int64
	Rules sim.Rules
	Slot  int
	Team  entities.Team
	Self  *entities.Player
	// Others may hold the bot itself and players behind walls: the bot works out
	// whom it can see.
	Others []Other
	// Projectiles may be left empty; the bot then does not step away from them.
	Projectiles []Projectile
	// Regrows, Flags and Movers are as in [sim.World].
	Movers  []arena.MoverState
	Regrows []int64
	Flags   [2]sim.Flag
}

// Read fills in what all bots of a world share. Call it once a tick.
func (v *View) Read(w *sim.World) {
	v.Tick = w.Tick
	v.Rules = w.Rules
	v.Regrows = w.Regrows
	v.Flags = w.Flags
	v.Movers = w.Movers()
	v.Others, v.Projectiles = v.Others[:0], v.Projectiles[:0]
	for i := range w.Projectiles {
		p := &w.Projectiles[i]
		v.Projectiles = append(v.Projectiles, Projectile{p.Owner, w.Seats[p.Owner].Team, p.Pos, p.Vel})
	}
	for slot := range w.Seats {
		if s := &w.Seats[slot]; s.Player.Status == entities.Alive {
			v.Others = append(v.Others, Other{slot, s.Team, sim.Position(&s.Player), sim.Velocity(&s.Player), s.Player.Shielded()})
		}
	}
}

// Sit makes the view that of the player in slot.
func (v *View) Sit(w *sim.World, slot int) {
	v.Slot = slot
	v.Team = w.Seats[slot].Team
	v.Self = &w.Seats[slot].Player
}

func (v *View) hostile(o *Other) bool {
	return o.Slot != v.Slot && (!v.Rules.Mode.HasTeams() || o.Team != v.Team)
}
