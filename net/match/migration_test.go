package match_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/session"
)

// A ledger is the state that the migrating game keeps outside its entities.
type ledger struct {
	public, private string
}

// migratingRig plays a game that counts each player's shots in the Tally. It returns each server's ledger.
func migratingRig(restoreErr error) (*rig, map[*match.Server]*ledger) {
	ledgers := map[*match.Server]*ledger{}
	return newRig(func(s *match.Server, r *rules) {
		l := new(ledger)
		ledgers[s] = l
		r.Start = func() {
			*l = ledger{public: "new"}
			s.NewRound([]byte("setup"), match.NewContent(level(5000)))
			markers.Add(s.World(), marker{7})
			_, _ = s.AddBot("Robot", nil)
		}
		r.Stepped = func(p *match.Player, before, after unit) { s.Tally().Add(p.Key, 0, int32(after.Shots-before.Shots)) }
		r.Save, r.SavePrivate = func() []byte { return []byte(l.public) }, func() []byte { return []byte(l.private) }
		r.Restore = func(public, private []byte) error {
			l.public, l.private = string(public), string(private)
			return restoreErr
		}
	}), ledgers
}

func shots(s *match.Server, p *player) (count int32) {
	s.Do(func() { count = s.Tally().Get(self(p).Key)[0] })
	return count
}

func fire(r *rig, p *player, times int) {
	for range times {
		p.Input = once(order{Fire: true})
		r.Run(100 * ms)
	}
	r.Run(time.Second)
}

func TestTheMatchGoesOnUnderANewHost(t *testing.T) {
	for name, leave := range map[string]func(host *player){
		"hand-over": func(host *player) { _ = host.Close() },
		"crash":     func(host *player) { host.Stalled = true },
	} {
		t.Run(name, func(t *testing.T) {
			r, ledgers := migratingRig(nil)
			r.Options.TickRate = 30
			host := r.Host()
			r.Options.TickRate = 0
			settle(t, r)
			heir, guest := join(t, r, perfect), join(t, r, bad)
			old, round, member := host.Server(), guest.Round(), self(guest)
			old.Do(func() { *ledgers[old] = ledger{public: "score", private: "secret"} })
			place(old, guest, 70, 30)
			fire(r, guest, 3)
			old.Do(func() { assert.True(t, old.HasHeir()) })
			tick, promotions, moves := guest.Timing().Tick, record(heir, match.Promoted), record(guest, match.Lost, match.Moving)

			leave(host)
			r.Run(time.Second)
			settle(t, r)
			s := heir.Server()
			require.NotNil(t, s)
			assert.Equal(t, []match.Event{{Kind: match.Promoted}}, *promotions)
			require.Len(t, *moves, 2)
			assert.Equal(t, []string{"Player 1", "Player 1"}, []string{(*moves)[0].Heir, (*moves)[1].Heir})
			assert.Equal(t, ledger{public: "score", private: "secret"}, *ledgers[s])
			assert.Equal(t, round, guest.Round())
			assert.Equal(t, member, self(guest))
			assert.Equal(t, unit{X: 70, Y: 30, Shots: 3}, guest.Me())
			assert.EqualValues(t, 3, shots(s, guest))
			assert.InDelta(t, tick, guest.Timing().Tick, 30, "the game stood still while it had no host")
			assert.Equal(t, []string{"Robot", "Player 1", "Player 2"}, names(guest))
			assert.True(t, self(heir).Host)

			guest.Input = once(order{DX: 1})
			late := join(t, r, perfect)
			r.Run(time.Second)
			assert.True(t, hasContent(late, level(5000)), "the new host serves the content")
			u, _ := drawn(late, guest)
			assert.Equal(t, 74.0, u.X)
			var values []marker
			for _, m := range markers.Drawn(late.View()) {
				values = append(values, m)
			}
			assert.Equal(t, []marker{{7}}, values)
		})
	}
}

func TestTheTallyOutlastsManyHosts(t *testing.T) {
	r, _ := migratingRig(nil)
	r.Options.TickRate = 20
	host := r.Host()
	settle(t, r)
	r.Options.NeverHost = true
	stayer := join(t, r, perfect)
	r.Options.NeverHost = false
	const hosts = 10
	for range hosts {
		heir := join(t, r, perfect)
		fire(r, stayer, 1)
		require.NoError(t, host.Close())
		r.Run(time.Second)
		settle(t, r)
		host = heir
	}
	assert.EqualValues(t, hosts, shots(host.Server(), stayer))
	host.Server().Do(func() { host.Server().NewRound(nil, match.Content{}) })
	assert.Zero(t, shots(host.Server(), stayer))
}

func TestAPauseOutlastsItsHost(t *testing.T) {
	r, _ := migratingRig(nil)
	host := r.Host()
	settle(t, r)
	heir := join(t, r, perfect)
	host.Server().Do(func() { host.Server().SetPaused(true) })
	r.Run(time.Second)
	before := heir.Timing().Tick
	require.NoError(t, host.Close())
	r.Run(3 * time.Second)
	assert.True(t, heir.Timing().Paused)
	assert.Equal(t, before, heir.Timing().Tick)
}

func TestAFailedRestoreStartsANewMatchAndSaysWhy(t *testing.T) {
	failure := errors.New("unknown level")
	r, ledgers := migratingRig(failure)
	host := r.Host()
	settle(t, r)
	heir, guest := join(t, r, perfect), join(t, r, perfect)
	place(host.Server(), guest, 70, 0)
	r.Run(time.Second)
	promotions := record(heir, match.Promoted)
	require.NoError(t, host.Close())
	r.Run(time.Second)
	settle(t, r)
	require.Len(t, *promotions, 1)
	assert.ErrorIs(t, (*promotions)[0].Err, failure)
	assert.Equal(t, "new", ledgers[heir.Server()].public)
	assert.Zero(t, guest.Me().X)
}

func TestWithoutMigrationTheMatchEndsWithItsHost(t *testing.T) {
	turnedOff, _ := migratingRig(nil)
	turnedOff.Options.NoMigration = true
	for _, r := range []*rig{newRig(nil), turnedOff} {
		host := r.Host()
		guest := join(t, r, perfect)
		r.Run(time.Second)
		require.NoError(t, host.Close())
		r.Run(time.Second)
		assert.Equal(t, session.Reason{Code: session.Stopped, Text: "the server stopped"}, guest.Err())
	}
}
