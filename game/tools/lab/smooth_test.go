package lab_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
)

// confirmed is the player as the server last reported it.
func confirmed(p *lab.Participant) entities.Player {
	p.Switches.Prediction = false
	defer func() { p.Switches.Prediction = true }()
	return p.Frame(p.Now).Me.Player
}

func TestClockDriftMissesNoInput(t *testing.T) {
	long(t)
	for _, speed := range []float64{1 - 500e-6, 1 + 500e-6} {
		l := start(hall().Arena(), nil)
		l.Step = l.Rate.Period() / 2
		p := join(t, l, "Drifter", perfect)
		p.Speed = speed
		l.Run(10*time.Second, nil)
		for range trim(2*time.Hour) / (10 * time.Second) {
			before := confirmed(p).Age
			l.Run(600*l.Rate.Period(), nil)
			require.EqualValues(t, 600, confirmed(p).Age-before, "the server ran a command in every tick")
			require.LessOrEqual(t, p.Self().Age-confirmed(p).Age, int32(4), "the queue stays short")
		}
		assert.Zero(t, p.Totals().Corrections)
	}
}

func TestWiFiThatHoldsAndBurstsLosesNoShot(t *testing.T) {
	l := start(hall().Arena(), armed)
	p := join(t, l, "Laptop", netsim.Link{Lag: 10 * time.Millisecond})
	calm, ammo := p.Self().Age-confirmed(p).Age, p.Self().Ammo[entities.Rapid]

	p.Socket.SetLink(netsim.Link{Lag: 10 * time.Millisecond, Hold: 200 * time.Millisecond, HoldEvery: 2 * time.Second})
	fired := hold(l, p, 15*time.Second, client.Controls{Fire: true, Forward: 1, Turn: 0.02})[scene.Fire]
	p.Socket.SetLink(netsim.Link{Lag: 10 * time.Millisecond})
	fired += hold(l, p, 4*time.Second, client.Controls{})[scene.Fire]

	assert.Equal(t, client.Playing, p.Stage())
	assert.Greater(t, fired, 130)
	assert.EqualValues(t, fired, ammo-confirmed(p).Ammo[entities.Rapid])
	assert.Zero(t, p.Totals().Corrections)
	assert.LessOrEqual(t, p.Self().Age-confirmed(p).Age, calm+1, "latency has recovered")
	assert.Less(t, p.Frame(p.Now).Network.Interpolation, 40*time.Millisecond)
}

func TestAStalledClientIsRightOnTheNextSnapshot(t *testing.T) {
	l := start(obstacleCourse().Spawn(0, -200, 0).Arena(), func(o *server.Options) { o.WarmUp = 3 * time.Second })
	p := join(t, l, "Sleeper", perfect)
	hold(l, p, time.Second/2, client.Controls{Forward: 1})
	before := p.Self()

	// The match starts meanwhile, which puts everybody at a spawn.
	p.Stalled = true
	l.Run(2*time.Second, nil)
	p.Stalled = false
	l.Run(l.Step, nil)
	woken := p.Self()
	require.NotEqual(t, before.Life, woken.Life)
	l.Run(2*time.Second, nil)
	assert.Equal(t, confirmed(p).Pos, woken.Pos)
}

func TestPlayIsTheSameAfterThirtyDays(t *testing.T) {
	play := func(firstTick int64) (entities.Player, map[scene.EffectKind]int, time.Duration) {
		opts := server.Options{Settings: lab.Settings(), Arena: obstacleCourse().Arena()}
		opts.TimeLimit = time.Hour
		l := lab.New(opts, match.Options{Driver: match.Driver{FirstTick: firstTick}})
		p := join(t, l, "Regular", poor)
		effects := flail(l, p, 30*time.Second)
		return p.Self(), effects, p.Frame(p.Now).Left
	}
	player, effects, left := play(0)
	// The last two cross where 16 and 32 bits of the tick wrap.
	for _, tick := range []int64{30 * 24 * 3600 * entities.TickRate, 1<<16 - 600, 1<<32 - 600} {
		latePlayer, lateEffects, lateLeft := play(tick)
		assert.Equal(t, player, latePlayer, tick)
		assert.Equal(t, effects, lateEffects, tick)
		assert.Equal(t, left, lateLeft, tick)
	}
}

func TestThePathIsTheSameAtAnyFrameRate(t *testing.T) {
	// The keys change every half second, when every one of these rates has a frame.
	script := []client.Controls{{Forward: 1}, {Forward: 1, Jump: true}, {Side: 1}, {Forward: -1, Side: -1}, {Jump: true}, {}, {}, {}}
	path := func(fps int) (points []entities.Fixed) {
		l := start(obstacleCourse().Arena(), nil)
		l.Step = time.Millisecond
		p := join(t, l, "Walker", perfect)
		for _, controls := range script {
			began := l.Now
			for frame := range fps / 2 {
				p.Control(p.Now, controls)
				p.Update(p.Now)
				p.Frame(p.Now)
				l.Run(began.Add(time.Duration(frame+1)*time.Second/time.Duration(fps)).Sub(l.Now), nil)
			}
			points = append(points, p.Self().Pos)
		}
		return points
	}
	want := path(60)
	require.NotEqual(t, want[0], want[3])
	for _, fps := range []int{30, 144, 1000} {
		assert.Equal(t, want, path(fps), fps)
	}
}

func TestCoarseTimersKeepTheTickRate(t *testing.T) {
	l := start(hall().Arena(), nil)
	l.Step = 15600 * time.Microsecond
	p := join(t, l, "Windows", perfect)
	l.Run(5*time.Second, nil)
	before := confirmed(p).Age
	l.Run(time.Minute, nil)
	assert.InDelta(t, 60*int(l.Rate), confirmed(p).Age-before, 5)
}

func TestABlockedWindowStopsThePlayerAndDropsNobody(t *testing.T) {
	l := start(hall().Arena(), nil)
	p := join(t, l, "Dragger", perfect)
	hold(l, p, 200*time.Millisecond, client.Controls{Forward: 1, Fire: true})
	l.Run(time.Second, nil)
	stopped := confirmed(p)
	l.Run(30*time.Second, nil)
	assert.Equal(t, client.Playing, p.Stage())
	assert.Equal(t, stopped.Pos, confirmed(p).Pos)
	assert.Equal(t, stopped.Ammo, confirmed(p).Ammo)
}

func TestPlayResumesAfterThreeSecondsWithoutALink(t *testing.T) {
	l := start(hall().Arena(), nil)
	p := join(t, l, "Roamer", perfect)
	p.Socket.SetLink(netsim.Link{Down: true})
	hold(l, p, 3*time.Second, client.Controls{Forward: 1})
	p.Socket.SetLink(perfect)
	hold(l, p, 4*time.Second, client.Controls{})
	assert.Equal(t, confirmed(p).Pos, p.Self().Pos)
	assert.Less(t, echo(t, l, p), 80*time.Millisecond)
}

func TestAPressOfOneFrameIsNotMissed(t *testing.T) {
	l := start(hall().Arena(), nil)
	p := join(t, l, "Quick", perfect)
	p.Frame(p.Now)
	p.Control(p.Now, client.Controls{Fire: true, Jump: true})
	effects := hold(l, p, time.Second, client.Controls{})
	assert.Equal(t, 1, effects[scene.Fire])
	assert.Equal(t, 1, effects[scene.Jump])
}
