package main

import (
	"errors"
	"os"
	"path/filepath"
)

const (
	fontModule = "github.com/hajimehoshi/bitmapfont/v4"
	// usedFace is the data of bitmapfont.FaceSC, the only face that the game draws with.
	usedFace = "face_zhhans.bin"
	// scratch is a fixed place in the module, because the executable records its path.
	scratch = "./dist/.scratch"
)

// trimFonts writes a go.mod under which the font module embeds one face, not
// all six. The linker cannot drop the other five, and they weigh 2.2 MB.
func (r *release) trimFonts(p platform) (modFile string, err error) {
	if _, err := r.goTool(p, "mod", "download", fontModule); err != nil {
		return "", err
	}
	source, err := r.goTool(p, "list", "-m", "-f", "{{.Dir}}", fontModule)
	if err != nil {
		return "", err
	}
	folder := filepath.Join(r.root, scratch)
	if err := os.CopyFS(filepath.Join(folder, "fonts"), os.DirFS(source)); err != nil {
		return "", err
	}
	faces, err := filepath.Glob(filepath.Join(folder, "fonts", "data", "*.bin"))
	for _, face := range faces {
		if filepath.Base(face) != usedFace {
			err = errors.Join(err, os.Truncate(face, 0))
		}
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, failure := os.ReadFile(filepath.Join(r.root, name))
		if name == "go.mod" {
			text = append(text, "\nreplace "+fontModule+" => "+scratch+"/fonts\n"...)
		}
		err = errors.Join(err, failure, os.WriteFile(filepath.Join(folder, name), text, 0o644))
	}
	return scratch + "/go.mod", err
}
