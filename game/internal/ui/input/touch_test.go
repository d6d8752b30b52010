package input

import (
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
)

func TestATapBetweenTwoFramesIsSeenOnce(t *testing.T) {
	var screen touchScreen
	s := &State{Density: 2}
	screen.press(7, 10, 20)
	screen.lift(7)
	screen.poll(s, 0)
	assert.Equal(t, []Touch{{ID: 7, X: 20, Y: 40, New: true}}, s.Touches)
	screen.poll(s, 0)
	assert.Empty(t, s.Touches)
}

func TestAFingerStaysUntilItIsLifted(t *testing.T) {
	var screen touchScreen
	s := &State{Density: 1}
	screen.press(1, 0, 0)
	screen.poll(s, 0)
	screen.move(1, 5, 6)
	screen.poll(s, 0)
	assert.Equal(t, []Touch{{ID: 1, X: 5, Y: 6}}, s.Touches)
	// The system gives the next finger the same number.
	screen.lift(1)
	screen.press(1, 90, 90)
	screen.poll(s, 0)
	assert.Equal(t, []Touch{{ID: 1, X: 90, Y: 90, New: true}}, s.Touches)
}

func TestAZERTYIsLearntFromTheKeysThatThePlayerWasTold(t *testing.T) {
	learnt := learntLayout{}
	learnt.learn(ebiten.KeyZ, "w")
	learnt.learn(ebiten.KeyQ, "A")
	learnt.learn(ebiten.KeyS, "s")
	learnt.learn(ebiten.KeyD, "Dead")
	layout := Layout(func(key ebiten.Key) string { return learnt[key] })
	var labels string
	for _, key := range []ebiten.Key{ebiten.KeyW, ebiten.KeyA, ebiten.KeyS, ebiten.KeyD} {
		labels += layout.Label(Key(key))
	}
	assert.Equal(t, "ZQSD", labels)
}
