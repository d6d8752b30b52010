package migrate

import (
	"net/netip"

	"github.com/lanfall-game/lanfall/net/internal/patch"
	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A note is any of the messages between a Node and a Host. All are reliable.
type note struct {
	kind noteKind

	node      uint64         // introduce, entrust
	name      string         // introduce
	readiness Readiness      // introduce
	proof     [macSize]byte  // introduce: shows that the Node has been in this match
	key       Key            // introduce: the Host's, if the Node holds it; entrust
	patch     patch.Patch    // amend
	addr      netip.AddrPort // refer
}

type noteKind uint8

const (
	introduce noteKind = iota // from a Node that has joined, and again when its name or readiness changes
	amend                     // from the Host: the handover, as a patch to the last one on this connection
	entrust                   // from the Host: the key to an heir's sealed state
	refer                     // from a deposed Host: where the match is
)

func (n *note) Wire(c *wire.Codec) {
	wire.Bits(c, &n.kind, 2)
	switch n.kind {
	case introduce:
		wire.Bits(c, &n.readiness, 2)
		wire.Bits(c, &n.node, 64)
		wireName(c, &n.name)
		c.Array(n.proof[:])
		c.Array(n.key[:])
	case amend:
		n.patch.Wire(c)
	case entrust:
		wire.Bits(c, &n.node, 64)
		c.Array(n.key[:])
	case refer:
		wireAddrPort(c, &n.addr)
	}
}

func wireName(c *wire.Codec, name *string) {
	if c.String(name, maxName); c.Reading() {
		*name = protocol.Clean(*name, maxName)
	}
}

// membership is what a Node shows a new host in place of the match's secret.
func membership(secret *[32]byte) [macSize]byte { return [macSize]byte(mac(secret, []byte("member"))) }
