package server

import (
	"errors"
	"strings"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	// readyCountdown is the warm-up that is left once everybody is ready.
	readyCountdown = 5 * time.Second
	// hostCountdown follows the word to start or to resume.
	hostCountdown = 3 * time.Second
	// A duel is paused when a duellist has been silent for duellistSilence. Waiting for
	// the connection to time out would leave them standing in the arena for seconds.
	duellistSilence = time.Second
)

var (
	errPausedByHost = errors.New("the host has paused the match")
	errEveningOver  = errors.New("the evening is over; the host can begin another with evening new")
)

// clock holds the warm-up and the end screen until the people are ready, and pauses the match.
type clock struct {
	*common
	clockState
	evening *evening
}

// clockState is what a clock passes to the next host. A new match clears it.
type clockState struct {
	// forced is set once the match has been started without waiting.
	forced bool
	pause  proto.Pause
	// resumeIn is the ticks until a paused match goes on, or 0 until it is resumed.
	resumeIn int64
}

func (s *clockState) wire(c *wire.Codec) {
	wire.Bits(c, &s.resumeIn, 13)
	wire.Bits(c, &s.pause, 2)
	c.Bool(&s.forced)
}

func (c *clock) reset() {
	if c.pause != proto.NotPaused {
		c.net.SetPaused(false)
	}
	c.clockState = clockState{}
}

// asksForReady reports whether this phase lasts until the players are ready.
func (c *clock) asksForReady() bool {
	phase := c.world.Phase
	return c.settings.ReadyUp && !c.evening.Over && (phase == entities.WarmUp && !c.forced || phase == entities.Over)
}

// awaits reports whether a member is one of those who must be ready.
func (c *clock) awaits(m *member) bool { return m.Connected() && c.teamOf(m) != entities.Spectator }

// waiting reports whether the warm-up or the end screen must go on, because a person who is to play
// is not ready or still loading. A warm-up also waits if there is no such person, or the evening is over.
func (c *clock) waiting() bool {
	if !c.asksForReady() {
		return c.evening.Over
	}
	anybody := false
	for m := range c.all {
		if !c.awaits(m) {
			continue
		}
		if !m.ready || !m.seated {
			return true
		}
		anybody = true
	}
	return !anybody && c.world.Phase == entities.WarmUp
}

func (c *clock) setReady(m *member, ready bool) error {
	switch {
	case !c.asksForReady():
		return errors.New("the match is not waiting for anybody")
	case c.wishOf(m) == entities.Spectator:
		return errors.New("the match does not wait for spectators")
	}
	m.ready = ready
	return nil
}

// Start ends the warm-up without waiting for anybody.
func (c *clock) Start() (string, error) {
	switch {
	case c.evening.Over:
		return "", errEveningOver
	case c.world.Phase == entities.Over:
		return "", errors.New("the match is over; next begins the next one")
	case c.world.Phase != entities.WarmUp:
		return "", errors.New("the warm-up is over already; restart begins the match again")
	case c.world.Missing > 0:
		return "", errors.New("a duellist is not here; wait, or award the duel with tournament winner DUEL WHO")
	case !c.world.CanStart():
		return "", errors.New("there are too few players for " + c.world.Rules.Mode.Title() + "; wait for more, or add bots")
	case c.pause != proto.NotPaused:
		return "", errors.New("the match is paused; resume it first")
	}
	c.forced = true
	c.world.Waiting = false
	c.world.PhaseEnds = min(c.world.PhaseEnds, c.world.Tick+c.rate.Ticks(hostCountdown))
	return "The match is starting.", nil
}

// held is why the match stands still with no countdown running.
func (c *clock) held() proto.Pause {
	if c.resumeIn > 0 {
		return proto.NotPaused
	}
	return c.pause
}

// Pause is the host's, which no vote can end.
func (c *clock) Pause() (string, error) { return c.pauseFor(proto.PausedByHost) }

func (c *clock) pauseFor(reason proto.Pause) (string, error) {
	if c.held() >= reason {
		return "", errors.New("the match is paused already; resume lets it go on")
	}
	c.pause, c.resumeIn = reason, 0
	c.net.SetPaused(true)
	return "The match is paused.", nil
}

// Resume lets the match go on after a countdown.
func (c *clock) Resume() (string, error) {
	switch c.held() {
	case proto.NotPaused:
		return "", errors.New("the match is not paused")
	case proto.PausedForDuellist:
		return "", errors.New("the duel waits for " + c.missingDuellists() + "; kick them to end it")
	}
	c.resumeIn = c.rate.Ticks(hostCountdown)
	return "The match goes on in 3 seconds.", nil
}

// missingDuellists names those of a running duel who cannot play at the moment.
func (c *clock) missingDuellists() string {
	if c.world.Phase != entities.Playing {
		return ""
	}
	return c.silentDuellists()
}

// holdsWarmUp reports whether a duel's countdown stands still. Somebody who has just fallen silent
// either comes back or makes way for the next in the queue, and does not forfeit a duel that they never saw.
func (c *clock) holdsWarmUp() bool {
	return c.world.Phase == entities.WarmUp && c.silentDuellists() != ""
}

func (c *clock) silentDuellists() string {
	if !c.world.Rules.Spec().Queue || c.solo {
		return ""
	}
	var names []string
	for m := range c.seated {
		seat := c.seatOf(m)
		if !m.Bot && seat.Playing() && !seat.Away && (m.Feed() == nil || m.Stats().Silence >= duellistSilence) {
			names = append(names, m.Name)
		}
	}
	return strings.Join(names, " and ")
}

// update runs in every tick, also during a pause.
func (c *clock) update() {
	missing := c.missingDuellists()
	switch held := c.held(); {
	case missing != "" && held == proto.NotPaused:
		_, _ = c.pauseFor(proto.PausedForDuellist) // it is not paused
		// The players read it on their screens for as long as it holds.
		c.log(proto.LogEntry{Kind: proto.Info, Text: "The duel waits for " + missing + "."})
	case missing == "" && held == proto.PausedForDuellist && c.world.CanStart():
		c.resumeIn = c.rate.Ticks(hostCountdown)
	case held == proto.PausedForDuellist && !c.world.CanStart(), held == proto.PausedByVote && c.people == 0:
		// There is nobody to count down for.
		c.resumeIn = 1
	}
	if c.resumeIn <= 0 || c.net.Regrouping() {
		return
	}
	c.resumeIn--
	if c.resumeIn == 0 {
		c.pause = proto.NotPaused
		c.net.SetPaused(false)
	}
}
