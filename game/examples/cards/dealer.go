package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
)

const deckSize, firstHand, maxHand = 52, 5, 20

// A Card is one of an endless supply of decks.
type Card int

func (c Card) rank() int { return int(c) % 13 }
func (c Card) suit() int { return int(c) / 13 }

func (c Card) String() string {
	return []string{"2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"}[c.rank()] + []string{"♣", "♦", "♥", "♠"}[c.suit()%4]
}

// fits reports whether a card may go on top of another. An eight goes on anything.
func (c Card) fits(top Card) bool {
	const eight = 6
	return c.rank() == top.rank() || c.suit() == top.suit() || c.rank() == eight
}

type (
	// A Seat's Hand is sent to its Player alone. Everybody sees the Count.
	Seat struct {
		Player uint64
		Count  int
		Hand   []Card
	}
	Table struct {
		Top  Card
		Turn uint64
		News string
	}
)

// A dealer runs the game on the server.
type dealer struct{ *match.Server }

func (d dealer) start() { tables.Add(d.World(), Table{Top: rand.N[Card](deckSize)}) }

func (d dealer) table() (id replica.ID, table Table) {
	for id, table = range tables.All(d.World()) {
	}
	return id, table
}

func (d dealer) seatOf(p *match.Player) (replica.ID, Seat) {
	for id, seat := range seats.All(d.World()) {
		if seat.Player == p.Key {
			return id, seat
		}
	}
	return 0, Seat{}
}

// fill deals a seat cards until it has count of them.
func (d dealer) fill(id replica.ID, seat Seat, count int) {
	for len(seat.Hand) < count {
		seat.Hand = append(seat.Hand, rand.N[Card](deckSize))
	}
	seat.Count = len(seat.Hand)
	seats.Set(d.World(), id, seat)
}

func (d dealer) seat(p *match.Player) {
	if p.Restored {
		return
	}
	seat := Seat{Player: p.Key}
	d.fill(seats.Add(d.World(), seat), seat, firstHand)
	if id, table := d.table(); table.Turn == 0 {
		table.Turn = p.Key
		tables.Set(d.World(), id, table)
	}
}

func (d dealer) unseat(p *match.Player, _ session.Reason) {
	id, table := d.table()
	if table.Turn == p.Key {
		table.Turn = d.after(p.Key)
	}
	if table.Turn == p.Key {
		table.Turn = 0
	}
	table.News = p.Name + " has left."
	tables.Set(d.World(), id, table)
	seatID, _ := d.seatOf(p)
	d.World().Remove(seatID)
}

// after returns whose turn follows a player's.
func (d dealer) after(player uint64) uint64 {
	var order []uint64
	for _, seat := range seats.All(d.World()) {
		order = append(order, seat.Player)
	}
	return order[(slices.Index(order, player)+1)%len(order)]
}

func (d dealer) move(p *match.Player, m Move) (Move, error) {
	tableID, table := d.table()
	seatID, seat := d.seatOf(p)
	held := slices.Index(seat.Hand, m.Card)
	switch {
	case table.Turn != p.Key:
		return m, errors.New("it is not your turn")
	case m.Draw:
		d.fill(seatID, seat, min(seat.Count+1, maxHand))
		table.News = p.Name + " draws a card."
	case held < 0:
		return m, errors.New("you do not have that card")
	case !m.Card.fits(table.Top):
		return m, fmt.Errorf("%v does not go on %v: match its suit or its rank, play an 8, or draw", m.Card, table.Top)
	default:
		seat.Hand = slices.Delete(seat.Hand, held, held+1)
		d.fill(seatID, seat, 0)
		table.Top, table.News = m.Card, fmt.Sprintf("%s plays %v.", p.Name, m.Card)
	}
	if !m.Draw && len(seat.Hand) == 0 {
		table.News = p.Name + " wins! Everybody has a new hand."
		for id, other := range seats.All(d.World()) {
			d.fill(id, Seat{Player: other.Player}, firstHand)
		}
	}
	table.Turn = d.after(p.Key)
	tables.Set(d.World(), tableID, table)
	return m, nil
}

// restore deals anew the hands that a lone guest could not take over.
func (d dealer) restore(_, _ []byte) error {
	if id, _ := d.table(); id == 0 {
		return errors.New("the table is missing")
	}
	for id, seat := range seats.All(d.World()) {
		d.fill(id, seat, seat.Count)
	}
	return nil
}
