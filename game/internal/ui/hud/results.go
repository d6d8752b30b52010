package hud

import (
	"fmt"
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
)

const (
	awardRow = 26
	// narrowTable is the width under which names get the room of the lesser figures.
	narrowTable = 380
)

// Results draws finished matches and standings.
type Results struct {
	// Me is the viewer, whose rows stand out and are never left out.
	Me results.ID
	// Paints are the players' colours, as the viewer's settings have them.
	Paints []paint.Colour
}

// Colour is that of a player's robot: their team's, or else their own.
func (r Results) Colour(p results.Participation) paint.Colour { return r.colour(p.Team, p.Colour) }

func (r Results) colour(team string, colour int) paint.Colour {
	for _, side := range sides {
		if team == side.String() {
			return paint.From(scene.TeamColour(side))
		}
	}
	if len(r.Paints) == 0 {
		return paint.From(scene.Paints[colour%len(scene.Paints)].Colour)
	}
	return r.Paints[colour%len(r.Paints)]
}

func (r Results) tint(team string, colour int) paint.Colour { return readable(r.colour(team, colour)) }

// Podium draws the best three on their steps.
func (r Results) Podium(u *kit.UI, box paint.Rect, m *results.Match) {
	for i, p := range m.Players[:min(len(m.Players), 3)] {
		// The first stands in the middle.
		column := box.Column([]int{1, 0, 2}[i], 3, 6)
		rank := min(p.Place, 3)
		tint := r.tint(p.Team, p.Colour)
		step := column.CutBottom((box.H - 44) * float64(5-rank) / 4)
		u.Fill(step, paint.Slate.Mix(tint, 0.16))
		u.Fill(step.CutTop(3), tint)
		medal := []paint.Colour{paint.Ember, paint.White, paint.Mist}[max(rank, 1)-1]
		u.Text(step, kit.Title.Sized(float64(36-6*rank)).In(medal).At(paint.Middle).Elided(), ordinal(p.Place))
		u.Text(column.CutBottom(24), kit.Strong.Sized(17).In(tint).At(paint.Middle).Elided(), p.Name)
		if p.Place == 1 {
			u.Icon(paint.Crown, column.CutBottom(18).Centre(), 20, paint.Ember)
		}
	}
}

// Awards lists who was best at what.
func (r Results) Awards(u *kit.UI, box paint.Rect, m *results.Match) {
	const height = awardRow
	awards := m.Awards[:min(len(m.Awards), int(box.H/height+0.01))]
	box.CutTop(box.H - height*float64(len(awards)))
	for _, award := range awards {
		row := box.CutTop(height).Inset(0, 1)
		u.Fill(row, paint.Slate.Fade(0.4))
		row = row.Inset(8, 0)
		u.Icon(paint.Star, row.CutLeft(14).Centre(), 13, paint.Ember)
		row.CutLeft(8)
		u.Text(row.CutLeft(124), kit.Heading.Elided(), award.Title)
		if box.W >= narrowTable {
			u.Text(row.CutRight(110), kit.Note.At(paint.End).Elided(), award.Detail)
		}
		p, _ := m.Player(award.Player)
		u.Text(row, kit.Strong.In(r.tint(p.Team, p.Colour)).Elided(), award.Name)
	}
}

// A tableRow is a player's place, name and figures.
type tableRow struct {
	id      results.ID
	place   int
	name    string
	tint    paint.Colour
	figures []string
}

// Table lists the players of a match.
func (r Results) Table(u *kit.UI, box paint.Rect, m *results.Match) {
	columns := []string{"Score", "Frags", "Deaths", "Damage", "Accuracy"}
	captures := m.Mode == entities.CaptureTheFlag.String()
	if captures {
		columns = append(columns, "Captures")
	}
	if box.W < narrowTable {
		columns = columns[:3]
	}
	var rows []tableRow
	for _, p := range m.Players {
		row := tableRow{p.ID, p.Place, p.Name, r.tint(p.Team, p.Colour), []string{
			itoa(p.Score), itoa(p.Frags), itoa(p.Deaths), itoa(p.Damage), itoa(results.Percent(p.Accuracy)) + "%", itoa(p.Captures),
		}[:len(columns)]}
		if p.Left {
			row.name, row.tint = p.Name+" (left)", paint.Mist
		}
		rows = append(rows, row)
	}
	r.drawTable(u, box, "This match", columns, rows)
}

// Standings lists an evening's players, with more figures if there is room, and says how they are ranked.
func (r Results) Standings(u *kit.UI, box paint.Rect, title string, standings []results.Standing, ranking string) {
	style := kit.Note.Sized(12)
	note := box.CutBottom(u.Height(style, ranking, box.W))
	u.Paragraph(&note, style, ranking)
	columns := []string{"Points", "Wins", "Frags", "Played", "Deaths", "Damage", "Captures"}
	if box.W < 600 {
		columns = columns[:3]
	}
	var rows []tableRow
	for _, s := range standings {
		row := tableRow{s.ID, s.Place, s.Name, r.tint("", s.Colour), []string{
			itoa(s.Points), itoa(s.Wins), itoa(s.Frags), itoa(s.Played), itoa(s.Deaths), itoa(s.Damage), itoa(s.Captures),
		}[:len(columns)]}
		if s.Bot {
			row.name, row.tint = s.Name+" (bot)", paint.Mist
		}
		rows = append(rows, row)
	}
	r.drawTable(u, box, title, columns, rows)
}

func (r Results) drawTable(u *kit.UI, box paint.Rect, title string, columns []string, rows []tableRow) {
	heading := kit.Note.Sized(12)
	figures := func(line *paint.Rect, first, rest paint.Style, texts []string) {
		line.CutRight(6)
		for i, text := range slices.Backward(texts) {
			style := rest
			if i == 0 {
				style = first
			}
			u.Text(line.CutRight(u.Width(heading, columns[i])+box.W/36), style.At(paint.End).Elided(), text)
		}
	}
	head := box.CutTop(headerHeight)
	figures(&head, heading, heading, columns)
	u.Text(head, kit.Heading.Elided(), title)

	height, hidden := min(max(box.H/float64(max(len(rows), 1)), tightRow), roomyRow), 0
	if fit := int(box.H/height + 0.01); len(rows) > fit {
		mine := slices.IndexFunc(rows, func(row tableRow) bool { return row.id == r.Me })
		rows[fit-2] = rows[max(mine, fit-2)]
		rows, hidden = rows[:fit-1], len(rows)-fit+1
	}
	for i, row := range rows {
		line := box.CutTop(height)
		if row.id == r.Me {
			u.Fill(line, paint.Slate.Mix(paint.White, 0.14))
		} else if i%2 == 0 {
			u.Fill(line, paint.Slate.Fade(0.4))
		}
		u.Fill(paint.Box(line.X, line.Y+1, 2, line.H-2), row.tint)
		style := kit.Strong.Sized(min(height*0.78, 15))
		figures(&line, style, kit.Text.Sized(min(style.Size, 13.5)), row.figures)
		u.Text(line.CutLeft(26), heading.At(paint.End).Elided(), itoa(row.place))
		line.CutLeft(6)
		u.Text(line, style.In(row.tint).Elided(), row.name)
	}
	if hidden > 0 {
		u.Text(box.CutTop(height).Inset(8, 0), kit.Note, fmt.Sprintf("and %d more", hidden))
	}
}
