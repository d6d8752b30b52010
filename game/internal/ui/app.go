package ui

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sound"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/ui/touch"
	"github.com/lanfall-game/lanfall/game/internal/ui/viewport"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
)

// app is the state of the menus and the match, and does not touch the real
// window. Each frame calls advance, then compose.
type app struct {
	kit.UI
	opts     Options
	prefs    *settings.Store
	keys     *input.Bindings
	layout   input.Layout
	mixer    sound.Mixer
	viewport viewport.Viewport

	pageStack
	match *match
	// backdrop loads the arena behind the menus.
	backdrop *job[*arena.Arena]
	tour     scene.Scene
	// leaving counts the matches that are still disconnecting.
	leaving sync.WaitGroup

	// seconds is the length of the last frame, and meanSeconds a recent average.
	seconds, meanSeconds float64
	fullscreen, focused  bool
	// readyUp is whether a match hosted from the menu waits until all are ready.
	readyUp  bool
	hostForm hostForm
	// watchOnly is set while the player is joining a match to watch it.
	watchOnly bool
	// taught is set once the controls have been shown.
	taught bool
	quit   bool
	// failure is why the match that the command line asked for never began.
	failure error
	saver   saver
	drops   dropTarget
	web     pageState
	lan     lanWatch
	// account tells apart the players of one machine: a name from the command line is one of its own, whatever it is changed to.
	account string
}

func newApp(opts Options, dirs settings.Dirs) *app {
	a := &app{opts: opts, readyUp: true, layout: func(ebiten.Key) string { return "" }, viewport: viewport.Viewport{Cache: dirs.Cache}}
	a.account, a.lan.browse = opts.Play.Player, opts.browse
	a.hostForm.configured = a.formValues()
	a.saver.app, a.drops.app = a, a
	a.Play = a.mixer.Play
	a.Copy = func(string) {}
	a.In = new(input.State)
	prefs, damage := settings.Open(dirs.Config)
	a.prefs, a.keys = prefs, input.LoadBindings(prefs.Keys)
	// A browser gives fullscreen only just after a click.
	a.fullscreen = prefs.Fullscreen && !inBrowser && opts.Size == (image.Point{}) && opts.Problem == nil
	if opts.Problem != nil {
		a.push(noticePage{title: "Lanfall cannot start", text: opts.Problem.Error(), fatal: true})
		return a
	}
	askName := prefs.AskName && opts.Play.Player == "" && (opts.Start == Menu || opts.Start == Join)
	if askName {
		a.push(welcomePage{})
	}
	notices := slices.Clone(opts.Warnings)
	if opts.CrashLog != "" {
		notices = append(notices, "Lanfall crashed the last time that it ran. The log is "+opts.CrashLog)
	}
	for _, err := range []error{opts.diskFull, damage} {
		if err != nil {
			notices = append(notices, sentence(err))
		}
	}
	if notices != nil {
		a.push(noticePage{title: "Before you play", text: strings.Join(notices, "\n\n")})
	}
	if opts.Start == Replay {
		a.watch(opts.Replay).commanded = true
		return a
	}
	if inBrowser || opts.Start == Menu || askName {
		return a
	}
	a.startAsCommanded()
	// The notices wait behind the match, so show the gist now.
	if err := errors.Join(opts.diskFull, damage); err != nil {
		a.saver.warn(err)
	}
	return a
}

// startAsCommanded begins the match that the command line asks for.
func (a *app) startAsCommanded() {
	switch opts := &a.opts; opts.Start {
	case Solo:
		a.easeFirstMatch()
		a.begin(play.Solo(a.playOptions()), "")
	case Host:
		a.begin(play.Host(a.playOptions()), "")
	case Join:
		a.begin(play.Join(a.playOptions(), opts.Address), cmp.Or(opts.Address, anyServer))
	}
	a.match.commanded = true
	if a.opts.Start != Join && startsInABuiltIn(&a.opts.Play) {
		a.match.firstArena = a.openArena(a.opts.Play.Arena)
	}
}

// startsInABuiltIn reports whether a match will begin in a built-in arena, which costs nothing to open a second time.
func startsInABuiltIn(opts *play.Options) bool {
	if opts.Arena == "" {
		return len(opts.Rotation) == 0
	}
	return slices.Contains(arena.Library{}.Names(), opts.Arena)
}

// easeFirstMatch gives a newcomer easy bots in place of the usual ones.
func (a *app) easeFirstMatch() {
	if a.prefs.FirstMatch && !a.opts.SkillChosen && a.opts.Play.Skill == bot.Normal {
		a.opts.Play.Skill = bot.Easy
	}
}

// canFillScreen is false in a browser that has no fullscreen, as on an iPhone.
func (a *app) canFillScreen() bool { return !inBrowser || a.opts.Page.Fullscreen }

// close leaves the match, handing it over if it can, and saves the settings.
func (a *app) close() {
	if a.match != nil {
		a.leave(true)
	}
	for len(a.pages) > 0 {
		a.pop()
	}
	if err := a.saver.saveBeforeExit(); err != nil {
		a.report(err)
	}
	a.lan.stop()
	a.viewport.Close()
	a.leaving.Wait()
}

func (a *app) name() string { return cmp.Or(a.opts.Play.Player, a.prefs.Name) }

func (a *app) playOptions() play.Options {
	opts := a.opts.Play
	opts.Account = a.account
	opts.Player = a.name()
	opts.Colour = a.prefs.Colour % len(scene.Paints)
	opts.Secret = a.prefs.Secret
	if carried := a.opts.Page.Carried; carried != nil {
		opts.Secret, opts.Account = carried.Secret, carried.Account
	}
	return opts
}

func (a *app) complain(title string, err error) {
	a.push(noticePage{title: title, text: sentence(err)})
}

func sentence(err error) string { return proto.Sentence(err.Error()) }

// setFocused pauses a solo match when the player turns to another window.
func (a *app) setFocused(focused bool) {
	if a.focused && !focused && a.aiming() && a.match.Solo {
		a.openMatchMenu()
	}
	a.focused = focused
}

// aiming reports whether the mouse belongs to the match.
func (a *app) aiming() bool { return a.match != nil && a.top() == nil && a.match.takesAim() }

// advance takes one frame's input, at a time in seconds, and moves the match on.
func (a *app) advance(in *input.State, now float64) {
	a.seconds = now - a.Now
	a.meanSeconds += (a.seconds - a.meanSeconds) * min(3*a.seconds, 1)
	a.In, a.Now = in, now
	if a.canFillScreen() && (in.Presses(input.F11) || in.Presses(input.Enter) && in.Holds(input.Alt...)) {
		a.fullscreen = !a.fullscreen
		a.prefs.Fullscreen, in.Pressed = a.fullscreen, in.Pressed[:0]
	}
	a.mixer.SetVolume(a.prefs.Volume)
	a.mixer.SetMusic(a.tune(), a.prefs.MusicVolume)
	a.saver.autosave()
	if !inBrowser {
		a.drops.follow()
	}
	if replay := a.watching(); replay != nil {
		replay.advance(a)
		return
	}
	if a.match != nil {
		a.match.advance(a)
		return
	}
	// A browser would take seconds over an arena that may not be the match's.
	if !inBrowser && a.backdrop == nil && a.viewport.Arena() == nil {
		a.backdrop = a.openArena("")
	}
	// If the backdrop fails, the menus go without. Starting a match there reports the error.
	if wanted, ok := a.backdrop.success(); ok {
		_, _ = a.viewport.Show(wanted)
	}
}

// tune is the music for now. A match has none until it is over, because players listen for each other.
func (a *app) tune() sound.Tune {
	switch m := a.match; {
	case a.watching() != nil:
		return sound.NoTune
	case m == nil:
		return sound.MenuTune
	case m.over() && m.lastFrag.frame == nil, m.Party.Evening.Over:
		return sound.FinaleTune
	}
	return sound.NoTune
}

func (a *app) openArena(name string) *job[*arena.Arena] {
	library := a.opts.Play.Library
	return startJob(func() (*arena.Arena, error) { return library.Open(name) })
}

// scene is what the arena shows: the match, or a tour behind the menus.
func (a *app) scene() *scene.Scene {
	if f := a.replayed(); f != nil {
		return &f.Scene
	}
	if a.match != nil && a.match.seen != nil && a.match.seen.Hash == a.viewport.Arena().Hash {
		if len(a.match.podium.best) > 0 {
			return &a.match.podium.scene
		}
		return &a.match.Scene
	}
	if shown := a.viewport.Arena(); shown != nil {
		a.tour = render.Tour(shown, a.Now)
	}
	return &a.tour
}

func (a *app) view() viewport.View {
	return viewport.View{FieldOfView: a.prefs.FieldOfView, Percent: a.prefs.RenderScale, Brightness: a.prefs.Brightness, Seconds: a.seconds}
}

// compose draws the menus and the HUD on a screen of a size, and acts on what the player does with them.
func (a *app) compose(size image.Point) {
	a.Begin(size, a.In, a.Now)
	if a.viewport.Arena() == nil {
		a.FadeDown(a.Screen, paint.Ink, paint.Slate)
	}
	switch top := a.top(); {
	case a.match != nil && !a.match.inPlay() && needsPlay(top):
		a.match.show(a)
	case top != nil:
		top.show(a)
	case a.match != nil:
		a.match.show(a)
	case inBrowser:
		showPageTitle(a)
	default:
		showTitle(a)
	}
	a.End()
	if a.prefs.ShowFPS && a.aiming() {
		corner := paint.Box(20, 12, 100, 18)
		if a.Touch {
			corner = paint.Box(60, 0, 100, 18)
		}
		a.Text(corner, kit.Note.In(paint.White).Shadowed(), fmt.Sprintf("%.0f fps", 1/max(a.meanSeconds, 1e-4)))
	}
	a.saver.warning.draw(&a.UI)
	if a.opts.Observe != nil {
		a.opts.Observe(a.Screen, a.Labels)
	}
	// Ebitengine may draw again before there is new input.
	a.In.Consume()
}

// needsPlay reports whether a page is drawn over a match in play, and so gives way to the news that it is not.
func needsPlay(p page) bool {
	switch p.(type) {
	case *chatPage, networkPage, scoresPage:
		return true
	}
	return false
}

// presented is called after a frame has reached the screen.
func (a *app) presented() {
	if replay := a.watching(); replay != nil && replay.frame != nil && !replay.announced && a.opts.Ready != nil {
		replay.announced = true
		a.opts.Ready()
	}
	if m := a.match; m != nil && m.seen != nil && !m.announced {
		m.announced = true
		a.prefs.FirstMatch = false
		if a.opts.Ready != nil {
			a.opts.Ready()
		}
	}
}

// key names the first control of an action on the device in use, or else on the keyboard.
func (a *app) key(action input.Action) string {
	if label, found := touch.Label(action); found && a.In.Touching {
		return label
	}
	return append(append(a.keys.Labels(action, a.In.Pad, a.layout), a.keys.Labels(action, false, a.layout)...), "?")[0]
}
