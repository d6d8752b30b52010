package main

import (
	"time"

	"github.com/lanfall-game/lanfall/net/predict"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	gameName      = "Coins"
	tick          = time.Second / 20
	width, height = 40, 15
	maxPlayers    = 8
)

type point struct{ x, y int }

// step is the one rule that server and client share.
func step(at, move point) point {
	return point{min(max(at.x+move.x, 0), width-1), min(max(at.y+move.y, 0), height-1)}
}

// moves goes from client to server: every move that is not yet confirmed.
type moves struct {
	first predict.Seq
	list  []point
}

func (m *moves) Wire(c *wire.Codec) {
	wire.Bits(c, &m.first, 16)
	wire.Slice(c, &m.list, 16, func(c *wire.Codec, move *point) {
		wire.Int(c, &move.x)
		wire.Int(c, &move.y)
		if move.x < -1 || move.x > 1 || move.y < -1 || move.y > 1 {
			c.Fail(wire.ErrRange)
		}
	})
}

// world goes from server to client, every tick.
type world struct {
	tick    int
	last    predict.Seq // the receiver's latest move that has been run
	backlog int
	coin    point
	players []player
}

type player struct {
	peer  session.Peer
	at    point
	score int
}

func (w *world) Wire(c *wire.Codec) {
	wire.Uint(c, &w.tick)
	wire.Bits(c, &w.last, 16)
	wire.Int(c, &w.backlog)
	wirePoint(c, &w.coin)
	wire.Slice(c, &w.players, maxPlayers, func(c *wire.Codec, p *player) {
		wire.Uint(c, &p.peer)
		wirePoint(c, &p.at)
		wire.Uint(c, &p.score)
	})
}

func wirePoint(c *wire.Codec, p *point) {
	wire.Uint(c, &p.x)
	wire.Uint(c, &p.y)
}

func config() session.Config {
	var types session.Types
	session.Register[moves](&types)
	session.Register[world](&types)
	return session.Config{Name: gameName, Version: 1, Types: &types, MaxPeers: maxPlayers, MaxMessage: 1000}
}
