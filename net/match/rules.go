package match

import (
	"net/netip"
	"reflect"

	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/predict"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// serverRules are a game's Rules as the Server uses them: without their type
// parameters, and with every function set, except where nil has a meaning.
type serverRules struct {
	start, update, publish, merged, closed func()

	admit    func(*JoinRequest) error
	joined   func(p *Player, isNew bool)
	left     func(*Player, session.Reason)
	message  func(*Player, wire.Message)
	describe func(*discover.Info)

	admin        func(*AdminRequest)
	adminRefused func(netip.Addr)

	// spawn makes a player's entity, and saveState encodes it for a later spawn.
	spawn     func(*Player) replica.ID
	saveState func(replica.ID) []byte
	newQueue  func() commandQueue
	// autopilot runs one command for a player who sends none.
	autopilot func(*Player)
	// minSnapshot is the bytes that hold a player's own entity.
	minSnapshot int
	projectiles []ProjectileType

	sightRange float64
	visible    func(*Player, replica.ID) bool // nil if everything in range is

	save, savePrivate func() []byte
	restore           func(saved, private []byte) error // nil if the match cannot migrate
	rebuildsEntities  bool
}

// typedRules is the part of a server that knows the game's types.
type typedRules[P comparable, C any] struct {
	server *Server
	game   *Game[P, C]
	rules  Rules[P, C]

	// These are kept here so that using them does not allocate.
	codec    wire.Codec
	input    input[C]
	timed    []timedCommand[C]
	launcher launcher
}

func (g *Game[P, C]) serverRules(s *Server) serverRules {
	t := &typedRules[P, C]{server: s, game: g, input: input[C]{layout: g.Command, aims: g.Aims}}
	if g.Rules != nil {
		t.rules = g.Rules(s)
	}
	r := &t.rules
	nothing, noBytes := func() {}, func() []byte { return nil }
	made := serverRules{
		start: or(r.Start, nothing), update: or(r.Update, nothing),
		publish: or(r.Publish, nothing), merged: or(r.Merged, nothing),
		closed:       or(r.Closed, nothing),
		admit:        or(r.Admit, func(*JoinRequest) error { return nil }),
		left:         or(r.Left, func(*Player, session.Reason) {}),
		message:      or(r.Message, func(*Player, wire.Message) {}),
		describe:     or(r.Describe, func(*discover.Info) {}),
		admin:        or(r.Admin, func(r *AdminRequest) { r.Answer(nil) }),
		adminRefused: or(r.AdminRefused, func(netip.Addr) {}),
		joined: func(p *Player, isNew bool) {
			if isNew && r.Joined != nil {
				r.Joined(p)
			}
		},
		spawn: t.spawn, saveState: t.saveState, autopilot: t.autopilot,
		newQueue: func() commandQueue {
			return &typedQueue[P, C]{rules: t, queue: predict.Queue[timedCommand[C]]{Period: s.rate.period()}}
		},
		minSnapshot: min(g.Player.Size()*3/2+minSnapshot, maxSnapshot), projectiles: g.Projectiles,
		sightRange: r.SightRange, visible: r.Visible,
		save: or(r.Save, noBytes), savePrivate: or(r.SavePrivate, noBytes),
		restore: r.Restore, rebuildsEntities: r.RebuildsEntities,
	}
	if g.Step == nil && r.Run == nil {
		panic("match: Game.Step is nil: give the function that runs one command")
	}
	if (r.Save == nil) != (r.Restore == nil) {
		panic("match: the Rules have only one of Save and Restore: give both, or neither")
	}
	return made
}

// or is cmp.Or for functions: it returns f, or the fallback if f is nil.
func or[F any](f, fallback F) F {
	if reflect.ValueOf(f).IsNil() {
		return fallback
	}
	return f
}

func (t *typedRules[P, C]) spawn(p *Player) replica.ID {
	var state P
	earlier := one[P]{wire: t.game.Player.WireRun}
	if wire.Unmarshal(p.left, &earlier) == nil && len(earlier.values) == 1 {
		state = earlier.values[0]
	} else if t.rules.Spawn != nil {
		state = t.rules.Spawn(p)
	}
	return t.game.Player.Add(t.server.World(), state)
}

func (t *typedRules[P, C]) saveState(id replica.ID) []byte {
	state, ok := t.game.Player.Get(t.server.World(), id)
	if !ok || t.rules.RebuildsEntities {
		return nil
	}
	b, _ := wire.Marshal(&one[P]{t.game.Player.WireRun, []P{state}}) // a layout brings every value within its limits
	return b
}

func (t *typedRules[P, C]) autopilot(p *Player) {
	if t.rules.Autopilot != nil {
		t.run(p, t.server.clock.gameTick, 0, t.rules.Autopilot(p))
	}
}

// run carries out one command.
func (t *typedRules[P, C]) run(p *Player, number int64, seq predict.Seq, cmd C) {
	world := t.server.World()
	t.launcher = launcher{types: t.game.Projectiles, world: world, owner: p, command: seq}
	tick := Tick{Number: number, Rate: int(t.server.rate), launcher: &t.launcher}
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
