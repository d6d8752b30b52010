package client

import (
	"errors"
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/predict"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
)

const (
	// smoothUpTo is the largest correction, in units, that is eased in; a
	// larger one would drag the view through walls.
	smoothUpTo = 128
	// easing is what is left of an eased offset after each tick.
	easing = 0.82
)

var schema = entities.Schema()

// game is the state of one match, from the Start on.
type game struct {
	arena     *arena.Arena
	mirror    *replica.Mirror
	predictor *predict.Predictor[entities.Player, entities.Command]
	pacer     *predict.Pacer
	clock     *predict.Clock
	packer    entities.Packer

	// self and match are as the server last sent them.
	self  entities.Self
	match entities.Match
	// missiles are the player's own.
	missiles []*replica.Entity
	// events are those of the predictor's latest step.
	events sim.Events
	// The eye is drawn between before and the predicted position, plus an
	// offset that eases out corrections and stairs.
	before, offset geom.Vec
	// seen is the moment that was last drawn, or NaN if none was.
	seen   float64
	killer int
	diedAt int64

	own    ownEffects
	others others

	// These are kept here so that using them does not allocate.
	input   proto.Input
	missile entities.Missile
}

func newGame(a *arena.Arena, tick int64) *game {
	g := &game{
		arena: a, mirror: replica.NewMirror(schema, tick),
		pacer: predict.NewPacer(sim.Period), clock: predict.NewClock(sim.Period),
		seen: math.NaN(), killer: sim.Nobody,
	}
	g.others.surveyed = neverSurveyed
	g.predictor = predict.New(func(p entities.Player, cmd entities.Command) entities.Player {
		g.events = sim.Step(a, &p, cmd)
		return p
	})
	return g
}

// runTicks makes, predicts and sends the commands that are due.
func (c *Client) runTicks() {
	g := c.game
	due := g.pacer.Due(c.now)
	if due == 0 {
		return
	}
	for range due {
		c.tick()
	}
	// Those in the server's queue have arrived and need no repeating.
	first, pending := g.predictor.Pending(math.MaxInt)
	arrived := int(int16(g.self.Command + uint16(max(g.self.Backlog, 0)) + 1 - uint16(first)))
	g.input = proto.Input{Stamp: c.setup.Epoch.Stamp(), Ack: g.mirror.Ack()}
	g.input.First, g.input.Commands = g.predictor.Pending(min(max(len(pending)-arrived, 1), proto.MaxCommands))
	// An input that cannot be queued is a lost one, and the next repeats it.
	_ = c.link.Send(session.Unreliable, &g.input)
}

func (c *Client) tick() {
	g := c.game
	was := g.predictor.State()
	var cmd entities.Command
	switch {
	case c.stage != Playing:
	case c.options.Pilot != nil:
		cmd = c.options.Pilot(c)
	default:
		cmd = c.hands.command(c.now, &was)
	}
	cmd = sanitise(cmd, &was)
	seen := g.seen
	if math.IsNaN(seen) {
		seen = float64(g.mirror.Tick())
	}
	cmd.Seen = uint16(int64(math.Round(seen*entities.SeenSteps))) % entities.SeenWrap

	p := g.predictor.Apply(cmd)
	from, to := sim.Position(&was), sim.Position(&p)
	g.before, g.offset = from, g.offset.Scale(easing)
	if g.events.Teleported {
		g.before, g.offset = to, geom.Vec{}
	} else if rise := to.Z - from.Z; was.OnGround && p.OnGround && math.Abs(rise) > to.Sub(from).Flat().Len() {
		g.before.Z, g.offset.Z = to.Z, min(max(g.offset.Z-rise, -2*sim.StepHeight), 2*sim.StepHeight)
	}
	c.predictEffects(&was, &p)
}

// sanitise keeps a command to what fits the wire and to what the player is
// known to have. Otherwise a pickup that the client has not yet heard of would
// make the server do what was not predicted.
func sanitise(cmd entities.Command, p *entities.Player) entities.Command {
	cmd.Pitch = min(max(cmd.Pitch, -entities.MaxPitch), entities.MaxPitch)
	if !p.Owns(cmd.Weapon) {
		cmd.Weapon = p.Weapon
	}
	cmd.Fire = cmd.Fire && (p.Status != entities.Alive || p.CanFire(cmd.Weapon))
	return cmd
}

func (c *Client) readSnapshot(data []byte) error {
	g := c.game
	if err := g.mirror.Read(data); errors.Is(err, replica.ErrStale) {
		return nil
	} else if err != nil {
		return err
	}
	c.meter.snapshots++
	g.clock.Observe(c.now, g.mirror.Tick())

	self, match := g.self, g.match
	g.readOwnState(c.roster.me)
	if g.self.Life == 0 && c.stage != Playing {
		return nil
	}
	g.pacer.Steer(int(g.self.Backlog))
	c.reconcile()
	if c.stage == Playing {
		c.confirmedEffects(&self, &match)
	} else {
		c.stage, c.interruption = Playing, ""
		c.survey()
	}
	return nil
}

// readOwnState refreshes self, with its rockets, and match.
func (g *game) readOwnState(me int) {
	for _, e := range g.mirror.Updated() {
		switch state, _ := e.Latest(); e.Kind() {
		case entities.SelfKind:
			g.packer.Unpack(state, &g.self)
		case entities.MatchKind:
			g.packer.Unpack(state, &g.match)
			g.match.Phase = min(g.match.Phase, entities.Over)
		case entities.MissileKind:
			if entities.OwnerOf(state) == me && !slices.Contains(g.missiles, e) {
				g.missiles = append(g.missiles, e)
			}
		}
	}
	g.missiles = slices.DeleteFunc(g.missiles, func(e *replica.Entity) bool {
		state, _ := e.Latest()
		return !e.Present() || e.Kind() != entities.MissileKind || entities.OwnerOf(state) != me
	})
	var flights [entities.MaxRockets]entities.Flight
	for _, e := range g.missiles {
		state, _ := e.Latest()
		g.packer.Unpack(state, &g.missile)
		if i := g.missile.Index; i < entities.MaxRockets && g.missile.Fired > flights[i].Fired {
			m := &g.missile
			flights[i] = sim.NewFlight(sim.Shot{Weapon: entities.Rocket, Eye: sim.Unfix(m.From, entities.PosScale), Yaw: m.Yaw, Pitch: m.Pitch}, m.Fired)
		}
	}
	g.self.Rockets = flights
}

// reconcile checks the prediction against the server. It counts as a correction
// when the player, within one life, turns out to be somewhere else.
func (c *Client) reconcile() {
	g := c.game
	was := g.predictor.State()
	if !g.predictor.Reconcile(predict.Seq(g.self.Command), g.self.Player) {
		return
	}
	p := g.predictor.State()
	miss := sim.Position(&p).Sub(sim.Position(&was))
	if p.Life == was.Life && p.Pos != was.Pos {
		c.meter.corrections++
	}
	if miss.Len() < smoothUpTo {
		g.before, g.offset = g.before.Add(miss), g.offset.Sub(miss)
	} else {
		g.before, g.offset = sim.Position(&p), geom.Vec{}
	}
}

// Self returns the player as predicted. It is the zero Player outside a match.
func (c *Client) Self() entities.Player {
	if c.game == nil {
		return entities.Player{}
	}
	return c.game.predictor.State()
}
