package arena

import (
	"math"
	"regexp"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
)

// Game is the game that a map was made for. The three share a syntax, but give
// some flags, textures and entities different meanings.
type Game uint8

// The games. A map made for Lanfall follows Quake 1.
const (
	Quake1 Game = iota
	Quake2
	Quake3
)

// String is the game's value of the worldspawn's "_game" key.
func (g Game) String() string { return [...]string{"quake", "quake2", "quake3"}[g] }

var (
	quake2Folder = regexp.MustCompile(`^e\du\d/`)
	quake3Folder = regexp.MustCompile(`^(common|skies|liquids|sfx|(base|gothic|evil\d*|cosmo)_\w+)/`)

	quake2Classes = wordSet("misc_teleporter weapon_hyperblaster target_temp_entity target_splash target_changelevel func_areaportal " +
		"item_adrenaline item_pack item_bandolier item_power_shield item_invulnerability item_silencer item_breather")
	quake3Classes = wordSet("target_position target_teleporter target_push target_location target_give target_delay target_relay " +
		"weapon_plasmagun weapon_gauntlet ammo_lightning ammo_bfg misc_model func_static func_bobbing func_pendulum item_botroam " +
		"item_haste item_regen item_invis holdable_medkit holdable_teleporter team_ctf_redflag team_ctf_blueflag")
	// laterClasses are in both Quake 2 and Quake 3, but not in Quake 1.
	laterClasses = wordSet("weapon_railgun weapon_machinegun ammo_bullets ammo_shells ammo_rockets ammo_slugs ammo_cells ammo_grenades " +
		"item_health_small item_health_large item_health_mega item_armor_shard item_armor_jacket item_armor_combat item_armor_body item_quad")
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// clues are what a file gives away about its game.
type clues struct {
	// quake2 and quake3 count the kinds of sign that point to each. later is set
	// by a sign of either, and ours by Lanfall's own textures.
	quake2, quake3 map[string]bool
	later, ours    bool
	// foreign is set by folders, flags or patches, which every map of Quake 2 or 3 has.
	foreign bool
	// faces counts them all, and halfScale those with Quake 3's usual scale.
	faces, halfScale int
}

// detectGame takes the worldspawn's word for the game, or else weighs the clues.
func (l *loader) detectGame(blocks []mapfile.Entity) Game {
	c := clues{quake2: map[string]bool{}, quake3: map[string]bool{}}
	for _, b := range blocks {
		if name := b.Keys["_game"]; name != "" && strings.EqualFold(b.Keys["classname"], "worldspawn") {
			for game := range Quake3 + 1 {
				if strings.EqualFold(name, game.String()) {
					return game
				}
			}
			l.warnf(b.Line, `ignored "_game" %.32q: it should be quake, quake2 or quake3`, name)
		}
		c.addEntity(b)
	}
	switch two, three := len(c.quake2), len(c.quake3); {
	case c.ours, !c.foreign:
		return Quake1
	case three > two:
		return Quake3
	case two > three:
		return Quake2
	case !c.later && two == 0:
		return Quake1
	case 2*c.halfScale > c.faces:
		return Quake3
	}
	return Quake2
}

func (c *clues) addEntity(e mapfile.Entity) {
	class := strings.ToLower(e.Keys["classname"])
	note(c.quake2, class, quake2Classes[class])
	note(c.quake3, class, quake3Classes[class])
	note(c.quake3, "patches", len(e.Patches) > 0)
	note(c.quake3, "modes", e.Keys["notfree"]+e.Keys["notteam"]+e.Keys["gametype"] != "")
	c.later = c.later || laterClasses[class]
	c.foreign = c.foreign || len(e.Patches) > 0
	last := ""
	for _, b := range e.Brushes {
		for _, f := range b.Faces {
			c.faces++
			if math.Abs(f.Scale[0]) == 0.5 {
				c.halfScale++
			}
			c.later, c.foreign = c.later || f.HasFlags, c.foreign || f.HasFlags
			note(c.quake3, "brushDef", f.Matrix != nil)
			note(c.quake2, "light values", f.Value != 0)
			if f.Texture != last {
				last = f.Texture
				c.addTexture(texturePath(f.Texture))
			}
		}
	}
}

func (c *clues) addTexture(path string) {
	folder, _, inFolder := strings.Cut(path, "/")
	if inFolder {
		c.ours, c.foreign = c.ours || folder == "lanfall", true
		note(c.quake2, folder, quake2Folder.MatchString(path))
		note(c.quake3, folder, quake3Folder.MatchString(path))
	}
}

func note(signs map[string]bool, sign string, found bool) {
	if found {
		signs[sign] = true
	}
}
