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
//	                             <-     welcome   Noise 2, with the terms
//	proof    Noise 3, limit      ->
//	                             <-     data packets
const (
	kindHello = 0x81 + iota
	kindCookie
	kindWelcome
	kindProof
	kindRefusal
	kindQueued     // the hello or the proof waits for its turn
	kindAdminHello // a hello from an administrator
)

// The sizes of the frames' bodies.
const (
	cookieSize  = 16
	helloSize   = cookieSize + 48
	welcomeSize = 96 + termsSize
	proofSize   = 64 + limitSize
	refusalSize = 1
	limitSize   = 4
	termsSize   = 1 + limitSize + 12
)

var suite = noise.NewCipherSuite(noise.DH25519, noise.CipherAESGCM, noise.HashSHA256)

// newNoise begins Noise XXpsk3. With the password's key last, neither a
// listener nor a stranger who dials gets anything to test guesses against.
func (e *endpoint) newNoise(initiator, admin bool) (*noise.HandshakeState, error) {
	key := e.keyFor(admin)
	return noise.NewHandshakeState(noise.Config{
		CipherSuite:           suite,
		Pattern:               noise.HandshakeXX,
		Initiator:             initiator,
		Prologue:              binary.BigEndian.AppendUint32(nil, protocol.ID(e.cfg.Name, e.cfg.Version)),
		PresharedKey:          key[:],
		PresharedKeyPlacement: 3,
		StaticKeypair:         noise.DHKey{Private: e.cfg.Identity[:], Public: e.public[:]},
	})
}

// terms is the payload of a welcome frame: what a client must know before it joins.
func (e *endpoint) terms() []byte {
	b := append([]byte{e.lockFlag()}, e.limit()...)
	b = binary.BigEndian.AppendUint32(b, e.cfg.Fingerprint.Messages)
	b = binary.BigEndian.AppendUint32(b, e.cfg.Fingerprint.Schema)
	return binary.BigEndian.AppendUint32(b, e.cfg.Fingerprint.Rules)
}

// limit is the payload of a proof frame: the largest message that the client accepts.
func (e *endpoint) limit() []byte {
	return binary.BigEndian.AppendUint32(nil, uint32(min(e.cfg.MaxMessage, 1<<30)))
}

func readLimit(b []byte) int { return int(min(binary.BigEndian.Uint32(b), 1<<30)) }

// differs reports whether a part of the other end's Fingerprint rules out joining.
func differs(ours uint32, theirs []byte) bool {
	other := binary.BigEndian.Uint32(theirs)
	return ours != 0 && other != 0 && ours != other
}

// lockFlag is 1 if this end has a password.
func (e *endpoint) lockFlag() byte {
	if e.cfg.Key == (Key{}) {
		return 0
	}
	return 1
}
