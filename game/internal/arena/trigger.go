package arena

import (
	"math"
	"strings"

	"github.com/lanfall-game/lanfall/entities/geom"
)

const (
	lavaDamage  = 60
	slimeDamage = 15
	// maxPush bounds a pad that has only a direction, and maxThrow one with a target.
	maxPush   = 2000
	maxThrow  = 4000
	maxDamage = 100000
	// teleporterPulse is how many seconds a triggered teleporter works for.
	teleporterPulse = 0.2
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
	const startOff, switchable, slow = 1, 2, 16 // spawnflags of Quake 2 and 3
	damage := int(max(1, min(l.number(e, "dmg", 5), maxDamage)))
	if l.Game != Quake1 && !l.flag(e, slow) {
		damage *= 10
	}
	var gate Gate
	on := l.Game == Quake1 || !l.flag(e, startOff)
	if l.Game != Quake1 && e.name() != "" {
		gate = l.movers.addMover(e, Mover{Kind: toggle, startsOn: on, stuck: l.Game == Quake2 && !l.flag(e, switchable)})
	}
	if !on && gate == 0 {
		return
	}
	for _, b := range l.brushes(e, geom.Vec{}) {
		l.Hazards = appendUpTo(l, l.Hazards, Hazard{Box: b.Bounds, DamagePerSecond: damage, Gate: gate, absent: e.absent}, maxTriggers, "hazards")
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
	var gate Gate
	if l.Game == Quake1 && e.name() != "" {
		gate = l.movers.addMover(e, Mover{Kind: pulse, wait: teleporterPulse})
	}
	for _, b := range l.brushes(e, geom.Vec{}) {
		l.addTeleporterBox(e, b.Bounds, gate)
	}
}

// addTeleporterPad adds Quake 2's teleporter, which is a point on a floor.
func (l *loader) addTeleporterPad(e *entity) {
	if pos, ok := l.origin(e); ok {
		l.addTeleporterBox(e, geom.Box{Min: geom.V(-12, -12, -16), Max: geom.V(12, 12, 24)}.At(pos), 0)
	}
}

// addTeleporterBox adds a teleporter once for each of its destinations.
func (l *loader) addTeleporterBox(e *entity, box geom.Box, gate Gate) {
	const maxDestinations = 32
	first, _, ok := l.target(e)
	if !ok {
		l.lost[lostTeleporters]++
		return
	}
	destinations := []*entity{first}
	if l.Game == Quake3 {
		destinations = l.allNamed[first.name()]
	}
	works := false
	for _, to := range destinations[:min(len(destinations), maxDestinations)] {
		pos, ok := l.origin(to)
		if to.class == "info_teleport_destination" {
			pos.Z += 27 // Quake's marker stands on the floor
		}
		if pos, fits := l.placer.free(pos); ok && fits {
			yaw, _ := l.facing(to)
			l.Teleporters = appendUpTo(l, l.Teleporters, Teleporter{Box: box, To: pos, Yaw: yaw, Gate: gate, absent: e.absent}, maxTriggers, "teleporters")
			works = true
		}
	}
	if !works {
		l.warnf(e.Line, "skipped %s: a player does not fit at its destination", e.class)
		l.lost[lostTeleporters]++
	}
}

// addPush adds a jump pad, whose "speed" counts in some units a second.
func (l *loader) addPush(e *entity, unit float64) {
	for _, b := range l.brushes(e, geom.Vec{}) {
		pad := Pad{Box: b.Bounds, absent: e.absent}
		if e.Keys["target"] == "" {
			speed := max(0, min(geom.Mul(l.number(e, "speed", 1000), unit), maxPush))
			pad.Velocity = geom.Facing(l.facing(e)).Scale(speed)
		} else if !l.aim(&pad, e) {
			l.lost[lostPads]++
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
	// Quake 3 aims from the trigger's middle, so a player on a flat pad peaks above the target.
	if l.Game != Quake3 || to.class == "info_landing" {
		from.Z = pad.Box.Min.Z - PlayerBox.Min.Z
	}
	if to.class == "info_landing" {
		pad.Landing, pad.Aimed = pos, true
		pad.Velocity, _ = arc(from, pos, max(1, l.number(to, "height", 64)))
	} else {
		pos.Z = max(pos.Z, from.Z+1)
		pad.Velocity, _ = arc(from, pos, 0)
	}
	if speed := pad.Velocity.Len(); speed > maxThrow {
		l.warnf(e.Line, "%s cannot reach its target at the limit of %d units a second", e.class, maxThrow)
		pad.Velocity, pad.Aimed = pad.Velocity.Scale(maxThrow/speed), false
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
