package match_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// This file has one plain case of each guarantee. The simulation mixes them.

// party starts the migrating game with a host and some guests.
func party(t *testing.T, guests int) (r *rig, host *player, ledgers map[*match.Server]*ledger) {
	r, ledgers = migratingRig(nil)
	host = r.Host()
	for range guests {
		join(t, r, perfect)
	}
	host.Server().Do(func() { ledgers[host.Server()].private = "secret" })
	r.Run(time.Second)
	return r, host, ledgers
}

// commit returns whether a commit that is made now has ended.
func commit(s *match.Server) *bool {
	ended := new(bool)
	s.Do(func() { s.Commit(func() { *ended = true }) })
	return ended
}

func TestOfTwoSidesOnlyTheLargerCounts(t *testing.T) {
	r, host, _ := party(t, 4)
	a, b := r.Players[1], r.Players[2]
	fire(r, a, 2)
	a.Side, b.Side = 1, 1
	r.Run(8 * time.Second)
	require.NotNil(t, a.Server())
	fire(r, host, 5)
	fire(r, a, 3)
	larger, smaller := commit(host.Server()), commit(a.Server())
	r.Run(10 * time.Second)
	assert.True(t, *larger)

	a.Side, b.Side = 0, 0
	r.Run(3 * time.Second)
	settle(t, r)
	require.Same(t, host.Server(), r.Server())
	assert.EqualValues(t, 5, shots(r.Server(), host))
	assert.EqualValues(t, 2, shots(r.Server(), a))
	assert.False(t, *smaller)
}

func TestBetweenTwoTheHostsPlayCountsUnlessItSlept(t *testing.T) {
	for _, sleeps := range []bool{false, true} {
		r, host, _ := party(t, 1)
		guest := r.Players[1]
		guest.Side, host.Stalled = 1, sleeps
		r.Run(4 * time.Second)
		require.NotNil(t, guest.Server())
		assert.Len(t, slices.Collect(guest.Held()), 1, "the host's place is held")
		fire(r, guest, 20)
		ended := commit(guest.Server())
		r.Run(5 * time.Second)
		assert.False(t, *ended)

		guest.Side, host.Stalled = 0, false
		r.Run(6 * time.Second)
		settle(t, r)
		assert.Equal(t, sleeps, guest.Server() != nil)
		assert.Equal(t, sleeps, *ended)
		assert.Equal(t, sleeps, shots(r.Server(), guest) == 20)
	}
}

func TestOneOfThreeWhoReachesNobodyPlaysOnOnlyByChoice(t *testing.T) {
	for lone := range 2 {
		r, _, _ := party(t, 2)
		p := r.Players[lone]
		p.Side = 1
		r.Run(8 * time.Second)
		tick := p.Timing().Tick
		r.Run(30 * time.Second)
		assert.True(t, p.Alone())
		assert.Equal(t, tick, p.Timing().Tick)

		p.PlayAlone()
		r.Run(3 * time.Second)
		assert.False(t, p.Alone())
		tick = p.Timing().Tick
		r.Run(time.Second)
		assert.InDelta(t, tick+60, p.Timing().Tick, 2)

		p.Side = 0
		r.Run(3 * time.Second)
		settle(t, r)
		assert.Nil(t, p.Server())
	}
}

func TestOfTwoHeirsWhomAHandOverLeavesApartOnlyOneCommits(t *testing.T) {
	r, host, _ := party(t, 2)
	first, second := r.Players[1], r.Players[2]
	require.NoError(t, host.Close())
	second.Side = 1
	r.Run(5 * time.Second)
	require.NotNil(t, first.Server())
	require.NotNil(t, second.Server())
	byFirst, bySecond := commit(first.Server()), commit(second.Server())
	r.Run(5 * time.Second)
	assert.True(t, *byFirst)
	assert.False(t, *bySecond)
}

func TestAnHeirWhoLeavesWhileTakingOverDoesNotGiveUpTheOldHostsPlace(t *testing.T) {
	r, host, _ := party(t, 4)
	heir, follower := r.Players[1], r.Players[2]
	for _, p := range r.Players[1:] {
		p.Socket.SetLink(netsim.Link{Lag: 60 * ms})
	}
	r.Run(time.Second)
	host.Stalled = true
	require.True(t, r.Until(5*time.Second, func() bool { return follower.Stage() == match.Connecting }))
	// The heir leaves when the others have connected to it, and before it has heard from them.
	require.True(t, r.Until(time.Second, follower.AwaitsRoster))
	require.Nil(t, heir.Server())
	require.NoError(t, heir.Close())
	r.Run(time.Second)
	settle(t, r)
	assert.True(t, slices.ContainsFunc(slices.Collect(follower.Held()), func(m match.Member) bool { return m.Key == self(host).Key }))
}

func TestAGuestWhoWakesAsksBeforeTakingOver(t *testing.T) {
	r, host, _ := party(t, 1)
	guest := r.Players[1]
	guest.Side = 1
	r.Run(1500 * ms)
	guest.Stalled = true
	r.Run(2 * time.Second)
	guest.Side, guest.Stalled = 0, false
	promotions := record(guest, match.Promoted)
	r.Run(3 * time.Second)
	assert.Empty(t, *promotions)
	assert.Same(t, host.Server(), r.Server())
}

func TestAStaleGuestDoesNotTakeTheMatchBackInTime(t *testing.T) {
	r, host, _ := party(t, 3)
	stale, fresh := r.Players[1], r.Players[2]
	stale.Side = 1
	r.Run(20 * time.Second)
	fire(r, fresh, 3)
	stale.Side, host.Stalled = 0, true
	r.Run(3 * time.Second)
	settle(t, r)
	assert.EqualValues(t, 3, shots(r.Server(), fresh))
}

func TestMessagesOutlastABrokenConnectionBothWays(t *testing.T) {
	var arrived, taken, sent []string
	r := newRig(func(s *match.Server, _ *rules) {
		match.Handle(s, func(_ *match.Player, m *chat) { arrived = append(arrived, m.Text) })
	})
	s := r.Serve()
	p := join(t, r, bad)
	events := record(p, match.Message, match.Undelivered)
	for i := range 200 {
		p.Side = min(i/30, 1) - min(i/150, 1)
		if text := fmt.Sprint(i); p.Send(&chat{text}) == nil {
			taken = append(taken, text)
		}
		sent = append(sent, fmt.Sprint(i))
		s.Do(func() { require.NoError(t, s.Broadcast(&chat{fmt.Sprint(i)})) })
		r.Run(100 * ms)
	}
	r.Run(3 * time.Second)
	assert.Greater(t, len(taken), 100)
	assert.Equal(t, taken, arrived)
	var heard []string
	for _, ev := range *events {
		heard = append(heard, ev.Message.(*chat).Text)
	}
	assert.Equal(t, sent, heard)
}

func TestAMessageThatACrashTookComesBackToItsSender(t *testing.T) {
	r, host, _ := party(t, 2)
	guest := r.Players[2]
	returned := record(guest, match.Undelivered)
	require.NoError(t, guest.Send(&chat{"in time"}))
	r.Run(time.Second)
	host.Stalled = true
	require.NoError(t, guest.Send(&chat{"too late"}))
	r.Run(5 * time.Second)
	assert.Equal(t, []match.Event{{Kind: match.Undelivered, Message: &chat{"too late"}, Err: match.ErrUndelivered}}, *returned)
}

func TestHiddenStateOpensOnlyWithAnotherGuestOrTheHostsLeave(t *testing.T) {
	for name, c := range map[string]struct {
		guests           int
		handOver, trusts bool
		want             string
	}{"alone": {guests: 1}, "with another": {guests: 2, want: "secret"}, "handed over": {1, true, false, "secret"}, "trusted": {1, false, true, "secret"}} {
		t.Run(name, func(t *testing.T) {
			r, ledgers := migratingRig(nil)
			untrusting := r.Game.Rules
			r.Game.Rules = func(s *match.Server) rules {
				made := untrusting(s)
				made.TrustsGuests = c.trusts
				return made
			}
			host := r.Host()
			for range c.guests {
				join(t, r, perfect)
			}
			heir := r.Players[1]
			ledgers[host.Server()].private = "secret"
			place(host.Server(), heir, 70, 0)
			r.Run(time.Second)
			assert.Equal(t, c.trusts, bytes.Contains(heir.Holds(), []byte("secret")))

			promotions := record(heir, match.Promoted)
			if host.Stalled = true; c.handOver {
				require.NoError(t, host.Close())
			}
			r.Run(4 * time.Second)
			require.Len(t, *promotions, 1)
			assert.Equal(t, c.want, ledgers[heir.Server()].private)
			assert.Equal(t, c.want == "", errors.Is((*promotions)[0].Err, match.ErrIncomplete))
			assert.Equal(t, 70.0, heir.Me().X, "a player's own state is never missing")
		})
	}
}

func TestBansAreCarriedButTheirAddressesAreNotShown(t *testing.T) {
	r, host, _ := party(t, 3)
	s, pest := host.Server(), r.Players[3]
	s.Do(func() { s.Ban(s.Player(self(pest).ID), "") })
	r.Run(time.Second)
	address := pest.Socket.Addr().Addr()
	for _, guest := range r.Players[1:3] {
		assert.False(t, bytes.Contains(guest.Holds(), address.AsSlice()))
	}
	host.Stalled = true
	r.Run(4 * time.Second)
	assert.Equal(t, address, r.Server().Bans()[0].Addr)
}

// horde adds public entities that all change in every tick, and a hidden one.
func horde(count int) func(*match.Server, *rules) {
	return func(s *match.Server, r *rules) {
		r.Start = func() {
			hands.Add(s.World(), hand{})
			for i := range count {
				markers.Add(s.World(), marker{int32(i) << 16})
			}
		}
		r.Update = func() {
			for id, m := range markers.All(s.World()) {
				markers.Set(s.World(), id, marker{m.Value + 1 + int32(id%7)})
			}
		}
		r.Save, r.Restore = func() []byte { return nil }, func(_, _ []byte) error { return nil }
	}
}

func TestALargeWorldIsCarriedWholeWithinAnHeirsBudget(t *testing.T) {
	t.Parallel()
	for _, crash := range []bool{false, true} {
		r := newRig(horde(2000))
		r.Options.TickRate, r.Step = 30, 8*ms
		host := r.Host()
		heir, _, other := join(t, r, perfect), join(t, r, perfect), join(t, r, perfect)
		r.Run(4 * time.Second)
		heirBefore, otherBefore := heir.Stats().BytesIn, other.Stats().BytesIn
		r.Run(5 * time.Second)
		assert.Less(t, float64(heir.Stats().BytesIn-heirBefore), 1.5*float64(other.Stats().BytesIn-otherBefore))

		tick, promotions := host.Server().Tick(), record(heir, match.Promoted)
		if host.Stalled = true; !crash {
			require.NoError(t, host.Close())
		}
		require.True(t, r.Until(3*time.Second, func() bool { return heir.Server() != nil }))
		assert.NoError(t, (*promotions)[0].Err)
		assert.Len(t, maps.Collect(markers.All(heir.Server().World())), 2000)
		assert.Len(t, maps.Collect(hands.All(heir.Server().World())), 1)
		assert.InDelta(t, tick, heir.Server().Tick(), 30)
	}
}

func TestAStateThatIsTooLargeIsNeverTakenForTheMatch(t *testing.T) {
	r, host, ledgers := party(t, 2)
	s, heir := host.Server(), r.Players[1]
	ledgers[s].public = string(make([]byte, 300<<10))
	r.Run(time.Second)
	assert.False(t, s.HasHeir())

	*ledgers[s] = ledger{public: "small again", private: string(make([]byte, 5<<20))}
	r.Step = 50 * ms
	r.Run(7 * time.Second)
	promotions := record(heir, match.Promoted)
	host.Stalled = true
	r.Run(4 * time.Second)
	require.Len(t, *promotions, 1)
	assert.ErrorIs(t, (*promotions)[0].Err, match.ErrIncomplete)
	assert.Equal(t, ledger{public: "small again"}, *ledgers[heir.Server()])
}

func TestTheMatchSurvivesItsHostWhileTheGuestsFetchTheNextLevel(t *testing.T) {
	for _, crash := range []bool{false, true} {
		r, host, _ := party(t, 2)
		heir := r.Players[1]
		fire(r, heir, 2)
		for _, guest := range r.Players[1:] {
			guest.Socket.SetLink(netsim.Link{Bandwidth: 100_000})
		}
		host.Server().Do(func() { host.Server().NewRound(nil, match.NewContent(level(2<<20))) })
		r.Run(time.Second)
		require.Equal(t, match.Downloading, heir.Stage())
		if host.Stalled = true; !crash {
			require.NoError(t, host.Close())
		}
		r.Run(3 * time.Second)
		settle(t, r)
		assert.True(t, hasContent(r.Players[2], level(5000)), "it goes on from the end of the level before")
		assert.EqualValues(t, 2, shots(r.Server(), heir))
	}
}

func TestWhatTheOptionsSayOfTheMatchOutlastsItsHost(t *testing.T) {
	r, _ := migratingRig(nil)
	r.Options = match.Options{MaxPeople: 2, Discovery: match.Discovery{Unlisted: true, ServerName: "Ours"}}
	host := r.Host()
	r.Options = match.Options{}
	heir := join(t, r, perfect)
	require.NoError(t, host.Close())
	r.Run(time.Second)
	assert.Equal(t, match.Discovery{Unlisted: true, ServerName: "Ours"}, heir.Server().Discovery())
	join(t, r, perfect)
	assert.Equal(t, session.Full, refusal(t, r).Code)
}

func TestAMessageFindsItsEntitiesAlsoWhenTheyFillManySnapshots(t *testing.T) {
	r := newRig(nil)
	s := r.Serve()
	p := join(t, r, bad)
	found := []int{}
	p.OnEvent = func(ev match.Event) {
		if ev.Kind == match.Message {
			found = append(found, len(maps.Collect(markers.Drawn(p.View()))))
		}
	}
	for range 3 {
		s.Do(func() {
			for range 500 {
				markers.Add(s.World(), marker{rand.Int32()})
			}
			require.NoError(t, s.Broadcast(&chat{}))
		})
		r.Run(3 * time.Second)
	}
	assert.Equal(t, []int{500, 1000, 1500}, found)
}

func TestAnEntityThatGoesOutOfViewGivesNothingAwayWhileItLingers(t *testing.T) {
	r := newRig(func(_ *match.Server, r *rules) { r.SightRange = 100 })
	s := r.Serve()
	viewer, other := join(t, r, perfect), join(t, r, perfect)
	r.Run(time.Second)
	removals := record(viewer, match.Removed)
	place(s, other, 5000, 0)
	r.Run(time.Second)
	require.Len(t, *removals, 1)
	assert.True(t, (*removals)[0].Entity.Hidden())
	assert.Zero(t, units.Latest((*removals)[0].Entity).X)
}

func TestADroppedPlayersPlaceIsHeld(t *testing.T) {
	var told []string
	r := newRig(func(_ *match.Server, r *rules) {
		r.Dropped = func(*match.Player) { told = append(told, "dropped") }
		r.Returned = func(*match.Player) { told = append(told, "returned") }
		r.Left = func(*match.Player, session.Reason) { told = append(told, "left") }
	})
	r.Options.MaxPeople, r.Options.TickRate = 2, 20
	r.Serve()
	witness, p := join(t, r, perfect), join(t, r, perfect)
	was, seen := self(p), record(witness, match.PlayerDropped, match.PlayerReturned, match.PlayerLeft)
	p.Side = 1
	r.Run(50 * time.Second)
	assert.Equal(t, session.Full, refusal(t, r).Code)
	p.Side = 0
	settle(t, r)
	assert.Equal(t, was, self(p))

	p.Side = 1
	r.Run(67 * time.Second)
	r.Join(perfect)
	r.Run(time.Second)
	p.Side = 0
	r.Run(10 * time.Second)
	assert.EqualError(t, p.Err(), "the server is full", "whoever outstays the hold is told")
	assert.Equal(t, []string{"dropped", "returned", "dropped", "left"}, told)
	var kinds []match.EventKind
	for _, ev := range *seen {
		kinds = append(kinds, ev.Kind)
	}
	assert.Equal(t, []match.EventKind{match.PlayerDropped, match.PlayerReturned, match.PlayerDropped, match.PlayerLeft}, kinds)
}

func TestDeferredAndBackgroundWorkRunsBeforeClosed(t *testing.T) {
	var order []string
	s, err := newGame(func(_ *match.Server, r *rules) { r.Closed = func() { order = append(order, "closed") } }).Serve(loopback(t))
	require.NoError(t, err)
	s.Do(func() {
		s.Background(func() func() {
			time.Sleep(20 * ms)
			return func() { s.Defer(func() { order = append(order, "saved") }) }
		})
	})
	require.NoError(t, s.Close())
	assert.Equal(t, []string{"saved", "closed"}, order)
}

// Two builds of one message, which differ in the order of their fields or only on the wire.
type (
	aimed struct {
		Unit, Target int
	}
	swappedFields struct{ Target, Unit int }
	swappedWire   aimed
)

func (m *aimed) Wire(c *wire.Codec)         { wire.Int(c, &m.Unit); wire.Int(c, &m.Target) }
func (m *swappedFields) Wire(c *wire.Codec) { wire.Int(c, &m.Target); wire.Int(c, &m.Unit) }
func (m *swappedWire) Wire(c *wire.Codec)   { wire.Int(c, &m.Target); wire.Int(c, &m.Unit) }

func TestAMessageWithOtherFieldsOrOtherRulesAreRefused(t *testing.T) {
	original := func(types *session.Types) {
		type Order struct{ aimed }
		session.Register[Order](types)
	}
	for want, change := range map[string]func(*game){
		"other fields": func(g *game) {
			type aimed = swappedFields
			type Order struct{ aimed }
			g.Messages = session.Register[Order]
		},
		"other messages": func(g *game) {
			type aimed = swappedWire
			type Order struct{ aimed }
			g.Messages = session.Register[Order]
		},
		"other rules": func(g *game) { g.Revision++ },
	} {
		r := newRig(nil)
		r.Game.Messages = original
		r.Serve()
		join(t, r, perfect)
		change(&r.Game)
		assert.Contains(t, refusal(t, r).Text, want)
	}
}
