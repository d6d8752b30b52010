package compose

import (
	"math/rand/v2"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/frame"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

// effects draws what shots, blasts and deaths leave behind. Each kind has a
// fixed number of places, and the oldest gives way.
type effects struct {
	*canvas
	random    *rand.Rand
	particles ring[particle]
	trails    ring[trail]
	marks     ring[mark]
	lights    ring[flash]
	pieces    ring[piece]
}

func newEffects(c *canvas) effects {
	return effects{
		canvas: c, random: rand.New(rand.NewPCG(1, 2)), particles: newRing[particle](1024),
		trails: newRing[trail](192), marks: newRing[mark](64), lights: newRing[flash](32), pieces: newRing[piece](maxPieces),
	}
}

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

// mark is a scorch on a wall.
type mark struct {
	lifetime
	pos, normal geom.Vec
	radius      float64
}

// paint is a stain through which the wall still shows. It begins as embers, and fades all along.
func (m *mark) paint(spent float64) frame.Paint {
	soot, heat := geom.V(0.09, 0.06, 0.045), clamp(1-spent*m.seconds/0.9)
	return paint(material.Scorch, soot.Along(fire, 1.6*heat*heat), 0.66*(1-spent*spent))
}

// flash is a light that fades.
type flash struct {
	lifetime
	pos, colour geom.Vec
	radius      float64
}

// scatter is a random vector of up to a length.
func (e *effects) scatter(length float64) geom.Vec {
	return geom.V(e.random.NormFloat64(), e.random.NormFloat64(), e.random.NormFloat64()).Unit().Scale(length * (0.35 + 0.65*e.random.Float64()))
}

func (e *effects) anyAngle() uint16 { return uint16(e.random.Uint32()) }

// spray adds copies of a particle that fly apart at up to a speed, and do not all end at once.
func (e *effects) spray(count int, speed float64, p particle) {
	for range count {
		q := p
		q.vel, q.roll = p.vel.Add(e.scatter(speed)), e.anyAngle()
		q.seconds *= 0.6 + 0.4*e.random.Float64()
		// A head start keeps their first frame from being one blot.
		q.born -= 0.02
		e.particles.add(q)
	}
}

func (e *effects) sparks(count int, speed float64, pos, vel, colour geom.Vec) {
	e.spray(count, speed, particle{
		lifetime: e.lasting(0.35 + speed/900), pos: pos, vel: vel, drag: 2, gravity: 500,
		size: [2]float64{1.6 + speed/200, 1}, colour: [2]geom.Vec{colour.Lerp(white, 0.5).Scale(1.6), colour}, material: material.Glow,
	})
}

func (e *effects) dust(count int, pos, vel geom.Vec, size float64) {
	e.spray(count, 4*size, particle{
		lifetime: e.lasting(0.6), pos: pos, vel: vel, drag: 4,
		size: [2]float64{size / 3, size}, colour: [2]geom.Vec{white.Scale(0.62), white.Scale(0.45)}, cover: 0.4, material: material.Puff,
	})
}

// pop is one sprite that swells and fades.
func (e *effects) pop(id material.ID, pos, colour geom.Vec, radius, seconds float64) {
	if e.calm && id == material.Flash {
		return
	}
	e.particles.add(particle{lifetime: e.lasting(seconds), pos: pos, size: [2]float64{radius / 3, radius}, colour: [2]geom.Vec{colour, colour}, material: id, roll: e.anyAngle()})
}

// effectColour is that of the player whom an effect is about.
func effectColour(effect *scene.Effect) geom.Vec {
	if effect.Colour.A == 0 {
		return geom.V(1, 0.3, 0.2)
	}
	return vec(effect.Colour)
}

// start begins what an effect shows.
func (e *effects) start(effect *scene.Effect) {
	pos, colour := effect.Pos, effectColour(effect)
	switch effect.Kind {
	case scene.Fire:
		e.lights.add(flash{e.lasting(0.09), pos, modelOf(effect.Weapon).Flash.Scale(0.35), 200})
	case scene.Tracer:
		e.startTrail(effect)
	case scene.Wound:
		if !effect.Own {
			e.sparks(7, 170, pos, geom.V(0, 0, 60), colour)
			e.pop(material.Flash, pos.Along(e.Forward, -14), colour.Lerp(white, 0.15), 14, 0.12)
		}
	case scene.Explosion:
		e.explode(pos)
	case scene.Bounce:
		e.sparks(3, 110, pos, geom.V(0, 0, 40), fire)
	case scene.Death:
		e.sparks(22, 300, pos, geom.V(0, 0, 140), colour)
		e.pop(material.Ring, pos.Up(8), colour, 60, 0.3)
	case scene.Spawn:
		e.shimmer(pos, geom.V(0.5, 0.85, 1))
	case scene.Teleport:
		e.shimmer(pos, violet)
	case scene.JumpPad:
		e.sparks(12, 120, pos.Up(-20), geom.V(0, 0, 320), padLight)
	case scene.Land:
		e.dust(3, pos.Up(-20), geom.Vec{}, 11)
	case scene.Take:
		e.sparks(10, 110, pos, geom.V(0, 0, 130), itemColour(effect.Item))
	}
}

func (e *effects) shimmer(pos, colour geom.Vec) {
	for i := range 20 {
		around := geom.Facing(uint16(i*25033), 0)
		e.particles.add(particle{
			lifetime: e.lasting(0.7), pos: pos.Up(2.6*float64(i)-24).Along(around, 20), vel: around.Cross(upward).Scale(36).Up(44),
			size: [2]float64{5, 1.5}, colour: [2]geom.Vec{white, colour}, material: material.Glow,
		})
	}
	e.pop(material.Glow, pos.Up(4), colour, 56, 0.3)
	e.lights.add(flash{e.lasting(0.4), pos, colour.Scale(0.8), 180})
}

func (e *effects) explode(pos geom.Vec) {
	// The fireball moves off the nearest wall, which would cut it in half.
	var normal geom.Vec
	nearest := 1.0
	for _, dir := range [...]geom.Vec{{Z: -1}, {Z: 1}, {X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
		if t := e.arena.Ray(pos, pos.Along(dir, 40)); t.Fraction < nearest && !t.Sky {
			nearest, normal = t.Fraction, t.Normal
		}
	}
	if nearest < 1 {
		e.marks.add(mark{e.lasting(12), pos.Along(normal, -40*nearest), normal, 50})
	}
	pos = pos.Along(normal, 22)
	e.spray(3, 170, particle{
		lifetime: e.lasting(1.1), pos: pos, vel: normal.Scale(50), drag: 3, gravity: -60,
		size: [2]float64{14, 60}, colour: [2]geom.Vec{geom.V(0.6, 0.3, 0.14), white.Scale(0.3)}, cover: 0.9, material: material.Puff,
	})
	heat := geom.V(1.5, 1.05, 0.35)
	if e.calm {
		heat = geom.V(0.7, 0.3, 0.08)
	}
	e.spray(7, 520, particle{
		lifetime: e.lasting(0.5), pos: pos, vel: normal.Scale(60), drag: 7,
		size: [2]float64{26, 50}, colour: [2]geom.Vec{heat, geom.V(0.8, 0.2, 0.03)}, cover: 0.6, burns: true, material: material.Puff,
	})
	e.pop(material.Flash, pos, geom.V(1.4, 1.2, 0.9), 100, 0.14)
	e.sparks(18, 520, pos, normal.Scale(160), fire)
	e.lights.add(flash{e.lasting(0.4), pos, fire.Scale(1.1), 300})
}

func (e *effects) drawMarks() {
	for i := range e.marks.items {
		m := &e.marks.items[i]
		// A mark that would fill the picture is not worth its pixels.
		if spent, ok := m.spent(e.now); ok && m.radius*e.scale(m.pos) > smallestPart/4 && (m.radius < 16 || e.recent(i) || m.radius*e.scale(m.pos) < 0.1) {
			e.Decal(m.pos, m.normal, m.radius, 1+m.radius/8, m.paint(spent))
		}
	}
}

// recent reports whether a mark is one of the two newest blasts.
func (e *effects) recent(index int) bool {
	newer := 0
	for i := range e.marks.items {
		if m := &e.marks.items[i]; m.radius >= 16 && m.born > e.marks.items[index].born {
			newer++
		}
	}
	return newer < 2
}

func (e *effects) drawParticles() {
	for i := range e.particles.items {
		p := &e.particles.items[i]
		spent, ok := p.spent(e.now)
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
			radius = min(radius, 0.014/e.scale(pos))
		}
		e.addSprite(pos, radius, p.roll, look)
	}
}

func (e *effects) draw() {
	e.drawPieces()
	e.drawParticles()
	e.drawTrails()
	if e.calm {
		return
	}
	for i := range e.lights.items {
		b := &e.lights.items[i]
		if spent, ok := b.spent(e.now); ok {
			e.addFlare(b.pos, b.colour.Scale(1-spent), b.radius)
		}
	}
}
