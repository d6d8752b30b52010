package migrate

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"net/netip"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// Players ask each other what they see with datagrams outside any session:
//
//	kind:1  token:8  body  MAC:16
//
// A probe's body is padding, as long as the longest answer's. An answer's is a status.
const (
	kindProbe  = 0xA1
	kindAnswer = 0xA2

	probeHeaderSize = 9
	probePadding    = 160
	macSize         = 16
)

type role uint8

const (
	seeking   role = iota // has no host, or has not heard from it lately
	following             // hears a host
	standing              // is a candidate, and waits for somebody to join
	hosting
)

// The places of the players who are not in the line of heirs.
const (
	lastResort = maxHeirs
	behindAll  = maxHeirs + 1 // has only the level before
	notAnHeir  = 255
)

// A status is a player's answer to "where is the match?".
type status struct {
	role       role
	node       uint64
	generation uint32
	place      uint8          // seeking, standing: in the line of heirs
	commits    uint32         // seeking, standing: see Node.SetCommits
	progress   uint32         // seeking, standing: see Node.SetProgress, in milliseconds
	host       netip.AddrPort // following
	people     uint16         // hosting
	quorum     bool           // hosting: see Standing
	lastCommit uint64         // hosting: see Standing
	// downtime is the milliseconds for which a host's match has stood still: while
	// it or an earlier host was asleep, and while a host was being replaced.
	downtime uint32
	identity session.PublicKey
	name     string
}

func (s *status) Wire(c *wire.Codec) {
	wire.Bits(c, &s.role, 8)
	wire.Bits(c, &s.node, 64)
	wire.Bits(c, &s.generation, 32)
	wire.Bits(c, &s.place, 8)
	wire.Bits(c, &s.commits, 32)
	wire.Bits(c, &s.progress, 32)
	wire.Bits(c, &s.lastCommit, 64)
	wire.Bits(c, &s.people, 16)
	wire.Bits(c, &s.downtime, 32)
	c.Array(s.identity[:])
	wireAddrPort(c, &s.host)
	wireName(c, &s.name)
	c.Bool(&s.quorum)
}

// outranks orders hosts. A side with a quorum goes first, and failing that the one
// with the later commit. Then comes the one with more people, then the one whose
// match has been played for longer, so that a host who slept gives way, and then the earlier one.
func (s status) outranks(other status) bool {
	if s.quorum != other.quorum {
		return s.quorum
	}
	if !s.quorum && s.lastCommit != other.lastCommit {
		return s.lastCommit > other.lastCommit
	}
	return cmp.Or(cmp.Compare(other.people, s.people), cmp.Compare(s.downtime, other.downtime),
		cmp.Compare(s.generation, other.generation), cmp.Compare(s.node, other.node)) < 0
}

// staleAfter is how far an heir's progress may lie behind another's before its
// state counts as older, in milliseconds.
const staleAfter = 1500

// nextHost picks who should take over, and returns false if nobody can. It keeps
// those with the level and the newest state. Of them it takes a candidate if
// there is one, and else the first in the line of heirs. It compares no measured
// times, because two players who disagreed could each wait for the other.
func nextHost(players []status) (status, bool) {
	players = slices.DeleteFunc(players, func(s status) bool { return s.place == notAnHeir })
	if len(players) == 0 {
		return status{}, false
	}
	keepLeast := func(slack int64, measure func(status) int64) {
		least := measure(slices.MinFunc(players, func(a, b status) int { return cmp.Compare(measure(a), measure(b)) }))
		players = slices.DeleteFunc(players, func(s status) bool { return measure(s) > least+slack })
	}
	keepLeast(0, func(s status) int64 { return int64(s.place / behindAll) })
	keepLeast(0, func(s status) int64 { return -int64(s.generation) })
	keepLeast(0, func(s status) int64 { return -int64(s.commits) })
	keepLeast(staleAfter, func(s status) int64 { return -int64(s.progress) })
	return slices.MinFunc(players, func(a, b status) int {
		return cmp.Or(cmp.Compare(b.role, a.role), cmp.Compare(a.place, b.place), cmp.Compare(a.node, b.node))
	}), true
}

// A sighting is what an authenticated probe or a recent answer says of another player.
type sighting struct {
	status
	from     netip.AddrPort
	at       time.Time
	answered bool // a probe shows only that there is a player at from
}

func seal(secret *[32]byte, kind byte, token uint64, body []byte) []byte {
	b := append(binary.BigEndian.AppendUint64([]byte{kind}, token), body...)
	return append(b, mac(secret, b)...)
}

func unseal(secret *[32]byte, b []byte) (token uint64, body []byte, ok bool) {
	end := len(b) - macSize
	if end < probeHeaderSize || !hmac.Equal(b[end:], mac(secret, b[:end])) {
		return 0, nil, false
	}
	return binary.BigEndian.Uint64(b[1:]), b[probeHeaderSize:end], true
}

func mac(secret *[32]byte, b []byte) []byte {
	h := hmac.New(sha256.New, secret[:])
	h.Write(b)
	return h.Sum(nil)[:macSize]
}
