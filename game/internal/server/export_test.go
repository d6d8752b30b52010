package server

// SavedState returns what every player is sent in case the host leaves.
func (s *Server) SavedState() (state []byte) {
	s.Net.Do(func() { state = s.handover.save() })
	return state
}

// ParseBans reads the content of a BanFile.
var ParseBans = parseBans
