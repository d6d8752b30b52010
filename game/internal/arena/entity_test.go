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

func TestWhatEachKindOfBrushStops(t *testing.T) {
	for _, c := range []struct{ class, face, does string }{
		{"func_group", stone, "body shot sight"},
		{"func_detail", stone, "body shot sight"},
		{"func_wall", stone, "body shot sight"},
		{"func_detail_illusionary", stone, ""},
		{"func_door_secret", stone, ""},
		{"trigger_once", stone, ""},
		{"func_group", "clip 0 0 0 1 1", "body"},
		{"func_group", "common/clip 0 0 0 1 1", "body"},
		{"func_group", "skip 0 0 0 1 1", "body shot"},
		{"func_group", "{fence 0 0 0 1 1", "body shot"},
		{"func_group", "hint 0 0 0 1 1", ""},
		{"func_group", "SKY4 0 0 0 1 1", "body shot sky"},
		{"func_group", "*water0 0 0 0 1 1", "liquid"},
		{"func_group", "*teleport 0 0 0 1 1", ""},
		{"func_group", "*LAVA1 0 0 0 1 1", "liquid hurt"},
		{"func_group", "lanfall/slime 0 0 0 1 1", "liquid hurt"},
		{"func_group", "e1u1/brlava 0 0 0 1 1 8 9 100", "liquid hurt"},
		{"func_group", "e1u1/wall 0 0 0 1 1 65536 128 0", "body"},
		{"trigger_hurt", stone, "hurt"},
	} {
		a := parse(t, plain+thing(c.class, block(pillar, c.face)))
		assert.Equal(t, c.does, effects(a), "%s of %s", c.class, c.face)
	}
}

func TestOmittedLayersAndSinglePlayerThingsAreLeftOut(t *testing.T) {
	brush := block(pillar, stone)
	a := parse(t, plain+
		thing("func_group", brush, "_tb_type", "_tb_layer", "_tb_id", "1", "_tb_layer_omit_from_export", "1")+
		thing("func_group", brush, "_tb_type", "_tb_group", "_tb_id", "2", "_tb_layer", "1")+
		thing("func_detail", brush, "_tb_group", "2")+
		thing("func_wall", brush, "spawnflags", "2048")+
		thing("func_group", brush, "_tb_type", "_tb_layer", "_tb_id", "3"))
	assert.Len(t, a.Brushes, 2)
	assert.Equal(t, 6, a.FileBrushes)
}

func TestQuakeItemsBecomeOursAndDropToTheFloor(t *testing.T) {
	a := parse(t, plain+
		thing("weapon_lightning", "", "origin", "100 0 200")+
		thing("item_health", "", "origin", "200 0 0", "spawnflags", "2")+
		thing("item_weapon", "", "origin", "300 0 64", "spawnflags", "2")+
		thing("item_armorInv", "", "origin", "400 0 64")+
		thing("item_cells", "", "origin", "900 0 64")+
		thing("monster_ogre", "")+thing("monster_ogre", ""))
	var got []string
	for _, p := range a.Pickups {
		got = append(got, fmt.Sprintf("%v %.0f", p.Item, p.Pos))
	}
	assert.Equal(t, []string{"Welder {100 0 24}", "Mega health {216 16 24}", "Launcher ammo {316 16 24}", "Heavy armour {400 0 24}"}, got)
	assert.Equal(t, []string{"line 35: skipped item_cells: it is inside a wall or has no floor below it", "ignored: monster_ogre (2)"}, a.Warnings)
}

func TestSpawnsAreNudgedOutOfWalls(t *testing.T) {
	a := parse(t, plain+thing("func_wall", block(pillar, stone))+
		thing("info_player_deathmatch", "", "origin", "52 0 10", "angle", "90")+
		thing("info_player_team2", "", "origin", "-200 0 30"))
	require.Len(t, a.Spawns, 2, "the single-player start is not needed")
	assert.False(t, a.Sweep(a.Spawns[0].Pos, a.Spawns[0].Pos).StartSolid)
	assert.Less(t, a.Spawns[0].Pos.Dist(geom.V(48, 0, 24)), 8.0)
	assert.EqualValues(t, geom.Turn/4, a.Spawns[0].Yaw)
	assert.Equal(t, entities.Blue, a.Spawns[1].Team)
}

func TestFlagsNeedBothTeams(t *testing.T) {
	blue, orange := thing("item_flag_team2", "", "origin", "100 0 24"), thing("team_CTF_redflag", "", "origin", "-100 0 24")
	one := parse(t, plain+blue)
	assert.NoError(t, one.Supports(entities.TeamDeathmatch))
	assert.ErrorContains(t, one.Supports(entities.CaptureTheFlag), "needs an item_flag_team1 and an item_flag_team2")
	both := parse(t, plain+blue+orange)
	assert.NoError(t, both.Supports(entities.CaptureTheFlag))
	assert.Equal(t, []entities.Team{entities.Orange, entities.Blue}, []entities.Team{both.Flags[0].Team, both.Flags[1].Team})
}

func TestTriggers(t *testing.T) {
	brush := block(pillar, "trigger 0 0 0 1 1")
	a := parse(t, plain+
		thing("trigger_teleport", brush, "target", "t1")+
		thing("info_teleport_destination", "", "targetname", "T1", "origin", "-100 0 0", "angle", "180")+
		thing("trigger_push", brush, "angle", "-1", "speed", "50")+
		thing("trigger_push", brush, "target", "top")+
		thing("target_position", "", "targetname", "top", "origin", "396 0 424")+
		thing("trigger_hurt", brush, "dmg", "40")+
		thing("trigger_teleport", brush, "target", "gone"))
	assert.Equal(t, []arena.Teleporter{{Box: pillar, To: geom.V(-100, 0, 27), Yaw: geom.Turn / 2}}, a.Teleporters)
	assert.Equal(t, []arena.Pad{{Box: pillar, Velocity: geom.V(0, 0, 500)}, {Box: pillar, Velocity: geom.V(300, 0, 800)}}, a.Pads)
	assert.Equal(t, []arena.Hazard{{Box: pillar, DamagePerSecond: 40}}, a.Hazards)
	assert.Contains(t, a.Warnings[0], `no point entity has its target "gone"`)
}

func TestLightsAndWeather(t *testing.T) {
	a := parse(t, thing("worldspawn", block(floorBox, stone), "_weather", "Night", "_sun_mangle", "0 -90 0")+start+
		thing("light", "", "origin", "1 2 3", "_color", "255 0 51")+
		thing("light_torch_small_walltorch", "", "origin", "1 2 3", "light", "75")+
		thing("light", "", "origin", "1 2 3", "light", "bright"))
	require.Len(t, a.Lights, 3)
	assert.InDelta(t, 0, a.Lights[0].Colour.Dist(geom.V(1, 0, 0.2)), 1e-9)
	assert.Equal(t, []any{true, 0.5}, []any{a.Lights[1].Flame, a.Lights[1].Strength})
	assert.Contains(t, a.Warnings[0], `ignored "light" "bright": it should be a number`)
	assert.Equal(t, 1.0, a.Sky.Stars)
	assert.Equal(t, 1.0, a.Sky.ToSun.Z)
}

func TestASpawnThatFacesAPillarGetsAWarning(t *testing.T) {
	a := parse(t, plain+thing("func_wall", block(pillar, stone))+
		thing("info_player_deathmatch", "", "origin", "-40 0 24")+
		thing("info_player_deathmatch", "", "origin", "-40 0 24", "angle", "45")+
		thing("info_player_deathmatch", "", "origin", "-200 0 24"))
	assert.Equal(t, "line 28: info_player_deathmatch at -40 0 24 faces a wall or pillar 104 units away: turn it towards open space", a.Warnings[0])
	assert.NotContains(t, a.Warnings[1], "faces")
}

func TestOtherGamesItemsAndStartsAreKept(t *testing.T) {
	a := parse(t, strings.Replace(plain, "info_player_start", "info_player_race", 1)+
		thing("weapon_nex", "", "origin", "100 0 64")+
		thing("item_armor_small", "", "origin", "200 0 64")+
		thing("weapon_tuba", "", "origin", "300 0 64")+
		thing("weapon_gauntlet", "", "origin", "400 0 64"))
	var got []entities.Item
	for _, p := range a.Pickups {
		got = append(got, p.Item)
	}
	assert.Equal(t, []entities.Item{entities.GunPrecise, entities.ArmourShard, entities.GunSpread}, got)
	assert.Equal(t, []string{"the unknown class weapon_tuba is read as: Scattergun", "ignored: weapon_gauntlet (1)"}, a.Warnings)
	assert.Len(t, a.Spawns, 1)
}
