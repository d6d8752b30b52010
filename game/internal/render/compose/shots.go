package compose

import (
	"math"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
	"github.com/lanfall-game/lanfall/game/internal/render/model"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

// trail is the visible path of a ray.
type trail struct {
	lifetime
	kind             model.Trail
	from, to, colour geom.Vec
	// own is set for the viewer's, whose arc follows the aim between two shots.
	own bool
}

func modelOf(w entities.Weapon) *model.Weapon { return &model.Weapons[w%entities.AllWeapons] }

// startTrail shows a ray as coming from the muzzle, although it is judged from the eye.
func (e *effects) startTrail(shot *scene.Effect) {
	dir := shot.End.Sub(shot.Pos).Unit()
	t := trail{kind: modelOf(shot.Weapon).Trail, to: shot.End, colour: vec(scene.WeaponColour(shot.Weapon)), own: shot.Own}
	t.from = shot.Pos.Along(dir, 30).Along(dir.Cross(upward).Unit(), 4).Up(-10)
	if shot.Own {
		t.from = e.ownMuzzle()
	}
	colour, length, markRadius := t.colour, t.from.Dist(t.to), 3.2
	switch t.kind {
	case model.Bullet:
		if length > 48 {
			t.lifetime, t.colour = e.lasting(0.04+length/7000), colour.Lerp(geom.V(1, 0.9, 0.6), 0.5)
		}
	case model.Rail:
		t.lifetime, markRadius = e.lasting(0.55), 9
		e.spiral(t.from, t.to, colour)
	case model.Arc:
		// It lasts into the next shot, so that the beam has no gaps.
		t.lifetime, markRadius = e.lasting(0.085), 4
		e.lights.add(flash{e.lasting(0.1), t.from.Lerp(t.to, 0.8), colour.Scale(0.35), 170})
	case model.NoTrail:
	}
	e.trails.add(t)
	if shot.Normal == (geom.Vec{}) {
		return
	}
	at := shot.End.Along(shot.Normal, 3)
	e.marks.add(mark{e.lasting(8), shot.End, shot.Normal, markRadius})
	switch t.kind {
	case model.Rail:
		e.pop(material.Ring, at.Along(shot.Normal, 8), colour, 26, 0.3)
	case model.NoTrail:
		e.sparks(12, 260, at, shot.Normal.Scale(120), fire)
	case model.Arc:
		e.sparks(2, 190, at, shot.Normal.Scale(110), colour)
		return
	case model.Bullet:
	}
	e.sparks(3, 130, at, shot.Normal.Scale(110), colour)
	e.dust(1, at, shot.Normal.Scale(50), 9)
}

// spiral winds glowing dots round a line.
func (e *effects) spiral(from, to, colour geom.Vec) {
	dir, length := to.Sub(from).Unit(), from.Dist(to)
	across, up := dir.Cross(upward).Unit(), dir.Cross(upward).Cross(dir).Unit()
	for d := 40.0; d < min(length, 900); d += 18 {
		out := across.Scale(wave(d/110)).Along(up, wave(d/110+0.25))
		e.particles.add(particle{
			lifetime: e.lasting(0.6), pos: from.Lerp(to, d/length).Along(out, 3), vel: out.Scale(12),
			size: [2]float64{2.6, 1.4}, colour: [2]geom.Vec{white, colour}, material: material.Glow,
		})
	}
}

func (e *effects) drawTrails() {
	for i := range e.trails.items {
		t := &e.trails.items[i]
		spent, ok := t.spent(e.now)
		if !ok {
			continue
		}
		switch t.kind {
		case model.Bullet:
			tail := min(0.5, 220/t.from.Dist(t.to))
			e.ribbon(t.from.Lerp(t.to, spent*(1-tail)), t.from.Lerp(t.to, spent*(1-tail)+tail), 0.9, shine(material.Streak, t.colour))
		case model.Rail:
			e.ribbon(t.from, t.to, 3+3*spent, shine(material.Streak, t.colour.Lerp(white, 0.6*(1-spent)).Scale(1.6*(1-spent)*(1-spent))))
		case model.Arc:
			e.drawArc(t, i)
		case model.NoTrail:
		}
	}
}

// drawArc is a steady core with a jagged strand that dances round it.
func (e *effects) drawArc(t *trail, strand int) {
	from, to := t.from, t.to
	if t.own {
		from, to = e.ownMuzzle(), e.Eye.Along(e.Forward, t.to.Dist(e.Eye))
	}
	// It covers as well as shines, so that it keeps its colour against a bright sky.
	look := shine(material.Streak, t.colour.Scale(1.1))
	look.A = 0.55
	e.ribbon(from, to, 2.4, look)
	if e.calm {
		return
	}
	const joints = 7
	dir, last := to.Sub(from).Unit(), from
	across := dir.Cross(upward).Unit()
	phase := math.Floor(e.now*40)*0.377 + float64(strand)*0.29
	for k := 1.0; k <= joints; k++ {
		sway := 0.018 * from.Dist(to) * wave(k/joints/2)
		next := from.Lerp(to, k/joints).Along(across, sway*wave(phase+k*0.61)).Along(across.Cross(dir), sway*wave(2*phase+k*0.43))
		e.ribbon(last, next, 0.9, shine(material.Streak, t.colour.Lerp(white, 0.7).Scale(1.4)))
		last = next
	}
	e.addHalo(to, 13, shine(material.Glow, t.colour.Lerp(white, 0.3)))
}

// drawProjectile draws a rocket or a grenade, and leaves its smoke.
func (e *effects) drawProjectile(r scene.Rocket) {
	m, tint := modelOf(r.Weapon), vec(scene.WeaponColour(r.Weapon))
	if m.Projectile == nil {
		m, tint = modelOf(entities.Rocket), vec(scene.WeaponColour(entities.Rocket))
	}
	dir, moving := r.Vel.Unit(), r.Vel != geom.Vec{}
	smoke := particle{size: [2]float64{4, 13}, colour: [2]geom.Vec{geom.V(1, 0.8, 0.6), geom.V(0.4, 0.4, 0.45)}, cover: 0.5, material: material.Puff}
	if m.Thrust {
		e.addFlare(r.Pos, fire.Scale(0.9), 190)
	} else {
		smoke.size, smoke.colour[0] = [2]float64{2, 6}, tint
		e.addFlare(r.Pos, tint.Scale(0.4), 110)
	}
	// Puffs leave at fixed times, so that a trail is the same at any frame rate.
	const interval = 1.0 / 50
	for t := math.Floor(e.now/interval) * interval; moving && t > e.now-e.elapsed; t -= interval {
		smoke.lifetime, smoke.pos = lifetime{t, 0.55}, r.Pos.Along(r.Vel, t-e.now).Along(dir, -10)
		smoke.vel, smoke.roll = e.scatter(10).Up(10), e.anyAngle()
		e.particles.add(smoke)
	}
	if !e.Sees(r.Pos, 24) || r.Pos.Dist(e.Eye) < 24 {
		return
	}
	yaw, pitch := geom.Aim(dir)
	pose := model.At(r.Pos).Yaw(geom.Radians(yaw))
	switch {
	case m.Thrust:
		pose = pose.Pitch(geom.Radians(uint16(pitch))).Roll(9 * e.now)
		e.addSprite(r.Pos.Along(dir, -9), 20, 0, shine(material.Glow, fire))
		e.addSprite(r.Pos.Along(dir, -8), 9, uint16(int64(e.now*400000)), shine(material.Flash, geom.V(1, 0.9, 0.6)))
	case moving:
		pose = pose.Pitch(-11 * e.now)
		fallthrough
	default:
		pose.Origin = pose.Origin.Up(3)
		e.addHalo(pose.Origin, 15, shine(material.Glow, tint.Scale(0.55+0.35*wave(5*e.now))))
	}
	e.put(m.Projectile, pose, tint)
	e.finish(pose.Origin, 10, e.lightAt(r.Pos.Up(8)))
}
