package server

import (
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
)

// The scores are copied into package match's Tally, which keeps them for somebody
// who leaves and for the next host. teamsKey is the row of the teams' points.
const teamsKey = 1

// counted lists the numbers of a seat that the Tally keeps, in the order of their Counts.
func counted(seat *sim.Seat) [8]*int {
	s := &seat.Stats
	return [...]*int{&seat.Points, &seat.Deaths, &s.Frags, &s.Damage, &s.Shots, &s.Hits, &s.Captures, &s.Medals}
}

func setCounts(seat *sim.Seat, counts match.Counts) {
	for i, count := range counted(seat) {
		*count = int(counts[i])
	}
}

// countsOf is a member's row of the Tally, as of now.
func (c *common) countsOf(m *member) (counts match.Counts) {
	if !m.seated {
		return c.net.Tally().Get(m.Key)
	}
	for i, count := range counted(c.seatOf(m)) {
		counts[i] = int32(*count)
	}
	return counts
}

func (c *common) writeScore(m *member) { c.net.Tally().Set(m.Key, c.countsOf(m)) }

func (c *common) readScore(m *member) { setCounts(c.seatOf(m), c.net.Tally().Get(m.Key)) }

func (c *common) writeScores() {
	for m := range c.all {
		c.writeScore(m)
	}
	c.net.Tally().Set(teamsKey, match.Counts{int32(c.world.TeamPoints[0]), int32(c.world.TeamPoints[1])})
}

func (c *common) readScores() {
	for m := range c.seated {
		c.readScore(m)
	}
	points := c.net.Tally().Get(teamsKey)
	c.world.TeamPoints = [2]int{int(points[0]), int(points[1])}
}
