// Package swarm plays a match as many real network clients with no window,
// each played by a bot, and reports what they measured.
package swarm

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/session"
)

// Report is what a swarm measured. Rates are means per client while it played,
// in UDP payload.
type Report struct {
	// Connected got in, and Dropped is those of them that did not stay to the
	// end. Refused never got in. Reasons counts both kinds of failure.
	Connected int            `json:"connected"`
	Dropped   int            `json:"dropped"`
	Refused   int            `json:"refused"`
	Reasons   map[string]int `json:"reasons"`

	RTT       float64 `json:"rtt_ms"`
	Snapshots float64 `json:"snapshots_per_s"`
	Down      float64 `json:"down_bytes_per_s"`
	Up        float64 `json:"up_bytes_per_s"`
	// Corrections and Kills are totals.
	Corrections int `json:"corrections"`
	Kills       int `json:"kills"`
	// SeenMoving is how many other players the first client saw in motion.
	SeenMoving int `json:"seen_moving"`
}

// member is one client of the swarm, and its measurements.
type member struct {
	*client.Client
	// last is from the latest update, and zero if the client was not playing.
	last   reading
	played bool
	// These add up while it plays, over all its connections.
	seconds, snapshots, down, up float64
	rtt                          time.Duration
	kills                        int
	// view and moving, a set of slots, are kept by the first client only.
	view   bot.View
	moving map[int]bool
}

type reading struct {
	at time.Time
	session.Stats
	client.Totals
}

// Run plays as n clients of the server at addr until ctx ends or none is left.
// opts.OnLog hears what the first client does.
func Run(ctx context.Context, opts play.Options, atlas *Atlas, addr netip.AddrPort, n int) (Report, error) {
	game, shared := opts.NewGame(), opts.MatchOptions()
	shared.NeverHost, shared.Patience = true, 3*max(opts.Timeout, 5*time.Second)
	impaired := opts.Link != play.Link{}
	var players []*member
	defer func() {
		for _, p := range players {
			_ = p.Close() // the server has been told, or will time out
		}
	}()
	for i := range n {
		player := client.Options{Name: opts.Player, Colour: uint8(i), Arenas: atlas, Pilot: atlas.Pilot(opts.Skill, rand.Uint64()), Impatient: true}
		if player.Name == "" {
			// The first names are those of a server's own bots.
			player.Name = bot.Name(sim.MaxSeats + i)
		}
		shared.Identity = identity(opts, i)
		c, err := client.Connect(game, player, func(game proto.Game) (*proto.Client, error) {
			return game.Join(ctx, addr.String(), player.Complete(shared))
		})
		if err != nil {
			return Report{}, err
		}
		players = append(players, &member{Client: c, moving: map[int]bool{}})
	}

	// A few hundred clients need more than one core.
	const perCore = 100
	cores := min(1+n/perCore, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for share := range slices.Chunk(players, (n+cores-1)/cores) {
		running.Go(func() {
			// A simulated link delivers only when asked, so it is asked often.
			for playing := true; playing && ctx.Err() == nil; time.Sleep(time.Millisecond) {
				playing = false
				for _, p := range share {
					if now := time.Now(); impaired || !now.Before(p.Next()) {
						p.update(now, p == players[0], opts.OnLog)
					}
					playing = playing || p.Stage() != client.Ended
				}
			}
		})
	}
	running.Wait()
	return report(players), nil
}

func (p *member) update(now time.Time, leads bool, onLog func(proto.LogEntry)) {
	p.Update(now)
	for _, n := range p.TakeLog() {
		if n.Kind == proto.Kill && n.Player == p.Name() && n.Victim != n.Player {
			p.kills++
		}
		if leads && onLog != nil {
			onLog(n)
		}
	}
	last := p.last
	p.last = (reading{})
	if p.Stage() != client.Playing {
		return
	}
	if leads {
		p.Observe(&p.view)
		for _, other := range p.view.Others {
			if other.Vel != (geom.Vec{}) {
				p.moving[other.Slot] = true
			}
		}
	}
	p.last, p.played = reading{now, p.Net.Stats(), p.Totals()}, true
	p.rtt = p.last.RTT
	if !last.at.IsZero() {
		p.seconds += now.Sub(last.at).Seconds()
		p.snapshots += float64(p.last.Snapshots - last.Snapshots)
		p.down += float64(p.last.BytesIn - last.BytesIn)
		p.up += float64(p.last.BytesOut - last.BytesOut)
	}
}

func report(players []*member) Report {
	r := Report{Reasons: map[string]int{}, SeenMoving: len(players[0].moving)}
	measured := 0.0
	for _, p := range players {
		played, err := p.played, p.Err()
		if !played && err == nil {
			err = errors.New("still connecting when the time was up")
		}
		if played {
			r.Connected++
		}
		if err != nil {
			if r.Reasons[err.Error()]++; played {
				r.Dropped++
			} else {
				r.Refused++
			}
		}
		r.Corrections, r.Kills = r.Corrections+p.Totals().Corrections, r.Kills+p.kills
		if p.seconds > 0 {
			measured++
			r.RTT += p.rtt.Seconds() * 1000
			r.Snapshots += p.snapshots / p.seconds
			r.Down += p.down / p.seconds
			r.Up += p.up / p.seconds
		}
	}
	for _, sum := range []*float64{&r.RTT, &r.Snapshots, &r.Down, &r.Up} {
		*sum /= max(measured, 1)
	}
	return r
}

// identity is that of the i-th client. The first has the one that a window with the same -player would.
func identity(opts play.Options, i int) session.Identity {
	opts.Account = opts.Player
	if i > 0 {
		opts.Account = fmt.Sprintf("%s (%d)", opts.Player, i+1)
	}
	return opts.Identity()
}
