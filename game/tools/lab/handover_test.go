package lab_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/server/console"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
)

// ring is a small room in which frags come quickly.
func ring() *arena.Arena {
	return testmap.Room(testmap.Box(-256, -256, 0, 256, 256, 200)).Spawn(-180, 0, 0).Spawn(180, 0, 0).Spawn(0, 180, 0).Spawn(0, -180, 0).
		Put("weapon_supershotgun", geom.Vec{}).Put("item_flag_team1", geom.V(-200, 200, 0)).Put("item_flag_team2", geom.V(200, -200, 0)).Arena()
}

// gather has some people play a match that the first of them hosts. Bots fly them, unless they are idle.
func gather(t *testing.T, a *arena.Arena, people int, idle bool, change func(*server.Options)) *lab.Lab {
	t.Helper()
	opts := server.Options{Settings: lab.Settings(), Arena: a}
	if change != nil {
		change(&opts)
	}
	l := lab.NewHosted(opts)
	for i := range people {
		player := l.Piloted(fmt.Sprint("Person ", i), bot.Hard)
		if idle {
			player.Pilot = nil
		}
		l.Join(player, perfect, session.Identity{})
		unite(t, l, 5*time.Second)
	}
	return l
}

func loseHost(t *testing.T, l *lab.Lab, polite bool) lab.Migration {
	t.Helper()
	m, err := l.LoseHost(polite)
	require.NoError(t, err)
	return m
}

// moment is the part of a world that the tests compare.
type moment struct {
	sim.Clock
	seats      sim.Seats
	flags      [2]sim.Flag
	regrows    []int64
	teamPoints [2]int
}

func momentOf(s *server.Server) (m moment) {
	s.Inspect(func(w *sim.World) {
		m = moment{w.Clock, slices.Clone(w.Seats), w.Flags, slices.Clone(w.Regrows), w.TeamPoints}
	})
	return m
}

func TestTheWholeMatchGoesOnWhereItStood(t *testing.T) {
	long(t)
	for name, c := range map[string]struct {
		polite bool
		bots   int
		// A crash undoes the play since the last checkpoint, and those come as often as an heir's budget allows.
		within, undone time.Duration
	}{
		"a hand-over":              {true, 4, time.Second / 2, time.Second / 4},
		"a crash":                  {false, 4, 3 * time.Second, 3 * time.Second / 2},
		"a crash with 256 players": {false, 253, 3 * time.Second, 3 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := gather(t, builtIn(t, "citadel"), 3, false, func(o *server.Options) {
				o.Mode, o.Bots, o.TimeLimit = entities.CaptureTheFlag, c.bots, time.Hour
			})
			host, _ := l.Players[0].Net.Self()
			past := map[int64]moment{}
			l.OnTick = func(match.TickCost) {
				m := momentOf(l.Server)
				past[m.Tick] = m
				delete(past, m.Tick-300)
			}
			require.True(t, l.Until(2*time.Minute, func() bool {
				m := momentOf(l.Server)
				return slices.ContainsFunc(m.flags[:], func(f sim.Flag) bool { return f.State == entities.FlagCarried && f.Carrier != host.ID })
			}))
			l.Run(time.Second/4, nil)
			old := l.Server
			var first moment
			l.OnTick = func(match.TickCost) {
				if first.seats == nil && l.Server != old {
					first = momentOf(l.Server)
				}
			}
			cost := loseHost(t, l, c.polite)
			assert.LessOrEqual(t, cost.Resumed, c.within)
			assert.LessOrEqual(t, cost.Undone, c.undone)

			require.Contains(t, slices.Collect(maps.Keys(past)), first.Tick)
			was := past[first.Tick]
			assert.Equal(t, []any{was.Phase, was.PhaseEnds, was.flags, was.regrows, was.teamPoints}, []any{first.Phase, first.PhaseEnds, first.flags, first.regrows, first.teamPoints})
			for slot, seat := range was.seats {
				if slot == host.ID {
					continue
				}
				is := first.seats[slot]
				assert.Equal(t, []any{seat.Player, seat.Team, seat.Yaw}, []any{is.Player, is.Team, is.Yaw}, "slot %d", slot)
				// A frag that was announced is kept although it came after the rest was saved.
				assert.GreaterOrEqual(t, is.Stats.Frags, seat.Stats.Frags)
				assert.GreaterOrEqual(t, is.Stats.Damage, seat.Stats.Damage)
			}
		})
	}
}

func TestAStallOfUnderTwoSecondsLeavesTheHostWhereItIs(t *testing.T) {
	l := gather(t, ring(), 3, true, nil)
	first, saw := l.Server, watchInterruptions(l.Players[1])
	l.Players[0].Side = 1
	l.Run(1950*time.Millisecond, nil)
	l.Players[0].Side = 0
	l.Run(3*time.Second, nil)
	assert.Same(t, first, unite(t, l, time.Second))
	assert.Empty(t, *saw)
}

func frags(s *server.Server, slot int) int { return momentOf(s).seats[slot].Stats.Frags }

func TestAHostWhoSleptJoinsTheMatchThatWentOn(t *testing.T) {
	long(t)
	l := gather(t, ring(), 2, false, func(o *server.Options) { o.Bots, o.Skill, o.TimeLimit = 2, bot.Easy, time.Hour })
	sleeper, guest := l.Players[0], l.Players[1]
	l.Run(15*time.Second, nil)
	slept := standing(t, l.Server, "Person 0").Points
	sleeper.Stalled = true
	l.Run(30*time.Second, nil)
	live := guest.Hosted()
	require.NotNil(t, live)
	self, _ := guest.Net.Self()
	before := frags(live, self.ID)
	require.Greater(t, before, 3)

	sleeper.Stalled = false
	saw := watchInterruptions(sleeper)
	l.Run(time.Second, nil)
	assert.Same(t, live, unite(t, l, 10*time.Second))
	assert.Equal(t, []string{"The match has gone on under another host. Joining it."}, *saw)
	assert.GreaterOrEqual(t, frags(live, self.ID), before)
	require.Positive(t, slept)
	assert.GreaterOrEqual(t, standing(t, live, "Person 0").Points, slept)
}

func TestOvertimeGoesOnUnderANewHostUntilTheNextFrag(t *testing.T) {
	l := gather(t, hall().Arena(), 3, true, func(o *server.Options) { o.TimeLimit = 3 * time.Second })
	l.Run(5*time.Second, nil)
	loseHost(t, l, false)
	l.Run(3*time.Second, nil)
	now := momentOf(l.Server)
	require.True(t, now.Overtime())
	frag(t, l, l.Players[0])
	l.Run(l.Rate.Period(), nil)
	assert.Equal(t, entities.Over, l.Server.Status().Phase)
}

func TestAnHeirWithoutThePrivateStateKeepsTheClockAndTheScores(t *testing.T) {
	l := gather(t, hall().Arena(), 5, true, func(o *server.Options) { o.TimeLimit = 10 * time.Second })
	frag(t, l, l.Players[3])
	frag(t, l, l.Players[4])
	require.True(t, l.Until(time.Minute, func() bool { m := momentOf(l.Server); return m.Overtime() }))
	l.Run(time.Second, nil)
	// Only the first two heirs are sent the private state, and they crash with the host.
	for range 3 {
		l.Remove(l.Players[0], false)
	}
	l.Run(15*time.Second, nil)
	now := momentOf(unite(t, l, 10*time.Second))
	require.True(t, now.Overtime())
	frag(t, l, l.Players[0])
	l.Run(l.Rate.Period(), nil)
	assert.Equal(t, entities.Over, l.Server.Status().Phase)
	assert.Equal(t, 2, l.Server.Status().Players[0].Points)
}

func TestNothingIsJudgedUntilThePlayersAreBack(t *testing.T) {
	l := gather(t, hall().Arena(), 3, true, func(o *server.Options) { o.TimeLimit, o.EndPause = 12*time.Second, time.Minute })
	leader := l.Players[2]
	frag(t, l, leader)
	require.True(t, l.Until(time.Minute, func() bool { return l.Server.Status().Left < time.Second/4 }))
	// The leader is slow to come back, and the time runs out meanwhile.
	leader.Stalled = true
	l.Remove(l.Players[0], true)
	l.Run(3*time.Second, nil)
	require.Equal(t, entities.Playing, l.Server.Status().Phase)
	leader.Stalled = false
	require.True(t, l.Until(5*time.Second, func() bool { return l.Server.Status().Phase == entities.Over }))
	assert.Equal(t, "Person 2", l.Server.Status().Players[0].Name)
	assert.Equal(t, 1, l.Server.Status().Players[0].Points)
}

func TestTheCountdownAndTheVotesGoOnUnderANewHost(t *testing.T) {
	l := gather(t, hall().Arena(), 4, true, func(o *server.Options) {
		o.WarmUp, o.FragLimit, o.EndPause, o.Rotation = 10*time.Second, 1, 20*time.Second, []string{"citadel", "canyon", "foundry"}
	})
	l.Run(4*time.Second, nil)
	left := l.Server.Status().Left
	loseHost(t, l, false)
	assert.InDelta(t, left, l.Server.Status().Left, float64(time.Second/4))

	l.Run(left+time.Second, nil)
	voter := l.Players[2]
	frag(t, l, voter)
	l.Run(time.Second, nil)
	voter.Vote(2)
	l.Run(time.Second, nil)
	before := slices.Clone(voter.Frame(voter.Now).Ballot)
	require.Equal(t, 1, before[2].Votes)
	loseHost(t, l, false)
	l.Run(time.Second, nil)
	assert.Equal(t, before, voter.Frame(voter.Now).Ballot)
	require.True(t, l.Until(time.Minute, func() bool { return l.Server.Status().Phase != entities.Over }))
	assert.Equal(t, before[2].Name, l.Server.Status().Arena)
}

func TestAJoinerWhoIsStillDownloadingIsNoHeir(t *testing.T) {
	l := gather(t, bulky(t, "large", 4000), 1, true, nil)
	joiner := l.Join(client.Options{Name: "Joiner", Arenas: arena.Library{Cache: t.TempDir()}}, netsim.Link{Bandwidth: 20_000}, session.Identity{})
	ready := l.Join(client.Options{Name: "Ready"}, netsim.Link{Lag: 200 * time.Millisecond}, session.Identity{})
	l.Run(3*time.Second, nil)
	require.Equal(t, []client.Stage{client.Downloading, client.Playing}, []client.Stage{joiner.Stage(), ready.Stage()})
	l.Remove(l.Players[0], true)
	next := unite(t, l, time.Minute)
	assert.Same(t, ready.Hosted(), next)
}

func TestNamesStayUnderANewHost(t *testing.T) {
	l := gather(t, hall().Arena(), 0, true, nil)
	var names []string
	for range 3 {
		p := l.Join(client.Options{Name: "Player"}, perfect, session.Identity{})
		unite(t, l, 5*time.Second)
		names = append(names, p.Name())
	}
	require.Equal(t, []string{"Player", "Player (2)", "Player (3)"}, names)
	loseHost(t, l, false)
	assert.Equal(t, names[1:], []string{l.Players[0].Name(), l.Players[1].Name()})
}

func TestTheNewHostIsAnnouncedByItsPresentName(t *testing.T) {
	l := gather(t, hall().Arena(), 3, true, nil)
	for i, p := range l.Players {
		p.Say("/name Renamed "+string(rune('A'+i)), false)
	}
	l.Run(time.Second, nil)
	loseHost(t, l, true)
	var reasons []string
	for _, n := range l.Players[1].TakeLog() {
		if n.Kind == proto.Left {
			reasons = append(reasons, n.Text)
		}
	}
	assert.Equal(t, []string{"the match moves to Renamed B"}, reasons)
}

func TestABanOutlastsItsHost(t *testing.T) {
	l := gather(t, hall().Arena(), 2, true, nil)
	identity := session.NewIdentity()
	pest := l.Join(client.Options{Name: "Pest"}, perfect, identity)
	unite(t, l, 5*time.Second)
	_, err := l.Server.Execute("ban Pest", console.Locally)
	require.NoError(t, err)
	l.Run(time.Second, nil)
	l.Remove(pest, true)
	loseHost(t, l, false)
	pest = l.Join(client.Options{Name: "Pest"}, perfect, identity)
	l.Run(time.Second, nil)
	var reason session.Reason
	require.ErrorAs(t, pest.Err(), &reason)
	assert.Equal(t, session.Banned, reason.Code)
}
