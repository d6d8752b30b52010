package match_test

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/match/matchtest"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/ws"
)

func TestUpdateWorksWithoutBeingRangedOverAndItsEventsLast(t *testing.T) {
	r := newRig(func(s *match.Server, r *rules) { r.Message = chatToAll(s) })
	r.Serve()
	p := r.Join(perfect)
	var kept []match.Event
	p.Program = func(now time.Time) { p.Update(now, nil) }
	settle(t, r)
	p.Program = func(now time.Time) { kept = slices.AppendSeq(kept, p.Update(now, nil)) }
	require.NoError(t, errors.Join(p.Send(&chat{"one"}), p.Send(&chat{"two"})))
	r.Run(time.Second)
	kept = slices.DeleteFunc(kept, func(ev match.Event) bool { return ev.Kind != match.Message })
	assert.Equal(t, []match.Event{{Kind: match.Message, Message: &chat{"Player 0: one"}}, {Kind: match.Message, Message: &chat{"Player 0: two"}}}, kept)
}

func TestRulesThatCannotOpenStopTheServer(t *testing.T) {
	failure, closed := errors.New("no database"), 0
	_, err := newGame(func(_ *match.Server, r *rules) {
		r.Open, r.Closed = func() error { return failure }, func() { closed++ }
		r.Start = func() { t.Error("Start was called") }
	}).Solo(match.Options{})
	assert.ErrorIs(t, err, failure)
	assert.Equal(t, 1, closed)
}

func TestAWorldLastsThroughRoundsWithItsLastingEntities(t *testing.T) {
	r := newRig(nil)
	s := r.Serve()
	p := join(t, r, perfect)
	world := s.World()
	bag := hands.Add(world, hand{self(p).Key})
	markers.Add(world, marker{1})
	s.NewRound(nil, match.Content{})
	markers.Add(world, marker{2})
	r.Run(time.Second)
	assert.Equal(t, []marker{{2}}, slices.Collect(maps.Values(maps.Collect(markers.Drawn(p.View())))))
	assert.Equal(t, bag, slices.Collect(hands.Newest(p.View()))[0].ID())
}

func TestALastingPlayerCarriesTheirStateIntoTheNextRound(t *testing.T) {
	var registry replica.Registry
	purses := replica.Define(&registry, func(l *replica.Layout, m *marker) { l.Lasting(); replica.Bits(l, &m.Value, 32) })
	r := matchtest.New(match.Game[marker, marker]{
		Name: "Test", Player: purses, Command: purses, Step: func(_ match.Tick, p, c marker) marker { return marker{max(p.Value, c.Value)} },
	})
	host := r.Host()
	host.Input = func() marker { return marker{9} }
	r.Run(time.Second)
	host.Input = nil
	r.Run(time.Second)
	host.Server().NewRound(nil, match.Content{})
	r.Run(time.Second)
	assert.Equal(t, marker{9}, host.Me())
	assert.Len(t, maps.Collect(purses.All(host.Server().World())), 1)
}

func TestAPlayerSeesFromTheirViewpointsAndWithNoneSeesNothing(t *testing.T) {
	r := matchtest.New(match.Game[match.None, match.None]{
		Name: "Test", Schema: &schema,
		Rules: func(*match.Server) match.Rules[match.None, match.None] {
			return match.Rules[match.None, match.None]{SightRange: 100}
		},
	})
	host := r.Host()
	s := host.Server()
	var ids []replica.ID
	for _, x := range []float64{0, 50, 1000, 1050, 2000} {
		ids = append(ids, units.Add(s.World(), unit{X: x}))
	}
	r.Run(time.Second)
	assert.Empty(t, slices.Collect(units.Newest(host.View())))
	s.Player(0).Viewpoints = []replica.ID{ids[0], ids[2]}
	r.Run(time.Second)
	assert.Len(t, slices.Collect(units.Newest(host.View())), 4)
}

func TestATeamsEntitiesFollowWhoIsInTheTeam(t *testing.T) {
	r := newRig(nil)
	s := r.Serve()
	p := join(t, r, bad)
	hands.Add(s.World(), hand{Owner: 1})
	for _, team := range []uint64{0, 1, 2} {
		s.Player(0).Team = team
		r.Run(time.Second)
		assert.Equal(t, team == 1, len(slices.Collect(hands.Newest(p.View()))) == 1)
	}
}

func TestUnreliableMessagesAreNotRepeated(t *testing.T) {
	r := newRig(func(s *match.Server, _ *rules) {
		match.Handle(s, func(p *match.Player, m *chat) { assert.NoError(t, s.SendUnreliable(p, m)) })
	})
	r.Serve()
	p := join(t, r, bad)
	echoes := record(p, match.Message)
	for range 200 {
		require.NoError(t, p.SendUnreliable(&chat{"here"}))
		r.Run(20 * ms)
	}
	r.Run(time.Second)
	assert.InDelta(t, 200*0.9*0.9, len(*echoes), 20)
}

func TestACallRunsOnceThroughABrokenConnection(t *testing.T) {
	echo, runs := match.DefineCall[chat, chat](), 0
	r := newRig(func(s *match.Server, _ *rules) {
		echo.Handle(s, func(_ *match.Player, m chat) (chat, error) {
			runs++
			if m.Text == "" {
				return m, errors.New("say something")
			}
			return m, nil
		})
	})
	r.Game.Messages = echo.Register
	r.Serve()
	p := r.Join(netsim.Link{Lag: 100 * ms})
	calls := []*match.Pending[chat]{echo.Start(p.Client, chat{"before joining"})}
	settle(t, r)
	calls = append(calls, echo.Start(p.Client, chat{"its reply is lost"}))
	require.True(t, r.Until(time.Second, func() bool { return runs == 2 }))
	p.Socket.SetLink(netsim.Link{Down: true})
	r.Run(10 * time.Second)
	refused := echo.Start(p.Client, chat{})
	p.Socket.SetLink(bad)
	require.True(t, r.Until(10*time.Second, refused.Done))
	for i, want := range []string{"before joining", "its reply is lost"} {
		reply, err := calls[i].Result()
		assert.NoError(t, err)
		assert.Equal(t, want, reply.Text)
	}
	_, err := refused.Result()
	assert.Equal(t, match.CallError("say something"), err)
	assert.Equal(t, 3, runs)

	open := echo.Start(p.Client, chat{"unanswered"})
	require.NoError(t, p.Close())
	_, err = open.Result()
	assert.ErrorIs(t, err, match.ErrUndelivered)
}

func TestSnapshotsGrowPastOnePacketWhenTheLinkHasRoom(t *testing.T) {
	r := newRig(horde(2000))
	r.Options.TickRate, r.Step = 30, 8*ms
	r.Serve()
	p := join(t, r, netsim.Link{Reorder: 0.1})
	r.Run(5 * time.Second)
	entities := slices.Collect(markers.Newest(p.View()))
	require.Len(t, entities, 2000)
	for _, e := range entities {
		require.Equal(t, p.View().Tick(), e.Tick())
	}
}

func TestCheckStepsFindsAStepThatDependsOnMoreThanItsArguments(t *testing.T) {
	var wind int
	for name, c := range map[string]struct {
		change func(*game)
		pure   bool
	}{
		"pure": {func(*game) {}, true},
		"a counter": {func(g *game) {
			g.Step = func(_ match.Tick, u unit, _ order) unit { wind++; u.Y = float64(wind); return u }
		}, false},
		"a variable that changes now and then": {func(g *game) {
			g.Simulate = func(_ match.Tick, w *replica.World) { markers.Add(w, marker{int32(wind)}) }
		}, false},
	} {
		g := newGame(nil)
		c.change(&g)
		var failure error
		r := matchtest.New(matchtest.CheckSteps(g, func(err error) { failure = err }))
		r.Host().Input = always(order{DX: 1, Launch: true})
		r.Run(300 * ms)
		wind++
		r.Run(500 * ms)
		assert.Equal(t, c.pure, failure == nil, "%s: %v", name, failure)
	}
}

func TestSteppedFollowsEachCommandOnceAndStepIsGivenTheLevel(t *testing.T) {
	r := newRig(func(s *match.Server, r *rules) { r.Start = func() { s.SetLevel(3.0) } })
	r.Game.LoadsContent = true
	r.Game.Step = func(t match.Tick, u unit, o order) unit {
		u = step(t, u, o)
		u.X = min(u.X, t.Level.(float64))
		return u
	}
	s := r.Serve()
	p := r.Join(bad)
	p.OnEvent = func(ev match.Event) {
		if ev.Kind == match.RoundBegan {
			p.SetLevel(3.0)
			p.Ready()
		}
	}
	settle(t, r)
	var moves int32
	p.Stepped = func(before, after unit) { moves += after.Moves - before.Moves }
	p.Input = always(order{DX: 1})
	for y := range 10 {
		u := onServer(s, p)
		u.Y = float64(y)
		units.Set(s.World(), self(p).Entity, u)
		r.Run(100 * ms)
	}
	p.Input = nil
	r.Run(time.Second)
	assert.Positive(t, p.Totals().Corrections)
	assert.Equal(t, []any{3.0, moves}, []any{onServer(s, p).X, onServer(s, p).Moves})
}

func TestWhatHasAnOwnerIsLeftOutOfReplays(t *testing.T) {
	type card struct {
		Holder      uint64
		Back, Front int32
	}
	var registry replica.Registry
	notes := replica.Define(&registry, func(l *replica.Layout, h *hand) { l.Owner(&h.Owner) })
	cards := replica.Define(&registry, func(l *replica.Layout, c *card) {
		replica.Bits(l, &c.Back, 8)
		l.OwnerOf(&c.Holder, func() { replica.Bits(l, &c.Front, 8) })
	})
	g := match.Game[match.None, match.None]{Name: "Test", Schema: &registry}
	r := matchtest.New(g)
	r.Options.Replays.Dir = t.TempDir()
	host := r.Host()
	notes.Add(host.Server().World(), hand{1})
	cards.Add(host.Server().World(), card{1, 2, 3})
	r.Run(time.Second)
	path := host.Server().Recorder().Path()
	require.NoError(t, host.Close())

	data, err := os.ReadFile(path)
	require.NoError(t, err)
	recorded, err := g.OpenReplay(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	playback, err := g.Playback(recorded)
	require.NoError(t, err)
	playback.Update(r.Now, nil)
	assert.Empty(t, maps.Collect(notes.Drawn(playback.View())))
	assert.Equal(t, []card{{1, 2, 0}}, slices.Collect(maps.Values(maps.Collect(cards.Drawn(playback.View())))))
}

func TestThePageIsServedBesideTheMatchHoweverSlowlyItIsRead(t *testing.T) {
	t.Parallel()
	udp, err := transport.ListenUDP("127.0.0.1:0")
	require.NoError(t, err)
	sock := ws.New(udp)
	require.NoError(t, sock.Listen())
	opts, wasm := loopback(t), level(32<<20)
	require.NoError(t, opts.Socket.Close())
	opts.Socket, opts.Page = sock, fstest.MapFS{"game.wasm": {Data: wasm}}
	s, err := newGame(nil).Serve(opts)
	require.NoError(t, err)
	defer s.Close()

	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get("http://" + sock.Addr().String() + "/game.wasm")
	require.NoError(t, err)
	defer response.Body.Close()
	time.Sleep(2200 * ms) // longer than a request may take
	got, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(wasm, got))
	assert.Equal(t, "application/wasm", response.Header.Get("Content-Type"))
}
