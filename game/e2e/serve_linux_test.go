package e2e

import (
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestADedicatedServerIsFoundPlayedOnAndStopped(t *testing.T) {
	t.Parallel()
	// Under nohup the server would inherit that SIGHUP is ignored. A signal that is handled is not inherited.
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	users := newLAN(t, 2)
	admin, guest := users[0], users[1]
	server := admin.serve("-name", "Friday \x1b[31mnight", "-map", admin.pit(), "-max-players", "3", "-bots", "1")
	require.NoError(t, server.stdin.Close(), "it runs on without its input")

	players := guest.start("bots", "-json", "-n", "2", "-for", "5m", "-lag", "60ms", admin.machine.Addr)
	server.await(object{"msg": "kill"})
	rows := guest.list()
	require.Len(t, rows, 1)
	assert.True(t, has(rows[0], object{
		"name": "Friday [31mnight", "addr": admin.machine.Addr + ":6172", "map": "pit", "mode": "dm",
		"players": 2, "bots": 1, "max_players": 3, "locked": false, "compatible": true,
	}), rows[0])

	// A terminal that is closed sends this twice.
	server.signal(syscall.SIGHUP)
	server.signal(syscall.SIGHUP)
	assert.Zero(t, server.wait())
	assert.Equal(t, 1, players.wait())
	report := players.last()
	assert.True(t, has(report, object{"connected": 2, "dropped": 2}), report)
	assert.Contains(t, fmt.Sprint(report["reasons"]), "stop")
	assert.GreaterOrEqual(t, report["rtt_ms"], 55.0)
	assert.Empty(t, guest.list())
}

func TestEachRefusalHasItsOwnMessage(t *testing.T) {
	t.Parallel()
	users := newLAN(t, 2)
	admin, guest := users[0], users[1]
	server := admin.serve("-map", admin.pit(), "-max-players", "1", "-password", "open sesame")
	refusal := func(args ...string) string {
		p := guest.start(append([]string{"bots", "-json", "-for", "30s"}, args...)...)
		assert.Equal(t, 1, p.wait(), args)
		assert.True(t, has(p.last(), object{"connected": 0, "refused": 1}), args)
		return strings.ToLower(p.stderr.String())
	}
	addr, newer := admin.machine.Addr, guest.write("newer.txt", "APP_PROTOCOL_VERSION = 7")
	assert.Contains(t, refusal("-password", "guess", addr), "password")
	assert.Regexp(t, `version.*(1.*7|7.*1)`, refusal("-config", newer, addr))
	assert.Contains(t, refusal("-config", guest.write("hasty.txt", "TIMEOUT = 1"), addr+":7000"), "answer")
	guest.start("bots", "-for", "5m", "-password", "open sesame", addr)
	server.await(object{"msg": "joined"})
	assert.Contains(t, refusal("-password", "open sesame", addr), "full")

	p := guest.start("list", "-config", newer)
	require.Zero(t, p.wait())
	assert.Contains(t, p.stdout.String(), "(locked) (incompatible: its version is 1, ours is 7)")
}

func TestADefaultPortMovesOnAndAChosenOneIsAnError(t *testing.T) {
	t.Parallel()
	u := newLAN(t, 1)[0]
	u.serve("-name", "Twin")
	u.serve("-name", "Twin")
	rows := u.list()
	require.Len(t, rows, 2)
	for _, row := range rows {
		assert.Zero(t, u.start("bots", "-for", "4s", row["addr"].(string)).wait(), row)
	}
	p := u.start("serve", "-port", "6172")
	assert.Equal(t, 1, p.wait())
	assert.Contains(t, p.stderr.String(), "UDP port 6172 is already in use")
}

func TestTheConsole(t *testing.T) {
	t.Parallel()
	users := newLAN(t, 2)
	server := users[0].serve()
	join := func() *process {
		return users[1].start("bots", "-json", "-for", "5m", "-player", "Zoë B", users[0].machine.Addr)
	}
	player := join()
	player.await(object{"msg": "joined", "player": "Zoë B"})

	server.enter("say Pizza is here")
	player.await(object{"msg": "chat", "player": "Server", "text": "Pizza is here"})
	server.enter("MODE ctf")
	server.await(object{"msg": "match", "text": "Capture the flag in citadel"})
	for _, bad := range []string{"map foundry", "map nowhere", "mode tag", "kick nobody", "bots many", "dance", strings.Repeat("x", 9000)} {
		server.enter(bad)
		server.await(object{"msg": "error"})
	}
	server.enter("map canyon")
	server.await(object{"msg": "match", "text": "Capture the flag in canyon"})
	for measured, tries := false, 0; !measured; tries++ {
		require.Less(t, tries, 1000, "status never shows the bandwidth")
		server.enter("status")
		line := server.await(object{"msg": "status", "map": "canyon", "mode": "ctf"})["players"].([]any)[0].(object)
		measured = line["in_bytes_per_s"].(float64) > 1000 && line["out_bytes_per_s"].(float64) > 1000
	}

	server.enter("kick zoë b")
	assert.Equal(t, 1, player.wait())
	assert.Contains(t, player.stderr.String(), "kicked")
	server.await(object{"msg": "left", "player": "Zoë B"})
	player = join()
	assert.Equal(t, 1, player.wait())
	assert.Contains(t, player.stderr.String(), "can join again in 5 minutes")
	server.enter("unban zoë b")
	server.await(object{"msg": "notice", "text": "Zoë B may join again."})
	player = join()
	server.await(object{"msg": "joined"})
	server.enter("ban 0")
	assert.Equal(t, 1, player.wait())
	player = join()
	assert.Equal(t, 1, player.wait())
	assert.Contains(t, player.stderr.String(), "banned")

	server.enter("quit")
	assert.Zero(t, server.wait())
	assert.True(t, slices.ContainsFunc(server.objects(), func(o object) bool { return has(o, object{"msg": "stopped"}) }))
}
