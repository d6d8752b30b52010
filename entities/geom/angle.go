package geom

import "math"

// Turn is a whole circle in the 16-bit angles of commands.
const Turn = 1 << 16

// sines holds a quarter wave. It comes from a series, since math.Sin differs
// in its last bits between processors.
var sines = func() (table [Turn/4 + 1]float64) {
	for i := range table {
		x := float64(float64(i) * (2 * math.Pi / Turn))
		sum := 1.0
		for n := 19.0; n > 1; n -= 2 {
			sum = 1 - float64(float64(float64(x*x)*sum)/float64(n*(n-1)))
		}
		table[i] = min(float64(x*sum), 1)
	}
	table[Turn/4] = 1
	return table
}()

// Sin is the sine of a 16-bit angle.
func Sin(a uint16) float64 {
	half := a % (Turn / 2)
	s := sines[min(half, Turn/2-half)]
	if a >= Turn/2 {
		return -s
	}
	return s
}

// Cos is the cosine of a 16-bit angle.
func Cos(a uint16) float64 { return Sin(a + Turn/4) }

// Facing is the unit vector of a view. Yaw 0 is +X and grows towards +Y; a
// positive pitch looks up.
func Facing(yaw uint16, pitch int16) Vec {
	flat := Cos(uint16(pitch))
	return Vec{float64(Cos(yaw) * flat), float64(Sin(yaw) * flat), Sin(uint16(pitch))}
}

// Angle is the 16-bit angle nearest to radians.
func Angle(radians float64) uint16 {
	return uint16(int64(math.Round(radians * (Turn / (2 * math.Pi)))))
}

// Radians is a 16-bit angle as a value from -π up to π.
func Radians(a uint16) float64 { return float64(float64(int16(a)) * (2 * math.Pi / Turn)) }

// Aim is the view that faces along dir. Its last bit may differ between
// processors, so it is for choosing commands, not for running them.
func Aim(dir Vec) (yaw uint16, pitch int16) {
	return Angle(math.Atan2(dir.Y, dir.X)), int16(Angle(math.Atan2(dir.Z, dir.Flat().Len())))
}
