package shader

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAShaderGivesItsPictureAndItsBlend(t *testing.T) {
	for body, want := range map[string]struct {
		picture string
		blend   Blend
	}{
		"{ map $lightmap }\n{ map Textures/A/Wall.tga\nblendFunc filter }":                       {"a/wall", Opaque},
		"{ map a/fire\ntcMod scroll 1 1 }\n{ map a/wall\nblendFunc blend }":                      {"a/wall", Opaque},
		"{ map a/grate // bars\nalphaFunc GE128\nblendFunc GL_ONE GL_ZERO }":                     {"a/grate", Cutout},
		"/* { */ {\r\nanimMap 8 a/f1.jpg a/f2.jpg\r\nblendFunc add\r\n}":                         {"x", Tint},
		"qer_editorImage a/pane\n{ map a/env\ntcGen environment\nblendFunc blend }\nsort 4":      {"x", Tint},
		"qer_editorimage a/lamp\n{ map a/rim }\n{ map a/lamp }\n{ map a/glow\nblendfunc add }\n": {"a/lamp", Opaque},
	} {
		set := Set{}
		set.Read("textures/x\n{\n" + body + "\n}\ntextures/x { { map later } }")
		require.Contains(t, set, "x", body)
		assert.Equal(t, want.picture, set["x"].Pictures[0], body)
		assert.Equal(t, want.blend, set["x"].Blend, body)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("a { q3map_sun 1 1 1 100 30 60\n{ map b\nblendFunc add } } /* c */ // d")
	f.Fuzz(func(t *testing.T, script string) {
		set := Set{}
		set.Read(script)
		for _, s := range set {
			require.NotEmpty(t, s.Pictures)
			require.Contains(t, []int{0, 6}, len(s.Sun))
		}
	})
}
