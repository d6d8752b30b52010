package hud

import (
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/client/spectate"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/tournament"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// drawWatching shows a spectator the HUD of the player on screen, and who that is.
func (h *HUD) drawWatching(u *kit.UI, f *client.Frame, v View) {
	w := &f.Watching
	if w.Followed.Status == entities.Alive {
		h.drawVitals(u, &w.Followed, f.Instagib)
		drawArsenal(u, &w.Followed, f.Instagib, func(input.Action) string { return "" })
	}
	drawDuellists(u, f)
	at := paint.Pt(u.Screen.W/2, u.Screen.H-margin-56)
	title, tint := "Spectating", paint.White
	followed, found := f.Row(w.Followed.Slot)
	if found {
		title, tint = followed.Name, readable(paint.From(followed.Colour))
	} else if f.Me.Team != entities.Spectator {
		title = "Out until the next round"
	}
	if found || !v.Clean {
		style := kit.Strong.Sized(19).In(tint).At(paint.Middle).Elided()
		slab := at.Around(min(u.Width(style, title)+36, 340), 28)
		u.Slab(slab, backing)
		u.Text(slab.Inset(12, 0), style, title)
	}
	if v.Clean {
		return
	}
	hints := []hint{{v.Key(input.NextWeapon), "Next"}, {v.Key(input.Jump), w.View.String()}}
	if !u.In.Pad {
		hints = append(hints, hint{v.Key(input.CleanView), "Hide"})
	}
	drawHints(u, at.Plus(0, -30), paint.White, hints...)
	if text := watchersPlace(f); text != "" {
		ribbon(u, at.Plus(0, -58), paint.Aqua, text)
	}
}

// drawDuellists shows both their health, each on the side where drawStanding has their score.
func drawDuellists(u *kit.UI, f *client.Frame) {
	both := len(f.Rows) >= 2 && f.Rows[1].Team == entities.Free
	// A replay has only the followed player's health.
	if !sim.Modes[f.Mode].Queue || f.Phase != entities.Playing || !both || f.Rows[0].Health+f.Rows[1].Health == 0 {
		return
	}
	for side, row := range f.Rows[:2] {
		slab := paint.Pt(u.Screen.W/2+float64(2*side-1)*184, 27).Around(116, 30)
		gauge(u, slab, paint.Cross, row.Health, float64(row.Health)/sim.FullHealth, readable(paint.From(row.Colour)))
	}
}

// watchersPlace says when a watcher will play.
func watchersPlace(f *client.Frame) string {
	me, _ := f.Row(f.Me.Slot)
	if me.Team != entities.Spectator && f.Watching.Followed.Slot >= 0 {
		return "You are out until the next round"
	}
	if me.Queued == 0 {
		return ""
	}
	if t := &f.Party.Bracket; t.Running() {
		if t.Next != tournament.None && slices.Contains(t.Duels[t.Next].Sides[:], t.EntrantWith(me.Key)) {
			return "You fight next"
		}
		return ""
	}
	place := queuePlace(&f.Standings, me)
	if place == 1 {
		return "You fight next"
	}
	return "You are " + ordinal(place) + " in the queue"
}

// aimingPlayer returns the player whose crosshair is on screen, if there is one.
func aimingPlayer(f *client.Frame) (*client.Me, bool) {
	if w := &f.Watching; w.Active {
		return &w.Followed, w.View == spectate.Eyes && w.Followed.Status == entities.Alive
	}
	return &f.Me, f.Me.Status == entities.Alive
}
