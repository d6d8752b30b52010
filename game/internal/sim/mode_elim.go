package sim

import (
	"cmp"
	"time"

	"github.com/lanfall-game/lanfall/entities"
)

const (
	roundCountdown = 3 * time.Second
	// roundLimit stops a last survivor from hiding for ever.
	roundLimit  = 90 * time.Second
	roundPause  = 3 * time.Second
	roundArmour = 100
)

// EliminationRound is the state of a match that is played in rounds.
type EliminationRound struct {
	// Number starts at 1, and is 0 in the warm-up.
	Number int
	Stage  entities.RoundStage
	// Ends is the tick at which the stage ends at the latest.
	Ends int64
}

// elimination gives each player one life a round. The team with the last
// survivor scores.
type elimination struct{ deathmatch }

func (elimination) canStart(w *World) bool {
	return w.TeamSize(entities.Orange) > 0 && w.TeamSize(entities.Blue) > 0
}

func (m elimination) entered(w *World) {
	switch w.Phase {
	case entities.WarmUp:
		w.Round = EliminationRound{}
	case entities.Playing:
		w.Round.Number = 1
		m.begin(w, entities.RoundCountdown, roundCountdown)
	}
}

func (elimination) begin(w *World, stage entities.RoundStage, length time.Duration) {
	w.Round.Stage, w.Round.Ends = stage, w.Tick+w.env.Rate.Ticks(length)
}

func (elimination) maySpawn(w *World) bool { return w.Round.Stage == entities.RoundCountdown }

func (elimination) spawned(w *World, slot int) {
	p := &w.Seats[slot].Player
	if !w.Rules.Instagib {
		giveAllWeapons(p)
		p.Armour = roundArmour
	}
	if w.Phase == entities.Playing {
		// The player's own timer holds fire, so prediction needs to know nothing of rounds.
		p.ReadyAt = p.Age + int32(w.Round.Ends-w.Tick)
		p.ShieldedUntil = p.ReadyAt
	}
}

func (m elimination) endTick(w *World) {
	if w.Phase != entities.Playing {
		return
	}
	timeUp := w.Tick >= w.Round.Ends
	switch w.Round.Stage {
	case entities.RoundCountdown:
		if timeUp {
			m.begin(w, entities.RoundFight, roundLimit)
			w.Events = append(w.Events, Event{Kind: RoundBegan, Slot: Nobody})
		}
	case entities.RoundFight:
		m.judgeRound(w, timeUp)
	case entities.RoundOver:
		if timeUp && m.canStart(w) {
			w.Round.Number++
			m.begin(w, entities.RoundCountdown, roundCountdown)
			w.stopAll()
			w.spawnAll()
		}
	}
}

// judgeRound ends the round when a team is dead or the time is up. The team
// with more survivors wins, or else the one with more health and armour.
func (m elimination) judgeRound(w *World, timeUp bool) {
	var alive, strength [2]int
	for _, t := range w.targets {
		s := &w.Seats[t.slot]
		alive[Side(s.Team)]++
		strength[Side(s.Team)] += int(s.Player.Health) + int(s.Player.Armour)
	}
	if alive[0] > 0 && alive[1] > 0 && !timeUp {
		return
	}
	winner := entities.Free
	if lead := cmp.Or(alive[0]-alive[1], strength[0]-strength[1]); lead != 0 {
		winner = entities.Orange
		if lead < 0 {
			winner = entities.Blue
		}
		w.TeamPoints[Side(winner)]++
	}
	m.begin(w, entities.RoundOver, roundPause)
	w.Events = append(w.Events, Event{Kind: RoundEnded, Slot: Nobody, Team: winner})
}
