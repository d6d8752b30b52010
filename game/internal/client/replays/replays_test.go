package replays_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/client/replays"
	"github.com/lanfall-game/lanfall/game/internal/client/spectate"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/replay"
	"github.com/lanfall-game/lanfall/net/session"
)

// yard has a wall to hide behind, a lift and a rocket launcher.
func yard() *arena.Arena {
	return testmap.Room(testmap.Box(-500, -500, 0, 500, 500, 400)).Solid(testmap.Box(-20, -300, 0, 20, 300, 400)).
		Spawn(-400, -400, 0).Spawn(400, 400, 0).Spawn(-400, 400, 0).Spawn(400, -400, 0).
		Put("item_flag_team1", geom.V(-400, 0, 0)).Put("item_flag_team2", geom.V(400, 0, 0)).
		Mover("func_bobbing", testmap.Box(200, -60, 100, 320, 60, 110)).
		Put("weapon_rocketlauncher", geom.V(0, 400, 0)).Put("item_armor_body", geom.V(0, -400, 0)).Arena()
}

// A standing is one player in one tick.
type standing struct {
	pos            geom.Vec
	alive          bool
	health         uint8
	points, deaths int
}

// A recorded is a match of bots, one person and a spectator, with what the server had in each tick and what it printed.
type recorded struct {
	*lab.Lab
	person *lab.Participant
	truth  map[int64]map[int]standing
	lifts  map[int64]geom.Vec
	log    []proto.LogEntry
	path   string
}

func record(t *testing.T, change func(*server.Options)) *recorded {
	t.Helper()
	opts := server.Options{Settings: lab.Settings(), Arena: yard(), Seed: 1}
	opts.Bots, opts.WarmUp, opts.FragLimit, opts.TeamFragLimit, opts.EndPause = 4, 3*time.Second, 5, 10, time.Minute
	if change != nil {
		change(&opts)
	}
	folder := replay.Folder{Dir: t.TempDir()}
	r := &recorded{Lab: lab.New(opts, match.Options{Replays: folder}), truth: map[int64]map[int]standing{}, lifts: map[int64]geom.Vec{}}
	r.OnLog = func(n proto.LogEntry) {
		if n.Kind == proto.Kill || n.Kind == proto.Ended {
			r.log = append(r.log, n)
		}
		if n.Result != nil {
			r.path = filepath.Join(folder.Dir, n.Result.Replay)
		}
	}
	r.OnTick = func(match.TickCost) { r.Server.Inspect(r.observe) }
	r.person = r.JoinBot(netsim.Link{Lag: 60 * time.Millisecond})
	r.Join(client.Options{Name: "Projector", Spectator: true}, netsim.Link{}, session.Identity{})
	require.True(t, r.Settle())
	r.person.Say("good luck", false)
	r.person.Say("our plan", true)
	require.True(t, r.Until(10*time.Minute, func() bool { return r.path != "" }), "the match does not end")
	r.Run(time.Second, nil)
	return r
}

func (r *recorded) observe(w *sim.World) {
	players := map[int]standing{}
	for slot := range w.Seats {
		if seat := &w.Seats[slot]; seat.Playing() {
			players[slot] = standing{sim.Position(&seat.Player), seat.Player.Status == entities.Alive, seat.Player.Health, seat.Points, seat.Deaths}
		}
	}
	space := w.Space()
	space.Tick--
	r.truth[w.Tick-1], r.lifts[w.Tick-1] = players, space.Offset(0)
}

func (r *recorded) open(t *testing.T) *replays.Replay {
	t.Helper()
	require.NoError(t, r.Server.Net.Close())
	return open(t, replays.File(r.path))
}

func open(t *testing.T, source replays.Source) *replays.Replay {
	t.Helper()
	replay, err := source.Open()
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, replay.Close()) })
	return replay
}

// A viewer plays a replay in virtual time, with no arena but the one in the file.
type viewer struct {
	*replays.Playback
	now time.Time
}

func watch(t *testing.T, replay *replays.Replay) *viewer {
	t.Helper()
	player, err := replay.Play(client.Options{Arenas: arena.Library{}, Background: func(job func()) { job() }})
	require.NoError(t, err)
	v := &viewer{player, time.Unix(1e9, 0)}
	v.Camera.View = spectate.Free
	for range 10 {
		if v.Stage() != client.Playing {
			v.pass(0)
		}
	}
	require.Equal(t, client.Playing, v.Stage(), "%v", v.Err())
	return v
}

func (v *viewer) pass(d time.Duration) *client.Frame {
	v.now = v.now.Add(d)
	return v.Play(v.now, client.Controls{})
}

func TestAReplayEqualsTheLiveMatch(t *testing.T) {
	r := record(t, func(o *server.Options) { o.Mode = entities.TeamDeathmatch })
	replay := r.open(t)
	assert.InDelta(t, 3, replay.Start.Seconds(), 0.1)
	v, said := watch(t, replay), map[string]bool{}
	v.Control.Seek(0)
	v.Camera.View, v.Camera.Followed = spectate.Chase, 1
	ticks, hidden := 0, 0
	for f := v.pass(0); ; f = v.pass(r.Rate.Period()) {
		tick := v.Net.Timing().Tick
		truth := r.truth[tick]
		for _, p := range f.Scene.Players {
			// A figure's position is kept to a quarter of a unit on each axis.
			require.Less(t, p.Pos.Dist(truth[p.ID].pos), 0.25, "tick %d, slot %d", tick, p.ID)
			require.True(t, p.Dead != truth[p.ID].alive || f.Phase == entities.Over, "tick %d, slot %d", tick, p.ID)
			if f.Arena.Blocked(p.Pos, f.Scene.Players[0].Pos, nil) {
				hidden++
			}
		}
		require.Len(t, f.Scene.Players, len(truth), "tick %d", tick)
		for _, row := range f.Rows {
			require.Equal(t, [2]int{truth[row.Slot].points, truth[row.Slot].deaths}, [2]int{row.Points, row.Deaths}, "tick %d", tick)
		}
		if followed := f.Watching.Followed; followed.Status == entities.Alive {
			require.Equal(t, truth[followed.Slot].health, followed.Health, "tick %d", tick)
			ticks++
		}
		require.Equal(t, r.lifts[tick], f.Scene.Movers[0].Offset, "tick %d", tick)
		for _, line := range f.Messages {
			said[line.Text] = true
		}
		if v.AtEnd() {
			assert.Equal(t, entities.Over, f.Phase)
			break
		}
	}
	assert.Greater(t, ticks, 500)
	assert.Positive(t, hidden, "players who cannot see each other are both there")
	assert.True(t, said["good luck"])
	assert.False(t, said["our plan"], "team chat is left out")

	var printed []proto.LogEntry
	require.NoError(t, replay.Check(func(_ time.Duration, n proto.LogEntry) { printed = append(printed, n) }))
	require.Len(t, printed, len(r.log))
	require.GreaterOrEqual(t, len(printed), 11)
	for i, n := range r.log {
		assert.Equal(t, n.String(), printed[i].String())
		assert.Equal(t, n.Result, printed[i].Result)
	}
	assert.Equal(t, r.path, printed[len(printed)-1].Replay)
}

// moment is what a frame shows that does not depend on the way there.
func moment(f *client.Frame) any {
	s := f.Scene
	players, rockets := slices.Clone(s.Players), slices.Clone(s.Rockets)
	slices.SortFunc(players, func(a, b scene.Figure) int { return a.ID - b.ID })
	slices.SortFunc(rockets, func(a, b scene.Rocket) int { return int(math.Copysign(1, a.Pos.Len()-b.Pos.Len())) })
	var feed []string
	for _, kill := range f.Kills {
		if kill.Age < 6*time.Second {
			feed = append(feed, kill.String())
		}
	}
	return []any{s.Time, players, append([]scene.Rocket{}, rockets...), slices.Clone(s.Pickups), slices.Clone(s.Movers), slices.Clone(f.Rows), f.Phase, f.Left, feed}
}

func TestSeekingShowsWhatPlayingDoes(t *testing.T) {
	r := record(t, nil)
	v := watch(t, r.open(t))
	v.Control.Seek(0)
	var times []time.Duration
	var played []any
	for f := v.pass(0); !v.AtEnd(); f = v.pass(r.Rate.Period() * 4) {
		times, played = append(times, v.Position()), append(played, moment(f))
	}
	v.Control.Paused = true
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(len(times))[:100] {
		v.Control.Seek(times[i])
		f := v.pass(10 * time.Millisecond)
		require.Equal(t, played[i], moment(f), "at %v", times[i])
		require.Empty(t, f.Scene.Effects, "a seek makes no noise")
	}
}

func TestTheViewerGoesFromFragToFrag(t *testing.T) {
	replay := record(t, nil).open(t)
	v := watch(t, replay)
	v.Control.Seek(0)
	v.Control.Paused = true
	var visited []time.Duration
	for v.NextMark() {
		f := v.pass(0)
		visited = append(visited, v.Position())
		i := slices.IndexFunc(replay.Marks, func(m replays.Mark) bool { return (m.At - replays.MarkLead - v.Position()).Abs() < time.Millisecond })
		require.GreaterOrEqual(t, i, 0)
		assert.Equal(t, replay.Marks[i].Slot, f.Watching.Followed.Slot, "the camera is with who is about to frag")
	}
	require.GreaterOrEqual(t, len(visited), 5)
	for _, want := range slices.Backward(visited[:len(visited)-1]) {
		require.True(t, v.PreviousMark())
		assert.InDelta(t, want, v.Position(), float64(time.Millisecond))
	}
}

func TestTheLastFragIsShownAgainAndAGuestFetchesTheMatch(t *testing.T) {
	r := record(t, nil)
	live := r.person.Frame(r.person.Now)
	require.NotNil(t, live.Replays.LastFrag)
	last, err := replays.PlayLastFrag(live.Replays.LastFrag.Data, live.Arena)
	require.NoError(t, err)
	assert.Equal(t, r.log[len(r.log)-2].String(), last.String())
	v, deaths := &viewer{last.Playback, time.Unix(1e9, 0)}, 0
	for frames := 0; !last.Done(); frames++ {
		require.Less(t, frames, 1000)
		f := v.pass(20 * time.Millisecond)
		for _, e := range f.Scene.Effects {
			if victim, _ := f.Row(e.Player); e.Kind == scene.Death && victim.Name == last.Victim {
				deaths++
				assert.Equal(t, last.Slot, f.Watching.Followed.Slot)
			}
		}
	}
	assert.Equal(t, 1, deaths, "the victim is seen to fall")
	assert.InDelta(t, replays.LastFragTime.Seconds(), v.now.Sub(time.Unix(1e9, 0)).Seconds(), 0.2)

	late := r.Join(client.Options{Name: "Late"}, netsim.Link{Lag: 100 * time.Millisecond, Loss: 0.1}, session.Identity{})
	require.True(t, r.Settle())
	late.FetchReplay(uint64(live.Party.Result.ID))
	require.True(t, r.Until(time.Minute, func() bool { return !late.Frame(late.Now).Replays.Fetching }))
	fetched := late.Frame(late.Now).Replays
	require.NoError(t, fetched.Err)
	stored, err := os.ReadFile(r.path)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(stored, fetched.Fetched.Data))
	assert.Equal(t, live.Party.Result, open(t, replays.Bytes("fetched", fetched.Fetched.Data)).Result)
}
