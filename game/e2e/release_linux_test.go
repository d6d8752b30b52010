package e2e

import (
	"flag"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var releasedExecutable = flag.String("released", "", "the executable of the last release")

func TestTheReleasedConfigFileMeetsTheDefaultOne(t *testing.T) {
	t.Parallel()
	old, err := filepath.Abs("testdata/config-cd2ee68.txt")
	require.NoError(t, err)
	users := newLAN(t, 2)
	admin, guest := users[0], users[1]
	server := admin.serve("-config", old, "-map", admin.pit(), "-bots", "0")
	rows := guest.list()
	require.Len(t, rows, 1)
	assert.Equal(t, true, rows[0]["compatible"])
	guest.start("bots", "-for", "5m", admin.machine.Addr)
	server.await(object{"msg": "joined"})
	assert.Empty(t, server.stderr.String(), "the old file causes no warning")
}

func TestReleasedExecutableIsToldThatTheVersionsDiffer(t *testing.T) {
	if *releasedExecutable == "" {
		t.Skip(".ci/released runs this")
	}
	users := newLAN(t, 2)
	users[0].program = []string{*releasedExecutable}
	for _, u := range users {
		u.serve("-map", u.pit(), "-bots", "0")
	}
	for i, u := range users {
		other := users[1-i].machine.Addr
		compatible := map[any]any{}
		for _, row := range u.list() {
			compatible[row["addr"]] = row["compatible"]
		}
		assert.Equal(t, false, compatible[other+":6172"], "the other server is listed, as incompatible")

		table := u.start("list")
		assert.Zero(t, table.wait())
		assert.NotContains(t, table.stdout.String(), "its version is 1, ours is 1")

		p := u.start("bots", "-for", "30s", other)
		assert.Equal(t, 1, p.wait())
		assert.Contains(t, p.stderr.String(), "version")
		t.Log(p.stderr.String())
	}
}
