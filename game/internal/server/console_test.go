package server_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/server/bans"
	"github.com/lanfall-game/lanfall/game/internal/server/console"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
)

func TestABadCommandIsExplainedAndChangesNothing(t *testing.T) {
	p := dedicated(t, nil)
	p.join("Ada")
	before := p.Server.SavedState()
	for line, want := range map[string]string{
		"dance": "type help", "pause now": "takes nothing", "resume": "not paused", "start": "over already", "veto": "no vote",
		"limits x": "from 0 to 100000", "limits -1": "from 0", "limits 5 soon": "in minutes", "limits 5 99999": "24 hours", "limits 5 1 2": "in minutes",
		"skill": "missing; choose from easy, normal, hard", "bots 1e9": "0 to 1024", "fill -2": "0 to 1024", "instagib maybe": "on or off", "readyup": "on or off",
		"mode golf": "dm, tdm, ctf, duel, elim", "mode ctf": "flag", "map nowhere": "no arena", "map b ctf": "flag",
		"move Ada": "move Ada blue", "move Ada green": "no team", "move Ada blue": "no teams", "move Zed play": "nobody here", "move Ada play": "there already",
		"shuffle": "no teams", "teams mix": "after teams", "kick": "player is missing", "ban #9": "nobody here", "unban Ada": "no ban", "say": "say what",
		"reload": "only a dedicated", strings.Repeat("x", 5000): "4096 bytes",
	} {
		_, err := p.Server.Execute(line, console.Locally)
		assert.ErrorContains(t, err, want, line)
	}
	assert.Equal(t, before, p.Server.SavedState())
}

func TestKickAsksWhichIfANameIsAlsoANumber(t *testing.T) {
	p := dedicated(t, nil)
	people := p.join("Ada", "0")
	_, err := p.Server.Execute("kick 0", console.Locally)
	require.ErrorContains(t, err, `Write #0 for Ada, or #1 for the player called "0"`)
	assert.Contains(t, p.command("help"), "as in #0")
	assert.Equal(t, "Kicked Ada.", p.command("kick #0"))
	assert.NoError(t, people[1].Err())
}

func TestLimitsCountAtOnceInAWarmUpAndOtherwiseFromTheNextMatch(t *testing.T) {
	p := dedicated(t, func(o *server.Options) { o.ReadyUp = true })
	ada := p.join("Ada")[0]
	assert.Equal(t, "The limits are 3 frags and 1m30s.", p.command("limits 3 90s"))
	assert.Equal(t, 3, frame(ada).ScoreLimit)
	p.command("start")
	p.awaitPhase(entities.Playing, 4*time.Second)
	assert.Equal(t, "The limits are 5 frags and 2 min, from the next match or restart.", p.command("LIMITS 5 2"))
	assert.Equal(t, 3, frame(ada).ScoreLimit)
	assert.Equal(t, "Deathmatch with instagib in a", p.command("instagib on"))
	assert.Equal(t, []any{5, true}, []any{frame(ada).ScoreLimit, frame(ada).Instagib})
}

// played ends some matches one after another, and returns those that follow.
func (p *party) played(matches int) []string {
	for range matches {
		p.awaitPhase(entities.Playing, time.Second)
		p.Server.Inspect(func(w *sim.World) { w.Seats[0].Points, w.TeamPoints = 1000, [2]int{1000, 0} })
		p.awaitPhase(entities.Over, time.Second)
		p.awaitPhase(entities.Playing, 3*time.Second)
	}
	return p.logged(proto.Began)[1:]
}

func TestARotationMayRepeatAnArenaAndNameModes(t *testing.T) {
	rotate := func(entries ...string) *party {
		return dedicated(t, func(o *server.Options) {
			o.Rotation, o.Bots, o.FragLimit, o.CaptureLimit, o.DuelLimit = entries, 2, 9, 9, 9
		})
	}
	in := func(arenas ...string) (matches []string) {
		for _, name := range arenas {
			matches = append(matches, "Deathmatch in "+name)
		}
		return matches
	}
	assert.Equal(t, in("b", "a", "c", "a", "b"), rotate("a", "b", "a", "c").played(5))

	p := rotate("a", "flags:CTF", "b:ctf", "b", "b : duel")
	assert.Equal(t, []string{"Capture the flag in flags", "Deathmatch in b", "Duel in b", "Deathmatch in a"}, p.played(4))
	assert.Equal(t, "Capture the flag in flags", p.command("next"))
	assert.Equal(t, "Capture the flag in flags", p.command("restart"))
	assert.Equal(t, "Deathmatch in b", p.command("next"))
}

func TestBansOutliveTheServer(t *testing.T) {
	file := bans.File{Path: filepath.Join(t.TempDir(), "lanfall", "bans.json")}
	restart := func() *party {
		banned, err := file.Load()
		require.NoError(t, err)
		return dedicated(t, func(o *server.Options) { o.Bans, o.Banned = file, banned })
	}
	p := restart()
	p.join("Ada", "Pest")
	assert.Equal(t, "Banned Pest.", p.command("ban pest"))

	p = restart()
	assert.ErrorContains(t, p.try(client.Options{Name: "Angel"}, identityOf("Pest")).Err(), "banned")
	assert.Regexp(t, `\n0 .* Pest$`, p.command("bans"))
	assert.Equal(t, "Pest may join again.", p.command("unban #0"))
	p.join("Pest")
	assert.Equal(t, "Nobody is banned.", restart().command("bans"))
}

func TestAFileOfBansThatCannotBeReadIsLeftAlone(t *testing.T) {
	file := bans.File{Path: filepath.Join(t.TempDir(), "bans.json")}
	format1 := `{"version": 1, "bans": [{"name": "Pest", "identity": "` + strings.Repeat("ab", 32) + `", "addr": "10.0.0.7", "since": "2026-03-07T20:00:00Z"}, {"addr": "10.0.0.8"}]}`
	require.NoError(t, os.WriteFile(file.Path, []byte("\ufeff"+format1), 0o600))
	bans, err := file.Load()
	require.NoError(t, err)
	require.Len(t, bans, 2)
	assert.Equal(t, []any{"Pest", byte(0xab), "10.0.0.7", 2026}, []any{bans[0].Name, bans[0].Identity[31], bans[0].Addr.String(), bans[0].Since.Year()})

	for content, want := range map[string]string{format1[:40]: "damaged", `{"version": 2}`: "newer release", `{}`: `"version"`} {
		require.NoError(t, os.WriteFile(file.Path, []byte(content), 0o600))
		p := dedicated(t, func(o *server.Options) { o.Bans = file })
		pest := p.join("Pest")[0]
		assert.Regexp(t, "banned only until the server stops: .*"+want, p.command("ban Pest"))
		assert.ErrorContains(t, pest.Err(), "banned")
		after, _ := os.ReadFile(file.Path)
		assert.Equal(t, content, string(after))
	}
}

// administer gives a command from another machine.
func (p *party) administer(key session.Key, line string) (console.Reply, error) {
	machine := p.Add(netsim.Link{Lag: 20 * time.Millisecond, Loss: 0.1})
	defer p.Network.Remove(machine)
	call, err := proto.NewGame("lab", 1).CallAdmin(context.Background(), p.Address(), line, machine.Options(match.Options{Player: "Root", AdminKey: key}))
	require.NoError(p.t, err)
	p.until("an answer", 20*time.Second, func() bool { return call.Update(machine.Now) })
	if call.Err != nil {
		return console.Reply{}, call.Err
	}
	return console.ReadAnswer(call.Answer)
}

func TestAnAdministratorRunsAFullLockedServer(t *testing.T) {
	key, reloaded := session.Key{1}, server.Reloaded{Settings: lab.Settings(), AdminKey: session.Key{2}, Source: "config.txt", NeedRestart: []string{"PASSWORD"}}
	fault, path := errors.New("config.txt:3:1: a fault"), ""
	p := dedicated(t, func(o *server.Options) {
		o.MaxPlayers, path = 1, filepath.Join(t.TempDir(), "private.map")
		o.Reload = func() (server.Reloaded, error) { return reloaded, fault }
	}, match.Options{Key: session.Key{7}, AdminKey: key})
	require.NoError(t, os.WriteFile(path, room(400).Arena().Source, 0o600))
	pest := p.join("Pest")[0]

	reply, err := p.administer(key, "status")
	require.NoError(t, err)
	assert.Equal(t, "Pest", reply.Report.Players[0].Name)
	_, err = p.administer(session.Key{7}, "kick Pest")
	require.ErrorContains(t, err, "wrong password")
	_, err = p.administer(key, "map "+path)
	require.ErrorContains(t, err, "no arena called", "it cannot have the server's files opened")
	_, err = p.administer(key, "kick Pest\x1b[2J")
	require.Error(t, err)
	reply, err = p.administer(key, "kick Pest")
	require.NoError(t, err)
	assert.Equal(t, "Kicked Pest.", reply.Text)
	assert.ErrorContains(t, pest.Err(), "kicked")
	p.pass(time.Second)
	log := strings.Join(p.logged(proto.Admin), "\n")
	assert.Regexp(t, `(?m)^Admin Root at \S+: kick Pest$`, log)
	assert.Contains(t, log, "A wrong admin password came from")
	assert.NotContains(t, log, "\x1b")

	_, err = p.administer(key, "reload")
	require.ErrorContains(t, err, "nothing was changed: config.txt:3:1")
	fault, reloaded.Bots = nil, 1
	reply, err = p.administer(key, "reload")
	require.NoError(t, err)
	assert.Contains(t, reply.Text, "Only a restart of the server changes PASSWORD.")
	_, err = p.administer(key, "status")
	require.ErrorContains(t, err, "wrong password")
	reply, err = p.administer(reloaded.AdminKey, "status")
	require.NoError(t, err)
	assert.True(t, reply.Report.Players[0].Bot)
}

// FuzzCommands gives the same lines to the console and, as a player, to the chat.
func FuzzCommands(f *testing.F) {
	f.Add("mode tdm\nbots 3\nmove #0 blue\nshuffle\nlock\npause\nvote kick #1\nlimits 1 1s\nresume\nnext\nban \"Bo\"\nunban 0\nmap a:duel\nname #0\nfill 9\nstart")
	pit := testmap.Room(testmap.Box(-99, -99, 0, 99, 99, 99)).Spawn(-50, 0, 0).Arena()
	f.Fuzz(func(t *testing.T, script string) {
		settings := lab.Settings()
		settings.MaxPlayers, settings.Rotation = 4, []string{"?"}
		p := watch(t, lab.New(server.Options{Settings: settings, Arena: pit}))
		ada := p.join("Ada", "Bo")[0]
		for line := range strings.Lines(script[:min(len(script), 400)]) {
			reply, _ := p.Server.Execute(line, console.Remotely)
			require.NotContains(t, reply.Text, "\x1b")
			ada.Say("/"+line, false)
			p.pass(time.Second / 4)
			require.LessOrEqual(t, p.Server.Status().PlacesTaken, 4)
		}
	})
}
