package bench

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/client/replays"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/replay"
)

// replayCosts measures a replay's size, the time of a seek, and what recording costs a tick.
func replayCosts(r *run) error {
	usual, err := arena.Library{}.Open("")
	if err != nil {
		return err
	}
	for _, c := range []recordedCase{{usual, 16, 0, 10 * time.Minute}, {oneRoom(), 16, 0, 10 * time.Minute}, {usual, 0, 64, r.length}} {
		if err := c.measure(r); err != nil {
			return err
		}
	}
	return nil
}

// A recordedCase is a deathmatch in virtual time. The clients are flown by bots too.
type recordedCase struct {
	arena         *arena.Arena
	bots, clients int
	length        time.Duration
}

func (c recordedCase) measure(r *run) error {
	dir, err := os.MkdirTemp("", "lanfall-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	opts, folder := server.Options{Settings: lab.Settings(), Arena: c.arena, Seed: 1}, replay.Folder{Dir: dir}
	opts.Bots = c.bots
	l := lab.New(opts, match.Options{Replays: folder})
	name := fmt.Sprintf("%d bots, %s", c.bots, c.arena.Name)
	if c.clients > 0 {
		name = fmt.Sprintf("%d clients, %s", c.clients, c.arena.Name)
		for range c.clients {
			l.JoinBot(netsim.Link{})
		}
		l.Settle()
		l.Run(settling, nil)
	} else {
		// A match with no person leaves no replay, so a client takes one bot's place.
		l.JoinBot(netsim.Link{})
		l.Settle()
	}
	var rest, recording durations
	l.OnTick = func(cost match.TickCost) {
		rest, recording = append(rest, cost.Total-cost.Recording), append(recording, cost.Recording)
	}
	l.Until(c.length, func() bool { return r.ctx.Err() != nil })
	if err := errors.Join(l.Server.Net.Close(), r.ctx.Err()); err != nil {
		return err
	}
	files, err := folder.List()
	if err != nil || len(files) != 1 {
		return errors.Join(err, fmt.Errorf("the match left %d replays", len(files)))
	}
	if c.clients > 0 {
		r.put(name, "tick without recording, mean", us(rest.mean()), "µs")
		r.put(name, "recording, mean", us(recording.mean()), "µs")
		r.put(name, "recording, p99", us(recording.p99()), "µs")
		r.put(name, "recording adds", 100*float64(recording.mean())/float64(rest.mean()), "%")
	} else {
		r.put(name, "ten minutes", float64(files[0].Size)/1e6, "MB")
	}
	source, _, _ := replays.Find(folder, l.Server.Net.Round().ID)
	return measureSeeks(r, name, source)
}

// measureSeeks times each seek up to its finished frame, without the drawing.
func measureSeeks(r *run, name string, source replays.Source) error {
	began := time.Now()
	opened, err := source.Open()
	if err != nil {
		return err
	}
	defer opened.Close()
	r.put(name, "opening", ms(time.Since(began)), "ms")
	r.put(name, "frags", float64(len(opened.Marks)), "")
	player, err := opened.Play(client.Options{Arenas: arena.Library{}, Background: func(job func()) { job() }})
	if err != nil {
		return err
	}
	for player.Play(time.Now(), client.Controls{}).Stage != client.Playing {
		if player.Err() != nil {
			return player.Err()
		}
	}
	var seeks durations
	chance := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		began := time.Now()
		player.Control.Seek(time.Duration(chance.Int64N(int64(opened.Length))))
		player.Play(began, client.Controls{})
		seeks = append(seeks, time.Since(began))
	}
	r.put(name, "seek, mean", ms(seeks.mean()), "ms")
	r.put(name, "seek, worst of 300", ms(slices.Max(seeks)), "ms")
	return player.Err()
}
