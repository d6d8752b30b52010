package main

import "github.com/lanfall-game/lanfall/game/tools/plans/draft"

var (
	masonry = style{Top: "paving", Side: "stone", Bottom: "slate"}
	slate   = all("slate")
	trim    = all("trim")
)

// citadel is a castle at dusk: a court around a tower, a keep for each team,
// yards and crypts between them, and terraces over it all.
func citadel() *draft.Draft {
	d := draft.New("message", "Citadel", "_weather", "dusk")
	grounds := box(-1568, -1184, -96, 1568, 1184, 192)
	d.Fill(masonry, grounds.Between(-96, 336))
	d.Carve(grounds.Grow(-64).Between(192, 336))
	d.Band("slate", grounds, 320, 336)
	d.Shell(all("sky"), grounds.Between(-96, 1024))
	d.Shell(all("clip"), grounds.Grow(-64).Between(336, 992))

	court := box(-640, -512, 0, 640, 512, 192)
	d.Room(style{Top: "tile", Side: "stone", Bottom: "slate"}, court)
	d.Band("slate", court, 0, 24)
	d.Band("trim", court, 168, 192)
	d.Twice(func() {
		citadelKeep(d)
		citadelYards(d)
		citadelCrypt(d)
		citadelTerraces(d)
	})
	d.Twice(func() {
		citadelCourt(d)
		citadelStock(d)
	})

	d.Drum(style{Top: "paving", Side: "slate", Bottom: "slate"}, 0, 0, 184, 0, 16)
	d.Drum(all("stone"), 0, 0, 64, 16, 336)
	d.Drum(all("glow_white"), 0, 0, 66, 120, 128)
	d.Cone(slate, 0, 0, 176, 208, 160, 180)
	d.Drum(style{Top: "tile", Side: "trim", Bottom: "slate"}, 0, 0, 208, 180, 192)
	d.Cone(slate, 0, 0, 64, 128, 336, 368)
	d.Drum(all("glow_white"), 0, 0, 128, 368, 372)
	d.Drum(style{Top: "tile", Side: "trim", Bottom: "slate"}, 0, 0, 128, 372, 384)
	d.Place("item_overdrive", 0, 0, 384)
	d.View(660, -30, 330, 172, 8)
	return d
}

func citadelCourt(d *draft.Draft) {
	d.Paint(all("glow_orange"), box(0, -528, 164, 656, 528, 168))
	for _, y := range []int{-272, 272} {
		d.Column(all("stone"), slate, 384, y, 40, 0, 432)
		d.Drum(all("glow_orange"), 384, y, 42, 88, 96)
		d.Cone(trim, 384, y, 12, 28, 432, 448)
		d.Torch(384, y, 464)
	}
	d.Block(style{Top: "plate", Side: "trim", Bottom: "metal"}, box(-56, 208, 180, 56, 512, 192))
	d.Ramp(masonry, box(512, 128, 0, 640, 512, 192), north)
	d.Pad(point{512, -336, 0}, point{704, -336, 192}, 96)
	d.Pad(point{288, 592, 192}, point{32, 64, 384}, 96)
	d.Crate(240, -416, 0)
	d.Crate(304, -416, 0)
	d.Crate(272, -416, 64)
	d.Crate(400, 48, 0)

	arcade := box(-512, 544, 0, 512, 704, 152)
	d.Room(style{Top: "paving", Side: "stone", Bottom: "wood"}, arcade)
	for x := -384; x <= 384; x += 256 {
		d.Arch(slate, box(x-80, 512, 0, x+80, 544, 144), north)
		d.Torch(x*5/6, 688, 100)
	}
	d.Arch(slate, box(-80, 704, 0, 80, 768, 144), north)
	d.Arch(slate, box(512, 576, 0, 704, 704, 144), east)
}

func citadelKeep(d *draft.Draft) {
	shell, hall := box(768, -448, 192, 1504, 448, 464), box(832, -384, 0, 1440, 384, 432)
	d.Fill(masonry, shell)
	d.Band("slate", shell.Grow(-16), 432, 464)
	d.Room(style{Top: "tile", Side: "brick", Bottom: "wood"}, hall)
	d.Band("slate", hall, 0, 24)
	d.Band("glow_orange", hall, 352, 358)
	d.Carve(box(1024, -160, 432, 1344, 160, 464))
	d.Paint(all("banner_orange"), box(768, -64, 240, 784, 64, 416))
	d.Paint(slate, box(1440, -96, 0, 1456, 96, 352))
	d.Paint(all("banner_orange"), box(1440, -64, 176, 1456, 64, 336))

	d.Arch(slate, box(640, -96, 0, 832, 96, 152), east)
	d.Block(all("stone"), box(976, -144, 0, 1008, 144, 160))
	d.Block(slate, box(968, -152, 160, 1016, 152, 176))
	d.Block(all("banner_orange"), box(974, -64, 32, 976, 64, 160))
	gallery := style{Top: "wood", Side: "trim", Bottom: "wood"}
	d.Block(gallery, box(832, -256, 176, 960, 256, 192))
	for _, side := range []int{-1, 1} {
		d.Block(gallery, box(832, side*256, 176, 1440, side*384, 192))
		d.Column(all("stone"), slate, 1280, side*272, 20, 0, 176)
		d.Arch(slate, box(768, side*192, 192, 832, side*320, 328), east)
		d.Arch(slate, box(1216, side*384, 192, 1344, side*448, 328), north)
		d.Torch(1424, side*128, 112)
		d.Torch(848, side*160, 104)
		d.Torch(1088, side*368, 280)
		d.Light(1120, side*300, 120, 220, "255 215 170")
		d.Drum(all("stone"), 800, side*416, 48, 192, 528)
		d.Drum(slate, 800, side*416, 56, 528, 544)
		d.Cone(all("roof_orange"), 800, side*416, 64, 0, 544, 672)
	}
	for y := -320; y <= 320; y += 128 {
		d.Block(all("stone"), box(768, y-32, 464, 800, y+32, 496))
	}
	d.Light(1184, 0, 260, 420, "255 225 190")
	d.Light(736, 0, 110, 160, "255 215 170")
	d.Pad(point{1120, -80, 0}, point{1120, -312, 192}, 80)
	d.Drum(style{Top: "paving", Side: "glow_orange", Bottom: "slate"}, 1328, 0, 80, 0, 8)
	d.Place("item_flag_team1", 1328, 0, 8)
}

// citadelYards are the open yard beside each keep and the one with the lava.
func citadelYards(d *draft.Draft) {
	yard := box(704, 576, 0, 1504, 1120, 192)
	d.Room(style{Top: "grass", Side: "stone", Bottom: "slate"}, yard)
	d.Band("trim", yard, 168, 192)
	d.Paint(masonry, box(704, 576, -16, 1184, 912, 0))
	d.Stairs(style{Top: "tile", Side: "slate", Bottom: "slate"}, box(704, 992, 0, 1088, 1120, 192), west)
	d.Arch(slate, box(1024, 384, 0, 1152, 576, 144), north)
	d.Light(1088, 480, 100, 140, "255 215 170")
	d.Column(all("stone"), slate, 960, 752, 36, 0, 256)
	d.Torch(960, 752, 272)
	d.Torch(1280, 592, 110)
	d.Crate(1312, 768, 0)
	d.Crate(1376, 768, 0)
	d.Crate(1376, 768, 64)

	pit := box(-384, 768, 0, 384, 1120, 192)
	d.Room(style{Top: "paving", Side: "slate", Bottom: "slate"}, pit)
	d.Band("trim", pit, 168, 192)
	lava := box(-256, 896, -16, 256, 1120, 0)
	d.Room(slate, lava)
	d.Block(all("*lava"), lava.Between(-16, -6))
	d.Block(slate, box(-32, 896, -16, 32, 976, 0))
	d.Drum(style{Top: "tile", Side: "slate", Bottom: "slate"}, 0, 1032, 64, -16, 0)
	d.Arch(slate, box(384, 784, 0, 704, 912, 144), east)
	d.Arch(slate, box(-704, 960, 0, -384, 1088, 144), east)
	d.Torch(544, 896, 88)
	d.Torch(-544, 976, 88)
}

func citadelCrypt(d *draft.Draft) {
	crypt := box(704, -1088, 0, 1376, -576, 152)
	d.Room(style{Top: "paving", Side: "slate", Bottom: "stone"}, crypt)
	d.Band("glow_cyan", crypt, 124, 128)
	d.Arch(slate, box(1216, -576, 0, 1344, -384, 144), north)
	d.Light(1280, -480, 100, 140, "255 215 170")
	pool := box(976, -896, -16, 1104, -768, 0)
	d.Room(slate, pool)
	d.Block(all("*water"), pool.Between(-16, -4))
	d.Carve(pool.Between(152, 192))
	for _, x := range []int{896, 1184} {
		for _, y := range []int{-944, -720} {
			d.Column(all("stone"), slate, x, y, 24, 0, 152)
			d.Column(all("stone"), slate, x, y, 20, 192, 368)
		}
	}
	d.Light(1040, -832, 100, 340, "170 215 255")
	d.Block(style{Top: "slate", Side: "trim", Bottom: "wood"}, box(856, -984, 368, 1224, -680, 384))
	d.Hull(all("roof_orange"), point{840, -1000, 384}, point{1240, -1000, 384}, point{840, -664, 384}, point{1240, -664, 384},
		point{976, -832, 488}, point{1104, -832, 488})
	d.Light(1040, -832, 330, 240, "255 215 170")
	d.Teleporter(box(1376, -880, 0, 1408, -784, 112), east, point{-576, -832, 192}, north)
}

func citadelTerraces(d *draft.Draft) {
	wall := func(b draft.Box) {
		d.Fill(all("stone"), b)
		d.Block(slate, b.Grow(8).Between(b.Max[2], b.Max[2]+16))
	}
	wall(box(-384, 720, 192, 384, 752, 336))
	for x := -256; x <= 256; x += 256 {
		d.Arch(slate, box(x-48, 720, 192, x+48, 752, 304), north)
	}
	wall(box(672, -1120, 192, 704, -560, 352))
	d.Arch(slate, box(672, -896, 192, 704, -768, 328), east)
	d.Crate(1360, -600, 192)
	d.Crate(448, -1000, 192)
	d.Crate(880, 480, 192)

	for _, foot := range []point{{1440, -1056, 192}, {1440, 1056, 0}} {
		x, y := foot[0], foot[1]
		d.Drum(all("stone"), x, y, 96, foot[2], 560)
		d.Drum(all("glow_orange"), x, y, 98, 500, 508)
		d.Cone(slate, x, y, 96, 120, 560, 592)
		d.Cone(all("roof_orange"), x, y, 128, 0, 592, 832)
	}
	for x := -1280; x <= 1280; x += 160 {
		d.Block(all("stone"), box(x-40, 1120, 336, x+40, 1152, 376))
	}
	for y := 560; y <= 880; y += 160 {
		d.Block(all("stone"), box(1504, y-40, 336, 1536, y+40, 376))
		d.Block(all("stone"), box(1504, -y-40, 336, 1536, -y+40, 376))
	}
}

// citadelStock places one half's items and spawns.
func citadelStock(d *draft.Draft) {
	d.Place("weapon_launcher", 0, 1032, 0)
	d.Place("weapon_lance", 1296, -832, 192)
	d.Place("weapon_scattergun", 1200, 900, 0)
	d.Place("weapon_scattergun", 128, 0, 16)
	d.Place("weapon_repeater", 896, 0, 192)
	d.Place("weapon_welder", 900, -830, 0)
	d.Place("weapon_mortar", 160, 620, 192)
	d.Place("item_heavy_armour", 1040, -1024, 0)
	d.Place("item_megahealth", 1440, 512, 192)
	d.Place("item_armour", -128, 624, 0)
	d.Place("item_armour", 136, 0, 192)
	d.Place("ammo_launcher", 704, 64, 192)
	d.Place("ammo_launcher", 768, -640, 0)
	d.Place("ammo_lance", 560, -1040, 192)
	d.Place("ammo_lance", 1392, 320, 192)
	d.Place("ammo_scattergun", 1392, -320, 0)
	d.Place("ammo_scattergun", 544, 848, 0)
	d.Place("ammo_repeater", 880, 320, 0)
	d.Place("ammo_repeater", 272, 432, 0)
	for _, p := range []point{{880, -320, 0}, {1440, 640, 0}, {-320, 832, 0}, {576, -160, 0}, {448, 1056, 192}, {1024, -512, 192}, {384, 624, 0}} {
		d.Place("item_medkit", p[0], p[1], p[2])
	}
	d.Spawns("info_player_team1",
		spot{1376, 176, 0, 195}, spot{1376, -176, 0, 165}, spot{1000, 320, 192, 315}, spot{1380, -320, 192, 150},
		spot{1420, 880, 0, 180}, spot{800, 920, 0, 350}, spot{1300, -1020, 0, 170}, spot{780, -830, 0, 0},
		spot{1420, -720, 192, 200}, spot{780, -1040, 192, 0}, spot{1100, 540, 192, 170}, spot{1030, -230, 0, 35})
	d.Spawns("info_player_deathmatch",
		spot{560, -460, 0, 150}, spot{-450, 624, 0, 0}, spot{320, 1060, 0, 240}, spot{560, 960, 192, 270},
		spot{520, -700, 192, 110}, spot{120, 460, 0, 300})
}
