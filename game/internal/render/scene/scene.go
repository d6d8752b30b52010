// Package scene describes one frame of a match as plain data. The client fills
// it in; the renderer draws it and the mixer plays it.
package scene

import (
	"image/color"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
)

// Scene is what one player sees and hears at one instant.
type Scene struct {
	// Time drives animation, in seconds. It stands still while paused.
	Time    float64
	Camera  Camera
	Gun     Gun
	Players []Figure
	Rockets []Rocket
	Pickups []Pickup
	Flags   []Flag
	Movers  []Mover
	Podium  Podium
	// Ghosts are player origins to outline: where the server has them.
	Ghosts []geom.Vec
	// Effects began since the previous frame. Each is reported once.
	Effects []Effect
	// Calm asks for no flashes and no shaking.
	Calm bool
}

// Camera is the eye. Angles are in radians: yaw 0 faces +X and grows towards
// +Y, and a positive pitch looks up.
type Camera struct {
	Pos              geom.Vec
	Yaw, Pitch, Roll float64
	// Zoom magnifies the view, if it is above 1.
	Zoom float64
}

// Gun is the weapon in the viewer's hands.
type Gun struct {
	Shown  bool
	Weapon entities.Weapon
	// Lowered runs from 1 to 0 while the weapon is drawn.
	Lowered float64
	// Speed is the pace over ground in units a second, and 0 in the air.
	Speed   float64
	Colour  color.RGBA
	Powered bool
}

// Figure is a robot to draw. A dead one is not drawn: its Death effect breaks it apart.
type Figure struct {
	ID int
	// Pos is the origin, 24 units above the feet.
	Pos, Vel   geom.Vec
	Yaw, Pitch float64
	Colour     color.RGBA
	Team       entities.Team
	Weapon     entities.Weapon
	OnGround   bool
	Dead       bool
	// Shielded is the protection after a spawn; Powered is the power-up.
	Shielded, Powered bool
	// Mate is set for the viewer's team-mates, whose Health is known.
	Mate   bool
	Health int
	Mood   Mood
}

// Mood is what a robot does with its arms.
type Mood uint8

// The moods.
const (
	Fighting Mood = iota
	Cheering
	Clapping
)

// Podium is the steps on which a match's best players stand. It faces Yaw, and Pos is on the floor.
type Podium struct {
	Pos geom.Vec
	Yaw float64
	// Steps counts them, and is 0 where there is no podium. Ranks count from 0.
	Steps int
	Ranks [3]int
}

// Rocket is a rocket or a grenade, fired from Weapon.
type Rocket struct {
	Pos, Vel geom.Vec
	Weapon   entities.Weapon
}

// Pickup is an item's place. Pos is 24 units above the floor.
type Pickup struct {
	Item entities.Item
	Pos  geom.Vec
	// Present is false while the item is taken; Regrown then runs from 0 to 1.
	Present bool
	Regrown float64
}

// Mover is a door, lift, train or button: the arena's mover with an index, at
// an offset from where the editor shows it.
type Mover struct {
	Index  int
	Offset geom.Vec
}

// Flag is a team's flag. Pos is 24 units above the floor, or its carrier's origin.
type Flag struct {
	Team    entities.Team
	Pos     geom.Vec
	Carried bool
	// Mine is set while the viewer carries it.
	Mine bool
}

// EffectKind says what happened.
type EffectKind uint8

// Effects at a place in the arena.
const (
	// Fire is one pull of the trigger of Weapon, by Player, whose eye is at Pos.
	Fire EffectKind = iota
	// Tracer is one bullet, pellet or beam of Weapon from Pos to End. Normal
	// is that of the wall it struck, or zero.
	Tracer
	// Wound is a player being hit at Pos.
	Wound
	Explosion
	Death
	Spawn
	Teleport
	JumpPad
	Jump
	Land
	Step
	// Gunfire is a shot of Weapon out of sight, near Pos: heard, not drawn.
	Gunfire
	// Bounce is a grenade meeting a wall.
	Bounce
	// MoverStart and MoverStop are a door, lift or train setting out and arriving.
	MoverStart
	MoverStop
	// ButtonPress is a button being pressed.
	ButtonPress
	// Take is Item being picked up.
	Take
)

// Effects that only the viewer gets. They have no place.
const (
	// HitConfirmed is the viewer's shot doing Amount of damage.
	HitConfirmed EffectKind = iota + Take + 1
	KillConfirmed
	// Hurt is the viewer taking Amount of damage that came from Pos.
	Hurt
	DryFire
	Switch
	Chat
	Countdown
	MatchStart
	MatchWon
	MatchLost
	// FlagTaken, FlagReturned and FlagCaptured set Own when the viewer's team did it.
	FlagTaken
	FlagReturned
	FlagCaptured
	// Medal is the viewer earning the medal whose number is Amount.
	Medal
	// LeadTaken, LeadTied and LeadLost are about the viewer, or the viewer's team.
	LeadTaken
	LeadTied
	LeadLost
	// TimeWarning is the match having Amount seconds left, or going into overtime with 0.
	TimeWarning
	// RoundWon and RoundLost have the winning team, or Free, as their Amount.
	RoundWon
	RoundLost
	// EffectKinds counts the kinds.
	EffectKinds
)

// Effect is something to show or play once.
type Effect struct {
	Kind             EffectKind
	Pos, End, Normal geom.Vec
	// Player is who did it, and Own is set when that is the viewer.
	Player int
	Own    bool
	Weapon entities.Weapon
	Item   entities.Item
	Amount int
	Colour color.RGBA
}
