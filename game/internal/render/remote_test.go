package render

import (
	"bytes"
	"compress/gzip"
	"image"
	"image/draw"
	"image/jpeg"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/baked"
	"github.com/lanfall-game/lanfall/game/internal/render/compose"
	"github.com/lanfall-game/lanfall/game/internal/render/frame"
	"github.com/lanfall-game/lanfall/game/internal/render/level"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

// hostOf bakes for one arena, and unpacks as a browser does.
func hostOf(t *testing.T, a *arena.Arena) Host {
	return func(_ [32]byte, name string) []byte {
		part, err := baked.Make(t.Context(), a, name, "")
		assert.NoError(t, err)
		if img, err := jpeg.Decode(bytes.NewReader(part.Data)); err == nil {
			pixels := image.NewRGBA(img.Bounds())
			draw.Draw(pixels, pixels.Rect, img, image.Point{}, draw.Src)
			return pixels.Pix
		}
		r, err := gzip.NewReader(bytes.NewReader(part.Data))
		assert.NoError(t, err)
		data, _ := io.ReadAll(r)
		return data
	}
}

func TestABrowserGetsThePictureThatAWindowMakes(t *testing.T) {
	room := func(width float64) *arena.Arena {
		return testmap.Room(testmap.Box(-width, -200, 0, width, 200, 200)).Solid(testmap.Box(50, 50, 0, 90, 90, 90)).Spawn(0, 0, 0).Arena()
	}
	a := room(200)
	native, err := Build(t.Context(), a, "", nil)
	require.NoError(t, err)
	sketch := native.light.Image().Pix
	native.finishLight()
	build := func(host Host) *World {
		w, err := BuildFrom(t.Context(), a, host, func(float64) {})
		require.NoError(t, err)
		return w
	}
	// Unused luxels are clear in a window and black in a browser.
	sameColours := func(a, b []byte) bool {
		for i := range a {
			if i%4 != 3 && a[i] != b[i] {
				return false
			}
		}
		return true
	}

	browser := build(hostOf(t, a))
	assert.True(t, sameColours(sketch, browser.light.Image().Pix))
	browser.finishLight()
	assert.True(t, sameColours(native.light.Image().Pix, browser.light.Image().Pix))
	assert.False(t, sameColours(sketch, browser.light.Image().Pix))
	off := 0
	for i, want := range native.atlas.Image.Pix {
		if got := browser.atlas.Image.Pix[i]; i%8 < 4 {
			off += int(max(got, want) - min(got, want))
		}
	}
	mean := float64(off) / float64(len(native.atlas.Image.Pix)/2)
	assert.True(t, mean > 0 && mean < 1.5, "the host's textures are used, and their brightness is off by %.2f of 255", mean)

	for name, host := range map[string]Host{
		"no answer":     func([32]byte, string) []byte { return nil },
		"another arena": func(hash [32]byte, part string) []byte { return hostOf(t, room(300))(hash, baked.Light) },
	} {
		alone := build(host)
		assert.True(t, bytes.Equal(sketch, alone.light.Image().Pix), name)
		assert.True(t, bytes.Equal(native.atlas.Image.Pix, alone.atlas.Image.Pix), name)
	}
}

func TestABrowserDrawsTheLevelThatItsHostCompiled(t *testing.T) {
	a := testmap.Room(testmap.Box(-200, -200, 0, 200, 200, 200)).Spawn(0, 0, 0).Arena()
	picture := func(compiled []byte) []frame.Vertex {
		w, err := BuildFrom(t.Context(), a, func([32]byte, string) []byte { return compiled }, func(float64) {})
		require.NoError(t, err)
		s, sc := compose.New(a, w.faces, w.light), Tour(a, 0)
		s.Compose(&sc, 100, 320, 180)
		return s.Vertices
	}
	empty, err := level.Export(a, &level.Level{Nodes: []level.Node{{Leaf: true}}})
	require.NoError(t, err)
	fromHost := hostOf(t, a)(a.Hash, baked.Level)
	_, err = level.Import(a, fromHost)
	require.NoError(t, err)
	assert.Equal(t, picture(nil), picture(fromHost))
	assert.NotEqual(t, picture(nil), picture(empty))
}
