package server_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/server/console"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
)

// room is a small arena in which everybody sees everybody. Its size tells one from another.
func room(size float64) *testmap.Map {
	return testmap.Room(testmap.Box(-size, -size, 0, size, size, 200)).Spawn(-200, -200, 0).Spawn(200, 200, 0).Spawn(-200, 200, 0).Spawn(200, -200, 0)
}

// library has the arenas a, b and c, and flags, which alone can carry ctf.
func library(t *testing.T) arena.Library {
	t.Helper()
	lib := arena.Library{Folder: t.TempDir()}
	flags := room(330).Put("item_flag_team1", geom.V(-250, 0, 0)).Put("item_flag_team2", geom.V(250, 0, 0))
	for name, m := range map[string]*testmap.Map{"a": room(300), "b": room(310), "c": room(320), "flags": flags} {
		require.NoError(t, os.WriteFile(filepath.Join(lib.Folder, name+".map"), m.Arena().Source, 0o600))
	}
	return lib
}

// A party is a match in virtual time, with its server's log.
type party struct {
	*lab.Lab
	t   *testing.T
	log []proto.LogEntry
}

func options(t *testing.T, change func(*server.Options)) server.Options {
	t.Helper()
	opts := server.Options{Settings: lab.Settings(), Library: library(t)}
	var err error
	opts.Arena, err = opts.Library.Open("a")
	require.NoError(t, err)
	opts.MaxPlayers, opts.Rotation = 16, []string{"a"}
	if change != nil {
		change(&opts)
	}
	return opts
}

func watch(t *testing.T, l *lab.Lab) *party {
	p := &party{Lab: l, t: t}
	l.Step, l.OnLog = l.Rate.Period()/2, func(n proto.LogEntry) { p.log = append(p.log, n) }
	return p
}

func dedicated(t *testing.T, change func(*server.Options), shared ...match.Options) *party {
	t.Helper()
	p := watch(t, lab.New(options(t, change), shared...))
	p.pass(time.Second / 4)
	return p
}

// hosted is a match that the first to join hosts.
func hosted(t *testing.T, change func(*server.Options)) *party {
	t.Helper()
	return watch(t, lab.NewHosted(options(t, change)))
}

func (p *party) pass(d time.Duration) { p.Run(d, nil) }

func (p *party) until(what string, limit time.Duration, done func() bool) {
	p.t.Helper()
	require.True(p.t, p.Until(limit, done), "waiting for %s", what)
}

// try returns a player who has got in or been refused.
func (p *party) try(opts client.Options, identity session.Identity) *lab.Participant {
	p.t.Helper()
	player := p.Join(opts, netsim.Link{}, identity)
	p.until(opts.Name, 5*time.Second, func() bool { return player.Stage() >= client.Playing })
	if player.Stage() == client.Ended {
		p.Players = slices.DeleteFunc(p.Players, func(other *lab.Participant) bool { return other == player })
	}
	p.pass(time.Second / 4)
	return player
}

// join adds people who stand still. A name has the same identity every time.
func (p *party) join(names ...string) (players []*lab.Participant) {
	p.t.Helper()
	for _, name := range names {
		player := p.try(client.Options{Name: name}, identityOf(name))
		require.NoError(p.t, player.Err(), name)
		players = append(players, player)
	}
	return players
}

func identityOf(name string) (id session.Identity) {
	copy(id[1:], name)
	return id
}

// say has a player type a line, and returns what the server then tells them.
func (p *party) say(player *lab.Participant, line string) string {
	player.TakeLog()
	player.Say(line, false)
	p.pass(time.Second / 2)
	var told []string
	for _, n := range player.TakeLog() {
		told = append(told, n.String())
	}
	return strings.Join(told, "\n")
}

func (p *party) command(line string) string {
	p.t.Helper()
	reply, err := p.Server.Execute(line, console.Locally)
	require.NoError(p.t, err, line)
	p.pass(time.Second / 2)
	return reply.Text
}

// loseHost crashes the host's machine, and waits until the others play on.
func (p *party) loseHost() {
	p.t.Helper()
	i := slices.IndexFunc(p.Players, func(player *lab.Participant) bool { return player.Hosted() != nil })
	p.Remove(p.Players[i], false)
	require.True(p.t, p.Unite(15*time.Second))
	p.pass(time.Second / 2)
}

func (p *party) phase() (phase entities.Phase) {
	p.Server.Inspect(func(w *sim.World) { phase = w.Phase })
	return phase
}

func (p *party) awaitPhase(phase entities.Phase, limit time.Duration) {
	p.t.Helper()
	p.until("another phase", limit, func() bool { return p.phase() == phase })
}

// on returns the sorted names of a team's players.
func (p *party) on(team entities.Team) (names []string) {
	for _, player := range p.Server.Status().Players {
		if player.Team == team {
			names = append(names, player.Name)
		}
	}
	slices.Sort(names)
	return names
}

func (p *party) logged(kind proto.LogKind) (lines []string) {
	for _, n := range p.log {
		if n.Kind == kind {
			lines = append(lines, n.String())
		}
	}
	return lines
}

func frame(player *lab.Participant) *client.Frame { return player.Frame(player.Now) }

// results are those that the servers have announced.
func (p *party) results() (announced []*results.Match) {
	for _, n := range p.log {
		if n.Result != nil {
			announced = append(announced, n.Result)
		}
	}
	return announced
}
