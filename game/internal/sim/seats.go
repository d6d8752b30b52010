package sim

import (
	"math"

	"github.com/lanfall-game/lanfall/entities"
)

// MaxSeats is how many players, bots and spectators a World holds.
const MaxSeats = entities.MaxSlots

// Nobody stands for a slot where there is none.
const Nobody = entities.Nobody

// MaxHandicap is the largest Seat.Handicap.
const MaxHandicap = 90

// longAgo is the tick of something that has not happened.
const longAgo = math.MinInt32

// Seat is one player's place in a World.
type Seat struct {
	Taken bool
	// Bot is set for a player who gives way to people in a duel's queue.
	Bot bool
	// Away is set for a player whose place is held, and who is out of the arena meanwhile; see [World.SetAway].
	Away bool
	// Handicap is the percentage that is taken off the damage which the player deals.
	Handicap uint8
	Team     entities.Team
	Player   entities.Player
	// Yaw and Pitch are where the player last looked.
	Yaw            uint16
	Pitch          int16
	Points, Deaths int
	Stats          Stats
	// Shots and Wounds count events, and Dealt and Suffered add up damage. They
	// wrap around; clients watch them change, so a lost snapshot loses no effect.
	Shots, Wounds   uint8
	Dealt, Suffered uint16
	// Threat is the yaw towards whatever hurt last, in 256ths of a circle.
	Threat uint8

	// commandYaw is the yaw of the last command, before the player's Turn.
	commandYaw uint16
	diedAt     int64
	// attacker is who last hurt the player, and gets the frag for a fall soon after.
	attacker   int
	attackedAt int64
	// quickFrags counts frags in quick succession, the last of them at fraggedAt.
	quickFrags int
	fraggedAt  int64
	// target is the seat's place in World.targets while alive.
	target int
}

// Playing reports whether somebody has the seat and is not a spectator.
func (s *Seat) Playing() bool { return s.Taken && s.Team != entities.Spectator }

// Seats are a World's seats, indexed by slot.
type Seats []Seat

func (seats Seats) taken(slot int) bool { return slot >= 0 && slot < len(seats) && seats[slot].Taken }

func (seats Seats) anyPlaying() bool {
	for i := range seats {
		if seats[i].Playing() {
			return true
		}
	}
	return false
}

// best returns the player with the most points, and whether another has as many.
func (seats Seats) best() (slot int, tied bool) {
	slot = Nobody
	for i := range seats {
		switch s := &seats[i]; {
		case !s.Playing():
		case slot == Nobody || s.Points > seats[slot].Points:
			slot, tied = i, false
		case s.Points == seats[slot].Points:
			tied = true
		}
	}
	return slot, tied
}

// Side is a team's index in TeamPoints and Flags.
func Side(t entities.Team) int { return int(t-entities.Orange) & 1 }

// Rival is the other team.
func Rival(t entities.Team) entities.Team { return entities.Orange + entities.Blue - t }

// Join seats a player in a free slot below MaxSeats. The team is a wish: in a
// team mode Free means the weaker team, and otherwise any team means Free. In a
// duel the player joins the queue, and may have to watch.
func (w *World) Join(slot int, team entities.Team) { w.seat(slot, team, false) }

// JoinBot is Join for a bot.
func (w *World) JoinBot(slot int, team entities.Team) { w.seat(slot, team, true) }

func (w *World) seat(slot int, team entities.Team, bot bool) {
	w.take(slot, bot)
	w.place(slot, w.mode.admit(w, slot, team))
}

func (w *World) take(slot int, bot bool) {
	for len(w.Seats) <= slot {
		w.Seats = append(w.Seats, Seat{})
	}
	w.Seats[slot] = Seat{Taken: true, Bot: bot, Team: entities.Spectator, attacker: Nobody, diedAt: longAgo}
}

// SetAway takes a player out of the arena, with no death, or brings the player back.
// The score, the team and the place in the queue stay.
func (w *World) SetAway(slot int, away bool) {
	s := &w.Seats[slot]
	s.Away = away
	if s.Playing() {
		w.place(slot, s.Team)
	}
}

// Leave frees a slot, and its place in the Queue if it was never seated.
func (w *World) Leave(slot int) {
	w.Queue = without(w.Queue, slot)
	if !w.Seats.taken(slot) {
		return
	}
	w.setStatus(slot, entities.Still)
	w.removeProjectiles(slot)
	w.Seats[slot] = Seat{}
	for i := range w.Seats {
		if s := &w.Seats[i]; s.Taken && s.attacker == slot {
			s.attacker = Nobody
		}
	}
}

// SetTeam grants a player's own wish for a team, as Join reads it. Leaving a
// fight that way counts as a death, with the usual wait before the next life.
func (w *World) SetTeam(slot int, team entities.Team) {
	s := &w.Seats[slot]
	// Free asks for any team, and a player who has one keeps it.
	if team == entities.Free && s.Playing() {
		return
	}
	if team = w.mode.admit(w, slot, team); team == s.Team {
		return
	}
	if s.Player.Status == entities.Alive && w.Phase == entities.Playing {
		w.kill(slot, hit{by: Nobody, cause: ByLeaving})
	}
	w.place(slot, team)
}

// Move puts a player on a team for the server's own reasons, such as balance.
// It starts a new life if the mode allows one, and costs the player nothing.
func (w *World) Move(slot int, team entities.Team) {
	s := &w.Seats[slot]
	w.setStatus(slot, entities.Still)
	if w.Rules.Mode.HasTeams() {
		// The player does not count when the weaker team is chosen.
		s.Team = entities.Spectator
	}
	s.diedAt = longAgo
	w.place(slot, w.mode.admit(w, slot, team))
}

// place puts a player on a team that the mode has agreed to.
func (w *World) place(slot int, team entities.Team) {
	s := &w.Seats[slot]
	wasDead := s.Player.Status == entities.Dead
	w.setStatus(slot, entities.Still)
	w.removeProjectiles(slot)
	s.Team = team
	mustWait := w.Tick-s.diedAt < w.env.Rate.Ticks(RespawnDelay) || !w.maySpawn()
	if !s.Playing() || s.Away || w.Phase != entities.Playing || !mustWait {
		w.spawn(slot)
		return
	}
	if !wasDead {
		s.Player.Pos, s.Player.Vel = Fix(w.chooseSpawn(slot).Pos, entities.PosScale), entities.Fixed{}
	}
	s.Player.Health = 0
	w.setStatus(slot, entities.Dead)
}

// TeamSize counts a team's players.
func (w *World) TeamSize(team entities.Team) (n int) {
	for i := range w.Seats {
		if w.Seats[i].Taken && w.Seats[i].Team == team {
			n++
		}
	}
	return n
}

// Mates reports whether two different slots play on one team.
func (w *World) Mates(a, b int) bool {
	return a != b && w.Rules.Mode.HasTeams() && w.Seats[a].Team == w.Seats[b].Team
}
