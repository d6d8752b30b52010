package main

import (
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/replica"
)

var (
	schema replica.Registry
	cars   = replica.Define(&schema, func(l *replica.Layout, c *Car) {
		layOutBody(l, &c.Body)
		// Other clients go on steering the car this way until the next snapshot.
		layOutInput(l, &c.Input)
		replica.Int(l, &c.Team, 0, 1)
		replica.Int(l, &c.Recharge, 0, match.MaxTickRate*2)
	})
	pucks  = replica.Define(&schema, layOutBody)
	inputs = replica.Define(&schema, layOutInput)
	scores = replica.Define(&schema, func(l *replica.Layout, s *Score) {
		replica.Int(l, &s.Goals[0], 0, goalsToWin)
		replica.Int(l, &s.Goals[1], 0, goalsToWin)
		replica.Int(l, &s.Scorer, 0, 1)
		replica.Int(l, &s.Break, 0, match.MaxTickRate*4)
	})
)

func layOutBody(l *replica.Layout, b *Body) {
	speedX, speedY := replica.Float(l, &b.Vel.X, 1.0/4, maxSpeed), replica.Float(l, &b.Vel.Y, 1.0/4, maxSpeed)
	replica.Float(l, &b.Pos.X, 1.0/64, 2*width).Smooth().MovesBy(speedX, 1)
	replica.Float(l, &b.Pos.Y, 1.0/64, 2*height).Smooth().MovesBy(speedY, 1)
	replica.Bits(l, &b.FaceOffs, 2).Cut()
}

func layOutInput(l *replica.Layout, in *Input) {
	replica.Float(l, &in.Steer.X, 1.0/16, 1)
	replica.Float(l, &in.Steer.Y, 1.0/16, 1)
	l.Bool(&in.Dash)
}

var game = match.Game[Car, Input]{
	Name: "Puck", Player: cars, Command: inputs, Step: steer,
	Predicted: []match.Predicted{cars, pucks}, Simulate: simulate,
	Rules: func(s *match.Server) match.Rules[Car, Input] {
		r := &referee{Server: s}
		return match.Rules[Car, Input]{
			Start: r.start, Spawn: r.spawn, Update: r.update, Autopilot: r.autopilot,
			// The whole game is in its entities, so these only turn host migration on.
			Save: func() []byte { return nil }, Restore: func(_, _ []byte) error { return nil },
		}
	},
}
