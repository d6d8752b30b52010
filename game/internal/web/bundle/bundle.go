// Package bundle provides the game's build for browsers. Every executable
// carries its own source, so that browsers get exactly the server's rules. A
// release carries the build too; any other executable compiles it once and caches it.
package bundle

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
)

// A Game is the files that a browser needs.
type Game struct {
	// Hash names this build in URLs.
	Hash string
	// Loader is Go's wasm_exec.js, which must come from the release of Go that built Module.
	Loader []byte
	// Module is the WebAssembly module in gzip, and Size its bytes once unpacked.
	Module []byte
	Size   int
}

// pack lays a bundle out as
//
//	SHA-256 of the rest:32  size of the loader:4  loader  module in gzip
func pack(loader, module []byte) []byte {
	out := bytes.NewBuffer(append(binary.BigEndian.AppendUint32(make([]byte, sha256.Size), uint32(len(loader))), loader...))
	w, _ := gzip.NewWriterLevel(out, gzip.BestCompression) // the level is valid, and memory takes every write
	_, _ = w.Write(module)
	_ = w.Close()
	sum := sha256.Sum256(out.Bytes()[sha256.Size:])
	copy(out.Bytes(), sum[:])
	return out.Bytes()
}

var errDamaged = errors.New("the browser's build is damaged")

// Unpack reads what Compile made. The result shares its bytes.
func Unpack(packed []byte) (*Game, error) {
	const header, gzipTrailer = sha256.Size + 4, 4
	if len(packed) < header || sha256.Sum256(packed[sha256.Size:]) != [sha256.Size]byte(packed) {
		return nil, errDamaged
	}
	size, rest := uint64(binary.BigEndian.Uint32(packed[sha256.Size:])), packed[header:]
	if size+gzipTrailer > uint64(len(rest)) {
		return nil, errDamaged
	}
	return &Game{
		Hash: hex.EncodeToString(packed[:8]), Loader: rest[:size], Module: rest[size:],
		Size: int(binary.LittleEndian.Uint32(rest[len(rest)-gzipTrailer:])),
	}, nil
}
