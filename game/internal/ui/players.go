package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// maxDeparted is how many of those who have left the list of players keeps.
const maxDeparted = 16

// playersPage lists everybody, and has what can be done to the one who is selected.
type playersPage struct {
	list kit.List
	// rows keep their places while the page is open, so that a click cannot land on
	// somebody who has just moved up. Those who have left have the Slot sim.Nobody.
	rows []client.Row
}

func (a *app) openPlayers() {
	m, p := a.match, new(playersPage)
	p.rows = slices.SortedFunc(slices.Values(m.Rows), func(x, y client.Row) int { return cmp.Compare(x.Slot, y.Slot) })
	p.list.Selected = slices.IndexFunc(p.rows, func(r client.Row) bool { return r.Me })
	if m.console() != nil {
		p.rows = append(p.rows, m.party.departed...)
	}
	a.Forget("players")
	a.push(p)
}

// followDepartures remembers the people who leave, so that they can still be banned.
func (p *party) followDepartures(rows []client.Row) {
	here := byKey(rows)
	for _, row := range p.roster {
		if _, stayed := here[row.Key]; !stayed && !row.Bot {
			p.departed = append(p.departed[max(len(p.departed)+1-maxDeparted, 0):], row)
		}
	}
	p.departed = slices.DeleteFunc(p.departed, func(row client.Row) bool {
		_, back := here[row.Key]
		return back
	})
	p.roster = append(p.roster[:0], rows...)
}

func byKey(rows []client.Row) map[uint64]client.Row {
	found := make(map[uint64]client.Row, len(rows))
	for _, row := range rows {
		found[row.Key] = row
	}
	return found
}

func (p *playersPage) refresh(now []client.Row) {
	here := byKey(now)
	for i, row := range p.rows {
		fresh, stayed := here[row.Key]
		if !stayed {
			fresh = client.Row{Slot: sim.Nobody, Key: row.Key, Name: row.Name, Colour: row.Colour, Bot: row.Bot}
		}
		p.rows[i] = fresh
		delete(here, row.Key)
	}
	for _, row := range now {
		if _, arrived := here[row.Key]; arrived {
			p.rows = append(p.rows, row)
		}
	}
}

func (p *playersPage) show(a *app) {
	a.Page("players", "list")
	m := a.match
	p.refresh(m.Rows)
	box := a.Panel("Players", 840, 524)
	footer := a.Footer(&box)
	actions := box.CutBottom(m.actionsHeight(a, box.W))
	box.CutBottom(kit.Gap)
	cells := func(row paint.Rect, style, nameStyle paint.Style, name string, figures ...string) {
		if m.Hosted == nil || a.Narrow() {
			figures = figures[:3]
		}
		width := 88.0
		if a.Narrow() {
			width = 62
		}
		for _, text := range slices.Backward(figures) {
			a.Text(row.CutRight(width), style.At(paint.End).Elided(), text)
		}
		a.Text(row, nameStyle.Elided(), name)
	}
	header := box.CutTop(22).Inset(12, 0)
	header.CutRight(a.ScrollRoom(box, len(p.rows)))
	cells(header, kit.Note, kit.Note, "Player", "", "Score", "Ping", "In", "Out")
	a.Rows("list", box, &p.list, len(p.rows), func(i int, area paint.Rect) {
		r := p.rows[i]
		name, tint := r.Name, paint.From(r.Colour).Mix(paint.White, 0.25)
		if slices.Contains(m.Party.Muted, r.Key) || slices.Contains(m.Party.Ignored, r.Key) {
			name += " (muted)"
		}
		figures := []string{hud.Whereabouts(&m.Standings, r), strconv.Itoa(r.Points), hud.Millis(r.Ping), hud.Rate(r.In), hud.Rate(r.Out)}
		if r.Slot == sim.Nobody {
			tint, figures = paint.Mist, []string{"Has left", "", "", "", ""}
		} else if r.Bot {
			copy(figures[2:], []string{"bot", "", ""})
		}
		cells(area, kit.Text.Sized(14), kit.Strong.In(tint), name, figures...)
	})
	press := func() {}
	if len(p.rows) > 0 {
		chosen := p.rows[p.list.Selected]
		press = m.showActions(a, actions, chosen)
		m.showHandicap(a, footer.CutRight(min(footer.W-136, 380)).Inset(0, 2), chosen)
	}
	if a.Button(footer.CutLeft(130), "Back") || a.Back() {
		press = a.pop
	}
	if !a.Touch {
		a.Help(footer.Inset(10, 0))
	}
	press()
}

func actionColumns(width float64) int { return min(max(int(width/104), 1), 7) }

func (m *match) actionsHeight(a *app, width float64) float64 {
	rows := (len(m.actionsOn(a, client.Row{})) + actionColumns(width) - 1) / actionColumns(width)
	return float64(rows) * (a.AtLeastAFinger(kit.RowHeight) + kit.Gap)
}

func (m *match) showActions(a *app, box paint.Rect, chosen client.Row) (press func()) {
	return a.buttonColumns(&box, actionColumns(box.W), m.actionsOn(a, chosen))
}

// actionsOn returns the same buttons for everybody, so that each keeps its place. They name the person by key.
func (m *match) actionsOn(a *app, r client.Row) (buttons buttonList) {
	who, here := proto.Who(r.Key), r.Slot != sim.Nobody
	other := !r.Me && !r.Bot
	if slices.Contains(m.Party.Ignored, r.Key) {
		buttons.add(here, "Unmute", "You see their chat again.", func() { m.link.Say("/unignore "+who, false) })
	} else {
		buttons.add(here && other, "Mute", "Hides their chat from you alone.", func() { m.link.Say("/ignore "+who, false) })
	}
	if m.console() == nil {
		return buttons
	}
	order := func(line string) func() { return func() { m.order(line) } }
	sides := m.teamsBeside(r)
	move := func(label string, team entities.Team, word string) {
		buttons.add(here && slices.Contains(sides, team) && (team != entities.Spectator || !r.Bot), label, "Moves them, with no death.", order("move "+who+" "+word))
	}
	if m.Mode.HasTeams() {
		move("Orange", entities.Orange, "orange")
		move("Blue", entities.Blue, "blue")
	} else {
		move("Play", entities.Free, "play")
		buttons.add(r.Team == entities.Spectator && r.Queued > 0 && !m.Party.Bracket.Running(), "Next up", "Puts them first in the queue.", order("queue "+who+" 1"))
	}
	move("Watch", entities.Spectator, "spectate")
	if slices.Contains(m.Party.Muted, r.Key) {
		buttons.add(true, "Let talk", "Everybody sees their chat again.", order("unmute "+who))
	} else {
		buttons.add(other, "Silence", "Hides their chat from everybody.", func() { a.push(&sanctionPage{verb: "mute", who: who, name: r.Name}) })
	}
	buttons.add(here && !r.Me && !r.Host, "Kick", "Sends them away for 5 minutes.", order("kick "+who))
	buttons.add(other && !r.Host, "Ban", "Sends them away for longer.", func() { a.push(&sanctionPage{verb: "ban", who: who, name: r.Name}) })
	return buttons
}

// showHandicap lets a player set their own, and the host anybody's.
func (m *match) showHandicap(a *app, area paint.Rect, r client.Row) {
	if r.Slot == sim.Nobody || !r.Me && m.console() == nil {
		return
	}
	percent := r.Handicap
	changed := kit.Choose(&a.UI, area, "Handicap", &percent, []int{0, 10, 25, 50, 75}, func(percent int) string {
		if percent == 0 {
			return "None"
		} else if a.Narrow() {
			return fmt.Sprint(percent, "%")
		}
		return fmt.Sprintf("%d%% less damage", percent)
	})
	switch {
	case !changed:
	case m.console() != nil:
		m.order(fmt.Sprint("handicap ", proto.Who(r.Key), " ", percent))
	default:
		m.link.Say(fmt.Sprint("/handicap ", percent), false)
	}
}

// sanctionPage asks for how long somebody is to be banned, or muted for everybody.
type sanctionPage struct {
	verb, who, name string
	// choice indexes sanctionLengths.
	choice int
}

var sanctionLengths = []time.Duration{10 * time.Minute, time.Hour, 12 * time.Hour, 0}

func (p *sanctionPage) show(a *app) {
	a.Page("sanction", "Cancel")
	title, about := "Ban", p.name+" is sent away, and cannot join from this address or as this player."
	if p.verb == "mute" {
		title, about = "Silence", "Nobody sees what "+p.name+" says, and they cannot call votes."
	}
	box := a.Panel(title, 540, 250)
	footer := a.Footer(&box)
	kit.Choose(&a.UI, a.Row(&box), "For", &p.choice, []int{0, 1, 2, 3}, func(i int) string {
		if sanctionLengths[i] == 0 {
			return "No end"
		}
		return words.Duration(sanctionLengths[i])
	})
	a.Paragraph(&box, kit.Text.Elided(), about)
	if a.Button(footer.CutLeft(130), "Cancel") || a.Back() {
		a.pop()
	} else if a.Danger(footer.CutRight(160), title+" them") {
		line := p.verb + " " + p.who
		if length := sanctionLengths[p.choice]; length > 0 {
			line += " " + length.String()
		}
		a.match.order(line)
		a.pop()
	}
}
