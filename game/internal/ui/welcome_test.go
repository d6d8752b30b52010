package ui

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
)

func TestTheFirstStartAsksForANameOnce(t *testing.T) {
	t.Parallel()
	dirs := settings.Dirs{Config: t.TempDir(), Arenas: t.TempDir()}
	named := driveIn(t, dirs, func(o *Options) { o.Play.Player = "Flag" })
	assert.True(t, named.shows("Quit"), "a name from the command line is not asked for")

	d := driveIn(t, dirs, nil)
	assert.True(t, d.shows("call you?") && d.shows(settings.Defaults().Name))
	d.write("Ranger")
	d.press(input.Enter)
	assert.True(t, d.shows("Quit"))
	d.close()

	again := driveIn(t, dirs, nil)
	assert.True(t, again.shows("Quit"))
	assert.Equal(t, "Ranger", again.name())
	again.click("Ranger")
	again.write("Ada")
	assert.Equal(t, "Ada", again.name(), "typing replaces the name on the title screen too")
}

func TestAGamepadAcceptsTheDefaultName(t *testing.T) {
	t.Parallel()
	d := driveIn(t, settings.Dirs{Config: t.TempDir(), Arenas: t.TempDir()}, nil)
	d.tour("the welcome")
	d.Focus("Name")
	d.press(input.PadA)
	assert.True(t, d.shows("Quit"))
}
