package arena_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
)

func TestEveryEntityThatTheEditorOffersIsUnderstood(t *testing.T) {
	const folder = "../../../assets/trenchbroom/"
	var config struct {
		Entities struct{ Definitions []string }
	}
	text, err := os.ReadFile(folder + "GameConfig.cfg")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &config))
	text, err = os.ReadFile(folder + config.Entities.Definitions[0])
	require.NoError(t, err)

	everything := plain
	for _, class := range regexp.MustCompile(`@(Point|Solid)Class .*?= (\w+)`).FindAllStringSubmatch(string(text), -1) {
		if class[1] == "Point" {
			everything += thing(class[2], "", "origin", "-100 0 24", "targetname", class[2])
		} else if class[2] != "worldspawn" {
			everything += thing(class[2], block(pillar, stone), "target", "info_landing")
		}
	}
	a := parse(t, everything)
	assert.Empty(t, strings.Join(a.Warnings, "\n"))
	assert.Equal(t, []int{3, int(entities.AllItems) - 1, 2, 2, 1, 1, 1, 1},
		[]int{len(a.Spawns), len(a.Pickups), len(a.Flags), len(a.Lights), len(a.Views), len(a.Pads), len(a.Teleporters), len(a.Hazards)})
	assert.Len(t, a.Movers, 7, "five that move, and two triggers with targets")
}
