package lab_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/netsim"
)

// obstacleCourse has stairs, a ramp, a pad, a teleporter and things to pick up.
func obstacleCourse() *testmap.Map {
	return testmap.Room(testmap.Box(-400, -400, 0, 400, 400, 600)).Spawn(0, 0, 0).
		Stairs(testmap.Box(100, -400, 0, 400, -200, 96), 6).Ramp(testmap.Box(100, 200, 0, 400, 400, 96)).
		Pad(testmap.Box(-400, -400, 0, -250, -250, 16), geom.V(380, -300, 96)).
		Teleporter(testmap.Box(-400, 250, 0, -250, 400, 100), geom.V(0, 0, 0), 90).
		Put("weapon_rocketlauncher", geom.V(100, 0, 0)).Put("weapon_supershotgun", geom.V(-100, 0, 0)).Put("item_health", geom.V(0, 100, 0))
}

// flail plays wildly: it runs, turns, jumps, switches and fires, also at its feet.
func flail(l *lab.Lab, p *lab.Participant, d time.Duration) map[scene.EffectKind]int {
	chance, effects := rand.New(rand.NewPCG(3, 4)), map[scene.EffectKind]int{}
	for range d / (300 * time.Millisecond) {
		for kind, n := range hold(l, p, 300*time.Millisecond, client.Controls{
			Forward: 1, Side: float64(chance.IntN(3) - 1), Jump: chance.IntN(4) == 0, Fire: chance.IntN(2) == 0,
			Turn: chance.NormFloat64() / 20, Tilt: chance.NormFloat64() / 30, Select: chance.IntN(12),
		}) {
			effects[kind] += n
		}
	}
	return effects
}

func TestLonePlayerNeedsNoCorrection(t *testing.T) {
	for name, link := range map[string]netsim.Link{"memory": perfect, "150 ms and 10% loss": poor} {
		t.Run(name, func(t *testing.T) {
			l := start(obstacleCourse().Arena(), nil)
			p := join(t, l, "Alone", link)
			effects := flail(l, p, 3*time.Minute)
			assert.Zero(t, p.Totals().Corrections)
			for _, kind := range []scene.EffectKind{scene.Jump, scene.JumpPad, scene.Teleport, scene.Switch, scene.Fire, scene.Explosion, scene.Hurt, scene.Take} {
				assert.Positive(t, effects[kind], "the script never caused effect %d", kind)
			}
		})
	}
}

func TestRocketJumpIsPredicted(t *testing.T) {
	l := start(hall().Arena(), armed)
	p := join(t, l, "Jumper", netsim.Link{Lag: 200 * time.Millisecond})
	hold(l, p, time.Second, client.Controls{Select: int(entities.Rocket) + 1, Tilt: -1})

	effects := hold(l, p, 100*time.Millisecond, client.Controls{Fire: true, Jump: true})
	self := p.Self()
	assert.Equal(t, 1, effects[scene.Explosion], "before the server can have answered")
	assert.Greater(t, sim.Velocity(&self).Z, 2.0*sim.JumpSpeed)

	effects = hold(l, p, 3*time.Second, client.Controls{})
	assert.Zero(t, effects[scene.Explosion])
	assert.Zero(t, p.Totals().Corrections)
}

func TestEffectsPlayOnceThoughTicksAreReplayed(t *testing.T) {
	l := start(hall().Arena(), armed)
	p := join(t, l, "Victim", poor)
	// Being shot at makes the prediction wrong again and again.
	joinPilot(t, l, perfect, func(c *client.Client) entities.Command {
		self, victim := c.Self(), p.Self()
		yaw, pitch := geom.Aim(sim.Position(&victim).Sub(sim.Eye(&self)))
		return entities.Command{Yaw: yaw - self.Turn, Pitch: pitch, Fire: victim.Health > 60 && self.Age%40 == 0}
	})
	hold(l, p, time.Second, client.Controls{Select: int(entities.Rocket) + 1, Tilt: 1})
	ammo := p.Self().Ammo[entities.Rocket]

	own := map[scene.EffectKind]int{}
	l.Frames(6*time.Second, 60, func() {
		p.Control(p.Now, client.Controls{Fire: own[scene.Fire] < 5})
		for _, effect := range p.Frame(p.Now).Scene.Effects {
			if effect.Own {
				own[effect.Kind]++
			}
		}
	})
	require.Positive(t, p.Totals().Corrections)
	assert.EqualValues(t, 5, ammo-p.Self().Ammo[entities.Rocket])
	assert.Equal(t, 5, own[scene.Fire])
	assert.Equal(t, 5, own[scene.Explosion])
}

func TestCorrectionsAreEasedIn(t *testing.T) {
	l := start(hall().Arena(), armed)
	p := join(t, l, "Victim", netsim.Link{Lag: 200 * time.Millisecond})
	fire := false
	joinPilot(t, l, perfect, func(c *client.Client) entities.Command {
		self, victim := c.Self(), p.Self()
		yaw, pitch := geom.Aim(sim.Position(&victim).Up(-24).Sub(sim.Eye(&self)).Add(geom.V(0, 60, 0)))
		return entities.Command{Yaw: yaw - self.Turn, Pitch: pitch, Weapon: entities.Rocket, Fire: fire && self.Ammo[entities.Rocket] == sim.Specs[entities.Rocket].MaxAmmo}
	})
	l.Run(2*time.Second, nil)
	fire = true

	var eyeStep, bodyStep float64
	eye, body := p.Frame(p.Now).Scene.Camera.Pos, p.Self()
	l.Frames(2*time.Second, 60, func() {
		nextEye, nextBody := p.Frame(p.Now).Scene.Camera.Pos, p.Self()
		eyeStep, bodyStep = max(eyeStep, nextEye.Dist(eye)), max(bodyStep, sim.Position(&nextBody).Dist(sim.Position(&body)))
		eye, body = nextEye, nextBody
	})
	require.Greater(t, bodyStep, 30.0, "the blast should have moved the prediction by a round trip's worth")
	assert.Less(t, eyeStep, bodyStep/2.5)
}

func TestWithoutPredictionMovementWaitsForTheServer(t *testing.T) {
	for prediction, want := range map[bool]bool{true: true, false: false} {
		l := start(hall().Arena(), nil)
		p := join(t, l, "Walker", netsim.Link{Lag: 200 * time.Millisecond})
		p.Switches.Prediction = prediction
		from := p.Frame(p.Now).Scene.Camera.Pos
		effects := hold(l, p, 150*time.Millisecond, client.Controls{Forward: 1, Fire: true})
		assert.Equal(t, want, p.Frame(p.Now).Scene.Camera.Pos.Dist(from) > 1)
		assert.Equal(t, want, effects[scene.Fire] > 0)
		effects = hold(l, p, time.Second, client.Controls{})
		assert.Greater(t, p.Frame(p.Now).Scene.Camera.Pos.Dist(from), 1.0)
		assert.Equal(t, !want, effects[scene.Fire] > 0)
	}
}

// runner goes round a wide circle.
func runner(c *client.Client) entities.Command {
	return entities.Command{Forward: entities.FullMove, Yaw: uint16(c.Self().Age * 60)}
}

// steps returns the least and the most that the one other player moves from frame to frame.
func steps(l *lab.Lab, p *lab.Participant, d time.Duration) (least, most float64) {
	least = 1e9
	last := p.Frame(p.Now).Scene.Players[0].Pos
	for range d / (2 * l.Step) {
		l.Run(2*l.Step, nil)
		pos := p.Frame(p.Now).Scene.Players[0].Pos
		least, most, last = min(least, pos.Dist(last)), max(most, pos.Dist(last)), pos
	}
	return least, most
}

func TestOthersMoveSmoothlyAndTheDelayFollowsJitter(t *testing.T) {
	l := start(hall().Arena(), nil)
	p := join(t, l, "Watcher", netsim.Link{Lag: 100 * time.Millisecond})
	joinPilot(t, l, perfect, runner)
	hold(l, p, 3*time.Second, client.Controls{})
	calm := p.Frame(p.Now).Network.Interpolation
	assert.Less(t, calm, 35*time.Millisecond)

	p.Socket.SetLink(netsim.Link{Lag: 100 * time.Millisecond, Jitter: 60 * time.Millisecond, Loss: 0.05})
	hold(l, p, 5*time.Second, client.Controls{})
	assert.Greater(t, p.Frame(p.Now).Network.Interpolation, calm+10*time.Millisecond)
	const perFrame = sim.RunSpeed / 120.0
	least, most := steps(l, p, 5*time.Second)
	assert.Greater(t, least, perFrame*0.6)
	assert.Less(t, most, perFrame*1.4)

	p.Switches.Interpolation = false
	least, most = steps(l, p, time.Second)
	assert.Zero(t, least)
	assert.Greater(t, most, perFrame*1.8)
}

func TestDeadReckoningIsBounded(t *testing.T) {
	for reckoning, want := range map[bool]float64{true: sim.RunSpeed * 0.2, false: 0} {
		l := start(hall().Arena(), func(o *server.Options) { o.InterestManagement = false })
		p := join(t, l, "Watcher", perfect)
		joinPilot(t, l, perfect, runner)
		p.Switches.Extrapolation, p.Switches.Ghosts = reckoning, true
		p.Socket.SetLink(netsim.Link{Down: true})
		hold(l, p, 2*time.Second, client.Controls{})
		s := p.Frame(p.Now).Scene
		assert.InDelta(t, want, s.Players[0].Pos.Dist(s.Ghosts[1]), 4)
	}
}
