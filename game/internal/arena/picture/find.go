package picture

import (
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	// folder is where image files are looked for, beside the map.
	folder = "textures"
	// maxEntries bounds the files that are listed in it, and maxWADs the WADs that are opened.
	maxEntries = 65536
	maxWADs    = 32
	// maxPixels bounds what is decoded for one map.
	maxPixels = 256 << 20
)

// Wanted is a texture that a map uses.
type Wanted struct {
	Name string
	// Cutout is set if it is meant to be seen through.
	Cutout bool
}

// finder looks for pictures in one map's folder.
type finder struct {
	// root lets nothing outside that folder be opened, whatever a path or a link says.
	root *os.Root
	// files holds the image files by their path below folder, and by their name
	// alone. Both are in lower case and without the extension.
	files    map[string]string
	wads     []*wad
	warnings []string
	pixels   atomic.Int64
}

// Find reads the wanted textures, the most needed first, from the "textures"
// folder in dir and from the WADs that a map's "wad" key lists. What it cannot
// use, it leaves out with a warning.
func Find(dir, wadKey string, wanted []Wanted) (found []Picture, warnings []string) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, nil // a folder that cannot be listed may still hold the map
	}
	defer root.Close()
	f := &finder{root: root, files: map[string]string{}}
	f.listFiles()
	names := strings.FieldsFunc(wadKey, func(r rune) bool { return r == ';' })
	for _, name := range names[:min(len(names), maxWADs)] {
		if file := f.addWAD(strings.TrimSpace(name)); file != nil {
			defer file.Close()
		}
	}
	if len(f.files)+len(f.wads) == 0 {
		return nil, f.warnings
	}
	var missing []string
	wanted = slices.DeleteFunc(slices.Clone(wanted), func(w Wanted) bool {
		source, _ := f.sourceOf(w.Name)
		if source == "" {
			missing = append(missing, w.Name)
		}
		return source == ""
	})
	if len(missing) > 0 {
		f.warnf("%d textures have no picture and get Lanfall's materials, such as %s", len(missing), strings.Join(missing[:min(len(missing), 5)], ", "))
	}
	if len(wanted) > MaxCount {
		f.warnf("the %d least used textures are past the limit of %d and get Lanfall's materials", len(wanted)-MaxCount, MaxCount)
	}
	return f.readAll(wanted[:min(len(wanted), MaxCount)]), f.warnings
}

func (f *finder) warnf(format string, args ...any) {
	f.warnings = append(f.warnings, fmt.Sprintf(format, args...))
}

// resolve finds a relative path in any letter case, as the map maker's system may have.
func (f *finder) resolve(relative string) (found string, ok bool) {
	found = "."
	for part := range strings.SplitSeq(relative, "/") {
		if info, err := f.root.Stat(found); err != nil || !info.IsDir() {
			return "", false
		}
		entries, _ := fs.ReadDir(f.root.FS(), found)
		i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), part) })
		if i < 0 {
			return "", false
		}
		found = path.Join(found, entries[i].Name())
	}
	return found, true
}

func (f *finder) listFiles() {
	top, ok := f.resolve(folder)
	if !ok {
		return
	}
	entries := 0
	// An unreadable part of the folder leaves its textures missing, which gets its own warning.
	_ = fs.WalkDir(f.root.FS(), top, func(file string, _ fs.DirEntry, err error) error {
		if entries++; entries > maxEntries {
			f.warnf("the textures folder has more than the limit of %d files: the rest are not looked at", maxEntries)
			return fs.SkipAll
		}
		if err != nil && file == top {
			f.warnf("the textures folder is not read: %v", err)
		}
		name := strings.ToLower(file[len(top):])
		if ext := path.Ext(name); slices.Contains([]string{".png", ".jpg", ".jpeg", ".tga"}, ext) {
			name = strings.TrimSuffix(name, ext)
			f.files[name] = file
			if f.files[path.Base(name)] == "" {
				f.files[path.Base(name)] = file
			}
		}
		return nil
	})
}

// open opens an ordinary file. A pipe or a device could make a reader wait for ever.
func (f *finder) open(name string) (*os.File, error) {
	if info, err := f.root.Stat(name); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("it is not an ordinary file")
	}
	return f.root.Open(name)
}

// addWAD opens a WAD that a map names. The path is usually one on the map
// maker's computer, so its last part is looked for too.
func (f *finder) addWAD(name string) *os.File {
	clean := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if !strings.EqualFold(path.Ext(clean), ".wad") {
		clean += ".wad"
	}
	base := path.Base(clean)
	for _, place := range []string{clean, base, folder + "/" + base, "wads/" + base, "gfx/" + base} {
		found, ok := f.resolve(place)
		if !ok {
			continue
		}
		file, err := f.open(found)
		var w *wad
		if err == nil {
			w, err = openWAD(file)
		}
		if err != nil {
			f.warnf("the WAD %s is not used: %v", found, err)
		} else {
			f.wads = append(f.wads, w)
		}
		return file
	}
	f.warnf("the WAD %s is not in the map's folder or below it: put it there to see its textures", base)
	return nil
}

// sourceOf is the file that has a texture or, with a WAD, its name there. It is "" if none does.
func (f *finder) sourceOf(name string) (source string, in *wad) {
	if len(name) > maxNameBytes {
		return "", nil
	}
	// Windows allows no star in a file's name, so Quake's tools write a hash sign.
	file, base := strings.ReplaceAll(name, "*", "#"), path.Base(name)
	keys := []string{"/" + file, "/" + path.Base(file)}
	if base == name {
		keys = append(keys, file, strings.TrimPrefix(name, "*"))
	}
	for _, key := range keys {
		if found := f.files[key]; found != "" {
			return found, nil
		}
	}
	for _, w := range f.wads {
		if _, ok := w.textures[base]; ok {
			return base, w
		}
	}
	return "", nil
}

func (f *finder) readAll(wanted []Wanted) (found []Picture) {
	pictures, failures := make([]Picture, len(wanted)), make([]error, len(wanted))
	// A large image takes 64 MiB while it is shrunk, so only a few are read at once.
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 4) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(wanted); i = int(next.Add(1)) - 1 {
				var img image.Image
				if img, failures[i] = f.read(wanted[i].Name); failures[i] == nil {
					f.pixels.Add(int64(img.Bounds().Dx() * img.Bounds().Dy()))
					pictures[i] = shrink(wanted[i], img)
				}
			}
		})
	}
	workers.Wait()
	total := 0
	for i, p := range pictures {
		if failures[i] == nil && total+len(p.Data) > MaxBytes {
			failures[i] = fmt.Errorf("together the textures are past the limit of %d MiB", MaxBytes>>20)
		}
		if failures[i] != nil {
			source, _ := f.sourceOf(wanted[i].Name)
			f.warnf("the texture %s gets one of Lanfall's materials: %v", source, failures[i])
			continue
		}
		found, total = append(found, p), total+len(p.Data)
	}
	return found
}

func (f *finder) read(name string) (image.Image, error) {
	if f.pixels.Load() >= maxPixels {
		return nil, fmt.Errorf("together the textures are past the limit of %d megapixels", maxPixels>>20)
	}
	source, in := f.sourceOf(name)
	if in != nil {
		return in.image(source)
	}
	file, err := f.open(source)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > MaxFileBytes:
		return nil, fmt.Errorf("the file is past the limit of %d MiB", MaxFileBytes>>20)
	case strings.EqualFold(path.Ext(source), ".tga"):
		return decodeTGA(data)
	}
	return decode(data, MaxFileSide)
}
