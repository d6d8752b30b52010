package bot

import (
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// mildHazard is the most damage a second that a bot will wade through.
const mildHazard = 20

// outcome is how a short walk ends.
type outcome uint8

const (
	arrived outcome = iota
	walled
	ledge
	burnt
	triggered
)

// A zone is every origin at which a player touches a hazard, pad or teleporter.
type zone struct {
	box  geom.Box
	kind zoneKind
	pad  *arena.Pad
}

type zoneKind uint8

const (
	deadlyZone zoneKind = iota
	mildZone
	triggerZone
)

func touching(b geom.Box) geom.Box {
	return geom.Box{Min: b.Min.Sub(arena.PlayerBox.Max), Max: b.Max.Sub(arena.PlayerBox.Min)}
}

func zonesOf(a *arena.Arena) (zones []zone) {
	for i, pad := range a.Pads {
		zones = append(zones, zone{touching(pad.Box), triggerZone, &a.Pads[i]})
	}
	for _, t := range a.Teleporters {
		if t.Gate != 0 {
			continue
		}
		zones = append(zones, zone{box: touching(t.Box), kind: triggerZone})
	}
	for _, h := range a.Hazards {
		if atRest := (arena.Space{Arena: a}); !atRest.On(h.Gate) {
			continue
		}
		kind := deadlyZone
		if h.DamagePerSecond <= mildHazard {
			kind = mildZone
		}
		zones = append(zones, zone{box: touching(h.Box), kind: kind})
	}
	return zones
}

func point(p geom.Vec) geom.Box { return geom.Box{Min: p, Max: p} }

// within reports whether p is in one of the zones of a kind.
func within(zones []zone, kind zoneKind, p geom.Vec) bool {
	for i := range zones {
		if zones[i].kind == kind && zones[i].box.Overlaps(point(p)) {
			return true
		}
	}
	return false
}

// A probe finds out where a player can walk, far faster than running the
// simulation would.
type probe struct {
	space *arena.Space
	zones []zone
	// near holds the zones around the place last given to focus.
	near []zone
	// met is the zone that ended the last triggered walk.
	met zone
	// pace is the longest stretch that is taken without looking down.
	pace float64
	// work counts sweeps, so that a flood fill can be bounded.
	work int
}

func (p *probe) focus(at geom.Vec, reach float64) {
	p.near = p.near[:0]
	around := point(at).Grow(reach)
	for i := range p.zones {
		if p.zones[i].box.Overlaps(around) {
			p.near = append(p.near, p.zones[i])
		}
	}
	p.work += len(p.zones) / 64
}

func (p *probe) sweep(from, to geom.Vec) arena.Trace {
	p.work++
	return p.space.Sweep(from, to)
}

// floor is where a player who is let go at from comes to stand.
func (p *probe) floor(from geom.Vec, depth float64) (geom.Vec, bool) {
	down := p.sweep(from, from.Up(-depth))
	return down.End, !down.StartSolid && down.Normal.Z >= sim.Walkable
}

// walk goes in a straight line to the place above or below to.
func (p *probe) walk(from, to geom.Vec) (geom.Vec, outcome) {
	way := to.Sub(from).Flat()
	paces := math.Ceil(way.Len() / p.pace)
	at := from
	for i := 1.0; i <= paces; i++ {
		next, how := p.stride(at, from.Along(way, i/paces))
		if met := p.crosses(at, next); met != arrived {
			return at, met
		}
		at = next
		if how != arrived {
			return at, how
		}
	}
	return at, arrived
}

// stairRun is a stretch short enough to hold no more than one stair.
const stairRun = 12

// stride tries the whole stretch as level ground, then stair by stair.
func (p *probe) stride(from, to geom.Vec) (geom.Vec, outcome) {
	const reach = sim.StepHeight + 0.25
	to.Z = from.Z
	if p.sweep(from, to).Fraction == 1 {
		if end, ok := p.floor(to, reach); ok {
			return end, arrived
		}
	}
	at, stairs := from, math.Ceil(from.Dist(to)/stairRun)
	for i := 1.0; i <= stairs; i++ {
		raised := p.sweep(at, at.Up(sim.StepHeight)).End
		over := from.Lerp(to, i/stairs)
		over.Z = raised.Z
		if p.sweep(raised, over).Fraction < 1 {
			// Under a low lintel there may still be room at the old height.
			over.Z = at.Z
			if p.sweep(at, over).Fraction < 1 {
				return at, walled
			}
		}
		end, ok := p.floor(over, over.Z-at.Z+reach)
		if !ok {
			return at, ledge
		}
		at = end
	}
	return at, arrived
}

// crosses tells whether a segment meets a trigger or a deadly hazard.
func (p *probe) crosses(from, to geom.Vec) outcome {
	for _, z := range p.near {
		if _, hit := z.box.Hit(from, to); hit && z.kind == triggerZone {
			p.met = z
			return triggered
		} else if hit && z.kind == deadlyZone {
			return burnt
		}
	}
	return arrived
}
