package hud

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
)

// DrawCrosshair draws only the crosshair and its marks, for a screen that has no room for the rest.
func (h *HUD) DrawCrosshair(u *kit.UI, f *client.Frame) {
	if player, aiming := aimingPlayer(f); aiming {
		h.aim.drawCrosshair(u, player.Weapon, h.Look.Crosshair)
	}
	h.aim.drawMarks(u, f.Scene.Camera)
}

// DrawReplay is Draw for a replay. It keeps clear of a bar of some height at the bottom of the screen.
func (h *HUD) DrawReplay(u *kit.UI, f *client.Frame, v View, bar float64) {
	drawTags(u, f, v.Project)
	u.Overlay()
	h.DrawCrosshair(u, f)
	if u.Touch {
		drawStanding(u, &f.Standings)
		return
	}
	zoom := float64(h.Look.HUDScale) / 100
	defer u.Zoom(zoom)()
	u.Screen.H -= bar / zoom
	if followed := &f.Watching.Followed; followed.Status == entities.Alive {
		h.drawVitals(u, followed, f.Instagib)
		drawArsenal(u, followed, f.Instagib, func(input.Action) string { return "" })
	}
	drawStanding(u, &f.Standings)
	drawMessages(u, f.Messages, false)
	drawKills(u, killsArea(u), f.Kills)
}
