package arena

import (
	"math"
	"strings"

	"github.com/lanfall-game/lanfall/entities/geom"
)

// Light is a lamp. Its colour is red, green and blue from 0 to 1.
type Light struct {
	Pos, Colour geom.Vec
	// Strength is 1 for Quake's usual light of 300. It fades to nothing at Radius.
	Strength, Radius float64
	// Flame is set for torches, which are seen as well as giving light.
	Flame bool
}

// Sky is the weather. Colours are red, green and blue, and 1 is full brightness.
type Sky struct {
	// ToSun is a unit vector.
	ToSun, Sun      geom.Vec
	Zenith, Horizon geom.Vec
	// Shade is the light from the open sky, and Ambient that which is everywhere.
	Shade, Ambient geom.Vec
	// Fog is the share of a surface's colour that 1,000 units of air replace.
	Fog       float64
	FogColour geom.Vec
	// Stars is their brightness.
	Stars float64
	// Depths, unless it is black, puts a sea of clouds in place of the land, and glows through them.
	Depths geom.Vec
}

var skies = map[string]Sky{
	"dusk": defaultSky,
	"day": {
		ToSun: geom.V(0.12, -0.62, 0.77).Unit(), Sun: geom.V(0.72, 0.60, 0.38),
		Zenith: geom.V(0.13, 0.34, 0.70), Horizon: geom.V(0.80, 0.84, 0.86),
		Shade: geom.V(0.30, 0.38, 0.52), Ambient: geom.V(0.32, 0.29, 0.29),
		Fog: 0.06, FogColour: geom.V(0.72, 0.76, 0.82),
	},
	"night": {
		ToSun: geom.V(-0.3, 0.35, 0.89).Unit(), Sun: geom.V(0.36, 0.48, 0.70),
		Zenith: geom.V(0.02, 0.03, 0.10), Horizon: geom.V(0.08, 0.20, 0.30),
		Shade: geom.V(0.16, 0.22, 0.36), Ambient: geom.V(0.30, 0.32, 0.38),
		Fog: 0.10, FogColour: geom.V(0.06, 0.11, 0.15), Stars: 1,
	},
	"heights": {
		ToSun: geom.V(-0.3, 0.35, 0.89).Unit(), Sun: geom.V(0.36, 0.48, 0.70),
		Zenith: geom.V(0.02, 0.03, 0.12), Horizon: geom.V(0.22, 0.25, 0.48),
		Shade: geom.V(0.20, 0.24, 0.40), Ambient: geom.V(0.33, 0.32, 0.40),
		Fog: 0.08, FogColour: geom.V(0.20, 0.22, 0.42), Stars: 1, Depths: geom.V(1, 0.42, 0.22),
	},
}

var defaultSky = Sky{
	ToSun: geom.V(-0.52, -0.60, 0.61).Unit(), Sun: geom.V(1.10, 0.70, 0.38),
	Zenith: geom.V(0.15, 0.14, 0.38), Horizon: geom.V(1.00, 0.56, 0.36),
	Shade: geom.V(0.26, 0.36, 0.58), Ambient: geom.V(0.31, 0.30, 0.35),
	Fog: 0.07, FogColour: geom.V(0.52, 0.36, 0.42), Stars: 0.5,
}

// readSky takes the weather from the worldspawn.
func (l *loader) readSky(e *entity) {
	if name := strings.ToLower(e.Keys["_weather"]); name != "" {
		if sky, ok := skies[name]; ok {
			l.Sky = sky
		} else {
			l.warnf(e.Line, `ignored "_weather" %.32q: it should be dusk, day, night or heights`, name)
		}
	}
	for _, key := range []string{"_sun_mangle", "_sunlight_mangle"} {
		if v, ok := l.vector(e, key); ok {
			l.Sky.ToSun = geom.Facing(degrees(v.X), int16(degrees(v.Y))).Scale(-1)
		}
	}
	if colour, ok := l.colour(e, "_sunlight_color"); ok {
		l.Sky.Sun = colour
	}
	least := min(l.number(e, "_minlight", l.number(e, "light", 0))/128, 1)
	l.Sky.Ambient = l.Sky.Ambient.Max(geom.V(least, least, least))
}

// colour reads a key whose parts run to 1 or to 255.
func (l *loader) colour(e *entity, key string) (geom.Vec, bool) {
	c, ok := l.vector(e, key)
	c = c.Max(geom.Vec{})
	if brightest := max(c.X, c.Y, c.Z); brightest > 1 {
		c = c.Scale(1 / max(brightest, 255))
	}
	return c, ok
}

func (l *loader) addLight(e *entity) {
	pos, ok := l.origin(e)
	if !ok {
		return
	}
	light := Light{Pos: pos, Colour: geom.V(1, 0.92, 0.80)}
	if strings.Contains(e.class, "torch") || strings.Contains(e.class, "flame") {
		light.Flame, light.Colour = true, geom.V(1, 0.62, 0.28)
	}
	level := l.number(e, "light", l.number(e, "_light", 300))
	// Half-Life's editors write the colour and then the level in one key.
	if strings.Count(e.Keys["_light"], " ") == 3 {
		if n := l.numbers(e, "_light", 3); len(n) == 4 {
			light.Colour, _ = l.colour(e, "_light")
			level = n[3]
		}
	}
	for _, key := range []string{"color", "_color"} {
		if colour, ok := l.colour(e, key); ok {
			light.Colour = colour
		}
	}
	if level <= 0 {
		l.ignored["lights that darken"]++
		return
	}
	light.Strength = min(math.Sqrt(level/300), 2)
	light.Radius = max(16, min(1.25*level/max(l.number(e, "wait", 1), 0.1), 1536))
	l.Lights = appendUpTo(l, l.Lights, light, maxLights, "lights")
}
