package match

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/predict"
)

// announceInterval is how often the server's entry in the lists is brought up to date.
const announceInterval = 100 * time.Millisecond

// A runner drives a Server: it owns the link, the goroutine and the beacon.
type runner struct {
	server *Server
	port   uint16

	// driving is held by whoever ticks or stops the server.
	driving sync.Mutex
	pacer   *predict.Pacer
	clock   func() time.Time
	stopped bool
	done    chan struct{}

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
			_ = r.stop(false) // the link has closed itself
		}
	}
	if r.beacon != nil && !r.stopped && clock().Sub(r.announcedAt) >= announceInterval {
		r.announcedAt = clock()
		r.beacon.Update(r.describe())
	}
	return r.pacer.Next()
}

// Close ends the match for everybody, and returns once they have been told.
func (s *Server) Close() error { return s.runner.close(false) }

// close stops the server. With handOver it passes the match to another player, if one can take it.
func (r *runner) close(handOver bool) error {
	r.driving.Lock()
	defer r.driving.Unlock()
	return r.stop(handOver)
}

func (r *runner) stop(handOver bool) (err error) {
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
		if handOver {
			s.migration.save(true)
		}
	})
	err = cmp.Or(s.link.close(r.clock(), handOver), err)
	s.recorder.close()
	s.rules.closed()
	return err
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
