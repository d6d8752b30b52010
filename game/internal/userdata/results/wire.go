package results

import (
	"math"
	"time"

	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	// MaxPlayers is the most players in one result.
	MaxPlayers = 1280
	// maxText is in bytes.
	maxText = 160
	// AccuracySteps is how finely an Accuracy is kept: in tenths of a percent.
	AccuracySteps = 1000
	// lastSecond ends the year 9999, after which JSON has no form for a time.
	lastSecond = 253402300799
)

// Wire carries a result from the server to the players. Reading makes a new
// Match of m, which shares no memory with what m held before.
func (m *Match) Wire(c *wire.Codec) {
	if c.Reading() {
		*m = Match{Version: Version}
	}
	ended := max(m.Ended.Unix(), 0)
	wireID(c, &m.ID)
	wireID(c, &m.Evening)
	wire.Uint(c, &m.Number)
	wire.Uint(c, &ended)
	wire.Uint(c, &m.Seconds)
	for _, text := range []*string{&m.Server, &m.Arena, &m.Mode, &m.Winner, &m.Replay} {
		c.String(text, maxText)
	}
	c.Bool(&m.Instagib)
	c.Bool(&m.Solo)
	wire.Slice(c, &m.Teams, 2, func(c *wire.Codec, t *Team) {
		c.String(&t.Name, maxText)
		wire.Int(c, &t.Score)
	})
	wire.Slice(c, &m.Players, MaxPlayers, wirePlayer)
	if ended > lastSecond {
		c.Fail(wire.ErrRange)
	}
	if c.Reading() {
		m.Ended = time.Unix(ended, 0).UTC()
		m.Rank()
	}
}

func wirePlayer(c *wire.Codec, p *Participation) {
	wire.Bits(c, &p.ID, 64)
	c.String(&p.Name, maxText)
	c.String(&p.Team, maxText)
	for _, flag := range []*bool{&p.Bot, &p.Won, &p.Left} {
		c.Bool(flag)
	}
	wire.Uint(c, &p.Colour)
	for _, count := range []*int{&p.Score, &p.Frags, &p.Deaths, &p.Damage, &p.Shots, &p.Captures, &p.Streak, &p.Medals} {
		wire.Int(c, count)
	}
	steps := uint16(math.Round(p.Accuracy * AccuracySteps))
	wire.Bits(c, &steps, 10)
	if c.Reading() {
		p.Accuracy = min(float64(steps)/AccuracySteps, 1)
	}
}
