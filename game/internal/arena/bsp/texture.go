package bsp

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/arena/shader"
)

// Quake 3's flags for contents and surfaces.
const (
	contentSolid, contentLava, contentSlime, contentWater = 1, 8, 16, 32
	contentFog, contentPlayerClip, contentTranslucent     = 64, 1 << 16, 1 << 29
	surfaceSky, surfaceLadder, surfaceNoDraw              = 4, 8, 1 << 7
)

// kind is a value of the worldspawn's "_textures" key.
type kind string

const (
	wall     kind = "wall"
	sky      kind = "sky"
	fence    kind = "fence"
	decor    kind = "decor"
	foliage  kind = "foliage"
	teleport kind = "teleport"
	water    kind = "water"
	slime    kind = "slime"
	lava     kind = "lava"
	clip     kind = "clip"
	unseen   kind = "unseen"
	nothing  kind = "nothing"
)

func (k kind) drawn() bool  { return k != clip && k != unseen && k != nothing }
func (k kind) liquid() bool { return k == water || k == slime || k == lava }

// texture is a shader of the file, as the .map will have it.
type texture struct {
	name string
	kind kind
}

// contentKind is what a brush or a surface with some contents does to players.
func contentKind(contents uint32) kind {
	switch {
	case contents&contentSolid != 0:
		return wall
	case contents&contentPlayerClip != 0:
		return clip
	case contents&contentLava != 0:
		return lava
	case contents&contentSlime != 0:
		return slime
	case contents&contentWater != 0:
		return water
	}
	return nothing
}

// unwritable takes out what would end a name in the "_textures" key.
var unwritable = strings.NewReplacer(";", "_", ",", "_", "=", "_", `"`, "_", "\n", "_", "\r", "_")

func (r *shaderRecord) key() string {
	name, _, _ := bytes.Cut(r.Name[:], []byte{0})
	return strings.TrimSpace(unwritable.Replace(shader.Key(strings.ToValidUTF8(string(name), "_"))))
}

func textureOf(r *shaderRecord, script shader.Shader) texture {
	name, content := r.key(), contentKind(r.Contents)
	named := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
	}
	// Without its script, only the flags and the name tell that a texture is seen through.
	if script.Pictures == nil && r.Contents&contentTranslucent != 0 {
		script.Blend = shader.Cutout
		if content != wall && named("flame", "fire", "beam", "flare", "glow", "smoke", "tele", "portal", "decal") {
			script.Blend = shader.Tint
		}
	}
	switch hidden := r.Surface&surfaceNoDraw != 0 || r.Contents&contentFog != 0 && !content.liquid(); {
	case r.Surface&surfaceSky != 0:
		return texture{name, sky}
	case hidden && content == wall:
		return texture{"common/weapclip", unseen}
	case hidden && content == clip:
		return texture{"common/clip", clip}
	case hidden:
		return texture{"common/nodraw", nothing}
	case content.liquid():
		return texture{name, content}
	case content == wall && script.Blend == shader.Opaque:
		return texture{name, wall}
	case content == wall && (script.Blend == shader.Tint || named("glass")):
		return texture{"lanfall/glass", fence}
	case content == wall:
		return texture{name, fence}
	case script.Blend == shader.Opaque:
		return texture{name, decor}
	case script.Blend == shader.Cutout:
		return texture{name, foliage}
	case named("tele", "portal") && !named("models/"):
		return texture{"lanfall/teleport", teleport}
	}
	return texture{"common/nodraw", nothing}
}

// texture is what a surface with a shader is written as.
func (d *decompiler) texture(index uint32) texture {
	if t, known := d.textures[index]; known {
		return t
	}
	record := &d.shaders[index]
	t := textureOf(record, d.scripts(record.key()))
	// A name has one meaning in a map, though the file may list it with several flags.
	if first, listed := d.kinds[t.name]; listed {
		t.kind = first
	}
	d.textures[index], d.kinds[t.name] = t, t.kind
	return t
}

// writeKinds puts the textures' meanings into as many keys as their length needs.
func (d *decompiler) writeKinds(keys map[string]string) {
	const perKey = 64
	number := 0
	for names := range slices.Chunk(slices.Sorted(maps.Keys(d.kinds)), perKey) {
		var rules []string
		for _, name := range names {
			rules = append(rules, name+"="+string(d.kinds[name]))
		}
		number++
		keys[fmt.Sprint("_textures", number)] = strings.Join(rules, ";")
	}
}
