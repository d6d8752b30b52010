package session

import "net/netip"

// An administrator's connection is a peer that has proved Config.AdminKey in
// place of Config.Key. The handshake is the same, begun by another kind of hello.
// Such a peer takes no place, is not held to the bans, and is hidden from Peers
// and Broadcast.

const (
	// maxAdmins is how many administrators may be connected at once.
	maxAdmins = 8
	// maxUnreadGuesses bounds the list of a game that never calls TakeAdminGuesses.
	maxUnreadGuesses = 64
)

// DeriveAdminKey is [DeriveKey] for Config.AdminKey. One password gives the two different keys.
func DeriveAdminKey(name, password string) Key { return DeriveKey("administering "+name, password) }

// IsAdmin reports whether a peer has joined with Config.AdminKey.
func (s *Server) IsAdmin(who Peer) bool {
	p := s.byPeer[who]
	return p != nil && p.admin
}

// SetAdminKey replaces Config.AdminKey for those who connect from now on.
func (s *Server) SetAdminKey(key Key) {
	if key == s.cfg.AdminKey {
		return
	}
	s.cfg.AdminKey = key
	// A handshake that is under way must not finish with the old key.
	for _, a := range s.gate.attempts {
		a.revoked = a.admin
	}
}

// TakeAdminGuesses returns the addresses that have given a wrong AdminKey since the last call.
func (s *Server) TakeAdminGuesses() []netip.Addr {
	guesses := s.gate.adminGuesses
	s.gate.adminGuesses = nil
	return guesses
}

// adminObjection returns why an administrator may not connect, or no code.
func (s *Server) adminObjection(host netip.Addr) Code {
	switch {
	case s.cfg.AdminKey == (Key{}):
		return NoAdmin
	case s.gate.guessedTooOften(host, s.now):
		return TooManyGuesses
	case s.admins >= maxAdmins:
		return Busy
	}
	return 0
}

// keyFor returns the key that a handshake proves.
func (e *endpoint) keyFor(admin bool) Key {
	if admin {
		return e.cfg.AdminKey
	}
	return e.cfg.Key
}
