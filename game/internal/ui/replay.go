package ui

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/client/replays"
	"github.com/lanfall-game/lanfall/game/internal/client/spectate"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// skip is how far the arrow keys jump.
const skip = 5 * time.Second

// replayPage plays a replay. A match that the player is in goes on behind it.
type replayPage struct {
	source replays.Source
	// commanded is set if the command line asked for the replay.
	commanded bool
	announced bool
	opening   *job[*replays.Replay]
	// player is nil until the replay is open, and frame until it can be drawn.
	player *replays.Playback
	frame  *client.Frame
	hud    hud.HUD
	bar    replayBar
	// clean hides all but the picture. looking is set while the mouse turns the free camera.
	clean, looking bool
	// scores turns the scoreboard on, or at the end of the match off.
	scores bool
	// viewer is the name to follow as soon as that player is in the replay. It is empty once the camera has been set.
	viewer string
}

// watch opens a replay, in place of the one being watched if there is one.
func (a *app) watch(source replays.Source) *replayPage {
	for a.watching() != nil {
		a.pop()
	}
	p := &replayPage{source: source, opening: startJob(source.Open), viewer: proto.CleanName(a.name())}
	if m := a.match; m != nil {
		// The server may have changed the name, to tell two players apart.
		me, _ := m.Row(m.Me.Slot)
		p.viewer = cmp.Or(me.Name, p.viewer)
	}
	a.backdrop = nil
	a.push(p)
	return p
}

// watching is the replay that is open, or nil.
func (s *pageStack) watching() *replayPage {
	for _, open := range s.pages {
		if p, ok := open.(*replayPage); ok {
			return p
		}
	}
	return nil
}

// replayed is the frame of the replay or the last frag that is on the screen, or nil.
func (a *app) replayed() *client.Frame {
	if p := a.watching(); p != nil {
		return p.frame
	}
	if a.match != nil {
		return a.match.lastFrag.frame
	}
	return nil
}

func (p *replayPage) close() {
	opening := p.opening
	go func() {
		if <-opening.done; opening.err == nil {
			_ = opening.value.Close() // the file was only read
		}
	}()
}

func (p *replayPage) fail(a *app, why error) {
	for a.watching() != nil {
		a.pop()
	}
	a.viewport.Abandon()
	if p.commanded && p.frame == nil {
		a.failure, a.quit = why, true
		return
	}
	a.complain("Cannot play that replay", why)
}

// advance moves the replay on by a frame.
func (p *replayPage) advance(a *app) {
	if m := a.match; m != nil {
		// The player enters no new match while watching.
		m.link.Prepared(nil)
		m.link.Pause(true)
		m.Frame = m.link.Frame(client.Controls{})
	}
	if p.player == nil && p.opening.finished() {
		err := p.opening.err
		if err == nil {
			p.player, err = p.opening.value.Play(client.Options{Arenas: a.opts.Play.Library, AwaitPrepared: true})
		}
		if err != nil {
			p.fail(a, err)
			return
		}
	}
	if p.player == nil {
		return
	}
	var controls client.Controls
	if a.top() == p && p.frame != nil {
		p.takeKeys(a)
		controls = p.steering(a)
	}
	f := p.player.Play(a.instant(), controls)
	err := f.Err
	if f.Arena != nil && err == nil {
		var prepared bool
		if prepared, err = a.viewport.Show(f.Arena); prepared {
			p.player.Prepared(f.Arena)
		}
	}
	switch {
	case err != nil:
		p.fail(a, p.source.Explain(err))
	case f.Stage == client.Playing:
		p.frame = f
		p.findViewer()
		a.showAndHear(&p.hud, f)
	}
}

// findViewer follows the viewer's own player, unless the viewer has chosen a camera first.
func (p *replayPage) findViewer() {
	camera := &p.player.Camera
	if camera.View != spectate.Automatic {
		p.viewer = ""
	}
	for _, row := range p.frame.Rows {
		inScene := slices.ContainsFunc(p.frame.Scene.Players, func(robot scene.Figure) bool { return robot.ID == row.Slot })
		if p.viewer != "" && row.Name == p.viewer && !row.Bot && inScene {
			camera.View, camera.Followed = spectate.Eyes, row.Slot
			p.player.FollowedOnly = true
		}
	}
}

// instant is the frame's time as a time.Time.
func (a *app) instant() time.Time { return time.Unix(0, int64(a.Now*float64(time.Second))) }

// showAndHear passes a replay's frame through the player's settings to a HUD and to the speakers.
func (a *app) showAndHear(h *hud.HUD, f *client.Frame) {
	h.Look = a.prefs.Look
	applyLook(f, a.prefs.Look)
	h.Note(f, a.Now)
	a.mixer.Hear(&f.Scene)
}

// A replayAction is something that a key, a gamepad's button or a button of the bar does.
type replayAction struct {
	name, key string
	controls  []input.Control
	do        func(p *replayPage)
}

func keys(k ebiten.Key, others ...input.Control) []input.Control { return append(others, input.Key(k)) }

func (p *replayPage) jump(by time.Duration) { p.player.Control.Seek(p.player.Position() + by) }

func viewAction(name, key string, k ebiten.Key, view spectate.View) *replayAction {
	return &replayAction{name, key, keys(k), func(p *replayPage) { p.player.Camera.View = view }}
}

var (
	actPause          = &replayAction{"Play or pause", "Space", keys(ebiten.KeySpace, input.PadA), func(p *replayPage) { p.player.TogglePause() }}
	actStepBack       = &replayAction{"One tick back", ",", keys(ebiten.KeyComma, input.PadLT), func(p *replayPage) { p.player.Control.Step(-1) }}
	actStepOn         = &replayAction{"One tick on", ".", keys(ebiten.KeyPeriod, input.PadRT), func(p *replayPage) { p.player.Control.Step(1) }}
	actPreviousMark   = &replayAction{"Previous frag", "Page Up", keys(ebiten.KeyBracketLeft, input.PageUp, input.PadX), func(p *replayPage) { p.player.PreviousMark() }}
	actNextMark       = &replayAction{"Next frag", "Page Down", keys(ebiten.KeyBracketRight, input.PageDown, input.PadY), func(p *replayPage) { p.player.NextMark() }}
	actWhoseMarks     = &replayAction{"Step through all frags, or only this player's", "F", keys(ebiten.KeyF), func(p *replayPage) { p.player.FollowedOnly = !p.player.FollowedOnly }}
	actNextView       = &replayAction{"Next camera", "C", keys(ebiten.KeyC, input.PadStart), func(p *replayPage) { p.player.Camera.View = (p.player.Camera.View + 1) % spectate.Views }}
	actSlower         = &replayAction{"Slower", "Down", keys(ebiten.KeyArrowDown, input.PadDown), func(p *replayPage) { p.player.ChangeSpeed(-1) }}
	actFaster         = &replayAction{"Faster", "Up", keys(ebiten.KeyArrowUp, input.PadUp), func(p *replayPage) { p.player.ChangeSpeed(1) }}
	actPreviousPlayer = &replayAction{"Previous player", "Q", keys(ebiten.KeyQ, input.WheelUp, input.PadLB), func(p *replayPage) { p.player.Camera.Step(-1) }}
	actNextPlayer     = &replayAction{"Next player", "E", keys(ebiten.KeyE, input.WheelDown, input.PadRB), func(p *replayPage) { p.player.Camera.Step(1) }}
	actScores         = &replayAction{"The scores at this moment", "Tab", nil, func(p *replayPage) { p.scores = !p.scores }}

	actViews = [spectate.Views]*replayAction{
		spectate.Automatic: viewAction("Automatic camera", "1", ebiten.KeyDigit1, spectate.Automatic),
		spectate.Eyes:      viewAction("The player's eyes", "2", ebiten.KeyDigit2, spectate.Eyes),
		spectate.Chase:     viewAction("From behind", "3", ebiten.KeyDigit3, spectate.Chase),
		spectate.Free:      viewAction("Free camera: fly with the move keys, drag to look", "4", ebiten.KeyDigit4, spectate.Free),
	}

	replayActions = append([]*replayAction{
		actPause, actStepBack, actStepOn, actPreviousMark, actNextMark, actSlower, actFaster, actPreviousPlayer, actNextPlayer,
		actWhoseMarks, actNextView,
		{controls: keys(ebiten.KeyArrowLeft, input.PadLeft), do: func(p *replayPage) { p.jump(-skip) }},
		{controls: keys(ebiten.KeyArrowRight, input.PadRight), do: func(p *replayPage) { p.jump(skip) }},
		{controls: keys(ebiten.KeyHome), do: func(p *replayPage) { p.player.Control.Seek(p.player.Replay.Start) }},
		{controls: keys(ebiten.KeyEnd), do: func(p *replayPage) { p.player.Control.Seek(p.player.Replay.Length) }},
		{controls: keys(ebiten.KeyH), do: func(p *replayPage) { p.clean = !p.clean }},
	}, actViews[:]...)
)

func (p *replayPage) takeKeys(a *app) {
	// A key that the player has bound to moving flies the free camera, and does nothing else there.
	var moves []input.Control
	if p.player.Camera.View == spectate.Free {
		moves = slices.Concat(a.keys[input.Forward], a.keys[input.Back], a.keys[input.StrafeLeft], a.keys[input.StrafeRight])
	}
	for _, action := range replayActions {
		if slices.ContainsFunc(action.controls, func(c input.Control) bool { return a.In.Presses(c) && !slices.Contains(moves, c) }) {
			action.do(p)
		}
	}
}

// steering flies the free camera. The pointer is needed for the bar, so the view turns only while the picture is dragged.
func (p *replayPage) steering(a *app) (c client.Controls) {
	in := *a.In
	if in.Presses(input.MouseLeft, input.MouseRight) {
		p.looking = p.clean || !p.bar.area.Holds(a.pointer())
	}
	if p.looking = p.looking && in.Holds(input.MouseLeft, input.MouseRight); !p.looking {
		in.MovedX, in.MovedY = 0, 0
	}
	c.Forward, c.Side = a.keys.Walk(&in)
	c.Turn, c.Tilt = input.Feel{Mouse: a.prefs.Sensitivity, Stick: a.prefs.StickSensitivity, Invert: a.prefs.Invert}.Turn(&in, min(a.seconds, 0.1))
	return c
}

// pointer is where the mouse is on the canvas.
func (a *app) pointer() paint.Point { return paint.Pt(a.In.CursorX/a.Scale, a.In.CursorY/a.Scale) }

func (p *replayPage) show(a *app) {
	a.Page("replay", "")
	if p.frame == nil {
		p.showOpening(a)
		return
	}
	f := p.frame
	over := f.Phase == entities.Over && p.player.Overrun > time.Second
	scores := a.In.Holds(a.keys[input.Scores]...) || p.scores != over && !p.clean
	screen := a.Screen
	switch {
	case scores && a.Touch:
		a.Screen.H -= replayBarHeight(a)
		a.Scroll(a.Panel("Scores", 660, 524), func(box *paint.Rect) { hud.Board{Frame: f}.List(&a.UI, box) })
		a.Screen = screen
	case scores:
		a.Screen.H -= replayBarHeight(a)
		hud.Board{Frame: f}.Draw(&a.UI)
		a.Screen = screen
	case !p.clean:
		p.hud.DrawReplay(&a.UI, f, hud.View{Project: a.viewport.Projector(a.Screen)}, replayBarHeight(a))
	}
	left := !p.clean && p.bar.show(a, p, scores)
	if back := a.Back(); back && p.clean {
		p.clean = false
	} else if back || left {
		a.pop()
	}
}

func (p *replayPage) showOpening(a *app) {
	doing := "Reading " + filepath.Base(p.source.Name)
	if p.player != nil {
		doing = "Building " + arenaLabel(cmp.Or(p.player.Replay.Setup.Arena, "the arena"))
	}
	if a.showProgress("Replay", doing, a.viewport.Progress()) {
		a.viewport.Abandon()
		a.pop()
	}
}

// showProgress is a panel with a bar and a button. It reports whether the player has cancelled.
func (a *app) showProgress(title, doing string, progress float64) (cancelled bool) {
	box := a.Panel(title, 520, 196)
	footer := a.Footer(&box)
	a.Text(box.CutTop(26), kit.Strong.Elided(), doing)
	a.Meter(box.CutTop(28).Inset(2, 10), progress, paint.Ember)
	return a.Button(footer.CutRight(130), "Cancel") || a.Back()
}
