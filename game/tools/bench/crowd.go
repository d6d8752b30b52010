package bench

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/match/matchtest"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/replica"
)

// The crowd scene is not Lanfall, but a small game on package match: walkers who
// turn at random, all of whom are sent to every client.
const (
	crowdRate, crowdField = 30, 4000
	walkSpeed, walkTurn   = 60, 0.2 // units a second, and radians a tick at most
	walkPrecision         = 1.0 / 8
)

// A walker's velocity is its last move, which is the best guess at its next.
type walker struct{ X, Y, VX, VY float64 }

var (
	crowdSchema replica.Registry
	walkers     = replica.Define(&crowdSchema, func(l *replica.Layout, w *walker) {
		const velocityStep, fastest = walkPrecision * crowdRate, 2 * walkSpeed
		vx := replica.Float(l, &w.VX, velocityStep, fastest).Typical(1)
		vy := replica.Float(l, &w.VY, velocityStep, fastest).Typical(1)
		l.Rarely(func() {
			replica.Float(l, &w.X, walkPrecision, crowdField).Smooth().MovesBy(vx, 1)
			replica.Float(l, &w.Y, walkPrecision, crowdField).Smooth().MovesBy(vy, 1)
		})
	})
)

// A crowdScene is the walkers as the server has them, before rounding.
type crowdScene struct {
	random   *rand.Rand
	ids      []replica.ID
	headings []float64
	// places holds every walker's place, by the tick of the snapshots.
	places map[int64][][2]float64
}

func (c *crowdScene) rules(s *match.Server, count int) match.Rules[match.None, match.None] {
	places := make([][2]float64, count)
	for i := range places {
		places[i] = [2]float64{c.random.Float64() * crowdField, c.random.Float64() * crowdField}
		c.headings = append(c.headings, c.random.Float64()*2*math.Pi)
		c.ids = append(c.ids, walkers.Add(s.World(), walker{}))
	}
	rounded := func(v float64) float64 { return math.Round(v/walkPrecision) * walkPrecision }
	return match.Rules[match.None, match.None]{Update: func() {
		for i, from := range places {
			c.headings[i] += (2*c.random.Float64() - 1) * walkTurn
			sin, cos := math.Sincos(c.headings[i])
			to := [2]float64{from[0] + cos*walkSpeed/crowdRate, from[1] + sin*walkSpeed/crowdRate}
			if min(to[0], to[1]) < 0 || max(to[0], to[1]) > crowdField {
				to = from
				c.headings[i] += math.Pi
			}
			places[i] = to
			walkers.Set(s.World(), c.ids[i], walker{to[0], to[1], (rounded(to[0]) - rounded(from[0])) * crowdRate, (rounded(to[1]) - rounded(from[1])) * crowdRate})
		}
		c.places[s.World().Tick()] = slices.Clone(places)
		delete(c.places, s.World().Tick()-2*crowdRate)
	}}
}

// crowd measures a world that is too large for one packet, in virtual time.
func crowd(r *run) error {
	for _, c := range []struct {
		walkers, clients int
		lag              time.Duration
	}{{200, 1, 0}, {2000, 1, 0}, {2000, 1, 100 * time.Millisecond}, {2000, 16, 0}} {
		name := fmt.Sprintf("%d walkers, LAN", c.walkers)
		if c.lag > 0 {
			name = fmt.Sprintf("%d walkers, %v", c.walkers, c.lag)
		}
		if c.clients > 1 {
			name += fmt.Sprintf(", %d clients", c.clients)
		}
		if err := measureCrowd(r, name, c.walkers, c.clients, netsim.Link{Lag: c.lag}); err != nil {
			return err
		}
	}
	return nil
}

func measureCrowd(r *run, name string, count, clients int, link netsim.Link) error {
	scene := &crowdScene{random: rand.New(rand.NewPCG(1, 1)), places: map[int64][][2]float64{}}
	rig := matchtest.New(match.Game[match.None, match.None]{
		Name: "Crowd", TickRate: crowdRate, Schema: &crowdSchema,
		Rules: func(s *match.Server) match.Rules[match.None, match.None] { return scene.rules(s, count) },
	})
	var ticks durations
	rig.Options.OnTick = func(cost match.TickCost) { ticks = append(ticks, cost.Total) }
	rig.Serve()
	for range clients {
		rig.Join(link)
	}
	if !rig.Settle(10 * time.Second) {
		return errors.New("the clients did not join")
	}
	rig.Run(5 * time.Second) // the budgets grow to what the scene needs

	numbers := map[replica.ID]int{}
	for i, id := range scene.ids {
		numbers[id] = i
	}
	viewer := rig.Players[0]
	var misses []float64
	var ages durations
	before := viewer.Stats().BytesIn
	ticks = nil
	// The frames fall between the ticks, at no fixed share of one.
	const frame = 28 * time.Millisecond
	frames := max(r.length/frame, 1)
	for range frames {
		if err := r.ctx.Err(); err != nil {
			return err
		}
		rig.Run(frame)
		view := viewer.View()
		whole, part := math.Modf(view.Moment())
		from, to := scene.places[int64(whole)], scene.places[int64(whole)+1]
		for e, drawn := range walkers.Drawn(view) {
			a, b := from[numbers[e.ID()]], to[numbers[e.ID()]]
			misses = append(misses, math.Hypot(drawn.X-a[0]-(b[0]-a[0])*part, drawn.Y-a[1]-(b[1]-a[1])*part))
			ages = append(ages, time.Duration(view.Tick()-e.Tick())*time.Second/crowdRate)
		}
	}
	if len(misses) != int(frames)*count {
		return errors.New("some walkers were not drawn")
	}
	slices.Sort(misses)
	r.put(name, "down", float64(viewer.Stats().BytesIn-before)/(frames*frame).Seconds(), "B/s")
	r.put(name, "error, p99", misses[len(misses)*99/100], "units")
	r.put(name, "age, p99", ms(ages.p99()), "ms")
	r.put(name, "tick, p99", ms(ticks.p99()), "ms")
	return nil
}
