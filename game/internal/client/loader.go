package client

import (
	"errors"
	"fmt"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/wire"
)

// loader gets the arena of each match: from this machine if it is there, or else from the server.
type loader struct {
	client *Client
	setup  proto.Setup
	// roundID is that of the match which setup describes.
	roundID uint64
	// arena is the match's, once loaded; prepared is the one that the window can draw.
	arena, prepared *arena.Arena
	// hostable is the latest one that was loaded.
	hostable *arena.Arena
	// loaded brings the result of the work in the background, and is nil while there is none.
	loaded chan loadResult
}

// loadResult is an arena, an error, or neither if it has to be downloaded.
type loadResult struct {
	arena *arena.Arena
	err   error
}

// begin reads a new round's setup, and looks for its arena.
func (l *loader) begin() error {
	c, round := l.client, l.client.Net.Round()
	l.loaded = nil
	if err := wire.Unmarshal(round.Setup, &l.setup); err != nil {
		return err
	}
	if int(l.setup.Rules.Rate()) != round.TickRate {
		return errors.New("a match with two tick rates")
	}
	l.setup.Server, l.setup.Arena = wire.Clean(l.setup.Server, proto.MaxServerName), wire.Clean(l.setup.Arena, proto.MaxServerName)
	// A vote stands when the same match goes on under another host.
	if l.roundID != round.ID {
		l.roundID, c.vote = round.ID, NoVote
	}
	if l.arena == nil || l.arena.Hash != round.Hash {
		l.arena = nil
		arenas := c.options.Arenas
		l.load(func() loadResult {
			a, _ := arenas.Find(round.Hash)
			return loadResult{arena: a}
		})
	}
	l.follow()
	return nil
}

// unpack loads the arena that the server has sent.
func (l *loader) unpack() {
	c := l.client
	packed, _ := c.Net.Content()
	arenas, name, hash := c.options.Arenas, l.setup.Arena, c.Net.Round().Hash
	l.load(func() loadResult {
		a, err := arenas.Keep(name, hash, packed)
		return loadResult{a, err}
	})
}

// load runs work in the background. The result of an earlier load is dropped.
func (l *loader) load(work func() loadResult) {
	done := make(chan loadResult, 1)
	l.loaded = done
	l.client.options.Background(func() { done <- work() })
}

// follow takes the next step towards entering the match, if one is due.
func (l *loader) follow() {
	c := l.client
	if c.Net.Stage() != match.Loading || c.round != nil {
		return
	}
	select {
	case result := <-l.loaded:
		l.arena = result.arena
		if result.err != nil {
			c.Fail(fmt.Errorf("cannot load the server's arena: %w", result.err))
		} else if l.arena == nil {
			c.Net.Download()
		}
	default:
	}
	if l.arena == nil {
		return
	}
	l.hostable = l.arena
	c.Net.Loaded()
	if !c.options.AwaitPrepared || l.prepared != nil && l.prepared.Hash == l.arena.Hash {
		c.round = newRound(c, l.arena, l.setup.Rules)
		// A replay's viewer has a free camera, and so needs no body that moves.
		if !c.replaying {
			c.Net.SetLevel(&c.round.own.level)
		}
		c.Net.Ready()
	}
}
