package kit

import "github.com/lanfall-game/lanfall/game/internal/ui/input"

// none is no stroke.
const none input.Control = -1

const (
	repeatDelay    = 0.4
	repeatInterval = 0.06
)

// strokes are the keys that repeat, each with the gamepad button that stands for it.
var strokes = [][]input.Control{
	{input.Up, input.PadUp}, {input.Down, input.PadDown}, {input.Left, input.PadLeft}, {input.Right, input.PadRight},
	{input.Tab}, {input.Backspace}, {input.Delete}, {input.Home}, {input.End},
}

// A repeater turns held keys and a tilted stick into single strokes.
type repeater struct {
	held input.Control
	due  float64
}

func (r *repeater) next(in *input.State, now float64) input.Control {
	held := tilted(in.Move)
	for _, keys := range strokes {
		if in.Presses(keys...) {
			r.held, r.due = keys[0], now+repeatDelay
			return r.held
		}
		if keys[0] == r.held && in.Holds(keys...) {
			held = r.held
		}
	}
	switch {
	case held != r.held:
		r.held, r.due = held, now+repeatDelay
	case now >= r.due:
		r.due = now + repeatInterval
	default:
		return none
	}
	return held
}

func tilted(s input.Stick) input.Control {
	const far = 0.6
	switch {
	case s.Y < -far:
		return input.Up
	case s.Y > far:
		return input.Down
	case s.X < -far:
		return input.Left
	case s.X > far:
		return input.Right
	}
	return none
}
