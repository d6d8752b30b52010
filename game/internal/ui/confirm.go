package ui

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
)

// confirmPage asks before something is done that cannot be undone.
type confirmPage struct {
	question, text, label string
	do                    func()
}

func (a *app) confirm(question, text, label string, do func()) {
	a.Forget("confirm")
	a.push(&confirmPage{question, text, label, do})
}

func (p *confirmPage) show(a *app) {
	a.Page("confirm", "Cancel")
	box := a.Panel("Are you sure?", 540, 226)
	footer := a.Footer(&box)
	a.Paragraph(&box, kit.Strong.Elided(), p.question)
	a.Paragraph(&box, kit.Text.Elided(), p.text)
	if a.Button(footer.CutLeft(130), "Cancel") || a.Back() {
		a.pop()
	} else if a.Danger(footer.CutRight(160), p.label) {
		a.pop()
		p.do()
	}
}

// discardMatch gives a command that ends the present match, and closes the menus. It asks first if scores would be lost.
func (m *match) discardMatch(a *app, question, label, line string) {
	do := func() {
		m.order(line)
		a.pages = nil
	}
	if m.Phase != entities.Playing {
		do()
		return
	}
	a.confirm(question, "The match that is being played ends with no result, and its scores are lost.", label, do)
}
