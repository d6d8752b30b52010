package ui

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
)

func TestASettingThatCannotBeSavedIsAlwaysReported(t *testing.T) {
	t.Parallel()
	const warning = "Settings could not be saved"
	rename := func(d *driver) {
		d.click("Name")
		d.write("x")
	}
	for name, change := range map[string]func(*driver){
		"on the settings page": func(d *driver) { d.click("Settings", "Invert up and down", "Back") },
		"on the title screen":  rename,
		"by a key":             func(d *driver) { d.press(input.F11) },
		"just before a match":  func(d *driver) { rename(d); d.click("Play", "Start") },
		"just before quitting": func(d *driver) { rename(d); d.click("Quit") },
	} {
		t.Run(name, func(t *testing.T) {
			var terminal string
			d := drive(t, nil)
			file := filepath.Join(d.dirs.Config, "settings.json")
			require.NoError(t, os.Remove(file))
			require.NoError(t, os.MkdirAll(filepath.Join(file, "in the way"), 0o700))
			change(d)
			d.await(warning)
			assert.False(t, d.quit)

			d.opts.Play.OnLog = func(n proto.LogEntry) { terminal += n.Text }
			d.close()
			assert.Contains(t, terminal, "could not be saved", "the last attempt is reported too")
		})
	}
}

func TestTheWarningDoesNotComeBackDuringPlay(t *testing.T) {
	t.Parallel()
	const warning = "Settings could not be saved"
	d := playing(t)
	file := filepath.Join(d.dirs.Config, "settings.json")
	require.NoError(t, os.Remove(file))
	require.NoError(t, os.MkdirAll(filepath.Join(file, "in the way"), 0o700))
	for _, first := range []bool{true, false} {
		d.prefs.KnownItems = append(d.prefs.KnownItems, "an item")
		d.Now += warningTime
		d.frame(input.State{})
		assert.Equal(t, first, d.shows(warning))
	}
}
