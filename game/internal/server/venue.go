package server

import (
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/session"
)

// maxDownloads is how many joiners get the arena at once. It bounds the memory
// that they take, and their share of the host's link.
const maxDownloads = 4

// venue is an arena with what is made from it in the background, on first need.
type venue struct {
	*arena.Arena
	name                  string
	walls                 *arena.Walls
	nav                   *bot.Map
	packed                []byte
	navBegun, packedBegun bool
}

// download is how far a joiner has come in getting the arena.
type download uint8

const (
	notAsked download = iota
	asked
	sent
)

// navigation returns the bots' map of the arena, or nil while it is being made.
func (w *world) navigation() *bot.Map {
	v := w.venue
	if !v.navBegun {
		v.navBegun = true
		w.jobs = append(w.jobs, func() func(*world) {
			nav := bot.NewMap(v.Arena)
			return func(*world) { v.nav = nav }
		})
	}
	return v.nav
}

// packedArena returns the arena's file for joiners, or nil while it is being made.
func (w *world) packedArena() []byte {
	v := w.venue
	if !v.packedBegun {
		v.packedBegun = true
		w.jobs = append(w.jobs, func() func(*world) {
			packed := v.Pack()
			return func(w *world) {
				v.packed = packed
				w.serveDownloads()
			}
		})
	}
	return v.packed
}

// serveDownloads sends the arena to those who asked, a few at a time.
func (w *world) serveDownloads() {
	running := 0
	for _, m := range w.people {
		if m.download == sent && !m.seated && w.link.Stats(m.peer).Queued > 0 {
			running++
		}
	}
	for _, m := range w.members {
		if m == nil || m.person == nil || m.download != asked || running == maxDownloads {
			continue
		}
		// A full queue still holds an earlier arena; the next call tries again.
		packed := w.packedArena()
		if packed != nil && w.link.Send(m.peer, session.Bulk, &proto.ArenaFile{Epoch: w.epoch, Packed: packed}) == nil {
			m.download = sent
			running++
		}
	}
}
