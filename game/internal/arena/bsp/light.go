package bsp

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
)

// maxLamps is within the limit on an arena's lights.
const maxLamps = 4096

// lightGrid is where the points of a file's light are.
type lightGrid struct {
	first, step geom.Vec
	size        [3]int
}

// grid lays the points over the world as the compiler did, and fails if their number is another.
func (d *decompiler) grid(world map[string]string) (g lightGrid, ok bool) {
	if g.step, ok = vectorKey(world, "gridsize"); !ok || min(g.step.X, g.step.Y, g.step.Z) < 1 {
		g.step = geom.V(64, 64, 128)
	}
	low, high := d.models[0].Min.vec(), d.models[0].Max.vec()
	total := 1.0
	axis := func(i int, low, high, step float64) (first float64) {
		count := max(0, math.Floor(high/step)-math.Ceil(low/step)+1)
		g.size[i], total = int(min(count, 1<<24)), total*count
		return step * math.Ceil(low/step)
	}
	g.first = geom.V(axis(0, low.X, high.X, g.step.X), axis(1, low.Y, high.Y, g.step.Y), axis(2, low.Z, high.Z, g.step.Z))
	return g, total > 0 && total == float64(len(d.light))
}

func (g *lightGrid) at(i int) geom.Vec {
	x, y, z := i%g.size[0], i/g.size[0]%g.size[1], i/g.size[0]/g.size[1]
	return g.first.Add(geom.V(float64(x)*g.step.X, float64(y)*g.step.Y, float64(z)*g.step.Z))
}

// colour is the light on a body at the point. It is black inside a wall.
func (r lightRecord) colour() geom.Vec {
	channel := func(i int) float64 { return (float64(r.Ambient[i]) + float64(r.Directed[i])) / 255 }
	return geom.V(channel(0), channel(1), channel(2))
}

func brightness(colour geom.Vec) float64 { return max(colour.X, colour.Y, colour.Z) }

// lamps stand for the map's lights and shining textures, which the compiler has
// turned into a grid. Each block of space gets one, at its brightest point.
func (d *decompiler) lamps(world map[string]string) (lamps []mapfile.Entity) {
	const tooDim = 0.12
	g, ok := d.grid(world)
	if !ok {
		return nil
	}
	for block := 256.0; ; block *= 2 {
		brightest := map[geom.Vec]int{}
		for i := 0; i < len(d.light) && len(brightest) <= maxLamps; i++ {
			at, level := g.at(i).Scale(1/block), brightness(d.light[i].colour())
			if level < tooDim {
				continue
			}
			at = geom.V(math.Floor(at.X), math.Floor(at.Y), math.Floor(at.Z))
			if best, found := brightest[at]; !found || level > brightness(d.light[best].colour()) {
				brightest[at] = i
			}
		}
		if len(brightest) > maxLamps {
			continue
		}
		for _, i := range slices.Sorted(maps.Values(brightest)) {
			lamps = append(lamps, lamp(g.at(i), d.light[i].colour(), 1.4*block))
		}
		return lamps
	}
}

func lamp(pos, colour geom.Vec, reach float64) mapfile.Entity {
	// A light's strength is the root of its level, and "wait" shortens its reach.
	strength := min(0.25+0.8*brightness(colour), 1.2)
	level := 300 * strength * strength
	hue := colour.Scale(1 / brightness(colour))
	return mapfile.Entity{Keys: map[string]string{
		"classname": "light", "origin": fmt.Sprintf("%.0f %.0f %.0f", pos.X, pos.Y, pos.Z),
		"light": fmt.Sprintf("%.0f", level), "wait": fmt.Sprintf("%.2f", 1.25*level/reach),
		"_color": fmt.Sprintf("%.2f %.2f %.2f", hue.X, hue.Y, hue.Z),
	}}
}

// writeWeather chooses the weather by the name of the sky, and takes the sun from its script.
func (d *decompiler) writeWeather(world map[string]string) {
	i := slices.IndexFunc(d.shaders, func(r shaderRecord) bool { return r.Surface&surfaceSky != 0 })
	if i < 0 {
		return
	}
	name := d.shaders[i].key()
	named := func(words string) bool {
		return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(name, word) })
	}
	switch {
	case named("space star black nebula earth"):
		world["_weather"] = "heights"
	case named("night nite moon dark"):
		world["_weather"] = "night"
	case !named("hell red dusk sunset fire toxic"):
		// The lamps hold the sun's light already, so this one only adds shadows.
		world["_weather"], world["_sunlight_color"] = "day", "0.3 0.26 0.18"
	default:
		world["_sunlight_color"] = "0.45 0.28 0.15"
	}
	if sun := d.scripts(name).Sun; sun != nil {
		// The key gives the direction in which the light travels.
		world["_sun_mangle"] = fmt.Sprintf("%.0f %.0f 0", sun[4]+180, -sun[5])
	}
}
