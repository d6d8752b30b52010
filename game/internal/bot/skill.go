package bot

import "time"

// Skill is how well a bot plays.
type Skill uint8

// The skills. A beginner can beat Easy.
const (
	Easy Skill = iota
	Normal
	Hard
)

// String is the skill's word in settings: easy, normal or hard.
func (s Skill) String() string { return [...]string{"easy", "normal", "hard"}[min(s, Hard)] }

// talent is what a Skill comes down to. All bots run as fast as a player, and
// none knows more than one.
type talent struct {
	// reaction is the time from seeing an enemy to acting on it.
	reaction time.Duration
	// fieldOfView is the cosine of half its angle, and sight its depth.
	fieldOfView, sight float64
	// tracking is the seconds that it takes to follow a change in an enemy's course.
	tracking float64
	// tremor is how far the aim wanders, in radians.
	tremor float64
	// aimLag is the seconds by which the view trails the aim; turnSpeed is its
	// fastest turn, in radians a second.
	aimLag, turnSpeed float64
	// lead is how much of a target's motion a rocket allows for.
	lead float64
	// trigger is the share of the time for which the bot is willing to fire.
	trigger float64
	// dodging is the share of a fight that is spent sidestepping, and hopping
	// the share of sidesteps that begin with a jump.
	dodging, hopping float64
	// foresight is how early the bot will make for an item that is to return.
	foresight time.Duration
	// evading is the share of the projectiles that it sees coming and steps away from.
	evading float64
	// timesItems makes it keep the time of the prized items, and rocketJumps take short cuts.
	timesItems, rocketJumps bool
}

var talents = [...]talent{
	Easy: {
		reaction: 800 * time.Millisecond, fieldOfView: 0.64, sight: 1400, tracking: 0.325, tremor: 0.11,
		aimLag: 0.167, turnSpeed: 4.5, lead: 0.2, trigger: 0.55, dodging: 0.2,
	},
	Normal: {
		reaction: 400 * time.Millisecond, fieldOfView: 0.5, sight: 2400, tracking: 0.177, tremor: 0.05,
		aimLag: 0.117, turnSpeed: 8, lead: 0.7, trigger: 0.85, dodging: 0.7, hopping: 0.08, foresight: time.Second,
		evading: 0.4,
	},
	Hard: {
		reaction: 217 * time.Millisecond, fieldOfView: 0.42, sight: 4000, tracking: 0.096, tremor: 0.02,
		aimLag: 0.075, turnSpeed: 13, lead: 0.95, trigger: 1, dodging: 1, hopping: 0.2, foresight: 2 * time.Second,
		evading: 0.9, timesItems: true, rocketJumps: true,
	},
}
