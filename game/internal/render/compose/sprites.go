package compose

import (
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/frame"
)

const (
	// spriteBudget is how many times over sprites may cover the picture. Without
	// a graphics card each layer costs as much as the whole level does.
	spriteBudget = 0.6
	// largestSprite is the greatest radius, as a share of the picture's height.
	largestSprite = 0.3
)

// sprite is a round picture that faces the eye.
type sprite struct {
	pos            geom.Vec
	radius, pixels float64
	roll           uint16
	paint          frame.Paint
}

// addSprite queues a sprite. One that the eye is almost inside fades away.
func (c *canvas) addSprite(pos geom.Vec, radius float64, roll uint16, p frame.Paint) {
	depth := c.Depth(pos)
	if depth < 6 || radius*c.Focal < 0.5*depth || !c.Sees(pos, radius) {
		return
	}
	if fade := float32((depth - 6) / (radius + 8)); fade < 1 {
		p = frame.Paint{Cell: p.Cell, R: p.R * fade, G: p.G * fade, B: p.B * fade, A: p.A * fade}
	}
	c.sprites = append(c.sprites, sprite{pos, radius, radius * c.Focal / depth, roll, p})
}

// addHalo queues a sprite a little nearer than pos, clear of the wall or body there.
func (c *canvas) addHalo(pos geom.Vec, radius float64, p frame.Paint) {
	toEye := c.Eye.Sub(pos)
	share := min(0.6*radius/(toEye.Len()+1), 0.5)
	c.addSprite(pos.Along(toEye, share), radius*(1-share), 0, p)
}

// drawSprites shrinks the largest sprites until all fit the budget, and places them.
func (c *canvas) drawSprites() {
	limit := largestSprite * c.Height
	for ; limit > 4; limit *= 0.94 {
		area := 0.0
		for i := range c.sprites {
			r := c.sprites[i].pixels
			if r > limit {
				r = limit
			}
			area += math.Pi * r * r
		}
		if area <= spriteBudget*c.Width*c.Height {
			break
		}
	}
	for i := range c.sprites {
		sp := &c.sprites[i]
		radius := sp.radius * min(1, limit/sp.pixels)
		c.Open()
		c.disc(sp.pos, c.Right, c.Up, radius, sp.roll, sp.paint)
		c.Place(sp.pos)
	}
}

// outlines go round a sprite's picture: a square, and an octagon that saves a fifth of its pixels.
var outlines = [2][][2]float64{
	{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}},
	{{-0.4, -0.96}, {0.4, -0.96}, {0.96, -0.4}, {0.96, 0.4}, {0.4, 0.96}, {-0.4, 0.96}, {-0.96, 0.4}, {-0.96, -0.4}},
}

// disc adds a round picture in the plane of two directions to the open body.
func (c *canvas) disc(pos, across, up geom.Vec, radius float64, roll uint16, p frame.Paint) {
	outline := outlines[0]
	if radius*c.scale(pos) > 0.03 {
		outline = outlines[1]
	}
	sin, cos := radius*geom.Sin(roll), radius*geom.Cos(roll)
	across, up = across.Scale(cos).Along(up, sin), up.Scale(cos).Along(across, -sin)
	var points [8]frame.Point
	for i, at := range outline {
		points[i] = frame.Point{Pos: pos.Along(across, at[0]).Along(up, at[1]), U: float32(at[0]+1) / 2, V: float32(at[1]+1) / 2}
	}
	c.Add(p, geom.Vec{}, points[:len(outline)]...)
}

// hoop places a level disc.
func (c *canvas) hoop(pos geom.Vec, radius float64, p frame.Paint) {
	c.Open()
	c.disc(pos, geom.V(1, 0, 0), geom.V(0, 1, 0), radius, 0, p)
	c.Place(pos)
}

// ribbon places a strip between two points that turns its face to the eye. At
// each end it is at least a pixel wide, and never broad.
func (c *canvas) ribbon(from, to geom.Vec, width float64, p frame.Paint) {
	centre, radius := from.Lerp(to, 0.5), from.Dist(to)/2+4*width
	if !c.Sees(centre, radius) {
		return
	}
	across := to.Sub(from).Cross(c.Eye.Sub(from)).Unit()
	side := func(p geom.Vec) geom.Vec {
		pixel := p.Dist(c.Eye) / c.Focal
		return across.Scale(min(max(width, 1.2*pixel), 0.03*c.Height*pixel))
	}
	a, b := side(from), side(to)
	c.Open()
	c.Add(p, geom.Vec{}, frame.Point{Pos: from.Sub(a), U: 0.15}, frame.Point{Pos: to.Sub(b), U: 0.85},
		frame.Point{Pos: to.Add(b), U: 0.85, V: 1}, frame.Point{Pos: from.Add(a), U: 0.15, V: 1})
	c.Place(centre)
}

// Flare is a moving light. It casts no shadows.
type Flare struct {
	Pos, Colour geom.Vec
	Radius      float64
	weight      float64
}

// addFlare keeps a light if it is among those that matter most to the picture.
func (c *canvas) addFlare(pos, colour geom.Vec, radius float64) {
	f := Flare{pos, colour, radius, colour.Len() * radius / (radius + pos.Dist(c.Eye))}
	if f.weight <= c.Flares[len(c.Flares)-1].weight || !c.Sees(pos, radius/2) {
		return
	}
	for i := range c.Flares {
		if f.weight > c.Flares[i].weight {
			c.Flares[i], f = f, c.Flares[i]
		}
	}
}

// Bright reports whether the light would be missed if it were left out, as a
// blast's would and a muzzle flash's would not.
func (f Flare) Bright() bool { return f.weight > 0.25 && f.Colour.X > 0.45 }
