package match_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/transport"
)

// These tests run in real time, with the server's own goroutine and UDP on loopback.

type client = match.Client[unit, order]

func loopback(t *testing.T) match.Options {
	sock, err := transport.ListenUDP("127.0.0.1:0")
	require.NoError(t, err)
	return match.Options{Driver: match.Driver{Socket: sock}, Discovery: match.Discovery{Unlisted: true}}
}

// closing returns a function that checks a client's start, and closes it at the end of the test.
func closing(t *testing.T) func(*client, error) *client {
	return func(c *client, err error) *client {
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, c.Close()) })
		return c
	}
}

// playUntil has the clients walk to the right until done.
func playUntil(t *testing.T, done func() bool, clients ...*client) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(2 * ms) {
		require.True(t, time.Now().Before(deadline), "it did not come about")
		for _, c := range clients {
			for range c.Update(time.Now(), always(order{DX: 1})) {
			}
		}
	}
}

func seesAnotherWalk(c *client) func() bool {
	return func() bool {
		for _, u := range c.Others() {
			return u.X > 0
		}
		return false
	}
}

func TestSoloPlaysWithNoPort(t *testing.T) {
	c := closing(t)(newGame(nil).Solo(match.Options{}))
	playUntil(t, func() bool { _, confirmed := c.State(); return confirmed.X > 0 }, c)
	assert.Zero(t, c.Server().Port())
}

func TestAHostIsJoinedAndHandsOver(t *testing.T) {
	t.Parallel()
	rig, _ := migratingRig(nil)
	host := closing(t)(rig.Game.Host(loopback(t)))
	address := fmt.Sprint("127.0.0.1:", host.Server().Port())
	guest := closing(t)(rig.Game.Join(t.Context(), address, loopback(t)))
	playUntil(t, func() (ready bool) {
		host.Server().Do(func() { ready = host.Server().HasHeir() })
		return ready && guest.Me().Moves > 30
	}, host, guest)

	require.NoError(t, host.Close())
	playUntil(t, func() bool { return guest.Server() != nil && guest.Stage() == match.Playing }, guest)
	assert.Positive(t, guest.Me().Moves, "the guest goes on from where they were")
}

func TestADedicatedServerIsJoinedAndTellsOfItsEnd(t *testing.T) {
	closed := make(chan struct{})
	g := newGame(func(_ *match.Server, r *rules) { r.Closed = func() { close(closed) } })
	s, err := g.Serve(loopback(t))
	require.NoError(t, err)
	defer s.Close()
	opts := loopback(t)
	opts.Port, opts.Patience = s.Port(), 100*ms
	first := closing(t)(g.Join(t.Context(), "127.0.0.1", opts))
	second := closing(t)(g.Join(t.Context(), fmt.Sprint("127.0.0.1:", s.Port()), loopback(t)))
	playUntil(t, seesAnotherWalk(first), first, second)

	require.NoError(t, s.Close())
	<-s.Done()
	<-closed
	playUntil(t, func() bool { return first.Stage() == match.Ended }, first)
	assert.EqualError(t, first.Err(), "the server stopped")
}

func TestAGameThatCannotStartSaysWhy(t *testing.T) {
	var other replica.Registry
	foreign := replica.Define(&other, func(l *replica.Layout, o *order) { l.Bool(&o.Fire) })
	for want, spoil := range map[string]func(*game, *match.Options){
		"Game.Name is empty":        func(g *game, _ *match.Options) { g.Name = "" },
		"replica.Define":            func(g *game, _ *match.Options) { g.Player = nil },
		"different Registries":      func(g *game, _ *match.Options) { g.Command = foreign },
		"Game.Step is nil":          func(g *game, _ *match.Options) { g.Step = nil },
		"rate of 19: use 20 to 128": func(g *game, _ *match.Options) { g.TickRate = 19 },
		"rate of 129: use 20":       func(_ *game, o *match.Options) { o.TickRate = 129 },
		"write 0.1 for 10%":         func(_ *game, o *match.Options) { o.Link.Loss = 10 },
		"JoinData has 2049 bytes":   func(_ *game, o *match.Options) { o.JoinData = make([]byte, match.MaxData+1) },
	} {
		g, opts := newGame(nil), match.Options{}
		spoil(&g, &opts)
		_, err := g.Solo(opts)
		assert.ErrorContains(t, err, want)
	}
	_, err := newGame(nil).Join(t.Context(), "127.0.0.1", match.Options{})
	assert.ErrorContains(t, err, "has no port")
}

func TestMisuseNamesTheCure(t *testing.T) {
	stopped := closing(t)(newGame(nil).Solo(match.Options{})).Server()
	require.NoError(t, stopped.Close())
	for want, misuse := range map[string]func(){
		"inside Server.Do":            func() { stopped.World() },
		"without its mutex":           func() { stopped.NewRound(nil, match.Content{}) },
		"write 0.1 for 10%":           func() { newRig(nil).Add(netsim.Link{Loss: 10}) },
		"give both":                   func() { newRig(func(_ *match.Server, r *rules) { r.Save = func() []byte { return nil } }).Host() },
		"list it in Game.Projectiles": func() { shells.Launch(match.Tick{}, shell{}) },
		"send the rest as Content":    func() { newRig(nil).Serve().NewRound(make([]byte, match.MaxData+1), match.Content{}) },
	} {
		func() {
			defer func() { assert.Contains(t, fmt.Sprint(recover()), want) }()
			misuse()
		}()
	}
}

func TestTheInputFunctionMayCloseTheClient(t *testing.T) {
	r := newRig(nil)
	r.Serve()
	p := join(t, r, netsim.Link{})
	p.Input = func() order {
		assert.NoError(t, p.Close())
		return order{}
	}
	r.Run(time.Second)
	assert.Equal(t, match.Ended, p.Stage())
}

func TestStagesAndEventsPrintTheirNames(t *testing.T) {
	assert.Equal(t, "Connecting Ended 9 PlayerJoined Seeked", fmt.Sprint(match.Connecting, match.Ended, match.Stage(9), match.PlayerJoined, match.Seeked))
}
