package arena

import (
	"math"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/geom"
)

const (
	lavaDamage  = 60
	slimeDamage = 15
	maxPush     = 2000
	// liftWidth is the least size of a door that is taken for a lift.
	liftWidth = 48
)

func (l *loader) addLiquidHazards() {
	for _, b := range l.Brushes {
		damage := lavaDamage
		if b.Content == Slime {
			damage = slimeDamage
		} else if b.Content != Lava {
			continue
		}
		// A floor that is level with the surface is safe.
		b.Bounds.Max.Z -= 1
		l.Hazards = appendUpTo(l, l.Hazards, Hazard{Box: b.Bounds, DamagePerSecond: damage}, maxTriggers, "hazards")
	}
}

func (l *loader) addHurt(e *entity) {
	const startOff, slow = 1, 16 // spawnflags of Quake 2 and 3
	damage := int(max(1, min(l.number(e, "dmg", 5), 100000)))
	if l.Game != Quake1 && !l.flag(e, slow) {
		damage *= 10
	}
	if l.Game != Quake1 && l.flag(e, startOff) {
		return
	}
	for _, b := range l.brushes(e, geom.Vec{}) {
		l.Hazards = appendUpTo(l, l.Hazards, Hazard{Box: b.Bounds, DamagePerSecond: damage, absent: e.absent}, maxTriggers, "hazards")
	}
}

// target is the entity that e points at, and its origin.
func (l *loader) target(e *entity) (to *entity, pos geom.Vec, ok bool) {
	if to = l.named[strings.ToLower(e.Keys["target"])]; to == nil {
		l.warnf(e.Line, "skipped %s: no point entity has its target %.32q as targetname", e.class, e.Keys["target"])
		return nil, pos, false
	}
	pos, ok = l.origin(to)
	return to, pos, ok
}

func (l *loader) addTeleporter(e *entity) {
	const spectatorsOnly = 1 // a spawnflag of Quake 3
	if l.Game == Quake3 && l.flag(e, spectatorsOnly) {
		return
	}
	for _, b := range l.brushes(e, geom.Vec{}) {
		l.addTeleporterBox(e, b.Bounds)
	}
}

// addTeleporterPad adds Quake 2's teleporter, which is a point on a floor.
func (l *loader) addTeleporterPad(e *entity) {
	if pos, ok := l.origin(e); ok {
		l.addTeleporterBox(e, geom.Box{Min: geom.V(-12, -12, -16), Max: geom.V(12, 12, 24)}.At(pos))
	}
}

func (l *loader) addTeleporterBox(e *entity, box geom.Box) {
	to, pos, ok := l.target(e)
	if !ok {
		return
	}
	if to.class == "info_teleport_destination" {
		pos.Z += 27 // Quake's marker stands on the floor
	}
	if pos, ok = l.free(pos); !ok {
		l.warnf(e.Line, "skipped %s: a player does not fit at its destination", e.class)
		return
	}
	yaw, _ := l.facing(to)
	l.Teleporters = appendUpTo(l, l.Teleporters, Teleporter{Box: box, To: pos, Yaw: yaw, absent: e.absent}, maxTriggers, "teleporters")
}

func (l *loader) addPush(e *entity) {
	for _, b := range l.brushes(e, geom.Vec{}) {
		pad := Pad{Box: b.Bounds, absent: e.absent}
		if e.Keys["target"] == "" {
			speed := max(0, min(geom.Mul(l.number(e, "speed", 1000), 10), maxPush))
			pad.Velocity = geom.Facing(l.facing(e)).Scale(speed)
		} else if !l.aim(&pad, e) {
			return
		}
		l.Pads = appendUpTo(l, l.Pads, pad, maxTriggers, "pads")
	}
}

// aim makes a pad's arc come down on an info_landing, or peak at any other target.
func (l *loader) aim(pad *Pad, e *entity) bool {
	to, pos, ok := l.target(e)
	if !ok {
		return false
	}
	from := pad.Box.Centre()
	from.Z = pad.Box.Min.Z - PlayerBox.Min.Z
	if to.class == "info_landing" {
		pad.Landing, pad.Aimed = pos, true
		pad.Velocity, _ = arc(from, pos, max(1, l.number(to, "height", 64)))
	} else {
		pos.Z = max(pos.Z, from.Z+1)
		pad.Velocity, _ = arc(from, pos, 0)
	}
	if speed := pad.Velocity.Len(); speed > maxPush {
		l.warnf(e.Line, "%s cannot reach its target at the limit of %d units a second", e.class, maxPush)
		pad.Velocity, pad.Aimed = pad.Velocity.Scale(maxPush/speed), false
	}
	return true
}

// arc is the throw between two points that peaks at clearance above the higher.
func arc(from, to geom.Vec, clearance float64) (velocity geom.Vec, seconds float64) {
	peak := max(from.Z, to.Z) + clearance
	rise, fall := math.Sqrt((peak-from.Z)/(gravity/2)), math.Sqrt((peak-to.Z)/(gravity/2))
	seconds = rise + fall
	return to.Sub(from).Flat().Scale(1 / seconds).Up(geom.Mul(rise, gravity)), seconds
}

// lift is a platform at rest at the bottom of its travel.
type lift struct {
	box    geom.Box
	travel float64
}

// extent is the box around e's brushes.
func (l *loader) extent(e *entity) (box geom.Box, ok bool) {
	for _, b := range l.brushes(e, geom.Vec{}) {
		if !ok {
			box, ok = b.Bounds, true
		}
		box = box.Union(b.Bounds)
	}
	return box, ok
}

// addPlat lowers a platform, which editors show at the top of its travel.
func (l *loader) addPlat(e *entity) {
	if box, ok := l.extent(e); ok {
		travel := math.Abs(l.number(e, "height", 0))
		if travel == 0 {
			travel = box.Max.Z - box.Min.Z - 8
		}
		l.addLift(e, box, -travel, travel)
	}
}

func (l *loader) addLift(e *entity, box geom.Box, shift, travel float64) {
	l.add(l.brushes(e, geom.V(0, 0, shift)))
	if travel > 18 {
		l.lifts = appendUpTo(l, l.lifts, lift{box.At(geom.V(0, 0, shift)), travel}, maxTriggers, "lifts")
	}
}

// addDoor slides a door open. A broad one that moves up or down is a lift.
func (l *loader) addDoor(e *entity) {
	box, ok := l.extent(e)
	if !ok {
		return
	}
	dir, size := geom.Facing(l.facing(e)), box.Max.Sub(box.Min)
	travel := geom.V(math.Abs(dir.X), math.Abs(dir.Y), math.Abs(dir.Z)).Dot(size) - l.number(e, "lip", 8)
	if math.Abs(dir.Z) == 1 && min(size.X, size.Y) >= liftWidth {
		l.addLift(e, box, min(0, geom.Mul(dir.Z, travel)), math.Abs(travel))
		return
	}
	l.add(l.brushes(e, dir.Scale(travel)))
}

// liftPad throws a player from a lift to the nearest ledge at its top, or
// straight up where no arc is clear.
func (l *loader) liftPad(lf lift) Pad {
	from := lf.box.Centre()
	from.Z = lf.box.Max.Z - PlayerBox.Min.Z + margin
	// A player touches the pad only when well inside the shaft.
	half := lf.box.Max.Sub(lf.box.Min).Scale(0.5).Sub(geom.V(32, 32, 0)).Max(geom.V(2, 2, 0)).Flat()
	floor := geom.V(from.X, from.Y, lf.box.Max.Z)
	pad := Pad{Box: geom.Box{Min: floor.Sub(half), Max: floor.Add(half).Up(8)}}
	top := from.Up(lf.travel)
	pad.Velocity, _ = arc(from, top, 56)
	for reach := 48.0; reach <= 256; reach += 16 {
		for _, eighth := range [...]uint16{0, 2, 4, 6, 1, 3, 5, 7} {
			ledge := top.Along(geom.Facing(eighth*(geom.Turn/8), 0), reach)
			ground := l.Ray(ledge, ledge.Up(-48))
			if ground.StartSolid || ground.Normal.Z < 0.7 {
				continue
			}
			ledge.Z = ground.End.Z - PlayerBox.Min.Z
			for _, clearance := range [...]float64{56, 32, 96} {
				if velocity, seconds := arc(from, ledge, clearance); l.clearArc(from, velocity, seconds) {
					return Pad{Box: pad.Box, Velocity: velocity, Landing: ledge, Aimed: true}
				}
			}
		}
	}
	return pad
}

func (l *loader) clearArc(from, velocity geom.Vec, seconds float64) bool {
	const steps = 24
	at := from
	for i := 1.0; i < steps; i++ {
		t := geom.Mul(seconds, i) / steps
		next := from.Along(velocity, t).Up(geom.Mul(geom.Mul(t, t), -gravity/2))
		if l.Sweep(at, next).Fraction < 1 {
			return false
		}
		at = next
	}
	return true
}
