package arena_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

// block is a brush of eight lines, whose faces end in tail.
func block(b geom.Box, tail string) string {
	x, y, z, X, Y, Z := b.Min.X, b.Min.Y, b.Min.Z, b.Max.X, b.Max.Y, b.Max.Z
	text := "{\n"
	for _, p := range [][]any{
		{x, y, z, x, y + 1, z, x, y, z + 1}, {x, y, z, x, y, z + 1, x + 1, y, z}, {x, y, z, x + 1, y, z, x, y + 1, z},
		{X, Y, Z, X, Y + 1, Z, X + 1, Y, Z}, {X, Y, Z, X + 1, Y, Z, X, Y, Z + 1}, {X, Y, Z, X, Y, Z + 1, X, Y + 1, Z},
	} {
		text += fmt.Sprintf("( %v %v %v ) ( %v %v %v ) ( %v %v %v ) ", p...) + tail + "\n"
	}
	return text + "}\n"
}

// thing is an entity, with keys and their values.
func thing(class, brushes string, pairs ...string) string {
	text := "{\n\"classname\" \"" + class + "\"\n"
	for i := 0; i < len(pairs); i += 2 {
		text += `"` + pairs[i] + `" "` + pairs[i+1] + "\"\n"
	}
	return text + brushes + "}\n"
}

const stone = "stone 0 0 0 1 1"

var (
	box      = testmap.Box
	floorBox = box(-512, -512, -16, 512, 512, 0)
	pillar   = box(64, -32, 0, 128, 32, 128)
	start    = thing("info_player_start", "", "origin", "0 0 24")
	// plain has its floor's faces on lines 5 to 10.
	plain = thing("worldspawn", block(floorBox, stone), "message", "Café") + start
)

func parse(t *testing.T, text string) *arena.Arena {
	t.Helper()
	a, err := arena.Parse("dir/yard.map", []byte(text))
	require.NoError(t, err)
	return a
}

func TestFilesAreReadAsEditorsWriteThem(t *testing.T) {
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plain) }
	encode := func(e encoding.Encoding) string {
		text, err := e.NewEncoder().String(plain)
		require.NoError(t, err)
		return text
	}
	for name, text := range map[string]string{
		"standard":           plain,
		"valve 220":          swap(stone, "stone [ 1 0 0 0 ] [ 0 -1 0 16.5 ] 0 0.25 0.25"),
		"quake 2":            swap(stone, "e1u1/stone 0 0 0 1 1 0 0 0"),
		"quake 2 with valve": swap(stone, "stone [1 0 0 0] [0 -1 0 0] 0 1 1 134217728 0 0"),
		"hexen 2":            swap(stone, stone+" -1"),
		"quoted texture":     swap("stone", `"my textures/old stone"`),
		"exponents":          swap("512", "5.12e+2", "-16", "-1600E-2"),
		"tight brackets":     swap("( ", "(", " ) ", ")"),
		"comments":           "// Game: Quake\n; QuArK\n/* a\n{ */" + swap(stone, stone+" //TX1", "{\n", "{ // brush \"0\n"),
		"one line":           swap("\n", " "),
		"windows":            swap("\n", "\r\n") + "\x1a",
		"old mac":            swap("\n", "\r"),
		"hard spaces":        swap(" ", "\u00a0"),
		"capitals":           swap("classname", "ClassName", "worldspawn", "WorldSpawn", "info_player", "INFO_PLAYER", "stone", "STONE"),
		"windows path":       swap(`"message"`, "\"wad\" \"C:\\wads\\\"\n\"message\""),
		"escaped quotes":     swap(`"message"`, "\"note\" \"a \\\"b\\\" c\"\n\"message\""),
		"text on two lines":  swap(`"message"`, "\"note\" \"a\nb\n\"\n\"message\""),
		"utf-8 with mark":    encode(unicode.UTF8BOM),
		"utf-16":             encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"utf-16, big end":    encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"windows-1252":       "// Ren\xe9\n" + swap("stone", "b\xe9ton", `"message"`, "\"author\" \"Ren\xe9\"\n\"message\""),
	} {
		t.Run(name, func(t *testing.T) {
			a := parse(t, text)
			assert.Equal(t, "yard", a.Name)
			assert.Equal(t, "Café", a.Title)
			assert.Equal(t, floorBox, a.Bounds)
			assert.Equal(t, arena.Solid, a.Brushes[0].Content)
			assert.Equal(t, []arena.Spawn{{Pos: geom.V(0, 0, 24.125)}}, a.Spawns)
		})
	}
}

func TestBrokenFilesGetTheirLineAndCause(t *testing.T) {
	once := func(old, new string) string { return strings.Replace(plain, old, new, 1) }
	for text, want := range map[string]string{
		"":                                         "m.map: the file is empty",
		plain[:strings.Index(plain, "stone")+9]:    "m.map:5: the file ends where a number should be",
		once("}\n}\n", "}\n"):                      `m.map:13: expected a face or the "}" of the brush from line 12`,
		once("-16 )", "-16,5 )"):                   `m.map:5: expected a number, found "-16,5"`,
		once("-16 )", "NaN )"):                     `m.map:5: expected a number, found "NaN"`,
		once("-16 )", "1e300 )"):                   `m.map:5: expected a number, found "1e300"`,
		once("-16 )", "-16 0 )"):                   `m.map:5: expected ")"`,
		once(stone, "stone 0 0"):                   "m.map:5: expected a number",
		once(`"Café"`, ""):                         `m.map:3: the key "message" needs a quoted value`,
		once(`"worldspawn"`, `"worldspawn`):        `m.map:2: the value of "classname" has no closing quote`,
		once(`"0 0 24"`, `"0 0 24`):                "m.map:15: this text has no closing quote",
		plain + "/* open":                          "m.map:17: this comment has no closing */",
		once("info_player_start", "light"):         "m.map: the map has nowhere to spawn",
		start:                                      "m.map: the map has no solid brush",
		strings.ReplaceAll(plain, "-16", "-40000"): "m.map:4: this brush reaches past the limit of 32768 units",

		"\x1d\x00\x00\x00\x7c\x00":              "m.map: this is a compiled Quake .bsp",
		"IBSP.\x00\x00\x00":                     "m.map: this is a compiled .bsp of an unknown version",
		"PK\x03\x04":                            "m.map: this is a zip archive",
		"versioninfo\n{\n}":                     "m.map:1: this is a Source .vmf file",
		"Version 2\n{\n}":                       "m.map:1: this is a Doom 3 or Quake 4 map",
		once("{\n(", "{\nbrushDef\n{\n("):       "m.map:7: expected the \"(\" of a brushDef face's texture matrix",
		once("{\n(", "{\npatchDef2\n{\n("):      "m.map:7: expected the \"(\" of a patch's size",
		once("{\n(", "{\nbrushDef3\n{\n("):      "m.map:5: this is a Doom 3 map",
		"<!DOCTYPE html>":                       "m.map:1: this is a web page",
		`{"version": 3, "mappings": ""}`:        "m.map:1: this is JSON",
		"\x7fELF\x02\x01\x01\x00\x00\x00\x00ab": "m.map:1: this is binary data",
	} {
		_, err := arena.Parse("m.map", []byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestLimitsAreEnforced(t *testing.T) {
	const face = "(0 0 0)(0 0 0)(0 0 0)a 0 0 0 1 1 "
	for want, text := range map[string]string{
		"limit of 32 MiB":                 plain + strings.Repeat(" ", mapfile.MaxBytes),
		"limit of 32768 entities":         strings.Repeat("{}", mapfile.MaxEntities+1),
		"limit of 32768 brushes":          "{" + strings.Repeat("{}", mapfile.MaxBrushes+1) + "}",
		"limit of 256 faces in one brush": "{{" + strings.Repeat(face, mapfile.MaxFacesPerBrush+1) + "}}",
		"limit of 256 to a brush":         plain + thing("func_group", strings.Repeat(block(pillar, stone), 1100)),
		"limit of 262144 faces":           "{" + strings.Repeat("{"+strings.Repeat(face, 128)+"}", mapfile.MaxFaces/128+1) + "}",
	} {
		_, err := arena.Parse("m.map", []byte(text))
		assert.ErrorContains(t, err, want)
	}
	a := parse(t, plain+strings.Repeat(thing("item_medkit", "", "origin", "0 0 24"), arena.MaxPickups+3))
	assert.Len(t, a.Pickups, arena.MaxPickups)
	assert.Contains(t, a.Warnings, "ignored: items past the limit (3)")
}

func TestDegenerateBrushesAreSkipped(t *testing.T) {
	lines := strings.SplitAfter(block(pillar, stone), "\n")
	for name, brush := range map[string]string{
		"flat":       block(box(0, 0, 8, 64, 64, 8), stone),
		"inside out": block(box(64, 64, 64, 0, 0, 0), stone),
		"open":       lines[0] + strings.Join(lines[2:], ""),
		"empty":      "{\n}\n",
	} {
		a := parse(t, plain+thing("func_group", brush))
		assert.Len(t, a.Brushes, 1, name)
		assert.Equal(t, 2, a.FileBrushes, name)
		assert.Contains(t, a.Warnings[0], "line 19: skipped a degenerate brush", name)
	}
	repeated := lines[0] + lines[1] + "( 0 0 0 ) ( 1 1 1 ) ( 2 2 2 ) " + stone + "\n" + strings.Join(lines[1:], "")
	assert.Len(t, parse(t, plain+thing("func_group", repeated)).Brushes[1].Faces, 6, "needless faces do no harm")
}

func TestTextFromAFileIsSafeToPrint(t *testing.T) {
	a := parse(t, strings.Replace(plain, "Café", "\x1b[2Ja\\nb\u202e"+strings.Repeat("c", 99), 1)+thing("odd\x07", ""))
	assert.Equal(t, "[2Ja b "+strings.Repeat("c", 41), a.Title)
	assert.Contains(t, a.Warnings, "ignored: odd (1)")
	assert.Equal(t, "Caf?", parse(t, strings.Replace(plain, "é", "\xe9", 1)).Title, "no encoding is guessed")
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(plain))
	f.Add([]byte(plain + thing("func_plat", block(pillar, "a [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1 0 0 0"), "height", "64")))
	f.Add([]byte(plain + thing("func_door", block(pillar, "*lava 0 0 0 1 1"), "angle", "-2") + thing("light", "", "origin", "1 2 3", "_light", "1 2 3 4")))
	f.Add([]byte(plain + thing("trigger_push", block(pillar, stone), "target", "a") + thing("info_landing", "", "origin", "9 9 9", "targetname", "a")))
	f.Add([]byte(plain + thing("func_group", column("a/b")+brushDef(pillar, "common/caulk"), "notfree", "1")))
	f.Add([]byte(madeFor("quake2", "_textures", "a=lava") + thing("misc_teleporter", "", "origin", "9 9 9", "target", "a", "targetname", "a")))
	f.Add([]byte(plain + thing("func_train", block(pillar, stone), "target", "a") + thing("func_bobbing", block(pillar, stone), "speed", "2") +
		thing("path_corner", "", "origin", "0 0 0", "targetname", "a", "target", "b") + thing("path_corner", "", "origin", "9 9 9", "targetname", "b", "target", "a", "wait", "-1")))
	f.Add([]byte(plain + thing("func_button", block(pillar, stone), "target", "a", "delay", "1") + thing("func_door_secret", block(pillar, stone), "targetname", "a", "target", "a")))
	f.Fuzz(func(t *testing.T, src []byte) {
		a, err := arena.Parse("m.map", src)
		if err != nil {
			require.Regexp(t, `^m\.map(:\d+)?: [^\x00-\x1f]+$`, err.Error())
			return
		}
		require.NotRegexp(t, `NaN|Inf\b`, fmt.Sprint(a.Bounds, a.Spawns, a.Pickups, a.Pads, a.Teleporters, a.Hazards, a.Lights, a.Sky))
		require.NotEmpty(t, a.Spawns)
		space := arena.Space{Arena: a, States: make([]arena.MoverState, len(a.Movers)), Rate: 30}
		for ; space.Tick < 200; space.Tick += 13 {
			for i, m := range a.Movers {
				space.Use(i)
				centre := m.Bounds.Centre().Add(space.Offset(i))
				require.Less(t, m.Reach.Nearest(centre).Dist(centre), 0.01, "mover %d leaves its reach", i)
				space.Push(centre, true, true)
			}
		}
		for _, s := range a.Spawns {
			require.False(t, a.Sweep(s.Pos, s.Pos).StartSolid)
		}
	})
}
