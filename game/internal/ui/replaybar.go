package ui

import (
	"math"
	"sort"
	"strconv"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client/replays"
	"github.com/lanfall-game/lanfall/game/internal/client/spectate"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sound"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

func replayBarHeight(a *app) float64 {
	switch {
	case a.Narrow():
		return 3*kit.FingerSize + 4
	case a.Touch:
		return 2*kit.FingerSize + 4
	}
	return 62
}

// A replayBar is the seek bar and the buttons under a replay. It is for the
// pointer alone: the keys and the gamepad act directly, and need no focus.
type replayBar struct {
	area paint.Rect
	// dragging is set while the pointer holds the seek bar, at dragX.
	dragging bool
	dragX    float64
	// tip explains what the pointer is over in this frame, at tipX.
	tip, tipKey string
	tipX        float64
}

var viewLabels = [spectate.Views]string{spectate.Automatic: "Auto", spectate.Eyes: "Eyes", spectate.Chase: "Chase", spectate.Free: "Free"}

// show draws the bar and acts on the pointer. It reports whether the player asked to leave.
func (b *replayBar) show(a *app, p *replayPage, scoresShown bool) (left bool) {
	screen, player := a.Screen, p.player
	b.area, b.tip = screen.CutBottom(replayBarHeight(a)), ""
	a.Fill(b.area, paint.Ink.Fade(0.88))
	buttons := replayButtons{b, a, p}
	if a.Touch {
		box := b.area.Inset(8, 2)
		b.showTimeline(a, player, box.CutTop(kit.FingerSize))
		left = buttons.showForTouch(box, scoresShown)
	} else {
		box := b.area.Inset(16, 4)
		b.showTimeline(a, player, box.CutTop(26))
		left = buttons.show(box.Inset(0, 1), scoresShown)
	}
	b.showTip(a, p)
	return left
}

// replayButtons draws the bar's buttons for one frame.
type replayButtons struct {
	bar  *replayBar
	app  *app
	page *replayPage
}

func (b replayButtons) show(row paint.Rect, scoresShown bool) (left bool) {
	player := b.page.player
	b.icon(row.CutLeft(34), actStepBack, paint.StepBack)
	b.playOrPause(row.CutLeft(46))
	b.icon(row.CutLeft(34), actStepOn, paint.StepOn)
	row.CutLeft(8)
	b.marks(row.CutLeft(146), 32)
	row.CutLeft(8)
	b.icon(row.CutLeft(26), actSlower, paint.Minus)
	b.app.Text(row.CutLeft(46), kit.Strong.Sized(14).At(paint.Middle), strconv.FormatFloat(player.Control.Speed, 'f', -1, 64)+"×")
	b.icon(row.CutLeft(26), actFaster, paint.Plus)

	left = b.leave(row.CutRight(58))
	b.word(row.CutRight(62), actScores, "Scores", scoresShown)
	row.CutRight(8)
	views := row.CutRight(4 * 52)
	for view, label := range viewLabels {
		b.word(views.CutLeft(52), actViews[view], label, player.Camera.View == spectate.View(view))
	}
	b.followed(row.Centre().Around(min(row.W-16, 250), row.H), 26)
	return left
}

// showForTouch leaves out single ticks and the speed, to have room for fingers.
func (b replayButtons) showForTouch(box paint.Rect, scoresShown bool) (left bool) {
	const finger = kit.FingerSize
	row := box.CutTop(finger).Inset(0, 1)
	b.playOrPause(row.CutLeft(finger))
	b.marks(row.CutLeft(2*finger+78), finger)
	left = b.leave(row.CutRight(58))
	b.word(row.CutRight(60), actScores, "Scores", scoresShown)
	if b.app.Narrow() {
		row = box.Inset(0, 1)
	}
	b.word(row.CutRight(58), actNextView, viewLabels[b.page.player.Camera.View], false)
	b.followed(row, finger)
	return left
}

func (b replayButtons) action(area paint.Rect, action *replayAction, on bool) (ink paint.Colour) {
	ink, pressed := b.bar.button(b.app, area, action.name, action.key, on)
	if pressed {
		action.do(b.page)
	}
	return ink
}

func (b replayButtons) icon(area paint.Rect, action *replayAction, picture paint.Icon) {
	b.app.Icon(picture, area.Centre(), 12, b.action(area, action, false))
}

func (b replayButtons) word(area paint.Rect, action *replayAction, label string, on bool) {
	b.app.Text(area, kit.Strong.Sized(13).In(b.action(area, action, on)).At(paint.Middle), label)
}

func (b replayButtons) playOrPause(area paint.Rect) {
	if player := b.page.player; player.Control.Paused || player.AtEnd() {
		b.icon(area, actPause, paint.Play)
	} else {
		b.icon(area, actPause, paint.Pause)
	}
}

// marks steps through the frags, and says whose.
func (b replayButtons) marks(area paint.Rect, arrowWidth float64) {
	b.icon(area.CutLeft(arrowWidth), actPreviousMark, paint.SkipBack)
	b.icon(area.CutRight(arrowWidth), actNextMark, paint.SkipOn)
	if b.page.player.FollowedOnly {
		b.word(area, actWhoseMarks, "Own frags", true)
	} else {
		b.word(area, actWhoseMarks, "All frags", false)
	}
}

func (b replayButtons) followed(area paint.Rect, arrowWidth float64) {
	b.icon(area.CutLeft(arrowWidth), actPreviousPlayer, paint.Left)
	b.icon(area.CutRight(arrowWidth), actNextPlayer, paint.Right)
	name, tint := "Nobody followed", paint.Mist
	if followed, ok := b.page.frame.Row(b.page.frame.Watching.Followed.Slot); ok {
		name, tint = followed.Name, paint.From(followed.Colour).Mix(paint.White, 0.3)
	}
	b.app.Text(area.Inset(4, 0), kit.Strong.Sized(14).In(tint).At(paint.Middle).Elided(), name)
}

func (b replayButtons) leave(area paint.Rect) bool {
	ink, pressed := b.bar.button(b.app, area, "Leave the replay", "Esc", false)
	b.app.Text(area, kit.Strong.Sized(13).In(ink).At(paint.Middle), "Leave")
	return pressed
}

// button draws a button's ground, and returns the colour for what is on it and whether it was pressed.
func (b *replayBar) button(a *app, area paint.Rect, tip, key string, on bool) (ink paint.Colour, pressed bool) {
	over := area.Holds(a.pointer()) && !b.dragging && (!a.Touch || a.In.Holds(input.MouseLeft))
	fill, ink := paint.Slate, paint.White
	switch {
	case over:
		fill, ink = paint.Ember, paint.Ink
		if !a.Touch {
			b.tip, b.tipKey, b.tipX = tip, key, area.Centre().X
		}
	case on:
		fill, ink = paint.Aqua, paint.Ink
	}
	a.Slab(area.Inset(2, 0), fill)
	if pressed = over && a.In.Presses(input.MouseLeft); pressed {
		a.Play(sound.MenuMove)
	}
	return ink, pressed
}

// playClock is a position as minutes and seconds since the warm-up, which counts down to zero.
func playClock(r *replays.Replay, at time.Duration) string {
	if at < r.Start {
		return "-" + hud.Clock(r.Start-at)
	}
	return hud.Clock((at - r.Start).Truncate(time.Second))
}

func (b *replayBar) showTimeline(a *app, player *replays.Playback, row paint.Rect) {
	r := player.Replay
	a.Text(row.CutLeft(56), kit.Strong.Sized(14).Elided(), playClock(r, player.Position()))
	a.Text(row.CutRight(56), kit.Note.Sized(14).At(paint.End).Elided(), playClock(r, r.Length))
	track := paint.Box(row.X, row.Centre().Y+1, row.W, 5)
	// A long wait for the players gets at most a tenth of the bar.
	warmUp := min(float64(r.Start)/float64(max(r.Length, 1)), 0.1)
	xOf := func(at time.Duration) float64 {
		if at < r.Start {
			return track.X + track.W*warmUp*float64(at)/float64(r.Start)
		}
		return track.X + track.W*(warmUp+(1-warmUp)*float64(at-r.Start)/float64(max(r.Length-r.Start, 1)))
	}
	timeAt := func(x float64) time.Duration {
		part := min(max((x-track.X)/track.W, 0), 1)
		if part < warmUp {
			return time.Duration(part / warmUp * float64(r.Start))
		}
		return r.Start + time.Duration((part-warmUp)/(1-warmUp)*float64(r.Length-r.Start))
	}
	a.Fill(track, paint.White.Fade(0.22))
	a.Fill(paint.Box(track.X, track.Y, xOf(player.Position())-track.X, track.H), paint.Aqua)
	a.Fill(track.Part(warmUp), paint.Ink.Fade(0.55))
	drawMarks(a, player, track, xOf)
	a.Slab(paint.Pt(xOf(player.Position()), track.Centre().Y).Around(6, 13), paint.White)

	pointer := a.pointer()
	over, near := row.Inset(-6, 0).Holds(pointer) && (!a.Touch || a.In.Holds(input.MouseLeft)), -1
	if over && !b.dragging && pointer.Y < track.Y-1 {
		near = nearestMark(r.Marks, pointer.X, xOf)
	}
	switch pressed := over && a.In.Presses(input.MouseLeft); {
	case pressed && near >= 0:
		player.ShowMark(near)
	case pressed:
		b.dragging, b.dragX = true, math.NaN()
	case !a.In.Holds(input.MouseLeft):
		b.dragging = false
	}
	if b.dragging && pointer.X != b.dragX {
		b.dragX = pointer.X
		player.Control.Seek(timeAt(pointer.X))
	}
	if near >= 0 {
		b.tip = playClock(r, r.Marks[near].At) + "  " + r.Marks[near].String()
		b.tipKey = ""
		b.tipX = xOf(r.Marks[near].At)
	} else if over || b.dragging {
		b.tip, b.tipKey, b.tipX = playClock(r, timeAt(pointer.X)), "", pointer.X
	}
}

// drawMarks draws a line for each frag, brighter for the followed player's, and a flag for each capture.
func drawMarks(a *app, player *replays.Playback, track paint.Rect, xOf func(time.Duration) float64) {
	// Marks that would fall on the same spot are drawn once.
	lastFrag, lastOwn, lastCapture := math.Inf(-1), math.Inf(-1), math.Inf(-1)
	for _, mark := range player.Replay.Marks {
		x := xOf(mark.At)
		switch followed := mark.Slot == player.Camera.Followed && player.Camera.View != spectate.Free; {
		case mark.Kind != proto.Kill && x-lastCapture > 2:
			lastCapture = x
			a.Icon(paint.Flag, paint.Pt(x+4, track.Y-6), 12, paint.Green)
		case mark.Kind == proto.Kill && followed && x-lastOwn > 2:
			lastOwn, lastFrag = x, x
			a.Fill(paint.Box(x-1, track.Y-10, 2, 9), paint.Ember)
		case mark.Kind == proto.Kill && x-lastFrag > 2:
			lastFrag = x
			a.Fill(paint.Box(x-0.5, track.Y-7, 1.2, 6), paint.Mist)
		}
	}
}

// nearestMark is the mark within a few units of x, or -1.
func nearestMark(marks []replays.Mark, x float64, xOf func(time.Duration) float64) int {
	nearest, distance := -1, 6.0
	after := sort.Search(len(marks), func(i int) bool { return xOf(marks[i].At) >= x })
	for i := max(after-1, 0); i <= after && i < len(marks); i++ {
		if d := math.Abs(xOf(marks[i].At) - x); d < distance {
			nearest, distance = i, d
		}
	}
	return nearest
}

// showTip explains what the pointer is over, or else says what the viewer should know now.
func (b *replayBar) showTip(a *app, p *replayPage) {
	tint := paint.White
	if b.tip == "" {
		b.tip = replayNotice(a, p)
		b.tipKey = ""
		b.tipX = a.Screen.W / 2
		tint = paint.Ember
	}
	if b.tip == "" {
		return
	}
	style, keyRoom := kit.Strong.Sized(13).In(tint).Elided(), 0.0
	if b.tipKey != "" {
		keyRoom = max(a.Width(style, b.tipKey)+12, 21) + 8
	}
	width := min(a.Width(style, b.tip)+keyRoom+20, 620, a.Screen.W-12)
	box := paint.Box(min(max(b.tipX-width/2, 6), a.Screen.W-width-6), b.area.Y-29, width, 26)
	a.Overlay()
	a.Plate(box, 6, paint.Ink)
	box = box.Inset(9, 0)
	if b.tipKey != "" {
		a.Keycap(&box, b.tipKey, 1)
		box.CutLeft(4)
	}
	a.Text(box, style, b.tip)
}

func replayNotice(a *app, p *replayPage) string {
	r, atEnd := p.player.Replay, p.player.AtEnd()
	switch m := a.match; {
	case m != nil && m.seen != nil && !m.Solo && (!m.inPlay() || m.Phase != entities.Over):
		return "Your match goes on. Leave the replay to play."
	case atEnd && r.CutShort:
		return "The replay is cut short here: its host crashed, or its disk was full."
	case atEnd && !r.Finished:
		return "The replay ends here: the match was stopped, or went on under another host."
	case r.Resumed && p.player.Position() < r.Start+4*time.Second:
		return "This replay begins at a change of host. The host before has the first part."
	}
	return ""
}
