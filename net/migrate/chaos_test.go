package migrate_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/netsim"
)

func TestPlayersEndInOneMatchWhateverBefallsThem(t *testing.T) {
	runs := 1000
	if testing.Short() {
		runs = 40
	}
	for seed := range uint64(runs) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			chaos(t, seed)
		})
	}
}

func chaos(t *testing.T, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 1))
	w := newWorld(t)
	w.seed, w.base.Timeout = seed<<8, 2*time.Second
	// Each path crosses two such links, so up to 19% is lost each way.
	w.link = netsim.Link{Lag: time.Duration(random.IntN(40)) * time.Millisecond, Loss: random.Float64() / 10, Duplicate: 0.02, Reorder: 0.02}
	w.start(2 + random.IntN(3))

	living := func() []*machine {
		return slices.DeleteFunc(slices.Clone(w.machines), func(m *machine) bool { return m.dead })
	}
	play := func(d time.Duration) {
		for range d / step {
			if players := living(); random.IntN(8) == 0 {
				players[random.IntN(len(players))].frag()
			}
			w.step()
		}
	}
	// remove takes a host out of the world, or else anybody.
	remove := func(politely bool) {
		players := living()
		m := players[max(slices.IndexFunc(players, func(m *machine) bool { return m.host != nil }), 0)]
		if m.dead = len(players) > 1; m.dead && politely && m.host != nil {
			if _, ok := m.host.Heir(); ok {
				require.NoError(t, m.host.HandOver(w.now))
				require.NoError(t, m.node.Close(w.now))
			}
		}
	}
	split := func(sides int) {
		for _, m := range w.machines {
			m.side = random.IntN(sides)
		}
	}

	play(1500 * time.Millisecond)
	for range 1 + random.IntN(3) {
		switch random.IntN(6) {
		case 0:
			remove(false)
		case 1:
			remove(false)
			play(time.Duration(random.IntN(3500)) * time.Millisecond)
			remove(false)
		case 2:
			remove(true)
		case 3, 4:
			split(2 + random.IntN(2))
		case 5:
			split(1)
		}
		play(time.Duration(random.IntN(5000)) * time.Millisecond)
	}

	w.run(w.base.Timeout)
	for _, m := range living() {
		w.until(15*time.Second, func() bool { return w.united(m.side) != nil })
	}
	split(1)
	w.settle(15 * time.Second)
	w.run(1500 * time.Millisecond)
	host := w.united(0)
	require.NotNil(t, host, "the match did not stay whole\n%s", w)
	for _, m := range living() {
		for frag := range m.safe {
			require.True(t, host.hasScored(frag), "%s lost frag %d\n%s", m.name, frag, w)
		}
	}
}
