package lab_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
)

var (
	perfect = netsim.Link{}
	poor    = netsim.Link{Lag: 150 * time.Millisecond, Loss: 0.1}
)

// hall is an empty room with two spawns in sight of each other.
func hall() *testmap.Map {
	return testmap.Room(testmap.Box(-3000, -3000, 0, 3000, 3000, 600)).Spawn(-200, 0, 0).Spawn(200, 0, 0)
}

func builtIn(t *testing.T, name string) *arena.Arena {
	t.Helper()
	a, err := arena.Library{}.Open(name)
	require.NoError(t, err)
	return a
}

// start runs a server with the lab's settings, as changed by change.
func start(a *arena.Arena, change func(*server.Options)) *lab.Lab {
	opts := server.Options{Settings: lab.Settings(), Arena: a}
	if change != nil {
		change(&opts)
	}
	return lab.New(opts)
}

// armed is a change that gives everybody all weapons, in a warm-up without end.
func armed(o *server.Options) { o.WarmUp = 1000 * time.Hour }

func join(t *testing.T, l *lab.Lab, name string, link netsim.Link) *lab.Participant {
	t.Helper()
	p := l.Join(client.Options{Name: name}, link, session.Identity{})
	require.True(t, l.Settle(), "%s does not get to play: %v", name, p.Err())
	return p
}

func joinPilot(t *testing.T, l *lab.Lab, link netsim.Link, pilot func(*client.Client) entities.Command) *lab.Participant {
	t.Helper()
	p := l.Join(client.Options{Name: "Pilot", Pilot: pilot}, link, session.Identity{})
	require.True(t, l.Settle())
	return p
}

// hold plays at 60 frames a second with the same controls, and counts the effects.
func hold(l *lab.Lab, p *lab.Participant, d time.Duration, controls client.Controls) map[scene.EffectKind]int {
	effects := map[scene.EffectKind]int{}
	l.Frames(d, 60, func() {
		p.Control(p.Now, controls)
		for _, effect := range p.Frame(p.Now).Scene.Effects {
			effects[effect.Kind]++
		}
	})
	return effects
}

// frag has a shooter fire at whoever it sees until its score goes up.
func frag(t *testing.T, l *lab.Lab, shooter *lab.Participant) {
	t.Helper()
	before := points(shooter)
	require.True(t, l.Until(time.Minute, func() bool {
		f := shooter.Frame(shooter.Now)
		for _, target := range f.Scene.Players {
			if !target.Mate {
				controls := lab.LookAt(f.Scene.Camera, target.Pos)
				controls.Fire = !target.Dead && !target.Shielded
				shooter.Control(shooter.Now, controls)
			}
		}
		return points(shooter) > before
	}), "no frag")
	shooter.Control(shooter.Now, client.Controls{})
}

func points(p *lab.Participant) int {
	f := p.Frame(p.Now)
	row, _ := f.Row(f.Me.Slot)
	return row.Points
}

// sentences returns a player's unread entries of one kind.
func sentences(p *lab.Participant, kind proto.LogKind) (lines []string) {
	for _, n := range p.TakeLog() {
		if n.Kind == kind {
			lines = append(lines, n.String())
		}
	}
	return lines
}

// trim shortens a long test under -short.
func trim(d time.Duration) time.Duration {
	if testing.Short() {
		return d / 10
	}
	return d
}

// long runs a test beside the others, or skips it in short runs, which are those under the race detector.
func long(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("minutes of virtual time, all on one goroutine")
	}
	t.Parallel()
}
