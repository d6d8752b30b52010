// Package protocol holds what sessions and discovery have in common: the frame
// around a datagram that is not encrypted, which tells one game's from another's.
package protocol

import (
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
)

// Overhead is the size of a frame with an empty body.
const Overhead = headerSize + crc32.Size

const headerSize = 17

// ID returns the 32-bit protocol id of one version of a game.
func ID(name string, version uint32) uint32 {
	var buf [128]byte
	sum := sha256.Sum256(binary.BigEndian.AppendUint32(append(buf[:0], name...), version))
	return binary.BigEndian.Uint32(sum[:])
}

// Revision numbers this module's wire format. Two revisions cannot play together.
const Revision = 4

// A frame carries the game's version plus this, so that a program of revision 1,
// which knows of no revisions, reports that the versions differ.
const (
	revisionStep   = 1_000_000
	revisionOffset = Revision * revisionStep
)

// A Frame is laid out as
//
//	kind:1  protocol id:4  version:4  token:8  body  CRC-32:4
//
// The version travels beside the id so that another version of the same game
// can be told from a different game.
type Frame struct {
	Kind    byte
	Version uint32
	Token   uint64 // pairs an answer with its question
	Body    []byte

	stamp uint32 // the version as it arrived
}

// Speaks reports whether a parsed frame is from the given version of the game
// and from this Revision.
func (f Frame) Speaks(version uint32) bool { return f.stamp == version+revisionOffset }

// Append appends f, as the named game's, to dst.
func (f Frame) Append(dst []byte, name string) []byte {
	start := len(dst)
	dst = append(dst, f.Kind)
	dst = binary.BigEndian.AppendUint32(dst, ID(name, f.Version+revisionOffset))
	dst = binary.BigEndian.AppendUint32(dst, f.Version+revisionOffset)
	dst = binary.BigEndian.AppendUint64(dst, f.Token)
	dst = append(dst, f.Body...)
	return binary.BigEndian.AppendUint32(dst, crc32.ChecksumIEEE(dst[start:]))
}

// Parse reads an undamaged frame of any version of the named game.
func Parse(b []byte, name string) (Frame, bool) {
	end := len(b) - crc32.Size
	if end < headerSize || crc32.ChecksumIEEE(b[:end]) != binary.BigEndian.Uint32(b[end:]) {
		return Frame{}, false
	}
	stamp := binary.BigEndian.Uint32(b[5:])
	f := Frame{Kind: b[0], Version: stamp, Token: binary.BigEndian.Uint64(b[9:]), Body: b[headerSize:end], stamp: stamp}
	if revision := stamp / revisionStep; revision <= Revision {
		f.Version -= revision * revisionStep
	}
	return f, binary.BigEndian.Uint32(b[1:]) == ID(name, stamp)
}
