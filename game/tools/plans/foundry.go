package main

import "github.com/lanfall-game/lanfall/game/tools/plans/draft"

var (
	steelwork = style{Top: "plate", Side: "metal", Bottom: "trim"}
	walkway   = style{Top: "grating", Side: "hazard", Bottom: "grating"}
	steps     = style{Top: "plate", Side: "trim", Bottom: "trim"}
	rust      = all("rust")
	boiler    = all("boiler")
	girder    = all("girder")
)

const (
	warmWhite = "255 225 185"
	coldWhite = "190 220 255"
)

// foundry is a works at night: a furnace hall, and a ring of four rooms on
// three levels around it.
func foundry() *draft.Draft {
	d := draft.New("message", "Foundry", "_weather", "night")
	d.Fill(style{Top: "plate", Side: "boiler", Bottom: "corrugated"}, box(-960, -768, -128, 960, 768, 464))
	foundryHall(d)
	foundryPumps(d)
	foundryGallery(d)
	foundryStore(d)
	foundryDrain(d)
	for _, way := range []struct {
		draft.Box
		draft.Heading
	}{
		{box(-512, -224, 0, -384, -96, 128), east}, {box(-512, 192, 160, -384, 320, 288), east},
		{box(384, -64, 0, 512, 64, 128), east}, {box(384, 96, 160, 512, 224, 288), east},
		{box(-640, 320, 160, -512, 448, 288), north}, {box(-32, 320, 160, 96, 448, 288), north}, {box(640, 320, 160, 768, 448, 288), north},
		{box(-640, -448, -64, -512, -320, 128), north}, {box(-64, -448, -64, 64, -320, 128), north}, {box(512, -448, -64, 640, -320, 128), north},
	} {
		d.Paint(style{Top: "hazard", Side: "trim", Bottom: "trim"}, way.Grow(8).Between(way.Min[2]-8, way.Max[2]+8))
		d.Paint(steps, way.Between(way.Min[2]-8, way.Min[2]))
		d.Arch(trim, way.Box, way.Heading)
		if way.Min[2] < 0 {
			d.Stairs(steps, way.Between(-64, 0), north)
		}
		d.Light((way.Min[0]+way.Max[0])/2, (way.Min[1]+way.Max[1])/2, way.Max[2]-40, 150, warmWhite)
	}
	d.Spawns("info_player_deathmatch",
		spot{-210, 270, 0, 315}, spot{210, 270, 0, 225}, spot{-336, -270, 160, 45}, spot{-840, -270, 0, 20},
		spot{-570, 130, 0, 265}, spot{-840, 260, 160, 340}, spot{-460, 660, 160, 0}, spot{700, 640, 160, 190},
		spot{580, 260, 0, 290}, spot{840, 260, 160, 200}, spot{-580, -520, -64, 0}, spot{400, -500, -64, 180})
	d.View(-340, -280, 270, 42, 16)
	return d
}

// lamps lets square lights into the ceiling of a room.
func lamps(d *draft.Draft, room draft.Box, colour string, spots ...[2]int) {
	for _, s := range spots {
		top := room.Max[2]
		d.Paint(all("lamp"), box(s[0]-32, s[1]-32, top, s[0]+32, s[1]+32, top+8))
		d.Light(s[0], s[1], top-72, 210+(top-room.Min[2])/2, colour)
	}
}

// tank is a vat with a glowing gauge around it.
func tank(d *draft.Draft, glow string, x, y, radius, bottom, top int) {
	d.Column(rust, trim, x, y, radius, bottom, top)
	d.Drum(all(glow), x, y, radius+1, bottom+72, bottom+84)
}

func foundryHall(d *draft.Draft) {
	hall := box(-384, -320, 0, 384, 320, 432)
	d.Room(style{Top: "plate", Side: "corrugated", Bottom: "corrugated"}, hall)
	d.Band("boiler", hall, 0, 128)
	d.Band("girder", hall, 128, 160)
	d.Band("girder", hall, 320, 352)
	foundryRunnels(d, hall)
	for _, x := range []int{-240, 240} {
		d.Fill(all("sky"), box(x-96, -224, 448, x+96, 224, 464))
		d.Carve(box(x-96, -224, 432, x+96, 224, 448))
	}
	for y := -224; y <= 224; y += 112 {
		if y != 0 {
			d.Block(girder, box(-384, y-12, 400, 384, y+12, 432))
		}
	}
	moat := box(-160, -160, -16, 160, 160, 0)
	d.Paint(all("hazard"), moat.Grow(16))
	d.Carve(moat)
	d.Block(all("*magma"), moat.Between(-16, -6))
	d.Block(steps, box(-160, -32, -16, 160, 32, 0))
	d.Block(steps, box(-32, -160, -16, 32, -32, 0))
	d.Drum(steps, 0, 0, 104, -16, 0)
	d.Drum(boiler, 0, 0, 56, 0, 112)
	d.Drum(all("molten"), 0, 0, 57, 64, 80)
	d.Cone(boiler, 0, 0, 56, 112, 112, 148)
	d.Drum(walkway, 0, 0, 112, 148, 160)
	d.Drum(style{Top: "trim", Side: "hazard", Bottom: "molten"}, 0, 0, 112, 288, 300)
	d.Cone(boiler, 0, 0, 112, 56, 300, 368)
	d.Drum(boiler, 0, 0, 56, 368, 432)

	d.Block(walkway, box(-288, 224, 148, 288, 320, 160))
	d.Block(walkway, box(-40, 112, 148, 40, 224, 160))
	for _, side := range []int{-1, 1} {
		d.Block(walkway, box(side*288, -320, 148, side*384, 320, 160))
		d.Block(trim, box(side*288, 224, 0, side*272, 240, 148))
		d.Light(side*250, -60, 290, 330, warmWhite)
		d.Light(side*300, 200, 90, 200, warmWhite)
	}
	d.Pad(point{136, -256, 0}, point{336, -224, 160}, 80)
	d.Place("item_overdrive", 0, 0, 160)
	d.Place("weapon_scattergun", 0, 270, 0)
	d.Place("item_medkit", -220, -270, 0)
	d.Place("item_medkit", 220, 272, 160)
	d.Place("ammo_repeater", -336, 0, 160)
	d.Place("ammo_launcher", 336, -100, 160)
	d.Place("ammo_scattergun", -330, 60, 0)
}

// furnaceMouth paints a framed opening in a wall, with molten metal behind it.
func furnaceMouth(d *draft.Draft, mouth draft.Box) {
	d.Paint(trim, mouth.Grow(8).Between(mouth.Min[2]-8, mouth.Max[2]+8))
	d.Paint(all("molten"), mouth)
}

// foundryRunnels has metal run down the hall's walls, and pour from the crucible into the moat.
func foundryRunnels(d *draft.Draft, hall draft.Box) {
	top := hall.Max[2]
	for _, x := range []int{-176, 176} {
		furnaceMouth(d, box(x-16, -336, 8, x+16, -320, top-8))
		furnaceMouth(d, box(x-16, 320, 184, x+16, 336, top-8))
	}
	furnaceMouth(d, box(384, -176, 184, 400, -144, top-8))
	furnaceMouth(d, box(-400, 32, 184, -384, 64, top-8))
	d.Illusion(func() {
		for _, p := range [][2]int{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}} {
			x, y := 90*p[0], 90*p[1]
			d.Cone(all("molten"), x, y, 4, 7, -8, 126)
			d.Cone(all("molten"), x, y, 16, 4, -8, 4)
			d.Hull(trim, point{x + 10*p[0], y - 4*p[1], 126}, point{x - 4*p[0], y + 10*p[1], 126}, point{x + 12*p[0], y - 8*p[1], 142}, point{x - 8*p[0], y + 12*p[1], 142},
				point{60 * p[0], 40 * p[1], 142}, point{40 * p[0], 60 * p[1], 142}, point{45 * p[0], 45 * p[1], 120})
		}
	})
}

func foundryPumps(d *draft.Draft) {
	room := box(-896, -320, 0, -512, 320, 336)
	d.Room(steelwork, room)
	d.Band("boiler", room, 0, 64)
	furnaceMouth(d, box(-832, -336, 72, -576, -320, 120))
	d.Band("glow_cyan", room, 296, 302)
	d.Stairs(steps, box(-896, -128, 0, -784, 192, 160), north)
	d.Fill(steelwork, box(-896, 192, 0, -512, 320, 160))
	d.Paint(walkway, box(-784, 192, 148, -512, 200, 160))
	tank(d, "glow_cyan", -648, 0, 44, 0, 336)
	lamps(d, room, coldWhite, [2]int{-704, -192}, [2]int{-768, 128})
	d.Light(-600, -200, 100, 200, coldWhite)
	d.Place("weapon_repeater", -700, 130, 0)
	d.Place("weapon_welder", -620, -190, 0)
	d.Place("item_armour", -700, 256, 160)
	d.Place("item_medkit", -740, -280, 0)
	d.Place("ammo_lance", -550, -20, 0)
}

func foundryGallery(d *draft.Draft) {
	room := box(-640, 448, 160, 768, 704, 352)
	d.Room(style{Top: "grating", Side: "boiler", Bottom: "corrugated"}, room)
	d.Band("girder", room, 160, 192)
	for x := -560; x <= 600; x += 224 {
		furnaceMouth(d, box(x, 704, 224, x+96, 720, 272))
	}
	d.Band("glow_white", room, 304, 308)
	for _, x := range []int{-288, 352} {
		tank(d, "molten", x, 576, 36, 160, 352)
		d.Block(girder, box(x-16, 448, 324, x+16, 704, 352))
	}
	lamps(d, room, warmWhite, [2]int{-480, 576}, [2]int{32, 576}, [2]int{576, 576})
	d.Place("weapon_lance", 32, 640, 160)
	d.Place("weapon_mortar", 560, 640, 160)
	d.Place("ammo_scattergun", -150, 660, 160)
	d.Place("item_medkit", 500, 490, 160)
	d.Place("ammo_launcher", -380, 490, 160)
}

func foundryStore(d *draft.Draft) {
	room := box(512, -320, 0, 896, 320, 336)
	d.Room(style{Top: "plate", Side: "corrugated", Bottom: "metal"}, room)
	d.Band("girder", room, 0, 32)
	furnaceMouth(d, box(576, -336, 72, 832, -320, 120))
	d.Band("glow_white", room, 296, 302)
	d.Block(walkway, box(512, 96, 148, 896, 320, 160))
	d.Ramp(steelwork, box(784, -208, 0, 896, 96, 160), north)
	for _, p := range []point{{672, -128, 0}, {672, -64, 0}, {672, -96, 64}, {864, 128, 0}, {864, 192, 0}} {
		d.Crate(p[0], p[1], p[2])
	}
	lamps(d, room, warmWhite, [2]int{704, -192}, [2]int{704, 160})
	d.Light(700, 210, 100, 220, warmWhite)
	d.Place("item_heavy_armour", 770, 260, 0)
	d.Place("weapon_scattergun", 600, 230, 160)
	d.Place("ammo_repeater", 850, -280, 0)
	d.Place("item_medkit", 560, -170, 0)
}

func foundryDrain(d *draft.Draft) {
	room := box(-640, -704, -64, 640, -448, 144)
	d.Room(style{Top: "grating", Side: "rust", Bottom: "corrugated"}, room)
	d.Band("glow_green", room, 132, 136)
	channel := box(-448, -704, -80, 448, -592, -64)
	d.Paint(all("hazard"), channel.Grow(8))
	d.Carve(channel)
	d.Block(all("*slime"), channel.Between(-80, -70))
	d.Block(steps, box(-48, -704, -80, 48, -592, -64))
	for _, x := range []int{-256, 256} {
		tank(d, "glow_green", x, -600, 36, -80, 144)
	}
	lamps(d, room, "215 255 215", [2]int{-512, -576}, [2]int{0, -544}, [2]int{512, -576})
	d.Teleporter(box(640, -656, -64, 672, -560, 48), east, point{-580, 600, 160}, east)
	d.Place("item_megahealth", 0, -660, -64)
	d.Place("weapon_launcher", -560, -650, -64)
	d.Place("ammo_lance", 200, -490, -64)
	d.Place("item_medkit", -340, -490, -64)
}
