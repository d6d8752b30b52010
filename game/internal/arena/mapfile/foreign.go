package mapfile

import "strings"

const (
	openSource = ": of compiled maps only Quake 3's are read, so open the .map file that it was made from"
	saveAgain  = ": save it from the editor in the Standard or Valve format"
	unpack     = ": unpack it and open the map inside"
)

// signatures are the first bytes of files that people mistake for a map.
var signatures = []struct{ prefix, what string }{
	{"\x1d\x00\x00\x00", "a compiled Quake .bsp" + openSource},
	{"\x1e\x00\x00\x00", "a compiled Half-Life .bsp" + openSource},
	{"BSP2", "a compiled Quake .bsp" + openSource},
	{"2PSB", "a compiled Quake .bsp" + openSource},
	{"IBSP\x26", "a compiled Quake 2 .bsp" + openSource},
	{"IBSP\x29", "a compiled Daikatana .bsp" + openSource},
	{"IBSP\x04", "a compiled Call of Duty .bsp" + openSource},
	{"IBSP\x16", "a compiled Call of Duty .bsp" + openSource},
	{"IBSP\x3b", "a compiled Call of Duty .bsp" + openSource},
	{"IBSP", "a compiled .bsp of an unknown version" + openSource},
	{"FBSP", "a compiled Warsow .bsp" + openSource},
	{"2015", "a compiled Medal of Honor .bsp" + openSource},
	{"EALA", "a compiled Medal of Honor .bsp" + openSource},
	{"FAKK", "a compiled Ritual .bsp" + openSource},
	{"EF2!", "a compiled Ritual .bsp" + openSource},
	{"QBSP", "a compiled Quake 2 .bsp" + openSource},
	{"RBSP", "a compiled Raven .bsp" + openSource},
	{"VBSP", "a compiled Source .bsp" + openSource},
	{"PACK", "a Quake .pak archive" + unpack},
	{"PK\x03\x04", "a zip archive: end its name with .pk3"},
	{"\x1f\x8b", "a gzip archive" + unpack},
	{"7z\xbc\xaf", "a 7-Zip archive" + unpack},
	{"Rar!", "a RAR archive" + unpack},
	{"WAD2", "a .wad of textures, which holds no arena"},
	{"WAD3", "a .wad of textures, which holds no arena"},
	{"IWAD", "a Doom .wad, which Lanfall does not read"},
	{"PWAD", "a Doom .wad, which Lanfall does not read"},
	{"JHMF", "a J.A.C.K. .jmf file" + saveAgain},
	{"\xcd\xcc\x0c\x40RMF", "a Hammer .rmf file" + saveAgain},
	{"\x89PNG", "a PNG picture, not a map"},
	{"\xff\xd8\xff", "a JPEG picture, not a map"},
	{"%PDF", "a PDF document, not a map"},
	{`{\rtf`, "a rich text document: save it as plain text"},
}

// foreignWords give away text formats, where they stand in place of a bracket.
var foreignWords = []struct{ prefix, what string }{
	{"brushdef3", "a Doom 3 map (brushDef3)" + saveAgain},
	{"terraindef", "a map with terrain meshes (terrainDef): replace them with brushes"},
	{"versioninfo", "a Source .vmf file" + saveAgain},
	{"version https://git-lfs", "a Git LFS pointer: fetch the real file with git lfs pull"},
	{"version ", "a Doom 3 or Quake 4 map" + saveAgain},
	{"iwmap", "a Call of Duty map" + saveAgain},
	{"begin map", "an Unreal .t3d file" + saveAgain},
	{"<", "a web page or XML, not a map: download the raw file"},
}

// foreignFile names the binary format of src, or returns "".
func foreignFile(src []byte) string {
	head := string(src[:min(len(src), 8)])
	for _, s := range signatures {
		if strings.HasPrefix(head, s.prefix) {
			return s.what
		}
	}
	return ""
}

// foreignText names the format that text belongs to, or returns "".
func foreignText(text string) string {
	head := strings.ToLower(text[:min(len(text), 32)])
	for _, w := range foreignWords {
		if strings.HasPrefix(head, w.prefix) {
			return w.what
		}
	}
	return ""
}
