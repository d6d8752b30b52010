// Package project finds the files that belong to a map: textures, shader scripts
// and WADs, loose or in .pk3 packs.
//
// A map's project is its own folder or, if that lies in a folder called "maps",
// the one above that, as editors and the Quake games lay it out. No loose file
// outside the project is opened, whatever a path or a link says.
package project

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/arena/shader"
)

const (
	// maxFiles bounds the loose files that are listed, and maxPacked those of all packs.
	maxFiles  = 65536
	maxPacked = 1 << 19
	maxPacks  = 1024
	// maxScriptBytes bounds all shader scripts together.
	maxScriptBytes = 32 << 20
)

// folders are those of a project that are listed.
var folders = []string{"textures", "scripts", "models", "wads", "gfx"}

// Project is the files around one map.
type Project struct {
	// Files are in the order in which they count: the map's own pack, loose files,
	// and then the other packs from the last name to the first, as in Quake 3.
	Files    []*File
	Warnings []string

	root *os.Root
	// home is the map's folder within root.
	home  string
	packs []*Pack
	// scripts holds the file that each of the shaders came from.
	shaders shader.Set
	scripts map[string]*File
}

// Open lists the project of the map or the pack at a path. What cannot be read is
// left out with a warning.
func Open(mapPath string) *Project {
	p := &Project{shaders: shader.Set{}, scripts: map[string]*File{}}
	if IsPack(mapPath) {
		p.addPack(mapPath, false)
	}
	if _, err := os.Stat(Companion(mapPath)); err == nil {
		p.addPack(Companion(mapPath), false)
	}
	top, home := topOf(filepath.Dir(mapPath))
	// A folder that cannot be listed may still hold the map.
	if root, err := os.OpenRoot(top); err == nil {
		p.root, p.home = root, home
		places := slices.Compact([]string{home, "."})
		for _, place := range places {
			p.addLoose(place)
		}
		for _, place := range places {
			p.addPacks(filepath.Join(top, place))
		}
	}
	p.readScripts()
	return p
}

// Companion is the path of the pack that holds the loose textures of a map that was copied.
func Companion(mapPath string) string { return mapPath + companionEnding }

const companionEnding = ".own.pk3"

// topOf returns the project's folder, and the map's folder as a path from there.
func topOf(dir string) (top, home string) {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	// Some keep their sources one folder further down, as in maps/src.
	top, home = dir, "."
	for range 2 {
		name := filepath.Base(top)
		top, home = filepath.Dir(top), path.Join(name, home)
		if strings.EqualFold(name, "maps") || strings.EqualFold(name, "mapsrc") {
			return top, home
		}
	}
	return dir, "."
}

// Close ends the reading of the project's files.
func (p *Project) Close() {
	for _, pack := range p.packs {
		pack.Close()
	}
	if p.root != nil {
		p.root.Close()
	}
}

func (p *Project) warnf(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

func (p *Project) addPack(path string, foreign bool) {
	pack, err := OpenPack(path)
	if err != nil {
		p.warnf("a pack is not used: %v", err)
		return
	}
	for _, f := range pack.files {
		f.Foreign = foreign
	}
	p.packs, p.Files = append(p.packs, pack), append(p.Files, pack.files...)
}

func (p *Project) addPacks(dir string) {
	entries, _ := os.ReadDir(dir) // it was listed a moment ago
	for _, e := range slices.Backward(entries) {
		isOpen := slices.ContainsFunc(p.packs, func(pack *Pack) bool { return filepath.Base(pack.file.Name()) == e.Name() })
		if !strings.EqualFold(filepath.Ext(e.Name()), ".pk3") || strings.HasPrefix(e.Name(), ".") || strings.HasSuffix(e.Name(), companionEnding) || e.IsDir() || isOpen {
			continue
		}
		if len(p.packs) >= maxPacks || len(p.Files) > maxPacked {
			p.warnf("the packs beside the map are past the limit of %d, or of %d files: %s and those before it are not used", maxPacks, maxPacked, e.Name())
			return
		}
		p.addPack(filepath.Join(dir, e.Name()), true)
	}
}

// addLoose lists the project's folders in one place.
func (p *Project) addLoose(place string) {
	listed := 0
	for _, folder := range folders {
		top, ok := p.resolve(path.Join(place, folder))
		if !ok {
			continue
		}
		// An unreadable part of a folder leaves its textures missing, which gets its own warning.
		_ = fs.WalkDir(p.root.FS(), top, func(file string, entry fs.DirEntry, err error) error {
			if listed++; listed > maxFiles {
				p.warnf("the %s folder is past the limit of %d files: the rest are not looked at", folder, maxFiles)
				return fs.SkipAll
			}
			if err != nil && file == top {
				p.warnf("the %s folder is not read: %v", folder, err)
			}
			if err == nil && !entry.IsDir() {
				p.Files = append(p.Files, &File{Name: folder + strings.ToLower(file[len(top):]), root: p.root, path: file})
			}
			return nil
		})
	}
}

// resolve finds a path within root in any letter case, as the map maker's system may have.
func (p *Project) resolve(relative string) (found string, ok bool) {
	found = "."
	for part := range strings.SplitSeq(relative, "/") {
		if info, err := p.root.Stat(found); err != nil || !info.IsDir() {
			return "", false
		}
		entries, _ := fs.ReadDir(p.root.FS(), found)
		i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return e.Name() == part })
		if i < 0 {
			i = slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), part) })
		}
		if i < 0 {
			return "", false
		}
		found = path.Join(found, entries[i].Name())
	}
	return found, true
}

// WAD finds a WAD that a map names, or returns nil. The path is usually one on the
// map maker's computer, so its last part is looked for too.
func (p *Project) WAD(name string) *File {
	base := strings.ToLower(path.Base(name))
	for _, place := range []string{path.Join(p.home, name), name, path.Join(p.home, base), base} {
		if p.root == nil {
			break
		}
		if found, ok := p.resolve(place); ok {
			p.Files = append(p.Files, &File{Name: "wads/" + base, root: p.root, path: found})
			return p.Files[len(p.Files)-1]
		}
	}
	for _, f := range p.Files {
		if path.Base(f.Name) == base {
			return f
		}
	}
	return nil
}

func (p *Project) readScripts() {
	left, seen := maxScriptBytes, map[string]bool{}
	for _, f := range p.Files {
		// A script takes the place of one with the same name that counts for less.
		if path.Ext(f.Name) != ".shader" || seen[f.Name] {
			continue
		}
		seen[f.Name] = true
		const longestScript = 4 << 20
		script, err := f.Read(longestScript)
		// A script that cannot be read may have been unpacked up to the limit.
		if err != nil {
			p.warnf("the shader script %s is not used: %v", f.Name, err)
			left -= longestScript / 4
		}
		if left -= max(len(script), 1<<10); left < 0 {
			p.warnf("the shader scripts are past the limit of %d MiB: %s and the rest are not used", maxScriptBytes>>20, f.Name)
			return
		}
		own := shader.Set{}
		own.Read(string(script))
		for key, s := range own {
			if p.scripts[key] == nil {
				p.shaders[key], p.scripts[key] = s, f
			}
		}
	}
}

// Shader describes a texture by its [shader.Key], and notes that the map needs its script.
func (p *Project) Shader(key string) shader.Shader {
	if script := p.scripts[key]; script != nil {
		script.Use()
	}
	return p.shaders[key]
}

// Used lists the files that the map was found to need.
func (p *Project) Used() []*File {
	return slices.DeleteFunc(slices.Clone(p.Files), func(f *File) bool { return !f.used.Load() })
}
