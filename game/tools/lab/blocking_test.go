package lab_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/netsim"
)

func blocking(o *server.Options) { o.Blocking = true }

// A pass is what a runner went through on the way past an enemy.
type pass struct {
	corrections int
	// worst is the largest correction, and jolt the largest change in the view's
	// movement from one frame to the next, both in units.
	worst, jolt float64
	through     bool
}

// runPast has a runner go along +X past an enemy, who starts at a place and holds some controls.
func runPast(l *lab.Lab, runner, enemy *lab.Participant, at geom.Vec, enemyControls client.Controls) (p pass) {
	put(l, runner, geom.V(0, 0, 0))
	put(l, enemy, at)
	l.Run(600*time.Millisecond, nil)
	before := runner.Totals().Corrections
	predicted := map[int32]geom.Vec{}
	var eye, move geom.Vec
	frame := 0
	l.Frames(2*time.Second, 60, func() {
		runner.Control(runner.Now, client.Controls{Forward: 1})
		enemy.Control(enemy.Now, enemyControls)
		camera := runner.Frame(runner.Now).Scene.Camera.Pos
		if frame++; frame > 20 {
			p.jolt = max(p.jolt, camera.Sub(eye).Dist(move))
		}
		eye, move = camera, camera.Sub(eye)

		now, confirmed := runner.Net.State()
		if _, known := predicted[now.Age]; !known {
			predicted[now.Age] = placeOf(runner)
		}
		if guess, known := predicted[confirmed.Age]; known {
			p.worst = max(p.worst, guess.Dist(sim.Position(&confirmed.Player)))
		}
	})
	p.corrections, p.through = runner.Totals().Corrections-before, placeOf(runner).X > placeOf(enemy).X+100
	return p
}

func TestBrushingPastAnEnemyIsSmoothAt100ms(t *testing.T) {
	link := netsim.Link{Lag: 100 * time.Millisecond}
	for _, c := range []struct {
		name     string
		x, y     float64
		controls client.Controls
		// most is the largest correction allowed, in units.
		most float64
	}{
		{"standing", 320, 0, client.Controls{}, 0},
		{"walking the same way", 160, 0, client.Controls{Forward: 1.0 / 3}, 6},
		{"running at the player", 640, 0, client.Controls{Forward: -1}, 6},
		{"crossing", 320, 320, client.Controls{Side: 1}, 12},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := start(hall().Arena(), blocking)
			runner, enemy := join(t, l, "Runner", link), join(t, l, "Enemy", link)
			chance := rand.New(rand.NewPCG(1, 2))
			var worst, jolts []float64
			corrections := 0
			const passes = 20
			for range passes {
				// The enemy overlaps the runner's path by 4 to 24 units, on either side.
				aside := (8 + 20*chance.Float64()) * float64(2*chance.IntN(2)-1)
				p := runPast(l, runner, enemy, geom.V(c.x, c.y+aside, 0), c.controls)
				require.True(t, p.through, "stuck %v units aside", aside)
				worst, jolts, corrections = append(worst, p.worst), append(jolts, p.jolt), corrections+p.corrections
			}
			slices.Sort(worst)
			slices.Sort(jolts)
			t.Logf("%.1f corrections a pass; the prediction is off by %.1f units at the median and %.1f at most; the largest jolt is %.1f",
				float64(corrections)/passes, worst[passes/2], worst[passes-1], jolts[passes-1])
			assert.LessOrEqual(t, worst[passes-1], c.most)
			assert.Less(t, jolts[passes-1], sim.RunSpeed/60.0, "harder than running into a wall")
		})
	}
}

func TestAnEnemyBlocksUnlessThatIsTurnedOff(t *testing.T) {
	for _, blocks := range []bool{true, false} {
		l := start(hall().Arena(), func(o *server.Options) { o.Blocking = blocks })
		runner, enemy := join(t, l, "Runner", poor), join(t, l, "Enemy", perfect)
		p := runPast(l, runner, enemy, geom.V(320, 0, 0), client.Controls{})
		assert.Equal(t, !blocks, p.through)
		assert.Zero(t, p.corrections)
	}
}
