package entities

// The simulation's state is whole numbers, so that it crosses the wire exactly.
const (
	// PosScale is how many steps of a Player's position make one map unit.
	PosScale = 60
	// VelScale is how many steps of its velocity make one unit a second.
	VelScale = 3
	// MaxRockets is how many rockets and grenades one player can have in the air.
	MaxRockets = 5
)

// Fixed is a vector of whole numbers, at a scale that its user states.
type Fixed [3]int32

// Player is all that a command acts on. The server and its owner's prediction
// hold the same value.
type Player struct {
	Pos, Vel Fixed
	// Turn is added to the yaw of commands, so that a spawn or a teleporter
	// can turn the view.
	Turn uint16
	// Age counts the commands run. The player's timers are set against it.
	Age                                int32
	ReadyAt, ShieldedUntil, PowerUntil int32
	Health, Armour                     uint8
	Weapon                             Weapon
	// Owned has bit w set for weapon w.
	Owned uint8
	// Ammo is indexed by [Weapon.Ammo].
	Ammo     [AmmoKinds]uint8
	OnGround bool
	Status   Status
	// Life changes whenever the server puts the player in a new Status or
	// place, and Warps with each teleport.
	Life, Warps uint8
	// Rockets are the player's own rockets and grenades, as they are predicted.
	Rockets [MaxRockets]Flight
}

// Status says what a player's commands can do.
type Status uint8

// The statuses.
const (
	// Still is for a player who can only look: before the first spawn and
	// after the match.
	Still Status = iota
	Alive
	Dead
	Watching
)

// Owns reports whether the player carries a weapon.
func (p *Player) Owns(w Weapon) bool { return p.Owned&(1<<w) != 0 }

// CanFire reports whether the player carries a weapon and ammunition for it.
func (p *Player) CanFire(w Weapon) bool {
	kind, needed := w.Ammo()
	return p.Owns(w) && (!needed || p.Ammo[kind] > 0)
}

// Shielded reports whether the protection after a spawn still holds.
func (p *Player) Shielded() bool { return p.Age < p.ShieldedUntil }

// Powered reports whether the player has the power-up.
func (p *Player) Powered() bool { return p.Age < p.PowerUntil }

// A Flight is the path of a rocket or a grenade: a line or an arc that changes
// only at a bounce. It advances with its owner's commands. The zero Flight is none.
type Flight struct {
	// From is where the path starts, at PosScale.
	From Fixed
	// Fired is the owner's Age when it was fired, and at least 1.
	Fired  int32
	Weapon Weapon
	// Vel is the velocity at From, at VelScale. It is zero for a grenade at rest.
	Vel Fixed
	// Since is the owner's Age when it was at From.
	Since int32
}

// Active reports whether there is a flight.
func (f Flight) Active() bool { return f.Fired != 0 }
