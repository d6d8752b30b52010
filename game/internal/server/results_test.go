package server_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/server/console"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/replay"
	"github.com/lanfall-game/lanfall/net/session"
)

// score gives a player some frags, as if they had been made.
func (p *party) score(player *lab.Participant, frags int) {
	slot := frame(player).Me.Slot
	p.Server.Inspect(func(w *sim.World) {
		w.Seats[slot].Points += frags
		w.Seats[slot].Stats.Frags += frags
	})
}

// win ends the match for a player, and waits for its result.
func (p *party) win(player *lab.Participant, frags int) *results.Match {
	p.t.Helper()
	p.awaitPhase(entities.Playing, 20*time.Second)
	before := len(p.results())
	p.score(player, frags)
	p.until("the result", 5*time.Second, func() bool { return len(p.results()) > before })
	p.pass(time.Second / 4)
	return p.results()[before]
}

func (p *party) refused(line string) error {
	_, err := p.Server.Execute(line, console.Locally)
	return err
}

func ranking(e results.Evening) (names []string) {
	for _, s := range e.Standings() {
		names = append(names, s.Name)
	}
	return names
}

func duels(o *server.Options) { o.Mode, o.DuelLimit = entities.Duel, 5 }

func TestADuelWaitsForASilentDuellist(t *testing.T) {
	p := dedicated(t, func(o *server.Options) { duels(o); o.TimeLimit = time.Minute })
	people := p.join("Ada", "Bo", "Cy")
	p.score(people[0], 3)
	people[0].Socket.SetLink(netsim.Link{Down: true})
	p.pass(3 * time.Second / 2)
	stopped := p.Server.Status().Left
	assert.Equal(t, []any{proto.PausedForDuellist, "Ada"}, []any{frame(people[2]).Party.Pause, frame(people[2]).Party.Awaited})
	assert.Contains(t, p.say(people[1], "/vote restart"), "The duel waits for Ada")
	p.pass(2 * time.Second)
	people[0].Socket.SetLink(netsim.Link{})
	p.pass(2 * time.Second)
	assert.Equal(t, stopped, p.Server.Status().Left, "it goes on only after a countdown")
	assert.Equal(t, "Ada wins by 5 to 0", p.win(people[0], 2).Outcome())
}

func TestADuelDoesNotBeginWithSomebodyWhoIsSilent(t *testing.T) {
	p := dedicated(t, func(o *server.Options) { duels(o); o.WarmUp = 4 * time.Second })
	people := p.join("Ada", "Bo", "Cy")
	people[0].Socket.SetLink(netsim.Link{Down: true})
	p.awaitPhase(entities.Playing, 15*time.Second)
	assert.Equal(t, []string{"Bo", "Cy"}, p.on(entities.Free))
}

func TestTheNextFragWinsATiedOvertimeUnderANewHost(t *testing.T) {
	p := hosted(t, func(o *server.Options) { o.TimeLimit = 3 * time.Second })
	people := p.join("Ada", "Bo", "Cy")
	p.pass(3 * time.Second)
	require.True(t, frame(people[1]).Overtime)
	p.loseHost()
	p.pass(12 * time.Second)
	require.Empty(t, p.results())
	assert.Equal(t, "Cy", p.win(people[2], 1).Winner)
}

func TestTwoWhoReachTheLimitTogetherPlayOn(t *testing.T) {
	p := dedicated(t, func(o *server.Options) { o.FragLimit = 5 })
	people := p.join("Ada", "Bo")
	p.score(people[0], 5)
	p.score(people[1], 5)
	p.pass(time.Second)
	assert.True(t, frame(people[0]).Overtime)
	assert.Equal(t, "Bo wins by 6 to 5", p.win(people[1], 1).Outcome())
}

func TestEverybodyWhoPlayedIsInTheResult(t *testing.T) {
	p := dedicated(t, func(o *server.Options) { o.FragLimit = 20 })
	p.Step = p.Rate.Period()
	people := p.join("Ada", "Early", "Slow")
	p.score(people[1], 13)
	p.score(people[2], 7)
	p.Remove(people[1], true)
	p.pass(6 * time.Minute)

	// Slow is still loading the reloaded arena when the match ends.
	people[2].Stalled = true
	require.NoError(t, p.Server.Reload(p.Server.Arena(), room(333).Arena()))
	p.pass(time.Second)
	frags := map[string]int{}
	for _, player := range p.win(people[0], 20).Players {
		frags[player.Name] = player.Frags
	}
	assert.Equal(t, map[string]int{"Ada": 20, "Early": 13, "Slow": 7}, frags)
}

func TestAReloadedArenaDoesNotEndADuel(t *testing.T) {
	p := dedicated(t, duels)
	people := p.join("Ada", "Bo", "Cy")
	p.score(people[1], 3)
	require.NoError(t, p.Server.Reload(p.Server.Arena(), room(333).Arena()))
	p.pass(5 * time.Second)
	require.Equal(t, []string{"Ada", "Bo"}, p.on(entities.Free))
	assert.Equal(t, entities.Alive, frame(people[0]).Me.Status)
	assert.Equal(t, "Bo wins by 5 to 0", p.win(people[1], 2).Outcome())
}

func TestAResultIsSavedBeforeItIsAnnounced(t *testing.T) {
	saver := &results.Saver{Store: results.Store{Dir: t.TempDir()}, OnError: func(err error) { t.Error(err) }}
	p := dedicated(t, func(o *server.Options) { o.FragLimit, o.Saver = 1, saver })
	ada := p.join("Ada")[0]
	var saved results.Evening
	p.OnLog = func(n proto.LogEntry) {
		if n.Result != nil {
			folder, _ := saver.Store.Open(-1)
			saved, p.log = folder.Latest(), append(p.log, n)
		}
	}
	assert.Equal(t, []*results.Match{p.win(ada, 1)}, saved.Matches)
}

// longEvening has matches of 16 players each.
func longEvening(matches int) results.Evening {
	e := results.Evening{Header: results.Header{ID: 7, Lock: results.LockOf(7, session.Key{})}}
	for n := 1; n <= matches; n++ {
		m := &results.Match{Version: results.Version, ID: results.ID(n), Evening: e.ID, Number: n, Ended: time.Unix(1e9, 0).UTC()}
		for i := range 16 {
			m.Players = append(m.Players, results.Participation{ID: results.ID(i + 1), Name: "A player with a name", Frags: i})
		}
		e.Add(m)
	}
	return e
}

func TestALatecomerGetsTheWholeEvening(t *testing.T) {
	p := dedicated(t, func(o *server.Options) { o.Evening, o.FragLimit = longEvening(results.MaxEvening), 1 })
	saved := 0
	ada := p.Join(client.Options{Name: "Ada", OnResult: func(*results.Match) { saved++ }}, netsim.Link{Lag: 50 * time.Millisecond, Loss: 0.05}, session.Identity{})
	p.until("all results", time.Minute, func() bool { return saved == results.MaxEvening })
	theirs, ours := ada.Evening(), p.Server.Evening()
	assert.Equal(t, ours.Standings(), theirs.Standings())

	p.win(ada, 1)
	assert.Len(t, ada.Evening().Matches, 1, "past the limit a new evening begins")
}

func TestTheHostStrikesEndsAndResumesAnEvening(t *testing.T) {
	p := hosted(t, func(o *server.Options) { o.FragLimit = 2 })
	people := p.join("Ada", "Bo", "Cy", "Cheat")
	require.ErrorContains(t, p.refused("evening end"), "no match has been finished")
	p.win(people[3], 50)
	p.Remove(people[3], true)
	p.win(people[0], 9)
	p.win(people[1], 3)
	require.Equal(t, []string{"Cheat", "Ada", "Bo", "Cy"}, ranking(people[2].Evening()))
	p.command("strike cheat")
	assert.Regexp(t, `(?m)^2 .*Ada wins`, p.command("evening"))
	p.command("strike match 2")
	p.loseHost()
	assert.Equal(t, "Bo wins the evening.", p.command("evening end"))
	assert.Equal(t, []string{"Bo wins the evening."}, p.logged(proto.Finale))
	p.pass(10 * time.Second)
	assert.True(t, people[2].Evening().Over)
	assert.Equal(t, entities.WarmUp, p.phase(), "no match begins during the finale")

	p.command("evening new")
	assert.Empty(t, ranking(people[2].Evening()))
	p.command("evening resume")
	p.command("unstrike match 2")
	assert.Equal(t, []string{"Ada", "Bo", "Cy"}, ranking(people[2].Evening()))
}

func TestALockedEveningIsNotResumedOnAnOpenServer(t *testing.T) {
	locked := longEvening(1)
	locked.Lock = results.LockOf(locked.ID, session.Key{1})
	p := dedicated(t, func(o *server.Options) { o.Earlier = locked })
	require.ErrorContains(t, p.refused("evening resume"), "stays locked")
	assert.Empty(t, p.join("Stranger")[0].Evening().Matches)
}

func TestShuffleDealsByStanding(t *testing.T) {
	p := dedicated(t, func(o *server.Options) { o.FragLimit = 40 })
	people := p.join("First", "Second", "Third", "Last")
	p.score(people[1], 30)
	p.score(people[2], 20)
	p.win(people[0], 40)
	p.command("mode tdm")
	for range 3 {
		p.command("shuffle")
		assert.Equal(t, []string{"First", "Last"}, p.on(entities.Orange))
	}
}

func TestALessonStopsTheClockAndScoresNothing(t *testing.T) {
	p := dedicated(t, func(o *server.Options) { o.Bots, o.Instagib, o.TimeLimit = 3, true, time.Minute })
	ada := p.join("Ada")[0]
	p.Server.ChangeClassroom(func(room *proto.Classroom) { room.Shared, room.Experiment = true, 5 })
	before, kills := p.Server.Status(), len(p.logged(proto.Kill))
	p.pass(20 * time.Second)
	require.Greater(t, len(p.logged(proto.Kill)), kills)
	after := p.Server.Status()
	assert.Equal(t, before.Left, after.Left)
	for i, player := range after.Players {
		assert.Equal(t, []int{before.Players[i].Points, before.Players[i].Deaths}, []int{player.Points, player.Deaths})
	}
	assert.False(t, ada.Switches.Prediction, "a guest has the host's switches")
	p.Server.ChangeClassroom(func(room *proto.Classroom) { *room = proto.Classroom{} })
	p.pass(time.Second)
	assert.True(t, ada.Switches.Prediction)
	assert.Less(t, p.Server.Status().Left, before.Left)
}

func TestALessonThatBeginsOnTheEndScreenDoesNotHoldIt(t *testing.T) {
	p := dedicated(t, func(o *server.Options) { o.FragLimit = 1 })
	p.win(p.join("Ada")[0], 1)
	p.Server.ChangeClassroom(func(room *proto.Classroom) { room.Shared, room.Experiment = true, 1 })
	p.awaitPhase(entities.WarmUp, 3*time.Second)
}

func TestSomebodyWhoMissesTheNextMatchShowsNeitherOldPointsNorAsADuellist(t *testing.T) {
	p := dedicated(t, duels)
	people := p.join("Ada", "Bo", "Cy")
	p.win(people[0], 5)
	p.Remove(people[0], false)
	p.pass(8 * time.Second)
	var fighting []string
	for _, row := range frame(people[1]).Rows {
		if row.Team != entities.Spectator {
			fighting = append(fighting, row.Name)
		}
		assert.Zero(t, row.Points, row.Name)
		assert.Equal(t, row.Name == "Ada", row.Away, row.Name)
	}
	assert.ElementsMatch(t, []string{"Bo", "Cy"}, fighting)
}

// saving returns a player whose results go into a list.
func (p *party) saving(name string, saved *[]*results.Match) *lab.Participant {
	return p.try(client.Options{Name: name, OnResult: func(m *results.Match) { *saved = append(*saved, m) }}, identityOf(name))
}

func TestTwoDuellistsWhoAreCutApartNeverBothWin(t *testing.T) {
	for _, cut := range []time.Duration{2500 * time.Millisecond, 4 * time.Second, 20 * time.Second, 70 * time.Second} {
		p := hosted(t, duels)
		p.Step = p.Rate.Period()
		var ours, theirs []*results.Match
		ada, bo := p.saving("Ada", &ours), p.saving("Bo", &theirs)
		p.score(bo, 3)
		p.pass(time.Second)
		bo.Socket.SetLink(netsim.Link{Down: true})
		p.pass(cut)
		require.Empty(t, theirs, cut)
		bo.Socket.SetLink(netsim.Link{})
		if cut > time.Minute {
			require.Len(t, ours, 1)
			assert.Equal(t, "Ada wins, as Bo left", ours[0].Outcome())
			continue
		}
		require.True(t, p.Unite(15*time.Second), cut)
		p.pass(4 * time.Second)
		require.Empty(t, ours, cut)
		require.Equal(t, entities.Alive, frame(ada).Me.Status)
		assert.Equal(t, "Bo wins by 5 to 0", p.win(bo, 2).Outcome(), cut)
		assert.Equal(t, ours, theirs, cut)
	}
}

func TestADuellistKeepsTheLeadThroughADropAndForfeitsAfterTheHold(t *testing.T) {
	p := dedicated(t, duels, match.Options{Recovery: match.Recovery{SeatHold: 20 * time.Second}})
	people := p.join("Ada", "Bo", "Cy")
	p.score(people[0], 3)
	// A page that is reloaded says no goodbye, and comes back as a new program.
	p.Remove(people[0], false)
	p.pass(7 * time.Second)
	ada := p.join("Ada")[0]
	p.pass(4 * time.Second)
	require.Equal(t, []string{"Ada", "Bo"}, p.on(entities.Free))
	require.False(t, frame(ada).Paused)
	assert.Equal(t, 3, frame(ada).Rows[0].Points)

	p.Remove(ada, false)
	p.pass(24 * time.Second)
	require.Empty(t, p.results())
	p.pass(3 * time.Second)
	require.Len(t, p.results(), 1)
	assert.Equal(t, "Bo wins, as Ada left", p.results()[0].Outcome())
}

func TestAPartitionAcrossTheEndLeavesOneResult(t *testing.T) {
	p := hosted(t, func(o *server.Options) { o.FragLimit, o.EndPause = 5, time.Minute })
	saved := make([][]*results.Match, 3)
	ada, bo, cy := p.saving("Ada", &saved[0]), p.saving("Bo", &saved[1]), p.saving("Cy", &saved[2])
	p.pass(time.Second)
	// The host makes the last frag in the moment that it is cut off.
	ada.Socket.SetLink(netsim.Link{Down: true})
	p.score(ada, 5)
	p.until("a new host", 10*time.Second, func() bool { return bo.Hosted() != nil || cy.Hosted() != nil })
	p.pass(2 * time.Second)
	p.win(cy, 5)
	ada.Socket.SetLink(netsim.Link{})
	require.True(t, p.Unite(15*time.Second))
	p.pass(time.Second)
	for _, copies := range saved {
		require.Len(t, copies, 1)
		assert.Equal(t, "Cy", copies[0].Winner)
		assert.Equal(t, saved[0], copies)
	}
}

func TestSomebodyWhoHasDroppedOutIsNoTargetAndKeepsTheirWeapons(t *testing.T) {
	p := dedicated(t, nil)
	people := p.join("Ada", "Bo")
	p.Server.Inspect(func(w *sim.World) { w.Seats[0].Player.Armour = 77 })
	p.Remove(people[0], false)
	p.pass(7 * time.Second)
	assert.Empty(t, frame(people[1]).Scene.Players)
	assert.Regexp(t, `Dropped .* Ada`, p.command("status"))
	assert.EqualValues(t, 77, frame(p.join("Ada")[0]).Me.Armour)
}

func TestSomebodyWhoVanishesIsLoggedAsLeavingOnceAndAtOnce(t *testing.T) {
	p := dedicated(t, nil, match.Options{Recovery: match.Recovery{SeatHold: 10 * time.Second}})
	people := p.join("Ada", "Bo")
	comingsAndGoings := func() (lines []string) {
		for _, entry := range people[1].TakeLog() {
			if entry.Kind == proto.Joined || entry.Kind == proto.Left {
				lines = append(lines, entry.String())
			}
		}
		return lines
	}
	comingsAndGoings()
	p.Remove(people[0], false)
	p.pass(6 * time.Second)
	p.Remove(p.join("Ada")[0], false)
	p.pass(6 * time.Second)
	assert.Equal(t, []string{"Ada left (timed out)", "Ada joined", "Ada left (timed out)"}, comingsAndGoings())
	p.pass(15 * time.Second)
	assert.Empty(t, comingsAndGoings())
	assert.Equal(t, []string{"Ada left (timed out)", "Ada left (timed out)"}, p.logged(proto.Left))
	assert.Len(t, p.logged(proto.Joined), 3)
}

func TestOnlyReplaysOfPeoplesMatchesAreKept(t *testing.T) {
	folder := replay.Folder{Dir: t.TempDir(), Limit: 1 << 30}
	p := dedicated(t, func(o *server.Options) { o.Bots, o.FragLimit, o.WarmUp = 1, 1, 2*time.Second }, match.Options{Replays: folder})
	p.awaitPhase(entities.Playing, 3*time.Second)
	p.Server.Inspect(func(w *sim.World) { w.Seats[0].Points = 1 })
	p.awaitPhase(entities.WarmUp, 3*time.Second)
	ada := p.join("Ada")[0]
	p.command("restart")
	p.awaitPhase(entities.Playing, 3*time.Second)
	p.Server.ChangeClassroom(func(room *proto.Classroom) { room.Practice = true })
	p.pass(time.Second)
	p.Server.ChangeClassroom(func(room *proto.Classroom) { room.Practice = false })
	p.command("bots 0")
	p.command("restart")
	p.awaitPhase(entities.Playing, 3*time.Second)
	p.pass(time.Second)
	p.command("mode tdm")
	p.command("mode dm")
	result := p.win(ada, 1)
	require.NoError(t, p.Server.Net.Close())
	files, _ := filepath.Glob(filepath.Join(folder.Dir, "*.replay"))
	require.Len(t, files, 2, "the match that was cut short, and the finished one")
	assert.Contains(t, files, filepath.Join(folder.Dir, result.Replay))

	evening := p.Server.Evening()
	again := dedicated(t, func(o *server.Options) { o.Evening = evening }, match.Options{Replays: folder})
	defer again.Server.Net.Close()
	bo := again.join("Bo")[0]
	bo.FetchReplay(uint64(result.ID))
	again.until("an answer", time.Minute, func() bool { return !frame(bo).Replays.Fetching })
	assert.NoError(t, frame(bo).Replays.Err, "a restarted server still has it")
}
