package sim

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
)

// Rate is how many ticks the simulation takes a second. The rules state every
// time as a duration, and a Rate turns it into ticks.
type Rate int

// The rates at which the game can be played.
const (
	MinRate     Rate = 30
	DefaultRate Rate = entities.TickRate
	MaxRate     Rate = 128
)

// Period is the length of one tick.
func (r Rate) Period() time.Duration { return time.Second / time.Duration(r) }

// Ticks is the whole number of ticks nearest to d.
func (r Rate) Ticks(d time.Duration) int64 {
	return int64(d/time.Second)*int64(r) + int64((d%time.Second*time.Duration(r)+time.Second/2)/time.Second)
}

// Duration is how long some ticks last.
func (r Rate) Duration(ticks int64) time.Duration {
	return time.Duration(ticks/int64(r))*time.Second + time.Duration(ticks%int64(r))*time.Second/time.Duration(r)
}

// Seconds is Duration as a number.
func (r Rate) Seconds(ticks float64) float64 { return ticks / float64(r) }

// after is the Age that a player will have when d has passed.
func (r Rate) after(p *entities.Player, d time.Duration) int32 { return p.Age + int32(r.Ticks(d)) }

// every reports whether something that repeats at an interval is due in a tick.
func (r Rate) every(interval time.Duration, tick int32) bool {
	length := interval.Milliseconds() * int64(r) // in thousandths of a tick
	return int64(tick)*1000/length != (int64(tick)-1)*1000/length
}

// interval is d in ticks for something that repeats, starting at a tick. It
// rounds up or down so that the repeats average exactly d: always rounding 50 ms
// to two ticks would take a quarter off a weapon's damage at 30 Hz.
func (r Rate) interval(d time.Duration, tick int32) int32 {
	length := d.Milliseconds() * int64(r) // in thousandths of a tick
	n := ((int64(tick)+1)*1000 - 1) / length
	return int32((n+1)*length/1000 - n*length/1000)
}

// gravity is the speed that a falling player gains in a tick. It is a whole
// number of velocity steps that averages exactly Gravity, since otherwise the
// rounding of velocity would make jumps higher at some rates than at others.
func (r Rate) gravity(tick int32) float64 {
	const steps = Gravity * entities.VelScale
	return float64((int64(tick)+1)*steps/int64(r)-int64(tick)*steps/int64(r)) / entities.VelScale
}
