package ui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/client/spectate"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
)

// crowdedResult is a match of players with the longest names and large figures, in which the last has ID 1.
func crowdedResult(mode entities.Mode, players int) *results.Match {
	m := &results.Match{Version: results.Version, ID: 1, Ended: time.Now(), Server: widest(0, 40), Arena: widest(1, 40), Mode: mode.String(), Winner: widest(0, proto.MaxName)}
	for i := range players {
		n := players - i
		m.Players = append(m.Players, results.Participation{
			ID: results.ID(n), Name: widest(i, proto.MaxName), Colour: i, Score: 100 + n, Frags: 200, Deaths: 188, Damage: 20000 + n,
			Shots: 99, Accuracy: 1 / float64(i+1), Captures: n, Streak: n + 3,
		})
	}
	m.Rank()
	return m
}

func TestPartyScreensHoldACrowd(t *testing.T) {
	t.Parallel()
	d := playing(t)
	m := d.match
	poll := proto.Poll{Caller: widest(0, proto.MaxName), Subject: "play Team deathmatch in " + widest(1, 40), Yes: 100, No: 100, Needed: 129, SecondsLeft: 30}
	watch := func() {
		m.Me.Team, m.Rows[len(m.Rows)-1].Queued, m.Me.Slot = entities.Spectator, 3, len(m.Rows)-1
		m.Rows[len(m.Rows)-2].Me = false
		m.Watching = client.Watching{Active: true, View: spectate.Eyes, Followed: client.Me{Player: m.Me.Player}}
	}
	end := func() { m.Phase, m.Party.Result = entities.Over, m.Party.Evening.Matches[0] }
	screens := map[string]func(){
		"ready-up":    func() { m.Phase, m.Waiting, m.Party.ReadyUp = entities.WarmUp, true, true },
		"a pause":     func() { m.Party.Pause = proto.PausedByHost },
		"a vote":      func() { m.Party.Poll = poll },
		"a round":     func() { m.Round = client.EliminationRound{Number: 13, Left: time.Second} },
		"watching":    watch,
		"the result":  end,
		"a last vote": func() { end(); m.Party.Poll = poll },
		"a held end":  func() { end(); m.Waiting, m.Party.ReadyUp, m.Party.Poll = true, true, poll },
		"standings":   d.openResults,
		"matches":     func() { d.push(&resultsPage{tab: 1}) },
		"all buttons": func() { m.Phase, m.Party.ReadyUp, m.Party.Poll = entities.WarmUp, true, poll; d.openMatchMenu() },
		"calling":     func() { openVote(d.app) },
		"kicking":     func() { d.push(&votePage{motion: motion{"Kick a player", "kick"}}) },
		"the login":   func() { d.push(&loginPage{password: widest(0, 128)}) },
		"a full one":  func() { d.push(fullPage{}) },
		"the console": func() {
			help, err := m.console()("help")
			require.NoError(t, err)
			m.party.console.print(paint.White, help.Text+"\n"+strings.Repeat(widest(0, 30)+"  ", 9)+"\n"+widest(1, 400))
			m.party.console.open(d.app)()
		},
	}
	me := m.Me
	for mode, players := range map[entities.Mode]int{entities.Duel: 3, entities.CaptureTheFlag: 200} {
		for name, arrange := range screens {
			d.pages, d.In, m.Me, m.Watching = nil, new(input.State), me, client.Watching{}
			crowd(m.Frame, mode, players)
			if name == "a round" && mode.HasTeams() {
				m.Mode = entities.Elimination
			}
			m.Party = client.Party{Lobby: proto.Lobby{Voting: true}, Evening: results.Evening{Matches: []*results.Match{crowdedResult(mode, players)}}, MyID: 1}
			arrange()
			what := fmt.Sprintf("%s in %s", name, mode)
			for _, d.size = range sizes[:2] {
				d.look(what)
			}
			if players == 3 {
				d.checkReadable(what)
			}
			if name == "the result" {
				assert.Contains(t, d.texts(), "20001", "%s: the viewer, who is last, has a row", what)
			}
			if name == "all buttons" && players == 3 {
				d.tour(what)
			}
		}
	}
}

func TestReadyUpAndARenameReachTheServerAtOnce(t *testing.T) {
	t.Parallel()
	d := drive(t, func(o *Options) { o.Start, o.Play.Player, o.Play.ReadyUp = Solo, "Ada", true })
	d.await("Waiting for you")
	d.press(input.Escape)
	d.click("Settings", "Name")
	d.write("Grace")
	d.click("Back", "Resume")
	d.until("the new name", func() bool { return d.match.Rows[0].Name == "Grace" })
	d.press(input.Key(ebiten.KeyF1))
	d.await("starts in")
}

func TestTheEndScreenSaysWhoIsAwaitedAndOffersReady(t *testing.T) {
	t.Parallel()
	d := drive(t, func(o *Options) {
		o.Start, o.Play.Player, o.Play.ReadyUp = Solo, "Ada", true
		o.Play.Bots, o.Play.Skill, o.Play.Instagib = 2, bot.Hard, true
		o.Play.FragLimit, o.Play.EndPause = 1, time.Second
	})
	d.await("Waiting for you")
	d.match.order("start")
	d.await("Vote for the next arena")
	d.await("Waiting for you")
	d.until("the pause to run out", func() bool { return d.match.Left == 0 && d.Now-d.match.overAt > voteGuard })
	d.click("Ready (F1)")
	d.until("the next match", func() bool { return !d.match.over() })
}

func TestAPasswordTypedInChatIsNeitherSentNorShown(t *testing.T) {
	t.Parallel()
	d := playing(t)
	d.press(input.Key(ebiten.KeyT))
	d.write("/login hunter2")
	d.press(input.Enter)
	require.IsType(t, &loginPage{}, d.top())
	d.write("hunter2")
	assert.Equal(t, "hunter2", d.top().(*loginPage).password)
	assert.Equal(t, "hunter2", d.Editing.Before, "the input method must be kept in step")
	assert.False(t, d.shows("hunter2"))
}

func TestTheMainMenuShowsSavedResults(t *testing.T) {
	t.Parallel()
	store := results.Store{Dir: t.TempDir()}
	d := drive(t, func(o *Options) { o.Play.Results = store })
	d.click("Results")
	d.await("Finish a match")
	require.NoError(t, store.Save(crowdedResult(entities.Deathmatch, 2)))
	d.click("Back", "Results")
	d.await("20002")
}

func TestEachEndScreenStartsAtItsBallot(t *testing.T) {
	t.Parallel()
	d := playing(t)
	end := func(ballot ...client.Choice) {
		m := d.match
		m.Phase, m.Ballot, m.Party.Result = entities.Over, ballot, crowdedResult(entities.Deathmatch, 2)
		d.In, m.Party.Result.Replay = new(input.State), "x.replay"
		d.look("the end")
	}
	end(client.Choice{Offer: &proto.Offer{Card: proto.Card{Name: "a"}}})
	d.Focus("Replay")
	d.frame(input.State{})
	// The ballot can come a frame after the result.
	end()
	end(client.Choice{Offer: &proto.Offer{Card: proto.Card{Name: "a"}}})
	d.In = &input.State{Pressed: []input.Control{input.Enter}}
	d.match.overAt -= 2 * voteGuard
	d.look("a vote")
	assert.Nil(t, d.top(), "Enter votes, and opens no replay")
}
