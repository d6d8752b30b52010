package spectate

import (
	"maps"
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

const (
	// The automatic camera stays with a player for shortestShot seconds, unless
	// they die, and prefers another after longestShot.
	shortestShot, longestShot = 4, 20
	// afterDeath is how many seconds it goes on showing a death.
	afterDeath = 1.2
	// actionHalfLife is the seconds in which firing and being hit count for half as much.
	actionHalfLife = 2
)

// A director chooses whom the automatic camera follows.
type director struct {
	// action measures how much each player has fought lately, by ID.
	action map[int]float64
	// time is the scene's, so that a pause cuts to nobody else. cutAt is when the
	// present player was chosen, and aliveAt when they were last seen alive.
	time, cutAt, aliveAt float64
}

func (d *director) observe(s *scene.Scene) {
	if d.action == nil || s.Time < d.time {
		*d = director{action: map[int]float64{}, time: s.Time, cutAt: s.Time, aliveAt: s.Time}
	}
	fade := math.Pow(0.5, (s.Time-d.time)/actionHalfLife)
	d.time = s.Time
	for id := range d.action {
		d.action[id] *= fade
	}
	maps.DeleteFunc(d.action, func(_ int, action float64) bool { return action < 0.01 })
	for _, e := range s.Effects {
		// The cap keeps a rapid weapon from counting for more than a slow one.
		if e.Kind == scene.Fire || e.Kind == scene.Wound {
			d.action[e.Player] = min(d.action[e.Player]+1, 3)
		}
	}
}

// interest is how much a player is worth watching.
func (d *director) interest(p scene.Figure, flags []scene.Flag) float64 {
	if p.Dead {
		return -1
	}
	interest := d.action[p.ID]
	if p.Powered {
		interest += 2
	}
	if slices.ContainsFunc(flags, func(f scene.Flag) bool { return f.Carried && f.Pos == p.Pos }) {
		interest += 6
	}
	return interest
}

// pick returns the index of the player to follow.
func (d *director) pick(players []scene.Figure, flags []scene.Flag, followed int) int {
	present := slices.IndexFunc(players, func(p scene.Figure) bool { return p.ID == followed })
	toBeat := math.Inf(-1)
	if present >= 0 {
		// Another must be clearly better, or the picture would cut back and forth.
		const margin = 1.5
		switch p, shot := players[present], d.time-d.cutAt; {
		case p.Dead && d.time-d.aliveAt < afterDeath:
			return present
		case p.Dead:
			toBeat = -1
		case shot < shortestShot:
			d.aliveAt = d.time
			return present
		case shot < longestShot:
			d.aliveAt, toBeat = d.time, d.interest(p, flags)+margin
		default:
			d.aliveAt, toBeat = d.time, d.interest(p, flags)-0.5
		}
	}
	best := present
	for i, p := range players {
		if interest := d.interest(p, flags); i != present && interest > toBeat {
			best, toBeat = i, interest
		}
	}
	if best != present {
		d.cutAt, d.aliveAt = d.time, d.time
	}
	return best
}
