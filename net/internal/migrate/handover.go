package migrate

import (
	"net/netip"
	"slices"

	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	maxHeirs = 32
	// maxBackups is how many of the first heirs hold the whole state.
	maxBackups = 2
	maxAbsent  = 64
	maxBans    = 1024
	maxName    = 64
)

// A handover is what every player needs to find the next host. It is empty while migration is off.
type handover struct {
	secret     [32]byte // the same for the whole match; it authenticates probes
	generation uint32   // hosts before this one
	downtime   uint32   // see status
	maxPeers   int
	people     uint16 // in the match, with those whose place is held
	heirs      []heir
	absent     []netip.AddrPort // players who vanished, and may be playing on elsewhere
	// banned has no addresses, because every joiner is sent it.
	banned []session.PublicKey
}

type heir struct {
	node     uint64 // two windows on one machine may share an identity, but not this
	identity session.PublicKey
	addr     netip.AddrPort
	name     string
}

// Wire keeps every field on a byte boundary, so that a small change makes a small patch.
func (w *handover) Wire(c *wire.Codec) {
	c.Array(w.secret[:])
	wire.Bits(c, &w.generation, 32)
	wire.Bits(c, &w.downtime, 32)
	wire.Bits(c, &w.maxPeers, 16)
	wire.Bits(c, &w.people, 16)
	wire.Slice(c, &w.heirs, maxHeirs, func(c *wire.Codec, h *heir) {
		c.Array(h.identity[:])
		wire.Bits(c, &h.node, 64)
		wireAddrPort(c, &h.addr)
		wireName(c, &h.name)
	})
	wire.Slice(c, &w.absent, maxAbsent, wireAddrPort)
	wire.Slice(c, &w.banned, maxBans, func(c *wire.Codec, identity *session.PublicKey) { c.Array(identity[:]) })
}

func (w *handover) enabled() bool { return w.secret != [32]byte{} }

// bars reports whether an answer is from a banned player, who still knows the secret.
func (w *handover) bars(s sighting) bool { return s.answered && slices.Contains(w.banned, s.identity) }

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
