// Package assets holds the arenas that are built into the executable. Its
// folder also has the files that set up the TrenchBroom editor for Lanfall.
package assets

import "embed"

//go:generate go run ../game/tools/plans
//go:generate go run ../game/tools/swatches

//go:embed arenas/*.map
var files embed.FS

// Arena is a Quake .map file.
type Arena struct {
	Name   string
	Source []byte
}

// Arenas returns copies of the built-in arenas, the default first.
func Arenas() []Arena {
	var all []Arena
	for _, name := range []string{"citadel", "foundry", "canyon", "cistern", "aerie"} {
		src, err := files.ReadFile("arenas/" + name + ".map")
		if err != nil {
			panic(err) // the list above names a file that is not embedded
		}
		all = append(all, Arena{name, src})
	}
	return all
}
