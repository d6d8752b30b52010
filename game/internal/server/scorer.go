package server

import (
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/wire"
)

// maxDeparted is how many of those who left in mid-match a result lists.
const maxDeparted = results.MaxPlayers - sim.MaxSeats

// scorer makes the result of a match.
type scorer struct {
	*common
	scorerState
	// abandoned is set for a duel that must end with no result.
	abandoned bool
}

// scorerState is what a scorer passes to the next host.
type scorerState struct {
	// playedFrom is the tick at which the warm-up ended.
	playedFrom int64
	// finished is set once the match has a result.
	finished bool
	// departed have stopped playing in this match.
	departed []participant
}

// A participant is somebody who has played in a match, with their score.
type participant struct {
	key    uint64
	name   string
	team   entities.Team
	colour uint8
	streak int
	counts match.Counts
}

func (s *scorerState) wire(c *wire.Codec) {
	wire.Bits(c, &s.playedFrom, 63)
	c.Bool(&s.finished)
	wire.Slice(c, &s.departed, maxDeparted, func(c *wire.Codec, p *participant) {
		proto.WireKey(c, &p.key)
		wire.Bits(c, &p.team, 8)
		wire.Bits(c, &p.colour, 8)
		wire.Uint(c, &p.streak)
		for i := range p.counts {
			wire.Int(c, &p.counts[i])
		}
		c.String(&p.name, proto.MaxName*utf8.UTFMax)
		if c.Reading() {
			p.name, p.team = proto.CleanName(p.name), min(p.team, entities.Blue)
		}
	})
}

func (s *scorer) reset() { *s = scorer{common: s.common} }

func (s *scorer) participant(m *member) participant {
	return participant{m.Key, m.Name, s.teamOf(m), proto.ReadProfile(m.Info).Colour, s.seatOf(m).Stats.BestStreak, s.countsOf(m)}
}

// noteDeparture is called before a member leaves the match or starts to watch it.
func (s *scorer) noteDeparture(m *member) {
	if m.Bot || !m.seated || s.world.Phase != entities.Playing || !s.seatOf(m).Playing() {
		return
	}
	p := s.participant(m)
	// Somebody who only looked in is left out, unless that forfeits a duel.
	if p.counts == (match.Counts{}) && !s.world.Rules.Spec().Queue {
		return
	}
	s.departed = slices.DeleteFunc(s.departed, func(other participant) bool { return other.key == m.Key })
	s.departed = append(s.departed[max(len(s.departed)+1-maxDeparted, 0):], p)
}

// noteTimeout is called before a member leaves whose place was held in vain. A lone new host cannot tell
// a crash from a cut, behind which the old host awards the same duel to itself. So it awards nothing.
func (s *scorer) noteTimeout(m *member) {
	neverCame := m.Restored && m.toldOn == nil
	inDuel := s.world.Rules.Spec().Queue && s.world.Phase == entities.Playing && m.seated && s.seatOf(m).Playing()
	reached := 0
	for other := range s.all {
		if other.Connected() {
			reached++
		}
	}
	s.abandoned = s.abandoned || neverCame && inDuel && reached <= 1
}

// recount adds to a departure what came of it, such as the death of somebody who left a fight.
func (s *scorer) recount(m *member) {
	for i := range s.departed {
		if s.departed[i].key == m.Key {
			s.departed[i].counts = s.countsOf(m)
		}
	}
}

// finish makes the result of a match that is over. replay names its recording.
func (s *scorer) finish(replay string) *results.Match {
	s.finished = true
	w := s.world
	result := &results.Match{
		Version: results.Version, ID: results.ID(s.net.Round().ID),
		Ended: s.net.Now().UTC().Truncate(time.Second), Seconds: s.wholeSeconds(w.Tick - s.playedFrom),
		Server: s.settings.Name, Arena: s.arena.name, Mode: w.Rules.Mode.String(), Instagib: w.Rules.Instagib, Solo: s.solo,
		Players: []results.Participation{}, Replay: replay,
	}
	winner, winningTeam := w.Leader()
	if w.Rules.Mode.HasTeams() {
		result.Teams = []results.Team{{Name: entities.Orange.String(), Score: w.TeamPoints[0]}, {Name: entities.Blue.String(), Score: w.TeamPoints[1]}}
	}
	if winningTeam != entities.Free {
		result.Winner = winningTeam.String()
	}
	for m := range s.seated {
		if seat := s.seatOf(m); seat.Playing() {
			line := playerResult(s.participant(m))
			line.Bot = m.Bot
			line.Won = m.ID == winner || winningTeam != entities.Free && seat.Team == winningTeam
			result.Players = append(result.Players, line)
		}
	}
	for _, p := range s.departed {
		if _, back := result.Player(results.ID(p.key)); !back {
			line := playerResult(p)
			line.Left = true
			result.Players = append(result.Players, line)
		}
	}
	if len(result.Players) == 1 && result.Players[0].Score <= 0 {
		// Waiting alone for the time to run out wins nothing.
		result.Players[0].Won = false
	} else if winner != sim.Nobody {
		result.Winner = s.members[winner].Name
	}
	if !result.HasPeople() {
		result.Replay = ""
	}
	result.Rank()
	return result
}

func playerResult(p participant) results.Participation {
	var seat sim.Seat
	setCounts(&seat, p.counts)
	stats := seat.Stats
	return results.Participation{
		ID: results.ID(p.key), Name: p.name, Team: p.team.String(), Colour: int(p.colour),
		Score: seat.Points, Frags: stats.Frags, Deaths: seat.Deaths, Damage: stats.Damage, Captures: stats.Captures, Medals: stats.Medals, Streak: p.streak,
		Shots: stats.Shots, Accuracy: math.Round(max(stats.Accuracy(), 0)*results.AccuracySteps) / results.AccuracySteps,
	}
}
