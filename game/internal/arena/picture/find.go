package picture

import (
	"bytes"
	"fmt"
	"image"
	"io"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/lanfall-game/lanfall/game/internal/arena/project"
	"github.com/lanfall-game/lanfall/game/internal/arena/shader"
)

const (
	// maxWADs bounds the WADs that are opened, and maxPackedWAD those that have to be unpacked, together.
	maxWADs      = 32
	maxPackedWAD = 128 << 20
	// maxPixels bounds what is decoded for one map.
	maxPixels = 256 << 20
)

// Wanted is a texture that a map uses.
type Wanted struct {
	Name string
	// Cutout is set if it is meant to be seen through.
	Cutout bool
}

// Search is what [Find] came to.
type Search struct {
	Found []Picture
	// Missing names the textures that no file has.
	Missing []string
	// Warnings are about WADs and limits, and Failures about single pictures.
	Warnings, Failures []string
}

// finder looks for pictures in one map's project.
type finder struct {
	Search
	project *project.Project
	// images holds the image files by their [shader.Key], and byName those that are
	// the map's own by the name that a texture without a folder would have.
	images, byName map[string]*project.File
	wads           []*wad
	pixels         atomic.Int64
}

// source is where a texture is: an image file, or a name in a WAD.
type source struct {
	Wanted
	file *project.File
	wad  *wad
}

// Find reads the wanted textures, the most needed first, from a project's images
// and from the WADs that a map's "wad" key lists.
func Find(files *project.Project, wadKey string, wanted []Wanted) Search {
	f := &finder{project: files, images: map[string]*project.File{}, byName: map[string]*project.File{}}
	f.listImages()
	names := strings.FieldsFunc(wadKey, func(r rune) bool { return r == ';' })
	names = names[:min(len(names), maxWADs)]
	for _, name := range names {
		if file := f.addWAD(strings.TrimSpace(name), maxPackedWAD/len(names)); file != nil {
			defer file.Close()
		}
	}
	var sources []source
	for _, want := range wanted {
		if s := f.sourceOf(want); s.file != nil {
			sources = append(sources, s)
		} else {
			f.Missing = append(f.Missing, want.Name)
		}
	}
	if len(sources) > MaxCount {
		f.warnf("the %d least used textures are past the limit of %d and get Lanfall's materials", len(sources)-MaxCount, MaxCount)
	}
	f.readAll(sources[:min(len(sources), MaxCount)])
	return f.Search
}

func (f *finder) warnf(format string, args ...any) {
	f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
}

// standIns are what tools write in a file's name for the first character of a
// Quake texture's, which not every system allows there.
var standIns = [...][2]string{{"#", "*"}, {"star_", "*"}, {"plus_", "+"}, {"minu_", "-"}, {"divd_", "/"}}

// textureName is the texture that a tool would have saved under a file's name.
func textureName(file string) string {
	// This suffix marks a picture with colours that shine.
	name := strings.TrimSuffix(file, "_fbr")
	for _, pair := range standIns {
		if rest, ok := strings.CutPrefix(name, pair[0]); ok {
			return pair[1] + rest
		}
	}
	return name
}

func (f *finder) listImages() {
	add := func(to map[string]*project.File, key string, file *project.File) {
		if to[key] == nil {
			to[key] = file
		}
	}
	var all []*project.File
	for _, file := range f.project.Files {
		if slices.Contains([]string{".png", ".jpg", ".jpeg", ".tga"}, path.Ext(file.Name)) {
			all = append(all, file)
			add(f.images, shader.Key(file.Name), file)
		}
	}
	// A file with the very name of a texture counts before one that stands for it.
	for _, file := range all {
		folder, name := path.Split(shader.Key(file.Name))
		add(f.images, folder+textureName(name), file)
		if !file.Foreign && strings.HasPrefix(file.Name, "textures/") {
			add(f.byName, name, file)
			add(f.byName, textureName(name), file)
		}
	}
}

func (f *finder) addWAD(name string, packedLimit int) io.Closer {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if !strings.EqualFold(path.Ext(name), ".wad") {
		name += ".wad"
	}
	found := f.project.WAD(name)
	if found == nil {
		f.warnf("the WAD %s is not in the map's folder or below it: put it there to see its textures", path.Base(name))
		return nil
	}
	file, err := found.OpenAt(packedLimit)
	if err != nil {
		f.warnf("the WAD %s is not used: %v", path.Base(name), err)
		return nil
	}
	if w, err := openWAD(file); err != nil {
		f.warnf("the WAD %s is not used: %v", path.Base(name), err)
	} else {
		w.source, f.wads = found, append(f.wads, w)
	}
	return file
}

// sourceOf finds a texture. The result has no file if it is nowhere.
func (f *finder) sourceOf(want Wanted) source {
	if len(want.Name) > maxNameBytes {
		return source{}
	}
	base := path.Base(want.Name)
	var files []*project.File
	for _, key := range f.project.Shader(want.Name).Pictures {
		files = append(files, f.images[key])
	}
	files = append(files, f.images[want.Name])
	if loose := f.images[base]; loose != nil && !loose.Foreign {
		files = append(files, loose)
	}
	if base == want.Name {
		files = append(files, f.byName[base], f.byName[strings.TrimPrefix(base, "*")])
	}
	for _, file := range files {
		if file != nil {
			return source{Wanted: want, file: file}
		}
	}
	for _, w := range f.wads {
		if _, ok := w.textures[base]; ok {
			return source{want, w.source, w}
		}
	}
	return source{}
}

func (f *finder) readAll(sources []source) {
	pictures, failures := make([]Picture, len(sources)), make([]error, len(sources))
	// A large image takes 64 MiB while it is shrunk, so only a few are read at once.
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 4) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(sources); i = int(next.Add(1)) - 1 {
				pictures[i], failures[i] = f.read(sources[i])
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
			f.Failures = append(f.Failures, fmt.Sprintf("the texture %s in %s gets one of Lanfall's materials: %v", sources[i].Name, sources[i].file.Name, failures[i]))
			continue
		}
		sources[i].file.Use()
		f.Found, total = append(f.Found, p), total+len(p.Data)
	}
}

func (f *finder) read(s source) (Picture, error) {
	if f.pixels.Load() >= maxPixels {
		return Picture{}, fmt.Errorf("together the textures are past the limit of %d megapixels", maxPixels>>20)
	}
	img, err := s.image()
	if err != nil {
		return Picture{}, err
	}
	f.pixels.Add(int64(img.Bounds().Dx() * img.Bounds().Dy()))
	return shrink(s.Wanted, img), nil
}

func (s source) image() (image.Image, error) {
	if s.wad != nil {
		return s.wad.image(path.Base(s.Name))
	}
	data, err := s.file.Read(MaxFileBytes)
	if err != nil {
		return nil, err
	}
	// A TGA file has no mark of its own, and a file may have been renamed to one.
	if path.Ext(s.file.Name) == ".tga" && !bytes.HasPrefix(data, []byte("\x89PNG")) && !bytes.HasPrefix(data, []byte("\xff\xd8\xff")) {
		return decodeTGA(data)
	}
	return decode(data, MaxFileSide)
}
