package touch

import (
	"math"

	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// A Situation is what the player can do now.
type Situation struct {
	Watching, CanSwitch, CanZoom, CanGetReady, CanVote bool
}

// menu stands for the way to the menu, which is not an action.
const menu = input.Actions

type button struct {
	action input.Action
	label  string
	// x and y are from the left and top, or if negative from the right and bottom.
	x, y, radius float64
	// aims lets the finger on the button turn the view as well.
	aims  bool
	shown func(Situation) bool
}

func always(Situation) bool     { return true }
func playing(s Situation) bool  { return !s.Watching }
func watching(s Situation) bool { return s.Watching }
func voting(s Situation) bool   { return s.CanVote }

// allButtons keep to the sides of the screen, which hud leaves free.
var allButtons = [...]button{
	{input.Fire, "Fire", -126, -104, 42, true, playing},
	{input.Jump, "Jump", -46, -56, 35, true, playing},
	{input.NextWeapon, "Gun", -40, -140, 28, false, func(s Situation) bool { return s.CanSwitch }},
	{input.Zoom, "Zoom", -104, -180, 24, false, func(s Situation) bool { return s.CanZoom }},
	{input.Jump, "View", -46, -56, 35, false, watching},
	{input.NextWeapon, "Next", -40, -140, 28, false, watching},
	{menu, "Menu", 28, 28, 23, false, always},
	{input.Scores, "Score", 28, 80, 23, false, always},
	{input.Chat, "Chat", 28, 132, 23, false, always},
	{input.Ready, "Ready", -32, 32, 27, false, func(s Situation) bool { return s.CanGetReady }},
	{input.Yes, "Yes", -84, 90, 23, false, voting},
	{input.No, "No", -28, 90, 23, false, voting},
}

// buttons yields those that the situation has.
func (s Situation) buttons(yield func(*button) bool) {
	for i := range allButtons {
		if allButtons[i].shown(s) && !yield(&allButtons[i]) {
			return
		}
	}
}

// Label is the text on an action's button, if it has one.
func Label(action input.Action) (label string, found bool) {
	for _, b := range allButtons {
		if b.action == action {
			return b.label, true
		}
	}
	return "", false
}

// An upright screen has no room for buttons beside the scores at its top or the gauges at its foot.
const uprightTop, uprightFoot = 104, 56

func thumbFloor(screen paint.Rect) float64 {
	if screen.H > screen.W {
		return screen.H - uprightFoot
	}
	return screen.H
}

func (b *button) centre(screen paint.Rect) paint.Point {
	at := paint.Pt(math.Mod(b.x+screen.W, screen.W), b.y)
	if b.y < 0 {
		at.Y += thumbFloor(screen)
	} else if screen.H > screen.W {
		at.Y += uprightTop
	}
	return at
}
