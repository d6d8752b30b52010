package server

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/wire"
)

// Settings are what a host chooses.
type Settings struct {
	Name string
	Mode entities.Mode
	// TickRate is sim.DefaultRate if zero. It cannot change while a server runs.
	TickRate           sim.Rate
	Instagib, Blocking bool
	// MaxPlayers bounds people and bots together, but not spectators. Bots give way to people.
	MaxPlayers, Bots int
	// Fill, if not zero, replaces Bots with as many as it takes to have Fill players.
	Fill  int
	Skill bot.Skill
	// The limits end a match; 0 is none. See ScoreLimit for which is whose.
	FragLimit, TeamFragLimit, CaptureLimit, DuelLimit, RoundLimit int
	TimeLimit, WarmUp, EndPause                                   time.Duration
	// ReadyUp keeps each warm-up and end screen going until the people are ready. Voting lets players call votes.
	ReadyUp, Voting bool
	// IdleTime is how long a player may give no input before they only watch; 0 is any time.
	IdleTime time.Duration
	// Rotation lists the arenas to offer after a match, each as words.SplitEntry reads it. Empty means all.
	Rotation []string
	Switches
}

// Switches turn the server's latency techniques on.
type Switches struct {
	// LagCompensation (the token TIME_WARP) judges a shot against what the shooter saw.
	LagCompensation bool
	// InputDelay (TIME_DELAY) holds back the players with the best links.
	InputDelay bool
	// InterestManagement (FILTERING) sends a client only what it could soon see or hear.
	InterestManagement bool
}

const (
	// maxRewind bounds lag compensation, and so how long after reaching cover a player can be hit.
	// It covers a round trip of 250 ms, with the interpolation and the wait in the queue.
	maxRewind     = 350 * time.Millisecond
	maxInputDelay = 100 * time.Millisecond
)

// maxSpectators is how many may join only to watch.
const maxSpectators = 32

// MaxPeople is how many connections the server needs.
func (s *Settings) MaxPeople() int { return min(s.MaxPlayers+maxSpectators, sim.MaxSeats) }

// ScoreLimit returns the field that holds a mode's limit. It goes by what the
// mode counts, so that a new mode needs no setting of its own.
func (s *Settings) ScoreLimit(mode entities.Mode) *int {
	switch spec := &sim.Modes[mode]; {
	case spec.Rounds:
		return &s.RoundLimit
	case spec.Flags:
		return &s.CaptureLimit
	case spec.Queue:
		return &s.DuelLimit
	case mode.HasTeams():
		return &s.TeamFragLimit
	}
	return &s.FragLimit
}

func (s *Settings) describeLimits() string {
	score, length := "no score limit", "no time limit"
	if limit := *s.ScoreLimit(s.Mode); limit == 1 {
		score = "1 " + strings.TrimSuffix(sim.Modes[s.Mode].Unit, "s")
	} else if limit > 0 {
		score = fmt.Sprintf("%d %s", limit, sim.Modes[s.Mode].Unit)
	}
	if s.TimeLimit%time.Minute != 0 {
		length = s.TimeLimit.String()
	} else if s.TimeLimit > 0 {
		length = fmt.Sprintf("%d min", s.TimeLimit/time.Minute)
	}
	return score + " and " + length
}

func (s *Settings) rules() sim.Rules {
	rules := sim.Rules{
		Mode: s.Mode, TickRate: s.TickRate, Instagib: s.Instagib, Blocking: s.Blocking,
		ScoreLimit: *s.ScoreLimit(s.Mode), TimeLimit: s.TimeLimit, WarmUp: s.WarmUp, EndPause: s.EndPause,
	}
	if s.ReadyUp {
		rules.WarmUp = readyCountdown
	}
	return rules
}

// wire carries the settings to the next host, in whole bytes. The rotation travels by itself.
func (s *Settings) wire(c *wire.Codec) {
	proto.WireMode(c, &s.Mode)
	wire.Bits(c, &s.Skill, 8)
	for _, count := range []*int{&s.MaxPlayers, &s.Bots, &s.Fill, &s.FragLimit, &s.TeamFragLimit, &s.CaptureLimit, &s.DuelLimit, &s.RoundLimit} {
		wire.Bits(c, count, 24)
	}
	for _, d := range []*time.Duration{&s.TimeLimit, &s.WarmUp, &s.EndPause, &s.IdleTime} {
		wire.Bits(c, d, 56)
	}
	for _, on := range []*bool{&s.Instagib, &s.Blocking, &s.ReadyUp, &s.Voting, &s.LagCompensation, &s.InputDelay, &s.InterestManagement} {
		c.Bool(on)
	}
	c.String(&s.Name, proto.MaxServerName*utf8.UTFMax)
	if s.Skill > bot.Hard || s.MaxPlayers < 1 || s.MaxPlayers > sim.MaxSeats {
		c.Fail(wire.ErrRange)
	}
}
