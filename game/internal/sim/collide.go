package sim

import "github.com/lanfall-game/lanfall/entities/geom"

const (
	// Walkable is the least upward part of the normal of a floor: 45°.
	Walkable = 0.7
	// overclip turns a sliding velocity a hair away from the surface, so that
	// rounding does not turn it back in.
	overclip   = 1.001
	groundSkin = 0.25
)

// run moves a body along the ground, up and down stairs and ramps.
func (b *body) run() {
	b.vel.Z = 0
	if b.vel != (geom.Vec{}) {
		b.slideOrClimb()
		b.vel.Z = 0
	}
	b.grounded = b.settle(StepHeight + groundSkin)
}

// fall moves a body through the air. Half of gravity acts before the move and
// half after, which makes the arc exact.
func (b *body) fall() {
	halfPull := geom.Mul(b.gravity, 0.5)
	from := b.pos
	b.vel.Z -= halfPull
	sinking := b.vel.Z < 0
	b.slideOrClimb()
	// Between slopes too steep to stand on a body comes to rest; let it jump out.
	wedged := sinking && b.vel.Len() < 1 && b.pos.Dist(from) < groundSkin/8
	if b.grounded = sinking && b.settle(groundSkin) || wedged; b.grounded {
		b.vel.Z = 0
	} else {
		b.vel.Z -= halfPull
	}
}

// settle puts the body on a floor within reach below it, if there is one.
func (b *body) settle(reach float64) bool {
	down := b.space.Sweep(b.pos, b.pos.Up(-reach))
	if down.Fraction == 1 || down.Normal.Z < Walkable {
		return false
	}
	b.pos = down.End
	return true
}

// slideOrClimb slides, and if something is in the way tries the same from one
// step higher. Whichever gets further stands, or else whichever is faster: a tick
// may end just as the body meets a stair.
func (b *body) slideOrClimb() {
	b.avoid()
	start, raised := b.pos, *b
	if !b.slide() {
		return
	}
	raised.pos = b.space.Sweep(start, start.Up(StepHeight)).End
	rise := raised.pos.Z - start.Z
	raised.slide()
	const worthwhile = 0.01
	gain := raised.pos.Sub(start).Flat().Len() - b.pos.Sub(start).Flat().Len()
	better := gain > worthwhile || gain >= 0 && raised.vel.Flat().Len() > b.vel.Flat().Len()+1
	if better && raised.settle(rise+groundSkin) {
		*b = raised
	}
}

// slide moves the body for one tick, along whatever it meets, and reports
// whether anything was in its way.
func (b *body) slide() (met bool) {
	var touched [4]geom.Vec
	intended, left, n := b.vel, b.dt, 0
	for range touched {
		trace := b.space.Sweep(b.pos, b.pos.Along(b.vel, left))
		b.pos = trace.End
		if trace.Fraction == 1 {
			return n > 0
		}
		left -= geom.Mul(left, trace.Fraction)
		if b.grounded && trace.Normal.Z >= Walkable {
			// A runner keeps pace up a ramp.
			b.vel.Z = geom.Mul(-b.vel.Flat().Dot(trace.Normal), overclip) / trace.Normal.Z
			continue
		}
		touched[n] = trace.Normal
		if b.grounded && trace.Normal.Flat() != (geom.Vec{}) {
			// To a runner a steep slope is a wall, not a way up.
			touched[n] = trace.Normal.Flat().Unit()
		}
		n++
		// Turning back on itself would make a body shiver in a corner.
		if b.vel = along(b.vel, touched[:n]); b.vel.Dot(intended) <= 0 {
			b.vel = geom.Vec{}
			break
		}
	}
	return true
}

// along is what remains of vel among surfaces: the part along one of them, else
// along the crease of two, else nothing.
func along(vel geom.Vec, normals []geom.Vec) geom.Vec {
	for _, n := range normals {
		if into := vel.Dot(n); into < 0 {
			if v := vel.Along(n, geom.Mul(-into, overclip)); leaves(v, normals) {
				return v
			}
		}
	}
	newest := normals[len(normals)-1]
	for _, n := range normals[:len(normals)-1] {
		crease := n.Cross(newest).Unit()
		if v := crease.Scale(crease.Dot(vel)); v != (geom.Vec{}) && leaves(v, normals) {
			return v.Along(n.Add(newest), geom.Mul(v.Len(), overclip-1))
		}
	}
	return geom.Vec{}
}

func leaves(vel geom.Vec, normals []geom.Vec) bool {
	const tolerance = -1e-6
	for _, n := range normals {
		if vel.Dot(n) < tolerance {
			return false
		}
	}
	return true
}
