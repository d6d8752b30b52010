package arena

import (
	"archive/zip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/lanfall-game/lanfall/game/internal/arena/project"
)

// Add checks the map or the pack at a path and copies it into the folder, with the
// textures that it uses from around it. It returns the names to open its arenas
// by, which are none for a pack of textures. Nothing is overwritten: a file whose
// name is taken gets a number after it.
func (lib Library) Add(path string) (names []string, err error) {
	if lib.Folder == "" {
		return nil, errors.New("there is no arenas folder to copy the map into: start with -map and its path instead")
	}
	files := project.Open(path)
	defer files.Close()
	if err := lib.checkAny(path, files); err != nil {
		return nil, err
	}
	copied, err := lib.copyIn(path)
	if err == nil {
		err = lib.copyTextures(files.Used(), path, copied)
	}
	if err != nil {
		return nil, fmt.Errorf("copying %s into the arenas folder: %w", filepath.Base(path), err)
	}
	for _, e := range lib.entries() {
		if e.path == copied {
			names = append(names, e.name)
		}
	}
	return names, nil
}

// checkAny loads a map, or the first of a pack's that is sound.
func (lib Library) checkAny(path string, files *project.Project) (err error) {
	const mostTried = 3
	members := []string{""}
	if project.IsPack(path) {
		if listed, readable := membersOf(path); readable {
			members = listed
		}
	}
	for _, member := range members[:min(len(members), mostTried)] {
		var a *Arena
		if a, err = readFile(place{path, member}); err == nil {
			_, err = lib.load(a, files)
		}
		if err == nil {
			break
		}
	}
	return err
}

// copyIn copies a file into the folder, unless it is there, and returns its path there.
func (lib Library) copyIn(path string) (copied string, err error) {
	stem, ext := fileStem(nameOf(path)), strings.ToLower(filepath.Ext(path))
	if !IsMapFile(path) {
		ext = ".map"
	} else if project.IsPack(path) {
		ext = ".pk3"
	}
	taken := lib.Names()
	for n := 1; ; n++ {
		name := stem
		if n > 1 {
			name = fmt.Sprintf("%s-%d", stem, n)
		}
		copied = filepath.Join(lib.Folder, name+ext)
		if sameContent(path, copied) {
			return copied, nil
		}
		_, err := os.Lstat(copied)
		if err == nil || ext != ".pk3" && slices.ContainsFunc(taken, func(t string) bool { return strings.EqualFold(t, name) }) {
			continue
		}
		return copied, create(copied, func(w io.Writer) error { return copyFile(w, path) })
	}
}

// copyTextures copies the packs that a map took files from, and gathers the loose
// ones in a pack for that map alone, so that two maps' "wall" stay apart.
func (lib Library) copyTextures(used []*project.File, from, copied string) error {
	var loose []*project.File
	done := map[string]bool{from: true}
	for _, file := range used {
		switch {
		case file.Pack == "" || file.Pack == project.Companion(from):
			loose = append(loose, file)
		case !done[file.Pack]:
			done[file.Pack] = true
			if _, err := lib.copyIn(file.Pack); err != nil {
				return err
			}
		}
	}
	if len(loose) == 0 || from == copied {
		return nil
	}
	return create(project.Companion(copied), func(w io.Writer) error {
		archive := zip.NewWriter(w)
		for _, file := range loose {
			if err := addToZip(archive, file); err != nil {
				return err
			}
		}
		return archive.Close()
	})
}

func addToZip(archive *zip.Writer, file *project.File) error {
	r, err := file.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	w, err := archive.Create(file.Name)
	if err == nil {
		_, err = io.Copy(w, r)
	}
	return err
}

func copyFile(w io.Writer, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(w, f)
	return err
}

func sameContent(a, b string) bool {
	first, _ := versionOf(a)
	second, exists := versionOf(b)
	if !exists || first.size != second.size {
		return false
	}
	sumA, sumB := sha256.New(), sha256.New()
	return copyFile(sumA, a) == nil && copyFile(sumB, b) == nil && slices.Equal(sumA.Sum(nil), sumB.Sum(nil))
}

// create writes a file under a hidden name and then renames it, so that half of one is never listed.
func create(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), fs.ModePerm); err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), ".adding-*")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if err := errors.Join(write(f), f.Close()); err != nil {
		return err
	}
	// On Windows this tries again for a moment, while a virus scanner holds the file.
	return robustio.Rename(f.Name(), path)
}

// fileStem makes a name safe for a file on every system.
func fileStem(name string) string {
	stem := strings.Trim(strings.Map(func(r rune) rune {
		if strings.ContainsRune(`<>:"/\|?*`, r) {
			return '_'
		}
		return r
	}, name), ". ")
	if !filepath.IsLocal(stem) {
		return "arena"
	}
	return stem
}
