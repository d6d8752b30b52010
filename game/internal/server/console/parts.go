package console

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/server/rotation"
	"github.com/lanfall-game/lanfall/game/internal/sim/tournament"
)

// A Console runs commands on the parts of a server. Their methods are called inside
// Do, unless they say otherwise. One that returns a string returns a sentence about
// what it has done, and its parameter who is a player as the user has typed them.
type Console struct {
	// Do calls a function with the server's mutex held, and Announce tells everybody a sentence.
	Do       func(func())
	Announce func(text string)

	Server     Server
	Clock      Clock
	Matches    Matches
	Bots       Bots
	Teams      Teams
	Polls      Polls
	Sanctions  Sanctions
	Tournament Tournament
	Evening    Evening
}

// Server is the program as a whole. Its methods take the mutex themselves.
type Server interface {
	Report() (text string, report *Report)
	Say(text string)
	ReloadConfig() (string, error)
	ChooseHeir(who string) (string, error)
	Dedicated() bool
}

// Clock starts and stops the present match.
type Clock interface {
	Start() (string, error)
	Pause() (string, error)
	Resume() (string, error)
}

// Matches decides what is played.
type Matches interface {
	Current() rotation.Choice
	Begin(rotation.Choice) (string, error)
	// Skip begins the next match. It takes the mutex itself.
	Skip() (string, error)
	Rotation() rotation.Rotation
	SetRotation(entries []string)
	SetInstagib(on bool) (string, error)
	Limits() (sentence string, length time.Duration)
	SetLimits(score int, length time.Duration) string
	SetReadyUp(on bool) string
}

// Bots are the server's own players. With fill, count is that of people and bots together.
type Bots interface {
	SetCount(count int, fill bool)
	SetSkill(bot.Skill)
}

// Teams decides who plays, and on which side.
type Teams interface {
	List() string
	Move(who string, team entities.Team) (string, error)
	Shuffle() (string, error)
	SetLocked(locked bool) (string, error)
	Queue() (string, error)
	MoveInQueue(who string, place int) (string, error)
	SetHandicap(who string, percent int) (string, error)
}

// Polls are the votes that players call.
type Polls interface {
	Veto() (string, error)
}

// Sanctions keeps people out or quiet. A length of 0 has no end.
type Sanctions interface {
	// Knows reports whether who names somebody who is here or has been.
	Knows(who string) bool
	Kick(who string) (string, error)
	Mute(who string, length time.Duration) (string, error)
	Unmute(who string) (string, error)
	ListBans() string
	// Ban and Unban write a file, and take the mutex themselves.
	Ban(who string, length time.Duration) (string, error)
	Unban(who string) (string, error)
}

// Tournament runs duels between the people who are there.
type Tournament interface {
	Describe() string
	Begin(tournament.Format) (string, error)
	// Correct gives a duel to one of its sides, or with nobody has it played again.
	Correct(duel int, who string) (string, error)
}

// Evening keeps the standings. A match is its number in the list, or 0 for the last.
type Evening interface {
	Standings() string
	ListMatches() string
	StrikePlayer(who string, struck bool) (string, error)
	StrikeMatch(match int, struck bool) (string, error)
	New() (string, error)
	End() (string, error)
	Resume() (string, error)
}
