package arena

import (
	"strings"

	"github.com/lanfall-game/lanfall/entities"
)

// itemClasses lists each item's own class, then those of the Quake games, their
// mission packs, and games whose maps share the format.
var itemClasses = [...]string{
	entities.GunRapid: "weapon_repeater weapon_nailgun weapon_supernailgun weapon_machinegun weapon_chaingun weapon_hyperblaster weapon_plasmagun " +
		"weapon_boomer weapon_etf_rifle weapon_laser_gun weapon_hmg weapon_uzi weapon_hlac " +
		"weapon_9mmar weapon_mp5 weapon_9mmhandgun weapon_glock weapon_hornetgun weapon_m249",
	entities.GunSpread: "weapon_scattergun weapon_supershotgun weapon_shotgun weapon_crylink",
	entities.GunRocket: "weapon_launcher weapon_rocketlauncher weapon_bfg weapon_phalanx weapon_hagar weapon_devastator weapon_rpg weapon_seeker",
	entities.GunPrecise: "weapon_lance weapon_railgun weapon_nex weapon_vortex weapon_minstanex weapon_rifle weapon_campingrifle " +
		"weapon_crossbow weapon_gauss weapon_357 weapon_python weapon_eagle weapon_sniperrifle",
	entities.GunBeam: "weapon_welder weapon_lightning weapon_plasmabeam weapon_electro weapon_arc weapon_egon weapon_shockrifle",
	entities.GunGrenade: "weapon_mortar weapon_grenadelauncher weapon_prox_launcher weapon_proxlauncher weapon_proximity_gun " +
		"weapon_handgrenade weapon_satchel weapon_tripmine weapon_snark weapon_minelayer weapon_proxmine",
	entities.AmmoRapid: "ammo_repeater item_spikes ammo_bullets ammo_nails ammo_belt item_cells ammo_cells ammo_lightning item_bandolier " +
		"ammo_flechettes ammo_hmg item_bullets ammo_9mmclip ammo_9mmar ammo_9mmbox ammo_glockclip ammo_mp5clip ammo_egonclip ammo_gaussclip ammo_556 ammo_nailgun ammo_chaingun",
	entities.AmmoSpread: "ammo_scattergun item_shells ammo_shells item_weapon ammo_buckshot",
	entities.AmmoRocket: "ammo_launcher item_rockets ammo_rockets ammo_grenades ammo_mines ammo_bfg item_pack ammo_prox ammo_tesla ammo_magslug " +
		"ammo_rpgclip ammo_argrenades ammo_mp5grenades ammo_proxmine",
	entities.AmmoPrecise: "ammo_lance ammo_slugs ammo_crossbow ammo_357 ammo_762",
	entities.Health:      "item_medkit item_health item_health_small item_health_medium item_health_large item_health_big holdable_medkit item_ancient_head item_healthkit",
	entities.MegaHealth:  "item_megahealth item_health_mega item_adrenaline",
	entities.Armour:      "item_armour item_armor1 item_armor_jacket item_armor_combat item_power_screen item_armor_medium item_armor_big item_battery",
	entities.HeavyArmour: "item_heavy_armour item_armor2 item_armorinv item_armor_body item_power_shield item_armor_large item_armor_mega",
	entities.ArmourShard: "item_shard item_armor_shard item_armor_small",
	entities.Overdrive: "item_overdrive item_artifact_super_damage item_artifact_invulnerability item_artifact_invisibility item_quad " +
		"item_invulnerability item_haste item_regen item_invis item_enviro item_quadfire item_double item_strength item_invincible",
}

var items = func() map[string]entities.Item {
	byClass := map[string]entities.Item{}
	for item, classes := range itemClasses {
		for class := range strings.FieldsSeq(classes) {
			byClass[class] = entities.Item(item)
		}
	}
	return byClass
}()

// itemPrefixes give an item to the classes of other games that itemClasses lacks.
var itemPrefixes = []struct {
	prefix string
	item   entities.Item
}{
	{"weapon_", entities.GunSpread},
	{"ammo_", entities.AmmoRapid},
	{"item_health", entities.Health},
	{"item_armor", entities.Armour},
}

// meleeClasses need no pickup, because everybody has the Saw.
var meleeClasses = wordSet("weapon_saw weapon_gauntlet weapon_chainfist weapon_mjolnir weapon_crowbar weapon_knife weapon_pipewrench weapon_axe")

// guessPickup places an item for a class that only sounds like one, and reports
// whether it does. It warns, because the class may be a slip of the keyboard.
func (l *loader) guessPickup(e *entity) bool {
	for _, known := range itemPrefixes {
		if strings.HasPrefix(e.class, known.prefix) && !meleeClasses[e.class] {
			l.warnf(0, "the unknown class %s is read as: %v", printable(e.class), known.item)
			l.addPickup(e, known.item)
			return true
		}
	}
	return false
}
