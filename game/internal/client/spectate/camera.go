// Package spectate is the cameras of somebody who watches a match: through a
// player's eyes, from behind, automatic and free. It needs only a frame's scene,
// so it serves a live match and a replay alike.
package spectate

import (
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// A View is a way of watching.
type View uint8

// The views.
const (
	// Automatic follows whoever has fought most lately, from behind.
	Automatic View = iota
	Eyes
	Chase
	Free
	// Views counts them.
	Views
)

// String is the view's name as players read it.
func (v View) String() string {
	return [Views]string{"Automatic camera", "Through their eyes", "From behind", "Free camera"}[v%Views]
}

// Walls keep a camera inside the arena, as an arena.Arena or an arena.Space does.
type Walls interface {
	Ray(from, to geom.Vec) arena.Trace
}

// Steering moves the free camera.
type Steering struct {
	// Forward and Side (to the right) run from -1 to 1.
	Forward, Side float64
	// Turn (to the left) and Tilt (up) are the radians moved since the last frame.
	Turn, Tilt float64
}

// A Frame is what a Camera needs to know besides the scene.
type Frame struct {
	Walls Walls
	// Seconds is the real time since the last frame.
	Seconds float64
	Steering
	// MatesOnly keeps the camera with the viewer's living team-mates.
	MatesOnly bool
}

// A Camera remembers whom it follows and where it stands. Make one with NewCamera.
type Camera struct {
	View View
	// Followed is a scene.Figure's ID, or sim.Nobody.
	Followed int

	// steps is how many players on the next frame moves.
	steps    int
	director director
	// last is the camera of the last frame, if placed, and lastID whom it followed.
	last   scene.Camera
	lastID int
	placed bool
	// distance is how far behind the player the chase camera stands.
	distance float64
	// missing is the seconds for which the followed player has not been in the scene.
	missing float64
}

// NewCamera returns an Automatic one.
func NewCamera() Camera { return Camera{Followed: sim.Nobody, lastID: sim.Nobody} }

// Step goes on to the next player, or with -1 back to the previous one.
func (c *Camera) Step(by int) {
	c.steps += by
	if c.View == Automatic || c.View == Free {
		c.View = Eyes
	}
}

// Apply changes a scene to what the camera sees, and reports the view that it
// used and whom it follows. With nobody to follow it is Free.
func (c *Camera) Apply(s *scene.Scene, f Frame) (used View, followed int) {
	if !c.placed {
		c.last, c.placed = s.Camera, true
	}
	used, s.Gun.Shown = c.View, false
	if used == Free && f.MatesOnly {
		used = Chase
	}
	p, found := c.choose(s, f, used)
	switch {
	case !found && f.MatesOnly:
		c.placed = false
		return Chase, sim.Nobody
	case !found || used == Free:
		used, p.ID = Free, sim.Nobody
		c.fly(f)
	case used == Eyes && !p.Dead:
		c.last = scene.Camera{Pos: p.Pos.Up(sim.EyeHeight), Yaw: p.Yaw, Pitch: math.Remainder(p.Pitch, 2*math.Pi)}
		becomePlayer(s, p)
	default:
		c.chase(p, f)
	}
	s.Camera, c.lastID = c.last, p.ID
	return used, p.ID
}

// choose picks whom to follow in this frame.
func (c *Camera) choose(s *scene.Scene, f Frame, view View) (scene.Figure, bool) {
	var players []scene.Figure
	for _, p := range s.Players {
		if !f.MatesOnly || p.Mate && !p.Dead {
			players = append(players, p)
		}
	}
	steps := c.steps
	c.steps = 0
	if len(players) == 0 {
		return scene.Figure{}, false
	}
	slices.SortFunc(players, func(a, b scene.Figure) int { return a.ID - b.ID })
	c.director.observe(s)
	at, present := slices.BinarySearchFunc(players, c.Followed, func(p scene.Figure, id int) int { return p.ID - id })
	// At the start of a match the players come into the scene one after another.
	const patience = 1
	c.missing += f.Seconds
	switch {
	case view == Automatic:
		at = c.director.pick(players, s.Flags, c.Followed)
	case !present && steps == 0 && c.Followed != sim.Nobody && !f.MatesOnly && c.missing < patience:
		return scene.Figure{}, false
	case !present && steps > 0:
		at += steps - 1
	default:
		at += steps
	}
	p := players[(at%len(players)+len(players))%len(players)]
	c.Followed, c.missing = p.ID, 0
	return p, true
}

// becomePlayer shows the scene as a player sees it: their gun in place of their robot.
func becomePlayer(s *scene.Scene, p scene.Figure) {
	s.Players = slices.DeleteFunc(s.Players, func(other scene.Figure) bool { return other.ID == p.ID })
	s.Gun = scene.Gun{Shown: true, Weapon: p.Weapon, Colour: p.Colour, Powered: p.Powered}
	if p.OnGround {
		s.Gun.Speed = p.Vel.Len()
	}
	for i := range s.Effects {
		switch e := &s.Effects[i]; e.Kind {
		case scene.Fire, scene.Tracer, scene.Jump, scene.Land, scene.Step, scene.JumpPad, scene.Spawn, scene.Teleport:
			e.Own = e.Player == p.ID
		}
	}
	// Sparks from the player's own wound would fill the screen.
	s.Effects = slices.DeleteFunc(s.Effects, func(e scene.Effect) bool { return e.Kind == scene.Wound && e.Player == p.ID })
	for i := range s.Flags {
		s.Flags[i].Mine = s.Flags[i].Carried && s.Flags[i].Pos == p.Pos
	}
}

// wallMargin keeps a camera far enough from a wall not to see through it.
const wallMargin = 12

// chase stands behind a player and turns more slowly than they do, which is easier to watch.
func (c *Camera) chase(p scene.Figure, f Frame) {
	const behind, above, lookDown, turnRate, returnRate = 130, 40, 0.2, 5, 3
	ease := func(rate float64) float64 { return 1 - math.Exp(-rate*f.Seconds) }
	yaw, pitch := p.Yaw, math.Remainder(p.Pitch, 2*math.Pi)/2-lookDown
	if c.lastID == p.ID {
		yaw = c.last.Yaw + math.Remainder(yaw-c.last.Yaw, 2*math.Pi)*ease(turnRate)
		pitch = c.last.Pitch + (pitch-c.last.Pitch)*ease(turnRate)
		c.distance += (behind - c.distance) * ease(returnRate)
	} else {
		c.distance = behind
	}
	pivot := reach(f.Walls, p.Pos, geom.V(0, 0, 1), above)
	eye := reach(f.Walls, pivot, facing(yaw, pitch).Scale(-1), c.distance)
	c.last, c.distance = scene.Camera{Pos: eye, Yaw: yaw, Pitch: pitch}, eye.Dist(pivot)
}

// fly moves the free camera one axis at a time, so that it slides along walls.
func (c *Camera) fly(f Frame) {
	const speed, maxPitch = 600, 1.55
	eye := &c.last
	eye.Yaw += f.Turn
	eye.Pitch = min(max(eye.Pitch+f.Tilt, -maxPitch), maxPitch)
	eye.Zoom = 0
	move := facing(eye.Yaw, eye.Pitch).Scale(f.Forward).Along(facing(eye.Yaw-math.Pi/2, 0), f.Side).Scale(speed * f.Seconds)
	for _, part := range []geom.Vec{{X: move.X}, {Y: move.Y}, {Z: move.Z}} {
		if length := part.Len(); length > 0 {
			eye.Pos = reach(f.Walls, eye.Pos, part.Scale(1/length), length)
		}
	}
}

// reach goes up to a distance in a direction, and stops short of any wall.
func reach(walls Walls, from, direction geom.Vec, distance float64) geom.Vec {
	room := walls.Ray(from, from.Along(direction, distance+wallMargin)).End.Dist(from)
	return from.Along(direction, max(room-wallMargin, 0))
}

func facing(yaw, pitch float64) geom.Vec {
	return geom.V(math.Cos(yaw)*math.Cos(pitch), math.Sin(yaw)*math.Cos(pitch), math.Sin(pitch))
}
