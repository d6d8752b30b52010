package match_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// busyRink records a match in which people come, go and are renamed, with a long pause and a whisper.
func busyRink(t *testing.T) (*rink, []byte) {
	r := newRink(t.TempDir())
	s := r.Serve()
	r.Run(2 * time.Second)
	guest := r.Join(netsim.Link{Lag: 80 * time.Millisecond})
	guest.Input = func() stride { return stride{1} }
	r.Run(6 * time.Second)
	s.Do(func() {
		s.Rename(s.Player(0), "Renamed")
		require.NoError(t, s.Send(s.Player(3), &cheer{Text: "whisper"}))
	})
	r.Run(time.Second)
	s.Do(func() { s.SetPaused(true) })
	r.Run(time.Minute)
	s.Do(func() { s.SetPaused(false) })
	r.Run(4 * time.Second)
	require.NoError(t, guest.Close())
	r.Run(5 * time.Second)
	return r, readFile(t, r.finish())
}

func TestAReplayShowsEveryTickAsItWas(t *testing.T) {
	r, data := busyRink(t)
	v, cheers := watchRink(t, data), map[int64][]string{}
	var roster []string
	v.onEvent = func(ev match.Event) {
		switch ev.Kind {
		case match.Message:
			cheers[v.Timing().Tick] = append(cheers[v.Timing().Tick], ev.Message.(*cheer).Text)
		case match.PlayerJoined:
			roster = append(roster, "+"+ev.Player.Name)
		case match.PlayerLeft:
			roster = append(roster, "-"+ev.Player.Name)
		}
	}
	first, last := v.requireTrue(t, r)
	assert.Zero(t, first)
	assert.InDelta(t, 18*rinkRate, last, 3)
	assert.Equal(t, time.Duration(last)*rinkTick, v.Replay().Length, "the pause is left out")
	delete(r.cheers, last+1)
	assert.Equal(t, r.cheers, cheers, "every broadcast is there in its tick, and the whisper is not")
	assert.Equal(t, []string{"+Player 0", "-Player 0"}, roster)

	var setup cheer
	require.NoError(t, wire.Unmarshal(v.Round().Setup, &setup))
	assert.Equal(t, cheer{"Final", 3}, setup)
	content, _ := v.Content()
	assert.Equal(t, rinkLevel, content)
	assert.Equal(t, []byte{1}, slices.Collect(v.Players())[1].Info)
	assert.True(t, v.Replay().Finished)
	assert.NoError(t, v.Close())
}

func TestSeekingToAMomentEqualsPlayingToIt(t *testing.T) {
	_, data := busyRink(t)
	type moment struct {
		at      time.Duration
		state   rinkState
		players []match.Member
		drawn   float64
	}
	note := func(v *rinkViewer) moment {
		return moment{v.Position(), v.shown(), slices.Collect(v.Players()), v.Timing().Drawn}
	}
	var played []moment
	v := watchRink(t, data)
	// Three quarters of a tick at a time visits whole ticks and those in between.
	for v.Speed = 0.25; !v.atEnd(); v.pass(3 * rinkTick) {
		played = append(played, note(v))
	}
	v.Paused = true
	for _, i := range rand.New(rand.NewPCG(3, 4)).Perm(len(played)) {
		v.Seek(played[i].at)
		v.pass(rinkTick)
		require.Equal(t, played[i], note(v))
	}
}

func TestASeekReportsTheMessagesOfTheLastTenSeconds(t *testing.T) {
	r, data := recordRink(t, 30*time.Second)
	var want, got []string
	for tick := range int64(251) {
		if tick >= 50 {
			want = append(want, r.cheers[tick]...)
		}
	}
	v := watchRink(t, data)
	v.onEvent = func(ev match.Event) {
		if msg, ok := ev.Message.(*cheer); ok && ev.Earlier {
			got = append(got, msg.Text)
			assert.Contains(t, r.cheers[250-int64(ev.Ago/rinkTick)], msg.Text)
		}
	}
	v.Seek(250 * rinkTick)
	v.pass(0)
	require.NotEmpty(t, want)
	assert.Equal(t, want, got)
}

func TestPlaybackPausesStepsAndChangesSpeed(t *testing.T) {
	r, data := recordRink(t, 10*time.Second)
	v := watchRink(t, data)
	v.Speed = 4
	v.pass(250 * time.Millisecond)
	assert.Equal(t, time.Second, v.Position())
	for _, step := range []int{1, 1, -1, -1, -1, 30, -1000} {
		want := max(v.Timing().Tick+int64(step), 0)
		v.Step(step)
		v.pass(time.Second)
		assert.Equal(t, r.truth[want], v.shown())
	}

	v.SetMe(skater{X: 50})
	v.input = func() stride { return stride{2} }
	for range 10 {
		v.pass(rinkTick)
	}
	me, _ := v.State()
	assert.Equal(t, 20.0, me.Speed, "the viewer moves while the replay is paused")
	assert.Greater(t, v.Me().X, 50.0)
	assert.Zero(t, v.Position())

	v.Seek(time.Hour)
	v.pass(0)
	assert.True(t, v.atEnd())
}

func TestAPuckThatRestedIsNotDrawnMovingEarly(t *testing.T) {
	r, data := recordRink(t, 10*time.Second)
	v, moved := watchRink(t, data), 0
	for v.pass(rinkTick / 2); !v.atEnd(); v.pass(rinkTick) {
		before, after := r.truth[v.Timing().Tick-1].Pucks, r.truth[v.Timing().Tick].Pucks
		for id, p := range v.shown().Pucks {
			if next, stays := after[id]; stays && next != before[id] {
				require.Equal(t, (before[id].X+next.X)/2, p.X)
				moved++
			}
		}
	}
	assert.Greater(t, moved, 20)
}

// A later release of the game: types and fields are renamed, reordered, added,
// dropped and given other precisions, and the message has another wire format.
type athlete struct {
	Stamina int
	Motto   string
	Place   struct{ Along float32 }
	Heading float64
}

type shout struct {
	Loud bool
	Text string
}

func (m *shout) Wire(c *wire.Codec) {
	c.Bool(&m.Loud)
	c.String(&m.Text, 200)
}

func TestAReplayOpensAfterTheGameHasChanged(t *testing.T) {
	r, data := recordRink(t, 8*time.Second)
	var schema replica.Registry
	commands := replica.Define(&schema, func(l *replica.Layout, s *stride) { replica.Int(l, &s.Push, -9, 9) })
	athletes := replica.Define(&schema, func(l *replica.Layout, a *athlete) {
		replica.Int(l, &a.Stamina, 0, 100)
		l.String(&a.Motto, 40)
		replica.Angle(l, &a.Heading, 12)
		replica.Float(l, &a.Place.Along, 1.0/32, 1e6)
	})
	later := match.Game[athlete, stride]{
		Name: "Rink 2", Version: 7, TickRate: 100, Player: athletes, Command: commands, Messages: session.Register[shout],
		Step: func(_ match.Tick, a athlete, _ stride) athlete { return a },
		Replays: match.ReplayFormat{
			Name: "Rink", Setup: new(shout), Renamed: map[string]string{"skater": "athlete", "skater.X": "athlete.Place.Along", "skater.Goals": "", "cheer": "shout"},
		},
	}
	replay, err := later.OpenReplay(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	assert.Equal(t, []string{"skater.Speed", "puck"}, replay.Unknown)
	var setup shout
	require.NoError(t, wire.Unmarshal(replay.Setup, &setup))
	assert.Equal(t, "Final", setup.Text)

	p, err := later.Playback(replay)
	require.NoError(t, err)
	p.Seek(130 * rinkTick)
	shouts, seen := 0, 0
	for ev := range p.Update(time.Now(), nil) {
		if msg, ok := ev.Message.(*shout); ok {
			shouts++
			assert.Contains(t, msg.Text, "Goal at")
		}
	}
	for m, a := range p.Others() {
		was := r.truth[130].Skaters[m.Name]
		assert.Equal(t, athlete{Motto: was.Motto, Place: struct{ Along float32 }{float32(was.X)}, Heading: was.Heading}, a)
		seen++
	}
	assert.Equal(t, 3, seen)
	assert.Positive(t, shouts)
}

func TestAMisspeltOmissionIsNotIgnored(t *testing.T) {
	r := newRink("")
	r.Game.Replays.Omit = []string{"skater.Pin"}
	assert.PanicsWithValue(t, `match: Game.Replays.Omit has "skater.Pin", which is no entity type, field or message: write it like "Tank" or "Tank.Pos"`, func() { r.Serve() })
}

func TestAReplayCutShortPlaysAsFarAsItGoes(t *testing.T) {
	r, data := recordRink(t, 12*time.Second)
	var lengths []time.Duration
	for size := len(data) - 1; size > 0; size -= 97 {
		// After a power cut, the end of a file may also be zeros.
		for _, cut := range [][]byte{data[:size], append(slices.Clone(data[:size]), make([]byte, 500)...)} {
			replay, err := openRink(cut)
			if err != nil {
				require.Less(t, size, len(data)/3, "%v", err)
				require.Regexp(t, "^(damaged|not a replay)", err.Error())
				continue
			}
			require.True(t, replay.CutShort)
			if !slices.Contains(lengths, replay.Length) {
				lengths = append(lengths, replay.Length)
				watchRink(t, cut).requireTrue(t, r)
			}
		}
	}
	assert.GreaterOrEqual(t, len(lengths), 12, "at most a second is lost")
}

func TestADamagedForeignOrNewerReplayIsRefusedWithItsCause(t *testing.T) {
	_, data := recordRink(t, 6*time.Second)
	const prefix, end = 10, 14
	for at := prefix; at < len(data)-end; at++ {
		data[at] ^= 1 << (at % 8)
		_, err := openRink(data)
		require.ErrorIs(t, err, match.ErrDamagedReplay, "byte %d", at)
		data[at] ^= 1 << (at % 8)
	}
	newer := slices.Clone(data)
	newer[8] = 2
	for want, file := range map[string][]byte{
		"not a replay":                                  []byte("\x89PNG\r\n\x1a\n and so on"),
		"not a replay (it is empty)":                    nil,
		"damaged (it ends after 5 bytes)":               data[:5],
		"damaged (it has been copied or saved as text)": bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")),
		"from a newer release (its format is 2, and this release reads up to 1)": newer,
	} {
		_, err := openRink(file)
		assert.EqualError(t, err, want)
	}
	other := rinkGame()
	other.Name = "Curling"
	_, err := other.OpenReplay(bytes.NewReader(data), int64(len(data)))
	assert.EqualError(t, err, `not a replay of Curling (it is one of "Rink")`)
}

// mendChecksums lets the fuzzer's changes get past the checksums.
func mendChecksums(data []byte) {
	for at := 10; at+9 <= len(data); {
		end := at + 5 + int(binary.LittleEndian.Uint32(data[at+1:])%(1<<24))
		if end+4 > len(data) {
			return
		}
		binary.LittleEndian.PutUint32(data[end:], crc32.ChecksumIEEE(data[at:end]))
		at = end + 4
	}
}

func FuzzReplay(f *testing.F) {
	_, data := recordRink(f, 1200*time.Millisecond)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		data = slices.Clone(data)
		mendChecksums(data)
		replay, err := openRink(data)
		if err != nil {
			return
		}
		whole := replay.Check() == nil && replay.Events(func(time.Duration, match.Event) {}) == nil
		v := watchRink(t, data)
		for v.Speed = 16; !v.atEnd(); v.pass(rinkTick) {
			v.shown()
		}
		v.Seek(replay.Length / 2)
		v.pass(0)
		if whole && len(replay.Content()) > 0 {
			require.NoError(t, v.Err())
		}
	})
}
