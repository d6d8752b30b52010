package migrate

import (
	"bytes"
	"net/netip"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A note is any of the messages between a Node and a Host. All are reliable;
// amendPrivate goes in bulk, so that a large state holds nothing else up.
type note struct {
	kind noteKind

	node     uint64         // introduce
	name     string         // introduce
	canHost  bool           // introduce
	patch    []piece        // amend
	handover []byte         // offer
	addr     netip.AddrPort // refer
	ready    bool           // introduce, readiness
}

type noteKind uint8

const (
	introduce    noteKind = iota // from a Node that has joined, and again when its name changes
	amend                        // from the Host: the handover, as a patch to the last one on this connection
	offer                        // from a Node: a handover that the Host's does not cover
	refer                        // from a deposed Host: where the match is
	readiness                    // from a Node: whether it could take over now
	amendPrivate                 // from the Host: the private state, as a patch to the last one on this connection
)

func (n *note) Wire(c *wire.Codec) {
	wire.Bits(c, &n.kind, 3)
	switch n.kind {
	case introduce:
		c.Bool(&n.canHost)
		c.Bool(&n.ready)
		wire.Bits(c, &n.node, 64)
		wireName(c, &n.name)
	case readiness:
		c.Bool(&n.ready)
	case amend, amendPrivate:
		wire.Slice(c, &n.patch, maxPieces, func(c *wire.Codec, p *piece) {
			wire.Int(c, &p.skip)
			wire.Uint(c, &p.keep)
			c.Bytes(&p.insert, maxHandover)
		})
	case offer:
		c.Rest(&n.handover)
	case refer:
		wireAddrPort(c, &n.addr)
	}
}

func wireName(c *wire.Codec, name *string) {
	if c.String(name, maxName); c.Reading() {
		*name = protocol.Clean(*name, maxName)
	}
}

// A piece of a patch moves by skip in the old bytes, copies keep of them, and adds insert.
type piece struct {
	skip, keep int
	insert     []byte
}

const (
	minKeep   = 4
	blockSize = 8
	maxPieces = maxHandover/minKeep + 1
)

// diff returns the patch from old to next. It finds bytes changed in place, and runs that have moved.
func diff(old, next []byte) []piece {
	var blocks map[[blockSize]byte]int
	patch := []piece{{}}
	cursor, literal := 0, 0 // the end of the last copy in old, and in next
	for i := 0; i < len(next); {
		from := cursor + i - literal
		keep := sharedPrefix(old[min(from, len(old)):], next[i:])
		if keep < minKeep && i-literal >= blockSize && i+blockSize <= len(next) {
			if blocks == nil {
				blocks = indexBlocks(old)
			}
			if at, found := blocks[[blockSize]byte(next[i:])]; found {
				from, keep = at, sharedPrefix(old[at:], next[i:])
			}
		}
		if keep < minKeep {
			i++
			continue
		}
		patch[len(patch)-1].insert = next[literal:i]
		patch = append(patch, piece{skip: from - cursor, keep: keep})
		i += keep
		cursor, literal = from+keep, i
	}
	patch[len(patch)-1].insert = next[literal:]
	return patch
}

func indexBlocks(b []byte) map[[blockSize]byte]int {
	blocks := make(map[[blockSize]byte]int, len(b)/blockSize)
	for i := 0; i+blockSize <= len(b); i += blockSize {
		blocks[[blockSize]byte(b[i:])] = i
	}
	return blocks
}

func sharedPrefix(a, b []byte) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func apply(old []byte, patch []piece) ([]byte, bool) {
	var next bytes.Buffer
	cursor := 0
	for _, p := range patch {
		if p.skip < -cursor || p.skip > len(old)-cursor || p.keep > len(old)-cursor-p.skip || next.Len()+p.keep+len(p.insert) > maxHandover {
			return nil, false
		}
		cursor += p.skip + p.keep
		next.Write(old[cursor-p.keep : cursor])
		next.Write(p.insert)
	}
	return next.Bytes(), true
}
