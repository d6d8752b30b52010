// Package arena turns Quake's maps into places to play: convex brushes to
// collide with, and the spawns, pickups, pads and lights among them.
//
// Server and clients each load the same text, so all that the simulation
// touches is computed to the same bits on every processor: see package geom.
package arena

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
	"github.com/lanfall-game/lanfall/game/internal/arena/picture"
	"github.com/lanfall-game/lanfall/game/internal/arena/project"
)

// Limits beyond those of package mapfile.
const (
	// MaxExtent is how far from the origin an arena may reach on each axis.
	MaxExtent = 32768
	// MaxPacked bounds the result of [Arena.Pack], so that it fits one message.
	MaxPacked = 8<<20 - 1<<10
	// MaxSource bounds [Arena.Source].
	MaxSource = mapfile.MaxBytes + picture.MaxBytes + 1<<16
	// MaxPickups is how many items are kept; the rest are left out with a warning.
	MaxPickups = 1024

	maxSpawns   = 1024
	maxTriggers = 1024 // each of pads, teleporters and hazards
	maxLights   = 8192
	maxOverlap  = 256
	maxTitle    = 48
	gravity     = 800
)

// PlayerBox is a player's body around the origin.
var PlayerBox = geom.Box{Min: geom.V(-16, -16, -24), Max: geom.V(16, 16, 32)}

// Arena is a loaded map. It never changes, and is safe for concurrent use.
type Arena struct {
	// Name is the file's name without folder or extension; Title is for players.
	Name, Title string
	// Path is the file that [Library.Open] read, or "". If that is a pack, member names the map in it.
	Path, member string
	// Source is the map's text, bundled with Pictures if there are any. It is all that
	// [Parse] needs to make the arena again. Hash is its SHA-256.
	Source []byte
	Hash   [32]byte
	// Bounds holds every brush. Below it there is nothing to land on.
	Bounds geom.Box
	// Brushes are those that can be seen or touched. FileBrushes counts all in
	// the file, with triggers and those left out.
	Brushes     []Brush
	FileBrushes int
	// Patches counts the curved patches in the file. Their facets are among Brushes.
	Patches int
	// Game is the one that the map was made for, and Readings says how each
	// texture that is not a plain wall was understood.
	Game     Game
	Readings []Reading

	// These are what a deathmatch has; see [Arena.In].
	Spawns      []Spawn
	Pickups     []Pickup
	Flags       []Flag // none, or Orange then Blue
	Pads        []Pad
	Teleporters []Teleporter
	Hazards     []Hazard
	// Movers are not among Brushes. A [Space] traces against them.
	Movers []Mover

	// Pictures are the map maker's own textures.
	Pictures []picture.Picture

	Lights []Light
	Sky    Sky
	// Views are the mapper's chosen places to look at the arena from.
	Views []View

	// Warnings are for the map's maker. Flaws say in a few words each what players
	// will miss, the worst first.
	Warnings, Flaws []string

	body, shot, sight, liquid tree
	// moverIndex has a hull around all that each mover reaches.
	moverIndex tree
	shootable  bool
	ladders    []geom.Box
	version    version
	// everything is the arena with the things of all modes, if modes differ.
	everything *Arena
	pack       func() []byte
}

// Spawn is where a player may start. Pos is a free origin.
type Spawn struct {
	Pos  geom.Vec
	Yaw  uint16
	Team entities.Team

	absent modeSet
}

// Pickup is an item's place, 24 units above the floor.
type Pickup struct {
	Pos  geom.Vec
	Item entities.Item
	// Trigger, unless it is 0, is one more than the mover that taking the item sets off.
	Trigger int
	// The item is there only while Gate is on. Those that share a Team other than 0
	// take turns; see [Space.PassOn].
	Gate Gate
	Team int

	absent modeSet
}

// Flag is the home of a team's flag, 24 units above the floor.
type Flag struct {
	Pos  geom.Vec
	Team entities.Team
}

// Pad sets the velocity of a player who touches Box.
type Pad struct {
	Box      geom.Box
	Velocity geom.Vec
	// Landing is the origin that the pad throws a player to, where Aimed is set.
	Landing geom.Vec
	Aimed   bool

	absent modeSet
}

// Teleporter moves a player who touches Box to the free origin To. One with
// several destinations is listed once for each; see [Arena.Exit].
type Teleporter struct {
	Box  geom.Box
	To   geom.Vec
	Yaw  uint16
	Gate Gate

	absent modeSet
}

// Hazard hurts a player who touches Box.
type Hazard struct {
	Box             geom.Box
	DamagePerSecond int
	Gate            Gate

	absent modeSet
}

// View is a camera's place.
type View struct {
	Pos   geom.Vec
	Yaw   uint16
	Pitch int16
}

// Parse loads a map, or the Source of an arena. The name, which may be a path,
// goes into errors and names the arena. The arena keeps src, which must not
// change afterwards.
func Parse(name string, src []byte) (*Arena, error) {
	return parse(&Arena{Name: nameOf(name), Source: src}, name, nil)
}

// parse fills in an arena from its Source and, if it has a project, the textures in that.
func parse(a *Arena, name string, files *project.Project) (*Arena, error) {
	text, pictures, err := picture.Split(a.Source)
	if err != nil {
		return nil, fmt.Errorf("%s: the arena is damaged: %w", name, err)
	}
	a.Pictures = pictures
	blocks, err := mapfile.Parse(text)
	if err == nil {
		err = load(a, blocks, files)
	}
	if fault, ok := errors.AsType[*mapfile.Error](err); ok {
		if fault.Line == 0 {
			return nil, fmt.Errorf("%s: %s", name, fault.Cause)
		}
		return nil, fmt.Errorf("%s:%d: %s", name, fault.Line, fault.Cause)
	}
	if len(a.Source) > MaxPacked/2 && len(a.Pack()) > MaxPacked {
		return nil, fmt.Errorf("%s: even compressed, the file is past the limit of 8 MiB that can be sent to players", name)
	}
	return a, nil
}

// nameOf is the arena's name for a file.
func nameOf(path string) string {
	name := filepath.Base(path)
	if ext := filepath.Ext(name); IsMapFile(name) {
		name = strings.TrimSuffix(name, ext)
	}
	return printable(name)
}

// Supports returns the reason why the arena cannot carry a mode, or nil.
func (a *Arena) Supports(m entities.Mode) error {
	if m == entities.CaptureTheFlag && len(a.Flags) == 0 {
		return fmt.Errorf("%s cannot carry capture the flag: it needs an item_flag_team1 and an item_flag_team2; choose dm or tdm", a.Name)
	}
	return nil
}

// Pack is the source, compressed for [Library.Keep]. Callers share the result.
func (a *Arena) Pack() []byte { return a.pack() }

func compress(data []byte) []byte {
	var buf bytes.Buffer
	w := gzip.NewWriter(&buf)
	// Writing to memory cannot fail.
	_, _ = w.Write(data)
	_ = w.Close()
	return buf.Bytes()
}
