package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join("../../..", name))
	require.NoError(t, err)
	return string(text)
}

// printed returns the files that docs/networking.md prints, by their paths in the repository.
func printed(t *testing.T) map[string]string {
	tutorial, files := read(t, "docs/networking.md"), map[string]string{}
	for _, block := range regexp.MustCompile("(?s)\\]\\(\\.\\./([^)]+)\\):\n\n```go\n(.*?)```").FindAllStringSubmatch(tutorial, -1) {
		files[block[1]] = block[2]
	}
	require.Len(t, files, strings.Count(tutorial, "```go"), "each block of Go must follow a link to its file")
	return files
}

func TestTheTutorialPrintsWholeFiles(t *testing.T) {
	files := printed(t)
	require.NotEmpty(t, files)
	for name, text := range files {
		assert.Equal(t, read(t, name), text, "docs/networking.md has an old copy of %s", name)
	}
}

func TestCoinsFitsInAHundredLines(t *testing.T) {
	names, err := filepath.Glob("*.go")
	require.NoError(t, err)
	code, lines := regexp.MustCompile(`(?m)^\t*[^/\s]`), 0
	for _, name := range names {
		if name != "terminal.go" && !strings.HasSuffix(name, "_test.go") {
			lines += len(code.FindAllString(read(t, "game/examples/coins/"+name), -1))
		}
	}
	assert.Greater(t, lines, 50)
	assert.LessOrEqual(t, lines, 100)
}

// readmeFile gives the README's example what it leaves to the reader.
const readmeFile = `package main
import ("time"; "github.com/lanfall-game/lanfall/net/match"; "github.com/lanfall-game/lanfall/net/replica")
func _(arrowKeys func() int, draw func(me, others any) error) {
%s}`

// buildTutorial builds Coins as printed, in a module of its own, and returns the
// executable. The README's example is compiled with it.
func buildTutorial(t *testing.T) string {
	root, err := filepath.Abs("../../..")
	require.NoError(t, err)
	// The project's go.mod stands in for `go mod tidy`, which would need the network.
	dir, files := t.TempDir(), map[string]string{"go.mod": read(t, "go.mod"), "go.sum": read(t, "go.sum")}
	for name, text := range printed(t) {
		if path.Dir(name) == "game/examples/coins" {
			files[path.Base(name)] = text
		}
	}
	files["readme.go"] = fmt.Sprintf(readmeFile, regexp.MustCompile("(?s)```go\n(.*?)```").FindStringSubmatch(read(t, "README.md"))[1])
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	const library = "github.com/lanfall-game/lanfall"
	for _, args := range [][]string{
		{"mod", "edit", "-module=coins", "-require=" + library + "@v0.0.0", "-replace=" + library + "=" + root},
		{"build", "-o", "coins.exe"},
	} {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	return filepath.Join(dir, "coins.exe")
}

// A running is a Coins whose screen is read and whose keys are pressed by a test.
type running struct {
	t      *testing.T
	cmd    *exec.Cmd
	keys   io.Writer
	screen *bufio.Scanner
}

func prepare(t *testing.T, executable string, args ...string) *running {
	cmd := exec.CommandContext(t.Context(), executable, args...)
	keys, err := cmd.StdinPipe()
	require.NoError(t, err)
	screen, err := cmd.StdoutPipe()
	require.NoError(t, err)
	return &running{t, cmd, keys, bufio.NewScanner(screen)}
}

// pressUntil presses a key, and waits for the screen to show a text.
func (r *running) pressUntil(key, text string) {
	defer time.AfterFunc(time.Minute, func() { _ = r.cmd.Process.Kill() }).Stop()
	_, _ = io.WriteString(r.keys, key)
	for r.screen.Scan() {
		if strings.Contains(r.screen.Text(), text) {
			return
		}
	}
	require.Fail(r.t, "the screen never showed "+text)
}

func (r *running) quit() {
	_, _ = io.WriteString(r.keys, "q")
	for r.screen.Scan() {
	}
	require.NoError(r.t, r.cmd.Wait())
}

func TestBuildsInAModuleOfItsOwnAndPlays(t *testing.T) {
	t.Parallel()
	solo := prepare(t, buildTutorial(t), "solo")
	require.NoError(t, solo.cmd.Start())
	solo.pressUntil("", "..$..")
	solo.pressUntil("d", ".....@")
	solo.quit()
}
