package console

import (
	"errors"
	"strings"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// longestSanction bounds a ban or a mute that has an end.
const longestSanction = 365 * 24 * time.Hour

func (c call) teams(rest string) (Reply, error) {
	switch verb, _ := words.CutFirst(rest); verb {
	case "move", "shuffle", "lock", "unlock":
		return c.Execute(rest, c.origin)
	case "":
		return c.show(c.Teams.List)
	}
	return Reply{}, errors.New("after teams write nothing, move WHO TEAM, shuffle, lock or unlock")
}

func (c call) move(text string) (Reply, error) {
	who, word := words.CutLast(text)
	if who == "" {
		return Reply{}, errors.New("write who and where, as in: move Ada blue")
	}
	team, err := words.ParseTeam(word)
	if err != nil {
		return Reply{}, err
	}
	return c.announce(func() (string, error) { return c.Teams.Move(who, team) })
}

func (c call) shuffle(string) (Reply, error) { return c.announce(c.Teams.Shuffle) }

func (c call) lock(string) (Reply, error) {
	return c.announce(func() (string, error) { return c.Teams.SetLocked(true) })
}

func (c call) unlock(string) (Reply, error) {
	return c.announce(func() (string, error) { return c.Teams.SetLocked(false) })
}

func (c call) queue(text string) (Reply, error) {
	if text == "" {
		return c.answer(c.Teams.Queue)
	}
	who, word := words.CutLast(text)
	place, err := words.ParseCount(word, sim.MaxSeats)
	if err != nil || who == "" || place == 0 {
		return Reply{}, errors.New("write who and their place, where 1 is next, as in: queue Ada 1")
	}
	return c.announce(func() (string, error) { return c.Teams.MoveInQueue(who, place) })
}

func (c call) handicap(text string) (Reply, error) {
	who, word := words.CutLast(text)
	if who == "" {
		return Reply{}, errors.New("write who and how many percent, as in: handicap Ada 25")
	}
	percent, err := ParseHandicap(word)
	if err != nil {
		return Reply{}, err
	}
	return c.announce(func() (string, error) { return c.Teams.SetHandicap(who, percent) })
}

// ParseHandicap reads a percentage, or off.
func ParseHandicap(word string) (int, error) {
	if strings.EqualFold(word, "off") {
		return 0, nil
	}
	return words.ParseCount(strings.TrimSuffix(word, "%"), sim.MaxHandicap)
}

func (c call) veto(string) (Reply, error) { return c.announce(c.Polls.Veto) }

func (c call) kick(who string) (Reply, error) {
	return c.answer(func() (string, error) { return c.Sanctions.Kick(who) })
}

func (c call) ban(text string) (Reply, error) {
	who, length, err := c.cutDuration(text)
	if err != nil {
		return Reply{}, err
	}
	return replyWith(c.Sanctions.Ban(who, length))
}

func (c call) bans(string) (Reply, error) { return c.show(c.Sanctions.ListBans) }

func (c call) unban(who string) (Reply, error) {
	return replyWith(c.Sanctions.Unban(words.Unquote(who)))
}

func (c call) mute(text string) (Reply, error) {
	who, length, err := c.cutDuration(text)
	if err != nil {
		return Reply{}, err
	}
	return c.announce(func() (string, error) { return c.Sanctions.Mute(who, length) })
}

func (c call) unmute(who string) (Reply, error) {
	return c.announce(func() (string, error) { return c.Sanctions.Unmute(who) })
}

// cutDuration reads "WHO [DURATION]". A name may end in a number, so the whole text is tried as a name first.
func (c call) cutDuration(text string) (who string, length time.Duration, err error) {
	who, last := words.CutLast(text)
	var whole, shorter bool
	c.Do(func() { whole, shorter = c.Sanctions.Knows(text), c.Sanctions.Knows(who) })
	if whole || !shorter {
		return text, 0, nil
	}
	length, err = words.ParseDuration(last, longestSanction)
	if err == nil && length < time.Second {
		err = errors.New("give a time of a second or more, or none for no end")
	}
	return who, length, err
}
