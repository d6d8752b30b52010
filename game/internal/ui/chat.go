package ui

import (
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/console"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/net/wire"
)

// chatPage is a line being typed, over the match.
type chatPage struct {
	team bool
	text string
}

func (p *chatPage) show(a *app) {
	a.Page("chat", "")
	if a.Touch {
		p.showForTouch(a)
		return
	}
	m := a.match
	line := hud.ChatLine(&a.UI)
	if m.over() {
		line = m.showEnd(a, true)
	} else if m.inPlay() {
		m.drawHUD(a, true)
	}
	to, tint := "All", paint.Ember
	if p.team {
		to, tint = "Team", hud.TeamTint(m.Me.Team)
	}
	a.Fill(line, paint.Ink.Mix(paint.Slate, 0.5))
	tab := line.CutLeft(54)
	a.Fill(tab, tint)
	a.Text(tab, kit.Heading.In(paint.Ink).At(paint.Middle), to)
	sent := a.Prompt(line.Inset(8, 0), kit.Field{Label: "chat", Empty: "Enter sends; /help lists commands", Limit: proto.MaxChat}, &p.text)
	if sent || a.Back() {
		a.pop()
	}
	if sent {
		p.send(a)
	}
}

// showForTouch has the line at the top, because the keyboard covers the rest.
func (p *chatPage) showForTouch(a *app) {
	m, box := a.match, a.Screen
	a.Fill(box, paint.Ink.Fade(0.8))
	box = box.Inset(8, 6)
	line := a.Row(&box)
	var buttons paint.Rect
	if a.Narrow() {
		buttons = a.Row(&box)
	} else {
		buttons = line.CutRight(290)
	}
	a.Fill(line, paint.Slate)
	sent := a.Prompt(line.Inset(8, 0), kit.Field{Label: "chat", Empty: "Tap here to type", Limit: proto.MaxChat}, &p.text)
	to := "To all"
	if p.team {
		to = "To team"
	}
	if m.Mode.HasTeams() && a.Button(buttons.Column(0, 3, 0), to) {
		p.team = !p.team
	}
	cancelled := a.Button(buttons.Column(1, 3, 0), "Cancel") || a.Back()
	sent = a.Primary(buttons.Column(2, 3, 0), "Send") || sent
	hud.Messages(&a.UI, box.CutTop(min(box.H, 120)), m.Messages, true)
	if sent || cancelled {
		a.pop()
	}
	if sent {
		p.send(a)
	}
}

func (p *chatPage) send(a *app) {
	text := wire.Clean(p.text, proto.MaxChat)
	switch verb, rest, _ := strings.Cut(text, " "); strings.ToLower(verb) {
	case "":
		return
	case "/login", "/admin", "/rcon":
		// What follows may be the password, and is not sent.
		openLogin(a)
		return
	case "/name":
		if name := wire.Clean(rest, proto.MaxName); name != "" {
			a.prefs.Name = name
			a.opts.Play.Player = ""
			a.match.party.name = name
		}
	}
	if line, ok := adminCommand(text); ok && a.match.Hosted == nil && a.match.console() != nil {
		a.match.order(line)
		return
	}
	a.match.link.Say(text, p.team)
}

// adminCommand picks out what the host could type too. The chat has a /help and a /handicap of its own.
func adminCommand(text string) (line string, ok bool) {
	line, ok = strings.CutPrefix(text, "/")
	verb, rest := words.CutFirst(line)
	own := verb == "help" || verb == "?" || verb == "handicap" && !strings.Contains(rest, " ")
	return line, ok && !own && console.Knows(line)
}
