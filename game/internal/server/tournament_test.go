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
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/game/tools/lab"
)

func TestATournamentPlaysRoundTheAbsentAndCanBeCorrected(t *testing.T) {
	p := dedicated(t, func(o *server.Options) { o.FragLimit, o.DuelLimit, o.Bots, o.WarmUp = 9, 2, 0, time.Second })
	p.Step = p.Rate.Period()
	people := p.join("Ada", "Bo")
	require.ErrorContains(t, p.refused("tournament league"), "3 to 32 people, and 2 would play")
	people = append(people, p.join("Cy", "Di")...)
	p.win(people[3], 9)
	p.command("bots 2")
	p.command("tournament knockout")
	require.Equal(t, []string{"Cy", "Di"}, p.on(entities.Free), "the winner so far meets the last seed")
	assert.Contains(t, p.say(people[0], "/vote restart"), "A tournament is being played")
	require.ErrorContains(t, p.refused("mode dm"), "tournament")

	p.command("restart")
	p.Remove(people[2], true)
	p.pass(time.Second / 2)
	require.Equal(t, []string{"Ada", "Bo"}, p.on(entities.Free), "a duel that can be played goes first")
	p.win(people[0], 2)
	p.pass(30 * time.Second)
	assert.Equal(t, []string{"Di"}, p.on(entities.Free), "no bot stands in")
	assert.Equal(t, "Cy", frame(people[0]).Party.Awaited)
	p.pass(32 * time.Second)
	assert.Contains(t, p.logged(proto.Info), "Di gets a walkover, as Cy is not here.")
	require.Equal(t, []string{"Ada", "Di"}, p.on(entities.Free))
	p.win(people[0], 2)
	require.Equal(t, []string{"Ada wins the tournament."}, p.logged(proto.Crowned))

	require.ErrorContains(t, p.refused("tournament winner 2 Di"), "Ada v Bo; name one")
	p.command("tournament winner 2 bo")
	assert.Empty(t, people[0].Evening().Champion)
	p.pass(2 * time.Second)
	require.Equal(t, []string{"Bo", "Di"}, p.on(entities.Free), "the final is played again")
	p.win(people[1], 2)
	assert.Equal(t, "Bo", people[0].Evening().Champion)
	p.pass(2 * time.Second)
	assert.Equal(t, entities.Deathmatch, p.Server.Status().Mode, "the evening goes on as before")
}

// TestAWholeEvening has eight people, of whom one never touches a key and one is a troll.
func TestAWholeEvening(t *testing.T) {
	p := hosted(t, func(o *server.Options) {
		o.Instagib, o.ReadyUp, o.IdleTime = true, true, 15*time.Second
		o.FragLimit, o.DuelLimit = 4, 2
	})
	p.Step = p.Rate.Period()
	players := []string{"Ada", "Bo", "Cy", "Di", "Ed", "Flo"}
	people, stores := map[string]*lab.Participant{}, map[string]results.Store{}
	for _, name := range append(players, "Troll", "Sleeper") {
		opts, store := p.Piloted(name, bot.Hard), results.Store{Dir: t.TempDir()}
		if name == "Sleeper" {
			opts = client.Options{Name: name}
		}
		opts.OnResult = func(m *results.Match) { require.NoError(t, store.Save(m)) }
		opts.OnEvening = func(h results.Header) { require.NoError(t, store.SaveHeader(h)) }
		people[name], stores[name] = p.try(opts, identityOf(name)), store
	}
	getReady := func() {
		p.pass(time.Second)
		for _, player := range p.Server.Status().Players {
			if player.Awaited && player.Name != "Sleeper" {
				p.say(people[player.Name], "/ready")
			}
		}
	}
	// playOne has everybody who is awaited get ready, and waits for the match's result.
	playOne := func(meanwhile func()) {
		t.Helper()
		played := len(people["Flo"].Evening().Matches)
		p.awaitPhase(entities.WarmUp, 5*time.Second)
		getReady()
		p.awaitPhase(entities.Playing, 30*time.Second)
		meanwhile()
		p.until("a result", 3*time.Minute, func() bool { return len(people["Flo"].Evening().Matches) > played })
	}

	p.say(people["Troll"], "buy cheap gold")
	p.command("mute Troll")
	assert.Contains(t, p.say(people["Troll"], "buy more"), "You are muted")
	p.say(people["Bo"], "/vote kick Troll")
	p.Remove(people["Troll"], true)
	for _, name := range players {
		p.say(people[name], "/yes")
	}
	assert.ErrorContains(t, p.turnedAway("Troll"), "you were kicked")
	playOne(func() { assert.Equal(t, []string{"Sleeper"}, p.on(entities.Spectator)) })

	seeds := ranking(p.Server.Evening())
	assert.Equal(t, "A knockout tournament of 6 people begins.", p.command("tournament knockout"))
	bracket := frame(people["Flo"]).Party.Bracket
	assert.Equal(t, seeds[0], bracket.Entrants[0].Name)
	crashed := false
	for duels := 0; len(p.logged(proto.Crowned)) == 0; duels++ {
		require.Less(t, duels, 5)
		getReady()
		p.awaitPhase(entities.WarmUp, 5*time.Second)
		p.until("two duellists, or a walkover in the final", 3*time.Minute, func() bool {
			return len(p.on(entities.Free)) == 2 || len(p.logged(proto.Crowned)) > 0
		})
		if len(p.logged(proto.Crowned)) > 0 {
			break
		}
		playOne(func() {
			if !crashed && !slices.Contains(p.on(entities.Free), "Ada") {
				crashed = true
				fighters := p.on(entities.Free)
				p.loseHost()
				require.Equal(t, fighters, p.on(entities.Free))
				assert.ErrorContains(t, p.turnedAway("Troll"), "you were kicked")
			}
		})
		p.pass(time.Second / 2)
	}
	require.True(t, crashed)
	p.pass(time.Second)
	bracket = frame(people["Sleeper"]).Party.Bracket
	champion := bracket.Name(bracket.Champion())
	require.Equal(t, []string{champion + " wins the tournament."}, p.logged(proto.Crowned))

	p.command("evening end")
	want := p.Server.Evening()
	require.Equal(t, []string{want.Verdict() + "."}, p.logged(proto.Finale))
	assert.NotContains(t, ranking(want), "Sleeper")
	for _, name := range append(players[1:], "Sleeper") {
		folder, err := stores[name].Open(-1)
		require.NoError(t, err)
		saved := folder.Latest()
		assert.Equal(t, []any{true, champion}, []any{saved.Over, saved.Champion}, name)
		assert.Equal(t, want.Standings(), saved.Standings(), name)
	}
}
