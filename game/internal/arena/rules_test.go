package arena_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
)

// running is the start of a match on a floor with some things, by a game's rules.
func running(t *testing.T, game string, things ...string) *arena.Space {
	a := parse(t, thing("worldspawn", block(floorBox, stone), "_game", game)+start+strings.Join(things, ""))
	return &arena.Space{Arena: a, States: make([]arena.MoverState, len(a.Movers)), Rate: 60}
}

// switchFor is a trigger where the pillar would be.
func switchFor(target string) string {
	return thing("trigger_multiple", block(pillar, stone), "target", target)
}

func offered(s *arena.Space) (items []entities.Item) {
	for _, p := range s.Arena.Pickups {
		if s.On(p.Gate) {
			items = append(items, p.Item)
		}
	}
	return items
}

func TestItemsOfATeamTakeTurns(t *testing.T) {
	for _, game := range []string{"quake2", "quake3"} {
		s := running(t, game, thing("item_quad", "", "origin", "0 0 24", "team", "a"), thing("item_health_mega", "", "origin", "0 0 24", "team", "A"))
		assert.Equal(t, []entities.Item{entities.Overdrive}, offered(s))
		assert.Equal(t, 1, s.PassOn(0, func(n int) int { return n - 1 }))
		assert.Equal(t, []entities.Item{entities.MegaHealth}, offered(s))
		assert.Equal(t, 1, s.PassOn(1, func(n int) int { return n - 1 }))
		assert.Equal(t, []entities.Item{entities.MegaHealth}, offered(s))
	}
}

func TestANamedItemOfQuake3WaitsForItsTrigger(t *testing.T) {
	s := running(t, "quake3", thing("item_quad", "", "origin", "0 0 24", "targetname", "prize"), switchFor("prize"))
	assert.Empty(t, offered(s))
	for s.Tick = 1; s.Tick < 100; s.Tick += 50 {
		s.Touch(pillar.Centre())
		assert.Len(t, offered(s), 1)
	}
}

func TestSwitchesOfQuake2FollowTheirSpawnflags(t *testing.T) {
	wall := box(-128, -32, 0, -64, 32, 128)
	for _, c := range []struct {
		class, flags string
		// want is whether it is there at the start, and after each of two uses.
		want [3]bool
	}{
		{"func_wall", "0", [3]bool{true, true, true}},
		{"func_wall", "1", [3]bool{false, true, true}},
		{"func_wall", "2", [3]bool{false, true, false}},
		{"func_wall", "6", [3]bool{true, false, true}},
		{"trigger_hurt", "0", [3]bool{true, true, true}},
		{"trigger_hurt", "2", [3]bool{true, false, true}},
	} {
		s := running(t, "quake2", thing(c.class, block(wall, stone), "spawnflags", c.flags, "targetname", "it"), switchFor("it"))
		var got [3]bool
		for i := range got {
			got[i] = s.Ray(geom.V(0, 0, 50), wall.Centre()).Fraction < 1 || len(s.Arena.Hazards) > 0 && s.On(s.Arena.Hazards[0].Gate)
			s.Tick += 60
			s.Touch(pillar.Centre())
		}
		assert.Equal(t, c.want, got, "%+v", c)
	}
}

func TestATriggerWaitsAsLongAsInItsGame(t *testing.T) {
	for game, ticks := range map[string]int32{"quake": 12, "quake3": 30} {
		s := running(t, game, switchFor("it"))
		s.Touch(pillar.Centre())
		assert.Equal(t, ticks, s.States[0].Ends, game)
	}
}

func TestATeleporterOfQuake3LeadsToAnyOfItsDestinations(t *testing.T) {
	for game, want := range map[string]int{"quake": 1, "quake3": 2} {
		s := running(t, game, thing("trigger_teleport", block(pillar, stone), "target", "out"),
			thing("misc_teleporter_dest", "", "origin", "0 200 24", "targetname", "out"), thing("misc_teleporter_dest", "", "origin", "0 -200 24", "targetname", "out"))
		reached := map[geom.Vec]bool{}
		for y := range 16 {
			reached[s.Arena.Exit(0, geom.V(50, float64(y), 24)).To] = true
		}
		assert.Len(t, reached, want, game)
	}
}

func TestHalfLifesItemsAreReadByTheirRole(t *testing.T) {
	var things []string
	for class := range strings.FieldsSeq("weapon_rpg weapon_crossbow weapon_9mmAR weapon_egon ammo_rpgclip item_battery weapon_crowbar") {
		things = append(things, thing(class, "", "origin", "0 0 24"))
	}
	assert.Equal(t, []entities.Item{entities.GunRocket, entities.GunPrecise, entities.GunRapid, entities.GunBeam, entities.AmmoRocket, entities.Armour},
		offered(running(t, "quake", things...)))
}

func TestNoKindOfWarningHidesAnother(t *testing.T) {
	var things []string
	for i := range 45 {
		things = append(things, thing("light", "", "origin", "0 0 99", "_color", "warm"), thing("light", "", "origin", "0 0 99", "light", fmt.Sprint("x", i)))
	}
	a := running(t, "quake", append(things, thing("item_medkit", "", "origin", "0 0 24"), thing("weapon_lance", "", "origin", "900 0 24"))...).Arena
	require.Len(t, a.Warnings, 1+5+1)
	text := strings.Join(a.Warnings, "\n")
	assert.Regexp(t, `lines \d+, \d+, \d+ and 42 more: ignored "_color"`, text)
	assert.Contains(t, text, "(and 40 more of this kind)")
	assert.Contains(t, text, "skipped weapon_lance")
	assert.Equal(t, []string{"An item is left out"}, a.Flaws)
}
