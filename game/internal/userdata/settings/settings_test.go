package settings

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func dirWith(t *testing.T, content string) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "settings.json"), []byte(content), 0o600))
	return dir
}

func mustOpen(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	require.NoError(t, err)
	return s
}

func TestChoicesAndSecretLast(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "not", "yet")
	first := mustOpen(t, dir)
	assert.Len(t, first.Secret, SecretSize)
	assert.Equal(t, first.Secret, mustOpen(t, dir).Secret, "the secret is kept without a Save")
	assert.NotEqual(t, first.Secret, mustOpen(t, t.TempDir()).Secret)

	first.Name, first.Invert, first.Keys = "Zoë \"李\"\n", true, map[string][]string{"jump": {"Mouse2"}}
	require.NoError(t, first.Save())
	assert.Equal(t, first.Settings, mustOpen(t, dir).Settings)

	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 1, "no temporary file stays")
}

func TestAnIdleSecondWindowUndoesNothing(t *testing.T) {
	dir := t.TempDir()
	busy, idle := mustOpen(t, dir), mustOpen(t, dir)
	busy.Volume = 5
	require.NoError(t, busy.Save())
	require.NoError(t, idle.Save())
	assert.Equal(t, 5, mustOpen(t, dir).Volume)
}

func TestFieldsOfALaterVersionSurvive(t *testing.T) {
	dir := dirWith(t, "\ufeff"+`{"version": 7, "hat": {"feathers": 3}, "volume": 20}`)
	s := mustOpen(t, dir)
	assert.Equal(t, 20, s.Volume)
	s.Volume = 30
	require.NoError(t, s.Save())

	again := mustOpen(t, dir)
	assert.Equal(t, 7, again.Version)
	assert.Equal(t, 30, again.Volume)
	assert.JSONEq(t, `{"feathers": 3}`, string(again.fields["hat"]))
}

func TestDamagedFileIsKeptAsideAndReported(t *testing.T) {
	for name, content := range map[string]string{
		"empty": "", "cut short": `{"name": "A`, "zeros": "\x00\x00\x00", "a list": "[1]",
		"wrong type": `{"volume": "loud"}`, "short secret": `{"secret": "AAAA"}`,
		"huge": `{"name": "` + strings.Repeat("x", maxFileSize) + `"}`,
	} {
		t.Run(name, func(t *testing.T) {
			dir := dirWith(t, content)
			s, report := Open(dir)
			aside, _ := filepath.Glob(filepath.Join(dir, "settings-damaged-*"))
			require.Len(t, aside, 1)
			assert.ErrorContains(t, report, aside[0])
			kept, err := os.ReadFile(aside[0])
			require.NoError(t, err)
			assert.True(t, content == string(kept), "the damaged file is kept whole")
			assert.Equal(t, s.Settings, mustOpen(t, dir).Settings, "the next start is clean")
		})
	}
}

func TestOneBadValueCostsNoOther(t *testing.T) {
	s, err := Open(dirWith(t, `{"volume": "loud", "name": "Ada", "field_of_view": 900, "sensitivity": -1}`))
	require.Error(t, err)
	assert.Equal(t, "Ada", s.Name)
	assert.Equal(t, Defaults().Volume, s.Volume)
	assert.Equal(t, MaxFieldOfView, s.FieldOfView)
	assert.InDelta(t, MinSensitivity, s.Sensitivity, 0)
}

func TestUnreadableFileIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	inTheWay := filepath.Join(dir, "settings.json")
	require.NoError(t, os.Mkdir(inTheWay, 0o700))
	for _, dir := range []string{dir, ""} {
		s, err := Open(dir)
		require.ErrorContains(t, err, "will not be kept")
		assert.Len(t, s.Secret, SecretSize)
		assert.NoError(t, s.Save())
		s.Volume++
		assert.True(t, s.Changed())
		assert.ErrorContains(t, s.Save(), "could not be saved")
		assert.False(t, s.Changed(), "a failure is reported once")
	}
	assert.DirExists(t, inTheWay)
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"version":1,"name":"A","keys":{"jump":["Space"]},"render_scale":-4,"x":null}`))
	f.Add([]byte(`null`))
	f.Fuzz(func(t *testing.T, data []byte) {
		s := &Store{Settings: Defaults()}
		_, _ = s.decode(data)
		require.Len(t, s.Secret, SecretSize)
		require.GreaterOrEqual(t, s.FieldOfView, MinFieldOfView)
		_, err := s.encode()
		require.NoError(t, err)
	})
}

func TestCrashIsReportedOnceAtTheNextStart(t *testing.T) {
	if dir := os.Getenv("CRASH_INTO"); dir != "" {
		WatchCrashes(dir)
		go panic("the test's own crash")
		select {}
	}
	dir := t.TempDir()
	crash := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	crash.Env = append(os.Environ(), "CRASH_INTO="+dir)
	require.Error(t, crash.Run())

	pending := filepath.Join(dir, "pending.log")
	report, err := os.ReadFile(collectCrash(pending))
	require.NoError(t, err)
	assert.Contains(t, string(report), "the test's own crash")
	assert.Empty(t, collectCrash(pending))
}

func TestOnlyTheLatestCrashLogsAreKept(t *testing.T) {
	dir := t.TempDir()
	pending := filepath.Join(dir, "pending.log")
	var logs []string
	for day := range keptCrashLogs + 3 {
		require.NoError(t, os.WriteFile(pending, []byte("panic"), 0o600))
		when := time.Date(2030, 1, 1+day, 12, 0, 0, 0, time.UTC)
		require.NoError(t, os.Chtimes(pending, when, when))
		logs = append(logs, collectCrash(pending))
	}
	kept, _ := filepath.Glob(filepath.Join(dir, "crash-*"))
	assert.Equal(t, logs[3:], kept)
}

func TestAFileAsPeopleEditItKeepsTheIdentity(t *testing.T) {
	first := mustOpen(t, t.TempDir())
	first.Name, first.Volume = "Zoë", 12
	clean, err := first.encode()
	require.NoError(t, err)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(string(clean), "\n", "\r\n"))
	require.NoError(t, err)
	assert.Equal(t, first.Settings, mustOpen(t, dirWith(t, utf16)).Settings)

	lastField := strings.Count(string(clean), "\n") - 1
	for slipped, want := range map[string]string{
		strings.Replace(string(clean), "\n}", ",\n}", 1): fmt.Sprintf("line %d: remove the comma", lastField),
		strings.Replace(string(clean), ",\n", "\n", 1):   "line 3: ",
		strings.TrimSuffix(string(clean), "}\n"):         "unexpected end",
	} {
		dir := dirWith(t, slipped)
		_, err := Open(dir)
		require.ErrorContains(t, err, want)
		assert.Equal(t, first.Settings, mustOpen(t, dir).Settings)
	}
}

func TestProgramsThatStartTogetherShareOneSecret(t *testing.T) {
	dir, secrets := filepath.Join(t.TempDir(), "new"), make(chan string)
	const programs = 8
	for range programs {
		go func() {
			s, _ := Open(dir)
			secrets <- string(s.Secret)
		}()
	}
	for range programs {
		assert.Equal(t, <-secrets, string(mustOpen(t, dir).Secret))
	}
}
