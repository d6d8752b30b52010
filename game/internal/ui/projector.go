package ui

import (
	"fmt"
	"net/netip"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/sim/tournament"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/net/discover"
)

// cleanView reports whether the screen is a projector's, which shows no hints, chat or buttons.
func (m *match) cleanView() bool { return m.party.clean && m.Me.Team == entities.Spectator }

// onlyWatches reports whether the viewer has come to watch, and neither queues nor is idle.
func (m *match) onlyWatches() bool { return !hud.MayVote(&m.Frame.Frame) && !m.Party.Idle }

func (m *match) bracket() hud.Bracket {
	return hud.Bracket{Bracket: &m.Party.Bracket, Me: m.Party.MyID}
}

// inTournament is true up to the end of the match that decides it.
func (m *match) inTournament() bool {
	return m.Party.Bracket.Running() || m.Party.Bracket.Current != tournament.None && m.Party.Bracket.Format != tournament.Off
}

// showsBoards reports whether the end screen has showStandingBoards in place of the match's figures.
func (m *match) showsBoards() bool {
	return m.inTournament() || m.onlyWatches() && m.Party.Result != nil
}

// showStandingBoards fills box with the tournament or else the match's podium, and with the standings.
// A spectator's screen may be the room's, so it also shows how to join.
func (m *match) showStandingBoards(a *app, box paint.Rect) {
	const sideWidth, codeHeight = 280, 104
	var side paint.Rect
	if m.onlyWatches() {
		side = box.CutRight(sideWidth)
		box.CutRight(20)
	}
	var code paint.Rect
	if m.inTournament() {
		if m.onlyWatches() && m.invite.url != "" {
			code = side.CutBottom(codeHeight)
			side.CutBottom(6)
		}
		m.bracket().Draw(&a.UI, box)
	} else {
		top, view := box.CutTop(codeHeight), a.resultsView()
		box.CutTop(8)
		if m.invite.url != "" {
			code = top.CutRight(250)
			top.CutRight(14)
		}
		view.Podium(&a.UI, top, m.Party.Result)
		view.Table(&a.UI, box, m.Party.Result)
	}
	if side.W > 0 {
		m.showStandings(a, side)
	}
	if code.W > 0 {
		m.invite.drawBeside(&a.UI, code)
	}
}

func (m *match) showStandings(a *app, box paint.Rect) {
	a.resultsView().Standings(&a.UI, box, "The evening", m.party.totals.of(m.Party.Evening), m.Party.Evening.Ranking())
}

// drawBoards shows those who watch a warm-up who is next and how the evening stands, at the side of the arena.
func (m *match) drawBoards(a *app) {
	standings := m.party.totals.of(m.Party.Evening)
	if m.onlyWatches() && m.Hosted == nil && m.invite.url != "" && m.Party.Poll.Subject == "" {
		m.invite.drawCard(&a.UI, "Join "+m.ServerName)
	}
	if !m.inTournament() && len(standings) == 0 {
		return
	}
	box := paint.Box(a.Screen.W-280, 64, 268, 330)
	if !m.inTournament() {
		box.H = min(box.H, 90+24*float64(len(standings)))
	}
	a.Plate(box, 10, paint.Ink.Fade(0.9))
	box = box.Inset(12, 8)
	if m.inTournament() {
		m.bracket().Draw(&a.UI, box)
	} else {
		m.showStandings(a, box)
	}
}

// serverPage is the address of the match's page as others in the room reach it, if it has one.
func (m *match) serverPage() (urls []string) {
	addr := m.Server.Addr().Unmap()
	if addr.IsLoopback() {
		// This screen is on the server's own machine.
		if local := discover.LocalAddrs(); len(local) > 0 {
			addr = local[0]
		}
	}
	if m.Party.PagePort == 0 || !addr.IsValid() || addr.IsLoopback() {
		return nil
	}
	return []string{fmt.Sprintf("http://%v/", netip.AddrPortFrom(addr, m.Party.PagePort))}
}

// drawBeside fills the height of box with the code, and has the address beside it.
func (v *invite) drawBeside(u *kit.UI, box paint.Rect) {
	v.drawCode(u, box.CutLeft(box.H))
	box.CutLeft(10)
	box.CutTop(box.H/2 - 30)
	u.Text(box.CutTop(22), kit.Heading, "Join in")
	u.Paragraph(&box, kit.Strong.Sized(13.5).In(paint.Aqua).Elided(), v.address())
}
