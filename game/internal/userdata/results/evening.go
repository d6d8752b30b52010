package results

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	// MaxEvening is the most matches in one evening, and MaxStruck the most players, or matches, struck from it.
	MaxEvening, MaxStruck = 1024, 256
	// LongBreak is how long nobody must have played for a server to begin a new evening by itself.
	LongBreak = 6 * time.Hour
)

// An Evening is the matches that share one table of standings. A match belongs to
// the evening whose ID it carries, whenever it is dated. An Evening's slices are
// replaced and never changed, so a copy may be kept.
type Evening struct {
	Header
	// Matches are in the order in which they were played.
	Matches []*Match
}

// A Header is all of an Evening but its matches.
type Header struct {
	ID   ID   `json:"id"`
	Solo bool `json:"solo"`
	// Lock tells which password the evening was played under, or that it had none; see [LockOf].
	// It is 0 if that is not known.
	Lock ID `json:"lock"`
	// Played is the Number of the latest match.
	Played int `json:"played"`
	// Over is set once the host has ended the evening.
	Over bool `json:"over"`
	// ByWins marks an evening from before evenings had IDs, which keeps the ranking that it had then.
	ByWins bool `json:"by_wins"`
	// The struck do not count in the standings.
	StruckPlayers []ID `json:"struck_players"`
	StruckMatches []ID `json:"struck_matches"`
	// Champion is the name of who won the evening's latest tournament.
	Champion string `json:"champion"`
}

// LockOf returns the Lock of an evening that is played under a server's key.
func LockOf(evening ID, key session.Key) ID {
	mac := hmac.New(sha256.New, key[:])
	mac.Write([]byte("Lanfall evening " + evening.String()))
	return ID(binary.BigEndian.Uint64(mac.Sum(nil)))
}

// Wire carries a Header from the server to the players.
func (h *Header) Wire(c *wire.Codec) {
	if c.Reading() {
		*h = Header{}
	}
	wireID(c, &h.ID)
	wireID(c, &h.Lock)
	wire.Bits(c, &h.Played, 16)
	c.Bool(&h.Solo)
	c.Bool(&h.Over)
	c.Bool(&h.ByWins)
	wire.Slice(c, &h.StruckPlayers, MaxStruck, wireID)
	wire.Slice(c, &h.StruckMatches, MaxStruck, wireID)
	c.String(&h.Champion, maxText)
	if c.Reading() {
		h.Champion = wire.Clean(h.Champion, maxText)
	}
}

func wireID(c *wire.Codec, id *ID) { wire.Bits(c, id, 64) }

// SetHeader takes a newer header. That of another evening drops the matches.
func (e *Evening) SetHeader(h Header) {
	if h.ID != e.ID {
		e.Matches = nil
	}
	e.Header = h
}

// Add puts a match in its place, unless it is there already or belongs to another evening.
func (e *Evening) Add(m *Match) {
	if m.Evening == 0 || m.Evening != e.ID || e.Match(m.ID) != nil || len(e.Matches) >= MaxEvening {
		return
	}
	at, _ := slices.BinarySearchFunc(e.Matches, m, inOrderOfPlay)
	e.Matches = slices.Concat(e.Matches[:at], []*Match{m}, e.Matches[at:])
	e.Played = max(e.Played, m.Number)
}

// Two servers that share a folder may go on with the same evening, and give out the same numbers.
func inOrderOfPlay(a, b *Match) int { return cmp.Or(a.Number-b.Number, cmp.Compare(a.ID, b.ID)) }

// Match returns one of the matches, or nil.
func (e *Evening) Match(id ID) *Match {
	if i := slices.IndexFunc(e.Matches, func(m *Match) bool { return m.ID == id }); i >= 0 {
		return e.Matches[i]
	}
	return nil
}

// unnamedEvening returns the last evening among results that name none, as the
// release that wrote them divided them: at a pause of 6 hours, and after 24 hours
// or 256 matches. Solo matches count only in an evening that has no others.
// The matches are oldest first.
func unnamedEvening(matches []*Match) Evening {
	const gap, longest, most = 6 * time.Hour, 24 * time.Hour, 256
	matches = slices.DeleteFunc(slices.Clone(matches), func(m *Match) bool { return m.Evening != 0 })
	if len(matches) == 0 {
		return Evening{}
	}
	first, last := len(matches)-1, matches[len(matches)-1]
	for first > 0 && len(matches)-first < most {
		earlier := matches[first-1].Ended
		if matches[first].Ended.Sub(earlier) >= gap || last.Ended.Sub(earlier) >= longest {
			break
		}
		first--
	}
	matches = matches[first:]
	solo := !slices.ContainsFunc(matches, func(m *Match) bool { return !m.Solo })
	matches = slices.DeleteFunc(matches, func(m *Match) bool { return m.Solo != solo })
	e := Evening{Header: Header{ID: matches[0].ID, Solo: solo, ByWins: true}}
	for i, m := range matches {
		numbered := *m
		numbered.Evening, numbered.Number = e.ID, i+1
		e.Add(&numbered)
	}
	return e
}
