package hud

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// ArenaPicture draws an arena from above, as large as fits in the middle of box.
func ArenaPicture(u *kit.UI, box paint.Rect, plan *proto.Plan) {
	step := min(box.W/proto.PlanWidth, box.H/proto.PlanHeight)
	u.Fill(box, paint.Ink.Mix(paint.Slate, 0.25))
	box = box.Centre().Around(step*proto.PlanWidth, step*proto.PlanHeight)
	for y := range plan {
		// A run of equal cells is one rectangle.
		for x := 0; x < proto.PlanWidth; {
			cell, from := plan[y][x], x
			for x < proto.PlanWidth && plan[y][x] == cell {
				x++
			}
			if cell != proto.PlanEmpty {
				u.Fill(paint.Box(box.X+float64(from)*step, box.Y+float64(y)*step, float64(x-from)*step, step), planTint(cell))
			}
		}
	}
}

func planTint(cell proto.PlanCell) paint.Colour {
	switch cell {
	case proto.PlanHazard:
		return paint.Red.Mix(paint.Ember, 0.3)
	case proto.PlanOrangeFlag:
		return TeamTint(entities.Orange)
	case proto.PlanBlueFlag:
		return TeamTint(entities.Blue)
	}
	height := float64(cell-proto.PlanLowest) / float64(proto.PlanHighest-proto.PlanLowest)
	return paint.Slate.Mix(paint.Sky, 0.22).Mix(paint.White, 0.85*height)
}

// ArenaCard draws an arena's picture, and beside it the whole name and some lines about it.
// It returns the room that is left under those.
func ArenaCard(u *kit.UI, box paint.Rect, card *proto.Card, lines ...string) paint.Rect {
	ArenaPicture(u, box.CutLeft(min(box.H*proto.PlanWidth/proto.PlanHeight, box.W*0.42)), &card.Plan)
	box.CutLeft(8)
	title, note := kit.Strong.Sized(min(box.H/5, 19)).Elided(), kit.Note.Sized(min(box.H/6, 13.5)).Elided()
	name, room := Capitalised(card.Title), box.H-float64(len(lines))*note.Leading()
	// A long name gets smaller letters sooner than an ellipsis.
	for title.Size > 10 && u.Height(title, name, box.W) > room {
		title.Size--
	}
	heading := box.CutTop(min(u.Height(title, name, box.W), room))
	u.Paragraph(&heading, title, name)
	for _, line := range lines {
		u.Text(box.CutTop(note.Leading()), note, line)
	}
	return box
}
