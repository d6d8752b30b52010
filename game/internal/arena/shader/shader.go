// Package shader reads Quake 3's shader scripts, for what they say of a texture's
// picture, of whether it can be seen through, and of the sun.
package shader

import (
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"
)

const (
	// MaxShaders bounds a [Set]. Later ones are not read.
	MaxShaders = 65536
	maxStages  = 8
	maxWords   = 16
)

// Blend is how a surface is mixed with what lies behind it.
type Blend uint8

// The ways to blend.
const (
	Opaque Blend = iota
	// Cutout shows the picture where its alpha is high.
	Cutout
	// Tint only brightens or darkens what is behind, as flames, glass and stains do.
	Tint
)

// Shader is one entry of a script. The zero Shader is a plain wall.
type Shader struct {
	// Pictures are the images that could stand for it, the best first, each as its [Key].
	Pictures []string
	Blend    Blend
	// Sun is a sky's red, green, blue, strength, heading and elevation, or nil.
	Sun []float64
}

// Set holds shaders by their [Key].
type Set map[string]Shader

// Key is the one spelling of a shader's or an image's name: in lower case, and
// without "textures/" or an extension.
func Key(name string) string {
	key := strings.TrimLeft(strings.ToLower(strings.ReplaceAll(name, `\`, "/")), "/")
	if ext := path.Ext(key); slices.Contains([]string{".tga", ".jpg", ".jpeg", ".png"}, ext) {
		key = strings.TrimSuffix(key, ext)
	}
	return strings.TrimPrefix(key, "textures/")
}

// Read adds the shaders of a script that the set does not have yet. Like Quake 3,
// it passes over what it does not understand.
func (s Set) Read(script string) {
	var current draft
	depth := 0
	for words := range statements(script) {
		switch {
		case words[0] == "{":
			if depth++; depth == 2 && len(current.stages) < maxStages {
				current.stages = append(current.stages, stage{})
			}
		case words[0] == "}" && depth > 0:
			depth--
			if _, known := s[current.key]; depth == 0 && !known && len(s) < MaxShaders {
				s[current.key] = current.finish()
			}
		case depth == 0:
			current = draft{key: Key(words[0])}
		case depth == 1:
			current.read(words)
		case depth == 2:
			current.stages[len(current.stages)-1].read(words)
		}
	}
}

var spaced = strings.NewReplacer("{", "\n{\n", "}", "\n}\n", "\r", "\n", `"`, " ")

// statements yields the words of each line in lower case. A brace is a line of its own.
func statements(script string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		var words []string
		for line := range strings.Lines(spaced.Replace(strings.ToLower(withoutComments(script)))) {
			words = words[:0]
			for word := range strings.FieldsSeq(line) {
				if len(words) < maxWords {
					words = append(words, word)
				}
			}
			if len(words) > 0 && !yield(words) {
				return
			}
		}
	}
}

func withoutComments(script string) string {
	var text strings.Builder
	script = strings.TrimPrefix(script, "\ufeff")
	for script != "" {
		before, after, slash := strings.Cut(script, "/")
		text.WriteString(before)
		switch {
		case strings.HasPrefix(after, "/"):
			_, after, _ = strings.Cut(after, "\n")
			text.WriteByte('\n')
		case strings.HasPrefix(after, "*"):
			_, after, _ = strings.Cut(after[1:], "*/")
		case slash:
			text.WriteByte('/')
		}
		script = after
	}
	return text.String()
}

// draft is a shader that is being read.
type draft struct {
	key, editorImage string
	sun              []float64
	stages           []stage
}

func (d *draft) read(words []string) {
	const sunNumbers = 6
	switch {
	case words[0] == "qer_editorimage" && len(words) > 1:
		d.editorImage = Key(words[1])
	case slices.Contains([]string{"q3map_sun", "q3map_sunext", "sun"}, words[0]) && len(words) > sunNumbers:
		d.sun = make([]float64, sunNumbers)
		for i := range d.sun {
			if n, err := strconv.ParseFloat(words[i+1], 64); err == nil && n > -1e6 && n < 1e6 {
				d.sun[i] = n
			}
		}
	}
}

// stage is one layer of a shader.
type stage struct {
	image string
	blend Blend
	// adds is set for a glow, and effect for a layer that moves or mirrors.
	adds, effect bool
}

func (s *stage) read(words []string) {
	switch rest := strings.Join(words[1:], " "); {
	case (words[0] == "map" || words[0] == "clampmap") && len(words) > 1 && words[1][0] != '$':
		s.image = Key(words[1])
	case words[0] == "animmap" && len(words) > 2:
		s.image = Key(words[2])
	case words[0] == "alphafunc":
		s.blend = Cutout
	case words[0] == "tcgen" && rest == "environment", words[0] == "tcmod" && !strings.HasPrefix(rest, "scale"):
		s.effect = true
	case words[0] != "blendfunc", rest == "gl_one gl_zero", s.blend == Cutout:
	case rest == "blend" || strings.Contains(rest, "one_minus_src_alpha"):
		s.blend = Cutout
	default:
		s.blend, s.adds = Tint, rest == "add" || strings.HasSuffix(rest, " gl_one")
	}
}

func (d *draft) finish() Shader {
	s := Shader{Sun: d.sun}
	if len(d.stages) > 0 {
		s.Blend = d.stages[0].blend
	}
	// A pane often has a mirroring layer below its frame, or is nothing else.
	switch isCutout := func(st stage) bool { return st.blend == Cutout && !st.effect }; {
	case s.Blend == Tint && slices.ContainsFunc(d.stages, isCutout):
		s.Blend = Cutout
	case s.Blend == Cutout && d.stages[0].effect && !slices.ContainsFunc(d.stages, isCutout):
		s.Blend = Tint
	}
	if slices.ContainsFunc(d.stages, func(st stage) bool { return st.blend == Opaque }) {
		s.Blend = Opaque
	}
	var named, still, others []string
	for _, st := range d.stages {
		switch {
		case st.image == "":
		case st.image == d.key || st.image == d.editorImage:
			named = append(named, st.image)
		case !st.adds && !st.effect:
			still = append(still, st.image)
		default:
			others = append(others, st.image)
		}
	}
	s.Pictures = slices.Concat(named, still, []string{d.key, d.editorImage}, others)
	return s
}
