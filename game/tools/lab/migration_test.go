package lab_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
)

var wifi = netsim.Link{Lag: 20 * time.Millisecond, Loss: 0.05}

// newParty starts a team match with three bots, hosted by the first of some people.
func newParty(t *testing.T, people int, link netsim.Link, shared ...match.Options) *lab.Lab {
	t.Helper()
	settings := lab.Settings()
	settings.Name, settings.Mode, settings.Bots, settings.TimeLimit, settings.MaxPlayers = "Friday", entities.TeamDeathmatch, 3, time.Hour, 64
	l := lab.NewHosted(server.Options{Settings: settings, Arena: builtIn(t, "citadel")}, shared...)
	for i := range people {
		way := link
		if i == 0 {
			way = perfect
		}
		l.Join(l.Piloted(fmt.Sprint("Person ", i), bot.Hard), way, session.Identity{})
		unite(t, l, 5*time.Second)
	}
	return l
}

// unite runs until all who are not stalled play on one host, and returns its server.
func unite(t *testing.T, l *lab.Lab, limit time.Duration) *server.Server {
	t.Helper()
	require.True(t, l.Unite(limit), "play did not go on within %v", limit)
	return l.Server
}

// watchInterruptions collects what a player's screen says while it has no server.
func watchInterruptions(p *lab.Participant) *[]string {
	saw, program := new([]string), p.Program
	p.Program = func(now time.Time) {
		program(now)
		if p.Stage() == client.Connecting {
			*saw = slices.Compact(append(*saw, p.Frame(now).Interruption))
		}
	}
	return saw
}

func standing(t *testing.T, s *server.Server, name string) server.PlayerStatus {
	t.Helper()
	players := s.Status().Players
	i := slices.IndexFunc(players, func(p server.PlayerStatus) bool { return p.Name == name })
	require.GreaterOrEqual(t, i, 0, "%s is not in the match", name)
	return players[i]
}

// assertCarriedOn checks that a match goes on from where it was, without those gone.
func assertCarriedOn(t *testing.T, before server.Status, next *server.Server, gone ...string) {
	t.Helper()
	after := next.Status()
	require.Positive(t, before.TeamPoints[0]+before.TeamPoints[1], "there must be scores to lose")
	assert.Equal(t, before.Name, after.Name)
	assert.Equal(t, []any{before.Arena, before.Mode, before.TimeLimit, before.Bots}, []any{after.Arena, after.Mode, after.TimeLimit, after.Bots})
	assert.InDelta(t, before.Left, after.Left, float64(3*time.Second))
	assert.InDelta(t, before.TeamPoints[0]+before.TeamPoints[1], after.TeamPoints[0]+after.TeamPoints[1], 1)
	require.Len(t, after.Players, len(before.Players)-len(gone))
	for _, was := range before.Players {
		if !slices.Contains(gone, was.Name) {
			is := standing(t, next, was.Name)
			assert.Equal(t, was.Team, is.Team, was.Name)
			assert.InDelta(t, was.Points, is.Points, 1, was.Name)
		}
	}
}

func TestAHandOverResumesWithinTwoSeconds(t *testing.T) {
	long(t)
	l := newParty(t, 4, wifi)
	l.Run(time.Minute, nil)
	before, witness := l.Server.Status(), l.Players[3]
	saw := watchInterruptions(witness)
	witness.TakeLog()
	l.Remove(l.Players[0], true)

	l.Run(time.Second/4, nil)
	assertCarriedOn(t, before, unite(t, l, 2*time.Second-time.Second/4), "Person 0")
	assert.Contains(t, *saw, "Host left, moving to Person 1")
	assert.Contains(t, witness.TakeLog(), proto.LogEntry{Kind: proto.Left, Player: "Person 0", Text: "the match moves to Person 1"})
}

func TestTheNextHeirTakesOverAfterADoubleCrash(t *testing.T) {
	long(t)
	l := newParty(t, 4, wifi)
	l.Run(time.Minute, nil)
	before, saw := l.Server.Status(), watchInterruptions(l.Players[3])
	l.Players[0].Stalled, l.Players[1].Stalled = true, true
	next := unite(t, l, 8*time.Second)
	l.Run(2*time.Second, nil) // the new host holds the places of the two who are missing
	assertCarriedOn(t, before, next)
	assert.Contains(t, *saw, "Host left, moving to Person 2")
}

func TestAPlayerWhoIsCutOffReturnsToTheRealMatch(t *testing.T) {
	long(t)
	l := newParty(t, 4, wifi)
	l.Run(time.Minute, nil)
	first, heir, saw := l.Server, l.Players[1], watchInterruptions(l.Players[2])
	heir.Socket.SetLink(netsim.Link{Down: true})
	l.Run(34*time.Second, nil)
	assert.Nil(t, heir.Hosted(), "one of four does not play on alone")
	assert.True(t, heir.Frame(heir.Now).Alone)
	held := standing(t, first, "Person 1")
	heir.Socket.SetLink(wifi)
	assert.Same(t, first, unite(t, l, 10*time.Second))
	back := standing(t, first, "Person 1")
	assert.Equal(t, held.Team, back.Team)
	assert.InDelta(t, held.Points, back.Points, 0)
	assert.Empty(t, *saw, "nobody else was disturbed")
}

func TestWithoutMigrationClientsAreToldOfTheStop(t *testing.T) {
	l := newParty(t, 2, perfect, match.Options{Recovery: match.Recovery{NoMigration: true}})
	l.Run(time.Second, nil)
	l.Remove(l.Players[0], true)
	l.Run(time.Second, nil)
	var reason session.Reason
	require.ErrorAs(t, l.Players[0].Err(), &reason)
	assert.Equal(t, session.Stopped, reason.Code)
}

func TestKeepingHeirsInformedFitsTheBandwidthTargets(t *testing.T) {
	long(t)
	const seconds = 10
	for people, down := range map[int]int64{13: 7000, 61: 20000} {
		l := newParty(t, people, perfect)
		l.Run(3*time.Second, nil)
		var before []session.Stats
		for _, p := range l.Players {
			before = append(before, p.Net.Stats())
		}
		l.Run(seconds*time.Second, nil)
		var in []int64
		var out int64
		for i, p := range l.Players {
			in, out = append(in, (p.Net.Stats().BytesIn-before[i].BytesIn)/seconds), max(out, (p.Net.Stats().BytesOut-before[i].BytesOut)/seconds)
		}
		assert.LessOrEqual(t, max(in[1], in[2]), slices.Max(in[3:])*3/2, "an heir gets at most half as much again as another guest")
		slices.Sort(in)
		t.Logf("%d people and 3 bots: %v B/s down and at most %d up", people, in, out)
		assert.LessOrEqual(t, slices.Max(in), down)
		assert.LessOrEqual(t, out, int64(2700))
	}
}
