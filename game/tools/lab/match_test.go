package lab_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/client/spectate"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
)

func TestEverybodyIsToldOfJoinsLeavesAndTheStop(t *testing.T) {
	l := start(hall().Arena(), nil)
	stays := join(t, l, "Ada", poor)
	leaves, vanishes := join(t, l, "Bob", perfect), join(t, l, "Cy", perfect)
	assert.Equal(t, []string{"Ada joined", "Bob joined", "Cy joined"}, sentences(stays, proto.Joined))

	l.Remove(leaves, true)
	l.Remove(vanishes, false)
	l.Run(4*time.Second, nil)
	assert.Equal(t, []string{"Bob left"}, sentences(stays, proto.Left))
	l.Run(2*time.Second, nil)
	assert.Equal(t, []proto.LogEntry{
		{Kind: proto.Left, Player: "Cy", Text: session.TimedOut.String()},
		{Kind: proto.Info, Text: "Cy has lost the connection. Their place is held."},
	}, stays.TakeLog())
	l.Run(61*time.Second, nil)
	f := stays.Frame(stays.Now)
	assert.Len(t, f.Rows, 1)
	assert.Empty(t, f.Scene.Players)
	assert.Len(t, f.Messages, 5)

	require.NoError(t, l.Server.Net.Close())
	l.Run(time.Second, nil)
	assertEnded(t, stays, session.Stopped)
}

func assertEnded(t *testing.T, p *lab.Participant, code session.Code) {
	t.Helper()
	var reason session.Reason
	require.ErrorAs(t, p.Err(), &reason)
	assert.Equal(t, code, reason.Code)
}

func TestTheServerMeasuresEachPlayer(t *testing.T) {
	l := start(hall().Arena(), nil)
	p := join(t, l, "Far", netsim.Link{Lag: 120 * time.Millisecond})
	l.Run(4*time.Second, nil)
	line, own := l.Server.Status().Players[0], p.Net.Stats()
	assert.InEpsilon(t, 120*time.Millisecond, line.Ping, 0.1)
	assert.InEpsilon(t, own.OutRate, line.In, 0.1)
	assert.InEpsilon(t, own.InRate, line.Out, 0.1)
	assert.InEpsilon(t, 120*time.Millisecond, p.Frame(p.Now).Rows[0].Ping, 0.1)
}

func TestNamesAreCleanedAndToldApart(t *testing.T) {
	l := start(hall().Arena(), nil)
	long := strings.Repeat("名", proto.MaxName)
	for _, c := range [][2]string{
		{"Zoë", "Zoë"}, {"ZOE\u0308", "ZOË (2)"}, {"\x1b[2JЖеня\n", "[2JЖеня"}, {" \u200b", "Player"}, {"server", "server (2)"},
		{long + "字", long}, {long, strings.Repeat("名", proto.MaxName-4) + " (2)"},
	} {
		assert.Equal(t, c[1], join(t, l, c[0], perfect).Name())
	}
}

func TestBotsGiveWayToPeopleAndComeBack(t *testing.T) {
	l := start(hall().Arena(), func(o *server.Options) { o.Bots, o.MaxPlayers = 3, 3 })
	bots := func() (n int) {
		for _, p := range l.Server.Status().Players {
			if p.Bot {
				n++
			}
		}
		return n
	}
	l.Run(time.Second, nil)
	for want := 3; want > 0; want-- {
		require.Equal(t, want, bots())
		join(t, l, "Person", perfect)
	}
	late := l.Join(client.Options{}, perfect, session.Identity{})
	l.Run(time.Second, nil)
	assertEnded(t, late, session.Full)

	l.Remove(l.Players[0], true)
	l.Run(time.Second, nil)
	assert.Equal(t, 1, bots())
}

func TestTeamChatStaysInTheTeam(t *testing.T) {
	l := start(hall().Arena(), func(o *server.Options) { o.Mode = entities.TeamDeathmatch })
	l.OnLog = func(n proto.LogEntry) { assert.NotContains(t, n.Text, "left flank") }
	ada, rival, mate := join(t, l, "Ada", perfect), join(t, l, "Bob", perfect), join(t, l, "Cy", poor)
	ada.Say("left flank", true)
	ada.Say("good\r\nluck\a", false)
	l.Server.Say("pizza")
	l.Run(2*time.Second, nil)
	assert.ElementsMatch(t, []string{"Ada (team): left flank", "Ada: good luck", "Server: pizza"}, sentences(mate, proto.Talk))
	assert.ElementsMatch(t, []string{"Ada: good luck", "Server: pizza"}, sentences(rival, proto.Talk))
}

func TestChatHasRateAndLengthLimits(t *testing.T) {
	l := start(hall().Arena(), nil)
	talker, listener := join(t, l, "Ada", perfect), join(t, l, "Bob", perfect)
	for range 50 {
		talker.Say(strings.Repeat("я", 1000), false)
	}
	l.Run(time.Second/2, nil)
	heard := sentences(listener, proto.Talk)
	require.Len(t, heard, 5)
	assert.Equal(t, "Ada: "+strings.Repeat("я", proto.MaxChat), heard[0])
	assert.Contains(t, sentences(talker, proto.Info)[0], "one line a second")
}

func TestTeamsStayBalanced(t *testing.T) {
	l := start(hall().Arena(), func(o *server.Options) { o.Mode = entities.TeamDeathmatch })
	ada, bob := join(t, l, "Ada", perfect), join(t, l, "Bob", perfect)
	team := func(p *lab.Participant) entities.Team {
		l.Run(4*time.Second, nil)
		return p.Frame(p.Now).Me.Team
	}
	require.Equal(t, []entities.Team{entities.Orange, entities.Blue}, []entities.Team{team(ada), team(bob)})

	bob.JoinTeam(entities.Orange)
	assert.Equal(t, entities.Blue, team(bob))
	assert.Equal(t, []string{"Orange has more players already."}, sentences(bob, proto.Info))

	// With bots to face them, two friends may play together.
	l.Server.Configure(func(s *server.Settings) { s.Bots = 2 })
	l.Run(time.Second, nil)
	bob.JoinTeam(entities.Orange)
	assert.Equal(t, entities.Orange, team(bob))
	for _, p := range l.Server.Status().Players {
		assert.Equal(t, p.Bot, p.Team == entities.Blue)
	}
}

func TestASpectatorFliesUnseen(t *testing.T) {
	l := start(hall().Arena(), nil)
	player, watcher := join(t, l, "Ada", perfect), join(t, l, "Bob", perfect)
	watcher.JoinTeam(entities.Spectator)
	watcher.Camera.View = spectate.Free
	hold(l, watcher, time.Second, client.Controls{Forward: 1, Tilt: 0.05})
	f := watcher.Frame(watcher.Now)
	assert.Equal(t, entities.Watching, f.Me.Status)
	assert.Greater(t, f.Scene.Camera.Pos.Z, 200.0)
	assert.Len(t, f.Scene.Players, 1)
	assert.Empty(t, player.Frame(player.Now).Scene.Players)

	watcher.JoinTeam(entities.Free)
	l.Run(time.Second, nil)
	assert.Len(t, player.Frame(player.Now).Scene.Players, 1)
}

func TestAMatchEndsAndTheVoteChoosesTheNext(t *testing.T) {
	l := start(hall().Arena(), func(o *server.Options) {
		o.FragLimit, o.EndPause, o.Rotation = 2, 5*time.Second, []string{"citadel", "no such arena", "foundry"}
	})
	ada, bob := join(t, l, "Ada", poor), join(t, l, "Bob", perfect)
	frag(t, l, ada)
	assert.Equal(t, []string{"Ada fragged Bob with the Repeater"}, sentences(bob, proto.Kill))
	frag(t, l, ada)
	l.Run(time.Second, nil)
	f := bob.Frame(bob.Now)
	require.Equal(t, entities.Over, f.Phase)
	assert.Equal(t, "Ada", f.Rows[0].Name)

	bob.Vote(1)
	l.Run(time.Second, nil)
	var votes []string
	for _, choice := range ada.Frame(ada.Now).Ballot {
		votes = append(votes, fmt.Sprint(choice.Name, " ", choice.Votes, " ", choice.Stay))
	}
	assert.Equal(t, []string{"citadel 0 false", "foundry 1 false"}, votes[:2])
	l.Run(4*time.Second, nil)
	require.True(t, l.Settle())
	f = ada.Frame(ada.Now)
	assert.Equal(t, "foundry", f.ArenaName)
	assert.Equal(t, entities.Playing, f.Phase)
	assert.Zero(t, points(ada))
}

func TestARotationOfFilesGoesRound(t *testing.T) {
	long(t)
	var files []string
	for _, name := range []string{"one", "two", "three"} {
		files = append(files, filepath.Join(t.TempDir(), name+".map"))
		require.NoError(t, os.WriteFile(files[len(files)-1], bulky(t, name, 1).Source, 0o600))
	}
	l := start(builtIn(t, files[0]), func(o *server.Options) { o.Rotation, o.TimeLimit, o.Bots = files, time.Second, 1 })
	var played []string
	l.Run(9*time.Second, func() { played = slices.Compact(append(played, l.Server.Status().Arena)) })
	assert.Equal(t, []string{"one", "two", "three", "one", "two"}, played)
}

func TestAModeThatTheArenaCannotCarryIsRefused(t *testing.T) {
	l := start(hall().Arena(), nil)
	require.ErrorContains(t, l.Server.Restart(nil, entities.CaptureTheFlag), "flag")
	l.Run(time.Second, nil)
	assert.Equal(t, entities.Deathmatch, l.Server.Status().Mode)
}

func TestScoreAndTeamWaitForTheirOwner(t *testing.T) {
	l := start(hall().Arena(), func(o *server.Options) { o.Mode = entities.TeamDeathmatch })
	identity := session.NewIdentity()
	enter := func(id session.Identity) *lab.Participant {
		p := l.Join(client.Options{Name: "Ada"}, perfect, id)
		require.True(t, l.Settle())
		return p
	}
	join(t, l, "Bob", perfect)
	ada := enter(identity)
	frag(t, l, ada)

	// She is back before the server has noticed that she went.
	l.Remove(ada, false)
	l.Run(time.Second, nil)
	ada = enter(identity)
	assert.Equal(t, []any{"Ada", 1, entities.Blue}, []any{ada.Name(), points(ada), ada.Frame(ada.Now).Me.Team})

	l.Remove(ada, true)
	l.Run(4*time.Minute, nil)
	impostor := enter(session.NewIdentity())
	assert.Zero(t, points(impostor))
	l.Remove(impostor, true)
	ada = enter(identity)
	assert.Equal(t, 1, points(ada))

	l.Remove(ada, true)
	l.Run(5*time.Minute+2*time.Second, nil)
	assert.Equal(t, 1, points(enter(identity)), "a score counts for the whole match")
}

// bulky is a hall whose file is padded to be slow to send.
func bulky(t *testing.T, name string, lines int) *arena.Arena {
	t.Helper()
	source := hall().Arena().Source
	for range lines {
		source = fmt.Appendf(source, "// %s\n", session.NewIdentity().Public())
	}
	a, err := arena.Parse(name, source)
	require.NoError(t, err)
	return a
}

func TestAJoinerGetsTheArenaWhileOthersPlayOn(t *testing.T) {
	custom := bulky(t, "../../evil", 8000)
	l := start(custom, nil)
	veteran := joinPilot(t, l, perfect, runner)
	library := arena.Library{Cache: t.TempDir()}
	joiner := l.Join(client.Options{Arenas: library}, netsim.Link{Lag: 40 * time.Millisecond, Loss: 0.05, Bandwidth: 200_000}, session.Identity{})

	began, before, progress := l.Now, veteran.Totals(), map[int]bool{}
	require.True(t, l.Until(time.Minute, func() bool {
		progress[int(joiner.Frame(joiner.Now).Progress*10)] = true
		return joiner.Stage() == client.Playing
	}))
	assert.Greater(t, len(progress), 8, "the progress bar moves")
	assert.Equal(t, custom.Hash, joiner.Arena().Hash)
	assert.InDelta(t, l.Now.Sub(began).Seconds()*60, veteran.Totals().Snapshots-before.Snapshots, 2)
	assert.Equal(t, before.Corrections, veteran.Totals().Corrections)
	_, cached := library.Find(custom.Hash)
	assert.True(t, cached)
	require.NoError(t, os.RemoveAll(library.Cache))

	// A change of arena goes the same way, also when it is changed again halfway.
	require.NoError(t, l.Server.Restart(bulky(t, "second", 8000), entities.Deathmatch))
	l.Run(time.Second/2, nil)
	third := bulky(t, "third", 100)
	require.NoError(t, l.Server.Restart(third, entities.Deathmatch))
	l.Run(time.Second, nil)
	require.True(t, l.Settle())
	assert.Equal(t, third.Hash, joiner.Arena().Hash)
}
