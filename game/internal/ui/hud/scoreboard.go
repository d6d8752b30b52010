package hud

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

const (
	roomyRow, tightRow = 24, 17
	maxColumns         = 4
	headerHeight       = 22
	teamHeight         = 32
)

// Board is the table of scores. It takes more columns as the match fills, and
// shows less of each player.
type Board struct{ *client.Frame }

// Draw shows the board by itself, over the match.
func (b Board) Draw(u *kit.UI) {
	width, height := b.Size()
	box := u.Panel("Scores", width, min(height+82, 524))
	b.drawHeading(u, box)
	b.Table(u, box)
}

// drawHeading names the match, beside the title of the panel that box is the inside of.
func (b Board) drawHeading(u *kit.UI, box paint.Rect) {
	box = paint.Box(box.X+box.W/2-40, box.Y-46, box.W/2+40, 36)
	u.Text(box.CutTop(18), kit.Strong.At(paint.End).Elided(), b.ServerName)
	about := MatchTitle(b.Frame)
	if b.Timed && b.Phase == entities.Playing {
		about += ", " + Clock(b.Left) + " left"
	}
	u.Text(box, kit.Note.At(paint.End).Elided(), about)
}

// groups are the tables: one for each team, or one for all.
func (b Board) groups() (groups [][]client.Row, watchers []client.Row) {
	groups = make([][]client.Row, 1)
	if b.Mode.HasTeams() {
		groups = append(groups, nil)
	}
	for _, row := range b.Rows {
		switch row.Team {
		case entities.Spectator:
			watchers = append(watchers, row)
		case entities.Blue:
			groups[len(groups)-1] = append(groups[len(groups)-1], row)
		default:
			groups[0] = append(groups[0], row)
		}
	}
	return groups, watchers
}

// listWatchers names those who queue for a duel, in their turn, and then the spectators.
func listWatchers(watchers []client.Row) string {
	slices.SortStableFunc(watchers, func(a, b client.Row) int { return a.Queued - b.Queued })
	var people, bots, idle, spectators, parts []string
	for _, row := range watchers {
		switch {
		case row.Idle:
			idle = append(idle, row.Name)
		case row.Queued == 0:
			spectators = append(spectators, row.Name)
		case row.Bot:
			bots = append(bots, row.Name)
		default:
			people = append(people, row.Name)
		}
	}
	if queue := append(people, bots...); len(queue) > 0 {
		parts = append(parts, "Queue: "+strings.Join(queue, ", "))
	}
	if idle != nil {
		parts = append(parts, "Idle: "+strings.Join(idle, ", "))
	}
	if spectators != nil {
		parts = append(parts, "Spectating: "+strings.Join(spectators, ", "))
	}
	return strings.Join(parts, "  ·  ")
}

// Whereabouts is a player's team or place in the queue, or why they are not in the arena.
func Whereabouts(s *client.Standings, r client.Row) string {
	switch {
	case r.Away:
		return "Away"
	case r.Idle:
		return "Idle"
	case r.Team == entities.Free:
		return ""
	case r.Team != entities.Spectator:
		return r.Team.String()
	case r.Queued > 0:
		return "Queue " + itoa(queuePlace(s, r))
	}
	return "Watching"
}

// queuePlace is 1 for who fights next. Bots in the queue give way to people.
func queuePlace(s *client.Standings, of client.Row) int {
	place := 1
	for _, row := range s.Rows {
		ahead := row.Queued < of.Queued && row.Bot == of.Bot || of.Bot && !row.Bot
		if row.Team == entities.Spectator && row.Queued > 0 && ahead {
			place++
		}
	}
	return place
}

func longest(groups [][]client.Row) int { return max(len(groups[0]), len(groups[len(groups)-1]), 1) }

// Size is the width of a panel for the table, and the height that the table would like.
func (b Board) Size() (width, height float64) {
	groups, watchers := b.groups()
	width, height = 660, headerHeight+roomyRow*float64(max(longest(groups), 4))+1
	if len(groups) > 1 {
		height += teamHeight
	}
	if len(groups) > 1 || longest(groups) > 16 {
		width = 936
	}
	if watchers != nil {
		height += roomyRow
	}
	return width, height
}

// Table fills box with the scores.
func (b Board) Table(u *kit.UI, box paint.Rect) {
	groups, watchers := b.groups()
	if watchers != nil {
		u.Text(box.CutBottom(roomyRow), kit.Note.Elided(), listWatchers(watchers))
	}
	for i, rows := range groups {
		area := box.Column(i, len(groups), 16)
		if len(groups) > 1 {
			b.drawTeam(u, area.CutTop(teamHeight), i)
		}
		b.drawGroup(u, area, rows, longest(groups), maxColumns/len(groups))
	}
}

func (b Board) drawTeam(u *kit.UI, row paint.Rect, side int) {
	slab, style := row.Inset(3, 2), kit.Title.Sized(20).In(paint.Ink)
	u.Slab(slab, TeamTint(sides[side]))
	u.Text(slab.Inset(12, 0), style, sides[side].String())
	u.Text(slab.Inset(12, 0), style.At(paint.End), itoa(b.TeamPoints[side]))
}

var headerCells = cells{name: "Player", score: "Score", deaths: "Deaths", ping: "Ping"}

// drawGroup lays rows out as if there were count of them, so that two teams match.
func (b Board) drawGroup(u *kit.UI, area paint.Rect, rows []client.Row, count, most int) {
	room := area.H - headerHeight
	fit := int(room / tightRow)
	columns := min((count+fit-1)/fit, most)
	each := min((count+columns-1)/columns, fit)
	height := min(room/float64(each), roomyRow)

	shown := visibleRows(rows, columns*each)
	for c := range columns {
		column := area.Column(c, columns, 10)
		b.drawCells(u, column.CutTop(headerHeight), kit.Note.Sized(12), headerCells)
		for i := c * each; i < (c+1)*each && i <= len(shown); i++ {
			line := column.CutTop(height)
			if i < len(shown) {
				row := rows[shown[i]]
				b.drawRow(u, line, placeOf(row, rows), row, i%2 == 0)
			} else if len(shown) < len(rows) {
				u.Text(line.Inset(8, 0), kit.Note, fmt.Sprintf("and %d more", len(rows)-len(shown)))
			}
		}
	}
}

// visibleRows indexes the rows that get one of some places. If not all fit, the
// last place is left to say so, and the viewer is sure of one.
func visibleRows(rows []client.Row, places int) []int {
	if len(rows) > places {
		places--
	}
	shown := make([]int, min(len(rows), places))
	for i := range shown {
		shown[i] = i
	}
	if me := slices.IndexFunc(rows, func(r client.Row) bool { return r.Me }); me >= len(shown) {
		shown[len(shown)-1] = me
	}
	return shown
}

type cells struct {
	place, name, score, deaths, ping string
	tint, pingTint                   paint.Colour
}

func (b Board) drawRow(u *kit.UI, line paint.Rect, place int, row client.Row, striped bool) {
	if row.Me {
		u.Fill(line, paint.Slate.Mix(paint.White, 0.14))
	} else if striped {
		u.Fill(line, paint.Slate.Fade(0.4))
	}
	c := cells{
		place: itoa(place), name: row.Name, score: itoa(row.Points), deaths: itoa(row.Deaths), ping: "bot",
		tint: readable(paint.From(row.Colour)), pingTint: paint.Mist,
	}
	if !row.Bot {
		c.ping, c.pingTint = itoa(int(row.Ping.Milliseconds())), PingTint(row.Ping)
	}
	for _, flag := range b.Flags {
		if flag.State == entities.FlagCarried && flag.Carrier == row.Slot {
			c.place = ""
			u.Icon(paint.Flag, paint.Pt(line.X+16, line.Centre().Y), 12, paint.White)
		}
	}
	if at := paint.Pt(line.X+17, line.Centre().Y); row.Eliminated {
		c.place = ""
		u.Icon(paint.Skull, at, 12, paint.Mist)
	} else if row.Ready {
		c.name += "  (ready)"
	}
	if row.Handicap > 0 {
		c.name += fmt.Sprintf("  (-%d%%)", row.Handicap)
	}
	if row.Away {
		c.ping, c.pingTint = "away", paint.Red
	}
	u.Fill(paint.Box(line.X, line.Y+1, 2, line.H-2), c.tint)
	if row.Me {
		c.tint = paint.White
	}
	b.drawCells(u, line, kit.Strong.Sized(min(line.H*0.78, 15)), c)
}

func (b Board) drawCells(u *kit.UI, line paint.Rect, style paint.Style, c cells) {
	if c.tint == (paint.Colour{}) {
		c.tint, c.pingTint = style.Colour, style.Colour
	}
	wide := line.W
	figure := style.At(paint.End)
	quiet := figure.In(paint.Mist).Sized(min(style.Size, 13))
	line.CutRight(6)
	u.Text(line.CutRight(min(wide*0.15, 46)), quiet.In(c.pingTint), c.ping)
	if wide >= 400 {
		u.Text(line.CutRight(50), quiet, c.deaths)
	}
	u.Text(line.CutRight(38), figure, c.score)
	u.Text(line.CutLeft(26), quiet.Sized(12), c.place)
	line.CutLeft(6)
	u.Text(line, style.In(c.tint).Elided(), c.name)
}

// PingTint colours a round trip by how it will feel.
func PingTint(ping time.Duration) paint.Colour {
	switch {
	case ping < 60*time.Millisecond:
		return paint.Green
	case ping < 150*time.Millisecond:
		return paint.Ember
	}
	return paint.Red
}

// Verdict is how a match ended for the viewer: a word, and a sentence.
func Verdict(s *client.Standings) (word, sentence string) {
	place, me, rival := rank(s.Rows)
	won, drawn := me.Me && place == 1, me.Me && place == 1 && rival.Name != "" && rival.Points == me.Points
	sentence = rival.Name + " wins"
	if won {
		sentence = "You win"
	} else if me.Me {
		sentence += ". You came " + ordinal(place)
	}
	if s.Mode.HasTeams() {
		winner := 0
		if s.TeamPoints[1] > s.TeamPoints[0] {
			winner = 1
		}
		won, drawn = me.Team == sides[winner], s.TeamPoints[0] == s.TeamPoints[1]
		sentence = fmt.Sprintf("%s wins by %d to %d", sides[winner], s.TeamPoints[winner], s.TeamPoints[1-winner])
	}
	switch {
	case drawn:
		return "Draw", "Nobody is ahead"
	case won:
		return "Victory", sentence
	case me.Me && (s.Mode.HasTeams() || sim.Modes[s.Mode].Queue):
		return "Defeat", sentence
	}
	return "Match over", sentence
}
