package main

import (
	"math"
	"math/rand/v2"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/replica"
)

const (
	width, height = 40, 15
	speed         = 10 // cells a second
)

type (
	Player struct {
		X, Y  float64
		Score int
	}
	// A Move is what a player does in one tick.
	Move struct{ DX, DY int }
	Coin struct{ X, Y float64 }
)

// Each layout lists the fields that travel, with their precision and their limits.
var (
	schema  replica.Registry
	players = replica.Define(&schema, func(l *replica.Layout, p *Player) {
		replica.Float(l, &p.X, 1.0/256, width).Smooth()
		replica.Float(l, &p.Y, 1.0/256, height).Smooth()
		replica.Int(l, &p.Score, 0, 9999)
	})
	moves = replica.Define(&schema, func(l *replica.Layout, m *Move) {
		replica.Int(l, &m.DX, -1, 1)
		replica.Int(l, &m.DY, -1, 1)
	})
	coins = replica.Define(&schema, func(l *replica.Layout, c *Coin) {
		replica.Float(l, &c.X, 1, width)
		replica.Float(l, &c.Y, 1, height)
	})
)

var game = match.Game[Player, Move]{Name: "Coins", Player: players, Command: moves, Step: step, Rules: rules}

// step runs on the server, and ahead of time on the player's own client.
func step(t match.Tick, p Player, m Move) Player {
	p.X = min(max(p.X+float64(m.DX)*speed*t.Seconds(), 0), width-1)
	p.Y = min(max(p.Y+float64(m.DY)*speed*t.Seconds(), 0), height-1)
	return p
}

// rules run on the server alone.
func rules(s *match.Server) match.Rules[Player, Move] {
	var coin replica.ID
	return match.Rules[Player, Move]{
		Start: func() { coin = coins.Add(s.World(), Coin{width / 2, height / 2}) },
		Update: func() {
			for id, p := range players.All(s.World()) {
				if c, _ := coins.Get(s.World(), coin); math.Hypot(p.X-c.X, p.Y-c.Y) < 1 {
					p.Score++
					players.Set(s.World(), id, p)
					coins.Set(s.World(), coin, Coin{rand.Float64() * (width - 1), rand.Float64() * (height - 1)})
				}
			}
		},
	}
}
