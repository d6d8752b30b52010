package arena

import (
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/entities/geom"
)

// name is what other entities target e by.
func (e *entity) name() string { return strings.ToLower(e.Keys["targetname"]) }

// addMover adds m, which was read from e, and returns the gate that names it.
func (l *moverLoader) addMover(e *entity, m Mover) Gate {
	if len(l.Movers) == MaxMovers {
		l.ignored["movers and triggers past the limit"]++
		return 0
	}
	if m.path == nil {
		m.path = []keyframe{{}}
	}
	m.absent, m.team = e.absent, []int{len(l.Movers)}
	if m.delay == 0 {
		m.delay = max(l.seconds(e, "delay", 0), 0)
	}
	l.Movers, l.sources = append(l.Movers, m), append(l.sources, e)
	return Gate(len(l.Movers))
}

// addTrigger adds e if it is one of the entities that set others off.
func (l *moverLoader) addTrigger(e *entity) bool {
	m := Mover{Kind: Trigger}
	switch e.class {
	case "trigger_multiple", "trigger_once", "trigger_secret":
		l.addTargetActions(e)
		l.triggerVolume(e, &m)
	case "trigger_relay", "target_relay":
	case "target_delay":
		m.delay = max(l.seconds(e, "delay", l.seconds(e, "wait", 1)), 0)
	case "trigger_always":
		m.automatic = true
	case "trigger_counter":
		m.Kind, m.count = counter, uint8(min(l.positive(e, "count", 2), 254))
	default:
		return false
	}
	if e.Keys["target"]+e.Keys["killtarget"] != "" {
		l.addMover(e, m)
	}
	return true
}

func (l *moverLoader) triggerVolume(e *entity, m *Mover) {
	noTouch := [...]int{Quake1: 1, Quake2: 2, Quake3: 0}[l.Game] // a spawnflag
	usualWait := [...]float64{Quake1: 0.2, Quake2: 0.2, Quake3: 0.5}[l.Game]
	m.wait, m.Shootable = l.seconds(e, "wait", usualWait), l.number(e, "health", 0) > 0
	if e.class != "trigger_multiple" {
		m.wait = forever
	}
	for i, b := range l.brushes(e, geom.Vec{}) {
		if i == 0 {
			m.Bounds = b.Bounds
		}
		m.Bounds = m.Bounds.Union(b.Bounds)
		if !m.Shootable && !l.flag(e, noTouch) && len(m.Fields) < maxFields {
			m.Fields = append(m.Fields, b.Bounds)
		}
	}
}

const maxFields = 64

// addTargetActions reads a Quake 3 trigger whose target teleports, throws or kills the player.
func (l *moverLoader) addTargetActions(e *entity) {
	to := l.named[strings.ToLower(e.Keys["target"])]
	if to == nil {
		return
	}
	action := &entity{Entity: to.Entity, class: e.class, absent: e.absent}
	action.Brushes = e.Brushes
	action.Patches = nil
	action.Meshes = nil
	switch to.class {
	case "target_teleporter":
		for _, b := range l.brushes(e, geom.Vec{}) {
			l.addTeleporterBox(action, b.Bounds, 0)
		}
	case "target_push":
		l.addPush(action, 1)
	case "target_kill":
		for _, b := range l.brushes(e, geom.Vec{}) {
			l.Hazards = appendUpTo(l.loader, l.Hazards, Hazard{Box: b.Bounds, DamagePerSecond: maxDamage, absent: e.absent}, maxTriggers, "hazards")
		}
	}
}

// placeMovers readies the movers so far for tracing.
func (l *moverLoader) placeMovers() {
	reaches := make([]Brush, len(l.Movers))
	for i := range l.Movers {
		m := &l.Movers[i]
		if m.body.hulls == nil {
			m.body = newTree(m.Brushes, bodyHull, stopsPlayers)
			m.shot = newTree(m.Brushes, pointHull, stopsShots)
			m.sight = newTree(m.Brushes, pointHull, stopsSight)
		}
		m.Reach = m.Bounds.At(m.path[0].offset)
		for _, k := range m.path {
			m.Reach = m.Reach.Union(m.Bounds.At(k.offset))
		}
		reaches[i].Bounds = m.Reach
		for _, field := range m.Fields {
			reaches[i].Bounds = reaches[i].Bounds.Union(field)
		}
		l.shootable = l.shootable || m.Shootable
	}
	l.moverIndex = newTree(reaches, bodyHull, stopsPlayers)
}

// connectMovers turns names into indices, once all movers are there.
func (l *moverLoader) connectMovers() {
	l.teamUpDoors()
	byName, targeted := map[string][]int{}, make([]bool, len(l.Movers))
	for i, e := range l.sources {
		if e.name() != "" {
			byName[e.name()] = append(byName[e.name()], i)
		}
	}
	for i, e := range l.sources {
		m := &l.Movers[i]
		if m.Kind == Train || m.Kind == pulse || m.Kind == toggle {
			continue
		}
		for _, target := range byName[strings.ToLower(e.Keys["target"])] {
			// A team is set off as one, or a toggling one would open and shut again.
			leader := l.Movers[target].team[0]
			if !slices.Contains(m.Targets, leader) {
				m.Targets, targeted[leader] = append(m.Targets, leader), true
			}
		}
		m.removes = byName[strings.ToLower(e.Keys["killtarget"])]
	}
	for i, e := range l.sources {
		m := &l.Movers[i]
		waits := m.Moves() && (len(m.Fields) == 0 || m.startsOn) && !m.Shootable && !m.automatic || m.Kind == pulse
		if waits && m.team[0] == i && !targeted[i] && e.name() != "" {
			l.warnf(e.Line, "%s waits for %.32q, which no button or trigger targets", e.class, e.Keys["targetname"])
		}
	}
	l.placeMovers()
}

// teamUpDoors finds the doors that move together, and gives those that nothing
// else opens a field around them.
func (l *moverLoader) teamUpDoors() {
	placed := make([]bool, len(l.Movers))
	for first, e := range l.sources {
		if e.class != "func_door" || placed[first] {
			continue
		}
		team := []int{first}
		for k := 0; k < len(team); k++ {
			placed[team[k]] = true
			for j := range l.Movers {
				if !placed[j] && l.linked(team[k], j) {
					team, placed[j] = append(team, j), true
				}
			}
		}
		bounds, waits := l.Movers[first].Bounds, false
		for _, i := range team {
			m := &l.Movers[i]
			m.team, bounds = team, bounds.Union(m.Bounds)
			waits = waits || m.Shootable || l.sources[i].name() != ""
		}
		if !waits {
			l.Movers[first].Fields = []geom.Box{l.doorField(bounds)}
		}
	}
}

// linked reports whether two doors move together: by their "team" key or, in
// Quake 1, because they touch.
func (l *moverLoader) linked(i, j int) bool {
	const dontLink = 4 // a spawnflag of Quake 1
	a, b := l.sources[i], l.sources[j]
	if b.class != "func_door" {
		return false
	}
	if a.Keys["team"] != "" || l.Game != Quake1 {
		return a.Keys["team"] != "" && strings.EqualFold(a.Keys["team"], b.Keys["team"])
	}
	return l.Movers[i].Bounds.Overlaps(l.Movers[j].Bounds) && !l.flag(a, dontLink) && !l.flag(b, dontLink)
}

func (l *moverLoader) doorField(door geom.Box) geom.Box {
	margin := geom.V(60, 60, 8)
	if l.Game == Quake3 {
		switch size := door.Max.Sub(door.Min); min(size.X, size.Y, size.Z) {
		case size.X:
			margin = geom.V(120, 0, 0)
		case size.Y:
			margin = geom.V(0, 120, 0)
		default:
			margin = geom.V(0, 0, 120)
		}
	}
	return geom.Box{Min: door.Min.Sub(margin), Max: door.Max.Add(margin)}
}
