package server

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/rotation"
)

// heir lets the host choose who hosts next, and sends that person the rotation's own arenas.
type heir struct {
	*common
	schedule *schedule
	// chosen is nil until the host has chosen.
	chosen *member
	// waiting are the arenas that chosen has yet to keep. Of the first, offset bytes have been sent.
	waiting []packedArena
	offset  int
	// sent holds the hashes of those that chosen has kept, by their names in the rotation.
	sent map[string][32]byte
}

type packedArena struct {
	name string
	hash [32]byte
	data []byte
}

// ChooseHeir names who takes over when this host leaves, or with no name takes the likeliest.
// Status tells when they have all the arenas.
func (s *Server) ChooseHeir(who string) (text string, err error) {
	if s.options.Dedicated || s.solo {
		return "", errors.New("only a match that a player hosts can pass to another")
	}
	var list rotation.Rotation
	s.net.Do(func() { list = s.schedule.Rotation() })
	var arenas []packedArena
	for name, own := range list.OwnArenas() {
		arenas = append(arenas, packedArena{name, own.Hash, own.Arena.Pack()})
	}
	s.net.Do(func() { text, err = s.heir.choose(who, arenas) })
	return text, err
}

func (h *heir) choose(who string, arenas []packedArena) (string, error) {
	m, err := h.find(who)
	if first := h.net.Heir(); who == "" && first != nil {
		m, err = h.members[first.ID], nil
	}
	if err != nil {
		return "", err
	}
	if m.Host || !m.Connected() || !h.net.PreferHeir(m.Player) {
		return "", errors.New(m.Name + " cannot host; choose a guest who does not play in a browser")
	}
	h.chosen = m
	h.waiting, h.offset = arenas, 0
	h.sent = map[string][32]byte{}
	if len(arenas) == 0 {
		return m.Name + " hosts when you leave.", nil
	}
	return fmt.Sprintf("%s hosts when you leave, and is being sent the rotation's own arenas: %d.", m.Name, len(arenas)), nil
}

// update sends at a pace that leaves room for the match.
func (h *heir) update() {
	if h.chosen != nil && (!h.has(h.chosen) || !h.chosen.Connected()) {
		h.chosen, h.waiting = nil, nil
	}
	if len(h.waiting) == 0 || !h.every(time.Second/30) || h.chosen.Stats().Queued >= maxQueued {
		return
	}
	a := h.waiting[0]
	if end := min(h.offset+proto.ArenaPartSize, len(a.data)); end > h.offset {
		h.tell(h.chosen, &proto.ArenaPart{Hash: a.hash, Offset: h.offset, Size: len(a.data), Data: a.data[h.offset:end]})
		h.offset = end
	}
}

func (h *heir) kept(m *member, hash [32]byte) {
	if m != h.chosen || len(h.waiting) == 0 || h.waiting[0].hash != hash {
		return
	}
	h.sent[h.waiting[0].name] = hash
	h.waiting, h.offset = slices.Delete(h.waiting, 0, 1), 0
	h.checkpoint()
}
