package geom_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/entities/geom"
)

func TestTheTablesAgreeWithPackageMath(t *testing.T) {
	worst := 0.0
	for a := range geom.Turn {
		sin, cos := math.Sincos(geom.Radians(uint16(a)))
		worst = max(worst, math.Abs(geom.Sin(uint16(a))-sin), math.Abs(geom.Cos(uint16(a))-cos))
	}
	assert.Less(t, worst, 1e-14)
	assert.Equal(t, geom.V(0, 1, 0), geom.Facing(geom.Turn/4, 0).Add(geom.Vec{}))
}

func TestAimIsTheInverseOfFacing(t *testing.T) {
	yaw, pitch := geom.Aim(geom.Facing(50000, -9000).Scale(300))
	assert.Equal(t, []int{50000, -9000}, []int{int(yaw), int(pitch)})
}

func TestASegmentHitsABox(t *testing.T) {
	box := geom.Box{Min: geom.V(10, -1, -1), Max: geom.V(20, 1, 1)}
	for _, c := range []struct {
		from, to geom.Vec
		fraction float64
	}{
		{geom.V(0, 0, 0), geom.V(40, 0, 0), 0.25}, {geom.V(40, 0, 0), geom.V(0, 0, 0), 0.5}, {geom.V(15, 0, 0), geom.V(15, 9, 0), 0},
		{geom.V(0, 0, 0), geom.V(9, 0, 0), -1}, {geom.V(0, 2, 0), geom.V(40, 2, 0), -1}, {geom.V(0, 0, 0), geom.V(40, 0, 8), -1},
	} {
		fraction, ok := box.Hit(c.from, c.to)
		if assert.Equal(t, c.fraction >= 0, ok, c) && ok {
			assert.InDelta(t, c.fraction, fraction, 1e-12, c)
		}
	}
}
