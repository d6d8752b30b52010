package client

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

func announced(standings ...Standings) (effects []scene.Effect) {
	var a announcer
	for _, s := range standings {
		a.review(&s, func(e scene.Effect) { effects = append(effects, scene.Effect{Kind: e.Kind, Amount: e.Amount}) })
	}
	return effects
}

func TestChangesOfTheLeadAreAnnouncedOnce(t *testing.T) {
	score := func(mine, theirs int) Standings {
		return Standings{Phase: entities.Playing, Rows: []Row{{Me: true, Points: mine}, {Points: theirs}, {Team: entities.Spectator, Points: 9}}}
	}
	assert.Equal(t, []scene.Effect{{Kind: scene.LeadTaken}, {Kind: scene.LeadTied}, {Kind: scene.LeadLost}},
		announced(score(0, 0), score(1, 0), score(2, 0), score(2, 1), score(2, 2), score(2, 3), score(2, 4)))
	assert.Empty(t, announced(score(0, 5)), "not to somebody who has just joined")

	teams := func(mine entities.Team, orange, blue int) Standings {
		return Standings{
			Mode: entities.CaptureTheFlag, Phase: entities.Playing, TeamPoints: [2]int{orange, blue},
			Rows: []Row{{Me: true, Team: mine}, {Team: entities.Orange, Points: 7}},
		}
	}
	assert.Equal(t, []scene.Effect{{Kind: scene.LeadTaken}}, announced(teams(entities.Blue, 0, 0), teams(entities.Blue, 0, 1)))
	assert.Empty(t, announced(teams(entities.Spectator, 0, 0), teams(entities.Spectator, 0, 1)))
}

func TestTimeWarnings(t *testing.T) {
	clock := func(from int) (standings []Standings) {
		for left := from; left > -3; left-- {
			standings = append(standings, Standings{Phase: entities.Playing, Timed: true, Left: time.Duration(max(left, 0)) * time.Second, Overtime: left <= 0})
		}
		return standings
	}
	warning := func(seconds int) scene.Effect { return scene.Effect{Kind: scene.TimeWarning, Amount: seconds} }
	assert.Equal(t, []scene.Effect{warning(300), warning(60), warning(0)}, announced(clock(600)...))
	assert.Equal(t, []scene.Effect{warning(60), warning(0)}, announced(clock(300)...), "a five-minute match does not start with a warning")
}
