package ui

import (
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// A motion is something to vote on: how the page names it, and its word after /vote.
type motion struct{ title, verb string }

// votePage calls a vote.
type votePage struct {
	motion motion
	arena  string
	mode   entities.Mode
	// asked is the arena whose card was asked for, at askedAt.
	asked   string
	askedAt float64
	// target is who to kick. It stays the same person while others come and go.
	target candidate
}

type candidate struct {
	key  uint64
	name string
}

func openVote(a *app) {
	a.Forget("vote")
	a.push(&votePage{arena: a.match.ArenaName, mode: a.match.Mode})
}

func (m *match) motions() []motion {
	kick := motion{"Kick a player", "kick"}
	motions := []motion{{"Pause the match", "pause"}}
	switch m.Party.Pause {
	case proto.PausedByHost:
		return []motion{kick}
	case proto.PausedByVote:
		motions = []motion{{"Resume the match", "resume"}}
	}
	if m.Party.Bracket.Running() {
		return append(motions, kick)
	}
	motions = slices.Concat([]motion{{"Change the match", "map"}}, motions, []motion{{"Restart the match", "restart"}, {"Go on to the next match", "next"}})
	if m.Phase == entities.WarmUp {
		motions = append(motions, motion{"Start without waiting", "start"})
	}
	if m.Mode.HasTeams() {
		motions = append(motions, motion{"Shuffle the teams", "shuffle"})
	}
	if m.Instagib {
		motions = append(motions, motion{"Turn instagib off", "instagib off"})
	} else {
		motions = append(motions, motion{"Turn instagib on", "instagib on"})
	}
	return append(motions, kick)
}

func (p *votePage) show(a *app) {
	a.Page("vote", "Vote to")
	m := a.match
	box := a.Panel("Call a vote", 560, 390)
	footer := a.Footer(&box)
	motions := m.motions()
	if !slices.Contains(motions, p.motion) {
		p.motion = motions[0]
	}
	var request string
	a.Scroll(box, func(box *paint.Rect) {
		kit.Choose(&a.UI, a.Row(box), "Vote to", &p.motion, motions, func(m motion) string { return m.title })
		switch request = p.motion.verb; request {
		case "map":
			request = p.chooseMatch(a, box)
		case "kick":
			request = p.chooseTarget(a, box)
		}
		a.Paragraph(box, kit.Note.At(paint.Middle), "It passes if more than half of the players say yes within 30 seconds.")
	})
	back := a.Button(footer.CutLeft(130), "Back") || a.Back()
	if request == "" {
		a.Unavailable(footer.CutRight(190), "Call the vote")
	} else if a.Primary(footer.CutRight(190), "Call the vote") {
		m.link.Say("/vote "+request, false)
		a.pages = nil
		return
	}
	if back {
		a.pop()
	}
}

// chooseMatch offers only the modes that the arena can carry, and so nothing until its card has come.
func (p *votePage) chooseMatch(a *app, box *paint.Rect) (request string) {
	m := a.match
	arenas := m.Party.Arenas
	if !slices.Contains(arenas, m.ArenaName) {
		arenas = append([]string{m.ArenaName}, arenas...)
	}
	kit.Choose(&a.UI, a.Row(box), "Arena", &p.arena, arenas, arenaLabel)
	card := m.Party.Cards[p.arena]
	// The server answers only so many a second, so a request may have to be made again.
	if card == nil && (p.asked != p.arena || a.Now-p.askedAt > 1) {
		p.asked, p.askedAt = p.arena, a.Now
		m.link.AskCard(p.arena)
	}
	modes := []entities.Mode{p.mode}
	if card != nil && len(modesOf(card)) > 0 {
		modes = modesOf(card)
	}
	if !slices.Contains(modes, p.mode) {
		p.mode = modes[0]
	}
	kit.Choose(&a.UI, a.Row(box), "Mode", &p.mode, modes, entities.Mode.Title)
	picture := box.CutTop(100).Inset(0, 4)
	switch {
	case card == nil:
		a.Text(picture, kit.Note.At(paint.Middle), "Asking the server…")
		return ""
	case !card.Carries(p.mode):
		a.Text(picture, kit.Note.At(paint.Middle), "The server cannot open that arena.")
		return ""
	}
	hud.ArenaCard(&a.UI, picture, card, card.Suits())
	if p.arena == m.ArenaName {
		return "mode " + p.mode.String()
	}
	return "map " + p.arena + " " + p.mode.String()
}

func (p *votePage) chooseTarget(a *app, box *paint.Rect) (request string) {
	var candidates []candidate
	for _, row := range slices.SortedFunc(slices.Values(a.match.Rows), func(x, y client.Row) int { return x.Slot - y.Slot }) {
		if !row.Me && !row.Host {
			candidates = append(candidates, candidate{row.Key, row.Name})
		}
	}
	if len(candidates) == 0 {
		a.Text(a.Row(box), kit.Text.At(paint.Middle), "There is nobody to kick.")
		return ""
	}
	if p.target == (candidate{}) {
		p.target = candidates[0]
	}
	kit.Choose(&a.UI, a.Row(box), "Player", &p.target, candidates, func(c candidate) string { return c.name })
	return "kick " + proto.Who(p.target.key)
}
