package ui

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/play/conf"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/net/discover"
)

const (
	// refreshEvery is the seconds between requests for the selected match's details,
	// and between attempts to start discovery after a failure.
	refreshEvery = 2
	// addressLimit is the longest host name with a port.
	addressLimit = 259
)

// serverList is a discover.Browser.
type serverList interface {
	Servers() []discover.Server
	Hint() string
	Close() error
}

// browserPage lists the matches on the LAN.
type browserPage struct {
	list kit.List
	// listed is set while there are servers. The first to appear takes the focus.
	listed bool
	// selected stays the same server while others come and go.
	selected netip.AddrPort
	// details is the selected server's latest status, and asking the request in flight.
	details, asking *job[discover.Status]
	askAt           float64
}

func (a *app) openBrowser() {
	a.Forget("browser")
	a.push(new(browserPage))
}

func (p *browserPage) show(a *app) {
	servers := a.lan.servers(a.Now)
	if len(servers) > 0 && !p.listed && !a.Typing() {
		a.Forget("browser")
	}
	p.listed = len(servers) > 0
	a.Page("browser", "list")
	box := a.Panel("Join a match", 920, 500)
	footer := a.Footer(&box)
	if len(servers) == 0 {
		p.showEmpty(a, box)
	} else {
		p.showList(a, box, servers)
	}

	back := a.Button(footer.CutLeft(130), "Back") || a.Back()
	dial := footer.CutRight(540)
	button := dial.CutRight(130)
	dial.CutRight(kit.Gap)
	entered := a.Edit(dial.Inset(0, 2), kit.Field{Label: "Or by address", Empty: "such as 192.168.1.20", Limit: addressLimit}, &a.prefs.LastAddress)
	if a.Button(button, "Connect") || entered {
		if address := strings.TrimSpace(a.prefs.LastAddress); address != "" {
			a.watchOnly = false
			a.join(address, "")
		} else {
			a.Focus("Or by address")
		}
	}
	if back {
		a.pop()
	}
}

func (p *browserPage) showEmpty(a *app, box paint.Rect) {
	a.Fill(box, paint.Slate.Fade(0.25))
	box = box.Inset(130, 70)
	for i := range 3 {
		glow := 0.25
		if int(3*a.Now)%3 == i {
			glow = 1
		}
		a.Slab(paint.Pt(box.Centre().X+float64(i-1)*18, box.Y+14).Around(10, 26), paint.Aqua.Fade(glow))
	}
	box.CutTop(40)
	a.Text(box.CutTop(40), kit.Title.Sized(20).At(paint.Middle), "Looking for matches")
	var hint string
	if a.lan.source != nil {
		hint = a.lan.source.Hint()
	} else if a.lan.trouble != nil {
		hint = sentence(a.lan.trouble) + " You can still join by the address on the host's screen."
	}
	a.Paragraph(&box, kit.Text.In(paint.Mist).At(paint.Middle).Elided(), hint)
}

func (p *browserPage) showList(a *app, box paint.Rect, servers []discover.Server) {
	side := box.CutRight(250)
	box.CutRight(14)
	cells := func(row paint.Rect, style paint.Style, pingTint paint.Colour, arena, mode, players, ping string) paint.Rect {
		a.Text(row.CutRight(62), style.In(pingTint).At(paint.End).Elided(), ping)
		a.Text(row.CutRight(72), style.At(paint.End).Elided(), players)
		a.Text(row.CutRight(50), style.Elided(), mode)
		a.Text(row.CutRight(116).Inset(8, 0), style.Elided(), arena)
		return row
	}
	header := box.CutTop(22).Inset(12, 0)
	header.CutRight(a.ScrollRoom(box, len(servers)))
	a.Text(cells(header, kit.Note, paint.Mist, "Arena", "Mode", "Players", "Ping"), kit.Note, "Match")

	if i := slices.IndexFunc(servers, func(s discover.Server) bool { return s.Addr == p.selected }); i >= 0 {
		p.list.Selected = i
	}
	join := a.Rows("list", box, &p.list, len(servers), func(i int, row paint.Rect) {
		s, tint, ping := servers[i], paint.White, ""
		if !s.Compatible || s.Players >= s.MaxPlayers {
			tint = paint.Mist.Fade(0.7)
		}
		if s.Ping > 0 {
			ping = hud.Millis(s.Ping)
		}
		players := fmt.Sprintf("%d/%d", s.Players, s.MaxPlayers)
		row = cells(row, kit.Text.Sized(14).In(tint), hud.PingTint(s.Ping), arenaLabel(s.Map), strings.ToUpper(s.Mode), players, ping)
		if s.Locked {
			a.Icon(paint.Lock, row.CutLeft(20).Centre().Plus(-4, 0), 13, paint.Ember)
		}
		a.Text(row, kit.Strong.In(tint).Elided(), s.Name)
	})
	s := servers[p.list.Selected]
	p.follow(a, s)
	button := a.Footer(&side)
	p.showDetails(a, side, s)
	if !s.Compatible {
		return
	}
	if a.Primary(button.Column(1, 2, 0), "Join") || join {
		a.joinListed(s, false)
	} else if a.Button(button.Column(0, 2, 0), "Watch") {
		a.joinListed(s, true)
	}
}

// follow keeps the details of the selected server fresh, with one request in flight at a time.
func (p *browserPage) follow(a *app, s discover.Server) {
	if s.Addr != p.selected {
		p.selected = s.Addr
		p.details = nil
		p.asking = nil
		p.askAt = a.Now + 0.1
	}
	if p.asking.finished() {
		p.details = p.asking
		p.asking = nil
		p.askAt = a.Now + refreshEvery
	}
	if p.asking == nil && a.Now >= p.askAt && s.StatusPort != 0 {
		p.asking = startJob(func() (discover.Status, error) { return discover.FetchStatus(context.Background(), s.StatusAddr()) })
	}
}

func (p *browserPage) showDetails(a *app, box paint.Rect, s discover.Server) {
	a.Text(box.CutTop(24), kit.Strong.Sized(17).Elided(), s.Name)
	a.Text(box.CutTop(19), kit.Note.Elided(), s.Addr.String())
	if !s.Compatible {
		box.CutTop(10)
		why := "It runs an older release."
		if ours := a.opts.Play.ProtocolVersion; s.Version != ours {
			why = fmt.Sprintf("It runs protocol version %d, and this game version %d.", s.Version, ours)
		}
		a.Paragraph(&box, kit.Text.In(paint.Red), why+" Use the same release on both.")
		return
	}
	if mode, err := words.ParseMode(s.Mode); err == nil {
		a.Text(box.CutTop(19), kit.Note.Elided(), mode.Title()+", "+count(s.Bots, "bot"))
	}
	box.CutTop(6)
	a.Section(&box, "Playing now")
	status, ok := p.details.success()
	switch {
	case ok && len(status.Players) == 0:
		a.Text(box.CutTop(20), kit.Note, "Nobody yet.")
	case !ok && (p.details != nil || s.StatusPort == 0):
		a.Paragraph(&box, kit.Note, "It gives no details. You can still join.")
	}
	const rowHeight = 19
	for i, player := range status.Players {
		row := box.CutTop(rowHeight)
		if left := len(status.Players) - i; box.H < rowHeight && left > 1 {
			a.Text(row, kit.Note, fmt.Sprintf("and %d more", left))
			return
		}
		ping := "bot"
		if !player.Bot {
			ping = fmt.Sprintf("%.0f ms", player.PingMillis)
		}
		style := kit.Text.Sized(13.5).Elided()
		a.Text(row.CutRight(54), style.In(paint.Mist).At(paint.End), ping)
		a.Text(row.CutRight(36), style.At(paint.End), strconv.Itoa(player.Score))
		a.Text(row, style, cmp.Or(player.Name, "(name hidden)"))
	}
}

func (a *app) join(address, password string) {
	// A player who crashes must come back under the same name to get their score.
	a.saver.save()
	opts := a.playOptions()
	opts.Password = password
	opts.Spectate = opts.Spectate || a.watchOnly
	a.begin(play.Join(opts, address), address)
	a.match.password = password
}

// passwordPage asks for a locked match's password.
type passwordPage struct{ address, why, password string }

func (a *app) askPassword(address, why string) {
	a.Forget("password")
	a.push(&passwordPage{address: address, why: why})
}

func (p *passwordPage) show(a *app) {
	a.Page("password", "Password")
	box := a.Panel("Locked match", 540, 226)
	footer := a.Footer(&box)
	box.H = min(box.H, 100)
	field := box.CutBottom(a.AtLeastAFinger(kit.RowHeight))
	a.Paragraph(&box, kit.Text.Elided(), p.why)
	entered := a.Secret(field, kit.Field{Label: "Password", Empty: "Ask the host", Limit: conf.MaxPassword}, &p.password)
	back := a.Button(footer.CutLeft(130), "Back") || a.Back()
	if a.Primary(footer.CutRight(160), "Join") || entered {
		a.pop()
		a.join(p.address, p.password)
	} else if back {
		a.pop()
	}
}
