package client

import (
	"cmp"
	"math"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// timeWarnings are the times left at which the players are told. Zero is overtime.
var timeWarnings = [...]time.Duration{5 * time.Minute, time.Minute, 0}

// announcer tells the player of changes in the lead and of time running out. It
// watches the standings, so it needs no message from the server.
type announcer struct {
	// known is set once left and lead describe the running match.
	known bool
	left  time.Duration
	// lead is 1 while the viewer's side is ahead, 0 in a tie for first, and else -1.
	lead int
}

// review plays an effect for each thing worth announcing since the last call.
func (a *announcer) review(s *Standings, play func(scene.Effect)) {
	was := *a
	lead, playing := leadOf(s)
	*a = announcer{known: s.Phase == entities.Playing, left: s.Left, lead: lead}
	if !was.known || !a.known {
		return
	}
	for _, at := range timeWarnings {
		if s.Timed && was.left > at && s.Left <= at && (at > 0 || s.Overtime) {
			play(scene.Effect{Kind: scene.TimeWarning, Amount: int(at.Seconds())})
		}
	}
	if playing && lead != was.lead {
		play(scene.Effect{Kind: [...]scene.EffectKind{scene.LeadLost, scene.LeadTied, scene.LeadTaken}[lead+1], Own: lead >= 0})
	}
}

// leadOf compares the viewer's side with the best of the others. It reports
// false for a viewer with no side or no rival.
func leadOf(s *Standings) (lead int, playing bool) {
	var me Row
	best := math.MinInt
	for _, row := range s.Rows {
		switch {
		case row.Team == entities.Spectator:
		case row.Me:
			me = row
		default:
			best = max(best, row.Points)
		}
	}
	if !me.Me || best == math.MinInt {
		return 0, false
	}
	if s.Mode.HasTeams() {
		side := sim.Side(me.Team)
		return cmp.Compare(s.TeamPoints[side], s.TeamPoints[1-side]), true
	}
	return cmp.Compare(me.Points, best), true
}
