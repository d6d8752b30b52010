package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAServerWithNoConsoleIsRunFromAnotherMachine(t *testing.T) {
	t.Parallel()
	const password = "correct horse"
	users := newLAN(t, 3)
	owner, organiser, guest := users[0], users[1], users[2]
	settings := "PASSWORD = players\nMAX_PLAYERS = 2\nFRAG_LIMIT = 1\nWARM_UP = 0\nEND_PAUSE = 3600\nADMIN_PASSWORD = \"" + password + "\"\n"
	args := []string{"-config", owner.write("party.txt", settings), "-map", owner.pit(), "-instagib"}
	server, addr := owner.serve(args...), owner.machine.Addr
	require.NoError(t, server.stdin.Close())
	admin := func(status int, password string, command ...string) string {
		p := organiser.start(append([]string{"admin", "-player", "Root", "-admin-password", password, addr}, command...)...)
		require.Equal(t, status, p.wait(), "%v: %s", command, p.stderr.String())
		return p.stdout.String() + p.stderr.String()
	}
	join := func() *process { return guest.start("bots", "-n", "2", "-for", "5m", "-password", "players", addr) }

	players := join()
	best := server.await(object{"msg": "over"})["players"].([]any)[0].(object)
	assert.True(t, has(best, object{"team": "Free", "score": 1, "frags": 1, "damage": 100}), best)
	assert.Subset(t, best, object{"deaths": 0.0})
	assert.Positive(t, best["accuracy"])

	assert.Contains(t, admin(1, "players", "status"), "wrong password")
	assert.Contains(t, admin(1, password, "limits", "many"), "whole number")
	assert.Contains(t, admin(2, password), "the command is missing")
	assert.Contains(t, admin(0, password, "ban", "#0"), "Banned ")
	server.await(object{"msg": "admin", "player": "Root", "text": "Admin Root at " + organiser.machine.Addr + ": ban #0"})
	assert.Contains(t, admin(0, password, "quit"), "Stopping.")
	require.Zero(t, server.wait())
	require.NoError(t, players.cmd.Process.Kill())

	saved := owner.start("results", "-json")
	require.Zero(t, saved.wait())
	assert.True(t, has(saved.last(), object{"version": 1, "mode": "dm", "instagib": true, "winner": best["name"]}), saved.last())
	config := owner.start("config", "-config", args[1])
	require.Zero(t, config.wait())
	assert.NotContains(t, config.stdout.String()+server.stdout.String()+server.stderr.String(), password)

	owner.serve(args...)
	players = join()
	assert.Equal(t, 1, players.wait())
	assert.Contains(t, players.stderr.String(), "banned")
	assert.Contains(t, admin(0, password, "standings"), best["name"])
	owner.write("party.txt", strings.Replace(settings, password, "", 1))
	admin(0, password, "reload")
	assert.Contains(t, admin(1, password, "status"), "set ADMIN_PASSWORD")
}

func TestARotationStartsAtItsFirstEntryThatCanBePlayed(t *testing.T) {
	t.Parallel()
	u := newLAN(t, 1)[0]
	server := u.serve("-config", u.write("ctf.txt", "MODE = ctf\nARENA_ROTATION = foundry, citadel, canyon"))
	server.await(object{"msg": "match", "text": "Capture the flag in citadel"})
	server.read = 0 // the warning may come before the match or after it
	server.await(object{"msg": "notice", "text": "Warning: ARENA_ROTATION skips foundry, which cannot carry ctf."})

	server = u.serve("-config", u.write("modes.txt", "MODE = ctf\nARENA_ROTATION = foundry:duel, citadel"))
	server.await(object{"msg": "match", "text": "Duel in foundry"})
	server.enter("next")
	server.await(object{"msg": "match", "text": "Capture the flag in citadel"})

	typo := u.start("serve", "-config", u.write("typo.txt", "ARENA_ROTATION = foundry:dual"))
	assert.Equal(t, 1, typo.wait())
	assert.Contains(t, typo.stderr.String(), `there is no mode "dual"`)
}
