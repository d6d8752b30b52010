package picture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/internal/arena/project"
)

var red, blue = color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 0, 255, 255}

// flag is red above blue.
func flag(width, height int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		img.SetNRGBA(i%width, i/width, [2]color.NRGBA{red, blue}[2*i/(width*height)])
	}
	return img
}

func pngOf(img image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, img)
	return file.Bytes()
}

func encoded(parts ...any) (file []byte) {
	for _, part := range parts {
		file, _ = binary.Append(file, binary.LittleEndian, part)
	}
	return file
}

// tgas are the same 2 by 2 flag in each kind of TGA file.
var tgas = map[string][]byte{
	"bottom up":  encoded(tgaHeader{Type: 2, Width: 2, Height: 2, PixelBits: 24}, []byte{255, 0, 0, 255, 0, 0, 0, 0, 255, 0, 0, 255}),
	"run length": encoded(tgaHeader{IDBytes: 1, Type: 10, Width: 2, Height: 2, PixelBits: 32, Flags: tgaTopDown}, []byte{9, 0x81, 0, 0, 255, 255, 1, 255, 0, 0, 255, 255, 0, 0, 255}),
	"16 bits":    encoded(tgaHeader{Type: 2, Width: 2, Height: 2, PixelBits: 16}, []uint16{31, 31, 31 << 10, 31 << 10}),
	"paletted":   encoded(tgaHeader{HasPalette: 1, Type: 1, PaletteFirst: 5, PaletteSize: 2, PaletteBits: 24, Width: 2, Height: 2, PixelBits: 8}, []byte{255, 0, 0, 0, 0, 255, 5, 5, 6, 6}),
}

// wadOf holds one 8 by 8 flag. Quake's palette has red at 251 and blue at 208.
func wadOf(magic, name string) []byte {
	var palette [256][3]uint8
	palette[251], palette[208] = [3]uint8{255, 0, 0}, [3]uint8{0, 0, 255}
	lump := wadLump{At: 12, Type: 0x44}
	copy(lump.Name[:], name)
	texture := encoded(lump.Name, []uint32{8, 8, 40, 104, 120, 124}, bytes.Repeat([]byte{251}, 32), bytes.Repeat([]byte{208}, 32), make([]byte, 21))
	if magic == "WAD3" {
		texture = encoded(texture, uint16(256), palette)
	}
	return encoded([]byte(magic), []uint32{1, uint32(12 + len(texture))}, texture, lump)
}

func folderOf(t *testing.T, files map[string][]byte) string {
	dir := t.TempDir()
	for name, data := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o644))
	}
	return dir
}

// find looks around a map in a folder, and returns all that went wrong as warnings.
func find(dir, wadKey string, wanted []Wanted) (found []Picture, warnings []string) {
	files := project.Open(filepath.Join(dir, "yard.map"))
	defer files.Close()
	search := Find(files, wadKey, wanted)
	warnings = slices.Concat(search.Warnings, search.Failures)
	for _, name := range search.Missing {
		warnings = append(warnings, "missing: "+name)
	}
	return search.Found, warnings
}

func TestTexturesAreFoundUnderTheNamesThatToolsGiveThem(t *testing.T) {
	files := map[string][]byte{"scripts/yard.shader": []byte("textures/yard/glow\n{\n{\nmap textures/yard/lit.tga\n}\n}")}
	for _, name := range []string{"star_water1.png", "plus_0panel.png", "lamp1_fbr.png", "id/minu_1floor_fbr.png", "yard/lit.png", "renamed.tga"} {
		files["textures/"+name] = pngOf(flag(2, 2))
	}
	files["wads/old.wad"], files["maps/src/yard.map"] = wadOf("WAD2", "quake"), nil
	found, warnings := find(filepath.Join(folderOf(t, files), "maps", "src"), "../../wads/old.wad",
		wanting("*water1", "+0panel", "lamp1", "-1floor", "yard/glow", "renamed", "quake"))
	assert.Empty(t, warnings)
	assert.Len(t, found, 7)
}

func wanting(names ...string) (wanted []Wanted) {
	for _, name := range names {
		wanted = append(wanted, Wanted{Name: name})
	}
	return wanted
}

func TestEveryFormatGivesTheSamePicture(t *testing.T) {
	var photo bytes.Buffer
	require.NoError(t, jpeg.Encode(&photo, flag(1024, 512), nil))
	files := map[string][]byte{
		"Textures/Yard/Wall.PNG": pngOf(flag(4, 4)), "Textures/big.jpeg": photo.Bytes(), "Textures/deep/#water.png": pngOf(flag(2, 2)),
		"gfx/Old.WAD": wadOf("WAD2", "QUAKE"), "life.wad": wadOf("WAD3", "life"),
	}
	names := []string{"yard/wall", "big", "*water", "quake", "life"}
	for name, file := range tgas {
		files["Textures/"+name+".tga"], names = file, append(names, name)
	}
	found, warnings := find(folderOf(t, files), `gfx/old.wad;C:\Games\valve\life.wad`, wanting(names...))
	assert.Empty(t, warnings)
	require.Len(t, found, len(names))
	assert.Equal(t, []int{1024, 512}, []int{found[1].Width, found[1].Height})

	text, arrived, err := Split(Bundle([]byte("{}"), found))
	require.NoError(t, err)
	assert.Equal(t, "{}", string(text))
	require.Equal(t, found, arrived)
	for _, p := range arrived {
		img, err := p.Image()
		require.NoError(t, err, p.Name)
		top, _, _, _ := img.At(0, 0).RGBA()
		_, _, bottom, _ := img.At(0, img.Bounds().Dy()-1).RGBA()
		assert.Greater(t, min(top, bottom), uint32(0xf000), p.Name)
	}
}

func TestOnlyACutoutKeepsItsHoles(t *testing.T) {
	img := flag(2, 2)
	img.Pix[3] = 0
	dir := folderOf(t, map[string][]byte{"textures/a.png": pngOf(img)})
	for cutout, want := range map[bool]uint32{true: 0, false: 0xffff} {
		found, _ := find(dir, "", []Wanted{{"a", cutout}})
		got, err := found[0].Image()
		require.NoError(t, err)
		_, _, _, alpha := got.At(0, 0).RGBA()
		assert.Equal(t, want, alpha)
	}
}

func TestNothingOutsideTheMapsFolderIsRead(t *testing.T) {
	outer := folderOf(t, map[string][]byte{
		"private.png": pngOf(flag(2, 2)), "private.wad": wadOf("WAD2", "private"),
		"map/textures/a.png": pngOf(flag(2, 2)), "map/notes.txt": wadOf("WAD2", "private"), "map/beside.png": pngOf(flag(2, 2)),
	})
	dir := filepath.Join(outer, "map")
	for link, to := range map[string]string{"textures/link.png": "../../private.png", "link.wad": "../private.wad", "up": ".."} {
		if err := os.Symlink(to, filepath.Join(dir, link)); err != nil {
			t.Logf("links are not tried: %v", err)
		}
	}
	found, warnings := find(dir, "../private.wad;link.wad;up/private.wad;notes.txt;"+filepath.Join(outer, "private.wad"),
		wanting("private", "../../private", filepath.ToSlash(filepath.Join(outer, "private")), "link", "../beside"))
	assert.Empty(t, found)
	assert.Contains(t, warnings[0], "the WAD private.wad is not in the map's folder or below it")
}

func TestBadPicturesGetAWarning(t *testing.T) {
	for _, c := range []struct {
		file string
		data []byte
		want string
	}{
		{"a.png", pngOf(image.NewGray(image.Rect(0, 0, MaxFileSide+1, 1))), "it is 4097 by 1 pixels, and the limit is 1 to 4096"},
		{"a.png", pngOf(flag(64, 64))[:60], "textures/a.png gets one of Lanfall's materials"},
		{"a.jpg", []byte("hello"), "textures/a.jpg gets one of Lanfall's materials"},
		{"a.tga", encoded(tgaHeader{Type: 10, Width: 65535, Height: 65535, PixelBits: 32}), "it is 65535 by 65535 pixels"},
		{"a.tga", encoded(tgaHeader{Type: 10, Width: 4096, Height: 4096, PixelBits: 32}), "unexpected EOF"},
		{"a.tga", encoded(tgaHeader{Type: 32, Width: 1, Height: 1}), "no TGA file of a known kind"},
		{"b.png", nil, "missing: a"},
		{"x.wad", []byte("IWAD12345678"), "no WAD of Quake or Half-Life"},
		{"x.wad", encoded([]byte("WAD2"), []uint32{1 << 31, 12}), "limit of 65536 entries"},
	} {
		found, warnings := find(folderOf(t, map[string][]byte{"textures/" + c.file: c.data}), "x.wad", wanting("a"))
		assert.Empty(t, found)
		assert.Contains(t, strings.Join(warnings, "\n"), c.want)
	}
}

func TestTheLeastUsedTexturesPastTheLimitAreLeftOut(t *testing.T) {
	files, names := map[string][]byte{}, []string{}
	for i := range MaxCount + 2 {
		names = append(names, fmt.Sprint(i))
		files[fmt.Sprintf("textures/%d.png", i)] = pngOf(flag(2, 2))
	}
	found, warnings := find(folderOf(t, files), "", wanting(names...))
	assert.Equal(t, names[MaxCount-1], found[len(found)-1].Name)
	assert.Equal(t, []string{"the 2 least used textures are past the limit of 96 and get Lanfall's materials"}, warnings)
	_, _, err := Split(Bundle(nil, slices.Concat(found, found[:1])))
	assert.ErrorContains(t, err, "limit of 96 textures")
}

func FuzzTGA(f *testing.F) {
	for _, file := range tgas {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if img, err := decodeTGA(data); err == nil {
			require.LessOrEqual(t, img.Bounds().Dx()*img.Bounds().Dy(), 128*len(data))
		}
	})
}

func FuzzWAD(f *testing.F) {
	f.Add(wadOf("WAD2", "{a"))
	f.Add(wadOf("WAD3", "a"))
	f.Fuzz(func(t *testing.T, data []byte) {
		w, err := openWAD(bytes.NewReader(data))
		if err != nil {
			return
		}
		for name := range w.textures {
			if img, err := w.image(name); err == nil {
				p := shrink(Wanted{Name: name}, img)
				_, err := p.Image()
				require.NoError(t, err)
			}
			break
		}
	})
}

func FuzzSplit(f *testing.F) {
	f.Add(Bundle([]byte("{}"), []Picture{{"a", 2, 2, pngOf(flag(2, 2))}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		text, pictures, err := Split(data)
		if err != nil || len(pictures) == 0 {
			return
		}
		require.Equal(t, data, Bundle(text, pictures))
		if img, err := pictures[0].Image(); err == nil {
			require.LessOrEqual(t, max(img.Bounds().Dx(), img.Bounds().Dy()), Side)
		}
	})
}
