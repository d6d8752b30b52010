package server

// SavedState returns what every player is sent in case the host leaves.
func (s *Server) SavedState() (state []byte) {
	s.Net.Do(func() { state = s.save() })
	return state
}
