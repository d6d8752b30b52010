package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

func TestPlayerOnABadLinkScoresWithoutACorrection(t *testing.T) {
	var memory transport.Memory
	sock := memory.Open()
	listening, err := session.Listen(config(), sock)
	require.NoError(t, err)
	dialling, err := session.Dial(config(), netsim.Wrap(memory.Open(), netsim.Link{Lag: 150 * time.Millisecond, Loss: 0.1}, 1), sock.Addr())
	require.NoError(t, err)
	srv, c, now := newServer(listening), newClient(dialling), time.Now()
	chase := func() point {
		return point{cmp.Compare(c.world.coin.x, c.me.State().x), cmp.Compare(c.world.coin.y, c.me.State().y)}
	}
	for range 1000 {
		now = now.Add(tick)
		srv.tick(now)
		require.NoError(t, c.update(now, chase))
	}
	assert.Greater(t, c.world.players[0].score, 10)
	assert.Zero(t, c.corrections)
}

func sources(t *testing.T) map[string]string {
	files := map[string]string{}
	names, err := filepath.Glob("*.go")
	require.NoError(t, err)
	for _, name := range names {
		if text, err := os.ReadFile(name); assert.NoError(t, err) && !strings.HasSuffix(name, "_test.go") {
			files[name] = string(text)
		}
	}
	return files
}

func TestBuildsInAModuleOfItsOwnAndPlays(t *testing.T) {
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	dir, files := t.TempDir(), sources(t)
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(root, name))
		require.NoError(t, err)
		files[name] = string(text)
	}
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	const library = "github.com/lanfall-game/lanfall"
	var out []byte
	for _, args := range [][]string{
		{"mod", "edit", "-module=coins", "-require=" + library + "@v0.0.0", "-replace=" + library + "=" + root},
		{"run", ".", "solo"},
	} {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader("dd   q")
		out, err = cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	assert.Contains(t, string(out), "\x1b[H..@...")
}

// The tutorial's code is compiled, because all of it is taken from this package or from an Example.
func TestTutorialQuotesCompiledCode(t *testing.T) {
	tutorial, err := os.ReadFile("../../docs/networking.md")
	require.NoError(t, err)
	compiled := ""
	for _, text := range sources(t) {
		compiled += text
	}
	examples, err := filepath.Glob("../*/example_test.go")
	require.NoError(t, err)
	for _, name := range examples {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		compiled += string(text)
	}
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	blocks := regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindAllStringSubmatch(string(tutorial), -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		assert.True(t, strings.Contains(squeeze(compiled), squeeze(block[1])), "out of date:\n%s", block[1])
	}
}
