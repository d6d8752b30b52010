package bot

import (
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// ride takes a pad or a teleporter.
func (s *mapper) ride(id nodeID, z zone) {
	from := s.nodes[id].pos
	inner := geom.Box{Min: z.box.Min.Add(geom.V(16, 16, 0)), Max: z.box.Max.Sub(geom.V(16, 16, 0))}
	l := leap{kind: coast, from: from, via: inner.Nearest(from), speed: sim.RunSpeed}
	if z.box.Max.Z < from.Z {
		// At the near edge of a sunken pad a player would still stand on its rim.
		l.via = inner.Centre()
	}
	switch {
	case z.pad == nil:
	case z.pad.Aimed:
		l.kind, l.aim = ride, z.pad.Landing
	case z.pad.Velocity.Flat().Len() < sim.RunSpeed/2:
		// A pad that throws straight up leaves it to the player to find a ledge.
		for dir := 0; dir < len(compass); dir += 2 {
			s.rideToLedge(id, l, z, heading(dir))
		}
	}
	s.attempt(id, l, -arena.MaxExtent)
}

// rideToLedge looks to one side of an upright pad for a ledge, and for a way to steer onto it.
func (s *mapper) rideToLedge(id nodeID, l leap, z zone, forward geom.Vec) {
	const near, far, stride, spare = 128, 320, 32, 56
	rise, least := z.pad.Velocity.Z*z.pad.Velocity.Z/(2*sim.Gravity), l.from.Z+jumpHeight
	l.kind, l.aim = ride, z.box.Centre().Along(forward, near).Up(rise-spare)
	if s.attempt(id, l, least) {
		return
	}
	above := geom.V(z.box.Centre().X, z.box.Centre().Y, z.box.Max.Z)
	peak := s.probe.sweep(above, above.Up(rise)).End
	for reach := float64(2 * stride); reach <= far; reach += stride {
		ledge, ok := s.probe.floor(peak.Along(forward, reach), peak.Z-least)
		if !ok {
			continue
		}
		for _, l.kind = range [...]leapKind{ride, steer} {
			if l.aim = ledge; s.attempt(id, l, least) {
				return
			}
		}
	}
}

// dropOntoPad takes the pads that lie a little way beyond an edge and below it.
func (s *mapper) dropOntoPad(id nodeID, edge, forward geom.Vec) {
	const reach, depth = 96, 256
	beyond := edge.Along(forward, reach)
	for _, z := range s.probe.zones {
		if _, hit := z.box.Hit(beyond, beyond.Up(-depth)); hit && z.pad != nil {
			s.ride(id, z)
		}
	}
}
