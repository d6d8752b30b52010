package main

import (
	"math/rand/v2"

	"github.com/lanfall-game/lanfall/game/tools/plans/draft"
)

var (
	desert    = style{Top: "sand", Side: "cliff", Bottom: "cliff"}
	sandstone = style{Top: "tile", Side: "sandstone", Bottom: "sandstone"}
	coping    = style{Top: "paving", Side: "brick", Bottom: "brick"}
)

// canyon is two temples by day, each behind a wall with three gates, and a
// gorge between them.
func canyon() *draft.Draft {
	d := draft.New("message", "Canyon", "_weather", "day")
	floor := box(-3392, -1984, -192, 3392, 1984, 0)
	d.Fill(desert, floor)
	d.Shell(all("sky"), floor.Between(-192, 1280))
	d.Shell(all("clip"), box(-2976, -1568, 448, 2976, 1568, 1248))
	d.Paint(style{Top: "paving", Side: "sandstone", Bottom: "cliff"}, box(-2176, -128, -16, 2176, 128, 0))
	d.Carve(box(-256, -1792, -144, 256, 1792, 0))
	d.Block(all("*water"), box(-256, -1280, -144, 256, 1280, -134))
	d.Twice(func() {
		canyonCliffs(d)
		canyonGorge(d)
		canyonWall(d)
		canyonTemple(d)
		canyonStock(d)
	})
	d.Block(sandstone, box(-256, -224, -24, 256, 224, 0))
	d.Drum(coping, 0, 0, 104, 0, 16)
	d.Cone(all("sandstone"), 0, 0, 80, 64, 16, 240)
	d.Drum(all("glow_white"), 0, 0, 76, 104, 112)
	d.Block(style{Top: "tile", Side: "brick", Bottom: "wood"}, box(-224, -208, 240, 224, 208, 256))
	d.Cone(all("sandstone"), 0, 0, 64, 40, 256, 640)
	d.Cone(all("glow_white"), 0, 0, 40, 0, 640, 704)
	d.Drum(coping, 0, 0, 56, -144, -128)
	d.Place("item_overdrive", 0, 0, -128)
	d.Light(0, 0, -60, 300, "200 170 255")
	d.View(-620, -860, 400, 38, 10)
	return d
}

// canyonCliffs rings the arena with crags. They are sheer as high as a player
// can get, so that nobody can be wedged between two of them.
func canyonCliffs(d *draft.Draft) {
	random := rand.NewPCG(3, 5)
	roll := func(most int) int { return int(random.Uint64() % uint64(most/8+1) * 8) }
	// at turns a place along the rim, and a distance in from it, into a point.
	crag := func(at func(along, in, z int) point, from, to int) {
		middle, bulge, top := (from+to)/2+roll(128)-64, 16+roll(80), 600+roll(320)
		var points []point
		for _, z := range []int{-192, 448} {
			points = append(points, at(from, 0, z), at(middle, bulge, z), at(to, 0, z), at(from, -320, z), at(to, -320, z))
		}
		d.Hull(desert, append(points, at(from, -96-roll(64), top-roll(96)), at(middle, -32-roll(48), top), at(to, -96-roll(64), top-roll(96)), at(from, -320, top), at(to, -320, top))...)
	}
	for x := -3392; x < 3392; x += 424 {
		crag(func(along, in, z int) point { return point{along, 1664 - in, z} }, x, x+424)
	}
	for y := -1664; y < 1664; y += 416 {
		crag(func(along, in, z int) point { return point{3072 - in, along, z} }, y, y+416)
	}
	mesa := func(x, y, radius, top int) {
		var points []point
		for _, dir := range [][2]int{{10, 0}, {6, 8}, {-2, 10}, {-9, 4}, {-9, -4}, {-2, -10}, {6, -8}} {
			foot := radius - roll(radius/4)
			head := foot * (55 + roll(24)) / 100
			points = append(points, point{x + dir[0]*foot/10, y + dir[1]*foot/10, -16}, point{x + dir[0]*head/10, y + dir[1]*head/10, top})
		}
		d.Hull(desert, points...)
	}
	mesa(800, 400, 216, 520)
	mesa(760, -1040, 184, 400)
	mesa(880, 1120, 120, 200)
	mesa(1880, 1060, 168, 360)
	mesa(1880, -1060, 168, 440)
	mesa(680, -400, 88, 112)
}

func canyonGorge(d *draft.Draft) {
	for _, y := range []int{704, -768} {
		slope := box(256, y, -144, 640, y+160, 0)
		d.Carve(slope)
		d.Ramp(desert, slope, east)
	}
	d.Block(all("wood"), box(-256, 1024, -16, 256, 1152, 0))
	d.Block(coping, box(-256, 1280, -144, 256, 1312, -128))
	d.Block(all("*slime"), box(-256, 1312, -144, 256, 1728, -132))
	d.Block(coping, box(-32, 1312, -144, 32, 1424, -128))
	d.Drum(coping, 0, 1472, 56, -144, -128)
	d.Pad(point{96, 400, -144}, point{336, 400, 0}, 96)
	d.Pad(point{480, 0, 0}, point{176, 0, 256}, 112)
	for _, y := range []int{-168, 168} {
		d.Column(all("sandstone"), coping, 184, y, 24, 0, 240)
		d.Drum(all("sandstone"), 184, y, 32, -144, -24)
		d.Drum(all("glow_orange"), 184, y, 25, 160, 168)
	}
}

func canyonWall(d *draft.Draft) {
	wall := box(1216, -1728, 0, 1408, 1728, 192)
	d.Fill(sandstone, wall)
	d.Band("brick", wall, 0, 32)
	d.Band("glow_orange", wall, 168, 172)
	d.Band("brick", wall, 172, 184)
	for _, y := range []int{-1280, 0, 1280} {
		d.Arch(coping, box(1216, y-112, 0, 1408, y+112, 152), east)
		d.Light(1312, y, 110, 200, warmWhite)
	}
	for _, side := range []int{-1, 1} {
		tower := box(1184, side*192, 0, 1440, side*384, 416)
		d.Fill(sandstone, tower)
		d.Band("brick", tower, 0, 32)
		d.Paint(all("banner_orange"), box(1184, side*192, 224, 1192, side*320, 384))
		d.Arch(coping, box(1248, side*192, 192, 1376, side*384, 328), north)
		d.Block(coping, tower.Grow(16).Between(416, 440))
		d.Cone(all("roof_orange"), 1312, side*288, 96, 72, 440, 504)
		d.Cone(all("roof_orange"), 1312, side*288, 72, 0, 504, 552)
		d.Torch(1360, side*288, 270)
		d.Stairs(sandstone, box(1408, side*576, 0, 1760, side*704, 192), west)
		d.Pad(point{1024, side * 800, 0}, point{1312, side * 800, 192}, 112)
		for y := 512; y <= 1472; y += 192 {
			if y != 896 && y != 704 {
				d.Block(coping, box(1216, side*(y-40), 192, 1240, side*(y+40), 256))
			}
		}
		d.Crate(1000, side*1440, 0)
		d.Crate(1600, side*240, 0)
		d.Crate(2500, side*1200, 0)
		d.Crate(2564, side*1200, 0)
		d.Crate(2532, side*1200, 64)
	}
}

func canyonTemple(d *draft.Draft) {
	temple, hall := box(2176, -768, 0, 3136, 768, 256), box(2368, -448, 0, 2944, 448, 224)
	d.Fill(sandstone, temple)
	d.Band("brick", temple, 0, 32)
	d.Band("glow_orange", temple, 216, 222)
	d.Band("brick", temple, 222, 248)
	d.Room(style{Top: "tile", Side: "sandstone", Bottom: "wood"}, hall)
	d.Band("glow_orange", hall, 184, 190)
	d.Paint(all("slate"), box(2944, -128, 0, 2952, 128, 184))
	d.Carve(box(2528, -112, 224, 2752, 112, 256))
	d.Stairs(sandstone, box(1760, -112, 0, 2176, 112, 256), east)
	d.Drum(style{Top: "paving", Side: "glow_orange", Bottom: "brick"}, 2832, 0, 80, 0, 8)
	d.Place("item_flag_team1", 2832, 0, 8)
	d.Light(2640, 0, 150, 400, warmWhite)
	for _, side := range []int{-1, 1} {
		d.Arch(coping, box(2176, side*256, 0, 2368, side*416, 160), east)
		d.Arch(coping, box(2720, side*448, 0, 2880, side*768, 160), north)
		d.Paint(all("banner_orange"), box(2176, side*576, 48, 2184, side*704, 208))
		d.Light(2272, side*336, 110, 170, warmWhite)
		d.Torch(2736, side*608, 100)
		d.Torch(2928, side*200, 110)
		d.Torch(2384, side*100, 110)
		d.Light(2600, side*330, 130, 260, warmWhite)
		for _, x := range []int{2496, 2784} {
			d.Column(all("sandstone"), coping, x, side*208, 28, 0, 224)
			d.Column(all("sandstone"), coping, x, side*208, 28, 256, 480)
		}
		d.Pad(point{2336, side * 976, 0}, point{2336, side * 640, 256}, 96)
		d.Teleporter(box(2512, side*768, 0, 2608, side*736, 112), draft.Heading(180+side*90), point{1300, side * 1160, 192}, draft.Heading(180+side*90))
	}
	d.Block(style{Top: "tile", Side: "brick", Bottom: "wood"}, box(2440, -264, 480, 2840, 264, 504))
	d.Cone(all("roof_orange"), 2640, 0, 184, 152, 504, 600)
	d.Cone(all("roof_orange"), 2640, 0, 152, 72, 600, 680)
	d.Cone(all("glow_orange"), 2640, 0, 24, 0, 680, 800)
}

// canyonStock places one half's items and spawns.
func canyonStock(d *draft.Draft) {
	d.Place("item_megahealth", 0, 1472, -128)
	d.Place("weapon_lance", 0, 144, 256)
	d.Place("weapon_lance", 2300, 0, 256)
	d.Place("weapon_launcher", 1312, 0, 192)
	d.Place("item_heavy_armour", 0, 1088, 0)
	for _, side := range []int{-1, 1} {
		for _, item := range []struct {
			class   string
			x, y, z int
		}{
			{"weapon_scattergun", 2560, 350, 0}, {"weapon_scattergun", 1040, 140, 0}, {"weapon_repeater", 2720, 1000, 0},
			{"weapon_welder", 1200, 700, 0}, {"weapon_mortar", 2200, 800, 0},
			{"weapon_launcher", 1620, 1400, 0}, {"item_armour", 1960, 480, 0}, {"item_armour", 520, 1400, 0},
			{"ammo_launcher", 2880, 640, 256}, {"ammo_launcher", 400, 200, 0}, {"ammo_lance", 1330, 480, 192},
			{"ammo_lance", 2200, 1450, 0}, {"ammo_scattergun", 2420, 160, 0}, {"ammo_scattergun", 1120, 1100, 0},
			{"ammo_repeater", 1500, 900, 0}, {"ammo_repeater", -120, 520, -144}, {"item_medkit", 2890, 380, 0},
			{"item_medkit", 1520, 420, 0}, {"item_medkit", 1330, 1440, 192}, {"item_medkit", 400, 980, 0}, {"item_medkit", 1120, 600, 0},
		} {
			d.Place(item.class, item.x, side*item.y, item.z)
		}
		for _, s := range []spot{
			{2880, 900, 0, 180}, {2880, 1100, 0, 180}, {2880, 1320, 0, 180}, {2700, 1480, 0, 190}, {2450, 1450, 0, 190}, {2300, 1250, 0, 170},
			{2100, 620, 0, 180}, {2080, 190, 0, 160}, {1900, 1480, 0, 190}, {1840, 780, 0, 200}, {2880, 300, 0, 170}, {2640, 400, 0, 190},
			{2880, 420, 256, 180}, {2650, 640, 256, 190}, {2450, 420, 256, 180}, {1520, 1080, 0, 90}, {1700, 420, 0, 215}, {1350, 960, 192, 180},
		} {
			d.Spawns("info_player_team1", spot{s[0], side * s[1], s[2], 360 + side*s[3]})
		}
		for _, s := range []spot{{1120, 1350, 0, 190}, {1110, 400, 0, 100}, {420, 1250, 0, 250}, {400, 560, 0, 180}, {180, 940, -144, 250}, {700, 1500, 0, 200}} {
			d.Spawns("info_player_deathmatch", spot{s[0], side * s[1], s[2], 360 + side*s[3]})
		}
	}
}
