package deadcode

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func goCommand(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	require.NoError(t, err, "%s%s", out, &complaints)
	return strings.TrimSpace(string(out))
}

func overlayFlag(t *testing.T) string {
	t.Helper()
	if testing.Short() {
		t.Skip("compiles programs")
	}
	overlay, err := WriteOverlay(t.TempDir(), goCommand(t, "env", "GOROOT"), goCommand(t, "env", "GOMODCACHE"), nil)
	if errors.Is(err, ErrToolchain) && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	require.NoError(t, err)
	return "-overlay=" + overlay
}

func TestAMethodThatNothingCallsIsLeftOut(t *testing.T) {
	overlay, source := overlayFlag(t), filepath.Join(t.TempDir(), "main.go")
	require.NoError(t, os.WriteFile(source, []byte(`package main
		import ("os"; "text/template")
		type page struct{ Title string }
		func (page) Unused() { println("text of the unused method") }
		func main() { template.Must(template.New("").Parse("{{.Title}}")).Execute(os.Stdout, page{}) }`), 0o600))
	for flag, kept := range map[string]bool{"-overlay=": true, overlay: false} {
		program := filepath.Join(t.TempDir(), "program")
		goCommand(t, "build", flag, "-o", program, source)
		content, err := os.ReadFile(program)
		require.NoError(t, err)
		assert.Equal(t, kept, strings.Contains(string(content), "text of the unused method"), flag)
	}
}

func TestThePagesTemplatesCallNoMethods(t *testing.T) {
	goCommand(t, "test", overlayFlag(t), "-short", "../web")
}

func TestAnUnsuitableCopyOfGoIsNamed(t *testing.T) {
	modCache := t.TempDir()
	goRoot := filepath.Join(modCache, "toolchain")
	require.NoError(t, os.CopyFS(goRoot, fstest.MapFS{"src/text/template/exec.go": {Data: []byte("package template")}}))
	for cache, cause := range map[string]string{modCache: "module cache", t.TempDir(): "needs an update"} {
		overlay, err := WriteOverlay(t.TempDir(), goRoot, cache, nil)
		require.ErrorIs(t, err, ErrToolchain)
		assert.ErrorContains(t, err, cause)
		assert.Empty(t, overlay)
	}
}
