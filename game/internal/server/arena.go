package server

import (
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/wire"
)

// loadedArena is an arena with what the server works out from it, which is kept
// while matches are played in the same one.
type loadedArena struct {
	*arena.Arena
	// name is what players call it. An arena from the cache has only its hash for a Name.
	name  string
	walls *arena.Walls
	// cells is nil until a match has had a crowd.
	cells *cellTable
	// navigation is the bots' map for the arena as it is in one mode. It is nil while it is being made.
	navigation   *bot.Map
	navigationOf *arena.Arena
}

// load makes a the present arena.
func (s *Server) load(a *arena.Arena, name string) {
	if s.arena == nil || s.arena.Hash != a.Hash {
		s.arena = &loadedArena{Arena: a, name: name, walls: a.Walls()}
	}
}

// nameFor is what players call an arena. The receiver may be nil.
func (l *loadedArena) nameFor(a *arena.Arena) string {
	if l != nil && l.Arena == a {
		return l.name
	}
	return wire.Clean(a.Name, proto.MaxServerName)
}

func (l *loadedArena) content() match.Content { return match.LazyContent(l.Hash, l.Pack) }
