// Package compose fills a frame with what moves: players, items, the weapon in
// view, and the particles that effects leave. It remembers only what is needed
// to animate, and takes its time from the scene.
package compose

import (
	"image/color"
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/frame"
	"github.com/lanfall-game/lanfall/game/internal/render/light"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

// A Composer makes the frames of one arena. Each of its parts draws one kind of
// thing, on the canvas that they share.
type Composer struct {
	*canvas
	players players
	props   props
	effects effects
	gun     gun
}

// New prepares a Composer for an arena.
func New(a *arena.Arena, w *frame.World, l *light.Map) *Composer {
	c := &Composer{canvas: &canvas{Frame: frame.New(w), arena: a, light: l, coarseness: 1}}
	c.reset()
	return c
}

// reset forgets all animation.
func (c *Composer) reset() {
	c.players = newPlayers(c.canvas)
	c.props = props{c.canvas}
	c.effects = newEffects(c.canvas)
	c.gun = gun{canvas: c.canvas}
}

// Compose makes the frame for a scene.
func (c *Composer) Compose(sc *scene.Scene, fovDegrees float64, width, height int) {
	// A clock that runs backwards belongs to another match.
	if sc.Time < c.now-0.25 {
		c.reset()
	}
	if zoom := sc.Camera.Zoom; zoom > 1 {
		fovDegrees = math.Atan(math.Tan(fovDegrees*math.Pi/360)/zoom) * 360 / math.Pi
	}
	c.begin(sc, fovDegrees, width, height)
	for i := range sc.Effects {
		c.start(&sc.Effects[i])
	}
	c.AddMovers(sc.Movers)
	c.props.drawFixtures()
	c.effects.drawMarks()
	for i := range sc.Players {
		c.players.draw(&sc.Players[i])
	}
	if sc.Podium.Steps > 0 {
		c.props.drawPodium(sc.Podium)
	}
	for _, p := range sc.Pickups {
		c.props.drawPickup(p)
	}
	for _, f := range sc.Flags {
		c.props.drawFlag(f, sc.Players)
	}
	for _, r := range sc.Rockets {
		c.effects.drawProjectile(r)
	}
	for _, origin := range sc.Ghosts {
		c.players.drawGhost(origin)
	}
	c.effects.draw()
	c.drawSprites()
	c.gun.draw(sc)
	if c.arena.InLiquid(c.Eye) {
		c.Tint(paint(material.Plain, c.liquidColour(), 0.45))
	}
	c.End()
}

// start passes an effect to the parts that show it.
func (c *Composer) start(e *scene.Effect) {
	switch e.Kind {
	case scene.Fire:
		c.players.actor(e.Player).shot = c.lasting(0.16)
		if e.Own {
			c.gun.fire()
		}
	case scene.Wound:
		c.players.actor(e.Player).hurt = c.lasting(0.15)
	case scene.Death:
		c.effects.breakApart(c.players.lastSeen(e.Player), e.Pos, effectColour(e))
	}
	c.effects.start(e)
}

func (c *Composer) liquidColour() geom.Vec {
	for _, h := range c.arena.Hazards {
		if h.Box.Grow(2).Nearest(c.Eye) == c.Eye {
			return geom.V(0.9, 0.35, 0.05)
		}
	}
	return geom.V(0.08, 0.3, 0.42)
}

// canvas is the frame being made, with the means to light and place meshes and sprites in it.
type canvas struct {
	// Frame is the latest picture, and Flares its moving lights, the strongest first.
	*frame.Frame
	Flares [3]Flare

	arena *arena.Arena
	light *light.Map
	// now is the scene's time, and elapsed how far it moved since the last frame.
	now, elapsed float64
	// calm is the scene's.
	calm bool

	probes  [512]probe
	parts   []placedPart
	sprites []sprite
	// figures and untangled count this frame's players and exactly ordered bodies.
	figures, untangled int
	// coarseness is 1, or more to spare detail while a crowd is in sight.
	coarseness float64
}

// begin starts a frame.
func (c *canvas) begin(sc *scene.Scene, fovDegrees float64, width, height int) {
	c.now, c.elapsed = sc.Time, max(0, min(sc.Time-c.now, 0.1))
	c.calm = sc.Calm
	c.Begin(sc.Camera, fovDegrees, width, height, sc.Time)
	c.coarseness += (max(1, math.Sqrt(float64(c.figures)/10)) - c.coarseness) / 8
	c.Flares = [len(c.Flares)]Flare{}
	c.sprites = c.sprites[:0]
	c.figures = 0
	c.untangled = 0
}

// ease is the share of the way to a goal that is covered in this frame, at a rate a second.
func (c *canvas) ease(rate float64) float64 { return 1 - math.Exp(-rate*c.elapsed) }

// ring keeps the newest few of something.
type ring[T any] struct {
	items []T
	next  int
}

func newRing[T any](size int) ring[T] { return ring[T]{items: make([]T, size)} }

func (r *ring[T]) add(item T) {
	r.items[r.next] = item
	r.next = (r.next + 1) % len(r.items)
}

// lifetime is when something began and how long it lasts.
type lifetime struct{ born, seconds float64 }

func (c *canvas) lasting(seconds float64) lifetime { return lifetime{c.now, seconds} }

// spent is the share of the lifetime that has passed, while it lasts.
func (l lifetime) spent(now float64) (share float64, alive bool) {
	if now >= l.born+l.seconds || l.seconds == 0 {
		return 1, false
	}
	return max(now-l.born, 0) / l.seconds, true
}

// paint is a colour that covers by alpha.
func paint(id material.ID, colour geom.Vec, alpha float64) frame.Paint {
	p := shine(id, colour.Scale(alpha))
	p.A = float32(alpha)
	return p
}

// shine is a colour that adds to what is behind it.
func shine(id material.ID, colour geom.Vec) frame.Paint {
	return frame.Paint{Cell: float32(id), R: float32(colour.X), G: float32(colour.Y), B: float32(colour.Z)}
}

// glow is a soft light that also covers what is behind it by alpha.
func glow(colour geom.Vec, strength, alpha float64) frame.Paint {
	p := shine(material.Glow, colour.Scale(strength))
	p.A = float32(alpha)
	return p
}

func vec(c color.RGBA) geom.Vec {
	return geom.V(float64(c.R), float64(c.G), float64(c.B)).Scale(1.0 / 255)
}

func times(a, b geom.Vec) geom.Vec { return geom.Vec{X: a.X * b.X, Y: a.Y * b.Y, Z: a.Z * b.Z} }

func clamp(x float64) float64 { return max(0, min(x, 1)) }

// wave is a sine with a period of one.
func wave(turns float64) float64 { return geom.Sin(uint16(int64(turns * geom.Turn))) }

func fract(x float64) float64 { return x - math.Floor(x) }

var (
	white    = geom.V(1, 1, 1)
	upward   = geom.V(0, 0, 1)
	fire     = geom.V(1, 0.55, 0.18)
	violet   = geom.V(0.72, 0.38, 1)
	padLight = geom.V(0.35, 1, 0.75)
)
