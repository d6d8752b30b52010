package bench

import (
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
)

// eachArena runs f for the built-in arenas, or for the one that the user has chosen.
func (r *run) eachArena(f func(*arena.Arena) error) error {
	if r.arena != nil {
		return f(r.arena)
	}
	var library arena.Library
	for _, name := range library.Names() {
		a, err := library.Open(name)
		if err == nil {
			err = errors.Join(f(a), r.ctx.Err())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// botMatch starts a match of bots that are all network clients, and lets them spread out.
func botMatch(a *arena.Arena, mode entities.Mode, players int, link netsim.Link) (*lab.Lab, error) {
	opts := server.Options{Settings: settings(), Arena: a}
	opts.Mode = mode
	l := lab.New(opts)
	l.Step = l.Rate.Period() / 2
	for range players {
		l.JoinBot(link)
	}
	if !l.Settle() {
		return nil, fmt.Errorf("not all of %d clients got to play", players)
	}
	l.Run(settling/2, nil)
	return l, nil
}

// bandwidth measures UDP payload in virtual time.
func bandwidth(r *run) error {
	var lan netsim.Link
	if r.arena != nil {
		// These are the counts at which OpenArena is measured. It has 64 slots, and its measured client takes one.
		return errors.Join(bandwidthCase(r, r.arena, entities.Deathmatch, 16, lan), bandwidthCase(r, r.arena, entities.Deathmatch, 63, lan))
	}
	usual := true
	return r.eachArena(func(a *arena.Arena) error {
		err := errors.Join(
			bandwidthCase(r, a, entities.Deathmatch, 16, lan), bandwidthCase(r, a, entities.Deathmatch, 64, lan),
			bandwidthCase(r, a, entities.Deathmatch, 256, lan))
		if usual {
			usual = false
			err = errors.Join(err, bandwidthCase(r, a, entities.CaptureTheFlag, 16, lan))
			for _, loss := range []float64{0, 0.005, 0.05} {
				err = errors.Join(err, bandwidthCase(r, a, entities.Deathmatch, 16, netsim.Link{Lag: 100 * time.Millisecond, Loss: loss}))
			}
		}
		return err
	})
}

func bandwidthCase(r *run, a *arena.Arena, mode entities.Mode, players int, link netsim.Link) error {
	l, err := botMatch(a, mode, players, link)
	if err != nil {
		return err
	}
	type reading struct {
		session.Stats
		client.Totals
	}
	var before []reading
	for _, p := range l.Players {
		before = append(before, reading{p.Net.Stats(), p.Totals()})
	}
	exactness := l.MeasureExactness(r.length)
	var down, worst, up, snapshots float64
	for i, p := range l.Players {
		stats := p.Net.Stats()
		got := float64(stats.BytesIn - before[i].BytesIn)
		down += got
		worst = max(worst, got)
		up += float64(stats.BytesOut - before[i].BytesOut)
		snapshots += float64(p.Totals().Snapshots - before[i].Snapshots)
	}
	name, per := fmt.Sprintf("%d in %s, %v", players, a.Name, mode), r.length.Seconds()*float64(players)
	if link.Lag > 0 {
		name += ", " + link.Lag.String()
	}
	if link.Loss > 0 {
		name += fmt.Sprintf(", %v%% loss", 100*link.Loss)
	}
	r.put(name, "down, mean", down/per, "B/s")
	r.put(name, "down, worst client", worst/r.length.Seconds(), "B/s")
	r.put(name, "up, mean", up/per, "B/s")
	r.put(name, "snapshots", snapshots/per, "a second")
	r.putExactness(name, exactness)
	return nil
}

// putExactness goes with every figure of bytes, since sending less is easy if the picture may suffer.
func (r *run) putExactness(name string, e lab.Exactness) {
	r.put(name, "others' error, mean", e.Error.Mean, "units")
	r.put(name, "others' error, p99", e.Error.P99, "units")
	r.put(name, "others' age, mean", e.Age.Mean, "ms")
	r.put(name, "others' age, p99", e.Age.P99, "ms")
}

func aim(r *run) error {
	const shots = 1000
	for _, lag := range []time.Duration{0, 100 * time.Millisecond, 200 * time.Millisecond} {
		for _, warp := range []string{"on", "off"} {
			hits, fired := lab.HitRate(netsim.Link{Lag: lag, Loss: 0.05}, warp == "on", lab.AtTheMiddle, shots)
			r.put(fmt.Sprintf("%v, 5%% loss", lag), fmt.Sprintf("hits of %d, Time Warp %s", fired, warp), 100*float64(hits)/float64(fired), "%")
		}
		for _, edge := range []struct {
			side  string
			units float64
		}{{"inside", 2}, {"outside", -2}} {
			hits, fired := lab.HitRate(netsim.Link{Lag: lag, Loss: 0.05}, true, lab.InsideTheEdge(edge.units), shots)
			r.put(fmt.Sprintf("%v, 5%% loss", lag), fmt.Sprintf("hits of %d, 2 units %s", fired, edge.side), 100*float64(hits)/float64(fired), "%")
		}
		if r.ctx.Err() != nil {
			return r.ctx.Err()
		}
	}
	return nil
}

func sight(r *run) error {
	return r.eachArena(func(a *arena.Arena) error {
		for _, c := range []struct {
			players int
			length  time.Duration
		}{{16, 12 * r.length}, {64, 4 * r.length}} {
			s := lab.MeasureSight(a, c.players, netsim.Link{Lag: 150 * time.Millisecond}, c.length)
			name := fmt.Sprintf("%d in %s, 150ms", c.players, a.Name)
			r.put(name, "enemies coming into sight", float64(s.Arrivals), "")
			r.put(name, "of those, not yet sent", float64(s.Late), "")
			r.put(name, "of the late, in sight under 0.1 s", float64(s.Glimpses), "")
			r.put(name, "hidden enemies sent all the same", 100*float64(s.Sent)/float64(max(s.Hidden, 1)), "%")
		}
		return nil
	})
}

// thousand times the server's tick with up to 1,000 clients over memory buffers.
func thousand(r *run) error {
	a, err := arena.Library{}.Open("canyon")
	for _, players := range []int{100, 250, 500, 1000} {
		if err == nil {
			err = errors.Join(scaleCase(r, a, players), r.ctx.Err())
		}
	}
	return err
}

func scaleCase(r *run, a *arena.Arena, players int) error {
	l, err := botMatch(a, entities.Deathmatch, players, netsim.Link{})
	if err != nil {
		return err
	}
	var ticks durations
	var sent int
	l.OnTick = func(cost match.TickCost) { ticks, sent = append(ticks, cost.Total), sent+cost.Sent }
	l.Run(r.length/2, nil)
	name := fmt.Sprintf("%d in memory, %s", players, a.Name)
	r.put(name, "tick, mean", ms(ticks.mean()), "ms")
	r.put(name, "tick, p99", ms(ticks.p99()), "ms")
	r.put(name, "tick per player", us(ticks.mean())/float64(players), "µs")
	r.put(name, "snapshots", float64(sent)/float64(players)/(r.length/2).Seconds(), "a second")
	r.put(name, "down, first client", l.Players[0].Net.Stats().InRate, "B/s")
	r.putExactness(name, l.MeasureExactness(r.length/10))

	// The clients vanish without a word, so the server still holds all that it keeps for them.
	for len(l.Players) > 0 {
		l.Remove(l.Players[0], false)
	}
	r.put(name, "server's live heap", liveHeap(), "MB")
	runtime.KeepAlive(l)
	return nil
}

// day plays 24 virtual hours of ten-minute matches with 14 bots on the server and
// two network clients, of whom one is replaced every minute.
func day(r *run) error {
	const players, people, hours = 16, 2, 24
	a, err := arena.Library{}.Open("")
	if err != nil {
		return err
	}
	opts := server.Options{Settings: settings(), Arena: a}
	opts.Bots = players
	opts.MaxPlayers = players
	opts.TimeLimit = 10 * time.Minute
	l := lab.New(opts)
	l.Step = l.Rate.Period()
	for range people {
		l.JoinBot(netsim.Link{})
	}
	for minute := 1; minute <= hours*60 && r.ctx.Err() == nil; minute++ {
		l.Remove(l.Players[0], minute%2 == 0)
		l.JoinBot(netsim.Link{})
		l.Run(time.Minute, func() {
			for _, p := range l.Players {
				p.TakeLog()
			}
		})
		if minute == 60 || minute%(3*60) == 0 {
			r.put(fmt.Sprintf("hour %d, %s", minute/60, l.Server.Status().Arena), "live heap, with the clients'", liveHeap(), "MB")
		}
	}
	return r.ctx.Err()
}
