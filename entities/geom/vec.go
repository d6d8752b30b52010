// Package geom is the arithmetic of the simulation: vectors, boxes and angles
// that give the same bits on every processor.
//
// Go may fuse a product with the sum that follows it, and does so on arm64 and
// with GOAMD64=v3. An explicit float64 conversion forbids that, so every
// product here has one. Code that feeds the simulation must do likewise, or
// multiply through [Mul].
package geom

import "math"

// Vec is a point or a direction in map units. Z is up.
type Vec struct{ X, Y, Z float64 }

// V builds a vector.
func V(x, y, z float64) Vec { return Vec{x, y, z} }

// Mul is a*b, rounded before anything is added to it.
func Mul(a, b float64) float64 { return float64(a * b) }

// Add is a+b.
func (a Vec) Add(b Vec) Vec { return Vec{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub is a-b.
func (a Vec) Sub(b Vec) Vec { return Vec{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Scale is a*s.
func (a Vec) Scale(s float64) Vec { return Vec{float64(a.X * s), float64(a.Y * s), float64(a.Z * s)} }

// Along is the point reached from a by going s times dir.
func (a Vec) Along(dir Vec, s float64) Vec {
	return Vec{a.X + float64(dir.X*s), a.Y + float64(dir.Y*s), a.Z + float64(dir.Z*s)}
}

// Lerp is a at t=0 and b at t=1.
func (a Vec) Lerp(b Vec, t float64) Vec { return a.Along(b.Sub(a), t) }

// Dot is the scalar product.
func (a Vec) Dot(b Vec) float64 { return float64(a.X*b.X) + float64(a.Y*b.Y) + float64(a.Z*b.Z) }

// Cross is the vector product.
func (a Vec) Cross(b Vec) Vec {
	return Vec{
		float64(a.Y*b.Z) - float64(a.Z*b.Y),
		float64(a.Z*b.X) - float64(a.X*b.Z),
		float64(a.X*b.Y) - float64(a.Y*b.X),
	}
}

// Len is the length of a.
func (a Vec) Len() float64 { return math.Sqrt(a.Dot(a)) }

// Dist is the distance from a to b.
func (a Vec) Dist(b Vec) float64 { return a.Sub(b).Len() }

// Unit is a with length one. The zero vector stays zero.
func (a Vec) Unit() Vec {
	if l := a.Len(); l > 0 {
		return a.Scale(1 / l)
	}
	return Vec{}
}

// Flat is a without its height.
func (a Vec) Flat() Vec { return Vec{a.X, a.Y, 0} }

// Up is a raised by dz.
func (a Vec) Up(dz float64) Vec { return Vec{a.X, a.Y, a.Z + dz} }

// Min is the lesser of a and b on each axis.
func (a Vec) Min(b Vec) Vec { return Vec{lesser(a.X, b.X), lesser(a.Y, b.Y), lesser(a.Z, b.Z)} }

// Max is the greater of a and b on each axis.
func (a Vec) Max(b Vec) Vec { return Vec{greater(a.X, b.X), greater(a.Y, b.Y), greater(a.Z, b.Z)} }

// lesser and greater stand in for min and max, which in a browser are slow calls for floats.
func lesser(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}

func greater(a, b float64) float64 {
	if b > a {
		return b
	}
	return a
}
