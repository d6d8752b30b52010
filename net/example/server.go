package main

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/predict"
	"github.com/lanfall-game/lanfall/net/session"
)

type server struct {
	*session.Server
	world  world
	queues map[session.Peer]*predict.Queue[point]
}

func newServer(s *session.Server) *server {
	return &server{s, world{coin: point{width / 2, height / 2}}, map[session.Peer]*predict.Queue[point]{}}
}

func (s *server) tick(now time.Time) {
	w := &s.world
	for ev := range s.Poll(now) {
		if m, ok := ev.Message.(*moves); ok {
			s.queues[ev.Peer].Put(m.first, m.list)
		} else if ev.Kind == session.Joined {
			s.queues[ev.Peer], w.players = new(predict.Queue[point]), append(w.players, player{peer: ev.Peer})
		} else if ev.Kind == session.Left {
			delete(s.queues, ev.Peer)
			w.players = slices.DeleteFunc(w.players, func(p player) bool { return p.peer == ev.Peer })
		}
	}
	w.tick++
	for i := range w.players {
		p := &w.players[i]
		for move := range s.queues[p.peer].Tick() {
			if p.at = step(p.at, move); p.at == w.coin {
				p.score, w.coin = p.score+1, point{rand.IntN(width), rand.IntN(height)}
			}
		}
	}
	for peer, queue := range s.queues {
		w.last, w.backlog = queue.Last(), queue.Backlog()
		_ = s.Send(peer, session.Unreliable, w) // the next tick makes up for it
	}
	s.Flush(now)
}
