package visibility_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/server/visibility"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
)

// A crowd is people who stand at the spawns of an arena whose pickups have all been taken.
type crowd struct {
	world   *sim.World
	filter  *visibility.Filter
	feeds   []*replica.Feed
	figures []replica.ID
	pickups []*visibility.Object
	tick    int64
}

func newCrowd(t *testing.T, people int) *crowd {
	a, err := arena.Library{}.Open("citadel")
	require.NoError(t, err)
	c := &crowd{world: sim.NewWorld(a, sim.Rules{}, 0, 1)}
	c.filter = visibility.New(c.world, visibility.NewGeometry(a), func(work func() func()) { work()() })
	sent := entities.Figures.Registry().NewWorld(entities.TickRate, 0)
	for slot := range people {
		c.world.Join(slot, entities.Free)
		c.feeds = append(c.feeds, sent.NewFeed())
		c.figures = append(c.figures, entities.Figures.Add(sent, entities.Figure{}))
		c.filter.Add(visibility.Subject{Slot: slot, Figure: c.figures[slot], Latency: func() time.Duration { return 0 }})
		c.put(slot, slot)
	}
	for _, pickup := range a.Pickups {
		id := entities.TakenPickups.Add(sent, entities.TakenPickup{})
		c.pickups = append(c.pickups, &visibility.Object{ID: id, Pos: pickup.Pos, End: pickup.Pos})
	}
	return c
}

func (c *crowd) put(slot, spawn int) {
	spawns := c.world.Arena.Spawns
	c.world.Seats[slot].Player.Pos = sim.Fix(spawns[spawn%len(spawns)].Pos, entities.PosScale)
}

// review runs one tick, in which the player in the slot jumped has been put somewhere else.
func (c *crowd) review(jumped int, objects []*visibility.Object) {
	c.tick++
	for slot, feed := range c.feeds {
		c.filter.Track(slot, visibility.State{Feed: feed, Following: sim.Nobody, Jumped: slot == jumped})
	}
	c.filter.Review(c.tick, objects)
}

func (c *crowd) eye(slot int) geom.Vec { return sim.Eye(&c.world.Seats[slot].Player) }

func TestACrowdIsSentTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	shown := func(cores int) (shows []bool) {
		runtime.GOMAXPROCS(cores)
		c, chance := newCrowd(t, 500), rand.New(rand.NewPCG(1, 1))
		for range 40 {
			jumped := chance.IntN(len(c.feeds))
			c.put(jumped, chance.IntN(1000))
			c.review(jumped, nil)
		}
		for _, feed := range c.feeds {
			for _, figure := range c.figures {
				shows = append(shows, feed.Shows(figure))
			}
		}
		return shows
	}
	one := shown(1)
	require.True(t, slices.Contains(one, true) && slices.Contains(one, false))
	assert.True(t, slices.Equal(one, shown(4)))
}

func TestInACrowdARespawnIsShownAndHiddenAtOnce(t *testing.T) {
	c := newCrowd(t, 60)
	for range 60 {
		c.review(sim.Nobody, nil)
	}
	hidden := 0
	for spawn := range c.world.Arena.Spawns {
		c.put(0, spawn)
		c.review(0, nil)
		for viewer := 1; viewer < len(c.feeds); viewer++ {
			shown := c.feeds[viewer].Shows(c.figures[0])
			assert.Equal(t, shown, c.feeds[0].Shows(c.figures[viewer]), "sight is mutual")
			if !shown {
				hidden++
				assert.True(t, c.world.Arena.Blocked(c.eye(viewer), c.eye(0), nil))
			}
		}
	}
	assert.Positive(t, hidden)
}

func TestACrowdIsSentTheTakenPickupsThatItCanSee(t *testing.T) {
	c := newCrowd(t, 60)
	// Walking to each pickup gives it a cell.
	for _, pickup := range c.pickups {
		c.world.Seats[0].Player.Pos = sim.Fix(pickup.Pos.Up(16), entities.PosScale)
		c.review(0, nil)
	}
	for range 30 {
		c.review(sim.Nobody, c.pickups)
	}
	var blocked, withheld int
	for viewer, feed := range c.feeds {
		for _, pickup := range c.pickups {
			if !c.world.Arena.Blocked(c.eye(viewer), pickup.Pos, nil) {
				assert.True(t, feed.Shows(pickup.ID), "from %v to %v", c.eye(viewer), pickup.Pos)
				continue
			}
			blocked++
			if !feed.Shows(pickup.ID) {
				withheld++
			}
		}
	}
	assert.Greater(t, withheld, blocked/2)
}
