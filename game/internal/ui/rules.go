package ui

import (
	"strconv"
	"strings"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// mostBots is as many as the menus offer. The config and the flags allow more.
const mostBots = 31

// botRows edits the number of bots and their skill.
func botRows(a *app, row func() paint.Rect, s *server.Settings) {
	if s.Fill > 0 {
		kit.Slide(&a.UI, row(), "Fill up to", strconv.Itoa(s.Fill), &s.Fill, kit.Range{Min: 1, Max: mostBots + 1, Step: 1})
		a.Explain("Bots keep the match at this many players.")
	} else {
		kit.Slide(&a.UI, row(), "Bots", strconv.Itoa(s.Bots), &s.Bots, kit.Range{Max: mostBots, Step: 1})
		a.Explain("Bots give up their places when the match is full.")
	}
	kit.Choose(&a.UI, row(), "Bot skill", &s.Skill, words.Skills, func(s bot.Skill) string { return hud.Capitalised(s.String()) })
	a.Explain("If you are new to arena shooters, start with Easy.")
}

// fillRow chooses between a number of bots and a number of players. people is how many play now.
func fillRow(a *app, row paint.Rect, s *server.Settings, people int) {
	fills := s.Fill > 0
	flipped := a.Toggle(row, "Bots give way to people", &fills)
	a.Explain("One bot leaves for each person who joins, and returns when they go.")
	if flipped && fills {
		s.Fill = s.Bots + people
	} else if flipped {
		s.Bots, s.Fill = max(s.Fill-people, 0), 0
	}
}

// ruleRows edits the mutator and a mode's limits.
func ruleRows(a *app, row func() paint.Rect, s *server.Settings, mode entities.Mode) {
	a.Toggle(row(), "Instagib", &s.Instagib)
	a.Explain("Everybody has only the Lance, which kills with one shot.")
	unit := strings.TrimSuffix(sim.Modes[mode].Unit, "s")
	kit.Choose(&a.UI, row(), "Score limit", s.ScoreLimit(mode), sim.Modes[mode].Limits, func(n int) string { return limitLabel(n, unit) })
	const minute = time.Minute
	times := []time.Duration{0, minute, 2 * minute, 5 * minute, 10 * minute, 15 * minute, 20 * minute, 30 * minute}
	kit.Choose(&a.UI, row(), "Time limit", &s.TimeLimit, times, func(d time.Duration) string {
		if d%minute != 0 {
			return d.String()
		}
		return limitLabel(int(d/minute), "minute")
	})
}

func readyUpRow(a *app, row paint.Rect, on *bool) {
	a.Toggle(row, "Wait until all are ready", on)
	a.Explain("The warm-up and the end screen last until everybody is ready.")
}

func limitLabel(n int, unit string) string {
	if n == 0 {
		return "None"
	}
	return count(n, unit)
}
