// Package swarm plays a match as many real network clients with no window,
// each flown by a bot, and reports what they measured.
package swarm

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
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
}

// flyer is one client and its measurements.
type flyer struct {
	*client.Client
	link *session.Client
	// first and last are readings from when it began to play and last did.
	first, last reading
	kills       int
}

type reading struct {
	at    time.Time
	stats session.Stats
	client.Totals
}

// Run plays as n clients of the server at addr until ctx ends or none is left.
// opts.OnNews hears what the first client does.
func Run(ctx context.Context, opts play.Options, addr netip.AddrPort, n int) (Report, error) {
	cfg, atlas := opts.SessionConfig(), &Atlas{Arenas: opts.Library}
	var flyers []*flyer
	defer func() {
		for _, f := range flyers {
			// The server has been told, or will time out.
			_ = f.link.Close(time.Now())
		}
	}()
	for i := range n {
		sock, err := transport.ListenUDP(":0")
		if err != nil {
			return Report{}, err
		}
		if opts.Link != (play.Link{}) {
			sock = netsim.Wrap(sock, opts.Link, rand.Uint64())
		}
		link, err := session.Dial(cfg, sock, addr)
		if err != nil {
			return Report{}, err
		}
		name := opts.Player
		if name == "" {
			name = bot.Name(i)
		}
		flyers = append(flyers, &flyer{link: link, Client: client.New(link, client.Options{
			Name: name, Colour: uint8(i), Arenas: atlas, Pilot: atlas.Pilot(opts.Skill, rand.Uint64()),
		})})
	}

	// A simulated link delivers only when asked, so it is asked often.
	eager := opts.Link != play.Link{}
	for flying := true; flying && ctx.Err() == nil; time.Sleep(time.Millisecond) {
		flying = false
		for i, f := range flyers {
			if now := time.Now(); eager || !now.Before(f.Next()) {
				f.fly(now, i == 0, opts.OnNews)
			}
			flying = flying || f.Stage() != client.Ended
		}
	}
	return report(flyers), nil
}

func (f *flyer) fly(now time.Time, leads bool, onNews func(proto.News)) {
	f.Update(now)
	for _, n := range f.TakeNews() {
		if n.Kind == proto.Kill && n.Player == f.Name() && n.Victim != n.Player {
			f.kills++
		}
		if leads && onNews != nil {
			onNews(n)
		}
	}
	if f.Stage() == client.Playing {
		if f.last = (reading{now, f.link.Stats(), f.Totals()}); f.first.at.IsZero() {
			f.first = f.last
		}
	}
}

func report(flyers []*flyer) Report {
	r := Report{Reasons: map[string]int{}}
	measured := 0.0
	for _, f := range flyers {
		played, err := !f.first.at.IsZero(), f.Err()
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
		r.Corrections, r.Kills = r.Corrections+f.Totals().Corrections, r.Kills+f.kills
		if seconds := f.last.at.Sub(f.first.at).Seconds(); seconds > 0 {
			measured++
			r.RTT += f.last.stats.RTT.Seconds() * 1000
			r.Snapshots += float64(f.last.Snapshots-f.first.Snapshots) / seconds
			r.Down += float64(f.last.stats.BytesIn-f.first.stats.BytesIn) / seconds
			r.Up += float64(f.last.stats.BytesOut-f.first.stats.BytesOut) / seconds
		}
	}
	for _, sum := range []*float64{&r.RTT, &r.Snapshots, &r.Down, &r.Up} {
		*sum /= max(measured, 1)
	}
	return r
}
