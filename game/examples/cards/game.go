package main

import (
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A Move plays a card, or draws one. Its reply is the Move that was made.
type Move struct {
	Card Card
	Draw bool
}

func (m *Move) Wire(c *wire.Codec) {
	wire.Uint(c, &m.Card)
	c.Bool(&m.Draw)
}

var (
	schema replica.Registry
	seats  = replica.Define(&schema, func(l *replica.Layout, s *Seat) {
		replica.Int(l, &s.Count, 0, maxHand)
		l.OwnerOf(&s.Player, func() { replica.List(l, &s.Hand, maxHand, layOutCard) })
	})
	tables = replica.Define(&schema, func(l *replica.Layout, t *Table) {
		layOutCard(l, &t.Top)
		l.Key(&t.Turn)
		l.String(&t.News, 200)
	})
	move = match.DefineCall[Move, Move]()
)

func layOutCard(l *replica.Layout, c *Card) { replica.Int(l, c, 0, deckSize-1) }

var game = match.Game[match.None, match.None]{
	Name: "Cards", TickRate: 20, Schema: &schema, Messages: move.Register,
	Rules: func(s *match.Server) match.Rules[match.None, match.None] {
		d := dealer{s}
		move.Handle(s, d.move)
		return match.Rules[match.None, match.None]{
			Start: d.start, Joined: d.seat, Left: d.unseat,
			Save: func() []byte { return nil }, Restore: d.restore,
		}
	},
}
