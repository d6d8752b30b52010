package main

import "github.com/lanfall-game/lanfall/game/tools/plans/draft"

var marble = all("marble")

// aerie is marble islands above the clouds, joined only by jump pads and two ferries:
// a shrine for each team, a hub under a floating crown, and outposts between.
func aerie() *draft.Draft {
	d := draft.New("message", "Aerie", "_weather", "heights", "_sun_mangle", "70 -48 0", "_sunlight_color", "110 130 185")
	d.Abyss(box(-4096, -4096, -1400, 4096, 4096, -900))
	island(d, "glow_cyan", 0, 0, 384, 0)
	d.Drum(style{Top: "marble", Side: "marble", Bottom: "marble"}, 0, 0, 112, 0, 16)
	crystal(d, "glass", 36, 16, 216)
	crystal(d, "glow_cyan", 16, 44, 160)
	d.Cone(marble, 0, 0, 48, 144, 300, 360)
	d.Drum(all("glow_violet"), 0, 0, 146, 360, 368)
	d.Drum(marble, 0, 0, 144, 368, 384)
	d.Light(0, 0, 520, 320, "200 170 255")
	d.Place("item_overdrive", 0, 0, 384)
	d.Twice(func() {
		aerieHub(d)
		aerieShrine(d)
		aerieOutposts(d)
		for _, far := range [][4]int{{2500, 1500, 150, -160}, {2900, -900, 220, 240}, {900, 2500, 190, 420}, {-1300, 2300, 130, -60}} {
			islet(d, far[0], far[1], far[2], far[3])
		}
	})
	d.View(760, -400, 380, 156, 17)
	return d
}

// crag is a floating rock whose top is at z.
func crag(d *draft.Draft, x, y, radius, z int) {
	d.Cone(all("rock"), x, y, radius*5/8, radius-4, z-radius/2, z)
	d.Cone(all("rock"), x, y, radius/10, radius*5/8, z-radius*5/4, z-radius/2)
}

// island is a lawn on a crag, with a paved middle and a rim that shows its edge in the dark.
func island(d *draft.Draft, glow string, x, y, radius, z int) {
	crag(d, x, y, radius, z-40)
	d.Drum(marble, x, y, radius, z-40, z-20)
	d.Drum(all(glow), x, y, radius+6, z-20, z-12)
	d.Drum(style{Top: "marble", Side: "trim", Bottom: "marble"}, x, y, radius, z-12, z)
	d.Drum(all("grass"), x, y, radius-24, z-12, z)
	d.Drum(all("starred"), x, y, radius*5/8, z-12, z)
}

// crystal stands in the middle of the arena.
func crystal(d *draft.Draft, texture string, radius, bottom, top int) {
	waist := bottom + (top-bottom)/3
	d.Cone(all(texture), 0, 0, radius/3, radius, bottom, waist)
	d.Cone(all(texture), 0, 0, radius, 0, waist, top)
}

// islet is a tower on a crag that is too far away to reach.
func islet(d *draft.Draft, x, y, radius, z int) {
	crag(d, x, y, radius, z)
	d.Drum(marble, x, y, radius/3, z, z+radius*3/2)
	d.Drum(all("glow_orange"), x, y, radius/3+2, z+radius, z+radius+16)
	d.Cone(all("roof_orange"), x, y, radius/2, 0, z+radius*3/2, z+radius*9/4)
}

// beacon is a pillar with a flame on top.
func beacon(d *draft.Draft, x, y, z, height int) {
	d.Column(marble, marble, x, y, 20, z, z+height)
	d.Torch(x, y, z+height+16)
}

func aerieHub(d *draft.Draft) {
	beacon(d, 150, 300, 0, 160)
	d.Pad(point{288, 72, 0}, point{1200, 96, 64}, 150)
	d.Pad(point{-40, 304, 0}, point{0, 56, 384}, 80)
	d.Light(200, 100, 150, 360, coldWhite)
	d.Place("weapon_launcher", 80, 0, 16)
	d.Place("item_medkit", 170, 170, 0)
	d.Place("ammo_repeater", 130, -290, 0)
	d.Spawns("info_player_deathmatch", spot{250, 220, 0, 250})
}

func aerieShrine(d *draft.Draft) {
	island(d, "glow_orange", 1472, 0, 448, 64)
	d.Drum(style{Top: "marble", Side: "glow_orange", Bottom: "marble"}, 1680, 0, 96, 64, 72)
	d.Block(marble, box(1840, -128, 64, 1872, 128, 304))
	d.Block(all("banner_orange"), box(1836, -64, 128, 1840, 64, 288))
	d.Block(marble, box(1488, -96, 64, 1512, 96, 160))
	d.Block(marble, box(1480, -104, 160, 1520, 104, 172))
	d.Block(all("banner_orange"), box(1486, -64, 80, 1488, 64, 152))
	d.Block(style{Top: "marble", Side: "trim", Bottom: "starred"}, box(1552, -208, 304, 1888, 208, 320))
	d.Block(all("glow_orange"), box(1548, -212, 298, 1892, 212, 304))
	d.Hull(all("roof_orange"), point{1792, -208, 320}, point{1888, -208, 320}, point{1792, 208, 320}, point{1888, 208, 320},
		point{1840, -96, 448}, point{1840, 96, 448})
	for _, side := range []int{-1, 1} {
		d.Column(marble, marble, 1584, side*176, 20, 64, 298)
		d.Column(marble, marble, 1808, side*176, 20, 64, 298)
		d.Torch(1824, side*100, 180)
		d.Pad(point{1312, side * 320, 64}, point{800, side * 760, 64 + side*112}, 130)
		d.Light(1300, side*200, 220, 380, lantern)
		d.Spawns("info_player_team1", spot{1690, side * 290, 64, 180}, spot{1470, side * 250, 64, 180 + side*15}, spot{1640, side * 150, 320, 180})
	}
	d.Light(1680, 0, 240, 340, lantern)
	d.Light(1680, 0, 460, 260, lantern)
	d.Pad(point{1120, -96, 64}, point{250, -130, 0}, 150)
	d.Pad(point{1392, -64, 64}, point{1620, 0, 320}, 80)
	d.Place("item_flag_team1", 1680, 0, 72)
	d.Place("weapon_scattergun", 1400, 150, 64)
	d.Place("weapon_repeater", 1580, -330, 64)
	d.Place("item_armour", 1730, 0, 320)
	d.Place("item_medkit", 1580, 340, 64)
	d.Place("ammo_scattergun", 1280, -190, 64)
	d.Place("ammo_launcher", 1740, 160, 320)
}

// aerieOutposts are a high island and a low one before each shrine, and a perch on the midline.
func aerieOutposts(d *draft.Draft) {
	island(d, "glow_orange", 704, 832, 256, 176)
	beacon(d, 800, 1010, 176, 140)
	d.Pad(point{880, 880, 176}, point{1400, 230, 64}, 110)
	d.Pad(point{560, 940, 176}, point{70, 1260, 288}, 110)
	d.Pad(point{600, 680, 176}, point{220, 150, 0}, 70)
	d.Light(704, 832, 340, 380, lantern)
	d.Place("item_heavy_armour", 690, 960, 176)
	d.Place("weapon_mortar", 800, 740, 176)
	d.Place("ammo_lance", 560, 810, 176)
	d.Spawns("info_player_team1", spot{700, 840, 176, 215})

	island(d, "glow_orange", 704, -832, 256, -48)
	beacon(d, 800, -1010, -48, 140)
	d.Crate(620, -990, -48)
	d.Pad(point{880, -880, -48}, point{1400, -230, 64}, 130)
	d.Pad(point{600, -680, -48}, point{150, -220, 0}, 140)
	d.Light(704, -832, 120, 380, lantern)
	d.Place("item_megahealth", 710, -950, -48)
	d.Place("weapon_welder", 560, -800, -48)
	d.Place("ammo_launcher", 540, -900, -48)
	d.Spawns("info_player_team1", spot{700, -830, -48, 150})

	deck := box(308, -896, -72, 436, -768, -48)
	d.Ferry(deck, point{-744, 0, 224}, func() {
		d.Block(style{Top: "plate", Side: "trim", Bottom: "marble"}, deck.Between(-62, -48))
		d.Block(all("glow_white"), deck.Grow(-8).Between(-72, -62))
	})

	island(d, "glow_violet", 0, 1344, 224, 288)
	d.Fill(marble, box(-88, 1488, 288, 88, 1536, 432))
	d.Block(marble, box(-96, 1480, 432, 96, 1544, 448))
	d.Teleporter(box(-40, 1488, 288, 40, 1520, 400), north, point{1740, -100, 320}, west)
	d.Pad(point{-140, 1260, 288}, point{-660, 880, -48}, 50)
	d.Light(0, 1344, 440, 340, "200 170 255")
	d.Place("weapon_lance", 0, 1380, 288)
	d.Place("item_medkit", 140, 1400, 288)
	d.Spawns("info_player_deathmatch", spot{-130, 1400, 288, 300})
}
