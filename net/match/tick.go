package match

import (
	"time"

	"github.com/lanfall-game/lanfall/net/internal/migrate"
	"github.com/lanfall-game/lanfall/net/session"
)

// statsInterval is how often a connection is measured.
const statsInterval = 250 * time.Millisecond

// tick reads the network, steps the game once and writes the network. It holds
// the mutex for all but the reading and the writing, and reports whether the
// match goes on at this server.
func (r *runner) tick(clock func() time.Time) (goesOn bool) {
	s, now := r.server, clock()
	var began, stepped time.Time
	if s.options.OnTick != nil {
		began = time.Now()
	}
	r.locked(func() { s.now = now })
	goesOn = true
	for ev := range s.network.poll(now) {
		goesOn = goesOn && ev.Kind != migrate.Deposed
		if input, ok := ev.Message.(*inputPacket); ok {
			r.inputs.add(ev.Peer, input.data)
		} else {
			r.locked(func() { r.handle(ev) })
		}
	}
	if !goesOn {
		return false
	}
	var deferred []func()
	var sent int
	var recording time.Duration
	r.locked(func() {
		r.inputs.apply(s)
		r.measure()
		r.step()
		if s.options.OnTick != nil {
			stepped = time.Now()
		}
		s.rules.publish()
		for _, kind := range s.rules.projectiles {
			kind.Tend(s)
		}
		s.rules.filter()
		sent = s.snapshots.send()
		recording = r.timed(s.recorder.afterTick)
		// Advancing now keeps whatever happens between two ticks out of the state that was just sent.
		s.World().Advance()
		s.checkpoints.afterTick()
		s.quorum.tendCommits()
		s.tendMail()
		deferred, s.deferred = s.deferred, nil
	})
	s.network.flush(clock())
	if s.options.OnTick != nil {
		s.options.OnTick(TickCost{time.Since(began), time.Since(stepped) - recording, sent, recording})
	}
	for _, f := range deferred {
		f()
	}
	return true
}

// timed calls f, and returns how long that took if anybody is told of such things.
func (r *runner) timed(f func()) time.Duration {
	if r.server.options.OnTick == nil {
		f()
		return 0
	}
	began := time.Now()
	f()
	return time.Since(began)
}

// locked calls f with the mutex held, in the goroutine that owns the network.
func (r *runner) locked(f func()) {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	r.server.network.catchUp()
	f()
}

// handle deals with one event from the network.
func (r *runner) handle(ev migrate.Event) {
	s := r.server
	p := s.roster.byPeer[ev.Peer]
	switch {
	case p == nil && s.admins.handle(s, ev.Event):
	case ev.Kind == session.Joined:
		s.roster.strangers[ev.Peer] = s.now.Add(helloWithin)
	case ev.Kind == session.Left:
		delete(s.roster.strangers, ev.Peer)
		if p != nil {
			s.roster.lose(p, ev.Reason)
		}
	case ev.Kind != session.Message:
	case p != nil:
		r.receive(p, ev.Event)
	default:
		_, waiting := s.roster.strangers[ev.Peer]
		if h, ok := ev.Message.(*hello); ok && waiting {
			s.roster.admit(ev.Peer, h)
		}
	}
}

// receive answers a player. What makes no sense now is ignored, since it may
// have made sense when it was sent.
func (r *runner) receive(p *Player, ev session.Event) {
	s := r.server
	switch msg := ev.Message.(type) {
	case *clientEnvelope:
		s.openEnvelope(p, msg)
	case *unreliableEnvelope:
		_, _ = s.dispatch(p, msg.data, false) // only a call has a reply or an error
	case *receipt:
		p.mail.trim(msg.received)
	case *checkpointAck:
		p.conn.heir.takeAck(msg)
	case *request:
		s.rounds.answer(p, msg)
	case *replayRequest:
		s.recorder.sender.answer(ev.Peer, msg.round)
	case *departure:
		s.network.Kick(ev.Peer, "")
		s.roster.remove(p, session.Reason{Code: session.Quit, Text: msg.reason.Text})
	}
}

// measure updates the connections' statistics and budgets, a share of them in each
// tick. It also sends content and expires who has not come back.
func (r *runner) measure() {
	s := r.server
	tick, every := s.World().Tick(), s.rate.ticks(statsInterval)
	for id := int(tick % every); id < len(s.roster.players); id += int(every) {
		if p := s.roster.players[id]; p != nil && p.conn != nil {
			p.conn.stats = s.network.Stats(p.conn.peer)
			if p.conn.feed != nil {
				p.conn.budget.adjust(s.rate, s.snapshots.mostBytes())
			}
		}
	}
	s.rounds.upload(s.now)
	if tick%int64(s.rate) == 0 {
		s.roster.expire(s.now)
		s.admins.expire(s)
		evenLatency(&s.roster, s.maxInputDelay)
	}
}

// step advances the game by one tick, unless it is stopped.
func (r *runner) step() {
	s := r.server
	s.quorum.count()
	s.regrouping.beforeTick(s)
	s.rounds.enterBots()
	if s.clock.told.stopped {
		return
	}
	// The player who runs first wins a tied duel, so the order rotates with each tick.
	count := int64(len(s.roster.players))
	for i := range count {
		p := s.roster.players[(i+s.clock.gameTick%count+count)%count]
		if p != nil && p.Entity != 0 && (p.Feed() == nil || p.conn.commands.run(p)) {
			s.rules.autopilot(p)
		}
	}
	s.rules.simulate(s.tick(s.clock.gameTick))
	s.rules.update()
	s.clock.gameTick++
	// A pause that began within this tick takes effect from the next.
	if told := s.clock.told; told.stopped {
		told.snapshotTick, told.gameTick = s.World().Tick()+1, s.clock.gameTick
		s.tellClock(told)
	}
}
