package ui

import (
	"slices"
	"strconv"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/game/internal/sim"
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
	// target is the slot of the player to kick.
	target int
}

func openVote(a *app) {
	a.Forget("vote")
	a.push(&votePage{arena: a.match.ArenaName, mode: a.match.Mode, target: sim.Nobody})
}

func (m *match) motions() []motion {
	motions := []motion{{"Change the match", "map"}, {"Restart the match", "restart"}, {"Go on to the next match", "next"}}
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
	if len(m.Rows) > 1 {
		motions = append(motions, motion{"Kick a player", "kick"})
	}
	return motions
}

func (p *votePage) show(a *app) {
	a.Page("vote", "Vote to")
	m := a.match
	box := a.Panel("Call a vote", 560, 300)
	footer := a.Footer(&box)
	motions := m.motions()
	if !slices.Contains(motions, p.motion) {
		p.motion = motions[0]
	}
	kit.Choose(&a.UI, a.Row(&box), "Vote to", &p.motion, motions, func(m motion) string { return m.title })
	request := p.motion.verb
	switch request {
	case "map":
		request = p.chooseMatch(a, &box)
	case "kick":
		request = p.chooseTarget(a, &box)
	}
	a.Paragraph(&box, kit.Note.At(paint.Middle), "It passes if more than half of the players say yes within 30 seconds.")
	back := a.Button(footer.CutLeft(130), "Back") || a.Back()
	if a.Primary(footer.CutRight(190), "Call the vote") {
		m.link.Say("/vote "+request, false)
		a.pages = nil
	} else if back {
		a.pop()
	}
}

func (p *votePage) chooseMatch(a *app, box *paint.Rect) (request string) {
	playing, arenas := a.match.ArenaName, a.match.Party.Arenas
	if !slices.Contains(arenas, playing) {
		arenas = append([]string{playing}, arenas...)
	}
	kit.Choose(&a.UI, a.Row(box), "Arena", &p.arena, arenas, arenaLabel)
	kit.Choose(&a.UI, a.Row(box), "Mode", &p.mode, words.Modes, entities.Mode.Title)
	if p.arena == playing {
		return "mode " + p.mode.String()
	}
	return "map " + p.arena + " " + p.mode.String()
}

func (p *votePage) chooseTarget(a *app, box *paint.Rect) (request string) {
	m := a.match
	var slots []int
	for _, row := range m.Rows {
		if !row.Me {
			slots = append(slots, row.Slot)
		}
	}
	slices.Sort(slots)
	if !slices.Contains(slots, p.target) {
		p.target = slots[0]
	}
	kit.Choose(&a.UI, a.Row(box), "Player", &p.target, slots, func(slot int) string {
		return m.Rows[slices.IndexFunc(m.Rows, func(r client.Row) bool { return r.Slot == slot })].Name
	})
	return "kick #" + strconv.Itoa(p.target)
}
