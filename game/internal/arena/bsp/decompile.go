package bsp

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
	"github.com/lanfall-game/lanfall/game/internal/arena/shader"
)

// Several entities or brushes may share records, so the work is bounded as well as the file.
const (
	maxSides     = 1 << 19
	maxTriangles = 1 << 19
	maxMeetings  = 1 << 26
	// maxContacts is on how many sides a triangle is followed. One on more counts as covered.
	maxContacts = 32
	// maxPolygons is how many polygons of meshes are kept.
	maxPolygons = 12288
)

// Map is a decompiled map.
type Map struct {
	// Text is a .map file.
	Text []byte
	// Omitted counts the smallest polygons of models, which were past the limit.
	Omitted int
}

type decompiler struct {
	*file
	scripts func(key string) shader.Shader
	// textures holds the file's shaders by their index, and kinds their meanings by name.
	textures map[uint32]texture
	kinds    map[string]kind
	polygons []polygon
	omitted  int

	sidesLeft, trianglesLeft, pointsLeft, meetingsLeft int
	fault                                              error
}

// Decompile reads a compiled map. Scripts describes a texture by its [shader.Key].
func Decompile(data []byte, scripts func(key string) shader.Shader) (Map, error) {
	f, err := read(data)
	if err != nil {
		return Map{}, err
	}
	d := &decompiler{
		file: f, scripts: scripts, textures: map[uint32]texture{}, kinds: map[string]kind{},
		sidesLeft: maxSides, trianglesLeft: maxTriangles, pointsLeft: mapfile.MaxPatchPoints, meetingsLeft: maxMeetings,
	}
	world := f.entities[0].Keys
	lamps := d.lamps(world)
	var all []mapfile.Entity
	for i, e := range f.entities {
		// The compiler may have kept the lights, but the lamps stand for them already.
		if e.Keys["classname"] == "light" && e.Keys["targetname"] == "" && lamps != nil {
			continue
		}
		e = mapfile.Entity{Keys: e.Keys}
		if model, ok := d.modelOf(i); ok && d.fault == nil {
			d.addModel(&e, len(all), model)
		}
		all = append(all, e)
	}
	if d.fault != nil {
		return Map{}, d.fault
	}
	d.addMeshes(all)
	world["classname"] = "worldspawn"
	world["_game"] = "quake3"
	world["_compiled"] = "1"
	world["message"] = colourCode.ReplaceAllString(world["message"], "")
	d.writeWeather(world)
	d.writeKinds(world)
	return Map{mapfile.Write(append(all, lamps...)), d.omitted}, nil
}

var colourCode = regexp.MustCompile(`\^[0-9]`)

// spend takes an amount of work from what is left, and reports false once anything has run out.
func (d *decompiler) spend(left *int, amount int, what string) bool {
	if *left -= amount; *left < 0 && d.fault == nil {
		d.fault = fmt.Errorf("the compiled map is past the limit on %s", what)
	}
	return d.fault == nil
}

// modelOf finds the brushes and surfaces of an entity. The first is the world.
func (d *decompiler) modelOf(entity int) (*modelRecord, bool) {
	if entity == 0 {
		return &d.models[0], true
	}
	number, starred := strings.CutPrefix(d.entities[entity].Keys["model"], "*")
	i, err := strconv.Atoi(number)
	if !starred || err != nil || i < 1 || i >= len(d.models) {
		return nil, false
	}
	return &d.models[i], true
}

// vectorKey reads a key of three numbers.
func vectorKey(keys map[string]string, key string) (v geom.Vec, ok bool) {
	var n [3]float64
	words := strings.Fields(keys[key])
	for i := 0; i < len(n) && len(words) == len(n); i++ {
		if n[i], ok = mapfile.Number(words[i]); !ok {
			return geom.Vec{}, false
		}
	}
	return geom.V(n[0], n[1], n[2]), ok
}

// addModel gives the entity at an index its brushes, patches and polygons.
func (d *decompiler) addModel(e *mapfile.Entity, index int, model *modelRecord) {
	class := strings.ToLower(e.Keys["classname"])
	// The compiler stores an entity's shapes relative to its origin, and an editor does not.
	var shift geom.Vec
	if index > 0 {
		shift, _ = vectorKey(e.Keys, "origin")
	}
	if class == "func_train" && shift == (geom.Vec{}) {
		e.Keys["origin"] = "0 0 0"
	}
	isTrigger := strings.HasPrefix(class, "trigger_")
	if !d.spend(&d.sidesLeft, int(model.Brushes.Count+model.Surfaces.Count), "brushes and surfaces") {
		return
	}
	var brushes []brush
	for _, record := range part(d.brushes, model.Brushes) {
		b, ok := d.brush(record, shift)
		switch {
		case ok && isTrigger:
			b.content = nothing
			e.Brushes = append(e.Brushes, d.written(&b, "common/trigger"))
		case ok && (b.content != nothing || b.ladder):
			brushes = append(brushes, b)
		}
	}
	if isTrigger {
		return
	}
	var triangles []triangle
	surfaces := part(d.surfaces, model.Surfaces)
	for i := range surfaces {
		switch s := &surfaces[i]; s.Kind {
		case flatSurface, triangleSurface:
			triangles = d.appendTriangles(triangles, s, shift)
		case patchSurface:
			if patch, ok := d.patch(s, shift); ok {
				e.Patches = append(e.Patches, patch)
			}
		}
	}
	d.addPolygons(index, d.dress(brushes, triangles))
	for i := range brushes {
		e.Brushes = append(e.Brushes, d.written(&brushes[i], brushes[i].hidden()))
	}
}
