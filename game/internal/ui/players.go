package ui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// playersPage lists everybody. A host sees their traffic, and like an administrator can move them and send them away.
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
	footer := a.Footer(&box)
	actions := footer.Moved(136, 0)
	actions.W -= 136
	if a.Touch && m.console() != nil {
		actions = a.Footer(&box)
	}
	cells := func(row paint.Rect, style, nameStyle paint.Style, name string, figures ...string) {
		if !m.board().Traffic {
			figures = figures[:3]
		}
		width := 88.0
		if a.Narrow() {
			width = 58
		}
		for _, text := range slices.Backward(figures) {
			a.Text(row.CutRight(width), style.At(paint.End).Elided(), text)
		}
		a.Text(row, nameStyle.Elided(), name)
	}
	header := box.CutTop(22).Inset(12, 0)
	header.CutRight(a.ScrollRoom(box, len(rows)))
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
		p.hostButtons(a, actions, chosen)
	}
	if back {
		a.pop()
	}
}

func (p *playersPage) hostButtons(a *app, footer paint.Rect, chosen client.Row) {
	m, who := a.match, " #"+strconv.Itoa(chosen.Slot)
	if m.console() == nil {
		return
	}
	width := min(150, footer.W/4)
	for _, team := range m.teamsBeside(chosen) {
		if (team != entities.Spectator || !chosen.Bot) && a.Button(footer.CutLeft(width), moveButtons[team].labelAt(width)) {
			m.order("move" + who + " " + moveButtons[team].word)
		}
	}
	if chosen.Me {
		a.Text(footer, kit.Note.At(paint.End).Elided(), "Select a player to move, kick or ban.")
		return
	}
	kick := a.Danger(footer.CutRight(min(width, 130)), "Kick")
	ban := !chosen.Bot && a.Danger(footer.CutRight(min(width, 136)), "Ban")
	if !kick && !ban {
		return
	}
	// Back on the host's own row, a second click harms nobody.
	p.slot = a.match.Me.Slot
	if ban {
		m.order("ban" + who)
	} else {
		m.order("kick" + who)
	}
}

// A moveButton is a team's button, and its word in the console.
type moveButton struct{ label, word string }

// labelAt is the label for a button of a width.
func (b moveButton) labelAt(width float64) string {
	if width < 150 {
		return strings.Replace(b.word, "spectate", "watch", 1)
	}
	return b.label
}

var moveButtons = [...]moveButton{
	entities.Free: {"To the match", "play"}, entities.Orange: {"To Orange", "orange"}, entities.Blue: {"To Blue", "blue"}, entities.Spectator: {"To spectators", "spectate"},
}
