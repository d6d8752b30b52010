package swarm

import (
	"sync"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/client"
)

// For every crowd players in view, a bot waits one more tick between looks at its surroundings.
const crowd = 12

// Atlas lets many clients in one process share the arena being played
// and its navigation map. It is a client.Arenas.
type Atlas struct {
	Arenas client.Arenas

	mu    sync.Mutex
	arena *arena.Arena
	nav   *bot.Map
}

// Find looks for an arena among Arenas.
func (a *Atlas) Find(hash [32]byte) (*arena.Arena, bool) {
	found, _ := a.get(hash, func() (*arena.Arena, error) {
		found, _ := a.Arenas.Find(hash)
		return found, nil
	})
	return found, found != nil
}

// Keep loads an arena that a server sent.
func (a *Atlas) Keep(name string, hash [32]byte, packed []byte) (*arena.Arena, error) {
	return a.get(hash, func() (*arena.Arena, error) { return a.Arenas.Keep(name, hash, packed) })
}

func (a *Atlas) get(hash [32]byte, load func() (*arena.Arena, error)) (*arena.Arena, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.arena != nil && a.arena.Hash == hash {
		return a.arena, nil
	}
	loaded, err := load()
	if loaded != nil {
		a.arena, a.nav = loaded, bot.NewMap(loaded)
	}
	return loaded, err
}

// Pilot returns a bot to play on one client that takes its arenas from a.
func (a *Atlas) Pilot(skill bot.Skill, seed uint64) func(*client.Client) entities.Command {
	var (
		brain *bot.Bot
		known *arena.Arena
		view  bot.View
		self  entities.Player
	)
	return func(c *client.Client) entities.Command {
		// Loading another arena holds the lock for long, so the bot stands still instead of blocking.
		if known != c.Arena() && a.mu.TryLock() {
			if a.arena == c.Arena() {
				brain, known = bot.New(a.nav, skill, seed), a.arena
				view = bot.View{}
			}
			a.mu.Unlock()
		}
		if known != c.Arena() {
			return entities.Command{}
		}
		// In a crowd a bot looks about less often, so that hundreds fit one core.
		if self = c.Self(); self.Age%int32(1+len(view.Others)/crowd) == 0 || view.Self == nil {
			c.Observe(&view)
		}
		view.Self = &self
		return brain.Think(&view)
	}
}
