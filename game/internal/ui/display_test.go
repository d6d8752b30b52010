package ui

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestFullscreenFollowsTheGameAndTheSystem(t *testing.T) {
	var f fullscreenSync
	for _, step := range []struct {
		what                            string
		wanted, actual, fullscreen, ask bool
	}{
		{"the game asks", true, false, true, true},
		{"the system takes its time", true, false, true, false},
		{"the system has done it", true, true, true, false},
		{"the system's key leaves fullscreen", true, false, false, false},
		{"and enters it", false, true, true, false},
		{"one press of the game's key leaves it", false, true, false, true},
	} {
		fullscreen, ask := f.update(step.wanted, step.actual)
		assert.Equal(t, []bool{step.fullscreen, step.ask}, []bool{fullscreen, ask}, step.what)
	}
	assert.NotContains(t, fullscreenKeys("darwin"), "F11")
}

func TestTheFrameCapHoldsThroughLateWakesAndStalls(t *testing.T) {
	const work, oversleep = 2 * time.Millisecond, time.Millisecond
	var limiter frameLimiter
	now := time.Duration(0)
	framesInASecond := func(rate int) (frames int) {
		for end := now + time.Second; now < end; frames++ {
			now += limiter.delay(now, rate) + oversleep + work
		}
		return frames
	}
	assert.InDelta(t, 120, framesInASecond(120), 1)
	now += 5 * time.Second
	assert.InDelta(t, 60, framesInASecond(60), 2)
	assert.InDelta(t, 333, framesInASecond(0), 1)
}
