package lab_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/server/console"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/match/matchtest"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
)

var (
	seeds     = flag.Uint64("seeds", 16, "how many seeds the simulation plays")
	firstSeed = flag.Uint64("first-seed", 0, "the first of them")
)

// TestAnEveningHasOneHistoryThroughAnyFault plays short matches of Lanfall under
// matchtest.Chaos. The seed decides the mode, the people, their links and the faults.
func TestAnEveningHasOneHistoryThroughAnyFault(t *testing.T) {
	t.Parallel()
	count := *seeds
	if testing.Short() {
		count = 2
	}
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			simulate(t, seed)
		})
	}
}

type simulation struct {
	*lab.Lab
	t      *testing.T
	chaos  *matchtest.Chaos
	random *rand.Rand
	people []*person
	// saved holds the first copy of each result that any server announced or any player saved.
	saved map[results.ID]*results.Match
	// calmSince is when everybody began to play on one host, or zero.
	calmSince time.Time
	// mayHaveLost is set once a host has gone while others were out of reach. The next
	// host may then lack its last result, which the manual states as a limit.
	mayHaveLost bool
}

// A person is a player and their folder of results.
type person struct {
	*lab.Participant
	name   string
	folder map[results.ID]*results.Match
	played bool
	gone   bool
	// While the person hosts, unreachedSince holds since when each other person has been
	// out of reach. phase and tick are those of the match at the last step.
	unreachedSince map[*person]time.Time
	phase          entities.Phase
	tick           int64
}

func simulate(t *testing.T, seed uint64) {
	s := &simulation{t: t, random: rand.New(rand.NewPCG(seed, 2)), saved: map[results.ID]*results.Match{}}
	opts := server.Options{Settings: lab.Settings(), Arena: ring(), Seed: seed}
	modes := []entities.Mode{entities.Duel, entities.Deathmatch, entities.Duel, entities.TeamDeathmatch, entities.Duel, entities.Elimination}
	opts.Mode = modes[seed%uint64(len(modes))]
	// A match takes a few seconds, so that faults meet every phase.
	opts.Instagib = true
	opts.FragLimit, opts.TeamFragLimit, opts.DuelLimit, opts.RoundLimit = 2, 3, 2, 2
	opts.WarmUp, opts.EndPause = time.Second, time.Second
	opts.Bots = s.random.IntN(2)
	opts.Rotation = []string{"none"}
	s.Lab = lab.NewHosted(opts)
	s.Seed, s.Step = seed, s.Rate.Period()
	s.OnLog = func(n proto.LogEntry) {
		if n.Result != nil && n.Result.HasPeople() {
			s.checkResult("a server", n.Result)
		}
	}
	s.chaos = &matchtest.Chaos{
		Network: s.Network, Players: s.machines, Join: s.join, Remove: s.remove, Check: s.afterStep,
		TogglePause: s.togglePause, NextRound: func(m *matchtest.Machine) { s.command(m, "restart") },
	}
	for range 2 + min(s.random.IntN(7), s.random.IntN(7)) {
		s.join()
	}
	s.check(s.Unite(20*time.Second), "the match did not begin")
	s.run(3 * time.Second)
	if seed%uint64(len(modes)) == 4 {
		s.command(s.people[0].Machine, "tournament league")
	}

	// Six faults take less than SEAT_HOLD, so nobody who is only cut off loses their place.
	s.chaos.Throw(2 + s.random.IntN(5))
	s.mend()
	s.checkFolders()
}

func (s *simulation) check(holds bool, format string, args ...any) {
	if !holds {
		s.t.Helper()
		s.t.Fatalf("seed %d: %s\n%s", s.Seed, fmt.Sprintf(format, args...), strings.Join(s.chaos.Log, "\n"))
	}
}

func (s *simulation) run(d time.Duration) { s.Run(d, s.afterStep) }

func (s *simulation) living() []*person {
	return slices.DeleteFunc(slices.Clone(s.people), func(p *person) bool { return p.gone })
}

func (s *simulation) machines() (all []*matchtest.Machine) {
	for _, p := range s.living() {
		if p.played {
			all = append(all, p.Machine)
		}
	}
	return all
}

func (s *simulation) personOn(m *matchtest.Machine) *person {
	return s.people[slices.IndexFunc(s.people, func(p *person) bool { return p.Machine == m })]
}

// personCalled returns nil for a bot.
func (s *simulation) personCalled(name string) *person {
	if i := slices.IndexFunc(s.people, func(p *person) bool { return p.name == name }); i >= 0 {
		return s.people[i]
	}
	return nil
}

func (s *simulation) join() {
	p := &person{name: fmt.Sprint("Person ", len(s.people)), folder: map[results.ID]*results.Match{}}
	opts := s.Piloted(p.name, bot.Hard)
	opts.OnResult = func(m *results.Match) {
		s.checkResult(p.name, m)
		p.folder[m.ID] = m
	}
	lag := time.Duration(s.random.IntN(100)) * time.Millisecond
	link := netsim.Link{Lag: lag, Jitter: lag / 5, Loss: s.random.Float64() / 20}
	p.Participant = s.Join(opts, link, session.Identity{1, byte(len(s.people))})
	s.people = append(s.people, p)
	s.chaos.Note("%s is at %s", p.name, p.Address())
}

func (s *simulation) remove(m *matchtest.Machine, crash bool) {
	p := s.personOn(m)
	s.mayHaveLost = s.mayHaveLost || p.Hosted() != nil && !s.calmFor(2*time.Second)
	p.gone = true
	s.calmSince = time.Time{}
	s.Remove(p.Participant, !crash)
}

// command runs a line on the server that a machine hosts, if any. The server may refuse it.
func (s *simulation) command(m *matchtest.Machine, line string) {
	if hosted := s.personOn(m).Hosted(); hosted != nil {
		_, _ = hosted.Execute(line, console.Locally)
	}
}

func (s *simulation) togglePause(m *matchtest.Machine) {
	if hosted := s.personOn(m).Hosted(); hosted != nil && hosted.Status().Lobby.Pause == proto.PausedByHost {
		s.command(m, "resume")
	} else {
		s.command(m, "pause")
	}
}

func (s *simulation) calmFor(d time.Duration) bool {
	return !s.calmSince.IsZero() && s.Now.Sub(s.calmSince) >= d
}

func (s *simulation) afterStep() {
	hosts, calm := 0, true
	for _, p := range s.living() {
		p.played = p.played || p.Stage() == client.Playing
		if p.Stage() == client.Ended {
			s.check(!p.played, "the match has ended for %s: %v", p.name, p.Err())
			s.remove(p.Machine, false)
			continue
		}
		if p.Hosted() == nil {
			p.unreachedSince = nil
		} else {
			hosts++
			s.checkDuelWaits(p, s.handOutPoints(p))
		}
		// A new round is no fault, so its loading counts as calm.
		calm = calm && !p.Stalled && p.Stage() != client.Connecting && p.Net.Stats().Silence < 600*time.Millisecond
	}
	if !calm || hosts != 1 {
		s.calmSince = time.Time{}
	} else if s.calmSince.IsZero() {
		s.calmSince = s.Now
	}
}

// handOutPoints ends a host's matches sooner than the bots' aim would, on every side of a
// split. It reports whether the match has been played on since the last step.
func (s *simulation) handOutPoints(host *person) (running bool) {
	host.Hosted().Inspect(func(w *sim.World) {
		running = w.Phase == entities.Playing && host.phase == entities.Playing && w.Tick != host.tick && !w.Held
		host.phase, host.tick = w.Phase, w.Tick
		// A duel that wrongly goes on without one of its two must last long enough to be noticed.
		suspect := w.Rules.Mode == entities.Duel && len(host.unreachedSince) > len(s.people)-len(s.living())
		if !running || suspect || s.random.IntN(20) != 0 {
			return
		}
		seat := &w.Seats[s.random.IntN(len(w.Seats))]
		if !seat.Playing() || seat.Away {
			return
		}
		seat.Points++
		if seat.Team != entities.Free {
			w.TeamPoints[seat.Team-entities.Orange]++
		}
	})
	return running
}

// checkDuelWaits checks that a host plays no duel against somebody who is out of its reach.
func (s *simulation) checkDuelWaits(host *person, running bool) {
	if host.unreachedSince == nil {
		s.chaos.Note("%s hosts", host.name)
	}
	if host.unreachedSince == nil || host.Stalled {
		host.unreachedSince = map[*person]time.Time{}
	}
	for _, p := range s.people {
		if !p.gone && !p.Stalled && p.Side == host.Side {
			delete(host.unreachedSince, p)
		} else if _, known := host.unreachedSince[p]; !known {
			host.unreachedSince[p] = s.Now
		}
	}
	status := host.Hosted().Status()
	if !running || status.Mode != entities.Duel {
		return
	}
	seats := momentOf(host.Hosted()).seats
	for _, player := range status.Players {
		since, unreached := host.unreachedSince[s.personCalled(player.Name)]
		fights := player.Slot < len(seats) && seats[player.Slot].Playing()
		s.check(!fights || !unreached || s.Now.Sub(since) < 2*time.Second, "the duel that %s hosts goes on without %s", host.name, player.Name)
	}
}

// checkResult is given every result that a server announces or a player saves.
func (s *simulation) checkResult(from string, result *results.Match) {
	if first := s.saved[result.ID]; first != nil {
		s.check(sameResult(first, result), "%s has another result of match %d:\n%+v\n%+v", from, result.Number, first, result)
		return
	}
	s.chaos.Note("%s has the result of match %d: %s", from, result.Number, result.Outcome())
	for _, other := range s.saved {
		s.check(other.Evening == result.Evening, "the results are of two evenings")
		s.check(other.Number != result.Number || s.mayHaveLost, "two results are match %d", result.Number)
	}
	s.saved[result.ID] = result
	for _, player := range result.Players {
		p := s.personCalled(player.Name)
		s.check(!player.Left || p.gone, "%s was only cut off, but has left match %d", player.Name, result.Number)
	}
}

// sameResult compares what a folder would hold, where an empty list is none.
func sameResult(a, b *results.Match) bool {
	return fmt.Sprintf("%+v", *a) == fmt.Sprintf("%+v", *b)
}

// mend waits until everybody plays on one host again.
func (s *simulation) mend() {
	s.run(5 * time.Second)
	for _, p := range s.living() {
		// Whoever was joining when the host went has never learnt where else to look.
		if !p.played {
			s.remove(p.Machine, false)
		}
	}
	united := s.Until(30*time.Second, func() bool {
		s.afterStep()
		return s.calmFor(3*time.Second) && s.United()
	})
	for _, p := range s.living() {
		s.check(united, "the players are not in one match: %s is %v", p.name, p.Stage())
	}
}

// checkFolders stops the match, lets the last results arrive, and compares what everybody has saved.
func (s *simulation) checkFolders() {
	_, _ = s.Server.Execute("pause", console.Locally) // it may be paused already
	s.run(3 * time.Second)
	evening := s.Server.Evening()
	for _, p := range s.living() {
		for _, m := range evening.Matches {
			s.check(p.folder[m.ID] != nil, "%s lacks the result of match %d", p.name, m.Number)
		}
		s.check(len(p.folder) == len(evening.Matches) || s.mayHaveLost, "%s has saved the results %v, of which the host has %d", p.name, slices.Collect(maps.Keys(p.folder)), len(evening.Matches))
	}
	s.check(len(s.saved) == len(evening.Matches) || s.mayHaveLost, "of %d results that were announced, the evening has %d", len(s.saved), len(evening.Matches))
	s.t.Logf("%d people played %d matches; a result may have been lost with a machine: %t", len(s.people), len(s.saved), s.mayHaveLost)
}
