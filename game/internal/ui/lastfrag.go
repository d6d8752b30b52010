package ui

import (
	"time"

	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/client/replays"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

const (
	// The last frag is shown only if it leaves this much of the pause for the result and the vote.
	timeToVote = 4 * time.Second
	// One that arrives later than this many seconds after the end would interrupt the reading of the result.
	lastFragWithin = 2
)

// lastFrag shows the last frag of a match again, before the result.
type lastFrag struct {
	// playing and frame are nil unless it is being shown, which it has been since beganAt.
	playing *replays.LastFrag
	frame   *client.Frame
	beganAt float64
	hud     hud.HUD
	// tried is set once the present match's has come.
	tried bool
}

// advance reports whether the last frag is on the screen in this frame.
func (l *lastFrag) advance(a *app, m *match) bool {
	if !m.over() {
		*l = lastFrag{}
		return false
	}
	if clip := m.Replays.LastFrag; clip != nil && !l.tried {
		l.tried, l.beganAt = true, a.Now
		if a.top() == nil && a.Now-m.overAt < lastFragWithin && m.Left >= replays.LastFragTime+timeToVote {
			l.playing, _ = replays.PlayLastFrag(clip.Data, m.Arena) // without it the result shows at once
		}
	}
	if l.playing == nil {
		return false
	}
	// A player who is still firing does not skip it by accident.
	skipped := a.Now-l.beganAt > voteGuard && a.In.Presses(input.MouseLeft, input.Space, input.Enter, input.PadA) || a.In.Presses(input.Escape, input.PadB)
	f := l.playing.Play(a.instant(), client.Controls{})
	if skipped || l.playing.Done() || a.top() != nil {
		l.playing, l.frame = nil, nil
		a.In.Consume()
		return false
	}
	if f.Stage == client.Playing {
		l.frame = f
		a.showAndHear(&l.hud, f)
	}
	return l.frame != nil
}

func (l *lastFrag) show(a *app, m *match) {
	a.Page("last frag", "")
	l.hud.DrawCrosshair(&a.UI, l.frame)
	screen := a.Screen
	top, bottom := screen.CutTop(54), screen.CutBottom(54)
	a.Fill(top, paint.Ink.Fade(0.92))
	a.Fill(bottom, paint.Ink.Fade(0.92))
	top, bottom = top.Inset(24, 0), bottom.Inset(24, 0)
	word, result := hud.Verdict(&m.Standings)
	if !a.Narrow() {
		top.CutLeft(a.Text(top, kit.Title, word) + 18)
	}
	a.Text(top, kit.Strong.Sized(17).In(paint.Ember).Elided(), result)

	bottom.CutLeft(a.Text(bottom, kit.Title.Sized(20).In(paint.Aqua), "The last frag") + 18)
	hint := bottom.CutRight(104)
	if a.Touch {
		a.Text(hint, kit.Note.At(paint.End), "Tap to skip")
	} else {
		a.Keycap(&hint, "Space", 1)
		a.Text(hint.Moved(4, 0), kit.Note, "skips")
	}
	if !a.Narrow() {
		a.Text(bottom, kit.Strong.Elided(), l.playing.String())
	}
}
