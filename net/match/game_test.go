package match_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/match/matchtest"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// This file holds the small game that the other tests play.

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	ms = time.Millisecond
	// speed is in units a second. At every tested rate a tick's step is a whole number of 64ths.
	speed      = 120
	shellSpeed = 4 * speed
)

var (
	perfect = netsim.Link{}
	bad     = netsim.Link{Lag: 150 * ms, Jitter: 10 * ms, Loss: 0.1}
	rates   = []int{20, 60, 128}
)

type unit struct {
	X, Y, VX float64
	// Moves counts the commands that moved the unit, and Tick is the Tick.Number of the last of them.
	Moves, Tick int32
	Shots       uint8
}

type order struct {
	DX           int8
	Fire, Launch bool
}

type shell struct{ X, Y float64 }

// A marker is sent to everybody.
type marker struct{ Value int32 }

type chat struct{ Text string }

func (m *chat) Wire(c *wire.Codec) { c.String(&m.Text, 100) }

var (
	schema replica.Registry
	units  = replica.Define(&schema, func(l *replica.Layout, u *unit) {
		x, y := replica.Float(l, &u.X, 1.0/64, 1e6).Smooth(), replica.Float(l, &u.Y, 1.0/64, 1e6).Smooth()
		x.MovesBy(replica.Float(l, &u.VX, 1, speed), 1)
		l.Position(x, y)
		replica.Bits(l, &u.Moves, 32)
		replica.Bits(l, &u.Tick, 32)
		replica.Bits(l, &u.Shots, 8)
	})
	orders = replica.Define(&schema, func(l *replica.Layout, o *order) {
		replica.Int(l, &o.DX, -1, 1)
		l.Bool(&o.Fire)
		l.Bool(&o.Launch)
	})
	markers = replica.Define(&schema, func(l *replica.Layout, m *marker) { replica.Bits(l, &m.Value, 32) })
	// A shell flies to the right until X is 1000.
	shells = match.DefineProjectiles(&schema, func(l *replica.Layout, s *shell) {
		l.Position(replica.Float(l, &s.X, 1.0/64, 1e6).Smooth(), replica.Float(l, &s.Y, 1.0/64, 1e6).Smooth())
	}, func(t match.Tick, s shell) (shell, bool) {
		s.X += shellSpeed * t.Seconds()
		return s, s.X < 1000
	})
)

func step(t match.Tick, u unit, o order) unit {
	u.VX = float64(o.DX) * speed
	if o.DX != 0 {
		u.X, u.Moves, u.Tick = u.X+u.VX*t.Seconds(), u.Moves+1, int32(t.Number)
	}
	if o.Fire {
		u.Shots++
	}
	if o.Launch {
		shells.Launch(t, shell{u.X, u.Y})
	}
	return u
}

type (
	game   = match.Game[unit, order]
	rules  = match.Rules[unit, order]
	rig    = matchtest.Rig[unit, order]
	player = matchtest.Player[unit, order]
)

// newGame returns the game with the rules that setRules, if not nil, fills in.
func newGame(setRules func(s *match.Server, r *rules)) game {
	return game{
		Name: "Test", Player: units, Command: orders, Step: step,
		Aims:        func(o order) bool { return o.Fire },
		Projectiles: []match.ProjectileType{shells},
		Messages:    session.Register[chat],
		Rules: func(s *match.Server) (r rules) {
			if setRules != nil {
				setRules(s, &r)
			}
			return r
		},
	}
}

func newRig(setRules func(s *match.Server, r *rules)) *rig { return matchtest.New(newGame(setRules)) }

func settle(t testing.TB, r *rig) {
	t.Helper()
	require.True(t, r.Settle(20*time.Second), "not everybody is playing on one server")
}

// join adds a player and waits until they play.
func join(t testing.TB, r *rig, link netsim.Link) *player {
	t.Helper()
	p := r.Join(link)
	settle(t, r)
	require.Equal(t, match.Playing, p.Stage(), "%v", p.Err())
	return p
}

// refusal adds a player and returns why they were not let in.
func refusal(t *testing.T, r *rig) (reason session.Reason) {
	t.Helper()
	p := r.Join(bad)
	require.True(t, r.Until(10*time.Second, func() bool { return p.Stage() == match.Ended }), "the player was let in")
	require.ErrorAs(t, p.Err(), &reason)
	return reason
}

func always(o order) func() order { return func() order { return o } }

// once gives an order in the next tick, and none afterwards.
func once(o order) func() order {
	return func() (next order) {
		next, o = o, order{}
		return next
	}
}

// pacing walks to and fro, turning every so many commands.
func pacing(commands int) func() order {
	n := -1
	return func() order {
		n++
		return order{DX: int8(1 - n/commands%2*2)}
	}
}

func self(p *player) match.Member {
	m, _ := p.Self()
	return m
}

// onServer returns a player's state as the server has it.
func onServer(s *match.Server, p *player) (u unit) {
	s.Do(func() { u, _ = units.Get(s.World(), s.Player(self(p).ID).Entity) })
	return u
}

func place(s *match.Server, p *player, x, y float64) {
	s.Do(func() { units.Set(s.World(), self(p).Entity, unit{X: x, Y: y}) })
}

// drawn returns another player as the viewer draws them.
func drawn(viewer, other *player) (unit, bool) {
	for m, u := range viewer.Others() {
		if m.Key == self(other).Key {
			return u, true
		}
	}
	return unit{}, false
}

func sees(viewer, other *player) bool {
	_, ok := drawn(viewer, other)
	return ok
}

func names(p *player) (all []string) {
	for m := range p.Players() {
		all = append(all, m.Name)
	}
	return all
}

// record keeps a player's events of some kinds from now on.
func record(p *player, kinds ...match.EventKind) *[]match.Event {
	events := new([]match.Event)
	p.OnEvent = func(ev match.Event) {
		if slices.Contains(kinds, ev.Kind) {
			*events = append(*events, ev)
		}
	}
	return events
}

// watch calls f after each step of the rig for a while.
func watch(r *rig, d time.Duration, f func()) { r.Until(d, func() bool { f(); return false }) }

// largestJump returns the most that value changes in one step of the rig, over a while.
func largestJump(r *rig, d time.Duration, value func() float64) (jump float64) {
	last := value()
	watch(r, d, func() {
		now := value()
		jump, last = max(jump, math.Abs(now-last)), now
	})
	return jump
}
