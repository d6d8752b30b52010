package migrate

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"net/netip"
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
	probePadding    = 144
	macSize         = 16
)

type role uint8

const (
	seeking   role = iota // has no host, or has not heard from it lately
	following             // hears a host
	hosting
)

// notAnHeir is the place of a player who will never take over.
const notAnHeir = 255

// A status is a player's answer to "where is the match?".
type status struct {
	role       role
	node       uint64
	generation uint32
	place      uint8          // seeking: in the line of heirs
	host       netip.AddrPort // following
	people     uint16         // hosting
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
	wire.Bits(c, &s.people, 16)
	wire.Bits(c, &s.downtime, 32)
	c.Array(s.identity[:])
	wireAddrPort(c, &s.host)
	wireName(c, &s.name)
}

// outranks orders hosts: by their people, then the one whose match has been
// played for longer, so that a host who slept gives way, and then the earlier one.
func (s status) outranks(other status) bool {
	return cmp.Or(cmp.Compare(other.people, s.people), cmp.Compare(s.downtime, other.downtime),
		cmp.Compare(s.generation, other.generation), cmp.Compare(s.node, other.node)) < 0
}

// precedes orders heirs: by who has the later host's handover, and then by their place in it.
func (s status) precedes(other status) bool {
	return s.place != notAnHeir &&
		cmp.Or(cmp.Compare(other.generation, s.generation), cmp.Compare(s.place, other.place), cmp.Compare(s.node, other.node)) < 0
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
