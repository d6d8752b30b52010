package main

import (
	"errors"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/discover/testlan"
)

// With playVariable set the test's executable is the game, which saves building one.
const playVariable = "COINS_PLAY"

func TestMain(m *testing.M) {
	if os.Getenv(playVariable) != "" {
		main()
	} else {
		m.Run()
	}
}

func TestAGuestFindsTheHostAndIsSeenToMove(t *testing.T) {
	a, b := testlan.NewHost(t), testlan.NewHost(t)
	testlan.Cable(a, b, "eth0", "10.77.0")
	executable, err := os.Executable()
	require.NoError(t, err)
	t.Setenv(playVariable, "1")
	host, guest := prepare(t, executable, "host"), prepare(t, executable, "-lag", "150ms", "join")
	var errs [2]error
	a.Do(func() { errs[0] = host.cmd.Start() })
	b.Do(func() { errs[1] = guest.cmd.Start() })
	require.NoError(t, errors.Join(errs[:]...))
	guest.pressUntil("d", "@ 0   A 0")
	host.pressUntil("", ".....B")
	guest.quit()
	host.quit()
}
