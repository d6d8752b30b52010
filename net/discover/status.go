package discover

import "github.com/lanfall-game/lanfall/net/internal/protocol"

const maxStatusPlayers = 4096

// Status is the document at /status. It has no place for a player's address.
type Status struct {
	Name       string   `json:"name"`
	Map        string   `json:"map"`
	Mode       string   `json:"mode"`
	MaxPlayers int      `json:"max_players"`
	Locked     bool     `json:"locked"` // which leaves out the players' names
	Players    []Player `json:"players"`
}

// A Player is one line of a Status.
type Player struct {
	Name       string  `json:"name,omitempty"`
	Team       string  `json:"team,omitempty"`
	Bot        bool    `json:"bot"`
	Score      int     `json:"score"`
	PingMillis float64 `json:"ping_ms"`
	InRate     float64 `json:"in_bytes_per_s"` // from the player to the server
	OutRate    float64 `json:"out_bytes_per_s"`
}

// clean returns a copy of s that is safe to publish and to print.
func (s Status) clean() Status {
	s.Name = protocol.Clean(s.Name, maxText)
	s.Map = protocol.Clean(s.Map, maxText)
	s.Mode = protocol.Clean(s.Mode, maxText)
	s.Players = append([]Player{}, s.Players[:min(len(s.Players), maxStatusPlayers)]...)
	for i := range s.Players {
		p := &s.Players[i]
		p.Name, p.Team = protocol.Clean(p.Name, maxText), protocol.Clean(p.Team, maxText)
		if s.Locked {
			p.Name = ""
		}
	}
	return s
}
