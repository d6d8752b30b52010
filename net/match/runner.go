package match

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/internal/migrate"
	"github.com/lanfall-game/lanfall/net/internal/predict"
)

// announceInterval is how often the server's entry in the lists is brought up to date.
const announceInterval = 100 * time.Millisecond

// A runner drives a Server: it owns the network, the goroutine and the beacon.
type runner struct {
	server *Server
	port   uint16
	inputs inputBatch

	// driving is held by whoever ticks or stops the server.
	driving sync.Mutex
	pacer   *predict.Pacer
	clock   func() time.Time
	stopped bool
	done    chan struct{}
	// background counts the goroutines of Server.Background.
	background sync.WaitGroup

	// beacon is nil if the server is not listed; unlisted then says why, if it should be.
	beacon      *discover.Beacon
	unlisted    string
	announcedAt time.Time
}

// start has the server announced and ticked, unless that is left to the caller.
func (r *runner) start(lan discover.Config) {
	if r.server.options.Manual {
		return
	}
	if r.port != 0 && !r.server.options.Unlisted {
		var err error
		r.beacon, err = discover.Announce(lan, r.describe())
		if err != nil {
			r.unlisted = fmt.Sprintf("The match cannot be listed (%v). Players can still join by address.", err)
		}
	}
	go func() {
		timer := time.NewTimer(0)
		defer timer.Stop()
		for {
			select {
			case <-r.done:
				return
			case <-timer.C:
				timer.Reset(max(time.Until(r.server.Update(time.Now)), time.Millisecond/2))
			}
		}
	}()
}

func (r *runner) describe() (info discover.Info) {
	s := r.server
	s.Do(func() {
		info = discover.Info{Name: s.options.ServerName, Port: r.port, Locked: s.options.Key != [32]byte{}, MaxPlayers: s.options.maxPeople()}
		for p := range s.roster.all {
			if p.Bot {
				info.Bots++
			} else {
				info.Players++
			}
		}
		s.rules.describe(&info)
	})
	return info
}

// Update runs the ticks that are due by clock, and returns when the next one
// is. Only a game that set [Options.Manual] calls it.
func (s *Server) Update(clock func() time.Time) (next time.Time) {
	r := &s.runner
	r.driving.Lock()
	defer r.driving.Unlock()
	r.clock = clock
	for due := r.pacer.Due(clock()); due > 0 && !r.stopped; due-- {
		if !r.tick(clock) {
			_ = r.stop(deposed) // the network has closed itself
		}
	}
	if r.beacon != nil && !r.stopped && clock().Sub(r.announcedAt) >= announceInterval {
		r.announcedAt = clock()
		r.beacon.Update(r.describe())
	}
	return r.pacer.Next()
}

// Close ends the match for everybody, and returns once they have been told.
func (s *Server) Close() error { return s.runner.close(ending) }

// A stopping is why a server stops.
type stopping uint8

const (
	ending stopping = iota
	// handingOver passes the match to another player, if one can take it.
	handingOver
	// deposed is for a server whose side of a split network does not count.
	deposed
)

func (r *runner) close(why stopping) error {
	r.driving.Lock()
	defer r.driving.Unlock()
	return r.stop(why)
}

func (r *runner) stop(why stopping) (err error) {
	if r.stopped {
		return nil
	}
	s := r.server
	r.stopped = true
	defer close(r.done)
	if r.beacon != nil {
		err = r.beacon.Close()
	}
	r.locked(func() {
		if why == ending || why == handingOver && !s.HasHeir() {
			s.quorum.endCommits()
		}
		s.tendMail()
	})
	if why == handingOver && s.checkpoints.enabled {
		r.sendLastCheckpoint()
	}
	err = cmp.Or(s.network.close(r.clock(), why == handingOver), err)
	r.finish()
	return err
}

// sendLastCheckpoint gives the backups the match as it stands. A goodbye carries
// only a little, so it waits a moment for them, unless the caller keeps the time.
func (r *runner) sendLastCheckpoint() {
	const patience, pause = time.Second, 2 * time.Millisecond
	s, giveUp := r.server, time.Now().Add(patience)
	s.network.host.Rank(r.clock())
	r.locked(func() { s.checkpoints.take(true) })
	for waiting := !s.options.Manual; waiting && time.Now().Before(giveUp); time.Sleep(pause) {
		s.network.flush(time.Now())
		// The game has ended here, so whatever else arrives is left for the senders to report.
		for range s.network.poll(time.Now()) {
		}
		waiting = slices.ContainsFunc(s.network.host.Backups(), func(b migrate.Backup) bool {
			stats := s.network.Stats(b.Peer)
			return stats.Queued > 0 && stats.Silence < migrate.SuspectAfter
		})
	}
}

// finish runs the work that is left, and then tells the game that the server has stopped.
func (r *runner) finish() {
	s := r.server
	s.Do(func() { s.closing = true })
	r.runDeferred()
	s.recorder.close()
	idle := make(chan struct{})
	go func() {
		r.background.Wait()
		close(idle)
	}()
	select {
	case <-idle:
	case <-time.After(5 * time.Second):
	}
	r.runDeferred()
	s.rules.closed()
}

// runDeferred also runs what the deferred functions defer.
func (r *runner) runDeferred() {
	for s := r.server; ; {
		var deferred []func()
		s.Do(func() { deferred, s.deferred = s.deferred, nil })
		if len(deferred) == 0 {
			return
		}
		for _, f := range deferred {
			f()
		}
	}
}

// Done is closed once the server has stopped: by its own Close or its host's, or because
// the match has gone on under another host.
func (s *Server) Done() <-chan struct{} { return s.runner.done }

// Port returns the server's UDP port, or zero for a solo match.
func (s *Server) Port() uint16 { return s.runner.port }

// Hint says why others may not see the match in their lists of servers. It is
// empty when nothing is known to be wrong.
func (s *Server) Hint() string {
	if s.runner.beacon == nil {
		return s.runner.unlisted
	}
	return s.runner.beacon.Hint()
}
