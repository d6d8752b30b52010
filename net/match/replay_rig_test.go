package match_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/match/matchtest"
	"github.com/lanfall-game/lanfall/net/replay"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// The replays are tested on a game of skaters, who never see each other, and of pucks that come and go.

type skater struct {
	X, Speed, Heading float64
	Goals, PIN        int
	Motto             string
}

type stride struct{ Push int8 }

type puck struct{ X float64 }

type cheer struct {
	Text  string
	Power uint8
}

func (m *cheer) Wire(c *wire.Codec) {
	c.String(&m.Text, 50)
	wire.Bits(c, &m.Power, 4)
}

var (
	rinkSchema replica.Registry
	skaters    = replica.Define(&rinkSchema, func(l *replica.Layout, s *skater) {
		l.Filtered()
		speed := replica.Float(l, &s.Speed, 0.5, 1000).Smooth()
		replica.Float(l, &s.X, 1.0/8, 1e6).Smooth().MovesBy(speed, 1)
		replica.Angle(l, &s.Heading, 8)
		replica.Int(l, &s.Goals, -10, 1000)
		replica.Int(l, &s.PIN, 0, 9999)
		l.String(&s.Motto, 12)
	})
	strides = replica.Define(&rinkSchema, func(l *replica.Layout, s *stride) { replica.Int(l, &s.Push, -3, 3) })
	pucks   = replica.Define(&rinkSchema, func(l *replica.Layout, p *puck) { replica.Float(l, &p.X, 1, 1e6).Smooth() })

	rinkLevel = bytes.Repeat([]byte("ice "), 100)
)

const rinkRate = 20

const rinkTick = time.Second / rinkRate

// rinkState is everything that a replay must show of one tick.
type rinkState struct {
	Skaters map[string]skater
	Pucks   map[replica.ID]puck
}

// A rink is a match that notes what really happened.
type rink struct {
	*matchtest.Rig[skater, stride]
	folder   replay.Folder
	truth    map[int64]rinkState
	cheers   map[int64][]string
	failures []error
}

func rinkGame() match.Game[skater, stride] {
	return match.Game[skater, stride]{
		Name: "Rink", TickRate: rinkRate, Player: skaters, Command: strides,
		Messages: session.Register[cheer], Replays: match.ReplayFormat{Setup: new(cheer), Omit: []string{"skater.PIN"}},
		Step: func(t match.Tick, s skater, cmd stride) skater {
			s.Speed += float64(cmd.Push)
			s.X, s.Heading = s.X+s.Speed*t.Seconds(), s.Heading+0.3*float64(cmd.Push)
			return s
		},
	}
}

func newRink(dir string) *rink {
	r := &rink{folder: replay.Folder{Dir: dir}, truth: map[int64]rinkState{}, cheers: map[int64][]string{}}
	game := rinkGame()
	game.Rules = r.rules
	r.Rig = matchtest.New(game)
	r.Step, r.Options.Replays = rinkTick/2, r.folder
	return r
}

func (r *rink) rules(s *match.Server) match.Rules[skater, stride] {
	chance := rand.New(rand.NewPCG(1, 2))
	recorder := s.Recorder()
	recorder.Label, recorder.Highlights, recorder.OnFailure = "The Rink!", true, func(err error) { r.failures = append(r.failures, err) }
	return match.Rules[skater, stride]{
		Start: func() {
			setup, _ := wire.Marshal(&cheer{"Final", 3})
			s.NewRound(setup, match.NewContent(rinkLevel))
			for i := range 3 {
				_, _ = s.AddBot(fmt.Sprint("Bot ", i), []byte{byte(i)})
			}
		},
		Spawn:     func(p *match.Player) skater { return skater{PIN: 1234, Motto: "Go, " + p.Name} },
		Autopilot: func(*match.Player) stride { return stride{int8(chance.IntN(7) - 3)} },
		Update:    func() { r.play(s, chance) },
		Publish:   func() { r.observe(s) },
		Save:      func() []byte { return nil },
		Restore:   func(_, _ []byte) error { return nil },
	}
}

// play moves the pucks seldom, so that they rest in between, and now and then cheers.
func (r *rink) play(s *match.Server, chance *rand.Rand) {
	for id, p := range pucks.All(s.World()) {
		switch chance.IntN(40) {
		case 0:
			s.World().Remove(id)
		case 1, 2:
			pucks.Set(s.World(), id, puck{p.X + 100})
		}
	}
	if chance.IntN(4) == 0 {
		pucks.Add(s.World(), puck{float64(chance.IntN(1000))})
	}
	if chance.IntN(15) == 0 {
		text := fmt.Sprint("Goal at ", s.Tick())
		r.cheers[s.Tick()] = append(r.cheers[s.Tick()], text)
		_ = s.Broadcast(&cheer{Text: text})
	}
}

func (r *rink) observe(s *match.Server) {
	if s.Paused() {
		return
	}
	state := rinkState{map[string]skater{}, map[replica.ID]puck{}}
	for p := range s.Players() {
		if body, ok := skaters.Get(s.World(), p.Entity); ok {
			body.PIN = 0
			state.Skaters[p.Name] = body
		}
	}
	for id, p := range pucks.All(s.World()) {
		state.Pucks[id] = p
	}
	r.truth[s.Tick()-1] = state
}

// finish ends the round's recording, and returns its path once it is written.
func (r *rink) finish() (path string) {
	s := r.Server()
	s.Do(func() {
		path = s.Recorder().Path()
		s.Recorder().Finish()
	})
	r.Run(2 * rinkTick)
	s.AwaitWritten()
	return path
}

// recordRink returns the replay of some seconds of bots.
func recordRink(t testing.TB, length time.Duration) (*rink, []byte) {
	r := newRink(t.TempDir())
	r.Serve()
	r.Run(length)
	return r, readFile(t, r.finish())
}

func readFile(t testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func openRink(data []byte) (*match.Replay, error) {
	return rinkGame().OpenReplay(bytes.NewReader(data), int64(len(data)))
}

// A rinkViewer watches a replay in virtual time.
type rinkViewer struct {
	*match.Playback[skater, stride]
	now     time.Time
	input   func() stride
	onEvent func(match.Event)
}

func watchRink(t testing.TB, data []byte) *rinkViewer {
	replay, err := openRink(data)
	require.NoError(t, err)
	p, err := rinkGame().Playback(replay)
	require.NoError(t, err)
	v := &rinkViewer{Playback: p, now: time.Unix(1e9, 0), onEvent: func(match.Event) {}}
	v.pass(0)
	return v
}

func (v *rinkViewer) pass(d time.Duration) {
	v.now = v.now.Add(d)
	for ev := range v.Update(v.now, v.input) {
		v.onEvent(ev)
	}
}

func (v *rinkViewer) atEnd() bool {
	return v.Position() == v.Replay().Length || v.Stage() != match.Playing
}

func (v *rinkViewer) shown() rinkState {
	state := rinkState{map[string]skater{}, map[replica.ID]puck{}}
	for m, body := range v.Others() {
		state.Skaters[m.Name] = body
	}
	for e, p := range pucks.Drawn(v.View()) {
		state.Pucks[e.ID()] = p
	}
	return state
}

// requireTrue plays to the end, and checks each tick against the live match. It returns the first tick and the last.
func (v *rinkViewer) requireTrue(t testing.TB, r *rink) (first, last int64) {
	first = math.MaxInt64
	for ; ; v.pass(rinkTick) {
		require.Equal(t, match.Playing, v.Stage(), "%v", v.Err())
		last = v.Timing().Tick
		first = min(first, last)
		require.Equal(t, r.truth[last], v.shown(), "tick %d", last)
		if v.atEnd() {
			return first, last
		}
	}
}
