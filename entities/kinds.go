// Package entities holds what Lanfall's server and clients exchange about the
// world: the state of players, rockets, pickups and flags, the commands that
// move players, and their codecs.
package entities

// Weapon names one of the four weapons.
type Weapon uint8

// The weapons, in the order of their number keys.
const (
	Rapid Weapon = iota
	Spread
	Rocket
	Precise
	// Weapons counts them.
	Weapons = 4
)

// String is the weapon's name as players read it.
func (w Weapon) String() string {
	return [Weapons]string{"Repeater", "Scattergun", "Launcher", "Lance"}[w%Weapons]
}

// Team is a player's side.
type Team uint8

// The teams. Free is everybody's side in a deathmatch.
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

// The items. GunRapid+Item(w) is weapon w, and AmmoRapid+Item(w) its ammunition.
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
)

// String is the item's name as players read it.
func (i Item) String() string {
	switch {
	case i < AmmoRapid:
		return Weapon(i).String()
	case i < Health:
		return Weapon(i-AmmoRapid).String() + " ammo"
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
	// Modes counts them.
	Modes = 3
)

// String is the mode's word on the command line: dm, tdm or ctf.
func (m Mode) String() string { return [Modes]string{"dm", "tdm", "ctf"}[m%Modes] }

// Title is the mode's name as players read it.
func (m Mode) Title() string {
	return [Modes]string{"Deathmatch", "Team deathmatch", "Capture the flag"}[m%Modes]
}

// HasTeams reports whether the mode is played Orange against Blue.
func (m Mode) HasTeams() bool { return m != Deathmatch }
