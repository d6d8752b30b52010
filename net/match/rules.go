package match

import (
	"errors"
	"net/netip"
	"reflect"

	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/internal/predict"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
	"github.com/lanfall-game/lanfall/net/workers"
)

// serverRules are a game's Rules as the Server uses them: without their type
// parameters, and with every function set, except where nil has a meaning.
type serverRules struct {
	start, update, publish, filter, closed func()
	simulate                               func(Tick)

	admit                     func(*JoinRequest) error
	joined, dropped, returned func(*Player)
	left                      func(*Player, session.Reason)
	message                   func(*Player, wire.Message)
	describe                  func(*discover.Info)

	admin        func(*AdminRequest)
	adminRefused func(netip.Addr)

	// The functions from spawn to autopilot are only for a game that hasAvatars.
	hasAvatars, lastingPlayers bool
	// spawn makes a player's entity. saveState encodes it for a later spawn, and loadState adds it to a World again.
	spawn     func(*Player) replica.ID
	saveState func(w *replica.World, id replica.ID) []byte
	loadState func(w *replica.World, state []byte) replica.ID
	newQueue  func() commandQueue
	// autopilot runs one command for a player who sends none.
	autopilot func(*Player)
	// minSnapshot is the bytes that hold a player's own entity.
	minSnapshot int
	projectiles []ProjectileType
	predicted   map[replica.Kind]selection

	save, savePrivate              func() []byte
	restore                        func(saved, private []byte) error // nil if the match cannot migrate
	rebuildsEntities, trustsGuests bool
}

// typedRules is the part of a server that knows the game's types.
type typedRules[P comparable, C any] struct {
	server *Server
	game   *Game[P, C]
	rules  Rules[P, C]

	decoders [workers.Max]inputDecoder[C]
}

// openRules asks the game for a server's Rules, and sets them.
func (g *Game[P, C]) openRules(s *Server) error {
	t := &typedRules[P, C]{server: s, game: g}
	for i := range t.decoders {
		t.decoders[i].input = input[C]{layout: g.Command, aims: g.Aims}
	}
	if g.Rules != nil {
		t.rules = g.Rules(s)
	}
	r := &t.rules
	nothing, noBytes, ignore := func() {}, func() []byte { return nil }, func(*Player) {}
	s.rules = serverRules{
		start: or(r.Start, nothing), update: or(r.Update, nothing), publish: or(r.Publish, nothing), closed: or(r.Closed, nothing),
		filter:   or(r.Filter, RangeFilter(s, r.SightRange, r.Visible)),
		simulate: g.simulate,

		admit:  or(r.Admit, func(*JoinRequest) error { return nil }),
		joined: or(r.Joined, ignore), dropped: or(r.Dropped, ignore), returned: or(r.Returned, ignore),
		left:         or(r.Left, func(*Player, session.Reason) {}),
		message:      or(r.Message, func(*Player, wire.Message) {}),
		describe:     or(r.Describe, func(*discover.Info) {}),
		admin:        or(r.Admin, func(r *AdminRequest) { r.Answer(nil) }),
		adminRefused: or(r.AdminRefused, func(netip.Addr) {}),

		hasAvatars: g.hasAvatars(), spawn: t.spawn, saveState: t.saveState, loadState: t.loadState, autopilot: t.autopilot,
		newQueue: func() commandQueue {
			return &typedQueue[P, C]{rules: t, queue: predict.Queue[timedCommand[C]]{Period: s.rate.period()}}
		},
		minSnapshot: minSnapshot, projectiles: g.Projectiles, predicted: g.predictedKinds().byKind,

		save: or(r.Save, noBytes), savePrivate: or(r.SavePrivate, noBytes), restore: r.Restore,
		rebuildsEntities: r.RebuildsEntities, trustsGuests: r.TrustsGuests,
	}
	if g.hasAvatars() {
		s.rules.minSnapshot = min(g.Player.Size()*3/2+minSnapshot, packetSize)
		s.rules.lastingPlayers = g.Player.Lasting()
	}
	if r.Run != nil {
		s.rules.simulate = func(Tick) {}
	}
	switch {
	case g.hasAvatars() && g.Step == nil && r.Run == nil:
		return errors.New("match: Game.Step is nil: give the function that runs one command")
	case (r.Save == nil) != (r.Restore == nil):
		return errors.New("match: the Rules have only one of Save and Restore: give both, or neither")
	case r.Filter != nil && (r.SightRange != 0 || r.Visible != nil):
		return errors.New("match: the Rules have a Filter, which replaces SightRange and Visible: call RangeFilter from it instead")
	case r.Open != nil:
		return r.Open()
	}
	return nil
}

// or is cmp.Or for functions: it returns f, or the fallback if f is nil.
func or[F any](f, fallback F) F {
	if reflect.ValueOf(f).IsNil() {
		return fallback
	}
	return f
}

// simulate is what both sides run once a tick, after the commands.
func (g *Game[P, C]) simulate(t Tick) {
	for _, kind := range g.Projectiles {
		kind.Move(t)
	}
	if g.Simulate != nil {
		g.Simulate(t, t.World)
	}
}

func (t *typedRules[P, C]) spawn(p *Player) replica.ID {
	if id := t.loadState(t.server.World(), p.left); id != 0 {
		return id
	}
	var state P
	if t.rules.Spawn != nil {
		state = t.rules.Spawn(p)
	}
	return t.game.Player.Add(t.server.World(), state)
}

func (t *typedRules[P, C]) loadState(w *replica.World, state []byte) replica.ID {
	earlier := one[P]{wire: t.game.Player.WireRun}
	if len(state) == 0 || wire.Unmarshal(state, &earlier) != nil || len(earlier.values) != 1 {
		return 0
	}
	return t.game.Player.Add(w, earlier.values[0])
}

func (t *typedRules[P, C]) saveState(w *replica.World, id replica.ID) []byte {
	if !t.game.hasAvatars() || t.rules.RebuildsEntities {
		return nil
	}
	state, ok := t.game.Player.Get(w, id)
	if !ok {
		return nil
	}
	b, _ := wire.Marshal(&one[P]{t.game.Player.WireRun, []P{state}}) // a layout brings every value within its limits
	return b
}

func (t *typedRules[P, C]) autopilot(p *Player) {
	if t.rules.Autopilot != nil {
		t.run(p, t.server.clock.gameTick, t.rules.Autopilot(p))
	}
}

// run carries out one command.
func (t *typedRules[P, C]) run(p *Player, number int64, cmd C) {
	world := t.server.World()
	tick := t.server.tick(number)
	tick.Player = p.ID
	if t.rules.Run != nil {
		t.rules.Run(p, tick, cmd)
	} else if state, ok := t.game.Player.Get(world, p.Entity); ok {
		t.game.Player.Set(world, p.Entity, t.game.Step(tick, state, cmd))
		if t.rules.Stepped != nil {
			after, _ := t.game.Player.Get(world, p.Entity)
			t.rules.Stepped(p, state, after)
		}
	}
}
