package ui

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/game/internal/ui/input"
)

func TestTheMouseIsAskedForOnlyAfterAClick(t *testing.T) {
	var lock pointerLock
	for i, step := range []struct {
		at           float64
		pressed      input.Control
		wanted, held bool
		ask, escaped bool
	}{
		{at: 5, wanted: true},
		{at: 6, pressed: input.MouseLeft, wanted: true, ask: true},
		{at: 6.02, wanted: true, held: true},
		{at: 6.04, wanted: true}, // refused
		{at: 7, pressed: input.MouseLeft, wanted: true, ask: true},
		{at: 7.02, wanted: true, held: true},
		{at: 9, pressed: input.MouseLeft, wanted: true, held: true},
		{at: 9.5, wanted: true, escaped: true},
		{at: 10, pressed: input.Escape, wanted: true},
		{at: 12, pressed: input.MouseLeft}, // on Resume
		{at: 12.02, wanted: true, ask: true},
	} {
		in := new(input.State)
		if step.pressed != 0 {
			in.Hold(step.pressed, true)
		}
		ask, escaped := lock.update(step.wanted, step.held, in, step.at)
		assert.Equal(t, []bool{step.ask, step.escaped}, []bool{ask, escaped}, "step %d", i)
	}
}
