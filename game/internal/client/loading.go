package client

import (
	"bytes"
	"fmt"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
)

// loadResult is an arena, an error, or neither if it has to be downloaded.
type loadResult struct {
	arena *arena.Arena
	err   error
}

// beginLoading leaves the present match and looks for the next one's arena.
func (c *Client) beginLoading(setup *proto.Setup) {
	c.setup = *setup
	c.setup.Server, c.setup.Arena = proto.Clean(setup.Server, proto.MaxServerName), proto.Clean(setup.Arena, proto.MaxServerName)
	c.stage, c.game, c.loaded, c.readySent = Loading, nil, nil, false
	c.ballot, c.vote = nil, NoVote
	if c.arena != nil && c.arena.Hash == setup.Hash {
		return
	}
	c.arena = nil
	arenas, hash := c.options.Arenas, setup.Hash
	c.load(func() loadResult {
		a, _ := arenas.Find(hash)
		return loadResult{arena: a}
	})
}

func (c *Client) unpackArena(file *proto.ArenaFile) {
	if c.stage != Downloading || file.Epoch != c.setup.Epoch {
		return
	}
	c.stage = Loading
	arenas, setup, packed := c.options.Arenas, c.setup, bytes.Clone(file.Packed)
	c.load(func() loadResult {
		a, err := arenas.Keep(setup.Arena, setup.Hash, packed)
		return loadResult{a, err}
	})
}

// load runs work in the background. The result of an earlier load is dropped.
func (c *Client) load(work func() loadResult) {
	done := make(chan loadResult, 1)
	c.loaded = done
	c.options.Background(func() { done <- work() })
}

func (c *Client) followLoading() error {
	select {
	case result := <-c.loaded:
		if result.err != nil {
			return fmt.Errorf("cannot load the server's arena: %w", result.err)
		}
		if c.arena = result.arena; c.arena == nil {
			c.stage = Downloading
			c.send(&proto.WantArena{Epoch: c.setup.Epoch})
		}
	default:
	}
	if c.stage == Loading && c.arena != nil && !c.readySent && (!c.options.AwaitPrepared || c.prepared != nil && c.prepared.Hash == c.arena.Hash) {
		c.readySent = true
		c.send(&proto.Ready{Epoch: c.setup.Epoch})
	}
	return nil
}

// Prepared says that the window can draw an arena; see Options.AwaitPrepared.
func (c *Client) Prepared(a *arena.Arena) { c.prepared = a }

// Arena returns the arena of the match, or nil until it is loaded.
func (c *Client) Arena() *arena.Arena { return c.arena }
