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
	"github.com/lanfall-game/lanfall/game/internal/geom"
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

// flyer is one client and its measurements.
type flyer struct {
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
// opts.OnNews hears what the first client does.
func Run(ctx context.Context, opts play.Options, atlas *Atlas, addr netip.AddrPort, n int) (Report, error) {
	game, shared := opts.NewGame(), opts.MatchOptions()
	shared.NeverHost, shared.Patience = true, 3*max(opts.Timeout, 5*time.Second)
	impaired := opts.Link != play.Link{}
	var flyers []*flyer
	defer func() {
		for _, f := range flyers {
			_ = f.Close() // the server has been told, or will time out
		}
	}()
	for i := range n {
		player := client.Options{Name: opts.Player, Colour: uint8(i), Arenas: atlas, Pilot: atlas.Pilot(opts.Skill, rand.Uint64()), Impatient: true}
		if player.Name == "" {
			// The first names are those of a server's own bots.
			player.Name = bot.Name(sim.MaxSeats + i)
		}
		c, err := client.Connect(game, player, func(game proto.Game) (*proto.Client, error) {
			return game.Join(ctx, addr.String(), player.Complete(shared))
		})
		if err != nil {
			return Report{}, err
		}
		flyers = append(flyers, &flyer{Client: c, moving: map[int]bool{}})
	}

	// A simulated link delivers only when asked, so it is asked often.
	for flying := true; flying && ctx.Err() == nil; time.Sleep(time.Millisecond) {
		flying = false
		for i, f := range flyers {
			if now := time.Now(); impaired || !now.Before(f.Next()) {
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
	last := f.last
	if f.last = (reading{}); f.Stage() != client.Playing {
		return
	}
	if leads {
		f.Observe(&f.view)
		for _, other := range f.view.Others {
			if other.Vel != (geom.Vec{}) {
				f.moving[other.Slot] = true
			}
		}
	}
	f.last, f.played = reading{now, f.Net.Stats(), f.Totals()}, true
	if f.rtt = f.last.RTT; !last.at.IsZero() {
		f.seconds += now.Sub(last.at).Seconds()
		f.snapshots += float64(f.last.Snapshots - last.Snapshots)
		f.down += float64(f.last.BytesIn - last.BytesIn)
		f.up += float64(f.last.BytesOut - last.BytesOut)
	}
}

func report(flyers []*flyer) Report {
	r := Report{Reasons: map[string]int{}, SeenMoving: len(flyers[0].moving)}
	measured := 0.0
	for _, f := range flyers {
		played, err := f.played, f.Err()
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
		if f.seconds > 0 {
			measured++
			r.RTT += f.rtt.Seconds() * 1000
			r.Snapshots += f.snapshots / f.seconds
			r.Down += f.down / f.seconds
			r.Up += f.up / f.seconds
		}
	}
	for _, sum := range []*float64{&r.RTT, &r.Snapshots, &r.Down, &r.Up} {
		*sum /= max(measured, 1)
	}
	return r
}
