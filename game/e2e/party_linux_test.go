package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAHostAndTwoJoinersOnALAN(t *testing.T) {
	t.Parallel()
	users := newLAN(t, 3)
	users[0].write("config.txt", "HOST_MIGRATION = off\nWARM_UP = 0\nFRAG_LIMIT = 0")
	host := users[0].play("host", "Ada", "-bots", "0", "-map", users[0].pit())
	bob := users[1].play("join", "Bob")
	host.await(object{"msg": "joined", "player": "Bob"})
	users[0].holdKey("space")
	users[1].holdKey("space")

	rows := users[2].list()
	require.Len(t, rows, 1)
	assert.True(t, has(rows[0], object{"name": "Ada's game", "players": 2}), rows[0])
	cy := users[2].start("bots", "-json", "-for", "5m", "-player", "Cy", "-skill", "hard", rows[0]["addr"].(string))
	for _, p := range []*process{host, bob, cy} {
		p.await(object{"msg": "kill", "killer": "Cy"})
	}

	bob.signal(syscall.SIGKILL)
	for _, p := range []*process{host, cy} {
		assert.Contains(t, p.await(object{"msg": "left", "player": "Bob"})["reason"], "timed out")
	}
	host.signal(syscall.SIGTERM)
	assert.Zero(t, host.wait())
	assert.Contains(t, cy.await(object{"msg": "left", "player": "Cy"})["reason"], "stop")
	assert.Equal(t, 1, cy.wait())
	assert.True(t, has(cy.last(), object{"seen_moving": 2}), cy.last())
}

func TestTheMatchOutlivesAKilledHost(t *testing.T) {
	t.Parallel()
	users := newLAN(t, 3)
	users[0].write("config.txt", "WARM_UP = 0\nFRAG_LIMIT = 4")
	host := users[0].play("host", "Ada", "-bots", "0", "-map", users[0].pit(), "-name", "Friday", "-password", "pizza")
	bob := users[1].play("join", "Bob", "-password", "pizza")
	cy := users[2].start("bots", "-json", "-for", "5m", "-player", "Cy", "-skill", "hard", "-password", "pizza", users[0].machine.Addr)
	for range 2 {
		bob.await(object{"msg": "kill", "killer": "Cy"})
	}
	host.signal(syscall.SIGKILL)

	for _, p := range []*process{bob, cy} {
		p.await(object{"msg": "left", "player": "Ada", "reason": "the match moves to Bob"})
	}
	rows := users[2].list()
	require.Len(t, rows, 1)
	assert.True(t, has(rows[0], object{"name": "Friday", "map": "pit", "locked": true, "addr": users[1].machine.Addr + ":6172"}), rows[0])

	// The second frag may have been too fresh to be carried over; the first was not.
	bob.await(object{"msg": "over", "text": "Cy wins the match"})
	assert.LessOrEqual(t, strings.Count(bob.stdout.String(), `"killer":"Cy"`), 5)
}

func TestAGuestReturnsWhenADedicatedServerDoes(t *testing.T) {
	t.Parallel()
	users := newLAN(t, 2)
	server := users[0].serve("-map", users[0].pit())
	guest := users[1].play("join", "Bob", users[0].machine.Addr)
	server.signal(syscall.SIGINT)
	assert.Zero(t, server.wait())
	assert.Contains(t, guest.await(object{"msg": "left", "player": "Bob"})["reason"], "stop")
	assert.Empty(t, users[0].list(), "a dedicated server's guest never takes over")
	users[0].serve("-map", users[0].pit()).await(object{"msg": "joined", "player": "Bob"})
}

func TestSoloOpensNoNetworkSocket(t *testing.T) {
	t.Parallel()
	u := newLAN(t, 1)[0]
	solo := u.play("solo", "Ada", "-map", u.pit(), "-lag", "50ms", "-loss", "5")
	solo.await(object{"msg": "kill"})
	for _, table := range []string{"udp", "udp6", "tcp", "tcp6"} {
		sockets, err := os.ReadFile(filepath.Join("/proc", fmt.Sprint(solo.cmd.Process.Pid), "net", table))
		if !os.IsNotExist(err) {
			require.NoError(t, err)
			assert.Equal(t, 1, strings.Count(string(sockets), "\n"), "only the heading is in %s:\n%s", table, sockets)
		}
	}
}
