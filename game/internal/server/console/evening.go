package console

import (
	"errors"
	"strconv"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/game/internal/sim/tournament"
)

func (c call) tournament(text string) (Reply, error) {
	verb, rest := words.CutFirst(text)
	if verb == "" {
		return c.show(c.Tournament.Describe)
	}
	number, who := words.CutFirst(rest)
	duel, notANumber := strconv.Atoi(strings.TrimPrefix(number, "#"))
	if notANumber == nil && (verb == "winner" && who != "" || verb == "replay" && who == "") {
		return c.announce(func() (string, error) { return c.Tournament.Correct(duel, who) })
	}
	format, err := words.ParseChoice("format", text, []tournament.Format{tournament.Knockout, tournament.League, tournament.Off})
	if err != nil {
		return Reply{}, errors.New("after tournament write knockout, league, off, winner DUEL WHO or replay DUEL; tournament alone numbers the duels")
	}
	return c.announce(func() (string, error) { return c.Tournament.Begin(format) })
}

func (c call) standings(string) (Reply, error) { return c.show(c.Evening.Standings) }

func (c call) strike(text string) (Reply, error)   { return c.setStruck(text, true) }
func (c call) unstrike(text string) (Reply, error) { return c.setStruck(text, false) }

func (c call) setStruck(text string, struck bool) (Reply, error) {
	first, rest := words.CutFirst(text)
	number, err := strconv.Atoi(rest)
	if first == "match" && (err == nil && number > 0 || strings.EqualFold(rest, "last")) {
		return c.announce(func() (string, error) { return c.Evening.StrikeMatch(number, struck) })
	}
	return c.announce(func() (string, error) { return c.Evening.StrikePlayer(text, struck) })
}

func (c call) evening(word string) (Reply, error) {
	switch strings.ToLower(word) {
	case "":
		return c.show(c.Evening.ListMatches)
	case "new":
		return c.announce(c.Evening.New)
	case "end":
		return logged(c.answer(c.Evening.End))
	case "resume":
		return c.announce(c.Evening.Resume)
	}
	return Reply{}, errors.New("after evening write nothing, new, end or resume")
}
