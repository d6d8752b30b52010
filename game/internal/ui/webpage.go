package ui

import (
	"net/netip"
	"runtime"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/ui/touch"
)

// inBrowser is a constant so that the linker leaves hosting and its screens out of the browser's build.
const inBrowser = runtime.GOOS == "js"

// WebPage connects a game in a browser to the page round it. The game can join only the page's match.
type WebPage struct {
	ServerName string
	Locked     bool
	// Touch says that the main pointer is a finger.
	Touch bool
	// Fullscreen and PointerLock say that the browser has them.
	Fullscreen, PointerLock bool
	// Carried, if set, is who the player was on an earlier host's page.
	Carried *Identity
	Host    WebHost

	// The page covers the game while it loads. Loading is told what goes on and
	// how far it has come, from 0 to 1, and Shown is called after each frame.
	Loading func(doing string, progress float64)
	Shown   func()
	// OnPassword is told a password that has proved right, or "" for one that has proved wrong.
	OnPassword func(password string)
	// OnClosing is given a function to call when the page is closed or reloaded.
	OnClosing func(save func())
}

// An Identity is what a server knows a player by; see play.Options.
type Identity struct {
	Secret  []byte
	Account string
}

// A WebHost is the site of whoever runs the match.
type WebHost interface {
	// Baked is a render.Host.
	Baked(arena [32]byte, part string) []byte
	// Follow says where the match is, and who the player is there.
	Follow(addr netip.AddrPort, name string, who Identity)
	// Reopen goes to the present host's page if the match has moved, and reports whether it has.
	Reopen() bool
}

// pageState is what the app keeps only in a browser.
type pageState struct {
	// joined is set once the first attempt to join has begun, and server is where the match was last.
	joined bool
	server netip.AddrPort
	touch  touch.Controls
	// pointerFree is set while the match wants the mouse and the browser has not given it.
	pointerFree bool
}

// loadBehindCover joins and loads the arena before Ebitengine starts, since on a
// slow machine drawing a progress bar would take half of the time. It returns
// early if there is something to ask or tell the player.
func (w *window) loadBehindCover() {
	a, page := w.app, &w.app.opts.Page
	a.viewport.Host = page.Host.Baked
	// Opening the sound device stops the page for a moment, which nobody sees now.
	go a.mixer.Run(w.ctx)
	if page.Touch {
		w.devices.ExpectTouch()
	}
	// A page that is reloaded does not leave the match, so that the server holds its place.
	page.OnClosing(a.saver.save)
	if a.top() == nil {
		a.joinFromPage()
	}
	for {
		switch m, replay := a.match, a.watching(); {
		case replay != nil && replay.frame == nil:
			page.Loading("Opening the replay", a.viewport.Progress())
		case a.top() != nil || m == nil || m.seen != nil:
			return
		case m.Stage == client.Connecting:
			page.Loading("Joining", 0)
		case m.Stage == client.Downloading:
			page.Loading("Downloading "+arenaLabel(m.ArenaName), m.Progress)
		default:
			page.Loading("Building "+arenaLabel(m.ArenaName), a.viewport.Progress())
		}
		time.Sleep(5 * time.Millisecond)
		a.followHost()
		a.advance(new(input.State), time.Since(w.began).Seconds())
	}
}

// joinFromPage joins the page's match, asking for the password if none has been given.
func (a *app) joinFromPage() {
	a.web.joined = true
	switch page := &a.opts.Page; {
	case page.Host.Reopen():
	case page.Locked && a.opts.Play.Password == "":
		a.askPassword(a.opts.Address, page.ServerName+" needs a password.")
	default:
		a.join(a.opts.Address, a.opts.Play.Password)
	}
}

// followHost tells the page when the match has moved.
func (a *app) followHost() {
	if m := a.match; m != nil && m.Stage != client.Connecting && m.Server.IsValid() && m.Server != a.web.server {
		a.web.server = m.Server
		opts := a.playOptions()
		a.opts.Page.Host.Follow(m.Server, opts.Player, Identity{opts.Secret, opts.Account})
	}
}

// showPageTitle is the main menu in a browser. The first time, it joins at once.
func showPageTitle(a *app) {
	// Whoever came for a replay goes back to the results, and not into the match.
	if a.opts.Start == Replay {
		a.quit = true
		return
	}
	if !a.web.joined {
		a.joinFromPage()
		return
	}
	a.Page("title", "Play")
	entries := []partyButton{
		{"Play", a.opts.Page.ServerName, func() {
			a.opts.Play.Spectate = false
			a.joinFromPage()
		}},
		{"Watch", "Join as a spectator", func() {
			a.opts.Play.Spectate = true
			a.joinFromPage()
		}},
		{"How to play", "", a.openHowToPlay},
		{"Settings", "", a.openSettings},
		{"Quit", "To the server's page", a.saver.quitFromMenu},
	}
	if a.Touch {
		showTouchTitle(a, entries)
		return
	}
	column := a.sideMenu()
	column.CutTop(max(column.H-470, 0) / 2)
	a.wordmark(column.CutTop(102))
	column.CutTop(30)
	for _, entry := range entries {
		if a.Entry(column.CutTop(48).Inset(0, 2), entry.label, entry.help) {
			entry.press()
		}
	}
	column.CutTop(20)
	a.identity(a.Row(&column), a.Row(&column))
}

// showTouchTitle makes the first entry the main button.
func showTouchTitle(a *app, entries []partyButton) {
	box := a.Panel("Lanfall", 560, 300)
	footer := a.Footer(&box)
	a.identity(a.Row(&box), a.Row(&box))
	press := a.buttonGrid(&box, entries[1:])
	if a.Primary(footer.CutRight(190), entries[0].label) {
		press = entries[0].press
	}
	a.Text(footer, kit.Note.Elided(), entries[0].help)
	press()
}

// rememberPassword keeps a password that has let the player in, for the next time in this browser.
func (a *app) rememberPassword(password string) {
	if inBrowser {
		a.opts.Play.Password = password
		a.opts.Page.OnPassword(password)
	}
}

func (a *app) forgetPassword() { a.rememberPassword("") }

// takePointers turns the fingers into a match's controls, or into the mouse in a menu.
func (a *app) takePointers(in *input.State) {
	a.followHost()
	// Dragging still aims, for a browser that never gives the mouse.
	if a.web.pointerFree && !in.Holds(input.MouseLeft) {
		in.MovedX, in.MovedY = 0, 0
	}
	if a.aiming() && a.match.inPlay() {
		a.web.touch.Situation = a.match.situation()
		a.web.touch.Apply(in, a.keys, a.Screen, a.Scale)
	} else {
		a.web.touch.Release()
		in.PointWithFinger()
	}
}

// showPointerHelp draws the touch controls, or says how to get the mouse into the match.
func (a *app) showPointerHelp() {
	switch {
	case !a.aiming() || !a.match.inPlay():
	case a.In.Touching:
		a.web.touch.Draw(&a.UI)
	case a.web.pointerFree && !a.match.cleanView() && !a.In.Pad && !a.In.Holds(input.MouseLeft):
		box := a.Screen.Centre().Plus(0, 84).Around(190, 34)
		a.Slab(box, paint.Ink.Fade(0.8))
		text := "Click to aim"
		if !a.opts.Page.PointerLock {
			text = "Drag to aim"
		}
		a.Text(box, kit.Title.Sized(17).In(paint.Ember).At(paint.Middle), text)
	}
}

// mayChangeCursor reports whether the browser would allow a cursor mode now. It
// opens the menu if the player has taken the mouse back.
func (w *window) mayChangeCursor(mode ebiten.CursorModeType) bool {
	a := w.app
	wanted, held := mode == ebiten.CursorModeCaptured, ebiten.CursorMode() == ebiten.CursorModeCaptured
	ask, escaped := w.pointer.update(wanted, held, a.In, a.Now)
	if escaped {
		a.In.Consume()
		a.openMatchMenu()
	}
	a.web.pointerFree = wanted && !held
	return ask && a.opts.Page.PointerLock || !wanted
}

// A pointerLock decides when to ask a browser for the mouse. The browser gives it
// only just after a click or a key, and takes it back on Esc without passing the key on.
type pointerLock struct {
	// gestureUntil is when the last click or key stops counting, and heldSince when the lock was asked for.
	gestureUntil, heldSince float64
	held                    bool
}

// update takes whether the match wants the mouse and whether the window has it,
// at a time in seconds. It reports whether to ask for it, and whether the player has just taken it back.
func (p *pointerLock) update(wanted, held bool, in *input.State, now float64) (ask, escaped bool) {
	// A refusal looks like a lock that ends at once.
	const gestureLife, refusedWithin = 1, 0.3
	if len(in.Pressed) > 0 && !in.Presses(input.Escape) && !in.Touching && !in.Pad {
		p.gestureUntil = now + gestureLife
	}
	if held && !p.held {
		p.heldSince = now
	}
	escaped, p.held = wanted && p.held && !held && now-p.heldSince > refusedWithin, held
	if escaped {
		p.gestureUntil = 0
	}
	ask = wanted && !held && now < p.gestureUntil
	if ask {
		p.gestureUntil = 0
	}
	return ask, escaped
}
