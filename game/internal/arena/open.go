package arena

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/arena/bsp"
	"github.com/lanfall-game/lanfall/game/internal/arena/project"
)

// openFile loads a map with the textures of its project.
func (lib Library) openFile(at place) (*Arena, error) {
	// Saying so keeps the readers of packs and compiled maps out of a browser's download.
	if runtime.GOOS == "js" {
		return nil, errors.New("a browser has no files of maps")
	}
	a, err := readFile(at)
	if err != nil {
		return nil, err
	}
	files := project.Open(at.path)
	defer files.Close()
	return lib.load(a, files)
}

// readFile returns an arena that has only its name, its place and the bytes of its file.
func readFile(at place) (a *Arena, err error) {
	a = &Arena{Name: nameOf(at.path), Path: at.path}
	a.version, _ = versionOf(at.path)
	if !project.IsPack(at.path) {
		a.Source, err = readMap(at.path)
		return a, err
	}
	pack, err := project.OpenPack(at.path)
	if err != nil {
		return nil, err
	}
	defer pack.Close()
	file, err := chooseMember(pack, at)
	if err != nil {
		return nil, err
	}
	a.member = printable(file.Stem())
	a.Name = a.member
	if a.Source, err = file.Read(bsp.MaxBytes); err != nil {
		return nil, fmt.Errorf("%v cannot be unpacked: %w", place{at.path, a.member}, err)
	}
	return a, nil
}

// readMap reads a file, or enough of a huge one for it to be refused.
func readMap(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder: give the path of a .map, .bsp or .pk3 file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, bsp.MaxBytes+1))
}

// chooseMember finds the map that was named or else the only one, or the one named like its pack.
func chooseMember(pack *project.Pack, at place) (*project.File, error) {
	const mostNamed = 200
	files := pack.Maps()
	var names []string
	for _, file := range files {
		names = append(names, printable(file.Stem()))
	}
	wanted := nameOf(at.path)
	if at.member != "" {
		wanted = nameOf(at.member)
	}
	switch i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }); {
	case i >= 0:
		return files[i], nil
	case len(files) == 0 && pack.Inner() != "":
		return nil, fmt.Errorf("%s only wraps the pack %s: unpack it, and open that", at.path, printable(pack.Inner()))
	case len(files) == 0:
		return nil, fmt.Errorf("%s holds no map: if it has textures, keep it beside the maps that use them", at.path)
	case at.member != "":
		return nil, fmt.Errorf("%s has no map called %q: it has %s", at.path, printable(at.member), someOf(names, mostNamed))
	case len(files) > 1:
		return nil, fmt.Errorf("%s holds %d maps: write %s:NAME with one of %s", at.path, len(files), filepath.Base(at.path), someOf(names, mostNamed))
	}
	return files[0], nil
}

// load makes an arena of what readFile returned.
func (lib Library) load(a *Arena, files *project.Project) (*Arena, error) {
	shown := place{a.Path, a.member}.String()
	if bsp.IsQuake3(a.Source) {
		decompiled, err := bsp.Decompile(a.Source, files.Shader)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", shown, err)
		}
		a.Source = decompiled.Text
		if decompiled.Omitted > 0 {
			a.Warnings = []string{fmt.Sprintf("the %d smallest polygons of its models are past the limit and left out", decompiled.Omitted)}
		}
	}
	a, err := parse(a, shown, files)
	if err == nil && lib.Check != nil {
		err = lib.Check(a)
	}
	if err != nil {
		return nil, err
	}
	return a, nil
}
