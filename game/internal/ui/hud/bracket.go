package hud

import (
	"fmt"
	"slices"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim/tournament"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
)

// A duel's two lines take from tightDuel to roomyDuel units of height, and at least duelWidth across.
const tightDuel, roomyDuel, duelWidth = 34, 50, 140

// Bracket draws a tournament.
type Bracket struct {
	*proto.Bracket
	// Me is the viewer, whose name stands out.
	Me results.ID
}

// Title is such as "Knockout of 8".
func (b Bracket) Title() string {
	return fmt.Sprintf("%s of %d", Capitalised(b.Format.String()), len(b.Entrants))
}

// Headline says who has won, or else who plays next.
func (b Bracket) Headline() string {
	if champion := b.Champion(); champion != tournament.None {
		return b.Name(champion) + " is the champion"
	}
	if b.Current != tournament.None && b.Duels[b.Current].Due() {
		return b.RoundName(b.Duels[b.Current].Round) + ": " + b.Pairing(b.Current)
	}
	if b.Next != tournament.None {
		return "Next: " + b.Pairing(b.Next)
	}
	return ""
}

// Draw fills box with the Headline and as much of the tournament as fits.
func (b Bracket) Draw(u *kit.UI, box paint.Rect) {
	head := box.CutTop(28)
	if box.W > 500 {
		head.CutRight(u.Text(head, kit.Heading.At(paint.End), b.Title()) + 12)
	}
	u.Text(head, kit.Strong.Sized(19).In(paint.Aqua).Elided(), b.Headline())
	box.CutTop(4)
	if b.Format == tournament.Knockout {
		b.drawKnockout(u, box)
		return
	}
	if box.W >= 2*duelWidth+240 {
		b.drawDuels(u, box.CutRight(box.W*0.26), "To come", b.upcoming())
		box.CutRight(16)
	}
	b.drawTable(u, box)
}

// ListHeight is the room in which Draw leaves nothing out that matters now, on a screen that scrolls.
func (b Bracket) ListHeight() float64 {
	if b.Format == tournament.League {
		return 32 + headerHeight + roomyRow*float64(len(b.Entrants))
	}
	return 32 + headerHeight + (tightDuel+8)*float64(len(b.inRound(b.openRound())))
}

// upcoming lists the duels that are due, those that have been called first.
func (b Bracket) upcoming() (duels []int) {
	for i, d := range b.Duels {
		if d.Due() && i != b.Current && i != b.Next {
			duels = append(duels, i)
		}
	}
	for _, called := range []int{b.Next, b.Current} {
		if called != tournament.None && b.Duels[called].Due() {
			duels = slices.Insert(duels, 0, called)
		}
	}
	return duels
}

func (b Bracket) inRound(round int) (duels []int) {
	for i, d := range b.Duels {
		if d.Round == round {
			duels = append(duels, i)
		}
	}
	return duels
}

// openRound is the first with a duel to play, or else the final.
func (b Bracket) openRound() int {
	if i := slices.IndexFunc(b.Duels, tournament.Duel.Due); i >= 0 {
		return b.Duels[i].Round
	}
	return b.Rounds() - 1
}

// drawKnockout leaves out the earliest rounds that are over if there is no room for
// them. An open round that is too large for one column is shown by itself.
func (b Bracket) drawKnockout(u *kit.UI, box paint.Rect) {
	rows, columns := int((box.H-headerHeight)/tightDuel), max(int(box.W/duelWidth), 1)
	first, open := 0, b.openRound()
	for first < open && (len(b.inRound(first)) > rows || b.Rounds()-first > columns) {
		first++
	}
	if duels := b.inRound(first); len(duels) > rows {
		b.drawDuels(u, box, b.RoundName(first), slices.DeleteFunc(duels, func(i int) bool { return b.Duels[i].Number == 0 }))
		return
	}
	const gap = 20
	columns = min(columns, b.Rounds()-first)
	box = box.Centre().Around(min(box.W, float64(columns)*260), box.H)
	for c := range columns {
		column, duels := box.Column(c, columns, gap), b.inRound(first+c)
		u.Text(column.CutTop(headerHeight), kit.Note.Sized(12), b.RoundName(first+c))
		pitch := column.H / float64(len(duels))
		height := min((box.H-headerHeight)/float64(len(b.inRound(first))), roomyDuel) - 4
		for i, duel := range duels {
			area := column.CutTop(pitch).Centre().Around(column.W, height)
			b.drawDuel(u, area, duel)
			if c == columns-1 {
				continue
			}
			// The lines of two duels meet half way between them, at the duel that their winners go on to.
			y, line := area.Centre().Y, paint.Slate.Mix(paint.Mist, 0.3)
			meet := y + pitch/2*float64(1-2*(i%2))
			u.Fill(paint.Box(area.Right(), y, gap/2, 1), line)
			u.Fill(paint.Box(area.Right()+gap/2, min(y, meet), 1, pitch/2), line)
			u.Fill(paint.Box(area.Right()+gap/2, meet, gap/2, 1), line)
		}
	}
}

// drawDuels lists as many duels as fit, column by column.
func (b Bracket) drawDuels(u *kit.UI, box paint.Rect, title string, duels []int) {
	u.Text(box.CutTop(headerHeight), kit.Note.Sized(12), title)
	const height = tightDuel + 6
	rows := max(int(box.H/height), 1)
	columns := min(max(int(box.W/duelWidth), 1), (len(duels)+rows-1)/rows)
	for i, duel := range duels[:min(len(duels), rows*columns)] {
		column := box.Column(i/rows, columns, 12)
		b.drawDuel(u, paint.Box(column.X, column.Y+float64(i%rows)*height, column.W, height-5), duel)
	}
}

func (b Bracket) drawDuel(u *kit.UI, area paint.Rect, duel int) {
	d := b.Duels[duel]
	u.Fill(area, paint.Ink.Mix(paint.Slate, 0.75))
	edge := paint.Slate.Mix(paint.Mist, 0.3)
	if duel == b.Current && d.Due() {
		edge = paint.Ember
	} else if duel == b.Next {
		edge = paint.Aqua
	}
	u.Fill(area.CutLeft(3), edge)
	if number := area.CutLeft(24); d.Number > 0 {
		u.Text(number, kit.Note.Sized(11).At(paint.Middle), itoa(d.Number))
	}
	height := area.H / 2
	for side, entrant := range d.Sides {
		line, style := area.CutTop(height), kit.Strong.Sized(min(height*0.8, 15)).Elided()
		line.CutRight(6)
		switch {
		case entrant < 0 || d.Winner != tournament.None && d.Winner != entrant:
			style = kit.Note.Sized(style.Size).Elided()
		case b.isMe(entrant):
			style = style.In(paint.Ember)
		}
		score := line.CutRight(24)
		switch {
		case d.Winner == tournament.None || d.Number == 0:
		case !d.Awarded:
			u.Text(score, style.At(paint.End), itoa(d.Score[side]))
		case d.Winner == entrant:
			u.Icon(paint.Right, score.Centre().Plus(6, 0), 9, style.Colour)
		}
		u.Text(line, style, b.Name(entrant))
	}
}

func (b Bracket) isMe(entrant int) bool { return results.ID(b.Entrants[entrant].Key) == b.Me }

// drawTable takes a second column sooner than leave entrants out.
func (b Bracket) drawTable(u *kit.UI, box paint.Rect) {
	var rows []tableRow
	for i, row := range b.Table() {
		entrant := b.Entrants[row.Entrant]
		rows = append(rows, tableRow{results.ID(entrant.Key), i + 1, entrant.Name, paint.White, []string{itoa(row.Wins), itoa(row.Played), fmt.Sprintf("%+d", row.Lead)}})
	}
	columns := 1
	if float64(len(rows))*tightRow > box.H-headerHeight && box.W > 500 {
		columns = 2
	}
	c := 0
	for some := range slices.Chunk(rows, (len(rows)+columns-1)/columns) {
		Results{Me: b.Me}.drawTable(u, box.Column(c, columns, 12), "Table", []string{"Wins", "Played", "Lead"}, some)
		c++
	}
}
