package server

import (
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/proto"
)

// fillWithBots keeps the number of bots at what was asked for and fits.
func (w *world) fillWithBots() {
	want := max(min(w.settings.Bots, w.settings.MaxPlayers-len(w.people)), 0)
	have := w.count() - len(w.people)
	for ; have > want; have-- {
		w.removeBot()
	}
	for ; have < want; have++ {
		w.addBot(w.freeBotName(), standing{})
	}
}

func (w *world) freeBotName() string {
	taken := w.names()
	for i := 0; ; i++ {
		if name := bot.Name(i); !taken[strings.ToLower(name)] {
			return name
		}
	}
}

func (w *world) addBot(name string, from standing) {
	w.botsMade++
	m := &member{Member: proto.Member{Hello: proto.Hello{Name: name, Colour: uint8(w.botsMade)}, Bot: true}, standing: from}
	w.add(m)
	w.seat(m)
}

// removeBot removes the newest bot, from the larger team if it has one, and
// reports whether there was any.
func (w *world) removeBot() bool {
	larger, _ := w.largerTeam()
	var chosen *member
	for _, m := range w.members {
		if m != nil && m.Bot && (chosen == nil || w.standingOf(m).Team == larger || w.standingOf(chosen).Team != larger) {
			chosen = m
		}
	}
	if chosen != nil {
		w.remove(chosen, "made room")
	}
	return chosen != nil
}

func (w *world) runBots() {
	read := false
	for _, m := range w.members {
		if m == nil || !m.Bot {
			continue
		}
		if m.brain == nil {
			if nav := w.navigation(); nav != nil {
				m.brain = bot.New(nav, w.settings.Skill, w.seed+uint64(w.match.Tick)<<10+uint64(m.Slot))
			} else {
				w.match.Run(w.match.Tick, m.Slot, entities.Command{}, nil)
				continue
			}
		}
		if !read {
			w.view.Read(w.match)
			read = true
		}
		w.view.Sit(w.match, m.Slot)
		w.match.Run(w.match.Tick, m.Slot, m.brain.Think(&w.view), nil)
	}
}
