package server_test

import (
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
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/session"
)

// A scoreSheet is what somebody in the room would write down, from the kills and the winners alone.
type scoreSheet map[string]*results.Standing

func (s scoreSheet) of(name string) *results.Standing {
	if s[name] == nil {
		s[name] = &results.Standing{Name: name}
	}
	return s[name]
}

func (s scoreSheet) check(t *testing.T, where string, evening results.Evening) {
	t.Helper()
	standings := evening.Standings()
	require.Len(t, standings, len(s), where)
	for _, got := range standings {
		want := s.of(got.Name)
		assert.Equal(t, []int{want.Played, want.Wins, want.Frags, want.Deaths}, []int{got.Played, got.Wins, got.Frags, got.Deaths}, "%s %s", got.Name, where)
	}
}

func TestAnEvening(t *testing.T) {
	p := hosted(t, func(o *server.Options) {
		o.Mode, o.Instagib, o.ReadyUp, o.DuelLimit, o.RoundLimit, o.EndPause = entities.Duel, true, true, 2, 3, 3*time.Second
	})
	names := []string{"Ada", "Bo", "Cy", "Di"}
	people, stores := map[string]*lab.Participant{}, map[string]results.Store{}
	join := func(p *party, name string, opts client.Options) {
		store := results.Store{Dir: t.TempDir()}
		opts.OnResult = func(m *results.Match) { require.NoError(t, store.Save(m)) }
		opts.OnEvening = func(h results.Header) { require.NoError(t, store.SaveHeader(h)) }
		people[name], stores[name] = p.try(opts, identityOf(name)), store
	}
	for _, name := range names {
		join(p, name, p.Piloted(name, bot.Hard))
	}
	sheet := scoreSheet{}
	// play runs a match to its end, writing down the kills that Di's screen shows.
	play := func(limit time.Duration, done func() bool) {
		p.until("the match", limit, func() bool {
			for _, n := range people["Di"].TakeLog() {
				if n.Kind == proto.Kill {
					sheet.of(n.Player).Frags++
					sheet.of(n.Victim).Deaths++
				}
			}
			return done()
		})
	}
	over := func() bool { return frame(people["Di"]).Party.Result != nil }
	readyUp := func(names ...string) {
		for _, name := range names {
			p.pass(6 * time.Second)
			require.Equal(t, entities.WarmUp, p.phase(), "%s is not ready", name)
			p.say(people[name], "/ready")
			sheet.of(name).Played++
		}
		p.awaitPhase(entities.Playing, 6*time.Second)
		people["Di"].Update(people["Di"].Now)
		people["Di"].TakeLog()
	}

	// The winner of each duel stays, and the queue takes its turns.
	champion := "Ada"
	for _, challenger := range names[1:] {
		require.ElementsMatch(t, []string{champion, challenger}, p.on(entities.Free))
		readyUp(champion, challenger)
		play(2*time.Minute, over)
		champion = p.Server.Status().Players[0].Name
		sheet.of(champion).Wins++
		for _, name := range p.on(entities.Free) {
			p.say(people[name], "/ready")
		}
		p.awaitPhase(entities.WarmUp, 5*time.Second)
		p.pass(time.Second)
	}

	assert.Contains(t, p.say(people["Cy"], "/vote mode elim"), "Cy calls a vote to play Elimination in a.")
	p.say(people["Bo"], "/yes")
	require.Equal(t, entities.Duel, p.Server.Status().Mode, "two of four are not a majority")
	assert.Contains(t, p.say(people["Di"], "/yes"), "has passed")
	require.Equal(t, entities.Elimination, p.Server.Status().Mode)
	require.Len(t, p.on(entities.Orange), 2)
	readyUp(names...)

	// The host's machine dies between two rounds.
	play(time.Minute, func() bool { return frame(people["Di"]).Round.Number == 2 })
	before := p.Server.Status().TeamPoints
	p.loseHost()
	require.Equal(t, before, p.Server.Status().TeamPoints)
	play(5*time.Minute, over)
	p.pass(time.Second / 2)
	p.Server.Inspect(func(w *sim.World) {
		_, winner := w.Leader()
		require.Equal(t, 3, w.TeamPoints[sim.Side(winner)])
	})
	final := frame(people["Di"]).Party.Result
	for _, name := range p.on(entities.Orange + entities.Team(slices.IndexFunc(final.Teams, func(t results.Team) bool { return t.Score == 3 }))) {
		sheet.of(name).Wins++
	}

	sheet.check(t, "on the new host", p.Server.Evening())
	for _, name := range names[1:] {
		sheet.check(t, "on the screen of "+name, people[name].Evening())
		saved, err := stores[name].Open(-1)
		require.NoError(t, err)
		sheet.check(t, "in the folder of "+name, saved.Latest())
	}

	// Everybody restarts. Cy hosts, and Ada, who missed the last match, comes back under another name.
	saved, err := stores["Cy"].Open(-1)
	require.NoError(t, err)
	last, goesOn := saved.Last(false, session.Key{}, time.Now())
	require.True(t, goesOn)
	again := hosted(t, func(o *server.Options) { o.Evening = last })
	again.join("Cy")
	join(again, "Ada", client.Options{Name: "Countess"})
	saved, err = stores["Ada"].Open(-1)
	require.NoError(t, err)
	sheet.check(t, "after a restart", saved.Latest())
	_, known := saved.Latest().Matches[0].Player(frame(people["Ada"]).Party.MyID)
	assert.True(t, known, "Countess is known as the Ada of the first duel")
}

func TestLeavingADuelForfeitsIt(t *testing.T) {
	p := dedicated(t, func(o *server.Options) { o.Mode = entities.Duel })
	people := p.join("Ada", "Bo", "Cy")
	require.Equal(t, entities.Playing, p.phase())
	p.Remove(people[0], true)
	p.pass(time.Second / 2)
	require.Len(t, p.Server.Evening().Matches, 1)
	assert.Equal(t, "Bo wins, as Ada left", p.Server.Evening().Matches[0].Outcome())
	p.pass(2 * time.Second)
	assert.Equal(t, []string{"Bo", "Cy"}, p.on(entities.Free))
}

func TestAMatchHasOneResultIfTheHostIsLostAsItEnds(t *testing.T) {
	for _, after := range []time.Duration{0, time.Second} {
		p := hosted(t, func(o *server.Options) { o.FragLimit, o.EndPause = 1, time.Minute })
		people := p.join("Ada", "Bo", "Cy")
		p.pass(time.Second)
		p.Server.Inspect(func(w *sim.World) { w.Seats[1].Points = 1 })
		p.awaitPhase(entities.Over, time.Second)
		p.pass(after)
		p.loseHost()
		for _, matches := range [][]*results.Match{p.Server.Evening().Matches, people[2].Evening().Matches} {
			require.Len(t, matches, 1)
			assert.Equal(t, "Bo", matches[0].Winner)
		}
		assert.Len(t, p.logged(proto.Ended), 1)
	}
}

func TestBotsPlayEveryModeToItsEnd(t *testing.T) {
	for _, mode := range words.Modes {
		for _, instagib := range []bool{false, true} {
			p := dedicated(t, func(o *server.Options) {
				o.Arena, _ = o.Library.Open("flags")
				o.Mode, o.Instagib, o.Bots, o.Skill, *o.ScoreLimit(mode) = mode, instagib, 3, bot.Hard, 1
			})
			p.Step = p.Rate.Period()
			p.until(mode.String(), 5*time.Minute, func() bool { return len(p.results()) > 0 })
			result := p.results()[0]
			assert.Empty(t, p.Server.Evening().Matches, "a match with no person is announced, but not kept")
			assert.Equal(t, []any{mode.String(), instagib, true}, []any{result.Mode, result.Instagib, result.Players[0].Won || mode.HasTeams()})
			assert.NotEmpty(t, result.Winner, mode)
		}
	}
}
