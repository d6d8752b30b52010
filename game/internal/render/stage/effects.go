package stage

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
	"github.com/lanfall-game/lanfall/game/internal/scene"
)

// particle is a sprite that flies, slows, falls, and changes size and colour as it fades.
type particle struct {
	lifetime
	pos, vel      geom.Vec
	drag, gravity float64
	size          [2]float64
	colour        [2]geom.Vec
	// cover is how much it hides what is behind. With none, it only adds light.
	cover float64
	// burns makes it shine as well as cover, so that fire keeps its colour against a bright wall.
	burns    bool
	material material.ID
	roll     uint16
}

// beam is a shot's path. A bullet's is a short streak that travels along it.
type beam struct {
	lifetime
	from, to, colour geom.Vec
	bullet           bool
}

// mark is a scorch on a wall.
type mark struct {
	lifetime
	pos, normal geom.Vec
	radius      float64
}

// burst is a flash of light.
type burst struct {
	lifetime
	pos, colour geom.Vec
	radius      float64
}

func flashColour(w entities.Weapon) geom.Vec {
	if w == entities.Precise {
		return geom.V(0.5, 0.9, 1.2)
	}
	return geom.V(1.2, 0.9, 0.5)
}

// scatter is a random vector of up to a length.
func (s *Stage) scatter(length float64) geom.Vec {
	return geom.V(s.random.NormFloat64(), s.random.NormFloat64(), s.random.NormFloat64()).Unit().Scale(length * (0.35 + 0.65*s.random.Float64()))
}

func (s *Stage) anyAngle() uint16 { return uint16(s.random.Uint32()) }

// spray adds copies of a particle that fly apart at up to a speed, and do not all end at once.
func (s *Stage) spray(count int, speed float64, p particle) {
	for range count {
		q := p
		q.vel, q.roll = p.vel.Add(s.scatter(speed)), s.anyAngle()
		q.seconds *= 0.6 + 0.4*s.random.Float64()
		// A head start keeps their first frame from being one blot.
		q.born -= 0.02
		s.particles.add(q)
	}
}

func (s *Stage) sparks(count int, speed float64, pos, vel, colour geom.Vec) {
	s.spray(count, speed, particle{
		lifetime: s.lasting(0.35 + speed/900), pos: pos, vel: vel, drag: 2, gravity: 500,
		size: [2]float64{1.6 + speed/200, 1}, colour: [2]geom.Vec{colour.Lerp(white, 0.5).Scale(1.6), colour}, material: material.Glow,
	})
}

func (s *Stage) dust(count int, pos, vel geom.Vec, size float64) {
	s.spray(count, 4*size, particle{
		lifetime: s.lasting(0.6), pos: pos, vel: vel, drag: 4,
		size: [2]float64{size / 3, size}, colour: [2]geom.Vec{white.Scale(0.62), white.Scale(0.45)}, cover: 0.4, material: material.Puff,
	})
}

// pop is one sprite that swells and fades.
func (s *Stage) pop(id material.ID, pos, colour geom.Vec, radius, seconds float64) {
	s.particles.add(particle{lifetime: s.lasting(seconds), pos: pos, size: [2]float64{radius / 3, radius}, colour: [2]geom.Vec{colour, colour}, material: id, roll: s.anyAngle()})
}

// start begins what an effect shows.
func (s *Stage) start(e *scene.Effect) {
	colour := geom.V(1, 0.3, 0.2)
	if e.Colour.A != 0 {
		colour = vec(e.Colour)
	}
	switch e.Kind {
	case scene.Fire:
		s.actor(e.Player).shot = s.lasting(0.16)
		if e.Own {
			s.gun.fire(s.now)
		}
		s.bursts.add(burst{s.lasting(0.09), e.Pos, flashColour(e.Weapon).Scale(0.35), 200})
	case scene.Tracer:
		s.trace(e)
	case scene.Wound:
		s.actor(e.Player).hurt = s.lasting(0.15)
		if !e.Own {
			s.sparks(7, 170, e.Pos, geom.V(0, 0, 60), colour)
			s.pop(material.Flash, e.Pos.Along(s.Forward, -14), colour.Lerp(white, 0.4), 16, 0.12)
		}
	case scene.Explosion:
		s.explode(e.Pos)
	case scene.Death:
		s.sparks(22, 300, e.Pos, geom.V(0, 0, 140), colour)
		s.pop(material.Ring, e.Pos.Up(8), colour, 60, 0.3)
	case scene.Spawn:
		s.shimmer(e.Pos, geom.V(0.5, 0.85, 1))
	case scene.Teleport:
		s.shimmer(e.Pos, violet)
	case scene.JumpPad:
		s.sparks(12, 120, e.Pos.Up(-20), geom.V(0, 0, 320), padLight)
	case scene.Land:
		s.dust(3, e.Pos.Up(-20), geom.Vec{}, 11)
	case scene.Take:
		s.sparks(10, 110, e.Pos, geom.V(0, 0, 130), itemColour(e.Item))
	}
}

func (s *Stage) shimmer(pos, colour geom.Vec) {
	for i := range 20 {
		around := geom.Facing(uint16(i*25033), 0)
		s.particles.add(particle{
			lifetime: s.lasting(0.7), pos: pos.Up(2.6*float64(i)-24).Along(around, 20), vel: around.Cross(upward).Scale(36).Up(44),
			size: [2]float64{5, 1.5}, colour: [2]geom.Vec{white, colour}, material: material.Glow,
		})
	}
	s.pop(material.Glow, pos.Up(4), colour, 56, 0.3)
	s.bursts.add(burst{s.lasting(0.4), pos, colour.Scale(0.8), 180})
}

// trace shows a shot as coming from the muzzle, although it is judged from the eye.
func (s *Stage) trace(e *scene.Effect) {
	dir := e.End.Sub(e.Pos).Unit()
	from := e.Pos.Along(dir, 30).Along(dir.Cross(upward).Unit(), 4).Up(-10)
	if e.Own {
		from = s.muzzle()
	}
	colour := vec(scene.WeaponColour(e.Weapon))
	length := from.Dist(e.End)
	if e.Weapon == entities.Precise {
		s.beams.add(beam{s.lasting(0.55), from, e.End, colour, false})
		across, up := dir.Cross(upward).Unit(), dir.Cross(upward).Cross(dir).Unit()
		for d := 40.0; d < min(length, 900); d += 18 {
			out := across.Scale(wave(d/110)).Along(up, wave(d/110+0.25))
			s.particles.add(particle{
				lifetime: s.lasting(0.6), pos: from.Lerp(e.End, d/length).Along(out, 3), vel: out.Scale(12),
				size: [2]float64{2.6, 1.4}, colour: [2]geom.Vec{white, colour}, material: material.Glow,
			})
		}
	} else if length > 48 {
		s.beams.add(beam{s.lasting(0.04 + length/7000), from, e.End, colour.Lerp(geom.V(1, 0.9, 0.6), 0.5), true})
	}
	if e.Normal == (geom.Vec{}) {
		return
	}
	at := e.End.Along(e.Normal, 3)
	radius := 2.3
	if e.Weapon == entities.Precise {
		radius = 9
		s.pop(material.Ring, at.Along(e.Normal, 8), colour, 26, 0.3)
	}
	s.marks.add(mark{s.lasting(8), e.End, e.Normal, radius})
	s.sparks(3, 130, at, e.Normal.Scale(110), colour)
	s.dust(1, at, e.Normal.Scale(50), 9)
}

func (s *Stage) explode(pos geom.Vec) {
	// The fireball moves off the nearest wall, which would cut it in half.
	var normal geom.Vec
	nearest := 1.0
	for _, dir := range [...]geom.Vec{{Z: -1}, {Z: 1}, {X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
		if t := s.arena.Ray(pos, pos.Along(dir, 40)); t.Fraction < nearest && !t.Sky {
			nearest, normal = t.Fraction, t.Normal
		}
	}
	if nearest < 1 {
		s.marks.add(mark{s.lasting(12), pos.Along(normal, -40*nearest), normal, 42})
	}
	pos = pos.Along(normal, 22)
	s.spray(3, 170, particle{
		lifetime: s.lasting(1.1), pos: pos, vel: normal.Scale(50), drag: 3, gravity: -60,
		size: [2]float64{14, 60}, colour: [2]geom.Vec{geom.V(0.6, 0.3, 0.14), white.Scale(0.3)}, cover: 0.9, material: material.Puff,
	})
	s.spray(7, 520, particle{
		lifetime: s.lasting(0.5), pos: pos, vel: normal.Scale(60), drag: 7,
		size: [2]float64{26, 50}, colour: [2]geom.Vec{geom.V(1.5, 1.05, 0.35), geom.V(0.8, 0.2, 0.03)}, cover: 0.6, burns: true, material: material.Puff,
	})
	s.pop(material.Flash, pos, geom.V(1.4, 1.2, 0.9), 100, 0.14)
	s.sparks(18, 520, pos, normal.Scale(160), fire)
	s.bursts.add(burst{s.lasting(0.4), pos, fire.Scale(1.1), 300})
}

func (s *Stage) drawMarks() {
	for i := range s.marks.items {
		m := &s.marks.items[i]
		// A mark that would fill the picture is not worth its pixels.
		if spent, ok := m.spent(s.now); ok && m.radius*s.scale(m.pos) > smallestPart/4 && (m.radius < 16 || s.recent(i) || m.radius*s.scale(m.pos) < 0.1) {
			s.Decal(m.pos, m.normal, m.radius, 1+m.radius/8, paint(material.Scorch, geom.Vec{}, 0.8*clamp(4*(1-spent))))
		}
	}
}

// recent reports whether a mark is one of the two newest blasts.
func (s *Stage) recent(index int) bool {
	newer := 0
	for i := range s.marks.items {
		if m := &s.marks.items[i]; m.radius >= 16 && m.born > s.marks.items[index].born {
			newer++
		}
	}
	return newer < 2
}

func (s *Stage) drawParticles() {
	for i := range s.particles.items {
		p := &s.particles.items[i]
		spent, ok := p.spent(s.now)
		if !ok {
			continue
		}
		age := spent * p.seconds
		pos := p.pos.Along(p.vel, age/(1+p.drag*age)).Up(-p.gravity * age * age / 2)
		fade := 1 - spent*spent
		colour := p.colour[0].Lerp(p.colour[1], spent*(2-spent))
		look := shine(p.material, colour.Scale(fade))
		if p.burns {
			look.A = float32(p.cover * fade)
		} else if p.cover > 0 {
			look = paint(p.material, colour, p.cover*(1-spent))
		}
		radius := p.size[0] + (p.size[1]-p.size[0])*spent*(2-spent)
		if p.size[1] < p.size[0] {
			// What dwindles is a spark, which stays a point even close by.
			radius = min(radius, 0.014/s.scale(pos))
		}
		s.addSprite(pos, radius, p.roll, look)
	}
	for i := range s.beams.items {
		b := &s.beams.items[i]
		switch spent, ok := b.spent(s.now); {
		case ok && b.bullet:
			tail := min(0.5, 220/b.from.Dist(b.to))
			s.ribbon(b.from.Lerp(b.to, spent*(1-tail)), b.from.Lerp(b.to, spent*(1-tail)+tail), 0.9, shine(material.Streak, b.colour))
		case ok:
			s.ribbon(b.from, b.to, 3+3*spent, shine(material.Streak, b.colour.Lerp(white, 0.6*(1-spent)).Scale(1.6*(1-spent)*(1-spent))))
		}
	}
	for i := range s.bursts.items {
		b := &s.bursts.items[i]
		if spent, ok := b.spent(s.now); ok {
			s.addFlare(b.pos, b.colour.Scale(1-spent), b.radius)
		}
	}
}
