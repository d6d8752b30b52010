package arena_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
)

// madeFor is the plain map, marked as one of a game.
func madeFor(game string, keys ...string) string {
	return thing("worldspawn", block(floorBox, stone), append(keys, "_game", game)...) + start
}

// column is a patch: a round pillar of radius 64 around (200, 0), 128 tall.
func column(texture string) string {
	text := "{\npatchDef2\n{\n" + texture + "\n( 9 3 0 0 0 )\n(\n"
	for i, p := range [9][2]int{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {1, 0}} {
		text += "("
		for z := range 3 {
			text += fmt.Sprintf(" ( %d %d %d %g %g )", 200+64*p[0], 64*p[1], 64*z, float64(i)/2, float64(z)/2)
		}
		text += " )\n"
	}
	return text + ")\n}\n}\n"
}

func brushDef(b geom.Box, texture string) string {
	return "{\nbrushDef\n" + block(b, "( ( 0.015625 0 0.25 ) ( 0 0.015625 0 ) ) "+texture+" 0 0 0") + "}\n"
}

// effects names what the brush at the pillar does.
func effects(a *arena.Arena) string {
	from, to := geom.V(0, 0, 64), geom.V(200, 0, 64)
	var does []string
	for i, yes := range []bool{a.Sweep(from, to).Fraction < 1, a.Ray(from, to).Fraction < 1, a.Blocked(from, to, nil), a.Ray(from, to).Sky, a.InLiquid(pillar.Centre()), inHazard(a, pillar.Centre())} {
		if yes {
			does = append(does, strings.Fields("body shot sight sky liquid hurt")[i])
		}
	}
	return strings.Join(does, " ")
}

func TestTheGameIsToldFromTheMap(t *testing.T) {
	wall := func(face string) string { return thing("worldspawn", block(floorBox, face)) + start }
	foreign := wall("mine/floor 0 0 0 1 1")
	for text, want := range map[string]arena.Game{
		plain:                                              arena.Quake1,
		wall("lanfall/stone 0 0 0 1 1"):                    arena.Quake1,
		wall("e2u3/floor 0 0 0 0.5 0.5"):                   arena.Quake2,
		wall("mine/floor 0 0 0 1 1 0 4 0"):                 arena.Quake2,
		wall("mine/floor 0 0 0 0.5 0.5 0 4 0"):             arena.Quake3,
		wall("gothic_floor/a 0 0 0 1 1 0 4 0"):             arena.Quake3,
		plain + thing("weapon_plasmagun", "", "a", "b"):    arena.Quake1,
		foreign + thing("weapon_railgun", ""):              arena.Quake2,
		foreign + thing("weapon_plasmagun", ""):            arena.Quake3,
		plain + thing("func_group", column("a")):           arena.Quake3,
		madeFor("QUAKE2") + thing("misc_model", ""):        arena.Quake2,
		foreign + thing("misc_teleporter", ""):             arena.Quake2,
		plain + thing("func_group", brushDef(pillar, "a")): arena.Quake3,
	} {
		assert.Equal(t, want, parse(t, text).Game, text)
	}
}

func TestTexturesAreKnownByFolderAndName(t *testing.T) {
	const wall = "body shot sight"
	for game, cases := range map[string]map[string]string{
		"quake": {"water1": wall, "lavafall": wall, "skies/dusk": "body shot sky"},
		"quake2": {
			"e1u1/bluwter": "liquid", "e3u1/brlava": "liquid hurt", "e1u1/sewer1": "liquid", "e1u1/sky1": "body shot sky",
			"e2u3/lavarock": wall, "e1u2/wndow1_2": "body shot",
		},
		"quake3": {
			"skies/evening": "body shot sky", `Textures\Mine_Skies\A`: "body shot sky", "mine/nightsky2": "body shot sky",
			"liquids/pond": "liquid", "liquids/lavahell": "liquid hurt", "mine_liquids/slime1": "liquid hurt", "mine/calm_water": "liquid",
			"sfx/fog_grey": "", "sfx/hellfogdense": "", "liquids/kc_fogcloud": "", "sfx/flame1": "",
			"common/nodrawnonsolid": "", "common/nodraw": "", "common/skip": "", "common/antiportal": "",
			"common/caulk": wall, "common/weapclip": "body shot", "common/metalclip": "body", "common/watercaulk": "liquid",
			"base_floor/floor3blava": wall, "sfx/bouncepad": wall, "mine/foghorn_wall": wall, "mine/grate2": "body shot",
		},
	} {
		for texture, want := range cases {
			assert.Equal(t, want, effects(parse(t, madeFor(game)+thing("func_group", block(pillar, texture+" 0 0 0 1 1")))), "%s in %s", texture, game)
		}
	}
}

func TestOneFaceWithAWateryNameLeavesAWallSolid(t *testing.T) {
	a := parse(t, madeFor("quake3")+thing("func_group", strings.Replace(block(pillar, stone), "stone", "mine/water_mark", 1)))
	assert.Equal(t, "body shot sight", effects(a))
	assert.Empty(t, a.Readings)
}

func TestQuake3IgnoresFaceFlags(t *testing.T) {
	flagged := thing("func_group", block(pillar, "mine/a 0 0 0 1 1 0 4 0"))
	assert.Equal(t, "body shot sky", effects(parse(t, madeFor("quake2")+flagged)))
	assert.Equal(t, "body shot sight", effects(parse(t, madeFor("quake3")+flagged)))
}

func TestAKeyOverrulesHowTexturesAreRead(t *testing.T) {
	brushes := func(textures ...string) (text string) {
		for _, name := range textures {
			text += thing("func_group", block(pillar, name+" 0 0 0 1 1"))
		}
		return text
	}
	a := parse(t, madeFor("quake3", "_textures", "Liquids/Ice = wall; goo=slime;mist/=nothing; a=b")+brushes("liquids/ice", "mine/goo", "mist/thin", "skies/a"))
	assert.Equal(t, []arena.Reading{{Texture: "mine/goo", As: "slime"}, {Texture: "mist/thin", As: "nothing"}, {Texture: "skies/a", As: "sky"}}, a.Readings)
	assert.Contains(t, a.Warnings[0], `ignored " a=b" in "_textures"`)
}

func TestAMapOfOnlyCaulkIsDrawn(t *testing.T) {
	a := parse(t, thing("worldspawn", brushDef(floorBox, "common/caulk"))+start)
	assert.True(t, a.Brushes[0].Faces[0].Drawn())
	assert.Contains(t, a.Warnings[0], "drawn as a wall")
}

func TestBrushDefFacesKeepTheirAlignment(t *testing.T) {
	a := parse(t, thing("worldspawn", brushDef(floorBox, "a/b"))+start)
	require.Equal(t, floorBox, a.Bounds)
	top := a.Brushes[0].Faces[3]
	assert.True(t, top.Repeats)
	assert.Equal(t, []float64{1.25, 0.5}, []float64{top.Texels[0].Height(geom.V(32, 64, 0)), top.Texels[1].Height(geom.V(32, 64, 0))})
}

func TestPatchesAreRoundAndSolid(t *testing.T) {
	a := parse(t, plain+thing("func_group", column("mine/pipe")))
	assert.Equal(t, []int{1, 1}, []int{a.FileBrushes, a.Patches})
	centre := geom.V(200, 0, 64)
	for way := range uint16(64) {
		out := geom.Facing(way*1024, 0)
		// Four parabolas make a circle that bulges by 6% between the axes.
		radius := a.Ray(centre.Along(out, 150), centre).End.Dist(centre)
		assert.InDelta(t, 64+3.9*math.Pow(geom.Sin(way*2048), 2), radius, 1.5, "way %d", way)
		stop := a.Sweep(centre.Along(out, 150), centre).End.Dist(centre)
		assert.True(t, stop > 79 && stop < 92, "a player stops at %v", stop)
	}
	for _, b := range a.Brushes[1:] {
		front := b.Faces[0]
		for i, corner := range front.Polygon {
			assert.Greater(t, front.Curve.Normals[i].Dot(corner.Sub(centre).Flat().Unit()), 0.99)
		}
	}
	assert.Equal(t, 1.0, parse(t, plain+thing("func_group", column("sfx/fog"))).Sweep(geom.V(0, 0, 64), centre).Fraction)
}

func TestBrokenPatchesGetTheirLineAndCause(t *testing.T) {
	for _, c := range [][3]string{
		{"( 9 3", "( 8 3", "m.map:23: a patch has 8 points on a side"},
		{"( 9 3", "( 9 1000001", "limit of 129"},
		{"( 9 3", "( 11 3", `m.map:34: expected the "(" of another row`},
		{"( 9 3", "( 7 3", `m.map:32: expected ")" after as many rows`},
		{"( 264 0 0 ", "( 99999 0 0 ", "m.map:19: this patch reaches past the limit"},
	} {
		_, err := arena.Parse("m.map", []byte(plain+thing("func_group", strings.Replace(column("a"), c[0], c[1], 1))))
		assert.ErrorContains(t, err, c[2])
	}
}

func TestEachModeHasItsOwnItems(t *testing.T) {
	a := parse(t, plain+
		thing("weapon_railgun", "", "origin", "0 0 16", "notfree", "1")+
		thing("weapon_shotgun", "", "origin", "0 0 16", "notteam", "1")+
		thing("item_quad", "", "origin", "0 0 16", "gametype", "ffa, ctf")+
		thing("item_health", "", "origin", "0 0 16", "gametype", "oneflag")+
		thing("info_player_deathmatch", "", "origin", "0 0 24", "notfree", "1"))
	items := func(a *arena.Arena) (all []entities.Item) {
		for _, p := range a.Pickups {
			all = append(all, p.Item)
		}
		return all
	}
	assert.Equal(t, []entities.Item{entities.GunSpread, entities.Overdrive}, items(a))
	assert.Equal(t, []entities.Item{entities.GunPrecise}, items(a.In(entities.TeamDeathmatch)))
	assert.Equal(t, []entities.Item{entities.GunPrecise, entities.Overdrive}, items(a.In(entities.TeamDeathmatch).In(entities.CaptureTheFlag)))
	assert.Len(t, a.Spawns, 1, "a mode is never left without a spawn")
	assert.Equal(t, a.Hash, a.In(entities.CaptureTheFlag).Hash)
}

func TestLaterGamesPlaceItemsAndHurtInTheirOwnWay(t *testing.T) {
	trigger := block(pillar, "trigger 0 0 0 1 1")
	things := thing("item_health", "", "origin", "200 0 16", "spawnflags", "2") +
		thing("trigger_hurt", trigger, "dmg", "7") + thing("trigger_hurt", trigger, "spawnflags", "16") + thing("trigger_hurt", trigger, "spawnflags", "1")
	for _, game := range []string{"quake2", "quake3"} {
		a := parse(t, madeFor(game)+things)
		assert.Equal(t, []arena.Pickup{{Pos: geom.V(200, 0, 24.125), Item: entities.Health}}, a.Pickups)
		assert.Equal(t, []arena.Hazard{{Box: pillar, DamagePerSecond: 70}, {Box: pillar, DamagePerSecond: 5}}, a.Hazards)
	}
	hanging := parse(t, madeFor("quake3")+thing("item_quad", "", "origin", "900 0 300", "spawnflags", "1"))
	assert.Equal(t, geom.V(900, 0, 300), hanging.Pickups[0].Pos)
}

func TestQuake2TeleportersArePoints(t *testing.T) {
	a := parse(t, plain+thing("misc_teleporter", "", "origin", "100 0 24", "target", "far")+
		thing("misc_teleporter_dest", "", "origin", "-300 0 32", "targetname", "far", "angle", "90"))
	require.Len(t, a.Teleporters, 1)
	assert.True(t, a.Teleporters[0].Box.Overlaps(arena.PlayerBox.At(geom.V(80, 0, 24))))
	assert.Equal(t, geom.V(-300, 0, 32), a.Teleporters[0].To)
}

func TestAnOmittedDefaultLayerTakesItsEntitiesWithIt(t *testing.T) {
	item := func(keys ...string) string { return thing("item_medkit", "", append(keys, "origin", "0 0 24")...) }
	a := parse(t, thing("worldspawn", block(pillar, stone), "_tb_layer_omit_from_export", "1")+
		item()+item("_tb_group", "2")+item("_tb_group", "3")+
		thing("func_group", block(pillar, stone), "_tb_type", "_tb_group", "_tb_id", "2")+
		thing("func_group", "", "_tb_type", "_tb_group", "_tb_id", "3", "_tb_layer", "1")+
		thing("func_group", block(floorBox, stone), "_tb_type", "_tb_layer", "_tb_id", "1")+
		thing("info_player_start", "", "origin", "0 0 24", "_tb_layer", "1"))
	assert.Equal(t, floorBox, a.Bounds)
	assert.Len(t, a.Pickups, 1)
}

func TestOnlyQuake2HasAFlagForLadders(t *testing.T) {
	for game, climbs := range map[string]bool{"quake2": true, "quake3": false} {
		a := parse(t, madeFor(game)+thing("func_group", block(pillar, stone+" 536870912 0 0")))
		assert.Equal(t, climbs, a.OnLadder(pillar.Centre()), game)
	}
}

func TestAQuake3PadIsAimedFromItsMiddle(t *testing.T) {
	things := thing("trigger_push", block(geom.Box{Min: geom.V(100, 0, 0), Max: geom.V(164, 64, 8)}, "trigger 0 0 0 1 1"), "target", "up") +
		thing("target_position", "", "targetname", "up", "origin", "132 32 404")
	assert.InDelta(t, 800, parse(t, madeFor("quake3")+things).Pads[0].Velocity.Z, 0.01, "enough for 400 units")
	assert.InDelta(t, 780, parse(t, madeFor("quake")+things).Pads[0].Velocity.Z, 0.5, "enough for the 380 above a player's middle")
}
