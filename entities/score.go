package entities

import "github.com/lanfall-game/lanfall/net/replica"

// Score is a player's line on the scoreboard.
type Score struct {
	Slot           int
	Team           Team
	Points, Deaths int
	// Ping is the round trip in milliseconds.
	Ping int
	// Queued is the player's place in a duel's queue, from 1, or 0.
	Queued int
	// Ready is set in a warm-up for a player who is ready, and Eliminated for one who is dead until the next round.
	Ready, Eliminated bool
	// Idle is set for a player who watches until they press a key, and Away for one whose connection is lost.
	Idle, Away bool
	// Handicap is the percentage that is taken off the damage which the player deals.
	Handicap uint8
}

// Scores are sent to everybody, when there is room.
var Scores = replica.Define(&schema, func(l *replica.Layout, s *Score) {
	const mostPoints, longestPing = 1<<19 - 1, 4000
	l.Weight(1)
	l.Interval(4)
	replica.Int(l, &s.Points, -mostPoints, mostPoints)
	replica.Int(l, &s.Deaths, 0, mostPoints)
	replica.Int(l, &s.Ping, 0, longestPing).Typical(2)
	l.Rarely(func() {
		slot(l, &s.Slot)
		team(l, &s.Team)
		replica.Int(l, &s.Queued, 0, MaxSlots)
		l.Bool(&s.Ready)
		l.Bool(&s.Eliminated)
		l.Bool(&s.Idle)
		l.Bool(&s.Away)
		replica.Int(l, &s.Handicap, 0, 100).Typical(0)
	})
})
