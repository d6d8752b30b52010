package match_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
)

// atEachRate runs a test on a dedicated server at the lowest, the usual and the highest tick rate.
func atEachRate(t *testing.T, setRules func(*match.Server, *rules), test func(t *testing.T, r *rig, s *match.Server, rate int)) {
	for _, rate := range rates {
		t.Run(fmt.Sprint(rate, "Hz"), func(t *testing.T) {
			r := newRig(setRules)
			r.Options.TickRate = rate
			s := r.Serve()
			r.Options.TickRate = 0
			test(t, r, s, rate)
		})
	}
}

func TestOnABadLinkEveryCommandRunsOnceWithNoCorrection(t *testing.T) {
	atEachRate(t, nil, func(t *testing.T, r *rig, s *match.Server, rate int) {
		p := join(t, r, bad)
		assert.Equal(t, rate, p.Round().TickRate, "the client learns the rate from the server")
		given, walk := 0, pacing(37)
		p.Input = func() order { given++; return walk() }
		// This is long enough for the numbers on the wire to wrap around at the higher rates.
		r.Run(40 * time.Second)
		p.Input = nil
		r.Run(time.Second)

		assert.InEpsilon(t, 40*rate, given, 0.01)
		assert.EqualValues(t, given, onServer(s, p).Moves)
		assert.Equal(t, onServer(s, p), p.Me())
		assert.Zero(t, p.Totals().Corrections)
	})
}

// With so many, the server reads inputs and writes snapshots on several goroutines.
func TestInACrowdEveryCommandRunsOnceAndOnlyAnUnreadableClientIsKicked(t *testing.T) {
	t.Parallel()
	r := newRig(func(_ *match.Server, r *rules) { r.SightRange = 1 })
	r.Options.MaxPeople, r.Step = 300, time.Second/60
	s := r.Serve()
	var crowd []*player
	for range r.Options.MaxPeople {
		crowd = append(crowd, r.Join(netsim.Link{Lag: 20 * ms, Jitter: 20 * ms}))
	}
	require.True(t, r.Settle(10*time.Second))
	given := make([]int, len(crowd))
	for i, p := range crowd {
		place(s, p, 0, float64(i)*100)
		p.Input = func() order { given[i]++; return order{DX: int8(i%2*2 - 1)} }
	}
	crowd[0].Tell(match.UnreadableInput())
	r.Run(time.Second / 2)
	for _, p := range crowd {
		p.Input = nil
	}
	r.Run(time.Second / 4)

	assert.ErrorContains(t, crowd[0].Err(), "its commands cannot be read")
	for i := 1; i < len(crowd); i++ {
		got := onServer(s, crowd[i])
		require.EqualValues(t, given[i], got.Moves)
		require.InDelta(t, float64(given[i]*(i%2*2-1)*speed)/60, got.X, 0.1)
	}
}

func TestACommandShowsAtOnceOnlyWithPrediction(t *testing.T) {
	for _, predicts := range []bool{true, false} {
		r := newRig(nil)
		r.Serve()
		p := join(t, r, netsim.Link{Lag: 200 * ms})
		r.Run(time.Second)
		p.Techniques.Prediction, p.Input = predicts, always(order{DX: 1})
		assert.Equal(t, predicts, r.Until(30*ms, func() bool { return p.Me().X > 0 }))
		assert.True(t, r.Until(300*ms, func() bool { return p.Me().X > 0 }))
	}
}

func TestACorrectionIsEasedIn(t *testing.T) {
	atEachRate(t, nil, func(t *testing.T, r *rig, s *match.Server, _ int) {
		p := join(t, r, bad)
		r.Run(time.Second)
		place(s, p, 100, 0)
		assert.Less(t, largestJump(r, time.Second, func() float64 { return p.Me().X }), 10.0)
		assert.InDelta(t, 100, p.Me().X, 0.1)
		assert.Equal(t, 1, p.Totals().Corrections)
	})
}

func TestOthersMoveSmoothlyOnABadLink(t *testing.T) {
	atEachRate(t, nil, func(t *testing.T, r *rig, _ *match.Server, _ int) {
		walker, viewer := join(t, r, perfect), join(t, r, bad)
		walker.Input = always(order{DX: 1})
		r.Run(3 * time.Second)
		x := func() float64 { u, _ := drawn(viewer, walker); return u.X }
		perStep, start := speed*r.Step.Seconds(), x()
		assert.Less(t, largestJump(r, 5*time.Second, x), 1.5*perStep)
		assert.InEpsilon(t, 5*speed, x()-start, 0.02)

		viewer.Techniques.Interpolation = false
		r.Run(100 * ms)
		assert.Greater(t, largestJump(r, time.Second, x), 1.5*perStep)
	})
}

func TestOthersAreExtrapolatedForAFifthOfASecond(t *testing.T) {
	for extrapolates, want := range map[bool]float64{true: speed / 5, false: 0} {
		r := newRig(nil)
		r.Serve()
		walker, viewer := join(t, r, perfect), join(t, r, perfect)
		walker.Input, viewer.Techniques.Extrapolation = always(order{DX: 1}), extrapolates
		r.Run(time.Second)
		viewer.Side = 1
		r.Run(time.Second)
		for e, u := range units.Drawn(viewer.View()) {
			if e.ID() == self(walker).Entity {
				want -= u.X - units.Latest(e).X
			}
		}
		assert.InDelta(t, 0, want, 0.1)
	}
}

func TestAClientPredictsTheTickInWhichItsCommandRuns(t *testing.T) {
	atEachRate(t, nil, func(t *testing.T, r *rig, _ *match.Server, rate int) {
		p := join(t, r, bad)
		p.Input = always(order{DX: 1})
		r.Run(3 * time.Second)
		guessed, checked, wrong := map[int32]int32{}, 0, 0
		watch(r, 10*time.Second, func() {
			predicted, confirmed := p.State()
			if _, known := guessed[predicted.Moves]; !known {
				guessed[predicted.Moves] = predicted.Tick
			}
			if tick, known := guessed[confirmed.Moves]; known {
				delete(guessed, confirmed.Moves)
				checked++
				if tick != confirmed.Tick {
					wrong++
				}
			}
		})
		assert.Greater(t, checked, 7*rate)
		assert.Zero(t, wrong)
	})
}

func TestAFastClockGainsNoSpeed(t *testing.T) {
	r := newRig(nil)
	s := r.Serve()
	p := join(t, r, perfect)
	p.Speed, p.Input = 2, always(order{DX: 1})
	r.Run(10 * time.Second)
	assert.InDelta(t, 10*speed, onServer(s, p).X, speed/5)
}

func TestTheAutopilotStandsInAfterHalfASecond(t *testing.T) {
	atEachRate(t, func(_ *match.Server, r *rules) {
		r.Autopilot = func(*match.Player) order { return order{DX: -1} }
	}, func(t *testing.T, r *rig, s *match.Server, _ int) {
		p := join(t, r, perfect)
		r.Run(time.Second)
		p.Stalled = true
		r.Run(450 * ms)
		assert.Zero(t, onServer(s, p).X)
		r.Run(550 * ms)
		assert.InDelta(t, -speed/2, onServer(s, p).X, speed/8)

		p.Stalled = false
		r.Run(2 * time.Second)
		assert.InDelta(t, onServer(s, p).X, p.Me().X, 0.01)
	})
}

func TestAShotIsJudgedAgainstWhatTheShooterSaw(t *testing.T) {
	var judged []float64
	var target *player
	atEachRate(t, func(s *match.Server, r *rules) {
		s.SetMaxRewind(480 * ms)
		r.Stepped = func(p *match.Player, before, after unit) {
			if after.Shots != before.Shots {
				past, _ := units.At(s.World(), self(target).Entity, s.SeenBy(p))
				judged = append(judged, past.X)
			}
		}
	}, func(t *testing.T, r *rig, s *match.Server, rate int) {
		judged, target = nil, join(t, r, perfect)
		shooter := join(t, r, netsim.Link{Lag: 150 * ms, Loss: 0.05})
		target.Input = always(order{DX: 1})
		var onScreen float64
		var aimed []float64
		draw := func() { u, _ := drawn(shooter, target); onScreen = u.X }
		watch(r, 2*time.Second, draw)
		shooter.Input = func() order { aimed = append(aimed, onScreen); return order{Fire: true} }
		watch(r, 5*time.Second, draw)
		shooter.Input = nil
		r.Run(time.Second)
		require.Len(t, judged, len(aimed))
		assert.InDeltaSlice(t, aimed, judged, speed/float64(rate)/16, "a moment travels in 16ths of a tick")
	})
}

func TestRewindingIsBoundedByTheSettingAndByTheLink(t *testing.T) {
	rewound := func(limit time.Duration, link netsim.Link, keepsDrawing bool) (back time.Duration) {
		r := newRig(func(s *match.Server, r *rules) {
			s.SetMaxRewind(limit)
			r.Stepped = func(p *match.Player, _, _ unit) {
				back = time.Duration((float64(s.World().Tick()) - s.SeenBy(p)) / 60 * float64(time.Second))
			}
		})
		r.Serve()
		p := join(t, r, link)
		p.Input = always(order{Fire: true})
		p.View()
		watch(r, 3*time.Second, func() {
			if keepsDrawing {
				p.View()
			}
		})
		return back
	}
	far := netsim.Link{Lag: 300 * ms}
	assert.InDelta(t, 100*ms, rewound(100*ms, far, true), float64(ms))
	assert.Zero(t, rewound(0, far, true))
	assert.InDelta(t, 350*ms, rewound(time.Hour, far, true), float64(40*ms))
	assert.Less(t, rewound(time.Hour, perfect, false), 150*ms, "a client on a good link claims to have seen a moment 3 s ago")
}

func TestInputDelayHoldsBackThePlayerWithTheBetterLink(t *testing.T) {
	atEachRate(t, nil, func(t *testing.T, r *rig, s *match.Server, rate int) {
		near, far := join(t, r, perfect), join(t, r, netsim.Link{Lag: 150 * ms})
		tick := float64(time.Second) / float64(rate)
		delay := func(p *player) (d time.Duration) {
			r.Run(3 * time.Second)
			s.Do(func() { d = s.Player(self(p).ID).InputDelay() })
			return d
		}
		takesEffect := func() time.Duration {
			start, moves := r.Now, onServer(s, near).Moves
			near.Input = once(order{DX: 1})
			r.Until(time.Second, func() bool { return onServer(s, near).Moves > moves })
			return r.Now.Sub(start)
		}
		assert.Zero(t, delay(near))
		undelayed := takesEffect()

		s.Do(func() { s.SetMaxInputDelay(100 * ms) })
		assert.InDelta(t, 100*ms, delay(near), tick)
		assert.Zero(t, delay(far))
		assert.InDelta(t, 100*ms, takesEffect()-undelayed, 2*tick)

		s.Do(func() { s.Player(self(far).ID).Spectating = true })
		assert.Zero(t, delay(near))
		assert.Zero(t, near.Totals().Corrections)
	})
}

func TestAPauseStopsTheGameButNotItsMessages(t *testing.T) {
	updates := 0
	atEachRate(t, func(s *match.Server, r *rules) {
		r.Update = func() { updates++ }
		r.Message = chatToAll(s)
	}, func(t *testing.T, r *rig, s *match.Server, rate int) {
		p := join(t, r, bad)
		heard := record(p, match.Message)
		p.Input = always(order{DX: 1})
		r.Run(2 * time.Second)
		var stoppedAt int64
		s.Do(func() { s.SetPaused(true); stoppedAt = s.Tick() })
		state, ran := onServer(s, p), updates
		r.Run(time.Second)
		require.NoError(t, p.Send(&chat{"still here"}))
		assert.Zero(t, largestJump(r, 10*time.Second, func() float64 { return p.Me().X }))
		assert.Equal(t, state, onServer(s, p))
		assert.Equal(t, ran, updates)
		assert.Len(t, *heard, 1)
		assert.True(t, p.Timing().Paused)
		assert.Equal(t, stoppedAt-1, p.Timing().Tick)
		assert.True(t, join(t, r, bad).Timing().Paused, "one can join a paused match")

		s.Do(func() { s.SetPaused(false) })
		r.Run(3 * time.Second)
		assert.InDelta(t, 3*speed, onServer(s, p).X-state.X, speed/4)
		assert.InDelta(t, stoppedAt+int64(3*rate), p.Timing().Tick, math.Ceil(0.2*float64(rate)))
		assert.Zero(t, p.Totals().Corrections)
	})
}
