package rotation

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/net/wire"
)

// Saved is a Rotation as the next host gets it. It holds no path: paths are of no
// use to an heir, and no business of the other players.
type Saved struct {
	entries []savedEntry
	// at indexes entries.
	at   int
	mode entities.Mode
}

type savedEntry struct {
	name string
	// mode is the entry's own, if hasMode.
	mode    entities.Mode
	hasMode bool
	// hash is zero unless the arena's file has been sent to the heir.
	hash [32]byte
}

// OwnArenas loads those of the rotation that are not in the executable, by the names in their entries.
// An arena that cannot be opened would not be played, and is left out.
func (r Rotation) OwnArenas() map[string]Choice {
	own := map[string]Choice{}
	for _, entry := range r.Entries {
		name, mode := words.SplitEntry(entry, r.Mode)
		_, received := r.Received[name]
		if choice, err := r.Open(name, mode); err == nil && (received || choice.Arena.Path != "") {
			own[name] = choice
		}
	}
	return own
}

// Save takes the hashes of the OwnArenas that the heir has been sent.
func (r Rotation) Save(sent map[string][32]byte) Saved {
	saved := Saved{at: Unlisted, mode: r.Mode}
	for i, entry := range r.Entries {
		name, mode := words.SplitEntry(entry, r.Mode)
		e := savedEntry{name: name, mode: mode, hasMode: name != entry, hash: sent[name]}
		if e.hash != [32]byte{} {
			e.name = Stem(name)
		}
		if e.name == filepath.Base(e.name) {
			saved.entries = append(saved.entries, e)
		}
		if i == r.At {
			saved.at = len(saved.entries) - 1
		}
	}
	return saved
}

// Restore takes up an earlier host's rotation. It keeps the arenas that were sent
// or are in the library, so that the old host cannot have other files opened.
func (r *Rotation) Restore(saved Saved) {
	known := r.Library.Names()
	*r = Rotation{Library: r.Library, At: Unlisted, Mode: saved.mode, Received: map[string][32]byte{}}
	for i, e := range saved.entries {
		sent := e.hash != [32]byte{}
		if sent {
			e.name = wire.Clean(strings.ReplaceAll(e.name, ":", " "), proto.MaxServerName)
			r.Received[e.name] = e.hash
		}
		if sent || slices.ContainsFunc(known, func(name string) bool { return strings.EqualFold(name, e.name) }) {
			if e.hasMode {
				e.name += ":" + e.mode.String()
			}
			r.Entries = append(r.Entries, e.name)
		}
		if i == saved.at {
			r.At = len(r.Entries) - 1
		}
	}
}

const longestName = 4096

// Wire lays the rotation out.
func (s *Saved) Wire(c *wire.Codec) {
	wire.Bits(c, &s.at, 16)
	proto.WireMode(c, &s.mode)
	wire.Slice(c, &s.entries, MaxEntries, func(c *wire.Codec, e *savedEntry) {
		sent := e.hash != [32]byte{}
		c.String(&e.name, longestName)
		proto.WireMode(c, &e.mode)
		c.Bool(&e.hasMode)
		c.Bool(&sent)
		if sent {
			c.Array(e.hash[:])
		}
	})
}

// WireChoice carries a choice without its Arena.
func WireChoice(c *wire.Codec, choice *Choice) {
	c.String(&choice.Name, longestName)
	c.Array(choice.Hash[:])
	wire.Bits(c, &choice.At, 16)
	proto.WireMode(c, &choice.Mode)
	if c.Reading() {
		choice.Name = wire.Clean(choice.Name, proto.MaxServerName)
		choice.At = max(choice.At, Unlisted)
	}
}
