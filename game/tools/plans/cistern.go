package main

import "github.com/lanfall-game/lanfall/game/tools/plans/draft"

var (
	// Water throws its light on every ceiling.
	tealRoom  = style{Top: "mosaic", Side: "glaze_teal", Bottom: "caustics"}
	whiteRoom = style{Top: "mosaic", Side: "glaze_white", Bottom: "caustics"}
	balcony   = style{Top: "mosaic", Side: "glaze_navy", Bottom: "caustics"}
	navy      = all("glaze_navy")
	copper    = all("verdigris")
)

const lantern, aqua = "255 215 170", "205 245 255"

// cistern is a bathhouse of wet tile by day, for duels: a court with a pool and a
// bridge, and a ring of small rooms on two floors, joined by doors and a lift.
func cistern() *draft.Draft {
	d := draft.New("message", "Cistern", "_weather", "day", "_sun_mangle", "60 -52 0", "_minlight", "58", "_sunlight_color", "120 115 95")
	grounds := box(-832, -640, -96, 832, 640, 448)
	d.Fill(style{Top: "glaze_navy", Side: "glaze_white", Bottom: "glaze_navy"}, grounds)
	d.Shell(all("sky"), grounds.Between(-96, 768))
	d.Block(all("clip"), grounds.Between(448, 768))
	cisternCourt(d)
	cisternLift(d)
	cisternEast(d)
	cisternCloister(d)
	cisternWest(d)
	cisternGarden(d)
	d.Spawns("info_player_deathmatch",
		spot{-250, -250, 0, 25}, spot{700, 250, 192, 225}, spot{-470, 250, 0, 235}, spot{-580, -480, 192, 0},
		spot{-600, 480, 0, 0}, spot{520, -70, 0, 55}, spot{-265, 265, 192, 335}, spot{420, 480, 0, 180})
	d.View(-285, 280, 300, 322, 20)
	return d
}

// sconce is a lantern of glass under a copper cap.
func sconce(d *draft.Draft, x, y, z int) {
	d.Illusion(func() {
		d.Block(all("glow_white"), box(x-4, y-4, z-8, x+4, y+4, z+8))
		d.Block(copper, box(x-7, y-7, z+8, x+7, y+7, z+12))
	})
	d.Light(x, y, z-16, 210, aqua)
}

// waterfall is a sheet of water that runs down a wall from a spout, into a drain.
func waterfall(d *draft.Draft, sheet draft.Box) {
	bottom, top := sheet.Min[2], sheet.Max[2]
	d.Paint(navy, sheet.Grow(8).Between(bottom, top))
	d.Paint(all("grating"), sheet.Grow(24).Between(bottom-8, bottom))
	d.Illusion(func() {
		d.Block(all("cascade"), sheet.Between(bottom, top-1))
		d.Block(copper, sheet.Grow(8).Between(top, top+16))
	})
}

// doorway is a framed passage with sliding doors across its middle.
func doorway(d *draft.Draft, b draft.Box, h draft.Heading) {
	d.Paint(navy, b.Grow(16).Between(b.Min[2]-8, b.Max[2]+16))
	d.Carve(b)
	leaves, axis := b, int(h/90)%2
	middle := (b.Min[axis] + b.Max[axis]) / 2
	leaves.Min[axis], leaves.Max[axis] = middle-6, middle+6
	d.Doors(copper, all("glow_cyan"), leaves, h)
	for _, side := range []int{-24, 24} {
		at := point{(b.Min[0] + b.Max[0]) / 2, (b.Min[1] + b.Max[1]) / 2, b.Max[2] - 24}
		at[axis] += side
		d.Light(at[0], at[1], at[2], 130, aqua)
	}
}

func cisternCourt(d *draft.Draft) {
	court := box(-320, -320, 0, 320, 320, 416)
	d.Room(tealRoom, court)
	d.Band("glaze_navy", court, 0, 48)
	d.Band("glaze_navy", court, 176, 192)
	d.Band("glaze_white", court, 192, 364)
	d.Band("glow_cyan", court, 364, 368)
	d.Band("glaze_navy", court, 368, 416)
	d.Room(navy, box(-208, -240, 416, 240, 208, 448))
	waterfall(d, box(312, 88, 0, 320, 168, 344))
	waterfall(d, box(120, -320, 0, 200, -312, 344))

	pool := box(-160, -160, -16, 160, 160, 0)
	d.Room(navy, pool)
	d.Paint(navy, pool.Grow(16).Between(-8, 0))
	d.Block(all("*water"), pool.Between(-16, -4))
	d.Drum(style{Top: "mosaic", Side: "glow_cyan", Bottom: "glaze_navy"}, 0, 0, 56, -16, 0)
	d.Block(balcony, box(-320, 208, 176, 320, 320, 192))
	d.Block(balcony, box(-320, -320, 176, -208, 208, 192))
	d.Block(style{Top: "mosaic", Side: "glaze_navy", Bottom: "caustics"}, box(-48, -320, 176, 48, 208, 192))
	d.Cone(navy, 0, -32, 40, 88, 152, 176)
	d.Drum(style{Top: "mosaic", Side: "glow_cyan", Bottom: "glaze_navy"}, 0, -32, 88, 176, 193)
	for _, p := range [][2]int{{-208, 208}, {208, 208}, {-208, -96}} {
		d.Column(all("glaze_white"), navy, p[0], p[1], 18, 0, 176)
	}
	for _, p := range []point{{-304, 100, 104}, {-160, 304, 104}, {160, 304, 104}, {-304, 40, 290}, {100, 304, 290}, {-120, -304, 104}} {
		sconce(d, p[0], p[1], p[2])
	}
	d.Place("weapon_launcher", 0, 0, 0)
	d.Place("item_megahealth", 0, -32, 193)
	d.Place("item_medkit", -264, 264, 0)
	d.Place("ammo_repeater", 120, -270, 0)
	d.Place("ammo_lance", -264, -40, 192)
}

func cisternLift(d *draft.Draft) {
	shaft := box(320, -304, 0, 464, -176, 352)
	d.Room(navy, shaft)
	d.Paint(all("glow_cyan"), box(464, -244, 16, 480, -236, 336))
	d.Carve(box(336, -304, -16, 464, -176, 0))
	d.Lift(184, func() {
		d.Block(style{Top: "plate", Side: "trim", Bottom: "trim"}, box(337, -303, 180, 463, -177, 192))
		d.Block(all("glow_cyan"), box(340, -300, 174, 460, -180, 180))
		d.Drum(all("metal"), 400, -240, 24, -16, 174)
	})
	d.Arch(navy, box(352, -176, 192, 464, -96, 328), north)
	d.Light(390, -240, 300, 240, coldWhite)
	d.Light(330, -240, 90, 160, coldWhite)
}

// cisternEast is the loft that the lift leads to, and the vault beneath it.
func cisternEast(d *draft.Draft) {
	loft := box(384, -128, 192, 768, 320, 400)
	d.Room(whiteRoom, loft)
	d.Band("glaze_teal", loft, 192, 256)
	d.Band("glow_white", loft, 356, 360)
	d.Room(navy, box(544, -32, 400, 704, 192, 448))
	waterfall(d, box(760, 80, 192, 768, 176, 336))
	doorway(d, box(320, 208, 192, 384, 304, 304), east)
	for y := -64; y <= 256; y += 320 {
		d.Block(copper, box(384, y-12, 376, 768, y+12, 400))
	}
	d.Crate(720, -80, 192)
	d.Crate(656, -80, 192)
	d.Crate(720, -80, 256)
	sconce(d, 400, 60, 290)
	sconce(d, 752, 20, 290)
	d.Place("weapon_lance", 620, 90, 192)
	d.Place("item_medkit", 430, 130, 192)
	d.Place("ammo_launcher", 560, 280, 192)

	vault := box(448, -128, 0, 768, 320, 160)
	d.Room(tealRoom, vault)
	d.Band("glow_green", vault, 128, 132)
	trough := box(672, -128, -16, 768, 160, 0)
	d.Room(navy, trough)
	d.Block(all("*slime"), trough.Between(-16, -6))
	d.Block(balcony, box(672, -24, -16, 768, 56, 0))
	d.Column(all("glaze_white"), navy, 560, 200, 20, 0, 160)
	doorway(d, box(320, -64, 0, 448, 48, 120), east)
	d.Arch(navy, box(608, 320, 0, 736, 400, 136), north)
	d.Light(600, 60, 110, 260, aqua)
	d.Place("item_heavy_armour", 724, 16, 0)
	d.Place("ammo_scattergun", 490, 280, 0)
}

func cisternCloister(d *draft.Draft) {
	walk := box(-704, 400, 0, 768, 560, 176)
	d.Room(whiteRoom, walk)
	d.Band("glaze_teal", walk, 0, 64)
	for x := -480; x <= 560; x += 346 {
		d.Arch(navy, box(x, 400, 0, x+24, 560, 176), east)
		sconce(d, x-120, 544, 104)
	}
	sconce(d, 752, 480, 104)
	d.Arch(navy, box(-64, 320, 0, 64, 400, 144), north)
	d.Teleporter(box(-48, 560, 0, 48, 592, 112), north, point{-380, -480, 192}, east)
	d.Place("weapon_scattergun", 140, 480, 0)
	d.Place("item_medkit", -300, 520, 0)
	d.Place("weapon_repeater", 690, 490, 0)
}

func cisternWest(d *draft.Draft) {
	hall := box(-768, -320, 0, -400, 336, 400)
	d.Room(whiteRoom, hall)
	d.Band("glaze_teal", hall, 0, 64)
	d.Band("glow_cyan", hall, 340, 344)
	d.Room(navy, box(-672, -64, 400, -496, 240, 448))
	waterfall(d, box(-488, 328, 0, -424, 336, 320))
	d.Fill(balcony, box(-768, -320, 0, -400, -160, 192))
	d.Paint(navy, box(-640, -168, 176, -400, -160, 192))
	d.Stairs(style{Top: "mosaic", Side: "glaze_navy", Bottom: "glaze_navy"}, box(-768, -160, 0, -640, 176, 192), south)
	d.Arch(navy, box(-640, 336, 0, -512, 400, 144), north)
	d.Arch(navy, box(-400, -48, 0, -320, 80, 144), east)
	doorway(d, box(-400, -288, 192, -320, -192, 304), east)
	d.Arch(navy, box(-640, -384, 192, -512, -320, 336), north)
	d.Pad(point{-560, 110, 0}, point{-520, -230, 192}, 96)
	sconce(d, -416, 180, 110)
	sconce(d, -520, -144, 110)
	sconce(d, -752, -240, 290)
	d.Light(-580, 80, 250, 300, aqua)
	d.Place("weapon_welder", -460, -210, 192)
	d.Place("item_armour", -520, -100, 0)
	d.Place("ammo_launcher", -710, 280, 0)
	d.Place("item_medkit", -710, -260, 192)
}

func cisternGarden(d *draft.Draft) {
	garden := box(-640, -576, 192, 256, -384, 448)
	d.Room(style{Top: "grass", Side: "glaze_teal", Bottom: "glaze_navy"}, garden)
	d.Band("glaze_navy", garden, 400, 448)
	d.Paint(tealRoom, box(-640, -496, 176, 64, -384, 192))
	d.Arch(navy, box(-64, -384, 192, 64, -320, 336), north)
	for x := -480; x <= 160; x += 160 {
		d.Block(copper, box(x-8, -576, 368, x+8, -384, 384))
		d.Column(all("glaze_white"), navy, x, -572, 16, 192, 368)
	}
	d.Drum(style{Top: "mosaic", Side: "glow_violet", Bottom: "glaze_navy"}, 184, -472, 48, 192, 200)
	sconce(d, -240, -400, 290)
	sconce(d, 240, -472, 300)
	d.Place("item_overdrive", 184, -472, 200)
	d.Place("weapon_mortar", -200, -520, 192)
	d.Place("ammo_repeater", -80, -530, 192)
}
