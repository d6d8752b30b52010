package arena

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/lanfall-game/lanfall/game/internal/arena/project"
)

// IsMapFile reports whether a file's name is that of a map or of a pack.
func IsMapFile(name string) bool {
	ext := strings.ToLower(filepath.Ext(name))
	return ext == ".map" || ext == ".bsp" || project.IsPack(name)
}

// place is where a map is: in a file, or in a pack under the name member.
type place struct{ path, member string }

// String is the place as a user writes it.
func (p place) String() string {
	if p.member == "" {
		return p.path
	}
	return p.path + ":" + p.member
}

func placeOf(text string) place {
	if i := strings.LastIndexByte(text, ':'); i > 0 && project.IsPack(text[:i]) {
		return place{text[:i], text[i+1:]}
	}
	return place{path: text}
}

// InPack reports whether text has the form FILE.pk3:NAME.
func InPack(text string) bool { return placeOf(text).member != "" }

// entry is an arena in the user's folder.
type entry struct {
	name string
	place
}

// entries lists the arenas in the user's folder, which need not exist. Loose maps come
// first. Among packs, the last to have a name gets it, as an update does in Quake 3.
func (lib Library) entries() (all []entry) {
	var packs []string
	files, _ := os.ReadDir(lib.Folder)
	for _, file := range files {
		switch path := filepath.Join(lib.Folder, file.Name()); {
		case file.IsDir() || strings.HasPrefix(file.Name(), ".") || !IsMapFile(path):
		case project.IsPack(path):
			packs = append(packs, path)
		default:
			all = append(all, entry{strings.TrimSuffix(file.Name(), filepath.Ext(path)), place{path: path}})
		}
	}
	loose := len(all)
	for _, path := range slices.Backward(packs) {
		members, ok := membersOf(path)
		if !ok {
			// Opening it tells the user what is wrong with it.
			all = append(all, entry{filepath.Base(path), place{path: path}})
		}
		for _, member := range members {
			all = append(all, entry{member, place{path, member}})
		}
	}
	taken := map[string]bool{}
	for _, b := range builtIns() {
		taken[b.Name] = true
	}
	for i, e := range all {
		if taken[strings.ToLower(e.name)] {
			all[i].name = place{filepath.Base(e.path), e.member}.String()
		}
		taken[strings.ToLower(all[i].name)] = true
	}
	slices.SortStableFunc(all[loose:], func(a, b entry) int { return strings.Compare(a.member, b.member) })
	return all
}

// listed remembers the maps of each pack, because the menus list the folder every few seconds.
var listed = struct {
	sync.Mutex
	byPath map[string]listing
}{byPath: map[string]listing{}}

type listing struct {
	version version
	members []string
}

// membersOf names a pack's maps. It fails for one that is damaged, or wraps another.
func membersOf(path string) (members []string, ok bool) {
	now, _ := versionOf(path)
	listed.Lock()
	known, found := listed.byPath[path]
	listed.Unlock()
	if found && known.version == now {
		return known.members, true
	}
	pack, err := project.OpenPack(path)
	if err != nil {
		return nil, false
	}
	defer pack.Close()
	for _, file := range pack.Maps() {
		members = append(members, printable(file.Stem()))
	}
	if members == nil && pack.Inner() != "" {
		return nil, false
	}
	listed.Lock()
	defer listed.Unlock()
	listed.byPath[path] = listing{now, members}
	return members, true
}

// locate finds the map that a name or a path means. It need not exist.
func (lib Library) locate(text string) place {
	at := placeOf(text)
	if info, err := os.Stat(at.path); err == nil && !info.IsDir() {
		return at
	}
	all := lib.entries()
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for _, e := range all {
			if same(e.name, text) {
				return e.place
			}
		}
		for _, e := range all {
			// A pack is also known by its own name, with or without the extension.
			if file := filepath.Base(e.path); same(file, at.path) || same(strings.TrimSuffix(file, filepath.Ext(file)), text) {
				return place{e.path, at.member}
			}
		}
	}
	return at
}
