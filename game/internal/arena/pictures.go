package arena

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/arena/picture"
	"github.com/lanfall-game/lanfall/game/internal/arena/project"
)

// findPictures reads the map maker's own textures from the map's project, and
// bundles them into the arena's Source.
func (l *loader) findPictures(files *project.Project) {
	area, solid := map[string]float64{}, map[string]bool{}
	for f := range l.DrawnFaces() {
		// Lanfall's own folder in the editor holds only small copies of its materials.
		if name := f.Folder + f.Texture; f.Folder != "lanfall/" {
			area[name] += f.Polygon.Area()
			solid[name] = solid[name] || f.Content != Fence
		}
	}
	var wanted []picture.Wanted
	for _, name := range slices.SortedFunc(maps.Keys(area), func(a, b string) int { return cmp.Or(cmp.Compare(area[b], area[a]), cmp.Compare(a, b)) }) {
		wanted = append(wanted, picture.Wanted{Name: name, Cutout: !solid[name]})
	}
	search := picture.Find(files, l.wadKey, wanted)
	for _, warning := range files.Warnings {
		l.warnOf("file", warning)
	}
	for _, warning := range search.Warnings {
		l.warnOf("wad", warning)
	}
	for _, failure := range search.Failures {
		l.warnOf("picture", failure)
	}
	// A map that was made for Lanfall names its materials, and wants no pictures.
	found, missing := search.Found, search.Missing
	if len(missing) > 0 && (len(found) > 0 || l.wadKey != "" || slices.ContainsFunc(missing, func(name string) bool { return strings.Contains(name, "/") })) {
		l.lost[lostPictures] = len(missing)
		l.warnOf("missing", fmt.Sprintf("textures with no picture get Lanfall's materials (%d, such as %s): put their textures folder or .pk3 beside the map",
			len(missing), strings.Join(missing[:min(len(missing), 3)], ", ")))
	}
	bundle := picture.Bundle(l.Source, found)
	if len(found) > 0 && len(bundle) > MaxPacked/2 && len(compress(bundle)) > MaxPacked {
		l.warn("the textures are left out: with them the arena is past the limit of 8 MiB that can be sent to players")
		return
	}
	l.Source, l.Pictures = bundle, found
}

// assignPictures tells each face which of the arena's pictures is its own.
func (a *Arena) assignPictures() {
	if len(a.Pictures) == 0 {
		return
	}
	byName := map[string]*picture.Picture{}
	for i, p := range a.Pictures {
		byName[p.Name] = &a.Pictures[i]
	}
	for f := range a.DrawnFaces() {
		f.Picture = byName[f.Folder+f.Texture]
	}
}
