package ui

import (
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
)

// welcomePage asks for a name at the first start.
type welcomePage struct{}

func (welcomePage) show(a *app) {
	a.Page("welcome", "Name")
	box := a.Panel("Welcome to Lanfall", 520, 246)
	footer := a.Footer(&box)
	a.Paragraph(&box, kit.Text, "What should the other players call you?")
	box.CutTop(2 * kit.Gap)
	entered := a.identity(a.Row(&box), a.Row(&box))
	if a.Primary(footer.CutRight(160), "Continue") || entered || a.Back() {
		a.prefs.Name, a.prefs.AskName = proto.CleanName(a.prefs.Name), false
		a.pop()
		if a.opts.Start == Join {
			a.saver.save()
			a.startAsCommanded()
		}
	}
	a.Text(footer, kit.Note, "You can change both later.")
}
