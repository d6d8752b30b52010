package ui

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// playersPage lists everybody. A host sees their traffic, and can send them away.
type playersPage struct {
	list kit.List
	// slot is the selected player, who stays so while the order changes.
	slot int
}

func (p *playersPage) show(a *app) {
	a.Page("players", "list")
	m := a.match
	rows := slices.SortedFunc(slices.Values(m.Rows), func(x, y client.Row) int { return cmp.Compare(x.Slot, y.Slot) })
	p.list.Selected = slices.IndexFunc(rows, func(r client.Row) bool { return r.Slot == p.slot })
	box := a.Panel("Players", 800, 500)
	footer := kit.Footer(&box)
	cells := func(row paint.Rect, style, nameStyle paint.Style, name string, figures ...string) {
		if !m.board().Traffic {
			figures = figures[:3]
		}
		for _, text := range slices.Backward(figures) {
			a.Text(row.CutRight(88), style.At(paint.End), text)
		}
		a.Text(row, nameStyle.Elided(), name)
	}
	header := box.CutTop(22).Inset(12, 0)
	header.CutRight(kit.ScrollRoom(box, len(rows)))
	teams := ""
	if m.Mode.HasTeams() {
		teams = "Team"
	}
	cells(header, kit.Note, kit.Note, "Player", teams, "Score", "Ping", "In", "Out")
	a.Rows("list", box, &p.list, len(rows), func(i int, area paint.Rect) {
		r := rows[i]
		team, ping, in, out := r.Team.String(), "bot", "", ""
		if r.Team == entities.Free {
			team = ""
		}
		if !r.Bot {
			ping, in, out = hud.Millis(r.Ping), hud.Rate(r.In), hud.Rate(r.Out)
		}
		cells(area, kit.Text.Sized(14), kit.Strong.In(paint.From(r.Colour).Mix(paint.White, 0.25)), r.Name, team, strconv.Itoa(r.Points), ping, in, out)
	})
	back := a.Button(footer.CutLeft(130), "Back") || a.Back()
	if len(rows) > 0 {
		chosen := rows[p.list.Selected]
		p.slot = chosen.Slot
		p.hostButtons(a, footer, chosen)
	}
	if back {
		a.pop()
	}
}

func (p *playersPage) hostButtons(a *app, footer paint.Rect, chosen client.Row) {
	hosted := a.match.Hosted
	if hosted == nil {
		return
	}
	if chosen.Me {
		a.Text(footer, kit.Note.At(paint.End), "Select a player to kick or ban.")
		return
	}
	kick := a.Danger(footer.CutRight(130), "Kick")
	a.Explain("A kicked player may join again.")
	ban := !chosen.Bot && a.Danger(footer.CutRight(136).Inset(3, 0), "Ban")
	if !chosen.Bot {
		a.Explain("A banned player stays out while this match runs.")
	}
	a.Help(footer.Inset(16, 0))
	if !kick && !ban {
		return
	}
	// Back on the host's own row, a second click harms nobody.
	p.slot = a.match.Me.Slot
	if _, err := hosted.Kick("#"+strconv.Itoa(chosen.Slot), ban); err != nil {
		a.complain("Cannot do that", err)
	}
}
