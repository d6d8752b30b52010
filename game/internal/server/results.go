package server

import (
	"math"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	// maxDeparted is how many of those who left in mid-match a result lists.
	maxDeparted = 64
	// maxCatchUp bounds the players in all the earlier results that a newcomer is
	// sent, which keeps them within a reliable channel's queue.
	maxCatchUp = 3000
)

// scorer makes the result of each match, and keeps the evening's.
type scorer struct {
	*Server
	scorerState
	// evening is oldest first. It is replaced and never changed, so callers may keep it.
	evening []*results.Match
	// finished is set once the present match has a result.
	finished bool
}

// scorerState is what a scorer passes to the next host. That host's own player has been sent the evening's results.
type scorerState struct {
	// playedFrom is the tick at which the warm-up ended.
	playedFrom int64
	// departed have stopped playing in this match. Their counts are in the Tally.
	departed []participant
}

// A participant is who a row of the Tally was.
type participant struct {
	key    uint64
	name   string
	team   entities.Team
	colour uint8
}

func (s *scorerState) wire(c *wire.Codec) {
	wire.Bits(c, &s.playedFrom, 64)
	wire.Slice(c, &s.departed, maxDeparted, func(c *wire.Codec, p *participant) {
		wire.Bits(c, &p.key, 64)
		wire.Bits(c, &p.team, 8)
		wire.Bits(c, &p.colour, 8)
		c.String(&p.name, 4*proto.MaxName)
		p.name, p.team = proto.CleanName(p.name), min(p.team, entities.Blue)
	})
}

// Results returns the evening's finished matches, oldest first. They must not be changed.
func (s *Server) Results() (evening []*results.Match) {
	s.Net.Do(func() { evening = s.scorer.evening })
	return evening
}

func (s *scorer) participant(m *member) participant {
	return participant{m.Key, m.Name, s.lobby.teamOf(m), proto.ReadProfile(m.Info).Colour}
}

// noteDeparture is called before a member leaves the match or starts to watch it.
func (s *scorer) noteDeparture(m *member) {
	if m.Bot || !m.seated || s.world.Phase != entities.Playing || !s.world.Seats[m.ID].Playing() {
		return
	}
	s.departed = slices.DeleteFunc(s.departed, func(p participant) bool { return p.key == m.Key })
	s.departed = append(s.departed[max(len(s.departed)+1-maxDeparted, 0):], s.participant(m))
}

// recorded reports whether an earlier host has made the present match's result.
func (s *scorer) recorded() bool {
	id := results.ID(s.Net.Round().ID)
	return slices.ContainsFunc(s.evening, func(m *results.Match) bool { return m.ID == id })
}

// finish makes the result of a match that is over, and tells everybody.
func (s *scorer) finish() {
	result := s.result()
	s.finished = true
	s.evening = results.Tonight(results.Add(s.evening, result), result.Ended, result.Solo)
	text := "Nobody wins the match"
	if result.Winner != "" {
		text = result.Winner + " wins the match"
	}
	s.tellAll(result)
	s.tellAll(&proto.Notice{Text: text, Result: true})
	s.log(proto.News{Kind: proto.Ended, Text: text, Result: result})
}

func (s *scorer) result() *results.Match {
	w := s.world
	result := &results.Match{
		Version: results.Version, ID: results.ID(s.Net.Round().ID),
		Ended: s.Net.Now().UTC().Truncate(time.Second), Seconds: s.wholeSeconds(w.Tick - s.playedFrom),
		Server: s.settings.Name, Arena: s.arena.name, Mode: w.Rules.Mode.String(), Instagib: w.Rules.Instagib, Solo: s.options.Solo,
		Players: []results.Player{}, Replay: recording{s.Server}.fileName(),
	}
	winner, winningTeam := w.Leader()
	if w.Rules.Mode.HasTeams() {
		result.Teams = []results.Team{{Name: entities.Orange.String(), Score: w.TeamPoints[0]}, {Name: entities.Blue.String(), Score: w.TeamPoints[1]}}
	}
	if winningTeam != entities.Free {
		result.Winner = winningTeam.String()
	}
	for m := range s.lobby.seated {
		if seat := &w.Seats[m.ID]; seat.Playing() {
			line := playerResult(s.participant(m), s.handover.countsOf(m))
			line.Bot, line.Streak = m.Bot, seat.Stats.BestStreak
			line.Won = m.ID == winner || winningTeam != entities.Free && seat.Team == winningTeam
			result.Players = append(result.Players, line)
		}
	}
	for _, p := range s.departed {
		counts := s.Net.Tally().Get(p.key)
		if m := s.lobby.byKey(p.key); m != nil {
			counts = s.handover.countsOf(m)
		}
		// Somebody who only looked in is left out, unless that forfeited a duel.
		if _, back := result.Player(results.ID(p.key)); !back && (counts != match.Counts{} || w.Rules.Spec().Queue) {
			line := playerResult(p, counts)
			line.Left = true
			result.Players = append(result.Players, line)
		}
	}
	if len(result.Players) == 1 && result.Players[0].Score <= 0 {
		// Waiting alone for the time to run out wins nothing.
		result.Players[0].Won = false
	} else if winner != sim.Nobody {
		result.Winner = s.lobby.members[winner].Name
	}
	result.Rank()
	return result
}

func playerResult(p participant, counts match.Counts) results.Player {
	var seat sim.Seat
	for i, count := range counted(&seat) {
		*count = int(counts[i])
	}
	stats := seat.Stats
	return results.Player{
		ID: results.ID(p.key), Name: p.name, Team: p.team.String(), Colour: int(p.colour),
		Score: seat.Points, Frags: stats.Frags, Deaths: seat.Deaths, Damage: stats.Damage, Captures: stats.Captures, Medals: stats.Medals,
		Shots: stats.Shots, Accuracy: math.Round(max(stats.Accuracy(), 0)*results.AccuracySteps) / results.AccuracySteps,
	}
}

// catchUp sends a newcomer the arenas to vote for, and the evening's results that they lack.
func (s *scorer) catchUp(m *member, has []results.ID) {
	if !m.catchUpLimit.AllowN(s.Net.Now(), 1) {
		return
	}
	room := maxCatchUp
	for _, result := range slices.Backward(s.evening) {
		if room >= len(result.Players) && result.HasPeople() && !slices.Contains(has, result.ID) {
			room -= len(result.Players)
			s.tell(m, result)
		}
	}
	s.Net.Background(func() func() {
		var offer proto.Arenas
		for _, name := range s.options.Library.Names() {
			if len(offer.Names) < proto.MaxArenas && name == wire.Clean(name, proto.MaxServerName) {
				offer.Names = append(offer.Names, name)
			}
		}
		return func() { s.tell(m, &offer) }
	})
}
