package session

import (
	"crypto/ecdh"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"runtime/debug"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// A Key is a password in the form that the handshake uses.
type Key [32]byte

// DeriveKey turns a password into a Key for the game called name, which is
// Config.Name. It takes about 0.2 s and 16 MiB on purpose, so call it outside
// the game's loop. An empty password gives the zero Key at once.
func DeriveKey(name, password string) Key {
	if password == "" {
		return Key{}
	}
	const passes, kibibytes = 16, 16 << 10
	defer debug.FreeOSMemory() // otherwise the 16 MiB stay resident for minutes
	// The password is normalised, because keyboards differ in how they compose an accented letter.
	return Key(argon2.IDKey(norm.NFC.Bytes([]byte(password)), []byte("password for "+name), passes, kibibytes, 1, uint32(len(Key{}))))
}

// An Identity is a secret that lets a player or a server be recognised again.
// Store its bytes to keep it, and show others only its public half.
type Identity [32]byte

// NewIdentity returns a random Identity.
func NewIdentity() Identity {
	var id Identity
	rand.Read(id[:])
	return id
}

// Public returns what the other end of a connection learns.
func (id Identity) Public() PublicKey {
	key, err := ecdh.X25519().NewPrivateKey(id[:])
	if err != nil {
		panic(err) // only for a key of the wrong size
	}
	return PublicKey(key.PublicKey().Bytes())
}

// A PublicKey names the holder of an Identity. The handshake proves it, so
// nobody can join under another's.
type PublicKey [32]byte

// String returns k in hexadecimal.
func (k PublicKey) String() string { return hex.EncodeToString(k[:]) }

// MarshalText returns k in hexadecimal.
func (k PublicKey) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (k *PublicKey) UnmarshalText(text []byte) error {
	b, err := hex.DecodeString(string(text))
	if err != nil || len(b) != len(k) {
		return fmt.Errorf("session: %.80q is not a public key of 64 hexadecimal digits", text)
	}
	*k = PublicKey(b)
	return nil
}
