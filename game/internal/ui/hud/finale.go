package hud

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
)

// EveningAsMatch gives an evening's standings and awards the form that Podium and Awards draw.
func EveningAsMatch(evening *results.Evening) *results.Match {
	whole := &results.Match{Awards: evening.Awards()}
	for _, s := range evening.Standings() {
		whole.Players = append(whole.Players, results.Participation{ID: s.ID, Name: s.Name, Colour: s.Colour, Place: s.Place, Team: entities.Free.String()})
	}
	return whole
}
