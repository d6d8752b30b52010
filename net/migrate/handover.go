package migrate

import (
	"net/netip"
	"slices"

	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// MaxState is the most that [Host.Carry] and [Host.CarryPrivate] take, in bytes.
const MaxState = 128 << 10

const (
	maxHeirs = 32
	// privateHeirs is how many of the first heirs are sent the private state.
	privateHeirs = 2
	maxAbsent    = 64
	maxSeen      = 32
	maxBans      = 1024
	maxName      = 64
	maxHandover  = 200 << 10
)

// A handover is all that a host leaves to its heirs. It is empty, but for the
// version, while migration is off.
type handover struct {
	version
	secret     [32]byte // the same for the whole match; it authenticates probes
	generation uint32   // hosts before this one
	downtime   uint32   // see status
	maxPeers   int
	heirs      []heir
	absent     []netip.AddrPort // players who vanished, and may be playing on elsewhere
	seen       []version        // earlier and parallel handovers that state takes account of
	bans       []session.Ban
	state      []byte
}

// A version names one handover. Each host's term has a random number of its own.
type version struct {
	term   uint64
	serial uint32
}

type heir struct {
	node     uint64 // two windows on one machine may share an identity, but not this
	identity session.PublicKey
	addr     netip.AddrPort
	name     string
}

// Wire keeps every field on a byte boundary, so that a small change makes a small patch.
func (w *handover) Wire(c *wire.Codec) {
	wireVersion(c, &w.version)
	c.Array(w.secret[:])
	wire.Bits(c, &w.generation, 32)
	wire.Bits(c, &w.downtime, 32)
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
	wire.Slice(c, &w.seen, maxSeen, wireVersion)
	c.Rest(&w.state)
	if len(w.state) > MaxState {
		c.Fail(wire.ErrRange)
	}
}

func (w *handover) enabled() bool { return w.secret != [32]byte{} }

// banned reports whether addr is that of a banned player, who still knows the secret.
func (w *handover) banned(addr netip.AddrPort) bool {
	return slices.ContainsFunc(w.bans, func(b session.Ban) bool { return b.Addr == addr.Addr() })
}

// covers reports whether w's state already includes that of the handover version e.
func (w *handover) covers(e version) bool {
	asLate := func(seen version) bool { return seen.term == e.term && seen.serial >= e.serial }
	return asLate(w.version) || slices.ContainsFunc(w.seen, asLate)
}

// absorb records that w's state includes other's, and so all that other covers.
func (w *handover) absorb(other *handover) {
	for _, e := range append(slices.Clone(other.seen), other.version) {
		if e.term != w.term && !w.covers(e) {
			w.seen = append(slices.DeleteFunc(w.seen, func(old version) bool { return old.term == e.term }), e)
		}
	}
	w.seen = w.seen[max(len(w.seen)-maxSeen, 0):]
}

func wireVersion(c *wire.Codec, e *version) {
	wire.Bits(c, &e.term, 64)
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
