package main

import (
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/predict"
	"github.com/lanfall-game/lanfall/net/session"
)

type client struct {
	*session.Client
	self        session.Peer
	world       world
	me          *predict.Predictor[point, point]
	pacer       *predict.Pacer
	corrections int
}

func newClient(c *session.Client) *client {
	return &client{Client: c, me: predict.New(step), pacer: predict.NewPacer(tick)}
}

// update returns the reason when the connection has ended.
func (c *client) update(now time.Time, steer func() point) error {
	for ev := range c.Poll(now) {
		if w, ok := ev.Message.(*world); ok && w.tick > c.world.tick {
			c.accept(w)
		} else if ev.Kind == session.Joined {
			c.self = ev.Peer
		} else if ev.Kind == session.Left {
			return ev.Reason
		}
	}
	for due := c.pacer.Due(now); due > 0 && c.self != 0; due-- {
		c.me.Apply(steer()) // shown at once, a round trip before the server agrees
		first, list := c.me.Pending(16)
		_ = c.Send(session.Unreliable, &moves{first, list}) // the next tick repeats them
	}
	c.Flush(now)
	return nil
}

func (c *client) accept(w *world) {
	c.world = *w
	c.world.players = slices.Clone(w.players) // the session reuses w
	c.pacer.Steer(w.backlog)
	for _, p := range w.players {
		if p.peer == c.self && c.me.Reconcile(w.last, p.at) {
			c.corrections++
		}
	}
}
