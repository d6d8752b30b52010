package match_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/replica"
)

func TestAddedAndRemovedComeWhenTheirMomentIsDrawn(t *testing.T) {
	atEachRate(t, nil, func(t *testing.T, r *rig, s *match.Server, rate int) {
		p := join(t, r, netsim.Link{Lag: 150 * ms})
		r.Run(2 * time.Second)
		var id replica.ID
		var happened, told []float64
		p.OnEvent = func(ev match.Event) {
			if markers.Is(ev.Entity) {
				assert.Equal(t, id, ev.Entity.ID())
				assert.Equal(t, marker{7}, markers.Latest(ev.Entity))
				assert.Equal(t, []match.EventKind{match.Added, match.Removed}[len(told)], ev.Kind)
				told = append(told, p.Timing().Drawn)
			}
		}
		s.Do(func() { id, happened = markers.Add(s.World(), marker{7}), append(happened, float64(s.Tick())) })
		r.Run(time.Second)
		s.Do(func() { s.World().Remove(id); happened = append(happened, float64(s.Tick())) })
		r.Run(time.Second)
		require.Len(t, told, 2)
		assert.InDeltaSlice(t, happened, told, 1.2*r.Step.Seconds()*float64(rate))
	})
}

func TestOnlyWhatIsInRangeAndVisibleIsSent(t *testing.T) {
	r := newRig(func(s *match.Server, r *rules) {
		r.SightRange = 100
		// Whatever has a negative Y is under cover.
		r.Visible = func(_ *match.Player, entity replica.ID) bool {
			at, _ := s.World().Position(entity)
			return at[1] >= 0
		}
	})
	s := r.Serve()
	viewer, other := join(t, r, bad), join(t, r, perfect)
	s.Do(func() { markers.Add(s.World(), marker{}) })
	for _, c := range []struct {
		x, y float64
		seen bool
	}{{99, 0, true}, {101, 0, false}, {-70, 70, true}, {-72, 72, false}, {0, 1, true}, {0, -1, false}} {
		place(s, other, c.x, c.y)
		r.Run(time.Second)
		assert.Equal(t, c.seen, sees(viewer, other), "%v", c)
		assert.Equal(t, c.seen, len(slices.Collect(units.Newest(viewer.View()))) == 2, "what is hidden is not sent either: %v", c)
		assert.InDelta(t, c.y, other.Me().Y, 0.1, "a player is always sent their own entity")
		assert.Len(t, slices.Collect(markers.Newest(viewer.View())), 1, "an entity with no position goes to everybody")
	}
}

func TestInterestManagementDoesNotTestEveryPair(t *testing.T) {
	asked := 0
	r := newRig(func(s *match.Server, r *rules) {
		r.SightRange = 100
		r.Visible = func(*match.Player, replica.ID) bool { asked++; return true }
		r.Start = func() {
			for i := range 1000 {
				units.Add(s.World(), unit{X: float64(i) * 30})
			}
		}
	})
	r.Serve()
	p := join(t, r, perfect)
	asked = 0
	r.Run(time.Second)
	assert.InDelta(t, 4*60, asked, 4)
	assert.Len(t, slices.Collect(units.Newest(p.View())), 5)
}

// busyWorld changes more in every tick than a snapshot holds.
func busyWorld(s *match.Server, r *rules) {
	random := rand.New(rand.NewPCG(1, 2))
	r.Start = func() {
		for range 300 {
			markers.Add(s.World(), marker{})
		}
	}
	r.Update = func() {
		for id := range markers.All(s.World()) {
			markers.Set(s.World(), id, marker{random.Int32()})
		}
	}
}

func TestSnapshotsFollowWhatTheLinkCarries(t *testing.T) {
	t.Parallel()
	atEachRate(t, busyWorld, func(t *testing.T, r *rig, s *match.Server, _ int) {
		p := join(t, r, perfect)
		p.Input = pacing(20)
		// measure lets the budget adapt to a link, and returns the bytes a second that are then sent, and the round trip.
		measure := func(link netsim.Link, adapt time.Duration) (rate int64, rtt time.Duration) {
			sent := func() (bytes int64) {
				s.Do(func() { bytes = s.Player(self(p).ID).Stats().BytesOut })
				return bytes
			}
			p.Socket.SetLink(link)
			r.Run(adapt)
			before := sent()
			watch(r, 5*time.Second, func() { rtt = max(rtt, p.Stats().RTT) })
			return (sent() - before) / 5, rtt
		}
		full, _ := measure(netsim.Link{Lag: 20 * ms}, time.Second)
		assert.Greater(t, full, int64(20_000))

		narrow, rtt := measure(netsim.Link{Lag: 20 * ms, Bandwidth: 8000}, 5*time.Second)
		assert.InDelta(t, 6500, narrow, 2000)
		assert.Less(t, rtt, 200*ms, "the link's buffer of 250 ms does not stay full")

		lossy, _ := measure(netsim.Link{Lag: 20 * ms, Loss: 0.1}, 10*time.Second)
		assert.Greater(t, lossy, full*8/10, "loss alone is no sign of congestion")
		assert.Zero(t, p.Totals().Corrections)
	})
}

func drawnShells(p *player) []match.Projectile[shell] {
	return slices.Collect(match.DrawnProjectiles(p.Client, shells))
}

func TestOnesOwnProjectileIsDrawnAtOnceAndOnlyOnce(t *testing.T) {
	atEachRate(t, nil, func(t *testing.T, r *rig, _ *match.Server, rate int) {
		shooter, viewer := join(t, r, bad), join(t, r, bad)
		r.Run(time.Second)
		shooter.Input = once(order{Launch: true})
		require.True(t, r.Until(time.Second/time.Duration(rate)+10*ms, func() bool { return len(drawnShells(shooter)) == 1 }))
		assert.Empty(t, drawnShells(viewer))

		reached, gone := map[*player]float64{}, map[*player]bool{}
		watch(r, 4*time.Second, func() {
			for _, p := range r.Players {
				list := drawnShells(p)
				require.LessOrEqual(t, len(list), 1)
				gone[p] = gone[p] || len(list) == 0 && reached[p] > 0
				for _, s := range list {
					require.False(t, gone[p], "the shell came back")
					require.GreaterOrEqual(t, s.State.X, reached[p])
					require.Equal(t, self(shooter).ID, s.Owner)
					reached[p] = s.State.X
				}
			}
		})
		for _, p := range r.Players {
			assert.True(t, gone[p])
			assert.InDelta(t, 1000, reached[p], 3*shellSpeed/float64(rate), "the shell is seen to the end of its flight")
		}
	})
}

func TestAPredictedProjectileEndsWhenTheServerRemovesIt(t *testing.T) {
	// With a wall at 0 the shell is removed before any snapshot holds it.
	for _, wall := range []float64{0, 200} {
		r := newRig(func(s *match.Server, r *rules) {
			r.Update = func() {
				for id, p := range shells.All(s.World()) {
					if p.State.X > wall {
						s.World().Remove(id)
					}
				}
			}
		})
		r.Serve()
		p := join(t, r, netsim.Link{Lag: 100 * ms})
		r.Run(time.Second)
		p.Input = once(order{Launch: true})
		var reached float64
		watch(r, 3*time.Second, func() {
			for _, s := range drawnShells(p) {
				reached = s.State.X
			}
		})
		assert.Greater(t, reached, wall)
		assert.Less(t, reached, wall+0.3*shellSpeed)
	}
}

func TestAProjectileFliesOnWhileItsShooterIsStalled(t *testing.T) {
	flight := func(stall time.Duration) time.Duration {
		r := newRig(nil)
		s := r.Serve()
		p := join(t, r, perfect)
		flying := func() (any bool) {
			s.Do(func() {
				for range shells.All(s.World()) {
					any = true
				}
			})
			return any
		}
		p.Input = once(order{Launch: true})
		require.True(t, r.Until(time.Second, flying))
		start := r.Now
		p.Stalled = true
		r.Run(stall)
		p.Stalled = false
		require.True(t, r.Until(5*time.Second, func() bool { return !flying() }))
		return r.Now.Sub(start)
	}
	assert.Equal(t, flight(0), flight(400*ms))
}
