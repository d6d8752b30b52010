package match_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/match/matchtest"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
)

var friendsIdentity = session.Identity{7}

// savedGame plays the migrating game for a moment with a friend, and saves it.
func savedGame(t testing.TB) []byte {
	r, ledgers := migratingRig(nil)
	r.Options.TickRate = 30
	host := r.Host()
	r.Options.Identity = friendsIdentity
	friend, s := join(t, r, perfect), host.Server()
	*ledgers[s] = ledger{public: "score", private: "secret"}
	place(s, host, 10, 20)
	place(s, friend, 70, 30)
	hands.Add(s.World(), hand{self(friend).Key})
	fire(r, friend, 3)
	data, err := s.SaveGame()
	require.NoError(t, err)
	return data
}

func TestASavedGameGoesOnForThoseWhoComeBack(t *testing.T) {
	// The file was saved when format 1 was new, and must load in every later release.
	first, err := os.ReadFile("testdata/format1.save")
	require.NoError(t, err)
	for name, data := range map[string][]byte{"saved now": savedGame(t), "format 1": first} {
		t.Run(name, func(t *testing.T) {
			r, ledgers := migratingRig(nil)
			r.Options.Resume, r.Step = data, 20*ms
			host := r.Host()
			s := host.Server()
			settle(t, r)
			assert.Equal(t, match.Loaded, s.Origin())
			assert.Equal(t, ledger{public: "score", private: "secret"}, *ledgers[s])
			assert.Equal(t, unit{X: 10, Y: 20}, host.Me())
			assert.Equal(t, []string{"Robot", "Player 0"}, names(host))

			r.Run(6 * time.Minute)
			assert.Zero(t, join(t, r, perfect).Me(), "a stranger starts anew")
			r.Options.Identity = friendsIdentity
			friend := join(t, r, perfect)
			r.Run(time.Second)
			assert.Equal(t, unit{X: 70, Y: 30, Shots: 3}, friend.Me())
			assert.EqualValues(t, 3, shots(s, friend))
			assert.Len(t, maps.Collect(hands.Drawn(friend.View())), 1)
			assert.Len(t, maps.Collect(markers.Drawn(friend.View())), 1)
			assert.True(t, hasContent(friend, level(5000)))
			assert.Equal(t, []any{"setup", 30}, []any{string(friend.Round().Setup), friend.Round().TickRate})
		})
	}
}

func TestASavedGameLoadsAfterItsLayoutsHaveChanged(t *testing.T) {
	type unit struct{ Health, Y, Across float64 }
	var registry replica.Registry
	orders := replica.Define(&registry, func(l *replica.Layout, o *order) { l.Bool(&o.Fire) })
	units := replica.Define(&registry, func(l *replica.Layout, u *unit) {
		replica.Float(l, &u.Health, 1, 100)
		replica.Float(l, &u.Y, 4, 1000)
		replica.Float(l, &u.Across, 0.5, 1000)
	})
	r := matchtest.New(match.Game[unit, order]{
		Name: "Test", Player: units, Command: orders, Step: func(_ match.Tick, u unit, _ order) unit { return u },
		Replays: match.ReplayFormat{Renamed: map[string]string{"unit.X": "unit.Across"}},
		Rules: func(*match.Server) match.Rules[unit, order] {
			return match.Rules[unit, order]{Save: func() []byte { return nil }, Restore: func(_, _ []byte) error { return nil }}
		},
	})
	r.Options.Resume = savedGame(t)
	host := r.Host()
	require.True(t, r.Settle(time.Second))
	assert.Equal(t, unit{Y: 20, Across: 10}, host.Me())
}

func unpack(t testing.TB, data []byte) string {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	require.NoError(t, err)
	text, err := io.ReadAll(reader)
	require.NoError(t, err)
	return string(text)
}

// load starts the migrating game from a saved game's JSON.
func load(t testing.TB, text string) (*match.Client[unit, order], error) {
	var data bytes.Buffer
	packer := gzip.NewWriter(&data)
	_, err := io.WriteString(packer, text)
	require.NoError(t, errors.Join(err, packer.Close()))
	r, _ := migratingRig(nil)
	return r.Game.Solo(match.Options{Resume: data.Bytes(), Driver: match.Driver{Manual: true}})
}

func TestASavedGameThatCannotBeLoadedSaysWhy(t *testing.T) {
	data := savedGame(t)
	text := unpack(t, data)
	for want, text := range map[string]string{
		"newer release":  strings.Replace(text, `"format":1`, `"format":2`, 1),
		`one of "Chess"`: strings.Replace(text, `"game":"Test"`, `"game":"Chess"`, 1),
		"damaged":        text[:len(text)/2],
	} {
		_, err := load(t, text)
		assert.ErrorContains(t, err, want)
	}
	data = slices.Clone(data)
	data[len(data)-6]++
	_, err := newGame(nil).Solo(match.Options{Resume: data})
	assert.ErrorContains(t, err, "damaged", "its checksum is wrong")
}

func FuzzSavedGame(f *testing.F) {
	f.Add(unpack(f, savedGame(f)))
	f.Fuzz(func(t *testing.T, text string) {
		c, err := load(t, text)
		if err != nil {
			return
		}
		now := time.Unix(1e9, 0)
		for range 30 {
			now = now.Add(50 * ms)
			c.Server().Update(func() time.Time { return now })
			c.Update(now, nil)
		}
		_, err = c.Server().SaveGame()
		require.NoError(t, errors.Join(err, c.Close()))
	})
}
