package bench

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/play/conf"
	"github.com/lanfall-game/lanfall/game/internal/play/swarm"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/transport"
)

// soak runs a server in real time while 32 UDP clients with 5% loss come and go
// and the arena changes. It fails if any is dropped.
func soak(r *run) error {
	const groups, groupSize, readings = 8, 4, 10
	opts := play.Options{
		Config: conf.Config{ProtocolName: protocolName, Settings: lab.Settings()},
		Link:   play.Link{Lag: 20 * time.Millisecond, Loss: 0.05},
	}
	opts.Bots, opts.TimeLimit = 2, time.Minute
	first, err := opts.Library.Open("")
	if err != nil {
		return err
	}
	sock, err := transport.ListenUDP("127.0.0.1:0")
	if err != nil {
		return err
	}
	srv, err := serve(opts.NewGame(), server.Options{Settings: opts.Settings, Arena: first}, match.Options{MaxPeople: 2 * groups * groupSize, Driver: match.Driver{Socket: sock}})
	if err != nil {
		return err
	}
	var visiting sync.WaitGroup

	ctx, cancel := context.WithTimeout(r.ctx, r.length)
	defer cancel()
	atlas := &swarm.Atlas{Arenas: opts.Library}
	var mu sync.Mutex
	var visits, kills int
	var faults []error
	for range groups {
		visiting.Go(func() {
			for ctx.Err() == nil {
				visit, leave := context.WithTimeout(r.ctx, 15*time.Second+rand.N(min(r.length/4, time.Minute)))
				report, err := swarm.Run(visit, opts, atlas, sock.Addr(), groupSize)
				leave()
				if err == nil && len(report.Reasons) > 0 {
					err = fmt.Errorf("clients were lost: %v", report.Reasons)
				}
				mu.Lock()
				visits += report.Connected
				kills += report.Kills
				faults = append(faults, err)
				mu.Unlock()
			}
		})
	}
	names := arena.Library{}.Names()
	for i := 1; i <= readings && r.ctx.Err() == nil; i++ {
		select {
		case <-r.ctx.Done():
		case <-time.After(r.length / readings):
		}
		name := "after " + (r.length * time.Duration(i) / readings).String() + ", " + srv.Status().Arena
		r.put(name, "live heap, with the clients'", liveHeap(), "MB")
		r.put(name, "goroutines", float64(runtime.NumGoroutine()), "")
		next, err := opts.Library.Open(names[i%len(names)])
		if err == nil {
			err = srv.Restart(next, opts.Mode)
		}
		mu.Lock()
		faults = append(faults, err)
		mu.Unlock()
	}
	visiting.Wait()
	r.put("in all", "clients that came and went", float64(visits), "")
	r.put("in all", "kills", float64(kills), "")
	return errors.Join(append(faults, srv.Net.Close())...)
}
