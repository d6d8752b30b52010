package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/lab"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/game/internal/swarm"
	"github.com/lanfall-game/lanfall/net/predict"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

const (
	protocolName = "Lanfall bench"
	// settling is the time for clients to join and spread out, before measuring.
	settling = 8 * time.Second
)

// oneRoom is an arena in which everybody sees everybody.
func oneRoom() *arena.Arena {
	const half, spacing = 640, 160
	room := testmap.Room(testmap.Box(-half, -half, 0, half, half, 384))
	guns := []string{"weapon_rocketlauncher", "weapon_supershotgun", "weapon_lightning", "item_health"}
	for i := range 49 {
		at := geom.V(float64(i%7-3)*spacing, float64(i/7-3)*spacing, 0)
		if room.Spawn(at.X, at.Y, 0); i%3 == 0 {
			room.Put(guns[i/3%len(guns)], at.Add(geom.V(spacing/2, spacing/2, 0)))
		}
	}
	a := room.Arena()
	a.Name = "one room"
	return a
}

// serverLoad times a server in this process against real UDP clients in another.
func serverLoad(r *run) error {
	usual, err := arena.Library{}.Open("")
	if err != nil {
		return err
	}
	for _, players := range []int{64, 256} {
		for _, a := range []*arena.Arena{usual, oneRoom()} {
			if err := loadCase(r, a, players); err != nil {
				return err
			}
		}
	}
	return nil
}

func loadCase(r *run, a *arena.Arena, players int) error {
	debug.FreeOSMemory()
	sock, err := transport.ListenUDP("127.0.0.1:0")
	if err != nil {
		return err
	}
	link, err := session.Listen(session.Config{Name: protocolName, Version: 1, Types: proto.Types(), MaxPeers: players}, sock)
	if err != nil {
		return err
	}
	defer func() { _ = link.Close(time.Now()) }()
	srv := server.New(link, server.Options{Settings: lab.Settings(), Arena: a})

	type outcome struct {
		swarm.Report
		err error
	}
	done := make(chan outcome, 1)
	go func() {
		report, err := runSwarm(r.ctx, sock.Addr().String(), players, settling+r.length+time.Second)
		done <- outcome{report, err}
	}()

	var ticks, snapshots durations
	var memory float64
	from := time.Now().Add(settling)
	for pacer := predict.NewPacer(sim.Period); len(done) == 0; time.Sleep(time.Until(pacer.Next())) {
		for range pacer.Due(time.Now()) {
			began := time.Now()
			sending := srv.Tick(time.Now)
			if since := began.Sub(from); since >= 0 && since < r.length {
				ticks, snapshots = append(ticks, time.Since(began)), append(snapshots, sending)
				if len(ticks)%sim.Second == 1 {
					memory = max(memory, resident())
				}
			}
		}
	}
	clients := <-done
	if clients.err != nil {
		return clients.err
	}
	name, each := fmt.Sprintf("%d UDP clients, %s", players, a.Name), time.Duration(players)
	r.put(name, "tick, mean", ms(ticks.mean()), "ms")
	r.put(name, "tick, p99", ms(ticks.p99()), "ms")
	r.put(name, "tick per player", us(ticks.mean()/each), "µs")
	r.put(name, "snapshots and sending per client", us(snapshots.mean()/each), "µs a tick")
	r.put(name, "server memory, most", memory, "MB")
	r.put(name, "snapshots", clients.Snapshots, "a second")
	r.put(name, "down", clients.Down, "B/s")
	r.put(name, "up", clients.Up, "B/s")
	r.put(name, "kills", float64(clients.Kills), "")
	return nil
}

// runSwarm runs this program's bots command.
func runSwarm(ctx context.Context, addr string, n int, length time.Duration) (report swarm.Report, err error) {
	self, err := os.Executable()
	if err != nil {
		return report, err
	}
	dir, err := os.MkdirTemp("", "lanfall-bench")
	if err != nil {
		return report, err
	}
	defer os.RemoveAll(dir)
	config := filepath.Join(dir, "config.txt")
	if err := os.WriteFile(config, fmt.Appendf(nil, "APP_PROTOCOL_NAME = %q\nAPP_PROTOCOL_VERSION = 1\n", protocolName), 0o600); err != nil {
		return report, err
	}
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, self, "bots", "-json", "-config", config, "-n", strconv.Itoa(n), "-for", length.String(), addr)
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		return report, fmt.Errorf("the clients failed (%w): %s", err, complaint.Bytes())
	}
	out = bytes.TrimSpace(out)
	return report, json.Unmarshal(out[bytes.LastIndexByte(out, '\n')+1:], &report)
}
