// Command plans draws the built-in arenas into assets/arenas. Run it with
// go generate ./assets.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/lanfall-game/lanfall/game/tools/plans/draft"
)

var plans = map[string]func() *draft.Draft{"citadel": citadel, "foundry": foundry, "canyon": canyon, "cistern": cistern, "aerie": aerie}

// The plans are mostly coordinates, so their vocabulary is kept short.
type (
	style = draft.Style
	point = draft.Point
	spot  = [4]int
)

const east, north, west, south = draft.East, draft.North, draft.West, draft.South

var box, all = draft.B, draft.All

func main() {
	for name, plan := range plans {
		if err := os.WriteFile(filepath.Join("arenas", name+".map"), plan().Bytes(), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
