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
	stickReach, stickSlack = 44, 6
	// stickShare is the part of the screen's width in which a thumb is the stick.
	stickShare = 0.4
	// lookGain is the mouse counts that a thumb is worth for each unit of the canvas.
	lookGain = 6
	// fingerSlack is how far outside a button a finger still hits it.
	fingerSlack = 4
)

// A finger keeps the job that it got by where it came down.
type finger struct {
	id int
	// button is nil for the stick and for a finger that only looks.
	button      *button
	stick       bool
	origin, now paint.Point
}

// Controls follows the fingers from frame to frame. The zero value is ready.
type Controls struct {
	// Situation decides which buttons there are. Set it before Apply.
	Situation
	fingers []finger
	// zoomed is switched by taps, because no thumb is free to hold a button.
	zoomed bool
}

// Release forgets the fingers, so that one that is still down after a menu does nothing.
func (c *Controls) Release() { c.fingers = c.fingers[:0] }

// Apply adds what the fingers do to a frame's input, as the left stick, the
// mouse and the controls that keys gives each action. Scale is the pixels in a unit of screen.
func (c *Controls) Apply(in *input.State, keys *input.Bindings, screen paint.Rect, scale float64) {
	c.fingers = slices.DeleteFunc(c.fingers, func(f finger) bool {
		return !slices.ContainsFunc(in.Touches, func(t input.Touch) bool { return t.ID == f.id && !t.New })
	})
	hold := func(action input.Action, justPressed bool) {
		if len(keys[action]) > 0 {
			in.Hold(keys[action][0], justPressed)
		}
	}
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
			in.MovedX += lookGain * (at.X - f.now.X)
			in.MovedY += lookGain * (at.Y - f.now.Y)
		}
		f.now = at
		switch {
		case f.stick:
			in.Move = f.tilt()
		case f.button == nil:
		case f.button.action == menu:
			in.Hold(input.Escape, t.New)
		case f.button.action == input.Zoom:
			c.zoomed = c.zoomed != t.New
		default:
			hold(f.button.action, t.New)
		}
	}
	if c.zoomed = c.zoomed && c.CanZoom; c.zoomed {
		hold(input.Zoom, false)
	}
}

func (c *Controls) assign(id int, at paint.Point, screen paint.Rect) finger {
	f := finger{id: id, origin: at, now: at}
	for b := range c.buttons {
		centre := b.centre(screen)
		if math.Hypot(at.X-centre.X, at.Y-centre.Y) <= b.radius+fingerSlack {
			f.button = b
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
	base, tilt := paint.Pt(84, thumbFloor(u.Screen)-104), input.Stick{}
	if f := c.stick(); f != nil {
		base, tilt = f.origin, f.tilt()
	}
	disc(u, base, stickReach, paint.Ink.Fade(0.25))
	disc(u, base.Plus(tilt.X*stickReach, tilt.Y*stickReach), 20, paint.White.Fade(0.35))
	for b := range c.buttons {
		fill := paint.Ink.Fade(0.5)
		held := slices.ContainsFunc(c.fingers, func(f finger) bool { return f.button == b })
		if held || b.action == input.Ready || b.action == input.Yes || b.action == input.Zoom && c.zoomed {
			fill = paint.Ember.Fade(0.6)
		}
		centre := b.centre(u.Screen)
		disc(u, centre, b.radius, fill)
		u.Text(centre.Around(2*b.radius, 24), kit.Strong.Sized(b.radius/4+7).At(paint.Middle).Shadowed(), b.label)
	}
}

func disc(u *kit.UI, centre paint.Point, radius float64, fill paint.Colour) {
	var corners [32]paint.Point
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(corners)))
		corners[i] = centre.Plus(radius*cos, radius*sin)
	}
	u.Polygon(fill, corners[:]...)
	u.Ring(centre, radius, 1.5, paint.White.Fade(0.5))
}
