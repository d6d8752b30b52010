package entities

// Weapon names a weapon.
type Weapon uint8

// The weapons, in the order of their number keys.
const (
	Rapid Weapon = iota
	Spread
	Rocket
	Precise
	Beam
	Grenade
	Melee
)

const (
	// AmmoKinds counts the kinds of ammunition. Each of the first weapons has
	// its own, which later weapons share.
	AmmoKinds = Precise + 1
	// AllWeapons counts every weapon.
	AllWeapons = Weapon(len(weapons))
)

// noAmmo is the ammunition of a weapon that needs none.
const noAmmo Weapon = 255

var weapons = [...]struct {
	name string
	gun  Item
	ammo Weapon
}{
	Rapid:   {"Repeater", GunRapid, Rapid},
	Spread:  {"Scattergun", GunSpread, Spread},
	Rocket:  {"Launcher", GunRocket, Rocket},
	Precise: {"Lance", GunPrecise, Precise},
	Beam:    {"Welder", GunBeam, Rapid},
	Grenade: {"Mortar", GunGrenade, Rocket},
	Melee:   {"Saw", GunMelee, noAmmo},
}

// String is the weapon's name as players read it.
func (w Weapon) String() string { return weapons[w%AllWeapons].name }

// Item is the pickup that gives the weapon.
func (w Weapon) Item() Item { return weapons[w%AllWeapons].gun }

// Ammo is the index in Player.Ammo of what the weapon fires. It reports false
// for a weapon that needs no ammunition.
func (w Weapon) Ammo() (kind Weapon, needed bool) {
	if kind = weapons[w%AllWeapons].ammo; kind == noAmmo {
		return 0, false
	}
	return kind, true
}

// Team is a player's side.
type Team uint8

// The teams. Free is everybody's side in a mode without teams.
const (
	Free Team = iota
	Orange
	Blue
	Spectator
)

// String is the team's name as players read it.
func (t Team) String() string { return [...]string{"Free", "Orange", "Blue", "Spectators"}[t%4] }

// Item is a kind of pickup.
type Item uint8

// The items. For the first four weapons, GunRapid+Item(w) is weapon w and
// AmmoRapid+Item(w) its ammunition. [Weapon.Item] works for every weapon.
const (
	GunRapid Item = iota
	GunSpread
	GunRocket
	GunPrecise
	AmmoRapid
	AmmoSpread
	AmmoRocket
	AmmoPrecise
	Health
	MegaHealth
	Armour
	HeavyArmour
	// Overdrive is the power-up: more damage for a while.
	Overdrive
	GunBeam
	GunGrenade
	GunMelee
	// ArmourShard is a little armour.
	ArmourShard
	// AllItems counts the items.
	AllItems
)

// Gun reports whether the item is a weapon, and which.
func (i Item) Gun() (Weapon, bool) {
	for w := range AllWeapons {
		if weapons[w].gun == i {
			return w, true
		}
	}
	return 0, false
}

// Ammo reports whether the item is ammunition, and its index in Player.Ammo.
func (i Item) Ammo() (kind Weapon, ok bool) {
	if i < AmmoRapid || i > AmmoPrecise {
		return 0, false
	}
	return Weapon(i - AmmoRapid), true
}

// String is the item's name as players read it.
func (i Item) String() string {
	if w, ok := i.Gun(); ok {
		return w.String()
	}
	if kind, ok := i.Ammo(); ok {
		return kind.String() + " ammo"
	}
	if i == ArmourShard {
		return "Armour shard"
	}
	return [...]string{"Health", "Mega health", "Armour", "Heavy armour", "Overdrive"}[min(i, Overdrive)-Health]
}

// Mode is the kind of match.
type Mode uint8

// The modes.
const (
	Deathmatch Mode = iota
	TeamDeathmatch
	CaptureTheFlag
	Duel
	Elimination
)

// AllModes counts the modes.
const AllModes = Mode(len(modes))

var modes = [...]struct {
	word, title string
	teams       bool
}{
	Deathmatch:     {"dm", "Deathmatch", false},
	TeamDeathmatch: {"tdm", "Team deathmatch", true},
	CaptureTheFlag: {"ctf", "Capture the flag", true},
	Duel:           {"duel", "Duel", false},
	Elimination:    {"elim", "Elimination", true},
}

// String is the mode's word on the command line, such as dm or ctf.
func (m Mode) String() string { return modes[m%AllModes].word }

// Title is the mode's name as players read it.
func (m Mode) Title() string { return modes[m%AllModes].title }

// HasTeams reports whether the mode is played Orange against Blue.
func (m Mode) HasTeams() bool { return modes[m%AllModes].teams }
