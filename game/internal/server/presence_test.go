package server_test

import (
	"os"
	"path/filepath"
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

// passWith lets time pass while some players touch their controls.
func (p *party) passWith(d time.Duration, active ...*lab.Participant) {
	p.Run(d, func() {
		for _, player := range active {
			player.NoteInput()
		}
	})
}

func TestIdlePlayersBlockNothingAndReturnWithOneKey(t *testing.T) {
	p := dedicated(t, func(o *server.Options) { inTeams(o); o.ReadyUp, o.IdleTime = true, 30*time.Second })
	people := p.join("Ada", "Bo", "Cy", "Di")
	team := frame(people[2]).Me.Team
	p.say(people[0], "/ready")
	p.say(people[1], "/ready")
	p.passWith(22*time.Second, people[:2]...)
	assert.InDelta(t, 6, frame(people[2]).Party.IdleIn, 1)
	assert.Zero(t, frame(people[0]).Party.IdleIn)
	p.passWith(14*time.Second, people[:2]...)
	require.Equal(t, []string{"Cy", "Di"}, p.on(entities.Spectator))
	assert.True(t, frame(people[2]).Party.Idle)
	assert.Equal(t, entities.Playing, p.phase())
	p.say(people[0], "/vote restart")
	assert.Contains(t, p.say(people[1], "/yes"), "has passed")

	people[2].Control(people[2].Now, client.Controls{Forward: 1})
	p.pass(time.Second / 2)
	assert.Equal(t, []any{team, false}, []any{frame(people[2]).Me.Team, frame(people[2]).Party.Idle})

	p.command("pause")
	p.pass(40 * time.Second)
	assert.Equal(t, []string{"Di"}, p.on(entities.Spectator), "nobody becomes idle during a pause")
}

func TestTheQueuePassesOverTheIdleAndTheHostReordersIt(t *testing.T) {
	p := dedicated(t, func(o *server.Options) { duels(o); o.IdleTime = 10 * time.Second })
	people := p.join("Ada", "Bo", "Cy", "Di", "Ed")
	p.passWith(11*time.Second, people[0], people[1], people[3], people[4])
	assert.Equal(t, "Queue: 1. Di, 2. Ed", p.command("queue"))
	people[2].NoteInput()
	p.pass(time.Second / 4)
	assert.Equal(t, "Queue: 1. Cy, 2. Di, 3. Ed", p.command("queue"), "who was watching without a key keeps their turn")
	require.ErrorContains(t, p.refused("queue Ada 2"), "in the present duel")
	p.command("queue Ed 1")
	p.win(people[1], 5)
	p.pass(2 * time.Second)
	assert.Equal(t, []string{"Bo", "Ed"}, p.on(entities.Free))
}

func TestTheHostsPauseHoldsAndThePlayersCanVoteForOne(t *testing.T) {
	p := dedicated(t, nil)
	people := p.join("Ada", "Bo", "Cy")
	p.score(people[0], 3)
	p.say(people[0], "/vote restart")
	p.command("pause")
	assert.Contains(t, p.say(people[1], "/yes"), "is called off, as the host has paused the match")
	assert.Contains(t, p.say(people[1], "/vote resume"), "The host has paused")
	assert.Equal(t, 3, p.Server.Status().Players[0].Points)
	p.command("resume")
	p.pass(3 * time.Second)

	p.say(people[1], "/vote pause")
	p.say(people[2], "/yes")
	assert.Equal(t, proto.PausedByVote, frame(people[0]).Party.Pause)
	p.say(people[2], "/vote resume")
	p.say(people[1], "/yes")
	p.pass(3 * time.Second)
	assert.False(t, frame(people[0]).Paused)
}

func TestANewProgramInAHeldPlacePlaysOrWatchesAsItAsks(t *testing.T) {
	for _, pages := range [][]bool{{true, false, true}, {false, true, false}} {
		p := dedicated(t, func(*server.Options) {})
		for _, watches := range pages {
			ada := p.try(client.Options{Name: "Ada", Spectator: watches}, identityOf("Ada"))
			require.Len(t, p.Server.Status().Players, 1)
			assert.Equal(t, watches, len(p.on(entities.Spectator)) == 1, "%v", pages)
			p.Remove(ada, false)
			p.pass(time.Second)
		}
	}
}

func TestOneOfTwoCannotKickTheOtherWhoLeaves(t *testing.T) {
	p := dedicated(t, nil)
	people := p.join("Ada", "Bo")
	p.say(people[0], "/vote kick Bo")
	p.Remove(people[1], true)
	p.pass(time.Second)
	assert.NoError(t, p.turnedAway("Bo"))
}

func TestTheBallotOffersToStayAndCountsNoSpectator(t *testing.T) {
	p := dedicated(t, func(o *server.Options) {
		o.FragLimit, o.EndPause, o.Rotation = 1, 3*time.Second, []string{"a", "b", "c", "flags", "b:duel"}
	})
	ada := p.join("Ada")[0]
	projector := p.try(client.Options{Name: "Projector", Spectator: true}, session.Identity{})
	p.win(ada, 1)
	ballot := frame(projector).Ballot
	require.Len(t, ballot, 4)
	assert.Equal(t, []any{"a", true}, []any{ballot[3].Name, ballot[3].Stay})
	assert.Equal(t, []bool{false, true}, []bool{ballot[0].Carries(entities.CaptureTheFlag), ballot[2].Carries(entities.CaptureTheFlag)})
	assert.GreaterOrEqual(t, ballot[0].Plan[proto.PlanHeight/2][proto.PlanWidth/2], proto.PlanLowest, "the picture has the room's floor")
	projector.Vote(1)
	ada.Vote(3)
	p.pass(4 * time.Second)
	assert.Equal(t, "a", p.Server.Status().Arena)

	require.ErrorContains(t, p.refused("rotation c, b:ctf"), "flag")
	assert.Equal(t, "The rotation: c, flags:ctf", p.command("rotation c , flags:CTF,"))
	assert.Equal(t, "Deathmatch in c", p.command("next"))
}

func TestAHandicapIsShownAndOutlastsTheHost(t *testing.T) {
	p := hosted(t, nil)
	people := p.join("Ada", "Bo", "Cy")
	assert.Contains(t, p.say(people[2], "/handicap 50%"), "50% less damage")
	assert.Contains(t, p.say(people[2], "/handicap off"), "between matches")
	p.loseHost()
	p.command("restart")
	slot := frame(people[2]).Me.Slot
	row, _ := frame(people[1]).Row(slot)
	assert.Equal(t, 50, row.Handicap)
	p.Server.Inspect(func(w *sim.World) { assert.EqualValues(t, 50, w.Seats[slot].Handicap) })
}

func TestASpectatorIsSentBothDuellistsHealth(t *testing.T) {
	p := dedicated(t, duels)
	people := p.join("Ada", "Bo", "Cy")
	p.Server.Inspect(func(w *sim.World) { w.Seats[0].Player.Health, w.Seats[1].Player.Health = 41, 42 })
	p.pass(time.Second)
	rows := frame(people[2]).Rows
	assert.Equal(t, []int{41, 42}, []int{rows[0].Health, rows[1].Health})
	assert.NotEqual(t, rows[0].Colour, rows[1].Colour, "both have chosen the same")
	assert.Zero(t, frame(people[0]).Rows[1].Health, "a duellist is not")
}

func TestTheChosenHeirGetsTheRotationsOwnArenas(t *testing.T) {
	path := filepath.Join(t.TempDir(), "private yard.map")
	require.NoError(t, os.WriteFile(path, room(444).Arena().Source, 0o600))
	p := hosted(t, func(o *server.Options) { o.Rotation, o.Library.Cache = []string{"a", path + ":duel"}, t.TempDir() })
	people := p.join("Ada", "Bo", "Cy")
	assert.Contains(t, p.command("heir Cy"), "Cy hosts when you leave")
	p.until("the arenas", 5*time.Second, func() bool { return p.Server.Status().ArenasToSend == 0 })
	require.NoError(t, os.Remove(path))
	p.Remove(people[0], true)
	require.True(t, p.Unite(10*time.Second))
	assert.NotNil(t, people[2].Hosted())
	assert.Equal(t, "Duel in private yard", p.command("next"))
}
