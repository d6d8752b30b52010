package ui

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim/tournament"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
)

func TestTheEndShowsThePodiumWithTheTablesOneKeyAway(t *testing.T) {
	t.Parallel()
	d := playing(t)
	m := d.match
	m.Phase, m.Party.Result = entities.Over, crowdedResult(entities.Deathmatch, 5)
	m.podium.advance(d.app, m)
	require.Len(t, d.scene().Players, 3)
	assert.Equal(t, 3, d.scene().Podium.Steps)
	for _, tables := range []bool{false, true, false} {
		d.look("the end")
		assert.Equal(t, tables, d.shows("Accuracy"))
		assert.True(t, d.shows("Next match in"))
		d.In.Pressed = d.keys[input.Scores]
		d.look("the key")
	}
	m.Phase = entities.WarmUp
	m.podium.advance(d.app, m)
	assert.Zero(t, d.scene().Podium.Steps)
}

func TestTheWinningTeamHasThePodium(t *testing.T) {
	best := bestThree(&results.Match{Teams: make([]results.Team, 2), Players: []results.Participation{
		{Name: "loser", Score: 9, Place: 1}, {Name: "a", Score: 5, Place: 2, Won: true}, {Name: "b", Score: 5, Place: 2, Won: true}, {Name: "c", Score: 1, Place: 4, Won: true},
	}})
	assert.Equal(t, []results.Participation{{Name: "a", Score: 5, Place: 1, Won: true}, {Name: "b", Score: 5, Place: 1, Won: true}, {Name: "c", Score: 1, Place: 3, Won: true}}, best)
}

func TestThePodiumsNamesKeepClearOfTheVerdictOnAPhone(t *testing.T) {
	t.Parallel()
	d := playing(t)
	d.touching, d.size = true, image.Pt(640, 360)
	d.frame(input.State{})
	m := d.match
	m.Phase, m.Party.Result = entities.Over, crowdedResult(entities.Deathmatch, 5)
	m.podium.advance(d.app, m)
	d.look("the podium")
	require.Len(t, d.Labels, 2)
	assert.Greater(t, d.Labels[0].Area.Y, d.Screen.H/2, "the names are in the upper half")
}

func TestTheLastDuelOfATournamentNamesItsChampion(t *testing.T) {
	t.Parallel()
	d := playing(t)
	m := d.match
	drawn, err := tournament.New(tournament.Knockout, []tournament.Entrant{{Key: 1, Name: "Ada"}, {Key: 2, Name: "Bo"}, {Key: 3, Name: "Cy"}})
	require.NoError(t, err)
	for i := range drawn.Duels {
		if drawn.Duels[i].Due() {
			drawn.Award(i, drawn.Duels[i].Sides[0])
		}
	}
	m.Party.Bracket = proto.Bracket{Tournament: drawn, Current: len(drawn.Duels) - 1, Next: tournament.None}
	m.Phase, m.Party.Result = entities.Over, crowdedResult(entities.Duel, 2)
	m.podium.advance(d.app, m)
	d.look("the podium")
	assert.True(t, d.shows("Ada wins the tournament"))
}
