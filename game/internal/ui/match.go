package ui

import (
	"errors"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/net/session"
)

// match is the player's part in a match, from loading to leaving.
type match struct {
	*play.Frame
	link  *play.Match
	hud   hud.HUD
	zoom  zoom
	shake shake
	party party
	// address is the server that was asked for, or "" if this program started it.
	address string
	// commanded is set if the command line asked for the match.
	commanded bool
	password  string
	// menu is where a failure to get in returns to.
	menu []page

	// firstArena opens the arena in which the match will begin, so that its picture can be built while the server starts. It may be nil.
	firstArena *job[*arena.Arena]
	// seen is the arena of the latest frame in play, or nil before the first.
	seen      *arena.Arena
	announced bool
	// holdFire keeps the press that closed a menu from firing or jumping.
	holdFire bool
	// overAt is when the end screen came up.
	overAt float64
	// graphs keeps the network's graphs on screen during play.
	graphs   bool
	panel    networkPanel
	lastFrag lastFrag
	podium   podium
	// addresses are where others can join a hosted match, and hint why they may
	// not find it. Both are looked up again at addressesAt.
	addresses   []string
	hint        string
	addressesAt float64
	invite      invite
}

func (a *app) begin(link *play.Match, address string) {
	a.match = &match{Frame: new(play.Frame), link: link, address: address, menu: a.pages, hud: hud.HUD{Teach: !a.taught}}
	a.match.party.name = proto.CleanName(a.name())
	a.pages, a.backdrop = nil, nil
	a.lan.stop()
	a.Forget("loading")
}

// leave ends the player's part. One who never got in is back where they came from.
func (a *app) leave(handOver bool) {
	m := a.match
	a.leaving.Go(func() { m.link.Leave(handOver) })
	a.viewport.Abandon()
	a.match, a.pages = nil, m.menu
	if m.seen == nil {
		return
	}
	a.taught, a.watchOnly = true, false
	for a.top() != nil && !m.commanded {
		a.pop()
	}
}

// fail leaves a match that has ended by itself, and says why.
func (a *app) fail(why error) {
	m := a.match
	a.leave(false)
	if m.commanded && m.seen == nil {
		a.failure, a.quit = why, true
		return
	}
	a.report(why)
	var reason session.Reason
	switch {
	case m.endsEvening(why):
		a.openFinale(m, sentence(why))
	case m.seen != nil:
		a.complain("You have left the match", why)
	case m.address == "":
		a.complain("Cannot start", why)
	case errors.As(why, &reason) && reason.Code == session.Full:
		a.push(fullPage{m.address, m.password})
	case reason.Code != session.WrongPassword:
		a.complain("Cannot join", why)
	case m.password != "":
		a.forgetPassword()
		a.askPassword(m.address, "Wrong password. Try again.")
	default:
		a.askPassword(m.address, "This match needs a password.")
	}
}

// report passes an error on to the terminal.
func (a *app) report(err error) {
	if tell := a.opts.Play.OnLog; tell != nil {
		tell(proto.LogEntry{Kind: proto.Info, Text: err.Error()})
	}
}

func (m *match) inPlay() bool { return m.Stage == client.Playing && m.Interruption == "" }

func (m *match) over() bool { return m.inPlay() && m.Phase == entities.Over }

// takesAim keeps the mouse through a change of arena or host, where a stray click could do harm.
// A player who is Alone needs it for a choice.
func (m *match) takesAim() bool { return m.seen != nil && !m.over() && !m.Alone }

func (m *match) advance(a *app) {
	switch a.top().(type) {
	case nil, *chatPage, networkPage:
		m.link.Pause(false)
	default:
		m.link.Pause(m.Stage == client.Playing)
	}
	wasGuest := m.seen != nil && m.Hosted == nil
	m.Frame = m.link.Frame(m.followLesson(a, m.controls(a)))
	if m.Stage == client.Ended {
		a.fail(m.Err)
		return
	}
	m.hud.Look = a.prefs.Look
	applyLook(&m.Frame.Frame, a.prefs.Look)
	m.zoom.apply(&m.Frame.Frame, a.seconds)
	m.shake.apply(&m.Scene, a.seconds)
	if first, ok := m.firstArena.success(); ok && m.Arena == nil {
		_, _ = a.viewport.Show(first) // an error comes again once the match names the arena
	}
	if m.Arena != nil {
		m.firstArena = nil
		prepared, err := a.viewport.Show(m.Arena)
		if err != nil {
			m.link.Fail(err)
			a.fail(err)
			return
		}
		if prepared {
			m.link.Prepared(m.Arena)
		}
		if prepared && m.Stage == client.Playing {
			if m.seen == nil {
				a.rememberPassword(m.password)
			}
			m.seen = m.Arena
		}
	}
	if !m.over() {
		m.overAt = a.Now
		a.Forget("end")
	}
	// A hand-over can be done too soon to read of.
	if strings.HasPrefix(m.Interruption, client.HostLeft) && m.Hosted == nil {
		m.hud.Tell(a.Now, m.Interruption)
	} else if wasGuest && m.Hosted != nil {
		m.hud.Tell(a.Now, client.HostLeft+"you")
	}
	m.hud.Note(&m.Frame.Frame, a.Now)
	if m.inPlay() && a.aiming() {
		a.prefs.KnownItems = m.hud.Introduce(&m.Frame.Frame, a.Now, a.prefs.KnownItems)
	}
	if !m.lastFrag.advance(a, m) {
		a.mixer.Hear(&m.Scene)
	}
	m.podium.advance(a, m)
	m.followParty(a)
	m.followAddresses(a.Now, a.opts.Play.Game)
}

// followAddresses looks again now and then, because Wi-Fi comes and goes.
func (m *match) followAddresses(now float64, usualPort uint16) {
	if m.Solo || now < m.addressesAt || !m.inPlay() {
		return
	}
	m.addressesAt = now + 5
	if inBrowser || m.Hosted == nil {
		m.invite.follow(m.serverPage())
		return
	}
	m.addresses, m.hint = nil, m.Hosted.Hint()
	m.invite.follow(m.Hosted.Pages())
	for _, address := range m.Hosted.Addresses() {
		text := address.String()
		if address.Port() == usualPort {
			text = address.Addr().String()
		}
		m.addresses = append(m.addresses, text)
	}
}

func (m *match) controls(a *app) (c client.Controls) {
	if !a.aiming() {
		m.holdFire, m.zoom.held = true, false
		return c
	}
	in, keys := a.In, a.keys
	c.Forward, c.Side = keys.Walk(in)
	m.zoom.held = in.Holds(keys[input.Zoom]...)
	scale := m.zoom.aimScale(a.prefs.ZoomSensitivity)
	feel := input.Feel{Mouse: scale * a.prefs.Sensitivity, Stick: scale * a.prefs.StickSensitivity, Invert: a.prefs.Invert}
	c.Turn, c.Tilt = feel.Turn(in, min(a.seconds, 0.1))
	if a.prefs.AimAssist && (in.Touching || in.Pad && in.MovedX == 0) && m.inPlay() {
		assistAim(&c, &m.Frame.Frame, min(a.seconds, 0.1))
	}
	fire, jump := in.Holds(keys[input.Fire]...), in.Holds(keys[input.Jump]...)
	m.holdFire = m.holdFire && (fire || jump)
	c.Fire, c.Jump = fire && !m.holdFire, jump && !m.holdFire
	for w := range int(entities.AllWeapons) {
		if in.Presses(keys[input.Weapon1+input.Action(w)]...) {
			c.Select = w + 1
		}
	}
	if in.Presses(keys[input.NextWeapon]...) {
		c.Cycle++
	}
	if in.Presses(keys[input.PreviousWeapon]...) {
		c.Cycle--
	}
	return c
}

// show is the match with no page over it.
func (m *match) show(a *app) {
	switch {
	case !m.inPlay():
		m.showLoading(a)
	case m.lastFrag.frame != nil:
		m.lastFrag.show(a, m)
	case m.over() && a.Touch && m.podium.inView(a, m):
		a.Page("end", "")
		m.podium.draw(a, m)
	case m.over() && a.Touch:
		m.showTouchEnd(a)
	case m.over():
		m.showEnd(a, false)
	case a.In.Holds(a.keys[input.Scores]...) && !a.Touch:
		a.Page("play", "")
		m.board().Draw(&a.UI)
	default:
		a.Page("play", "")
		m.drawHUD(a, false)
	}
	if a.match != nil && m.seen != nil {
		m.takePartyKeys(a)
		m.openPages(a)
	}
}

func (m *match) openPages(a *app) {
	presses := func(action input.Action) bool { return m.inPlay() && a.In.Presses(a.keys[action]...) }
	switch {
	case a.In.Presses(input.Escape, input.PadStart):
		a.openMatchMenu()
	case m.over() && a.In.Presses(input.Enter):
		// Enter votes here.
	case presses(input.Chat):
		a.push(&chatPage{})
	case presses(input.TeamChat):
		a.push(&chatPage{team: m.Mode.HasTeams() || m.Me.Team == entities.Spectator})
	case presses(input.Scores) && a.Touch:
		a.Forget("scores")
		a.push(scoresPage{})
	case presses(input.NetPanel):
		a.push(networkPage{})
	}
}

func (m *match) board() hud.Board {
	return hud.Board{Frame: &m.Frame.Frame}
}

func (m *match) drawHUD(a *app, typing bool) {
	boards := m.Phase == entities.WarmUp && m.Watching.Active && !typing && !m.graphs && !a.Touch
	m.hud.Draw(&a.UI, &m.Frame.Frame, hud.View{Project: a.viewport.Projector(a.Screen), Key: a.key, Typing: typing, Graphs: m.graphs || boards, Clean: m.cleanView(), SaveFault: m.SaveFault})
	if boards {
		m.drawBoards(a)
	}
	if m.graphs && !typing && !a.Touch {
		m.drawPinned(a)
	}
	// A vote and the graphs' cards need the same corner.
	if m.invites() && !typing && !m.graphs && m.Party.Poll.Subject == "" {
		m.invite.drawCard(&a.UI, m.invitation(1))
	}
}

// invites reports whether a host is shown its address: during the warm-up, and for as long as nobody has found the match.
func (m *match) invites() bool {
	return m.Hosted != nil && !m.Solo && (m.Phase == entities.WarmUp || m.people() == 1)
}

func (m *match) people() (n int) {
	for _, row := range m.Rows {
		if !row.Bot {
			n++
		}
	}
	return n
}

// invitation gives the first few of a host's addresses.
func (m *match) invitation(most int) string {
	if len(m.addresses) == 0 {
		return "This machine is not on a network"
	}
	return "Friends can join at " + strings.Join(m.addresses[:min(most, len(m.addresses))], " or ")
}
