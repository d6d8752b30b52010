package server

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/bot"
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
	// MaxPlayers bounds people and bots together; bots give way to people.
	MaxPlayers, Bots int
	Skill            bot.Skill
	// The limits end a match; 0 is none. FragLimit is for a player in a
	// deathmatch, TeamFragLimit for a team, and CaptureLimit for flags.
	FragLimit, TeamFragLimit, CaptureLimit int
	TimeLimit, WarmUp, EndPause            time.Duration
	// Rotation lists the arenas to offer after a match; empty means all.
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
	maxRewind     = 250 * time.Millisecond
	maxInputDelay = 100 * time.Millisecond
)

func (s *Settings) rules() sim.Rules {
	rules := sim.Rules{
		Mode: s.Mode, TickRate: s.TickRate, Instagib: s.Instagib, Blocking: s.Blocking,
		TimeLimit: s.TimeLimit, WarmUp: s.WarmUp, EndPause: s.EndPause,
	}
	limits := map[entities.Mode]int{entities.Deathmatch: s.FragLimit, entities.TeamDeathmatch: s.TeamFragLimit, entities.CaptureTheFlag: s.CaptureLimit}
	limit, chosen := limits[s.Mode]
	if !chosen {
		limit = rules.Spec().ScoreLimit
	}
	rules.ScoreLimit = limit
	return rules
}

// wire carries the settings to the next host, in whole bytes.
func (s *Settings) wire(c *wire.Codec) {
	const longestName, mostNames = 4096, 256
	wire.Bits(c, &s.Mode, 8)
	wire.Bits(c, &s.Skill, 8)
	for _, count := range []*int{&s.MaxPlayers, &s.Bots, &s.FragLimit, &s.TeamFragLimit, &s.CaptureLimit} {
		wire.Bits(c, count, 24)
	}
	for _, d := range []*time.Duration{&s.TimeLimit, &s.WarmUp, &s.EndPause} {
		wire.Bits(c, d, 56)
	}
	for _, on := range []*bool{&s.Instagib, &s.Blocking, &s.LagCompensation, &s.InputDelay, &s.InterestManagement} {
		c.Bool(on)
	}
	wire.Slice(c, &s.Rotation, mostNames, func(c *wire.Codec, name *string) { c.String(name, longestName) })
	c.String(&s.Name, longestName)
	if s.Mode >= entities.AllModes || s.Skill > bot.Hard || s.MaxPlayers < 1 || s.MaxPlayers > sim.MaxSeats {
		c.Fail(wire.ErrRange)
	}
}
