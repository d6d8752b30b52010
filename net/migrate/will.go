package migrate

import (
	"net/netip"
	"slices"

	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// MaxState is the most that [Host.Carry] takes, in bytes.
const MaxState = 128 << 10

const (
	maxHeirs  = 32
	maxAbsent = 64
	maxSeen   = 32
	maxBans   = 1024
	maxName   = 64
	maxWill   = 200 << 10
)

// A will is all that a host leaves to its heirs. It is empty, but for the
// edition, while migration is off.
type will struct {
	edition
	secret     [32]byte // the same for the whole match; it authenticates probes
	generation uint32   // hosts before this one
	maxPeers   int
	heirs      []heir
	absent     []netip.AddrPort // players who vanished, and may be playing on elsewhere
	seen       []edition        // earlier and parallel wills that state takes account of
	bans       []session.Ban
	state      []byte
}

// An edition names one will. Each host's reign has a random number of its own.
type edition struct {
	reign  uint64
	serial uint32
}

type heir struct {
	node     uint64 // two windows on one machine may share an identity, but not this
	identity session.PublicKey
	addr     netip.AddrPort
	name     string
}

// Wire keeps every field on a byte boundary, so that a small change makes a small patch.
func (w *will) Wire(c *wire.Codec) {
	wireEdition(c, &w.edition)
	c.Array(w.secret[:])
	wire.Bits(c, &w.generation, 32)
	wire.Bits(c, &w.maxPeers, 16)
	wire.Slice(c, &w.heirs, maxHeirs, func(c *wire.Codec, h *heir) {
		c.Array(h.identity[:])
		wire.Bits(c, &h.node, 64)
		wireAddrPort(c, &h.addr)
		wireName(c, &h.name)
	})
	wire.Slice(c, &w.absent, maxAbsent, wireAddrPort)
	wire.Slice(c, &w.bans, maxBans, func(c *wire.Codec, b *session.Ban) {
		c.Array(b.Identity[:])
		wireAddr(c, &b.Addr)
	})
	wire.Slice(c, &w.seen, maxSeen, wireEdition)
	c.Rest(&w.state)
	if len(w.state) > MaxState {
		c.Fail(wire.ErrRange)
	}
}

func (w *will) enabled() bool { return w.secret != [32]byte{} }

// banned reports whether addr is that of a banned player, who still knows the secret.
func (w *will) banned(addr netip.AddrPort) bool {
	return slices.ContainsFunc(w.bans, func(b session.Ban) bool { return b.Addr == addr.Addr() })
}

// covers reports whether w takes account of the will e.
func (w *will) covers(e edition) bool {
	asLate := func(seen edition) bool { return seen.reign == e.reign && seen.serial >= e.serial }
	return asLate(w.edition) || slices.ContainsFunc(w.seen, asLate)
}

// absorb notes that w takes account of other, and so of all that other does.
func (w *will) absorb(other *will) {
	for _, e := range append(slices.Clone(other.seen), other.edition) {
		if e.reign != w.reign && !w.covers(e) {
			w.seen = append(slices.DeleteFunc(w.seen, func(old edition) bool { return old.reign == e.reign }), e)
		}
	}
	w.seen = w.seen[max(len(w.seen)-maxSeen, 0):]
}

func wireEdition(c *wire.Codec, e *edition) {
	wire.Bits(c, &e.reign, 64)
	wire.Bits(c, &e.serial, 32)
}

func wireAddr(c *wire.Codec, addr *netip.Addr) {
	b := addr.AsSlice()
	c.Bytes(&b, 16)
	if c.Reading() {
		*addr, _ = netip.AddrFromSlice(b) // any other length means none
	}
}

func wireAddrPort(c *wire.Codec, addr *netip.AddrPort) {
	ip, port := addr.Addr(), addr.Port()
	wireAddr(c, &ip)
	if wire.Bits(c, &port, 16); c.Reading() {
		*addr = netip.AddrPortFrom(ip, port)
	}
}

// seenFromHere translates an address as the machine at teller sees it: its
// loopback is that machine, and its link-local network is ours.
func seenFromHere(addr, teller netip.AddrPort) netip.AddrPort {
	ip := addr.Addr()
	if ip.IsLoopback() {
		ip = teller.Addr()
	} else if ip.IsLinkLocalUnicast() {
		ip = ip.WithZone(teller.Addr().Zone())
	}
	return netip.AddrPortFrom(ip, addr.Port())
}
