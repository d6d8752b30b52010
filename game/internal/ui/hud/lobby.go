package hud

import (
	"fmt"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/tournament"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// A hold is why nobody is fighting for points yet: a pause, the warm-up or a round's countdown.
type hold struct {
	// title is set if the players cannot move or shoot, and so have time for large letters.
	title, reason string
	// count is the seconds of a final countdown, or 0.
	count int
}

// holdOf returns the zero hold while the match is on.
func holdOf(f *client.Frame) hold {
	switch lobby := f.Party.Lobby; {
	case lobby.ResumeIn > 0:
		return hold{count: lobby.ResumeIn}
	case f.Party.Paused():
		return hold{title: "Paused", reason: PauseReason(&f.Party)}
	case f.Party.IdleIn > 0:
		return hold{title: "Still there?", reason: "Press a key, or you watch in " + itoa(f.Party.IdleIn)}
	case f.Party.Idle:
		return hold{reason: "You are idle. Press any key to play"}
	case f.Network.Lesson.Room.InLesson():
		return hold{reason: "A lesson: the clock stands, and nothing counts"}
	case f.Party.Evening.Over:
		return hold{reason: "The evening is over"}
	case f.Phase == entities.WarmUp && lobby.Awaited != "":
		return hold{reason: "Waiting for " + lobby.Awaited + ": a walkover in " + itoa(lobby.WalkoverIn)}
	case f.Phase == entities.Playing && f.Round.Number > 0 && f.Round.Stage == entities.RoundCountdown:
		return hold{title: "Round " + itoa(f.Round.Number), reason: "Weapons free in " + itoa(max(wholeSeconds(f.Round.Left), 1))}
	case f.Phase != entities.WarmUp:
		return hold{}
	case f.Waiting || !enoughPlayers(&f.Standings):
		return hold{reason: "Waiting for " + awaited(&f.Standings)}
	case wholeSeconds(f.Left) <= 3:
		return hold{count: max(wholeSeconds(f.Left), 1)}
	}
	what := "Warm-up: " + f.Mode.Title()
	if t := &f.Party.Bracket; t.Running() && t.Current != tournament.None {
		what = t.RoundName(t.Duels[t.Current].Round) + ": " + t.Pairing(t.Current)
	}
	return hold{reason: what + " starts in " + itoa(wholeSeconds(f.Left))}
}

// PauseReason says why the match is paused.
func PauseReason(p *client.Party) string {
	switch {
	case p.Pause == proto.PausedByVote:
		return "The players have voted for a pause"
	case p.Pause == proto.PausedForDuellist && p.Awaited != "":
		return "The duel waits for " + p.Awaited
	case p.Pause == proto.PausedForDuellist:
		return "The duel goes on"
	}
	return "The host has paused the match"
}

// NextMatch says on the end screen when the next match begins, or what it waits for.
func NextMatch(f *client.Frame) string {
	switch {
	case f.Party.Paused():
		return PauseReason(&f.Party)
	case f.Party.IdleIn > 0 && f.Left == 0:
		return "Still there? You watch in " + itoa(f.Party.IdleIn)
	case f.Waiting:
		return "Waiting for " + awaited(&f.Standings)
	}
	return "Next match in " + Clock(f.Left)
}

// ribbons is a ribbon that takes more lines sooner than be cut short. It returns the middle of the last.
func ribbons(u *kit.UI, at paint.Point, tint paint.Colour, text string) paint.Point {
	const width, height = 380, 22
	for _, line := range u.Wrap(kit.Strong, text, width-26) {
		wideRibbon(u, at, width, tint, line)
		at = at.Plus(0, height)
	}
	return at.Plus(0, -height)
}

// drawHold reports whether there is a hold. The warm-up's stays far above the crosshair, because people practise in it.
func drawHold(u *kit.UI, f *client.Frame, at paint.Point, key func(input.Action) string) bool {
	large := kit.Title.At(paint.Middle).Shadowed()
	switch h := holdOf(f); {
	case h == hold{}:
		return false
	case h.count > 0:
		u.Text(at.Around(360, 40), large.Sized(60).In(paint.Ember), itoa(h.count))
	case h.title != "":
		u.Text(at.Around(360, 40), large.Sized(36), h.title)
		ribbons(u, at.Plus(0, 30), paint.White, h.reason)
	default:
		last := ribbons(u, at.Plus(0, -38), paint.White, h.reason)
		drawReadyPrompt(u, f, last.Plus(0, 26), key(input.Ready))
	}
	return true
}

// enoughPlayers reports whether the mode has the sides that it needs.
func enoughPlayers(s *client.Standings) bool {
	var sizes [entities.Spectator + 1]int
	for _, row := range s.Rows {
		sizes[row.Team]++
	}
	switch spec := &sim.Modes[s.Mode]; {
	case spec.Queue:
		return sizes[entities.Free] >= 2
	case spec.Rounds:
		return sizes[entities.Orange] > 0 && sizes[entities.Blue] > 0
	}
	return len(s.Rows) > sizes[entities.Spectator]
}

// awaited names the first few who are not ready.
func awaited(s *client.Standings) string {
	var names []string
	for _, row := range s.Rows {
		switch {
		case !s.Waiting || row.Bot || row.Ready || row.Away || row.Team == entities.Spectator:
		case row.Me:
			names = append([]string{"you"}, names...)
		default:
			names = append(names, row.Name)
		}
	}
	const most = 4
	if len(names) > most {
		names = append(names[:most-1], fmt.Sprintf("%d more", len(names)-most+1))
	}
	switch last := len(names) - 1; last {
	case -1:
		return "another player"
	case 0:
		return names[0]
	default:
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
}

func drawReadyPrompt(u *kit.UI, f *client.Frame, at paint.Point, key string) {
	me, _ := f.Row(f.Me.Slot)
	if !f.Party.ReadyUp || me.Team == entities.Spectator {
		return
	}
	if me.Ready {
		ribbon(u, at, paint.Green, "You are ready")
	} else if u.In.Pad {
		drawHints(u, at, paint.Ember, hint{"Start", "then Ready, when you are"})
	} else {
		drawHints(u, at, paint.Ember, hint{key, "when you are ready"})
	}
}

// A hint is a key and what it does.
type hint struct{ key, does string }

// drawHints centres some hints on a backing of their own.
func drawHints(u *kit.UI, at paint.Point, tint paint.Colour, hints ...hint) {
	const gap = 14
	style, width := kit.Strong.Sized(13.5).In(tint), 24.0-gap
	for _, h := range hints {
		width += max(u.Width(kit.Strong.Sized(13), h.key)+12, 21) + 6 + u.Width(style, h.does) + gap
	}
	row := at.Around(width, 26)
	u.Slab(row, backing)
	row = row.Inset(12, 0)
	for _, h := range hints {
		u.Keycap(&row, h.key, 1)
		row.CutLeft(3)
		row.W += gap
		row.CutLeft(u.Text(row, style, h.does) + gap)
	}
}

// drawPoll shows the vote that a player has called.
func drawPoll(u *kit.UI, f *client.Frame, key func(input.Action) string) {
	poll := f.Party.Poll
	if poll.Subject == "" {
		return
	}
	card := paint.Box(margin, 64, 250, 96)
	u.Plate(card, 10, paint.Ink.Fade(0.88))
	card = card.Inset(12, 8)
	head := card.CutTop(18)
	u.Text(head.CutRight(34), kit.Note.At(paint.End), itoa(poll.SecondsLeft)+" s")
	u.Text(head, kit.Note.Elided(), poll.Caller+" calls a vote")
	answers := card.CutBottom(22)
	u.Meter(card.CutBottom(8).Inset(0, 2), float64(poll.Yes)/float64(max(poll.Needed, 1)), paint.Aqua)
	subject := card
	u.Paragraph(&subject, kit.Strong.Sized(subjectSize(u, poll, card.W)).Elided(), Capitalised(poll.Subject)+"?")
	answer := func(action input.Action, width float64, text string) {
		cell := answers.CutLeft(width)
		if !u.In.Pad && MayVote(f) {
			u.Keycap(&cell, key(action), 1)
		}
		u.Text(cell.Moved(2, 0), kit.Strong.Sized(13.5).Elided(), text)
	}
	answer(input.Yes, 140, fmt.Sprintf("Yes: %d of %d", poll.Yes, poll.Needed))
	answer(input.No, answers.W, "No: "+itoa(poll.No))
}

// subjectSize makes room for a second line if the subject needs one.
func subjectSize(u *kit.UI, poll proto.Poll, width float64) float64 {
	if u.Width(kit.Strong.Sized(17), poll.Subject+"?") < width-8 {
		return 17
	}
	return 11.8
}

// MayVote reports whether the viewer plays, or queues to.
func MayVote(f *client.Frame) bool {
	me, _ := f.Row(f.Me.Slot)
	return me.TakesPart()
}

// drawSurvivors shows, beside a team's score, how many of it are still in the round.
func drawSurvivors(u *kit.UI, at paint.Point, s *client.Standings, team entities.Team) {
	alive := 0
	for _, row := range s.Rows {
		if row.Team == team && !row.Eliminated {
			alive++
		}
	}
	slab := at.Around(42, 30)
	u.Slab(slab, backing)
	u.Text(slab.CutTop(18), kit.Strong.In(TeamTint(team)).At(paint.Middle), itoa(alive))
	u.Text(slab.CutTop(10), kit.Note.Sized(10.5).At(paint.Middle), "alive")
}
