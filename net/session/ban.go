package session

import (
	"net/netip"
	"slices"
)

// maxBans is the length of the ban list. A ban beyond it lifts the oldest.
const maxBans = 1024

// A Ban keeps out whoever has this identity or comes from this address. Either may be zero.
type Ban struct {
	Identity PublicKey  `json:"identity"`
	Addr     netip.Addr `json:"addr"`
}

// Ban is Kick, and keeps both the peer's identity and its IP address from joining
// again. Other peers at that address stay. Each socket in memory has an address of
// its own, so a ban never affects the host's own player.
func (s *Server) Ban(who Peer, why string) {
	if p := s.byPeer[who]; p != nil {
		s.SetBans(append(s.bans, Ban{p.identity, p.addr.Addr()}))
		s.drop(p, Banned, why)
	}
}

// Bans returns a copy of the ban list, oldest first.
func (s *Server) Bans() []Ban { return slices.Clone(s.bans) }

// SetBans replaces the ban list with the last 1,024 of bans. It removes nobody who has joined.
func (s *Server) SetBans(bans []Ban) { s.bans = slices.Clone(bans[max(len(bans)-maxBans, 0):]) }

func (s *Server) banned(host netip.Addr, identity PublicKey) bool {
	return slices.ContainsFunc(s.bans, func(b Ban) bool {
		return b.Addr == host || b.Identity == identity && identity != PublicKey{}
	})
}
