package arena

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
)

var spawnClasses = map[string]entities.Team{
	"info_player_deathmatch": entities.Free,
	"info_player_team1":      entities.Orange,
	"team_ctf_redspawn":      entities.Orange,
	"team_ctf_redplayer":     entities.Orange,
	"info_player_team2":      entities.Blue,
	"team_ctf_bluespawn":     entities.Blue,
	"team_ctf_blueplayer":    entities.Blue,
}

var flagClasses = map[string]entities.Team{
	"item_flag_team1": entities.Orange, "team_ctf_redflag": entities.Orange,
	"item_flag_team2": entities.Blue, "team_ctf_blueflag": entities.Blue,
}

// cornered are Quake's boxes, whose origin is at a corner instead of the middle.
var cornered = []string{"item_health", "item_shells", "item_spikes", "item_rockets", "item_cells", "item_weapon"}

// markers only give other entities something to point at.
var markers = []string{"info_teleport_destination", "misc_teleporter_dest", "info_landing", "target_position", "target_teleporter", "target_push", "target_kill", "path_corner", "target_location", "info_notnull", "info_null"}

// populate places everything that needs the brushes to be there first.
func (l *loader) populate(all []*entity) {
	l.addLiquidHazards()
	// starts are the spawns of other kinds of game, for a map that has none of ours.
	var starts []*entity
	for _, e := range all {
		team, isSpawn := spawnClasses[e.class]
		item, isItem := items[e.class]
		switch {
		case isSpawn:
			l.addSpawn(e, team)
		case isItem:
			l.addPickup(e, item)
		case flagClasses[e.class] != entities.Free:
			l.addFlag(e, flagClasses[e.class])
		case e.class == "light" || strings.HasPrefix(e.class, "light_"):
			l.addLight(e)
		case e.class == "info_intermission" || e.class == "info_player_intermission":
			if pos, ok := l.origin(e); ok {
				yaw, pitch := l.facing(e)
				l.Views = append(l.Views, View{pos, yaw, pitch})
			}
		case strings.HasPrefix(e.class, "info_player_"):
			starts = append(starts, e)
		case e.class == "trigger_teleport":
			l.addTeleporter(e)
		case e.class == "misc_teleporter":
			l.addTeleporterPad(e)
		case e.class == "trigger_push":
			l.addPush(e, 10)
		case e.class == "trigger_hurt":
			l.addHurt(e)
		case l.movers.addTrigger(e), l.guessPickup(e):
		case !slices.Contains(markers, e.class):
			l.ignored[cmp.Or(e.class, "entities with no classname")]++
		}
	}
	if len(l.Spawns) == 0 {
		for _, e := range starts {
			l.addSpawn(e, entities.Free)
		}
	}
	if len(l.Spawns) == 0 && l.fault == nil {
		l.fault = &mapfile.Error{Cause: "the map has nowhere to spawn: add an info_player_deathmatch or an info_player_start in open space"}
	}
	if len(l.Flags) == 1 {
		l.ignored["a flag without the other team's"]++
		l.Flags = nil
	}
	slices.SortFunc(l.Flags, func(a, b Flag) int { return cmp.Compare(a.Team, b.Team) })
}

// appendUpTo appends to a list that is below its limit, and notes the loss otherwise.
func appendUpTo[T any](l *loader, list []T, value T, limit int, what string) []T {
	if len(list) >= limit {
		l.ignored[what+" past the limit"]++
		return list
	}
	return append(list, value)
}

func (l *loader) origin(e *entity) (geom.Vec, bool) {
	pos, ok := l.vector(e, "origin")
	if !ok || !inExtent(pos) {
		l.warnf(e.Line, "skipped %s: it has no origin within the arena's limits", printable(e.class))
		return pos, false
	}
	return pos, true
}

func (l *loader) addSpawn(e *entity, team entities.Team) {
	pos, ok := l.origin(e)
	if !ok {
		return
	}
	if pos, ok = l.placer.free(pos); !ok {
		l.warnf(e.Line, "skipped %s: a player does not fit there", e.class)
		l.lost[lostSpawns]++
		return
	}
	switch drop := l.placer.drop(pos); {
	case drop.Fraction == 1:
		l.warnf(e.Line, "%s has no floor below it", e.class)
	case pos.Z-drop.End.Z < 32:
		pos = drop.End
	}
	yaw, _ := l.facing(e)
	if view := l.placer.viewAhead(pos, yaw); view < leastView && !l.compiled {
		l.warnf(e.Line, "%s at %s faces a wall or pillar %.0f units away: turn it towards open space", e.class, printable(e.Keys["origin"]), view)
	}
	l.Spawns = appendUpTo(l, l.Spawns, Spawn{pos, yaw, team, e.absent}, maxSpawns, "spawns")
}

// leastView is how far ahead a player who spawns should be able to see.
const leastView = 160

// A placer finds where a player or an item can stand.
type placer struct {
	*loader
	// nudged counts the places tried for a player.
	nudged int
}

// viewAhead is how far, up to leastView, the middle of a player's view is clear.
func (l *placer) viewAhead(origin geom.Vec, yaw uint16) float64 {
	const eyeHeight, aside = 24, 5 * geom.Turn / 360
	eye, share := origin.Up(eyeHeight), 1.0
	for _, way := range [...]uint16{yaw - aside, yaw, yaw + aside} {
		if t := l.Ray(eye, eye.Along(geom.Facing(way, 0), leastView)); !t.Sky {
			share = min(share, t.Fraction)
		}
	}
	return geom.Mul(share, leastView)
}

func (l *loader) addPickup(e *entity, item entities.Item) {
	switch {
	case l.Game != Quake1:
	case e.class == "item_health" && l.flag(e, 2):
		item = entities.MegaHealth
	case e.class == "item_weapon" && l.flag(e, 2):
		item = entities.AmmoRocket
	case e.class == "item_weapon" && l.flag(e, 4):
		item = entities.AmmoRapid
	}
	if len(l.Pickups) == MaxPickups {
		l.ignored["items past the limit"]++
		l.lost[lostItems]++
		return
	}
	// Quake 3 keeps the items that a trigger hands out anywhere, even inside a wall.
	waits := l.Game == Quake3 && e.name() != ""
	pos, ok := l.placer.onFloor(e)
	if !ok {
		if !waits {
			l.lost[lostItems]++
		}
		return
	}
	p := Pickup{Pos: pos, Item: item, absent: e.absent}
	if e.Keys["target"]+e.Keys["killtarget"] != "" {
		p.Trigger = int(l.movers.addMover(e, Mover{Kind: Trigger}))
	}
	if waits || l.Game != Quake1 && e.Keys["team"] != "" {
		l.gated = append(l.gated, gatedPickup{len(l.Pickups), e})
	}
	l.Pickups = append(l.Pickups, p)
}

func (l *loader) addFlag(e *entity, team entities.Team) {
	if slices.ContainsFunc(l.Flags, func(f Flag) bool { return f.Team == team }) {
		l.warnf(e.Line, "skipped %s: that team has a flag already", e.class)
	} else if pos, ok := l.placer.onFloor(e); ok {
		l.Flags = append(l.Flags, Flag{pos, team})
	}
}

// suspended is the spawnflag of a Quake 3 item that hangs in the air.
const suspended = 1

// onFloor is where a player would stand to be at e.
func (l *placer) onFloor(e *entity) (geom.Vec, bool) {
	pos, ok := l.origin(e)
	if !ok {
		return pos, false
	}
	if l.Game == Quake1 && slices.Contains(cornered, e.class) {
		pos = pos.Add(geom.V(16, 16, 0))
	}
	if l.Game == Quake3 && l.flag(e, suspended) && !l.Blocked(pos, pos, nil) {
		return l.Sweep(pos.Up(8), pos).End, true
	}
	var drop Trace
	if stand, fits := l.free(pos.Up(8)); fits {
		drop = l.drop(stand)
	} else {
		// A niche too low to stand in can still be reached into.
		drop = l.Ray(pos.Up(1), pos.Up(-2*MaxExtent))
		drop.End.Z -= PlayerBox.Min.Z
	}
	if drop.StartSolid || drop.Fraction == 1 {
		l.warnf(e.Line, "skipped %s: it is inside a wall or has no floor below it", e.class)
		return pos, false
	}
	return drop.End, true
}

// drop lets a player's box fall onto a floor, or onto a mover at rest that it is not inside.
func (l *placer) drop(pos geom.Vec) Trace {
	atRest := Space{Arena: l.Arena}
	if t := atRest.Sweep(pos, pos.Up(-2*MaxExtent)); !t.StartSolid {
		return t
	}
	return l.Sweep(pos, pos.Up(-2*MaxExtent))
}

// maxNudges bounds the search for room in a map whose things are all inside walls.
const maxNudges = 1 << 20

// nudges are the moves that free tries, the likeliest first.
var nudges = func() (all []geom.Vec) {
	steps := []float64{0, 4, -4, 9, -9, 17, -17, 32, -32}
	for _, z := range []float64{0, 1, 9, 17, 25, 41, -9, -17} {
		for _, y := range steps {
			for _, x := range steps {
				all = append(all, geom.V(x, y, z))
			}
		}
	}
	cost := func(v geom.Vec) float64 { return geom.Mul(v.Flat().Len(), 8) + max(v.Z, geom.Mul(v.Z, -4)) }
	slices.SortStableFunc(all, func(a, b geom.Vec) int { return cmp.Compare(cost(a), cost(b)) })
	return all
}()

// free finds an origin near pos at which a player touches nothing.
func (l *placer) free(pos geom.Vec) (geom.Vec, bool) {
	buried := l.Blocked(pos, pos, nil)
	for i, nudge := range nudges {
		if l.nudged++; i > 0 && l.nudged > maxNudges {
			break
		}
		p := pos.Add(nudge)
		if l.body.first(p, p) < 0 && (buried || !l.Blocked(pos, p, nil)) {
			return p, true
		}
	}
	return pos, false
}
