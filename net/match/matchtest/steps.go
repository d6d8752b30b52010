package matchtest

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/replica"
)

// CheckSteps returns the game with a Step and a Simulate that call fail if they
// depend on anything but their arguments, such as a clock, a random number or a
// variable of the game's. Each call is repeated on a copy of the entities, at once
// and again many calls later, so the game runs several times slower.
func CheckSteps[P comparable, C any](game match.Game[P, C], fail func(error)) match.Game[P, C] {
	c := &stepChecker{registry: game.Schema, fail: fail}
	if game.Player != nil {
		c.registry = game.Player.Registry()
	}
	if step := game.Step; step != nil {
		game.Step = func(t match.Tick, player P, cmd C) P {
			c.check(fmt.Sprintf("Step of %+v with %+v", player, cmd), t, func(t match.Tick) string {
				return fmt.Sprintf("%+v", game.Player.Quantize(step(t, player, cmd)))
			})
			return step(t, player, cmd)
		}
	}
	if simulate := game.Simulate; simulate != nil {
		game.Simulate = func(t match.Tick, w *replica.World) {
			c.check("Simulate", t, func(t match.Tick) string {
				simulate(t, t.World)
				return ""
			})
			simulate(t, w)
		}
	}
	return game
}

type stepChecker struct {
	registry *replica.Registry
	fail     func(error)
	// later holds the repeats that are still to come, oldest first.
	later []func()
}

// check runs a step on copies of its World. run returns the step's result as text.
func (c *stepChecker) check(name string, t match.Tick, run func(match.Tick) string) {
	const callsLater = 50
	var slots []replica.Slot
	for slot := range t.World.Slots() {
		// A client gives the entities that it adds itself IDs that no other World takes.
		if slot.Index < replica.MaxEntities {
			slot.State = slices.Clone(slot.State)
			slots = append(slots, slot)
		}
	}
	// The game plays its sounds only in the real run.
	t.Replayed = true
	onCopy := func() (result string, entities []byte) {
		t.World = c.registry.NewWorld(t.Rate, 0)
		_ = t.World.Put(slices.Values(slots)) // they come from a World
		result = run(t)
		public, hidden := t.World.Save()
		return result, append(public, hidden...)
	}
	result, entities := onCopy()
	repeat := func() {
		switch again, entitiesAgain := onCopy(); {
		case again != result:
			c.fail(fmt.Errorf("%s gave %s and then %s: it must depend only on its arguments", name, result, again))
		case !bytes.Equal(entities, entitiesAgain):
			c.fail(fmt.Errorf("%s left other entities when it ran again: it must depend only on its arguments", name))
		}
	}
	repeat()
	c.later = append(c.later, repeat)
	if len(c.later) > callsLater {
		c.later[0]()
		c.later = c.later[1:]
	}
}
