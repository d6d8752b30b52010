package lab_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
)

// TestAMatchIsNeverLost has a mishap befall the host of the real game, in every
// phase, and checks what players care about.
func TestAMatchIsNeverLost(t *testing.T) {
	t.Parallel()
	// The padding makes the arena slow to download.
	source := ring().Source
	for i := range 1500 {
		source = fmt.Appendf(source, "// %s\n", session.Identity{byte(i), byte(i >> 8)}.Public())
	}
	padded, err := arena.Parse("ring", source)
	require.NoError(t, err)
	for seed := range uint64(24) {
		if testing.Short() && seed%9 != 0 {
			continue
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			playWithMishap(t, padded, seed)
		})
	}
}

const mishapTimeLimit = 30 * time.Second

// A witness is a player, and what the player has been shown.
type witness struct {
	*lab.Participant
	// frags counts, by round and by killer, the frags that were announced.
	frags      map[uint64]map[string]int
	fragsShown int
	hosted     bool
	// The clock last showed left, in this round and phase.
	round uint64
	phase entities.Phase
	left  time.Duration
}

func (w *witness) look(t *testing.T) {
	entries := w.TakeLog()
	// The play on a side that gives way is dropped.
	if w.hosted && w.Hosted() == nil {
		clear(w.frags)
	}
	w.hosted = w.Hosted() != nil
	if w.Stalled || w.Stage() != client.Playing {
		return
	}
	f, round := w.Frame(w.Now), w.Net.Round().ID
	same := round == w.round && f.Phase == w.phase
	if same && f.Left > w.left {
		require.Failf(t, "the clock ran backwards", "for %s in phase %v, from %v to %v", w.Name(), f.Phase, w.left, f.Left)
	}
	w.round, w.phase, w.left = round, f.Phase, f.Left
	// A frag in the last ticks of the warm-up does not count, but is announced after the match has begun.
	counts := same && f.Phase == entities.Playing && f.Left < mishapTimeLimit-time.Second/2
	for _, n := range entries {
		if n.Kind == proto.Kill && n.Player != "" && n.Player != n.Victim && counts {
			if w.frags[round] == nil {
				w.frags[round] = map[string]int{}
			}
			w.frags[round][n.Player]++
			w.fragsShown++
		}
	}
}

func playWithMishap(t *testing.T, a *arena.Arena, seed uint64) {
	chance := rand.New(rand.NewPCG(seed, 1))
	// Each mishap meets each phase, at its last ticks and earlier, within 24 seeds.
	mishap, phase, lastTicks := seed%4, entities.Phase(seed/4%3), seed/12%2 == 0
	opts := server.Options{Settings: lab.Settings(), Arena: a, Seed: seed}
	opts.Bots, opts.Skill, opts.Rotation = 2, bot.Hard, []string{"none"}
	opts.WarmUp, opts.TimeLimit, opts.EndPause = 5*time.Second, mishapTimeLimit, 4*time.Second
	l := lab.NewHosted(opts)
	l.Seed, l.Step = seed, l.Rate.Period()
	link := netsim.Link{Lag: time.Duration(chance.IntN(100)) * time.Millisecond, Loss: chance.Float64() / 10}

	var witnesses []*witness
	add := func(player client.Options, link netsim.Link) {
		witnesses = append(witnesses, &witness{Participant: l.Join(player, link, session.Identity{}), frags: map[uint64]map[string]int{}})
	}
	until := func(limit time.Duration, done func() bool) bool {
		return l.Until(limit, func() bool {
			for _, w := range witnesses {
				w.look(t)
			}
			return done()
		})
	}
	run := func(d time.Duration) { until(d, func() bool { return false }) }
	add(l.Piloted("Person 0", bot.Hard), perfect)
	for i := range 1 + chance.IntN(3) {
		add(l.Piloted(fmt.Sprint("Person ", i+1), bot.Hard), link)
	}
	unite(t, l, 10*time.Second)

	left := time.Duration(1+chance.IntN(3)) * l.Rate.Period()
	if !lastTicks {
		left += time.Duration(chance.IntN(3000)) * time.Millisecond
		if phase == entities.Playing {
			left += opts.TimeLimit * 3 / 4
		}
	}
	reached := func(left time.Duration) func() bool {
		return func() bool { s := l.Server.Status(); return s.Phase == phase && s.Left <= left }
	}
	require.True(t, until(2*time.Minute, reached(left+time.Second)))
	if chance.IntN(2) == 0 {
		add(client.Options{Name: "Latecomer", Arenas: arena.Library{Cache: t.TempDir()}}, netsim.Link{Bandwidth: 15_000})
	}
	require.True(t, until(2*time.Minute, reached(left)))

	// A frag that has only just been announced is the easiest to lose.
	if guest := witnesses[1]; phase == entities.Playing && !lastTicks {
		shown := guest.fragsShown
		until(time.Second*5, func() bool { return guest.fragsShown > shown })
	}

	host, away := witnesses[0], time.Duration(1+chance.IntN(12))*time.Second
	switch mishap {
	case 0, 1:
		l.Remove(host.Participant, mishap == 0)
		witnesses = witnesses[1:]
	case 2:
		host.Stalled = true
		run(away)
		host.Stalled = false
	case 3:
		host.Side = 1
		run(away)
		host.Side = 0
	}
	run(time.Second)
	require.True(t, until(30*time.Second, l.United), "there is not one match")
	run(2 * time.Second)
	require.True(t, until(10*time.Second, l.United), "the match did not stay whole")
	assertNoFragIsLost(t, l, witnesses)

	round := witnesses[0].Net.Round().ID
	require.True(t, until(2*time.Minute, func() bool { return witnesses[0].Net.Round().ID != round }), "the match never ends")
}

func assertNoFragIsLost(t *testing.T, l *lab.Lab, witnesses []*witness) {
	t.Helper()
	players, seats := l.Server.Status().Players, momentOf(l.Server).seats
	for _, w := range witnesses {
		for killer, shown := range w.frags[w.Net.Round().ID] {
			if i := slices.IndexFunc(players, func(p server.PlayerStatus) bool { return p.Name == killer }); i >= 0 {
				require.GreaterOrEqual(t, seats[players[i].Slot].Stats.Frags, shown, "%s saw more frags by %s", w.Name(), killer)
			}
		}
	}
}
