package sim

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

func TestLaddersAreClimbedByWalkingAtThem(t *testing.T) {
	rungs := between(96, -32, 0, 100, 32, 300)
	cliff := func() *testmap.Map { return shed().Solid(between(100, -256, 0, 768, 256, 300)) }
	atEachRate(t, func(t *testing.T, rate Rate) {
		for _, m := range []*testmap.Map{cliff().Trigger("func_ladder", rungs), cliff().Fill("common/ladderclip", rungs)} {
			w := newWorks(t, m, rate)
			w.play(1, walking)
			w.play(0.1, waiting)
			hanging := w.pos()
			assert.InDelta(t, 170, hanging.Z, 15)
			w.play(1, waiting)
			assert.Equal(t, hanging, w.pos())
			w.play(1, entities.Command{Forward: entities.FullMove, Pitch: -8000})
			assert.InDelta(t, 24, w.pos().Z, 1, "looking down")
			w.play(2.5, walking)
			assert.InDelta(t, 324, w.pos().Z, 1)
			assert.Greater(t, w.pos().X, 150.0)
		}
	})
	w := newWorks(t, cliff(), DefaultRate)
	w.play(1, walking)
	assert.InDelta(t, 24, w.pos().Z, 1, "a plain wall")
}
