package arena

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
)

// Reading says how a texture was understood.
type Reading struct {
	// Texture is the name with its folder, and As a value of the "_textures" key.
	Texture, As string
}

// meaning is what a face's texture and flags say of the face and its brush.
type meaning struct {
	// face is how the face looks, and brush what a brush of such faces is.
	face, brush Content
	// guessed is set when only a word in the name speaks for it. A guess is
	// dropped on a brush that also has plain walls.
	guessed bool
}

func plainly(c Content) meaning { return meaning{face: c, brush: c} }

func guess(c Content) meaning { return meaning{face: c, brush: c, guessed: true} }

var (
	// unseen hides a face. A brush of such faces still stops players and shots.
	unseen = meaning{face: Clip, brush: Fence}
	// caulk hides a face of a brush that also stops sight and light.
	caulk = meaning{face: Clip, brush: Solid}

	meaningNames = map[string]meaning{
		"wall": plainly(Solid), "sky": plainly(SkyContent), "fence": plainly(Fence), "clip": plainly(Clip), "decor": plainly(Decor),
		"teleport": plainly(Portal), "water": plainly(Water), "slime": plainly(Slime), "lava": plainly(Lava), "nothing": plainly(nothing),
		"unseen": unseen, "caulk": caulk, "foliage": {face: Fence, brush: Decor},
	}
)

// reading is the meaning of one face's texture.
type reading struct {
	meaning
	path string
}

// textureReader works out what textures mean in one map.
type textureReader struct {
	game Game
	// overruled holds the "_textures" key, by texture or by folder with its slash.
	overruled map[string]meaning
	known     map[faceLook]reading
	// applied holds every reading that a brush has got.
	applied map[reading]bool
}

type faceLook struct {
	texture           string
	contents, surface uint32
}

func (l *loader) newTextureReader(all []*entity) *textureReader {
	r := &textureReader{game: l.Game, overruled: map[string]meaning{}, known: map[faceLook]reading{}, applied: map[reading]bool{}}
	if !l.compiled && onlyCaulk(all) {
		r.overruled["common/caulk"] = plainly(Solid)
		l.warn("nearly every face is common/caulk, which would be unseen: it is drawn as a wall")
	}
	for _, e := range all {
		if e.class != "worldspawn" {
			continue
		}
		// A list that is too long for one key goes on in "_textures1" and so on.
		var rules []string
		for _, key := range slices.Sorted(maps.Keys(e.Keys)) {
			if strings.TrimRight(key, "0123456789") == "_textures" {
				rules = append(rules, e.Keys[key])
			}
		}
		for rule := range strings.FieldsFuncSeq(strings.Join(rules, ";"), func(r rune) bool { return r == ';' || r == ',' }) {
			name, as, _ := strings.Cut(rule, "=")
			if m, ok := meaningNames[strings.ToLower(strings.TrimSpace(as))]; ok {
				r.overruled[texturePath(strings.TrimSpace(name))] = m
			} else if strings.TrimSpace(rule) != "" {
				l.warnf(e.Line, `ignored %.48q in "_textures": write NAME=KIND with ";" between, where KIND is one of %s`,
					rule, strings.Join(slices.Sorted(maps.Keys(meaningNames)), ", "))
			}
		}
	}
	return r
}

// onlyCaulk reports whether a map is a layout that has not been textured yet.
func onlyCaulk(all []*entity) bool {
	caulked, textured := 0, 0
	for _, e := range all {
		textured += len(e.Patches)
		for _, b := range e.Brushes {
			for _, f := range b.Faces {
				if path := texturePath(f.Texture); path == "common/caulk" {
					caulked++
				} else if !strings.HasPrefix(path, "common/") && !strings.HasPrefix(path, "skies/") {
					textured++
				}
			}
		}
	}
	return caulked > 20*textured
}

// texturePath is a texture's name in the one spelling that is used here.
func texturePath(name string) string {
	return strings.TrimPrefix(strings.ToLower(strings.ReplaceAll(name, `\`, "/")), "textures/")
}

func splitPath(path string) (folder, name string) {
	i := strings.LastIndexByte(path, '/') + 1
	return path[:i], path[i:]
}

func (r *textureReader) read(f mapfile.Face) reading {
	look := faceLook{f.Texture, f.Contents, f.Surface}
	if r.game == Quake3 {
		// Radiant keeps writing these numbers, but Quake 3 takes them from its shaders.
		look.contents, look.surface = 0, 0
	}
	found, ok := r.known[look]
	if !ok {
		found.path = texturePath(f.Texture)
		found.meaning = r.meaningOf(found.path, look.contents, look.surface)
		r.known[look] = found
	}
	return found
}

func (r *textureReader) meaningOf(path string, contents, surface uint32) meaning {
	folder, name := splitPath(path)
	for _, key := range [...]string{path, name, folder} {
		if m, ok := r.overruled[key]; ok && key != "" {
			return m
		}
	}
	if m, ok := toolMeaning(folder, name); ok {
		return m
	}
	if m, ok := flagMeaning(contents, surface); ok && (m != unseen || !strings.HasPrefix(name, "sky")) {
		return m
	}
	if m, ok := quakeMeaning(name); ok {
		return m
	}
	if m, ok := folderMeaning(folder, name); ok {
		return m
	}
	if r.game == Quake1 {
		return plainly(Solid)
	}
	return guessMeaning(name)
}

var (
	compilerTextures = wordSet("hint hintskip subtlehint hintlocal origin trigger aaatrigger areaportal clusterportal antiportal " +
		"monsterclip botclip donotenter nodrop lightgrid nodrawnonsolid nodrawnosolid missileclip")
	clipTextures   = wordSet("clip playerclip full_clip fullclip metalclip clip_metal")
	unseenTextures = wordSet("skip caulk nodraw null bevel weapclip")
)

// toolMeaning knows the textures that instruct a map compiler.
func toolMeaning(folder, name string) (meaning, bool) {
	common := folder == "common/"
	switch {
	case compilerTextures[name], common && (name == "nodraw" || name == "skip" || strings.Contains(name, "nonsolid")):
		return plainly(nothing), true
	case common && name == "caulk":
		return caulk, true
	case unseenTextures[name], common && (name == "slick" || name == "cushion" || name == "invisible"):
		return unseen, true
	case clipTextures[name], common && (strings.Contains(name, "clip") || strings.Contains(name, "ladder")):
		return plainly(Clip), true
	case common && containsAny(name, "water lava slime"):
		return meaning{face: nothing, brush: liquidNamed(name)}, true
	}
	return meaning{}, false
}

// Quake 2's flags for contents and surfaces.
const (
	q2Window, q2Lava, q2Slime, q2Water, q2Mist = 2, 8, 16, 32, 64
	q2PlayerClip, q2MonsterClip, q2Origin      = 1 << 16, 1 << 17, 1 << 24
	q2Sky, q2NoDraw, q2Hint, q2Skip            = 4, 1 << 7, 1 << 8, 1 << 9
)

func flagMeaning(contents, surface uint32) (meaning, bool) {
	switch {
	case contents&q2Origin != 0, surface&q2Hint != 0, contents&(q2MonsterClip|q2PlayerClip) == q2MonsterClip:
		return plainly(nothing), true
	case contents&q2PlayerClip != 0:
		return plainly(Clip), true
	case surface&q2Sky != 0:
		return plainly(SkyContent), true
	case contents&q2Lava != 0:
		return plainly(Lava), true
	case contents&q2Slime != 0:
		return plainly(Slime), true
	case contents&q2Water != 0:
		return plainly(Water), true
	case surface&(q2NoDraw|q2Skip) != 0:
		return unseen, true
	case contents&q2Mist != 0:
		return plainly(Decor), true
	case contents&q2Window != 0:
		return plainly(Fence), true
	}
	return meaning{}, false
}

// quakeMeaning knows the names of Quake 1, Half-Life and Lanfall.
func quakeMeaning(name string) (meaning, bool) {
	marked := strings.IndexAny(name, "*!#") == 0
	switch {
	case strings.HasPrefix(name, "sky"):
		return plainly(SkyContent), true
	case name == "teleport", marked && strings.Contains(name, "tele"):
		return plainly(Portal), true
	case marked, name == "water", name == "slime", name == "lava", name == "magma":
		return plainly(liquidNamed(name)), true
	case strings.HasPrefix(name, "{"), name == "grille", name == "glass":
		return plainly(Fence), true
	}
	return meaning{}, false
}

func liquidNamed(name string) Content {
	switch {
	case containsAny(name, "lava magma"):
		return Lava
	case containsAny(name, "slime acid toxic nukage"):
		return Slime
	}
	return Water
}

// folderMeaning knows the folders that Quake 3's textures are sorted into.
func folderMeaning(folder, name string) (meaning, bool) {
	effects, liquids := containsAny(folder, "sfx effects"), strings.Contains(folder, "liquid")
	switch {
	case hasWord(folder, "skies sky skys skybox skyboxes"):
		return plainly(SkyContent), true
	case hasWord(folder, "fog fogs decals flares"), (effects || liquids) && strings.Contains(name, "fog"):
		return plainly(nothing), true
	case liquids, hasWord(folder, "water lava slime") && !containsAny(name, wallWords):
		return plainly(liquidNamed(folder + name)), true
	case effects && containsAny(name, "flame fire beam flare smoke steam glow"):
		return guess(nothing), true
	}
	return meaning{}, false
}

// wallWords mark a texture as a wall whatever else its name holds, as in "lavarock".
const wallWords = "wall floor flr rock stone brick block metal trim pipe tank tower stain crack tile ground sign frame light pad"

// guessMeaning goes by the words that the makers of Quake 2 and 3 maps use.
func guessMeaning(name string) meaning {
	switch {
	case containsAny(name, "grate grating fence glass") && !strings.Contains(name, "frame"):
		return guess(Fence)
	case containsAny(name, wallWords):
		return plainly(Solid)
	case hasWord(name, "sky skybox"), strings.HasSuffix(strings.TrimRight(name, "0123456789_"), "sky"):
		return plainly(SkyContent)
	case strings.HasPrefix(name, "fog"), strings.HasSuffix(strings.TrimRight(name, "0123456789_"), "fog"), hasWord(name, "fog"):
		return guess(nothing)
	case containsAny(name, "water wter lava slime"), hasWord(name, "sewer acid"):
		return guess(liquidNamed(name))
	case containsAny(name, "teleport portal"):
		return guess(Portal)
	case containsAny(name, "wndow"):
		return guess(Fence)
	}
	return plainly(Solid)
}

// containsAny reports whether text contains any of some space-separated parts.
func containsAny(text, parts string) bool {
	return slices.ContainsFunc(strings.Fields(parts), func(part string) bool { return strings.Contains(text, part) })
}

// hasWord is containsAny for whole words, which end at anything but a letter.
func hasWord(text, words string) bool {
	own := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return slices.Contains(own, word) })
}

// apply gives a brush and its faces their contents, from one reading a face.
func (r *textureReader) apply(b *Brush, readings []reading) {
	walled := slices.ContainsFunc(readings, func(read reading) bool { return read.brush == Solid })
	var seen, hidden [nothing + 1]bool
	for i, read := range readings {
		if read.guessed && walled {
			read.meaning = plainly(Solid)
		}
		f := &b.Faces[i]
		f.Folder, f.Texture = splitPath(read.path)
		f.Content = read.face
		if f.Drawn() || read.brush.Liquid() {
			seen[read.brush] = true
		} else {
			hidden[read.brush] = true
		}
		if read.meaning != plainly(Solid) {
			r.applied[read] = true
		}
	}
	b.Content = brushContent(seen, hidden)
	// Quake 3 makes a sheet, such as a banner, from a brush whose other faces are nothing.
	if r.game == Quake3 && b.Content == Solid && hidden[nothing] {
		b.Content = Fence
	}
}

// brushContent settles what a brush is when its faces disagree: anything that
// can be seen outweighs what cannot.
func brushContent(seen, hidden [nothing + 1]bool) Content {
	for _, c := range [...]Content{Lava, Slime, Water, Portal, Solid, SkyContent, Fence, Decor} {
		if seen[c] {
			return c
		}
	}
	for _, c := range [...]Content{nothing, Clip, Fence} {
		if hidden[c] {
			return c
		}
	}
	return Solid
}

// list is the readings that were applied, in the order of their names.
func (r *textureReader) list() (all []Reading) {
	for read := range r.applied {
		if read.brush.Liquid() {
			read.face = read.brush
		}
		read.guessed = false
		for name, m := range meaningNames {
			if m == read.meaning {
				all = append(all, Reading{printableUpTo(read.path, 128), name})
			}
		}
	}
	slices.SortFunc(all, func(a, b Reading) int { return cmp.Or(cmp.Compare(a.Texture, b.Texture), cmp.Compare(a.As, b.As)) })
	return slices.Compact(all)
}
