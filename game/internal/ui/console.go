package ui

import (
	"math"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/play/conf"
	"github.com/lanfall-game/lanfall/game/internal/server/console"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// loginPage asks for the admin password of the match's server.
type loginPage struct {
	password string
	trying   *job[play.Console]
}

func openLogin(a *app) {
	a.Forget("login")
	a.push(new(loginPage))
}

func (p *loginPage) show(a *app) {
	a.Page("login", "Password")
	m := a.match
	if run, ok := p.trying.success(); ok {
		m.party.remote, m.party.remoteAt = run, m.Server
		a.pop()
		m.party.console.open(a)()
		return
	}
	box := a.Panel("Admin login", 580, 236)
	footer := a.Footer(&box)
	box.H = min(box.H, 120)
	field, busy := box.CutBottom(a.AtLeastAFinger(kit.RowHeight)), p.trying != nil && !p.trying.finished()
	switch {
	case busy:
		a.Paragraph(&box, kit.Text, "Asking the server…")
	case p.trying != nil:
		a.Paragraph(&box, kit.Text.In(paint.Red).Elided(), sentence(p.trying.err))
	default:
		a.Paragraph(&box, kit.Text, "Give the server's ADMIN_PASSWORD to pause, kick, change the match and more. It is not saved.")
	}
	entered := a.Secret(field, kit.Field{Label: "Password", Limit: conf.MaxPassword}, &p.password)
	back := a.Button(footer.CutLeft(130), "Back") || a.Back()
	if (a.Primary(footer.CutRight(160), "Log in") || entered) && !busy {
		opts, link := a.playOptions(), m.link
		opts.AdminPassword, p.password = p.password, ""
		p.trying = startJob(func() (play.Console, error) { return link.Login(opts) })
	} else if back {
		a.pop()
	}
}

// maxConsoleLines bounds what the console remembers.
const maxConsoleLines = 2000

// consolePage runs the server's commands, for a host or an administrator.
type consolePage struct {
	text, previous string
	lines          []consoleLine
	// back is how many lines the view has been scrolled up.
	back    int
	running *job[console.Reply]
}

type consoleLine struct {
	text string
	tint paint.Colour
}

// open returns a function that shows the page, with what was last on it.
func (p *consolePage) open(a *app) func() {
	return func() {
		if p.lines == nil {
			p.print(paint.Mist, "Type help for the commands.")
		}
		a.push(p)
	}
}

func (p *consolePage) print(tint paint.Colour, text string) {
	for line := range strings.Lines(text) {
		p.lines = append(p.lines, consoleLine{strings.TrimRight(line, "\n"), tint})
	}
	p.lines, p.back = p.lines[max(len(p.lines)-maxConsoleLines, 0):], 0
}

func (p *consolePage) show(a *app) {
	a.Page("console", "")
	run := a.match.console()
	if run == nil {
		a.pop()
		return
	}
	if p.running.finished() {
		if p.running.err != nil {
			p.print(paint.Red.Mix(paint.White, 0.3), sentence(p.running.err))
		} else {
			p.print(paint.White, p.running.value.Text)
		}
		p.running = nil
	}
	box := a.Panel("Console", 920, 524)
	var prompt paint.Rect
	closed := false
	if a.Touch {
		prompt = a.Row(&box)
		closed = a.Button(prompt.CutRight(90), "Close")
	} else {
		a.Text(paint.Box(box.X+box.W/2, box.Y-44, box.W/2, 36), kit.Note.At(paint.End), "Wheel scrolls, Up repeats, Esc closes")
		prompt = box.CutBottom(kit.RowHeight)
		box.CutBottom(kit.Gap)
	}
	p.drawLines(a, box)
	a.Fill(prompt, paint.Slate.Fade(0.6))
	if a.In.Presses(input.Up) {
		p.text = p.previous
	}
	entered := a.Prompt(prompt.Inset(10, 0), kit.Field{Label: "command", Empty: "A command", Limit: 400}, &p.text)
	if line := strings.TrimSpace(p.text); entered && line != "" && p.running == nil {
		p.print(paint.Aqua, "> "+line)
		p.text, p.previous = "", line
		p.running = startJob(func() (console.Reply, error) { return run(strings.TrimPrefix(line, "/")) })
	}
	if closed || a.Back() {
		a.pop()
	}
}

// tableCell matches one cell of a table, whose columns are at least two spaces apart.
var tableCell = regexp.MustCompile(`\S+( \S+)*`)

// drawLines lines tables up by counting characters, since the font's are not of one width.
func (p *consolePage) drawLines(a *app, box paint.Rect) {
	const lineHeight, characterWidth = 13.9, 8
	style := kit.Text.Sized(12)
	fit := int(box.H / lineHeight)
	p.back = max(min(p.back-int(math.Round(a.ScrollTravel(a.Screen, 3*lineHeight)/lineHeight)), len(p.lines)-fit), 0)
	var shown []consoleLine
	for _, line := range p.lines[max(len(p.lines)-p.back-fit, 0) : len(p.lines)-p.back] {
		if strings.Contains(line.text, "  ") {
			shown = append(shown, line)
			continue
		}
		for _, text := range a.Wrap(style, line.text, box.W) {
			shown = append(shown, consoleLine{text, line.tint})
		}
	}
	for _, line := range shown[max(len(shown)-fit, 0):] {
		row := box.CutTop(lineHeight)
		cells := tableCell.FindAllStringIndex(line.text, -1)
		for i := len(cells) - 1; i >= 0; i-- {
			if x := characterWidth * float64(utf8.RuneCountInString(line.text[:cells[i][0]])); x < row.W-characterWidth {
				a.Text(row.CutRight(row.W-x), style.In(line.tint).Elided(), line.text[cells[i][0]:cells[i][1]])
			}
		}
	}
}
