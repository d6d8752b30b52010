package touch

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

var screen = paint.Box(0, 0, 1200, 540)

// frame gives the controls one frame of fingers, on a screen of two pixels a unit.
func frame(c *Controls, keys *input.Bindings, fingers ...input.Touch) *input.State {
	in := new(input.State)
	for _, f := range fingers {
		in.Touches = append(in.Touches, input.Touch{ID: f.ID, X: 2 * f.X, Y: 2 * f.Y, New: f.New})
	}
	c.Apply(in, keys, screen, 2)
	return in
}

func TestTwoThumbsWalkAimAndFireAtOnce(t *testing.T) {
	var c Controls
	keys := input.LoadBindings(map[string][]string{"fire": {"F"}})
	fire := allButtons[0].centre(screen)
	in := frame(&c, keys, input.Touch{ID: 1, X: 200, Y: 400, New: true}, input.Touch{ID: 2, X: fire.X, Y: fire.Y, New: true})
	assert.True(t, in.Presses(keys[input.Fire]...))
	assert.Zero(t, in.Move)

	// Each keeps its job when it strays into another's area.
	in = frame(&c, keys, input.Touch{ID: 1, X: 800, Y: 400}, input.Touch{ID: 2, X: fire.X - 700, Y: fire.Y + 10})
	assert.Equal(t, input.Stick{X: 1}, in.Move)
	assert.Equal(t, []float64{-700 * lookGain, 10 * lookGain}, []float64{in.MovedX, in.MovedY})
	assert.True(t, in.Holds(keys[input.Fire]...))
	assert.Empty(t, in.Pressed)

	in = frame(&c, keys, input.Touch{ID: 1, X: 200, Y: 400 - stickReach/2})
	forward, _ := keys.Walk(in)
	assert.Equal(t, 0.5, forward)
	assert.Empty(t, in.Held)
}

func TestAFingerFromAMenuDoesNothingInTheMatch(t *testing.T) {
	var c Controls
	keys := input.LoadBindings(nil)
	assert.True(t, frame(&c, keys, input.Touch{ID: 1, X: 28, Y: 28, New: true}).Presses(input.Escape))
	c.Release()
	assert.Empty(t, frame(&c, keys, input.Touch{ID: 1, X: 28, Y: 28}).Held)
}
