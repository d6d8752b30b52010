package match_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// This file holds the server's side of the game that the simulation plays.

type (
	// A hand is for its owner alone, and a token is added, announced and removed.
	hand  struct{ Owner uint64 }
	token struct {
		Added int32
		Dying bool
	}
	// A move is a player's message or call. Its Number counts up.
	move     struct{ Player, Number int }
	moveCall struct{ move }
	// An announcement is a server's message. Its Number counts up.
	announcement struct {
		Server, Number int
		Round          uint64
		Token          replica.ID
	}
)

func (m *move) Wire(c *wire.Codec) {
	wire.Int(c, &m.Player)
	wire.Int(c, &m.Number)
}

func (m *announcement) Wire(c *wire.Codec) {
	wire.Int(c, &m.Server)
	wire.Int(c, &m.Number)
	wire.Bits(c, &m.Round, 64)
	wire.Bits(c, &m.Token, 32)
}

var (
	hands  = replica.Define(&schema, func(l *replica.Layout, h *hand) { l.Lasting(); l.Owner(&h.Owner) })
	tokens = replica.Define(&schema, func(l *replica.Layout, t *token) {
		replica.Bits(l, &t.Added, 32)
		l.Bool(&t.Dying)
	})
	// A flicker crosses the edge of sight six times a second.
	flickers = replica.Define(&schema, func(l *replica.Layout, s *shell) {
		l.Lasting()
		l.Position(replica.Float(l, &s.X, 1, 1000), replica.Float(l, &s.Y, 1, 1000))
	})
	makeMove = match.DefineCall[moveCall, move]()
)

const (
	theSecret = "the order of the deck"
	tokenLife = 5 * time.Second
)

// A history is what one line of hosts has decided.
type history struct {
	Hosts []int
	Moves []move
}

// includes reports whether a history has grown out of another.
func (h *history) includes(earlier *history) bool {
	return len(h.Moves) >= len(earlier.Moves) && slices.Equal(h.Moves[:len(earlier.Moves)], earlier.Moves) &&
		slices.Contains(h.Hosts, earlier.Hosts[len(earlier.Hosts)-1])
}

// A referee is the game on one server. It checks the guarantees that a server can see.
type referee struct {
	*match.Server
	sim   *simulation
	index int
	history
	announced int
	issued    map[replica.ID]bool
	// droppedAt holds every player who has joined, with the tick at which they were dropped, or -1.
	droppedAt map[uint64]int64
	deferred  int
}

func (sim *simulation) game() game {
	g := newGame(func(s *match.Server, r *rules) {
		ref := &referee{Server: s, sim: sim, index: len(sim.referees), issued: map[replica.ID]bool{}, droppedAt: map[uint64]int64{}}
		sim.referees = append(sim.referees, ref)
		*r = rules{
			Start: ref.start, Update: ref.update, Publish: ref.publish, SightRange: 100, Restore: ref.restore,
			Joined: ref.joined, Dropped: ref.dropped, Returned: ref.returned, Left: ref.left,
			Save:        func() []byte { b, _ := json.Marshal(ref.history); return b },
			SavePrivate: func() []byte { return []byte(theSecret) },
			Closed:      func() { sim.check(ref.deferred == 0, "Closed came before deferred work") },
		}
		match.Handle(s, func(_ *match.Player, m *move) {
			sim.check(!sim.handled[*m], "%v arrived twice", *m)
			sim.handled[*m] = true
			ref.Moves = append(ref.Moves, *m)
		})
		makeMove.Handle(s, func(_ *match.Player, m moveCall) (move, error) {
			ref.Moves = append(ref.Moves, m.move)
			return m.move, nil
		})
	})
	g.TickRate = 20
	g.Messages = func(types *session.Types) {
		makeMove.Register(types)
		session.Register[announcement](types)
	}
	return g
}

func (r *referee) start() {
	r.history = history{Hosts: []int{r.index}}
	flickers.Add(r.World(), shell{})
	r.nextRound()
}

// nextRound has new content every other time, which takes a while to fetch.
func (r *referee) nextRound() {
	r.sim.rounds++
	r.NewRound(nil, match.NewContent(bytes.Repeat([]byte{byte(r.sim.rounds / 2)}, 20_000)))
}

func (r *referee) restore(saved, private []byte) error {
	if err := json.Unmarshal(saved, &r.history); err != nil {
		return err
	}
	r.Hosts = append(r.Hosts, r.index)
	if r.Origin() != match.TakenOver {
		return nil
	}
	r.sim.check(string(private) == theSecret, "the private state is missing, and the game was not told")
	for p := range r.Players() {
		r.sim.check(r.handOf(p) != 0, "a hand is missing, and the game was not told")
	}
	return nil
}

func (r *referee) handOf(p *match.Player) replica.ID {
	for id, h := range hands.All(r.World()) {
		if h.Owner == p.Key {
			return id
		}
	}
	return 0
}

func (r *referee) joined(p *match.Player) {
	_, there := r.droppedAt[p.Key]
	r.sim.check(!there, "Joined came twice")
	r.droppedAt[p.Key] = -1
	if r.handOf(p) == 0 {
		hands.Add(r.World(), hand{p.Key})
	}
}

func (r *referee) dropped(p *match.Player) {
	r.sim.check(r.droppedAt[p.Key] == -1, "Dropped came out of turn")
	r.droppedAt[p.Key] = r.World().Tick()
}

func (r *referee) returned(p *match.Player) {
	r.sim.check(r.droppedAt[p.Key] >= 0, "Returned came without Dropped")
	r.droppedAt[p.Key] = -1
}

func (r *referee) left(p *match.Player, why session.Reason) {
	since, there := r.droppedAt[p.Key]
	r.sim.check(there, "Left came without Joined")
	if why.Code == session.TimedOut {
		r.sim.check(since >= 0 && r.World().Tick()-since >= 60*20, "a dropped player's place was not held")
	} else {
		r.sim.check(r.sim.hasLeft[p.Name], "%s counts as gone (%v), but has not left", p.Name, why)
	}
	delete(r.droppedAt, p.Key)
}

func (r *referee) publish() {
	for id := range flickers.All(r.World()) {
		flickers.Set(r.World(), id, shell{X: float64(99 + r.World().Tick()%3)})
	}
}

func (r *referee) update() {
	world, tick := r.World(), r.Tick()
	for id, t := range tokens.All(world) {
		if tick-int64(t.Added) > int64(tokenLife.Seconds()*20) {
			tokens.Set(world, id, token{t.Added, true})
			world.Remove(id)
		}
	}
	if tick%5 == 0 {
		id := tokens.Add(world, token{Added: int32(tick)})
		for _, earlier := range r.Hosts {
			r.sim.check(!r.sim.referees[earlier].issued[id], "the ID %x names a second entity", id)
		}
		r.issued[id] = true
		r.announced++
		r.sim.announcedAt[[2]int{r.index, r.announced}] = r.sim.Now
		_ = r.Broadcast(&announcement{r.index, r.announced, r.Round().ID, id}) // it always encodes
	}
	if tick%17 == 0 {
		decided := history{slices.Clone(r.Hosts), slices.Clone(r.Moves)}
		r.Commit(func() { r.sim.commit(&decided) })
	}
}

// deferWork leaves work that the server must do before it closes.
func (r *referee) deferWork() {
	r.deferred++
	r.Defer(func() { r.deferred-- })
}

func (m move) String() string { return fmt.Sprintf("move %d of player %d", m.Number, m.Player) }
