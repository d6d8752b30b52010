// Package patch sends a version of some bytes as its difference from the one before.
package patch

import (
	"bytes"

	"github.com/lanfall-game/lanfall/net/wire"
)

// MaxSize is the largest version, in bytes.
const MaxSize = 4 << 20

// A Patch turns one version into the next.
type Patch []piece

// A piece moves by skip in the old bytes, copies keep of them, and adds insert.
type piece struct {
	skip, keep int
	insert     []byte
}

// Wire carries the patch.
func (patch *Patch) Wire(c *wire.Codec) {
	wire.Slice(c, patch, MaxSize/minKeep+1, func(c *wire.Codec, p *piece) {
		wire.Int(c, &p.skip)
		wire.Uint(c, &p.keep)
		c.Bytes(&p.insert, MaxSize)
	})
}

const (
	minKeep   = 4
	blockSize = 8
)

// Diff returns the patch from old to next. It finds bytes changed in place, and runs that have moved.
func Diff(old, next []byte) Patch {
	var blocks map[[blockSize]byte]int
	patch := Patch{{}}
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

// Apply returns the next version, and false if the patch is not one to old.
func (patch Patch) Apply(old []byte) ([]byte, bool) {
	var next bytes.Buffer
	cursor := 0
	for _, p := range patch {
		if p.skip < -cursor || p.skip > len(old)-cursor || p.keep > len(old)-cursor-p.skip || next.Len()+p.keep+len(p.insert) > MaxSize {
			return nil, false
		}
		cursor += p.skip + p.keep
		next.Write(old[cursor-p.keep : cursor])
		next.Write(p.insert)
	}
	return next.Bytes(), true
}

// Size returns about how many bytes the patch takes on the wire.
func (patch Patch) Size() (bytes int) {
	for _, p := range patch {
		const header = 2
		bytes += header + len(p.insert)
	}
	return bytes
}
