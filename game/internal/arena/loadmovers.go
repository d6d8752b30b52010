package arena

import (
	"math"
	"strings"

	"github.com/lanfall-game/lanfall/entities/geom"
)

// moverDefaults are what a game gives a mover whose keys do not say.
type moverDefaults struct{ speed, wait, lip, damage float64 }

var (
	doorDefaults   = [...]moverDefaults{Quake1: {100, 3, 8, 2}, Quake2: {100, 3, 8, 2}, Quake3: {400, 2, 8, 2}}
	liftDefaults   = [...]moverDefaults{Quake1: {150, 3, 8, 1}, Quake2: {200, 3, 8, 2}, Quake3: {200, 1, 8, 2}}
	buttonDefaults = [...]moverDefaults{Quake1: {40, 1, 4, 0}, Quake2: {40, 3, 4, 0}, Quake3: {40, 1, 4, 0}}
	trainDefaults  = [...]moverDefaults{Quake1: {100, 0, 0, 2}, Quake2: {100, 0, 0, 100}, Quake3: {100, 0, 0, 2}}
	secretDefaults = moverDefaults{50, 5, 0, 2}
)

const (
	maxMoverSpeed = 2000
	// maxSeconds bounds every wait and delay.
	maxSeconds = 3600
	maxCorners = 256
)

// A moverLoader reads doors, lifts, trains and triggers, and connects them.
type moverLoader struct {
	*loader
	// sources holds the entity that each mover was read from.
	sources []*entity
	// switchedWalls wait to be added last.
	switchedWalls []*entity
}

// buildMover adds e as a mover, and reports false if it is not of a class that moves.
func (l *moverLoader) buildMover(e *entity) bool {
	add, ok := map[string]func(*entity, *Mover){
		"func_door": l.door, "func_door_secret": l.secretDoor, "func_plat": l.lift, "func_plat2": l.lift,
		"func_button": l.button, "func_train": l.train, "func_bobbing": l.bobbing,
	}[e.class]
	if ok {
		l.addSolidMover(e, l.brushes(e, geom.Vec{}), add)
	}
	return ok
}

// addSolidMover makes a mover of some brushes, and lets define say how it moves.
func (l *moverLoader) addSolidMover(e *entity, brushes []Brush, define func(*entity, *Mover)) {
	m := Mover{Kind: Fixture, path: []keyframe{{}}}
	for _, b := range brushes {
		if b.Content == nothing {
			continue
		}
		if len(m.Brushes) == 0 {
			m.Bounds = b.Bounds
		}
		m.Brushes, m.Bounds = append(m.Brushes, b), m.Bounds.Union(b.Bounds)
	}
	if len(m.Brushes) > 0 {
		define(e, &m)
		l.addMover(e, m)
	}
}

// seconds reads a key that holds a time. Any negative one is forever.
func (l *moverLoader) seconds(e *entity, key string, otherwise float64) float64 {
	switch seconds := l.number(e, key, 0); {
	case seconds < 0:
		return forever
	case seconds > 0:
		return min(seconds, maxSeconds)
	}
	return otherwise
}

// positive reads a key for which zero, as in Quake, means the default.
func (l *moverLoader) positive(e *entity, key string, otherwise float64) float64 {
	if n := l.number(e, key, 0); n > 0 {
		return n
	}
	return otherwise
}

// common reads the keys that all moving classes have, and returns the speed.
func (l *moverLoader) common(e *entity, m *Mover, kind MoverKind, d moverDefaults) (speed float64) {
	m.Kind, m.wait = kind, l.seconds(e, "wait", d.wait)
	m.damage = int(min(l.positive(e, "dmg", d.damage), 1000))
	m.Shootable = l.number(e, "health", 0) > 0
	return max(1, min(l.positive(e, "speed", d.speed), maxMoverSpeed))
}

// moveTo extends a mover's path in a straight line.
func (m *Mover) moveTo(offset geom.Vec, speed float64) {
	last := m.path[len(m.path)-1]
	m.path = append(m.path, keyframe{last.seconds + offset.Dist(last.offset)/speed, offset})
}

func (m *Mover) pause(seconds float64) {
	last := m.path[len(m.path)-1]
	m.path = append(m.path, keyframe{last.seconds + seconds, last.offset})
}

// extentAlong is the size of a box in a direction.
func extentAlong(b geom.Box, dir geom.Vec) float64 {
	return geom.V(math.Abs(dir.X), math.Abs(dir.Y), math.Abs(dir.Z)).Dot(b.Max.Sub(b.Min))
}

// slide is the offset at which a door or a button has moved by its own size, less its lip.
func (l *moverLoader) slide(e *entity, m *Mover, d moverDefaults) geom.Vec {
	dir := geom.Facing(l.facing(e))
	// Editors write Quake's angles for up and down into "angles" too.
	if v, ok := l.vector(e, "angles"); ok && v.X == 0 && (v.Y == -1 || v.Y == -2) {
		dir = geom.V(0, 0, 3+geom.Mul(v.Y, 2))
	}
	lip := l.number(e, "lip", d.lip)
	if lip == 0 && l.Game != Quake3 {
		lip = d.lip
	}
	return dir.Scale(max(-MaxExtent, min(extentAlong(m.Bounds, dir)-lip, MaxExtent)))
}

func (l *moverLoader) door(e *entity, m *Mover) {
	const startOpen, crusher, toggles = 1, 4, 32 // spawnflags
	speed := l.common(e, m, Door, doorDefaults[l.Game])
	if l.Game == Quake2 {
		speed = min(2*speed, maxMoverSpeed) // as it does in a deathmatch
	}
	end := l.slide(e, m, doorDefaults[l.Game])
	if l.flag(e, startOpen) {
		m.path[0].offset, end = end, geom.Vec{}
	}
	m.moveTo(end, speed)
	m.toggles = l.Game != Quake3 && l.flag(e, toggles)
	m.crusher = m.wait == forever || l.Game != Quake1 && l.flag(e, crusher)
}

// secretDoor steps back or aside, pauses, and then slides away.
func (l *moverLoader) secretDoor(e *entity, m *Mover) {
	openOnce, firstLeft, firstDown, noShoot, alwaysShoot := 1, 2, 4, 8, 16 // spawnflags
	if l.Game == Quake2 {
		openOnce = 0
		noShoot = 0
		alwaysShoot = 1
	}
	speed := l.common(e, m, Door, secretDefaults)
	yaw, _ := l.facing(e)
	forward, aside := geom.Facing(yaw, 0), geom.Facing(yaw-geom.Turn/4, 0)
	switch {
	case l.flag(e, firstDown):
		aside = geom.V(0, 0, -1)
	case l.flag(e, firstLeft):
		aside = aside.Scale(-1)
	}
	first := aside.Scale(min(l.positive(e, "t_width", extentAlong(m.Bounds, aside)), MaxExtent))
	m.moveTo(first, speed)
	m.pause(1)
	m.moveTo(first.Along(forward, min(l.positive(e, "t_length", extentAlong(m.Bounds, forward)), MaxExtent)), speed)
	if l.flag(e, openOnce) {
		m.wait = forever
	}
	m.Shootable = l.flag(e, alwaysShoot) || e.name() == "" && !l.flag(e, noShoot)
	m.crusher = true
}

// lift reads a platform, which editors show at the top of its travel.
func (l *moverLoader) lift(e *entity, m *Mover) {
	const lowTrigger = 1 // a spawnflag
	d := liftDefaults[l.Game]
	speed := l.common(e, m, Lift, d)
	height := min(math.Abs(l.number(e, "height", 0)), MaxExtent)
	if height == 0 {
		height = max(0, m.Bounds.Max.Z-m.Bounds.Min.Z-max(-MaxExtent, l.number(e, "lip", d.lip)))
	}
	m.path[0].offset.Z = -height
	m.moveTo(geom.Vec{}, speed)
	m.wait, m.Shootable = d.wait, false
	if l.Game == Quake3 && e.name() != "" {
		return
	}
	m.startsOn = e.name() != ""
	// A player must be well onto the platform before it rises.
	centre, half := m.Bounds.Centre(), m.Bounds.Max.Sub(m.Bounds.Min).Scale(0.5).Sub(geom.V(25, 25, 0)).Max(geom.V(0.5, 0.5, 0))
	field := geom.Box{Min: centre.Sub(half), Max: centre.Add(half)}
	field.Min.Z, field.Max.Z = m.Bounds.Max.Z-height, m.Bounds.Max.Z+8
	if l.Game != Quake3 && l.flag(e, lowTrigger) {
		field.Max.Z = field.Min.Z + 8
	}
	m.Fields = []geom.Box{field}
}

func (l *moverLoader) button(e *entity, m *Mover) {
	speed := l.common(e, m, Button, buttonDefaults[l.Game])
	m.moveTo(l.slide(e, m, buttonDefaults[l.Game]), speed)
	m.crusher = true
	if !m.Shootable && (l.Game != Quake2 || e.name() == "") {
		m.Fields = []geom.Box{m.Bounds.Grow(1)}
	}
}

// train follows a chain of path_corner entities.
func (l *moverLoader) train(e *entity, m *Mover) {
	const startOn = 1 // a spawnflag of Quake 2
	corner, anchor := l.named[strings.ToLower(e.Keys["target"])], l.trainAnchor(e, m)
	if corner == nil {
		l.warnf(e.Line, "%s stands still: no path_corner has its target %.32q as targetname", e.class, e.Keys["target"])
		return
	}
	usual := l.common(e, m, Train, trainDefaults[l.Game])
	m.crusher = true
	m.Shootable = false
	m.loopFrom = forever
	m.automatic = e.name() == "" || l.Game == Quake3 || l.Game == Quake2 && l.flag(e, startOn)
	// leaves holds when the train leaves each corner that it has been to.
	leaves, speed := map[*entity]float64{}, usual
	for ; corner != nil && len(leaves) < maxCorners; corner = l.named[strings.ToLower(corner.Keys["target"])] {
		pos, ok := l.origin(corner)
		if !ok {
			break
		}
		if len(leaves) == 0 {
			m.path[0].offset = pos.Sub(anchor)
		} else {
			m.moveTo(pos.Sub(anchor), speed)
			m.waitAt(l.seconds(corner, "wait", 0))
		}
		if left, again := leaves[corner]; again {
			if m.Seconds() > left+stopDwell {
				m.loopFrom = left
			}
			break
		}
		leaves[corner] = m.Seconds()
		if l.Game == Quake3 {
			speed = max(1, min(l.positive(corner, "speed", usual), maxMoverSpeed))
		}
	}
}

func (m *Mover) waitAt(seconds float64) {
	if seconds == forever {
		m.stops, seconds = append(m.stops, m.Seconds()), stopDwell
	}
	m.pause(seconds)
}

// trainAnchor is the point of a train that passes through the corners of its path.
func (l *moverLoader) trainAnchor(e *entity, m *Mover) geom.Vec {
	if l.Game != Quake3 {
		return m.Bounds.Min
	}
	for _, b := range l.brushes(e, geom.Vec{}) {
		if b.Faces[0].Texture == "origin" {
			return b.Bounds.Centre()
		}
	}
	if pos, ok := l.vector(e, "origin"); ok && inExtent(pos) {
		return pos
	}
	return m.Bounds.Centre()
}

// bobbing is Quake 3's platform that swings along an axis, as a train on a sine.
func (l *moverLoader) bobbing(e *entity, m *Mover) {
	const alongX, alongY, steps = 1, 2, 32
	l.common(e, m, Train, trainDefaults[Quake3])
	m.crusher = true
	m.Shootable = false
	m.automatic = true
	m.path = nil
	axis := geom.V(0, 0, 1)
	if l.flag(e, alongX) {
		axis = geom.V(1, 0, 0)
	} else if l.flag(e, alongY) {
		axis = geom.V(0, 1, 0)
	}
	height := max(-4096, min(l.number(e, "height", 32), 4096))
	period := max(min(l.positive(e, "speed", 4), maxSeconds), 0.25, math.Abs(height)/(maxMoverSpeed/(2*math.Pi)))
	phase := degrees(geom.Mul(l.number(e, "phase", 0), 360))
	for i := range steps + 1 {
		m.path = append(m.path, keyframe{geom.Mul(period, float64(i)/steps), axis.Scale(geom.Mul(height, geom.Sin(uint16(i*geom.Turn/steps)-phase)))})
	}
}
