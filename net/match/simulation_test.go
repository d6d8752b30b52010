package match_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/match/matchtest"
	"github.com/lanfall-game/lanfall/net/netsim"
)

var (
	seeds     = flag.Uint64("seeds", 60, "how many seeds the simulation plays")
	firstSeed = flag.Uint64("first-seed", 0, "the first of them")
)

// TestTheGuaranteesHoldThroughAnyFault plays a small game under matchtest.Chaos.
// The checks here and in the referee follow the table of guarantees in the manual.
func TestTheGuaranteesHoldThroughAnyFault(t *testing.T) {
	count := *seeds
	if testing.Short() {
		count = 5
	}
	// These have each found a rare fault.
	all := []uint64{1713, 2378, 2733, 2848, 4671, 5694, 6198, 7072, 8544}
	for i := range count {
		all = append(all, *firstSeed+i)
	}
	for _, seed := range all {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			simulate(t, seed)
		})
	}
}

type simulation struct {
	*rig
	t      *testing.T
	chaos  *matchtest.Chaos
	random *rand.Rand

	actors   []*actor
	referees []*referee
	rounds   int

	handled     map[move]bool
	hasLeft     map[string]bool
	announcedAt map[[2]int]time.Time
	// committed is the latest history that a server was told is final.
	committed *history
	// calmSince is when everybody began to play on one host, or zero.
	calmSince time.Time
	// Until excusedUntil, a loss of machines may have taken every copy of a commit with it.
	excusedUntil time.Time
	// quiet stops the players' moves, so that the last ones can arrive.
	quiet bool
}

// An actor is a player who checks the guarantees that a client can see.
type actor struct {
	*player
	index  int
	gone   bool
	played bool

	moves int
	// owed holds the moves that the match must include, unless the player is told otherwise.
	owed  map[move]bool
	calls map[move]*match.Pending[move]
	heard map[int]int
	// flickers counts how often one has been added in this round.
	flickers int
	// news holds this Update's announcements.
	news []*announcement
}

func (sim *simulation) check(holds bool, format string, args ...any) {
	if !holds {
		sim.t.Helper()
		sim.t.Fatalf(format+"\n%s", append(args, strings.Join(sim.chaos.Log, "\n"))...)
	}
}

func (sim *simulation) note(format string, args ...any) { sim.chaos.Note(format, args...) }

func simulate(t *testing.T, seed uint64) {
	sim := &simulation{
		t: t, random: rand.New(rand.NewPCG(seed, 2)),
		handled: map[move]bool{}, hasLeft: map[string]bool{}, announcedAt: map[[2]int]time.Time{},
	}
	sim.rig = matchtest.New(sim.game())
	sim.Seed, sim.Step = seed, 25*ms
	sim.chaos = &matchtest.Chaos{
		Network: sim.Network, Players: sim.machines, Join: sim.join, Remove: sim.remove, Check: sim.afterStep,
		TogglePause: sim.onServer(func(r *referee) { r.SetPaused(!r.Paused()) }), NextRound: sim.onServer((*referee).nextRound),
	}
	sim.add(sim.Host())
	for range 1 + sim.random.IntN(7) {
		sim.join()
	}
	sim.check(sim.Settle(20*time.Second), "the match did not begin")
	sim.run(time.Second)

	sim.chaos.Throw(2 + sim.random.IntN(6))
	sim.mend()
	final := &sim.refereeOf(sim.Server()).history
	sim.check(sim.committed == nil || final.includes(sim.committed), "what was committed has been undone")
	for _, a := range sim.living() {
		a.checkMoves(sim, final)
	}
}

func (sim *simulation) run(d time.Duration) { watch(sim.rig, d, sim.afterStep) }

// mend waits until everybody plays on one host again, and all messages have arrived.
func (sim *simulation) mend() {
	sim.run(5 * time.Second)
	sim.quiet = true
	for _, a := range sim.living() {
		// Whoever was joining when the host went has never learnt where else to look.
		if !a.played {
			sim.remove(a.Machine, false)
		}
	}
	sim.run(2 * time.Second)
	united := sim.Until(20*time.Second, func() bool {
		sim.afterStep()
		return !sim.calmSince.IsZero() && sim.Now.Sub(sim.calmSince) > 3*time.Second
	})
	for _, a := range sim.living() {
		sim.check(united, "the match did not survive: player %d is %v", a.index, a.Stage())
	}
}

func (sim *simulation) living() []*actor {
	return slices.DeleteFunc(slices.Clone(sim.actors), func(a *actor) bool { return a.gone })
}

func (sim *simulation) machines() (all []*matchtest.Machine) {
	for _, a := range sim.living() {
		if a.played {
			all = append(all, a.Machine)
		}
	}
	return all
}

func (sim *simulation) refereeOf(s *match.Server) *referee {
	return sim.referees[slices.IndexFunc(sim.referees, func(r *referee) bool { return r.Server == s })]
}

func (sim *simulation) actorOn(m *matchtest.Machine) *actor {
	return sim.actors[slices.IndexFunc(sim.actors, func(a *actor) bool { return a.Machine == m })]
}

func (sim *simulation) onServer(act func(*referee)) func(*matchtest.Machine) {
	return func(m *matchtest.Machine) {
		if s := sim.actorOn(m).Server(); s != nil {
			s.Do(func() { act(sim.refereeOf(s)) })
		}
	}
}

func (sim *simulation) join() {
	lag, loss := time.Duration(sim.random.IntN(100))*ms, sim.random.Float64()/20
	sim.add(sim.Join(netsim.Link{Lag: lag, Jitter: lag / 5, Loss: loss, Duplicate: 0.01, Reorder: 0.01}))
}

func (sim *simulation) add(p *player) {
	a := &actor{player: p, index: len(sim.actors), owed: map[move]bool{}, calls: map[move]*match.Pending[move]{}, heard: map[int]int{}}
	sim.note("player %d is at %s", a.index, p.Address())
	p.OnEvent = func(ev match.Event) { a.handle(sim, ev) }
	sim.actors = append(sim.actors, a)
}

func (sim *simulation) remove(m *matchtest.Machine, crash bool) {
	a := sim.actorOn(m)
	// A commit is safe in a quorum of the machines. That is no help against losing one of them while others are out of reach.
	if sim.calmSince.IsZero() || sim.Now.Sub(sim.calmSince) < 2*time.Second {
		sim.committed, sim.excusedUntil = nil, sim.Now.Add(time.Hour)
	}
	if !crash {
		sim.onServer((*referee).deferWork)(m)
		sim.hasLeft[fmt.Sprint("Player ", a.index)] = true
		_ = a.Close() // a socket in memory always closes
	}
	a.gone, a.Stalled, sim.calmSince = true, true, time.Time{}
	sim.Remove(m)
}

func (sim *simulation) commit(decided *history) {
	if sim.Now.Before(sim.excusedUntil) {
		return
	}
	if earlier := sim.committed; earlier == nil || decided.includes(earlier) {
		sim.committed = decided
	} else {
		sim.check(earlier.includes(decided), "the hosts %v and %v have both committed their play", earlier.Hosts, decided.Hosts)
	}
}

func (sim *simulation) afterStep() {
	hosts, calm := 0, true
	for _, a := range sim.living() {
		a.afterStep(sim)
		if a.Server() != nil {
			hosts++
		}
		calm = calm && (a.gone || !a.Stalled && a.Stage() == match.Playing && a.Stats().Silence < 600*ms)
	}
	if !calm || hosts != 1 {
		sim.calmSince = time.Time{}
	} else if sim.calmSince.IsZero() {
		sim.calmSince = sim.Now
	} else if sim.Now.Sub(sim.calmSince) > 2*time.Second {
		sim.excusedUntil = time.Time{}
	}
}

func (a *actor) handle(sim *simulation, ev match.Event) {
	switch ev.Kind {
	case match.Lost:
		sim.note("player %d has lost the host: %v", a.index, ev.Reason)
	case match.Promoted:
		sim.note("player %d is host number %d (%v)", a.index, sim.refereeOf(a.Server()).index, ev.Err)
		a.checkPromotion(sim, ev.Err)
	case match.RoundBegan:
		a.flickers = 0
	case match.Added:
		if flickers.Is(ev.Entity) {
			a.flickers++
			sim.check(a.flickers == 1, "an entity at the edge of sight blinks for player %d", a.index)
		}
		sim.check(!hands.Is(ev.Entity) || a.Stage() != match.Playing || hands.Latest(ev.Entity).Owner == self(a.player).Key, "player %d was sent another's hand", a.index)
	case match.Removed:
		sim.check(!tokens.Is(ev.Entity) || !ev.Entity.Hidden() && tokens.Latest(ev.Entity).Dying, "player %d did not see a token's last state", a.index)
	case match.Undelivered:
		a.forgive(ev)
	case match.Message:
		m := ev.Message.(*announcement)
		last := a.heard[m.Server]
		sim.check(m.Number > last, "player %d got message %d of host %d after %d", a.index, m.Number, m.Server, last)
		sim.check(last == 0 || m.Number == last+1, "player %d missed the messages %d to %d of host %d", a.index, last+1, m.Number-1, m.Server)
		a.heard[m.Server], a.news = m.Number, append(a.news, m)
	}
}

func (a *actor) forgive(ev match.Event) {
	switch m := ev.Message.(type) {
	case *move:
		delete(a.owed, *m)
	case *moveCall:
		delete(a.owed, m.move)
	default:
		clear(a.owed)
	}
}

func (a *actor) checkPromotion(sim *simulation, err error) {
	s := a.Server()
	whole := s.Origin() == match.TakenOver
	sim.check(whole == (err == nil) && (whole || errors.Is(err, match.ErrIncomplete)), "player %d could not go on with the match: %v", a.index, err)
	parent := sim.refereeOf(s).Hosts
	oldHost := sim.referees[parent[len(parent)-2]]
	hasCompany := slices.ContainsFunc(sim.actors, func(other *actor) bool { return other != a && other.Side == a.Side && !other.gone })
	select {
	case <-oldHost.Done():
	default:
		// The other guest's message may have been under way when the network split.
		sim.check(!whole || hasCompany || sim.chaos.SinceFault() < 500*ms, "player %d has opened the hidden state alone", a.index)
	}
}

func (a *actor) afterStep(sim *simulation) {
	if a.Stage() == match.Ended {
		sim.check(!a.played, "the match has ended for player %d: %v", a.index, a.Err())
		a.gone = true
		return
	}
	a.played = a.played || a.Stage() == match.Playing
	for _, m := range a.news {
		fresh := sim.Now.Sub(sim.announcedAt[[2]int{m.Server, m.Number}]) < tokenLife-time.Second
		if a.Stage() == match.Playing && m.Round == a.Round().ID && fresh {
			found := false
			for e := range tokens.Drawn(a.View()) {
				found = found || e.ID() == m.Token
			}
			sim.check(found, "a message came to player %d before its entity", a.index)
		}
	}
	a.news = nil
	if a.Stalled {
		return
	}
	if sim.random.IntN(40) == 0 && len(sim.hasLeft) == 0 {
		sim.check(!bytes.Contains(a.Holds(), []byte(theSecret)), "player %d can read the hidden state", a.index)
	}
	for m, call := range a.calls {
		if reply, err := call.Result(); call.Done() {
			sim.check(err != nil || reply == m, "a call got another's reply")
			if delete(a.calls, m); errors.Is(err, match.ErrUndelivered) {
				delete(a.owed, m)
			}
		}
	}
	if sim.quiet || sim.random.IntN(20) != 0 {
		return
	}
	a.moves++
	if m := (move{a.index, a.moves}); sim.random.IntN(4) == 0 {
		a.calls[m], a.owed[m] = makeMove.Start(a.Client, moveCall{m}), true
	} else if a.Send(&m) == nil {
		a.owed[m] = true
	}
}

// checkMoves compares what the player has sent with the history that counts.
func (a *actor) checkMoves(sim *simulation, final *history) {
	sim.check(len(a.calls) == 0, "a call of player %d never ended", a.index)
	last := 0
	for _, m := range final.Moves {
		if m.Player == a.index {
			sim.check(m.Number > last, "%v ran twice, or out of order", m)
			last = m.Number
			delete(a.owed, m)
		}
	}
	for m := range a.owed {
		sim.check(false, "%v was lost in silence", m)
	}
}
