package input

import (
	"math"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAZERTYKeepsThePlacesAndChangesTheLabels(t *testing.T) {
	azerty := func(k ebiten.Key) string {
		return map[ebiten.Key]string{ebiten.KeyW: "z", ebiten.KeyA: "q", ebiten.KeyS: "s", ebiten.KeyD: "d", ebiten.KeyDigit1: "&"}[k]
	}
	b := LoadBindings(nil)
	var labels []string
	for _, a := range []Action{Forward, StrafeLeft, Back, StrafeRight, Weapon1, Scores} {
		labels = append(labels, b.Labels(a, false, azerty)...)
	}
	assert.Equal(t, []string{"Z", "Q", "S", "D", "1", "Tab"}, labels)

	forward, right := b.Walk(&State{Held: []Control{Key(ebiten.KeyW), Key(ebiten.KeyA)}})
	assert.Equal(t, []float64{1, -1}, []float64{forward, right})
}

func TestEveryControlSurvivesTheSettingsFile(t *testing.T) {
	for c := range padHome + 1 {
		if c < MouseLeft && isEitherSide(ebiten.Key(c)) {
			continue
		}
		got, ok := parseControl(c.String())
		require.True(t, ok, c.String())
		assert.Equal(t, c, got)
	}
	assert.Equal(t, Control(ebiten.StandardGamepadButtonMax), padHome-PadA)
	assert.Equal(t, Control(ebiten.StandardGamepadButtonFrontBottomRight), PadRT-PadA)
	assert.Equal(t, Control(ebiten.StandardGamepadButtonLeftTop), PadUp-PadA)
	assert.Equal(t, Control(ebiten.MouseButtonRight), MouseRight-MouseLeft)
}

func TestBindingTakesTheControlFromItsOldAction(t *testing.T) {
	b := LoadBindings(nil)
	loser, taken := b.Bind(Jump, Key(ebiten.KeyW))
	assert.True(t, taken)
	assert.Equal(t, Forward, loser)
	assert.Equal(t, []Control{PadLT, PadA, Key(ebiten.KeyW)}, b[Jump], "the gamepad keeps its buttons")

	saved := b.SaveTo(map[string][]string{"grapple": {"G"}})
	assert.Equal(t, map[string][]string{"grapple": {"G"}, "forward": {}, "jump": {"Pad LT", "Pad A", "W"}}, saved)
	again := LoadBindings(saved)
	assert.Empty(t, again[Forward])
	assert.Equal(t, b[Jump], again[Jump])
}

func FuzzLoadBindings(f *testing.F) {
	f.Add("fire", "Escape")
	f.Add("jump", "w")
	f.Fuzz(func(t *testing.T, action, control string) {
		seen := map[Control]bool{}
		for _, controls := range LoadBindings(map[string][]string{action: {control, control}}) {
			for _, c := range controls {
				require.True(t, Bindable(c) && !seen[c], c.String())
				seen[c] = true
			}
		}
	})
}

func TestAimDoesNotJumpWhenTheWindowChanges(t *testing.T) {
	var d Devices
	window := windowState{density: 1}
	for _, change := range []func(){
		func() {}, func() { window.mode = ebiten.CursorModeCaptured }, func() { window.fullscreen = true },
		func() { window.width = 1920 }, func() { window.density = 2 }, func() { window.focused = true },
	} {
		change()
		for range settleFrames {
			d.moveCursor(d.state.CursorX+500, 0, window)
			assert.Zero(t, d.state.MovedX)
		}
		d.moveCursor(d.state.CursorX+10*window.density, 0, window)
		assert.InDelta(t, 10, d.state.MovedX, 1e-9, "the same turn at any density")
	}
}

func TestTouchpadFractionsAddUpToNotches(t *testing.T) {
	var d Devices
	for range 10 {
		d.turnWheel(-0.25)
	}
	assert.Equal(t, []Control{WheelDown, WheelDown}, d.state.Pressed)
}

func TestTurn(t *testing.T) {
	feel := Feel{Mouse: 2, Stick: 1}
	yaw, pitch := feel.Turn(&State{MovedX: 100, MovedY: 50}, 0.1)
	assert.InDelta(t, -4.4, yaw*180/math.Pi, 1e-9)
	assert.InDelta(t, -2.2, pitch*180/math.Pi, 1e-9)

	feel.Invert = true
	_, inverted := feel.Turn(&State{MovedY: 50}, 0.001)
	assert.InDelta(t, -pitch, inverted, 1e-12, "the mouse owes nothing to the frame rate")

	yaw, _ = feel.Turn(&State{Look: withoutDeadZone(Stick{X: -1})}, 0.5)
	assert.InDelta(t, stickRate/2, yaw, 1e-9)
	assert.Zero(t, withoutDeadZone(Stick{0.1, -0.1}))
}
