// Package stage fills a frame with what moves: players, items, the weapon in
// view, and the particles that effects leave. It remembers only what is needed
// to animate, and takes its time from the scene.
package stage

import (
	"image/color"
	"math"
	"math/rand/v2"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/frame"
	"github.com/lanfall-game/lanfall/game/internal/render/light"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
	"github.com/lanfall-game/lanfall/game/internal/scene"
)

// Stage composes the frames of one arena.
type Stage struct {
	// Frame is the latest picture, and Flares its moving lights, the strongest first.
	*frame.Frame
	Flares [3]Flare

	arena *arena.Arena
	light *light.Map
	// now is the scene's time, and elapsed how far it moved since the last frame.
	now, elapsed float64
	random       *rand.Rand

	actors    map[int]*actor
	gun       gun
	particles ring[particle]
	beams     ring[beam]
	marks     ring[mark]
	bursts    ring[burst]

	probes  [512]probe
	parts   []placedPart
	sprites []sprite
	// figures and untangled count this frame's players and exactly ordered bodies.
	figures, untangled int
	// coarseness is 1, or more to spare detail while a crowd is in sight.
	coarseness float64
}

// New prepares a stage.
func New(a *arena.Arena, w *frame.World, l *light.Map) *Stage {
	return &Stage{
		Frame: frame.New(w), arena: a, light: l, coarseness: 1, random: rand.New(rand.NewPCG(1, 2)), actors: map[int]*actor{},
		particles: newRing[particle](1024), beams: newRing[beam](192), marks: newRing[mark](64), bursts: newRing[burst](32),
	}
}

// Compose makes the frame for a scene.
func (s *Stage) Compose(sc *scene.Scene, fovDegrees float64, width, height int) {
	s.advance(sc.Time)
	s.Begin(sc.Camera, fovDegrees, width, height, sc.Time)
	s.coarseness += (max(1, math.Sqrt(float64(s.figures)/10)) - s.coarseness) / 8
	s.Flares, s.sprites, s.figures, s.untangled = [len(s.Flares)]Flare{}, s.sprites[:0], 0, 0
	for i := range sc.Effects {
		s.start(&sc.Effects[i])
	}
	s.drawFixtures()
	s.drawMarks()
	for i := range sc.Players {
		s.drawPlayer(&sc.Players[i])
	}
	for _, p := range sc.Pickups {
		s.drawPickup(p)
	}
	for _, f := range sc.Flags {
		s.drawFlag(f, sc.Players)
	}
	for _, r := range sc.Rockets {
		s.drawRocket(r)
	}
	for _, origin := range sc.Ghosts {
		s.drawGhost(origin)
	}
	s.drawParticles()
	s.drawSprites()
	s.drawGun(sc)
	if s.arena.InLiquid(s.Eye) {
		s.Tint(paint(material.Plain, s.liquidColour(), 0.45))
	}
	s.End()
}

// advance sets the clock. One that runs backwards belongs to another match.
func (s *Stage) advance(now float64) {
	if now < s.now-0.25 {
		clear(s.actors)
		clear(s.particles.items)
		clear(s.beams.items)
		clear(s.marks.items)
		clear(s.bursts.items)
		s.gun = gun{}
	}
	s.now, s.elapsed = now, max(0, min(now-s.now, 0.1))
}

func (s *Stage) liquidColour() geom.Vec {
	for _, h := range s.arena.Hazards {
		if h.Box.Grow(2).Nearest(s.Eye) == s.Eye {
			return geom.V(0.9, 0.35, 0.05)
		}
	}
	return geom.V(0.08, 0.3, 0.42)
}

// ease is the share of the way to a goal that is covered in this frame, at a rate a second.
func (s *Stage) ease(rate float64) float64 { return 1 - math.Exp(-rate*s.elapsed) }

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

func (s *Stage) lasting(seconds float64) lifetime { return lifetime{s.now, seconds} }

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
