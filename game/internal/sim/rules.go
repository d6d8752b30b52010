package sim

import (
	"cmp"
	"fmt"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/net/wire"
)

// The limits on what a host may set.
const (
	MaxScoreLimit = 100000
	MaxTimeLimit  = 24 * time.Hour
)

// Rules are the settings of a match. They do not change while it runs, and
// clients need them to predict.
type Rules struct {
	Mode entities.Mode
	// TickRate is DefaultRate if zero; read it through Rate.
	TickRate Rate
	// Instagib gives everybody a Lance that kills with one shot and never runs
	// out, and removes all pickups.
	Instagib bool
	// Blocking makes players solid to each other, and lets a player who
	// teleports into an enemy frag them.
	Blocking bool
	// ScoreLimit and TimeLimit end the match; 0 is no limit.
	ScoreLimit int
	TimeLimit  time.Duration
	// WarmUp comes before the match and EndPause after it.
	WarmUp, EndPause time.Duration
}

// Rate is the tick rate.
func (r *Rules) Rate() Rate { return cmp.Or(r.TickRate, DefaultRate) }

// Spec describes the mode.
func (r *Rules) Spec() *ModeSpec { return &Modes[r.Mode] }

// Offers reports whether the arena's pickups of a kind are in play.
func (r *Rules) Offers(item entities.Item) bool {
	spec := r.Spec()
	return !r.Instagib && spec.Pickups && (item != entities.Overdrive || spec.PowerUp)
}

// Env returns what Step needs to play by these rules in an arena.
func (r *Rules) Env(a *arena.Arena) Env {
	return Env{Arena: a, Rate: r.Rate(), EndlessAmmo: r.Instagib, Movers: make([]arena.MoverState, len(a.Movers))}
}

// Wire carries the rules, and refuses those that cannot be played by.
func (r *Rules) Wire(c *wire.Codec) {
	wire.Uint(c, &r.Mode)
	wire.Uint(c, &r.TickRate)
	c.Bool(&r.Instagib)
	c.Bool(&r.Blocking)
	wire.Uint(c, &r.ScoreLimit)
	wire.Uint(c, &r.TimeLimit)
	wire.Uint(c, &r.WarmUp)
	wire.Uint(c, &r.EndPause)
	if r.Mode >= entities.AllModes {
		c.Fail(fmt.Errorf("there is no mode number %d", r.Mode))
	}
	if r.Rate() < MinRate || r.Rate() > MaxRate {
		c.Fail(fmt.Errorf("the tick rate is %d, and must be from %d to %d", r.TickRate, MinRate, MaxRate))
	}
}
