// Package touch is the controls of a match on a touch screen: a stick wherever
// the left thumb comes down, the rest of the screen to look with, and buttons.
package touch

import (
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

const (
	// stickReach is how far the thumb moves for full speed, and stickSlack how far it may rest from the centre.
	stickReach, stickSlack = 60, 8
	// stickShare is the part of the screen's width in which a thumb is the stick.
	stickShare = 0.4
	// lookGain is the mouse counts that a thumb is worth for each unit of the canvas.
	lookGain = 4
	// fingerSlack is how far outside a button a finger still hits it.
	fingerSlack = 10
)

// menu stands for the way to the menu, which is not an action.
const menu = input.Actions

type button struct {
	action input.Action
	label  string
	// x and y are from the left and top, or if negative from the right and bottom.
	x, y, radius float64
	// aims lets the finger on the button turn the view as well.
	aims bool
}

var buttons = [...]button{
	{input.Fire, "Fire", -190, -190, 54, true},
	{input.Jump, "Jump", -72, -160, 42, true},
	{input.NextWeapon, "Gun", -84, -276, 34, false},
	{menu, "Menu", 48, 48, 30, false},
	{input.Scores, "Score", 122, 48, 30, false},
	{input.Chat, "Chat", 196, 48, 30, false},
}

// Label is the text on an action's button, if it has one.
func Label(action input.Action) (label string, found bool) {
	for _, b := range buttons {
		if b.action == action {
			return b.label, true
		}
	}
	return "", false
}

func (b *button) centre(screen paint.Rect) paint.Point {
	return paint.Pt(math.Mod(b.x+screen.W, screen.W), math.Mod(b.y+screen.H, screen.H))
}

// A finger keeps the job that it got by where it came down.
type finger struct {
	id int
	// button is nil for the stick and for a finger that only looks.
	button      *button
	stick       bool
	origin, now paint.Point
}

// Controls follows the fingers from frame to frame. The zero value is ready.
type Controls struct{ fingers []finger }

// Release forgets the fingers, so that one that is still down after a menu does nothing.
func (c *Controls) Release() { c.fingers = c.fingers[:0] }

// Apply adds what the fingers do to a frame's input, as the left stick, the
// mouse and the controls that keys gives each action. Scale is the pixels in a unit of screen.
func (c *Controls) Apply(in *input.State, keys *input.Bindings, screen paint.Rect, scale float64) {
	c.fingers = slices.DeleteFunc(c.fingers, func(f finger) bool {
		return !slices.ContainsFunc(in.Touches, func(t input.Touch) bool { return t.ID == f.id })
	})
	for _, t := range in.Touches {
		at := paint.Pt(t.X/scale, t.Y/scale)
		if t.New {
			c.fingers = append(c.fingers, c.assign(t.ID, at, screen))
		}
		i := slices.IndexFunc(c.fingers, func(f finger) bool { return f.id == t.ID })
		if i < 0 {
			continue
		}
		f := &c.fingers[i]
		if !f.stick && (f.button == nil || f.button.aims) {
			in.MovedX, in.MovedY = in.MovedX+lookGain*(at.X-f.now.X), in.MovedY+lookGain*(at.Y-f.now.Y)
		}
		f.now = at
		switch {
		case f.stick:
			in.Move = f.tilt()
		case f.button == nil:
		case f.button.action == menu:
			in.Hold(input.Escape, t.New)
		case len(keys[f.button.action]) > 0:
			in.Hold(keys[f.button.action][0], t.New)
		}
	}
}

func (c *Controls) assign(id int, at paint.Point, screen paint.Rect) finger {
	f := finger{id: id, origin: at, now: at}
	for i := range buttons {
		centre := buttons[i].centre(screen)
		if math.Hypot(at.X-centre.X, at.Y-centre.Y) <= buttons[i].radius+fingerSlack {
			f.button = &buttons[i]
			return f
		}
	}
	f.stick = at.X < stickShare*screen.W && c.stick() == nil
	return f
}

func (c *Controls) stick() *finger {
	if i := slices.IndexFunc(c.fingers, func(f finger) bool { return f.stick }); i >= 0 {
		return &c.fingers[i]
	}
	return nil
}

func (f *finger) tilt() input.Stick {
	x, y := f.now.X-f.origin.X, f.now.Y-f.origin.Y
	reach := math.Hypot(x, y)
	if reach <= stickSlack {
		return input.Stick{}
	}
	return input.Stick{X: x / max(reach, stickReach), Y: y / max(reach, stickReach)}
}

// Draw shows the stick and the buttons.
func (c *Controls) Draw(u *kit.UI) {
	base, tilt := paint.Pt(150, u.Screen.H-190), input.Stick{}
	if f := c.stick(); f != nil {
		base, tilt = f.origin, f.tilt()
	}
	disc(u, base, stickReach, paint.Ink.Fade(0.25))
	disc(u, base.Plus(tilt.X*stickReach, tilt.Y*stickReach), 26, paint.White.Fade(0.35))
	for i := range buttons {
		b, fill := &buttons[i], paint.Ink.Fade(0.4)
		if slices.ContainsFunc(c.fingers, func(f finger) bool { return f.button == b }) {
			fill = paint.Ember.Fade(0.6)
		}
		centre := b.centre(u.Screen)
		disc(u, centre, b.radius, fill)
		u.Text(centre.Around(2*b.radius, 24), kit.Title.Sized(b.radius/4+6).At(paint.Middle), b.label)
	}
}

func disc(u *kit.UI, centre paint.Point, radius float64, fill paint.Colour) {
	var corners [32]paint.Point
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(corners)))
		corners[i] = centre.Plus(radius*cos, radius*sin)
	}
	u.Polygon(fill, corners[:]...)
	u.Ring(centre, radius, 2, paint.White.Fade(0.5))
}
