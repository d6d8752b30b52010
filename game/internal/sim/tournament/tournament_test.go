package tournament

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/wire"
)

func drawn(t testing.TB, format Format, people int) Tournament {
	t.Helper()
	var entrants []Entrant
	for i := range people {
		entrants = append(entrants, Entrant{uint64(i + 1), fmt.Sprint("Seed ", i+1)})
	}
	tournament, err := New(format, entrants)
	require.NoError(t, err)
	return tournament
}

// playOut has the better seed win each duel, and returns the duels in their order.
func playOut(t *Tournament) (played []Duel) {
	for t.Running() {
		i := slices.IndexFunc(t.Duels, Duel.Due)
		played = append(played, t.Duels[i])
		t.Record(i, slices.Min(t.Duels[i].Sides[:]), [2]int{1, 1})
	}
	return played
}

func TestEverySizeHasTheRightDuels(t *testing.T) {
	for people := MinEntrants; people <= MaxEntrants; people++ {
		knockout := drawn(t, Knockout, people)
		played := playOut(&knockout)
		require.Len(t, played, people-1)
		assert.Equal(t, [2]int{0, 1}, played[len(played)-1].Sides, "the two best seeds meet last")
		for _, d := range knockout.Duels {
			if d.Sides[1] == Bye {
				assert.Less(t, d.Winner, len(knockout.Duels)+1-people, "the byes go to the best seeds")
			}
		}

		league := drawn(t, League, people)
		met, busy := map[[2]int]bool{}, map[[2]int]bool{}
		for _, d := range playOut(&league) {
			met[d.Sides] = true
			for _, entrant := range d.Sides {
				require.False(t, busy[[2]int{d.Round, entrant}], "nobody plays twice in a round")
				busy[[2]int{d.Round, entrant}] = true
			}
		}
		assert.Len(t, met, people*(people-1)/2)
		assert.Len(t, league.Duels, len(met))
		assert.Equal(t, []int{0, 0}, []int{knockout.Champion(), league.Champion()})
	}
	for _, people := range []int{MinEntrants - 1, MaxEntrants + 1} {
		_, err := New(League, make([]Entrant, people))
		assert.ErrorContains(t, err, "3 to 32 people")
	}
}

func TestACorrectionReopensOnlyTheDuelsThatItChanges(t *testing.T) {
	knockout := drawn(t, Knockout, 8)
	playOut(&knockout)
	before := knockout
	knockout.Award(0, 7)
	assert.Equal(t, 0, before.Champion(), "a copy does not change")
	assert.Equal(t, None, knockout.Champion())
	assert.Len(t, playOut(&knockout), 2)
	assert.Equal(t, 1, knockout.Champion())
}

func TestALeagueTieGoesToWhoWonTheirMeeting(t *testing.T) {
	league := drawn(t, League, 4)
	winners := map[[2]int]int{{0, 1}: 1, {0, 2}: 0, {0, 3}: 0, {1, 2}: 1, {1, 3}: 3, {2, 3}: 2}
	for i, d := range league.Duels {
		score := [2]int{}
		if d.Sides == [2]int{0, 2} {
			score[0] = 99
		}
		league.Record(i, winners[d.Sides], score)
	}
	assert.Equal(t, 1, league.Champion())
}

func TestEveryStageCrossesTheWire(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, format := range []Format{Knockout, League} {
		for sent := drawn(t, format, 11); sent.Running(); {
			i := random.IntN(len(sent.Duels))
			if d := sent.Duels[i]; d.Number == 0 || slices.Contains(d.Sides[:], None) {
				continue
			}
			sent.Record(i, sent.Duels[i].Sides[random.IntN(2)], [2]int{random.IntN(9) - 2, 3})
			data, err := wire.Marshal(&sent)
			require.NoError(t, err)
			var got Tournament
			require.NoError(t, wire.Unmarshal(data, &got))
			require.Equal(t, sent, got)
		}
	}
}

func FuzzWire(f *testing.F) {
	played := drawn(f, Knockout, 5)
	playOut(&played)
	seed, err := wire.Marshal(&played)
	require.NoError(f, err)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		var got Tournament
		if wire.Unmarshal(data, &got) == nil {
			require.NotContains(t, got.String(), "\x1b")
		}
	})
}
