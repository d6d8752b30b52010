package tournament

import (
	"unicode/utf8"

	"github.com/lanfall-game/lanfall/net/wire"
)

// maxName is in characters, and no less than a player's name may have.
const maxName = 32

// Wire carries the entrants and the results. The reader draws up the same duels
// itself, so what it gets is always a tournament that could have been played.
func (t *Tournament) Wire(c *wire.Codec) {
	if c.Reading() {
		*t = Tournament{}
	}
	wire.Bits(c, &t.Format, 8)
	if t.Format == Off {
		return
	}
	wire.Slice(c, &t.Entrants, MaxEntrants, wireEntrant)
	if c.Reading() {
		drawn, err := New(t.Format, t.Entrants)
		if err != nil || t.Format > League {
			*t = Tournament{}
			c.Fail(wire.ErrRange)
			return
		}
		*t = drawn
	}
	for i := range t.Duels {
		if t.Duels[i].Number > 0 {
			t.wireResult(c, i)
		}
	}
}

func wireEntrant(c *wire.Codec, e *Entrant) {
	wire.Bits(c, &e.Key, 64)
	c.String(&e.Name, maxName*utf8.UTFMax)
	if c.Reading() {
		e.Name = wire.Clean(e.Name, maxName)
	}
}

func (t *Tournament) wireResult(c *wire.Codec, duel int) {
	d := t.Duels[duel]
	decided := d.Winner != None
	c.Bool(&decided)
	if !decided {
		return
	}
	secondWon := d.Winner == d.Sides[1]
	c.Bool(&secondWon)
	c.Bool(&d.Awarded)
	wire.Int(c, &d.Score[0])
	wire.Int(c, &d.Score[1])
	if !c.Reading() {
		return
	}
	if !d.Due() {
		c.Fail(wire.ErrRange)
		return
	}
	d.Winner = d.Sides[0]
	if secondWon {
		d.Winner = d.Sides[1]
	}
	t.Duels[duel] = d
	t.advance()
}
