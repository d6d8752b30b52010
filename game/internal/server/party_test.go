package server_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/session"
)

func readyUp(o *server.Options) { o.ReadyUp, o.Bots = true, 2 }

func inTeams(o *server.Options) { o.Mode = entities.TeamDeathmatch }

func TestTheWarmUpWaitsForEveryPersonWhoPlays(t *testing.T) {
	p := dedicated(t, readyUp)
	p.pass(10 * time.Second)
	require.Equal(t, entities.WarmUp, p.phase(), "bots do not start by themselves")
	p.try(client.Options{Name: "Projector", Spectator: true}, session.Identity{})
	ada := p.join("Ada")[0]
	p.say(ada, "/ready")
	p.pass(2 * time.Second)
	bo := p.join("Bo")[0]
	p.pass(10 * time.Second)
	assert.Contains(t, p.command("status"), "warm-up, waiting for Bo,", "a newcomer stops the countdown")
	row, _ := frame(bo).Row(frame(ada).Me.Slot)
	assert.True(t, row.Ready && frame(bo).Waiting)
	p.say(bo, "/READY")
	p.awaitPhase(entities.Playing, 5*time.Second)
	assert.Contains(t, p.say(bo, "/ready"), "not waiting")
}

func TestTheEndScreenStaysUntilThePeopleAreReadyOrIdle(t *testing.T) {
	p := dedicated(t, func(o *server.Options) {
		o.ReadyUp, o.FragLimit, o.EndPause, o.IdleTime = true, 1, 3*time.Second, 20*time.Second
	})
	people := p.join("Ada", "Bo")
	ada, bo := people[0], people[1]
	p.say(ada, "/ready")
	p.say(bo, "/ready")
	p.awaitPhase(entities.Playing, 6*time.Second)
	p.win(ada, 1)
	p.pass(10 * time.Second)
	assert.Contains(t, p.command("status"), "over, waiting for Ada, Bo")
	p.say(ada, "/ready")
	p.pass(time.Second)
	assert.Contains(t, p.command("status"), "over, waiting for Bo")
	p.say(bo, "/ready")
	p.awaitPhase(entities.Playing, 7*time.Second) // they are not asked again in the warm-up

	p.win(ada, 1)
	p.say(ada, "/ready")
	p.awaitPhase(entities.WarmUp, 25*time.Second)
	assert.Equal(t, []string{"Bo"}, p.on(entities.Spectator), "only who holds up the others goes idle")

	p.awaitPhase(entities.Playing, 7*time.Second)
	p.win(ada, 1)
	p.Remove(ada, true)
	p.awaitPhase(entities.WarmUp, 4*time.Second) // with nobody to wait for
}

func TestTheHostStartsPausesAndRestarts(t *testing.T) {
	p := hosted(t, func(o *server.Options) { readyUp(o); o.TimeLimit = time.Hour })
	people := p.join("Ada", "Bo")
	assert.Contains(t, p.say(people[1], "/start"), "Only the host")
	p.say(people[0], "/start")
	p.awaitPhase(entities.Playing, 3*time.Second)

	p.say(people[0], "/pause")
	left := frame(people[1]).Left
	p.pass(5 * time.Second)
	p.say(people[0], "/resume")
	assert.Equal(t, 3, frame(people[1]).Party.ResumeIn)
	p.pass(2 * time.Second)
	assert.Equal(t, left, frame(people[1]).Left, "the clock stands until the countdown ends")
	p.pass(2 * time.Second)
	assert.Less(t, frame(people[1]).Left, left-time.Second)

	p.command("pause")
	p.command("restart")
	f := frame(people[1])
	assert.Equal(t, []any{entities.WarmUp, true, false}, []any{f.Phase, f.Waiting, f.Paused})
}

func TestWhatWasArrangedSurvivesTheHost(t *testing.T) {
	p := hosted(t, func(o *server.Options) { inTeams(o); o.ReadyUp, o.Rotation = true, []string{"a", "flags:ctf"} })
	people := p.join("Ada", "Bo", "Cy", "Di", "Ed", "Pest")
	for _, line := range []string{"ban Pest", "limits 7 3", "skill hard", "move Bo orange", "lock"} {
		p.command(line)
	}
	p.Players = p.Players[:5]
	p.say(people[2], "/name Cyrus")
	p.say(people[2], "/ready")
	p.say(people[2], "/vote next")
	p.say(people[3], "/yes")
	p.say(people[4], "/no")
	p.command("pause")
	before := frame(people[2]).Party.Poll

	p.loseHost()
	f, status := frame(people[2]), p.Server.Status()
	assert.Equal(t, []string{"Ada", "Bo", "Cyrus", "Ed"}, p.on(entities.Orange), "the old host's place is held")
	assert.Equal(t, []any{true, true, 7, 3 * time.Minute, "hard"}, []any{f.Party.Paused(), f.Party.Locked, f.ScoreLimit, status.TimeLimit, status.Skill.String()})
	me, _ := f.Row(f.Me.Slot)
	assert.True(t, me.Ready)
	assert.Equal(t, []any{"go on to the next match", 2, 1}, []any{f.Party.Poll.Subject, f.Party.Poll.Yes, f.Party.Poll.No})
	assert.InDelta(t, before.SecondsLeft, f.Party.Poll.SecondsLeft, 2)
	assert.Contains(t, p.command("bans"), "Pest")
	assert.ErrorContains(t, p.try(client.Options{Name: "Angel"}, identityOf("Pest")).Err(), "banned")

	p.command("resume")
	p.say(people[1], "/yes")
	assert.Equal(t, []any{"flags", entities.CaptureTheFlag}, []any{p.Server.Status().Arena, p.Server.Status().Mode})
}

func TestVotesNeedAMajorityAndAreRateLimited(t *testing.T) {
	p := dedicated(t, nil)
	people := p.join("Ada", "Bo")
	projector := p.try(client.Options{Name: "Projector", Spectator: true}, session.Identity{})
	ada := people[0]
	for line, want := range map[string]string{
		"/vote": "Vote to start", "/vote quit": "Vote to start", "/vote kick Ada": "yourself", "/vote kick Zed": "Nobody here", "/vote shuffle": "no teams",
		"/vote mode ctf": "flag", "/vote mode golf": "no mode", "/vote map /etc/passwd": "no arena called", "/yes": "No vote", "/help": "/vote kick WHO",
	} {
		assert.Contains(t, p.say(ada, line), want)
		assert.Empty(t, frame(ada).Party.Poll.Subject, line)
		p.pass(2 * time.Second)
	}
	assert.NotContains(t, p.say(ada, "/hunter2 hunter2"), "hunter2")
	assert.Empty(t, p.logged(proto.Talk), "no command is passed on as chat")

	p.say(ada, "/vote kick bo")
	assert.Contains(t, p.say(projector, "/yes"), "Spectators cannot vote")
	assert.Contains(t, p.say(people[1], "/vote restart"), "Another vote")
	p.pass(30 * time.Second)
	assert.Contains(t, p.logged(proto.Info), "The vote to kick Bo has failed.", "one of two cannot kick the other")
	p.Remove(ada, true)
	ada = p.join("Ada")[0]
	assert.Contains(t, p.say(ada, "/vote restart"), "another vote in 2", "leaving does not end the wait")

	cy := p.join("Cy")[0]
	p.say(cy, "/vote kick Bo")
	p.say(ada, "/yes")
	assert.EqualError(t, people[1].Err(), "kicked: the players have voted you out for 5 minutes")
}

func TestAVoteToKickDoesNotHitTheNextInThatSlot(t *testing.T) {
	p := dedicated(t, nil)
	people := p.join("Ada", "Bo", "Cy")
	p.say(people[0], "/vote kick #2")
	p.Remove(people[2], true)
	di := p.join("Di")[0]
	p.say(people[1], "/yes")
	assert.Contains(t, p.say(di, "/yes"), "The vote to kick Cy has passed.", "leaving does not cancel it")
	assert.ErrorContains(t, p.try(client.Options{Name: "Angel"}, identityOf("Cy")).Err(), "you were kicked")
	assert.NoError(t, di.Err())
}

func TestSpectatorsTakeNoPlace(t *testing.T) {
	p := dedicated(t, func(o *server.Options) { o.MaxPlayers, o.Bots = 2, 2 })
	projector := p.try(client.Options{Name: "Projector", Spectator: true}, session.Identity{})
	assert.Len(t, p.on(entities.Free), 2, "no bot has made room")
	people := p.join("Ada", "Bo")
	var reason session.Reason
	require.ErrorAs(t, p.try(client.Options{Name: "Cy"}, session.Identity{}).Err(), &reason)
	assert.Equal(t, session.Full, reason.Code)
	assert.Contains(t, p.say(projector, "/play"), "place is taken")

	p.say(people[0], "/spectate")
	p.join("Cy")
	assert.Equal(t, []string{"Bo", "Cy"}, p.on(entities.Free))
}

func TestBotsFillTheMatchAndGiveWay(t *testing.T) {
	p := dedicated(t, func(o *server.Options) { o.Fill, o.Bots = 3, 9 })
	assert.Len(t, p.on(entities.Free), 3)
	people := p.join("Ada", "Bo")
	assert.Len(t, p.on(entities.Free), 3)
	p.say(people[0], "/spectate")
	p.Remove(people[1], true)
	p.pass(time.Second)
	assert.Len(t, p.on(entities.Free), 3)
	p.command("kick " + p.on(entities.Free)[0])
	assert.Len(t, p.on(entities.Free), 2, "a kicked bot is not replaced")
}

func TestSpectatingAndJoiningAgainIsADeath(t *testing.T) {
	p := dedicated(t, nil)
	ada := p.join("Ada")[0]
	p.Server.Inspect(func(w *sim.World) { w.Seats[0].Player.Health = 1 })
	ada.JoinTeam(entities.Spectator)
	ada.JoinTeam(entities.Free)
	p.pass(time.Second / 2)
	f := frame(ada)
	assert.Equal(t, []any{entities.Free, entities.Dead, 1}, []any{f.Me.Team, f.Me.Status, f.Rows[0].Deaths})
	assert.Contains(t, fmt.Sprint(ada.TakeLog()), "Ada left the fight")
}

func TestNoWayInUnbalancesTheTeams(t *testing.T) {
	for seed := range uint64(4) {
		p, random := dedicated(t, inTeams), rand.New(rand.NewPCG(seed, 0))
		people := map[string]*lab.Participant{}
		lead := func() int {
			n := len(p.on(entities.Orange)) - len(p.on(entities.Blue))
			return max(n, -n)
		}
		for step := range 60 {
			name, before := string(rune('A'+random.IntN(6))), lead()
			switch player, action := people[name], random.IntN(6); {
			case player == nil:
				people[name] = p.join(name)[0]
			case action == 0:
				p.Remove(player, true)
				delete(people, name)
				before++
			case action == 1:
				p.say(player, "/spectate")
				before++
			default:
				p.say(player, []string{"/team orange", "/team blue", "/team blue", "/play"}[action-2])
			}
			p.pass(time.Second / 4)
			require.LessOrEqual(t, lead(), max(before, 1), "seed %d, step %d", seed, step)
		}
	}
}

func TestTheHostMovesShufflesAndLocks(t *testing.T) {
	p := dedicated(t, func(o *server.Options) { inTeams(o); o.ReadyUp = true })
	people := p.join("Ada", "Bo", "Cy", "Di Da")
	assert.Equal(t, "Di Da is moved to Orange.", p.command("teams move di da ORANGE"))
	p.pass(3 * time.Second)
	require.Equal(t, []string{"Bo"}, p.on(entities.Blue), "the balance does not undo the host's choice")

	p.command("shuffle")
	for range 8 {
		orange, blue := p.on(entities.Orange), p.on(entities.Blue)
		require.Len(t, orange, 2)
		p.command("shuffle")
		assert.NotContains(t, [][]string{orange, blue}, p.on(entities.Orange))
	}

	p.command("lock")
	team := frame(people[0]).Me.Team
	p.Remove(people[0], true)
	assert.Equal(t, team, frame(p.join("Ada")[0]).Me.Team, "who drops out comes back to their team")
	ed := p.join("Ed")[0]
	assert.Contains(t, p.say(ed, "/play"), "locked")
	assert.Contains(t, p.command("teams"), "Watching: Ed\nThe teams are locked.")
	p.command("unlock")
	p.say(ed, "/play")
	assert.Empty(t, p.on(entities.Spectator))
}

func TestARenameIsSeenAtOnceAndStaysDistinct(t *testing.T) {
	p := dedicated(t, nil)
	people := p.join("Ada", "Bo")
	assert.Equal(t, "Bo is now called ADA (2).", p.say(people[1], "/name ADA"))
	row, _ := frame(people[0]).Row(1)
	assert.Equal(t, "ADA (2)", row.Name)
	assert.Equal(t, "Bo", p.join("Bo ")[0].Name(), "the old name is free")
	for _, name := range []string{"One", "Two"} {
		p.say(people[1], "/name "+name)
	}
	assert.Contains(t, p.say(people[1], "/name Three"), "Wait a moment")
}

func TestLeavingIsSaidOnceAndAFailedJoinerSaysWhy(t *testing.T) {
	p := dedicated(t, nil)
	people := p.join("Ada", "Bo", "Cy")
	people[0].TakeLog()
	p.Remove(people[1], true)
	people[2].Fail(assert.AnError)
	p.Remove(people[2], true)
	p.pass(time.Second)
	want := []string{"Bo left", "Cy left (" + assert.AnError.Error() + ")"}
	assert.Equal(t, want, p.logged(proto.Left))
	var seen []string
	for _, n := range people[0].TakeLog() {
		seen = append(seen, n.String())
	}
	assert.Equal(t, want, seen)
}

func TestTheKillersNameOutlastsABotThatLeaves(t *testing.T) {
	p := dedicated(t, func(o *server.Options) { o.Bots, o.Instagib = 1, true })
	killer, ada := p.on(entities.Free)[0], p.join("Ada")[0]
	p.until("a death", time.Minute, func() bool { return frame(ada).Me.Status == entities.Dead })
	p.command("bots 0")
	f := frame(ada)
	require.Len(t, f.Rows, 1)
	assert.Equal(t, killer, f.Me.KillerName)
}
