// Package material makes Lanfall's textures by code, and picks one for any
// texture name in a map.
package material

import (
	"hash/fnv"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
)

// ID names a material. Those before [Sprites] are in every atlas, in this order.
type ID uint8

// The materials of models and effects.
const (
	Plain ID = iota
	Bevel
	Vents
	Cloth
	Glow
	Puff
	Ring
	Flash
	Streak
	Scorch
	Disc
	Cloud
	// Sprites counts them.
	Sprites
)

// Material is how a surface looks.
type Material struct {
	Name string
	// Size is how many units one copy of the texture covers.
	Size float64
	// Shine is the light that the surface gives off. Such a surface is not lit itself.
	Shine geom.Vec
	// Clarity is how much shows through, and Flow how many copies drift by in a second.
	Clarity, Flow float64
	// Cutout makes the texture's dark parts transparent.
	Cutout bool

	paint painter
}

// Get describes a material.
func Get(id ID) *Material { return &catalogue[id] }

// Surfaces lists the materials that a mapper may use.
func Surfaces() (ids []ID) {
	for id := Sprites; int(id) < len(catalogue); id++ {
		ids = append(ids, id)
	}
	return ids
}

var byName = func() map[string]ID {
	ids := map[string]ID{}
	for _, id := range Surfaces() {
		ids[catalogue[id].Name] = id
	}
	return ids
}()

// Used lists the materials of those of an arena's faces that have no picture of their own.
func Used(a *arena.Arena) (ids []ID) {
	for f := range a.DrawnFaces() {
		if id, _ := For(f); f.Picture == nil && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// hints match words in foreign texture names to materials, first come first served.
var hints = []struct{ words, walls, floors string }{
	{"light lite lamp", "lamp", "lamp"},
	{"crate box", "crate", "crate"},
	{"grass moss ground green", "rock", "grass"},
	{"sand dirt", "cliff", "sand"},
	{"rock cliff", "rock", "rock"},
	{"wood plank wbord", "wood", "wood"},
	{"cop rust", "rust", "rust"},
	{"brick", "brick sandstone", "paving"},
	{"crete cement", "concrete", "concrete"},
	{"warn achtung hazard caution", "hazard", "hazard"},
	{"met tech comp door plat mtl steel iron clang pipe diamond grate", "metal concrete trim metal slate", "plate concrete"},
	{"trim support beam border", "trim slate", "plate"},
	{"floor tile flr", "concrete", "tile paving"},
	{"", "stone sandstone slate stone brick", "tile paving"},
}

// For picks a face's material. A name that is not ours gets the same one every
// time, and own is false: the face's alignment was meant for another picture.
func For(f *arena.Face) (id ID, own bool) {
	switch f.Content {
	case arena.Lava:
		if strings.TrimPrefix(f.Texture, "*") == "magma" {
			return byName["*magma"], false
		}
		return byName["*lava"], false
	case arena.Slime:
		return byName["*slime"], false
	case arena.Water:
		return byName["*water"], false
	case arena.Portal:
		return byName["*teleport"], false
	case arena.Fence:
		if strings.Contains(f.Texture, "glass") || strings.Contains(f.Texture, "wndow") || strings.Contains(f.Texture, "window") {
			return byName["glass"], false
		}
		return byName["grille"], false
	}
	if id, own = byName[f.Texture]; own {
		return id, true
	}
	sum := fnv.New32a()
	sum.Write([]byte(f.Texture))
	for _, hint := range hints {
		matches := hint.words == ""
		for word := range strings.FieldsSeq(hint.words) {
			matches = matches || strings.Contains(f.Texture, word)
		}
		if matches {
			choices := strings.Fields(hint.walls)
			if f.Curve == nil && f.Plane.Normal.Z > 0.7 || f.Curve != nil && f.Curve.Floor {
				choices = strings.Fields(hint.floors)
			}
			id = byName[choices[sum.Sum32()%uint32(len(choices))]]
			break
		}
	}
	return id, false
}
