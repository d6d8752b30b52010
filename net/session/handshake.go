package session

import (
	"encoding/binary"

	"github.com/flynn/noise"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
)

// The handshake, in frames of package protocol. The client repeats its last
// frame until it is answered, and a refusal may answer any of them.
//
//	client                              server
//	hello    no cookie, Noise 1  ->
//	                             <-     cookie    (the server keeps nothing)
//	hello    cookie, Noise 1     ->
//	                             <-     welcome   Noise 2, with "locked"
//	proof    Noise 3             ->
//	                             <-     data packets
const (
	kindHello = 0x81 + iota
	kindCookie
	kindWelcome
	kindProof
	kindRefusal
)

// The sizes of the frames' bodies.
const (
	cookieSize  = 16
	helloSize   = cookieSize + 48
	welcomeSize = 97
	proofSize   = 64
	refusalSize = 1
)

var suite = noise.NewCipherSuite(noise.DH25519, noise.CipherAESGCM, noise.HashSHA256)

// newNoise begins Noise XXpsk3. With the password's key last, neither a
// listener nor a stranger who dials gets anything to test guesses against.
func (e *endpoint) newNoise(initiator bool) (*noise.HandshakeState, error) {
	return noise.NewHandshakeState(noise.Config{
		CipherSuite:           suite,
		Pattern:               noise.HandshakeXX,
		Initiator:             initiator,
		Prologue:              binary.BigEndian.AppendUint32(nil, protocol.ID(e.cfg.Name, e.cfg.Version)),
		PresharedKey:          e.cfg.Key[:],
		PresharedKeyPlacement: 3,
		StaticKeypair:         noise.DHKey{Private: e.cfg.Identity[:], Public: e.public[:]},
	})
}

// lockFlag is the payload of a welcome.
func (e *endpoint) lockFlag() byte {
	if e.cfg.Key == (Key{}) {
		return 0
	}
	return 1
}
