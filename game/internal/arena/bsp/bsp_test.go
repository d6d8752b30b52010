package bsp_test

import (
	"archive/zip"
	"bytes"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/arena/bsp"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
	"github.com/lanfall-game/lanfall/game/internal/arena/shader"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

var (
	box        = testmap.Box
	solid      = bsp.Flags{Contents: 1}
	water      = bsp.Flags{Contents: 32 | 1<<29}
	playerClip = bsp.Flags{Contents: 1 << 16, Surface: 1 << 7}
)

func yard() string {
	b := bsp.Builder{Entities: `{ "classname" "worldspawn"
"message" "^1The ^7Yard" }
{ "classname" "info_player_deathmatch"
"origin" "0 0 32" }
{ "classname" "weapon_railgun"
"origin" "0 100 32" }
{ "classname" "func_door"
"model" "*1"
"origin" "400 0 0" }
{ "classname" "trigger_hurt"
"model" "*2" }`}
	b.Model(box(-512, -512, -16, 512, 512, 256)).Box(box(-512, -512, -16, 512, 512, 0), "textures/Yard/Floor", solid)
	b.Box(box(-300, -50, 0, -200, 50, 64), "textures/yard/pond", water).Box(box(100, -50, 0, 120, 50, 64), "textures/common/clip", playerClip)
	b.Sheet(box(0, 200, 0, 64, 264, 100), "models/lamp", solid).Patch(box(0, -264, 0, 64, -200, 100), "textures/yard/floor", solid)
	b.Sheet(box(200, 200, 0, 264, 264, 100), "textures/yard/flame", bsp.Flags{})
	b.Model(geom.Box{}).Box(box(-8, -64, 0, 8, 64, 128), "textures/yard/floor", solid)
	b.Model(geom.Box{}).Box(box(0, 400, 0, 64, 464, 64), "textures/common/trigger", bsp.Flags{Contents: 1 << 30, Surface: 1 << 7})
	return string(b.Bytes())
}

const script = `
// A comment {
textures/yard/pond { surfaceparm water
	{ map textures/yard/ripple.tga
	  blendFunc add } }
textures/yard/flame
{
	{
		animMap 10 textures/yard/ripple.tga
		blendfunc GL_ONE GL_ONE
	}
}`

func picture(side int) string {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, side, side)))
	return file.String()
}

func zipOf(files map[string]string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range files {
		w, _ := archive.Create(name)
		_, _ = w.Write([]byte(content))
	}
	_ = archive.Close()
	return file.String()
}

func folderOf(t testing.TB, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	return dir
}

// downloads has the yard in a pack, with its textures in that, in another pack and loose.
func downloads(t *testing.T) string {
	return folderOf(t, map[string]string{
		"yard-v2.pk3": zipOf(map[string]string{
			"Maps/Yard.bsp": yard(), "maps/yard.map": "{", "textures/yard/floor.png": picture(4), "../../escape.png": "", "unused.png": picture(64),
		}),
		"zz-common.pk3":   zipOf(map[string]string{"scripts/yard.shader": script, `textures\yard\ripple.png`: picture(8), "textures/yard/floor.png": picture(2)}),
		"unrelated.pk3":   zipOf(map[string]string{"textures/other.png": picture(2)}),
		"models/lamp.png": picture(16),
	})
}

func sides(a *arena.Arena) map[string]int {
	found := map[string]int{}
	for _, p := range a.Pictures {
		found[p.Name] = p.Width
	}
	return found
}

func TestACompiledMapBecomesAnArena(t *testing.T) {
	host, err := arena.Library{}.Open(filepath.Join(downloads(t), "yard-v2.pk3"))
	require.NoError(t, err)
	assert.Empty(t, host.Warnings)
	a, err := arena.Library{}.Keep(host.Name, host.Hash, host.Pack())
	require.NoError(t, err)

	assert.Equal(t, []any{"yard", "The Yard", arena.Quake3}, []any{a.Name, a.Title, a.Game})
	assert.Equal(t, map[string]int{"yard/floor": 4, "yard/pond": 8, "models/lamp": 16}, sides(a))
	assert.Len(t, a.Pickups, 1)
	require.Len(t, a.Movers, 1)
	assert.Equal(t, box(392, -64, 0, 408, 64, 128), a.Movers[0].Bounds)
	require.Len(t, a.Hazards, 1)
	assert.Equal(t, box(0, 400, 0, 64, 464, 64), a.Hazards[0].Box)
	require.NotEmpty(t, a.Lights)
	assert.Equal(t, geom.V(1, 0, 0), a.Lights[0].Colour)

	assert.True(t, a.InLiquid(geom.V(-250, 0, 30)))
	assert.Less(t, a.Sweep(geom.V(0, 0, 30), geom.V(200, 0, 30)).Fraction, 1.0, "a clip stops players")
	assert.Equal(t, 1.0, a.Ray(geom.V(0, 0, 30), geom.V(200, 0, 30)).Fraction, "but not shots")
	assert.InDelta(t, 0, a.Ray(geom.V(30, 230, 200), geom.V(30, 230, -10)).End.Z, 0.2, "a model stops nothing")
	assert.InDelta(t, 100, a.Ray(geom.V(30, -230, 200), geom.V(30, -230, -10)).End.Z, 0.2, "a patch does")

	area := map[string]float64{}
	for f := range a.DrawnFaces() {
		area[f.Folder+f.Texture] += f.Polygon.Area()
		assert.Equal(t, geom.V(0, 0, 1), f.Plane.Normal, f.Texture)
		if at := f.Polygon[0]; at.X < 300 {
			assert.InDelta(t, 0, math.Remainder(f.Texels[0].Height(at)-(at.X/64+0.25), 1), 1e-3, f.Texture)
			assert.InDelta(t, 0, math.Remainder(f.Texels[1].Height(at)-at.Y/64, 1), 1e-3, f.Texture)
		}
	}
	assert.Equal(t, map[string]float64{"yard/floor": 1024*1024 + 64*64 + 16*128, "yard/pond": 100 * 100, "models/lamp": 64 * 64}, area)
}

func TestAnAddedMapKeepsItsTextures(t *testing.T) {
	from, lib := downloads(t), arena.Library{Folder: filepath.Join(t.TempDir(), "a", "b", "arenas")}
	for range 2 {
		names, err := lib.Add(filepath.Join(from, "yard-v2.pk3"))
		require.NoError(t, err)
		require.Equal(t, []string{"yard"}, names)
	}
	files, _ := filepath.Glob(filepath.Join(lib.Folder, "*"))
	assert.Len(t, files, 3, "the pack, the one that it uses, and its loose texture")
	assert.NoFileExists(t, filepath.Join(lib.Folder, "../../escape.png"))
	require.NoError(t, os.RemoveAll(from))
	for _, name := range []string{"yard", "YARD", "yard-v2", "yard-v2.pk3", "yard-v2.pk3:Yard"} {
		a, err := lib.Open(name)
		require.NoError(t, err, name)
		assert.Equal(t, map[string]int{"yard/floor": 4, "yard/pond": 8, "models/lamp": 16}, sides(a))
	}
}

func TestAFolderListsEveryMapAndSaysWhatIsWrongWithTheRest(t *testing.T) {
	lib := arena.Library{Folder: folderOf(t, map[string]string{
		"loose.BSP": yard(), "short.bsp": yard()[:900], "old.bsp": "IBSP\x26\x00\x00\x00",
		"a.pk3": zipOf(map[string]string{"wrapped/maps/one.bsp": yard(), "wrapped/maps/two.bsp": yard(), "__MACOSX/maps/._one.bsp": ""}),
		"b.pk3": zipOf(map[string]string{"maps/two.bsp": yard()}), "textures.pk3": zipOf(map[string]string{"textures/a.png": ""}),
		"cut.pk3": "PK\x03\x04", "outer.zip": zipOf(map[string]string{"inner.pk3": ""}),
	})}
	builtIn := len(arena.Library{}.Names())
	assert.Equal(t, []string{"loose", "old", "short", "outer.zip", "cut.pk3", "one", "two", "a.pk3:two"}, lib.Names()[builtIn:])
	for _, name := range []string{"loose", "one", "two", "a.pk3:two"} {
		a, err := lib.Open(name)
		require.NoError(t, err)
		assert.Equal(t, []string{"4 textures are missing: add their packs"}, a.Flaws)
	}
	for name, want := range map[string]string{
		"old": "a compiled Quake 2 .bsp", "short": "cut short", "cut.pk3": "no zip archive", "outer.zip": "only wraps the pack inner.pk3",
		"a.pk3": "write a.pk3:NAME with one of one, two", "a.pk3:three": `no map called "three"`,
		filepath.Join(lib.Folder, "textures.pk3"): "holds no map",
	} {
		_, err := lib.Open(name)
		assert.ErrorContains(t, err, want)
	}
}

func TestAPackPastALimitIsRefusedUnread(t *testing.T) {
	var bomb, crowded bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "maps/a.bsp", Method: zip.Deflate, UncompressedSize64: 1 << 40})
	require.NoError(t, err)
	require.NoError(t, archive.Close())
	archive = zip.NewWriter(&crowded)
	for range 150 {
		_, err := archive.CreateRaw(&zip.FileHeader{Name: strings.Repeat("a", 60000)})
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	lib := arena.Library{Folder: folderOf(t, map[string]string{"bomb.pk3": bomb.String(), "crowded.pk3": crowded.String()})}
	_, err = lib.Open("bomb.pk3")
	assert.ErrorContains(t, err, "limit of 128 MiB")
	_, err = lib.Open("crowded.pk3")
	assert.ErrorContains(t, err, "list of files is past the limit")
}

func FuzzDecompile(f *testing.F) {
	f.Add([]byte(yard()))
	f.Fuzz(func(t *testing.T, data []byte) {
		decompiled, err := bsp.Decompile(data, func(string) shader.Shader { return shader.Shader{} })
		if err != nil {
			return
		}
		// The text may be past a limit, but it is never misspelt.
		if _, err := mapfile.Parse(decompiled.Text); err != nil {
			require.NotContains(t, err.Error(), "expected")
		}
		_, _ = arena.Parse("fuzz", decompiled.Text)
	})
}

func FuzzPack(f *testing.F) {
	f.Add([]byte(zipOf(map[string]string{"maps/a.bsp": yard(), "scripts/a.shader": script, "textures/yard/floor.png": picture(2)})))
	path := filepath.Join(f.TempDir(), "a.pk3")
	f.Fuzz(func(t *testing.T, data []byte) {
		require.NoError(t, os.WriteFile(path, data, 0o644))
		if a, err := (arena.Library{}).Open(path); err == nil {
			require.NotEmpty(t, a.Spawns)
		}
	})
}
