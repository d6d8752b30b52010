package arena

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
	"github.com/lanfall-game/lanfall/game/internal/arena/project"
	"github.com/lanfall-game/lanfall/game/internal/arena/timeslice"
)

const notInDeathmatch = 2048 // a spawnflag

// loader gives the blocks of a file their meaning.
type loader struct {
	*Arena
	report
	// named finds the first point entity with a targetname, and allNamed all of them.
	named    map[string]*entity
	allNamed map[string][]*entity
	// gated are the items that are not always there, by their index in Pickups.
	gated  []gatedPickup
	placer placer
	movers moverLoader
	// removed holds the names that some entity has as its killtarget.
	removed  map[string]bool
	fault    error
	textures *textureReader
	wadKey   string
	// tolerance is how far a patch's facets may lie from its curve.
	tolerance float64
}

// entity is a block of the file, with ways to read its keys.
type entity struct {
	mapfile.Entity
	class string
	// absent is the modes that leave the entity out.
	absent modeSet
}

// load fills in an arena. If there is a project, the arena's pictures are taken from it.
func load(a *Arena, blocks []mapfile.Entity, files *project.Project) error {
	l := &loader{Arena: a, named: map[string]*entity{}, allNamed: map[string][]*entity{}, removed: map[string]bool{}}
	l.report = newReport(blocks[0].Keys["_compiled"] != "")
	for _, earlier := range a.Warnings {
		l.warn(earlier)
	}
	l.movers.loader, l.placer.loader = l, l
	a.Game = l.detectGame(blocks)
	all := l.collect(blocks)
	l.textures = l.newTextureReader(all)
	l.tolerance = l.chooseTolerance(all)
	a.Title, a.Sky = a.Name, defaultSky
	var points []*entity
	for _, e := range all {
		if !l.build(e) {
			points = append(points, e)
		}
	}
	if l.fault != nil {
		return l.fault
	}
	if !slices.ContainsFunc(a.Brushes, func(b Brush) bool { return b.Content <= Clip }) {
		return &mapfile.Error{Cause: "the map has no solid brush to stand on"}
	}
	a.Bounds = a.Brushes[0].Bounds
	for _, b := range a.Brushes {
		a.Bounds = a.Bounds.Union(b.Bounds)
	}
	var trees sync.WaitGroup
	trees.Go(func() { a.shot = newTree(a.Brushes, pointHull, stopsShots) })
	trees.Go(func() { a.sight = newTree(a.Brushes, pointHull, stopsSight) })
	a.body = newTree(a.Brushes, bodyHull, stopsPlayers)
	a.liquid = newTree(a.Brushes, pointHull, Content.Liquid)
	trees.Wait()
	l.movers.placeMovers()
	if a.body.piledUp() || slices.ContainsFunc(a.Movers, func(m Mover) bool { return m.body.piledUp() }) {
		return &mapfile.Error{Cause: fmt.Sprintf("the brushes lie on top of each other, past the limit of %d to a brush on average: remove the duplicates", maxOverlap)}
	}
	l.populate(points)
	l.addLateMovers()
	l.movers.connectMovers()
	if l.fault != nil {
		return l.fault
	}
	// A browser has no files. Saying so keeps the scaler and the image encoders out of its download.
	if runtime.GOOS != "js" && files != nil && a.Pictures == nil {
		l.findPictures(files)
	}
	a.assignPictures()
	a.Readings = l.textures.list()
	a.Warnings, a.Flaws = l.warnings(len(a.Pickups)), l.flaws(len(a.Pickups))
	source := a.Source
	a.Hash, a.pack = sha256.Sum256(source), sync.OnceValue(func() []byte { return compress(source) })
	a.splitByMode()
	return nil
}

// collect drops the blocks that are not part of a match, and indexes the rest.
func (l *loader) collect(blocks []mapfile.Entity) (all []*entity) {
	layers := readLayers(blocks)
	for _, b := range blocks {
		l.FileBrushes += len(b.Brushes)
		l.Patches += len(b.Patches)
		e := &entity{Entity: b, class: strings.ToLower(b.Keys["classname"])}
		switch omitted := layers.omit(b.Keys); {
		case e.class == "worldspawn" && omitted:
			e.Brushes = nil
			e.Patches = nil
			e.Meshes = nil
		case e.class == "worldspawn":
		case omitted, l.Game != Quake3 && l.flag(e, notInDeathmatch):
			continue
		default:
			e.absent = l.absentModes(e)
		}
		if e.absent == allModes {
			continue
		}
		if name := e.name(); name != "" && e.Keys["origin"] != "" {
			l.allNamed[name] = append(l.allNamed[name], e)
			l.named[name] = l.allNamed[name][0]
		}
		l.removed[strings.ToLower(e.Keys["killtarget"])] = true
		all = append(all, e)
	}
	return all
}

// layers are TrenchBroom's layers and groups: the keys of each by its id, and
// those of the default layer, which is the worldspawn, under "".
type layers map[string]map[string]string

func readLayers(blocks []mapfile.Entity) layers {
	found := layers{}
	for _, b := range blocks {
		if strings.EqualFold(b.Keys["classname"], "worldspawn") {
			found[""] = b.Keys
		} else if id := b.Keys["_tb_id"]; id != "" {
			found[id] = b.Keys
		}
	}
	return found
}

// omit reports whether an entity lies in a layer that is omitted from export.
func (ls layers) omit(keys map[string]string) bool {
	const maxNesting = 64
	for range maxNesting {
		if keys["_tb_layer_omit_from_export"] == "1" {
			return true
		}
		if keys == nil || keys["_tb_type"] == "_tb_layer" || strings.EqualFold(keys["classname"], "worldspawn") {
			break
		}
		keys = ls[cmp.Or(keys["_tb_group"], keys["_tb_layer"])]
	}
	return false
}

// build adds e's brushes to the arena, and reports false if e is not scenery.
func (l *loader) build(e *entity) bool {
	l.addLadders(e)
	switch {
	case e.class == "worldspawn":
		l.Title = cmp.Or(printable(e.Keys["message"]), l.Name)
		l.wadKey = cmp.Or(e.Keys["wad"], e.Keys["_wad"])
		l.readSky(e)
		l.add(l.brushes(e, geom.Vec{}))
	case len(e.Brushes)+len(e.Patches)+len(e.Meshes) == 0:
		return e.class == "func_group"
	case strings.HasPrefix(e.class, "trigger_"):
		return false
	case e.class == "func_ladder", l.movers.buildMover(e):
	case l.isSwitchedWall(e):
		l.movers.switchedWalls = append(l.movers.switchedWalls, e)
	case strings.Contains(e.class, "door"):
		// Nothing turns, so a swinging door is open by being absent.
		l.ignored[e.class]++
		l.lost[lostDoors]++
	case slices.Contains([]string{"func_areaportal", "func_episodegate", "func_bossgate", "func_breakable", "func_explosive"}, e.class):
		l.ignored[e.class]++
	default:
		brushes := l.brushes(e, geom.Vec{})
		for i, b := range brushes {
			if strings.Contains(e.class, "illusionary") && b.Content <= Clip {
				brushes[i].Content = Decor
			}
		}
		if e.absent != 0 || e.name() != "" && l.removed[e.name()] {
			l.movers.addSolidMover(e, brushes, func(*entity, *Mover) {})
		} else {
			l.add(brushes)
		}
		if !strings.HasPrefix(e.class, "func_detail") && !slices.Contains([]string{"func_group", "func_wall", "func_illusionary", "func_static", "func_water"}, e.class) {
			l.ignored["the action of "+cmp.Or(e.class, "nameless entities")]++
			l.lost[lostMotion]++
		}
	}
	return true
}

// brushes makes e's brushes, moved by shift, and warns of those that are broken.
func (l *loader) brushes(e *entity, shift geom.Vec) (made []Brush) {
	for _, src := range e.Brushes {
		timeslice.Yield()
		b, err := makeBrush(src, shift, l.textures)
		far := slices.ContainsFunc(src.Faces, func(f mapfile.Face) bool { return !inExtent(f.Points[1]) })
		switch {
		case err == nil && inExtent(b.Bounds.Min) && inExtent(b.Bounds.Max):
			made = append(made, b)
		case err == nil || far:
			l.failf(src.Line, "this brush reaches past the limit of %d units from the origin", MaxExtent)
			return nil
		case !l.compiled:
			l.warnf(src.Line, "skipped a degenerate brush: %v", err)
		}
	}
	for _, patch := range e.Patches {
		made = append(made, l.facets(patch, shift)...)
	}
	for _, mesh := range e.Meshes {
		made = append(made, l.sheets(mesh, shift)...)
	}
	return made
}

func inExtent(p geom.Vec) bool { return max(math.Abs(p.X), math.Abs(p.Y), math.Abs(p.Z)) <= MaxExtent }

func (l *loader) add(brushes []Brush) {
	for _, b := range brushes {
		if b.Content != nothing {
			l.Brushes = append(l.Brushes, b)
		}
	}
}

func (l *loader) failf(line int, format string, args ...any) {
	if l.fault == nil {
		if l.compiled {
			line = 0
		}
		l.fault = &mapfile.Error{Line: line, Cause: fmt.Sprintf(format, args...)}
	}
}

// numbers reads a key that holds from least to four numbers. It returns nil
// if the key is absent and, with a warning, if it holds anything else.
func (l *loader) numbers(e *entity, key string, least int) []float64 {
	words := strings.Fields(e.Keys[key])
	if len(words) == 0 {
		return nil
	}
	var values []float64
	for _, word := range words[:min(len(words), 5)] {
		if n, ok := mapfile.Number(word); ok {
			values = append(values, n)
		}
	}
	if len(values) != len(words) || len(values) < least || len(values) > 4 {
		l.warnf(e.Line, `ignored "`+key+`" %.32q: it should be %s`, e.Keys[key], [...]string{1: "a number", 3: "three numbers"}[least])
		return nil
	}
	return values
}

func (l *loader) number(e *entity, key string, otherwise float64) float64 {
	if n := l.numbers(e, key, 1); n != nil {
		return max(min(n[0], 1e7), -1e7)
	}
	return otherwise
}

func (l *loader) vector(e *entity, key string) (v geom.Vec, ok bool) {
	if n := l.numbers(e, key, 3); n != nil {
		return geom.V(n[0], n[1], n[2]), true
	}
	return v, false
}

func (l *loader) flag(e *entity, bit int) bool { return int(l.number(e, "spawnflags", 0))&bit != 0 }

// facing is e's yaw and pitch, from any of the keys that Quake has for them.
func (l *loader) facing(e *entity) (yaw uint16, pitch int16) {
	for _, key := range []string{"mangle", "angles"} {
		if v, ok := l.vector(e, key); ok {
			return degrees(v.Y), -int16(degrees(v.X))
		}
	}
	switch angle := l.number(e, "angle", 0); angle {
	case -1:
		return 0, geom.Turn / 4
	case -2:
		return 0, -geom.Turn / 4
	default:
		return degrees(angle), 0
	}
}

func degrees(d float64) uint16 { return uint16(int64(math.Round(d * geom.Turn / 360))) }

// printable makes a short line that is safe to show out of a file's text.
func printable(text string) string { return printableUpTo(text, maxTitle) }

func printableUpTo(text string, limit int) string {
	text = text[:min(len(text), 1024)]
	text = strings.Map(func(r rune) rune {
		if r == unicode.ReplacementChar {
			return '?'
		}
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, strings.ReplaceAll(text, `\n`, " "))
	runes := []rune(strings.Join(strings.Fields(text), " "))
	return string(runes[:min(len(runes), limit)])
}
