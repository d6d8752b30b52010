package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/play/swarm"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/match"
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
			if err := loadCase(r, a, players, sim.DefaultRate); err != nil {
				return err
			}
		}
	}
	return loadCase(r, usual, 64, sim.MaxRate)
}

// settings are those of an endless deathmatch, and otherwise the shipped ones.
func settings() server.Settings {
	s := lab.Settings()
	s.Blocking = true
	return s
}

func loadCase(r *run, a *arena.Arena, players int, rate sim.Rate) error {
	debug.FreeOSMemory()
	sock, err := transport.ListenUDP("127.0.0.1:0")
	if err != nil {
		return err
	}
	var ticks, snapshots durations
	var memory float64
	var sent int
	from := time.Now().Add(settling)
	shared := match.Options{MaxPeople: players, TickRate: int(rate), Driver: match.Driver{Socket: sock}}
	shared.OnTick = func(cost match.TickCost) {
		if since := time.Since(from); since >= 0 && since < r.length {
			ticks, snapshots = append(ticks, cost.Total), append(snapshots, cost.Snapshots)
			sent += cost.Sent
			if len(ticks)%int(rate) == 1 {
				memory = max(memory, resident())
			}
		}
	}
	srv, err := serve(proto.NewGame(protocolName, 1), server.Options{Settings: settings(), Arena: a}, shared)
	if err != nil {
		return err
	}
	clients, err := runSwarm(r.ctx, sock.Addr().String(), players, settling+r.length+time.Second)
	if err := errors.Join(err, srv.Net.Close()); err != nil {
		return err
	}
	name, each := fmt.Sprintf("%d UDP clients, %s", players, a.Name), time.Duration(players)
	if rate != sim.DefaultRate {
		name += fmt.Sprintf(", %d Hz", rate)
	}
	r.put(name, "tick, mean", ms(ticks.mean()), "ms")
	r.put(name, "tick, p99", ms(ticks.p99()), "ms")
	r.put(name, "tick per player", us(ticks.mean()/each), "µs")
	r.put(name, "snapshots and sending per client", us(snapshots.mean()/each), "µs a tick")
	r.put(name, "one snapshot, built and sent", us(snapshots.mean())*float64(len(snapshots))/float64(max(sent, 1)), "µs")
	r.put(name, "server memory, most", memory, "MB")
	r.put(name, "snapshots", clients.Snapshots, "a second")
	r.put(name, "down", clients.Down, "B/s")
	r.put(name, "up", clients.Up, "B/s")
	r.put(name, "kills", float64(clients.Kills), "")
	return nil
}

// serve starts a dedicated server that is not announced on the LAN.
func serve(game proto.Game, opts server.Options, shared match.Options) (srv *server.Server, err error) {
	game.Rules = func(net *match.Server) proto.Rules {
		srv = server.New(net, opts)
		return srv.Rules()
	}
	shared.Unlisted = true
	_, err = game.Serve(shared)
	return srv, err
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
	args := []string{self, "bots", "-json", "-config", config, "-n", strconv.Itoa(n), "-for", length.String(), addr}
	// The clients stand for other machines, so they should not take a core from the server.
	if nice, err := exec.LookPath("nice"); err == nil {
		args = append([]string{nice, "-n", "19"}, args...)
	}
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		return report, fmt.Errorf("the clients failed (%w): %s", err, complaint.Bytes())
	}
	out = bytes.TrimSpace(out)
	return report, json.Unmarshal(out[bytes.LastIndexByte(out, '\n')+1:], &report)
}
