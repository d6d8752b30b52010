package light

import (
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/arena/boxtree"
	"github.com/lanfall-game/lanfall/game/internal/render/level"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
)

const (
	// far is further than any arena is wide.
	far = 4 * arena.MaxExtent
	// maxGlows bounds the lamps that stand in for glowing surfaces.
	maxGlows = 16384
	// maxShadows is how many lamps cast shadows at one point. Any more are left out.
	maxShadows = 48
)

// sources is everything that gives light.
type sources struct {
	arena *arena.Arena
	lamps []arena.Light
	index *boxtree.Tree
	// ambient is the arena's, or more in a map that has no light of its own.
	ambient geom.Vec
}

func newSources(a *arena.Arena, surfaces []level.Surface) *sources {
	s := &sources{arena: a, lamps: slices.Concat(a.Lights, glows(surfaces)), ambient: a.Sky.Ambient}
	// Maps of Quake 2 and 3 count on bright light textures and on light that bounces.
	if a.Game != arena.Quake1 {
		s.ambient = s.ambient.Max(geom.V(0.48, 0.46, 0.48))
		for i := len(a.Lights); i < len(s.lamps); i++ {
			s.lamps[i].Strength, s.lamps[i].Radius = 1.8*s.lamps[i].Strength, 1.7*s.lamps[i].Radius
		}
	}
	s.index = boxtree.New(s.lamps, func(l *arena.Light) geom.Box { return geom.Box{Min: l.Pos, Max: l.Pos}.Grow(l.Radius) })
	if len(a.Lights) == 0 && !s.daylit() {
		s.ambient = s.ambient.Max(geom.V(0.8, 0.78, 0.75))
	}
	return s
}

// daylit reports whether most spawns are under the open sky.
func (s *sources) daylit() bool {
	open := 0
	for _, spawn := range s.arena.Spawns {
		if s.open(spawn.Pos, geom.V(0, 0, 1)) {
			open++
		}
	}
	return 2*open > len(s.arena.Spawns)
}

// glows puts lamps in front of the surfaces that shine, one to a patch of space.
func glows(surfaces []level.Surface) (lamps []arena.Light) {
	const patch = 96
	taken := map[[7]int]bool{}
	for _, s := range surfaces {
		shine := material.Get(s.Material).Shine
		if shine == (geom.Vec{}) {
			continue
		}
		c := chart{plane: s.Plane}
		c.u, c.v = s.Plane.Tangents()
		flat := s.Polygon[:0:0]
		for _, p := range s.Polygon {
			flat = append(flat, c.flatten(p))
		}
		box := flat.Bounds()
		size := box.Max.Sub(box.Min)
		across, down := math.Ceil(size.X/patch), math.Ceil(size.Y/patch)
		// Brightness grows more slowly than area, so that a thin strip still lights its surroundings.
		breadth := math.Sqrt(min(size.X, size.Y, patch) / patch)
		for i := 0.0; i < across*down && i < 1024 && len(lamps) < maxGlows; i++ {
			on, _ := nearest(flat, box.Min.Add(geom.V((math.Mod(i, across)+0.5)*size.X/across, (math.Floor(i/across)+0.5)*size.Y/down, 0)))
			pos := c.raise(on).Along(s.Plane.Normal, 14+18*breadth)
			key := [7]int{int(s.Material)}
			for axis, p := range [...][2]float64{{pos.X, s.Plane.Normal.X}, {pos.Y, s.Plane.Normal.Y}, {pos.Z, s.Plane.Normal.Z}} {
				key[1+axis], key[4+axis] = int(math.Floor(p[0]/(patch*2/3))), int(p[1]*1.1)
			}
			if !taken[key] {
				taken[key] = true
				lamps = append(lamps, arena.Light{Pos: pos, Colour: shine, Strength: 0.2 + 0.4*breadth, Radius: 110 + 150*breadth})
			}
		}
	}
	return lamps
}

// open reports whether the sky can be seen from p in a direction.
func (s *sources) open(p, dir geom.Vec) bool {
	t := s.arena.Ray(p, p.Along(dir, far))
	return t.Fraction == 1 || t.Sky
}

// lamp is one that may reach a chart, and the brush that last shadowed it.
type lamp struct {
	*arena.Light
	hint int32
}

// lamplight is what the lamps give a surface at p. With a zero normal, it is
// what they give a body.
func (s *sources) lamplight(lamps []lamp, p, normal geom.Vec) (sum geom.Vec) {
	shadows := 0
	for i := range lamps {
		l := &lamps[i]
		to := l.Pos.Sub(p)
		square := to.Dot(to)
		if square >= l.Radius*l.Radius {
			continue
		}
		dist := math.Sqrt(square) + 1e-6
		fade := 1 - dist/l.Radius
		// Half of the light ignores the angle, as in Quake, whose maps count on it.
		power := l.Strength * fade * (0.4 + 0.6*fade) * (0.55 + 0.55*to.Dot(normal)/dist)
		if power < 0.004 {
			continue
		}
		if shadows++; shadows > maxShadows {
			break
		}
		// Stopping short lets a lamp that is sunk a little into a wall shine.
		if !s.arena.Blocked(p, p.Along(to, max(0, 1-4/dist)), &l.hint) {
			sum = sum.Along(l.Colour, power)
		}
	}
	// Many lamps together saturate gently, and keep their colour.
	return sum.Scale(1.35 / (1 + 0.5*max(sum.X, sum.Y, sum.Z)))
}

// sunlight is what the sun gives a surface that nothing shades.
func (s *sources) sunlight(normal geom.Vec) geom.Vec {
	return s.arena.Sky.Sun.Scale(math.Sqrt(max(0, normal.Dot(s.arena.Sky.ToSun))))
}

// skylight is the soft light on a surface at p: from the open sky, from sunlit
// walls, and the ambient light, which corners get less of. The rays spiral
// over the hemisphere, starting at the angle turn.
func (s *sources) skylight(c *chart, p geom.Vec, rays int, turn uint16) geom.Vec {
	const goldenAngle, cornerSize, reflected = 25033, 80, 0.42
	sky := &s.arena.Sky
	// Light varies with direction, so that adjoining walls can be told apart even in the shade.
	ambient := s.ambient.Scale(1.15 + c.normalAt(p).Dot(geom.V(0.11, 0.05, 0.15)))
	var sum geom.Vec
	var hint int32
	for i := range rays {
		out := (float64(i) + 0.5) / float64(rays)
		angle := turn + uint16(i*goldenAngle)
		dir := c.plane.Normal.Scale(math.Sqrt(1-out)).Along(c.u, math.Sqrt(out)*geom.Cos(angle)).Along(c.v, math.Sqrt(out)*geom.Sin(angle))
		t := s.arena.Ray(p, p.Along(dir, far))
		if t.Fraction == 1 || t.Sky {
			sum = sum.Add(ambient).Add(sky.Shade)
			continue
		}
		sum = sum.Along(ambient, min(0.25+0.75*t.Fraction*far/cornerSize, 1))
		if t.Normal.Dot(sky.ToSun) > 0 && !s.arena.Blocked(t.End, t.End.Along(sky.ToSun, far), &hint) {
			sum = sum.Along(s.sunlight(t.Normal), reflected*0.6).Along(sky.Shade, reflected)
		}
	}
	return sum.Scale(1 / float64(rays))
}

// Probe is the light on a body.
type Probe struct {
	// Soft comes from all around, mostly from above, and Sun from the sun's direction.
	Soft, Sun geom.Vec
}

// Probe measures the light at a point in the air.
func (m *Map) Probe(p geom.Vec) Probe {
	var found [64]int
	var room [64]lamp
	lamps := room[:0]
	for _, i := range m.index.Touching(found[:0], geom.Box{Min: p, Max: p}) {
		lamps = append(lamps, lamp{Light: &m.lamps[i]})
	}
	probe := Probe{Soft: m.ambient.Add(m.lamplight(lamps, p, geom.Vec{}))}
	if m.open(p, geom.V(0, 0, 1)) {
		probe.Soft = probe.Soft.Add(m.arena.Sky.Shade)
	}
	if m.open(p, m.arena.Sky.ToSun) {
		probe.Sun = m.arena.Sky.Sun
	}
	return probe
}
