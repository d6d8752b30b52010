package console

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/rotation"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/wire"
)

func (c call) status(string) (Reply, error) {
	text, report := c.Server.Report()
	return Reply{Text: text, Report: report}, nil
}

func (c call) start(string) (Reply, error)  { return c.announce(c.Clock.Start) }
func (c call) pause(string) (Reply, error)  { return c.announce(c.Clock.Pause) }
func (c call) resume(string) (Reply, error) { return c.announce(c.Clock.Resume) }

func (c call) restart(string) (Reply, error) {
	return logged(c.answer(func() (string, error) { return c.Matches.Begin(c.Matches.Current()) }))
}

func (c call) next(string) (Reply, error) { return logged(replyWith(c.Matches.Skip())) }

func replyWith(text string, err error) (Reply, error) { return Reply{Text: text}, err }

// playing returns what is being played, for a command that goes on to open files.
func (c call) playing() (arenas rotation.Rotation, current rotation.Choice) {
	c.Do(func() { arenas, current = c.Matches.Rotation(), c.Matches.Current() })
	return arenas, current
}

func (c call) changeArena(text string) (Reply, error) {
	arenas, current := c.playing()
	if text == "" {
		return Reply{Text: "Arenas: " + wire.Clean(strings.Join(arenas.Names(), ", "), MaxLine)}, nil
	}
	name, mode, err := words.SplitArenaAndMode(text, current.Mode)
	if err != nil {
		return Reply{}, err
	}
	open := arenas.OpenListed
	if c.origin == Locally {
		open = arenas.Open
	}
	choice, err := open(name, mode)
	if err != nil {
		return Reply{}, err
	}
	return logged(c.answer(func() (string, error) { return c.Matches.Begin(choice) }))
}

func (c call) changeMode(word string) (Reply, error) {
	mode, err := words.ParseMode(words.Unquote(word))
	if err != nil {
		return Reply{}, err
	}
	return logged(c.answer(func() (string, error) {
		choice := c.Matches.Current()
		choice.Mode = mode
		return c.Matches.Begin(choice)
	}))
}

func (c call) rotation(text string) (Reply, error) {
	arenas, _ := c.playing()
	entries := arenas.Entries
	if text != "" {
		var err error
		if entries, err = c.parseRotation(text, arenas); err != nil {
			return Reply{}, err
		}
		c.Do(func() { c.Matches.SetRotation(entries) })
	}
	if len(entries) == 0 {
		return Reply{Text: "The rotation has all arenas."}, nil
	}
	return Reply{Text: "The rotation: " + wire.Clean(strings.Join(entries, ", "), MaxLine)}, nil
}

// parseRotation checks that each entry can be played. The word all is no entries.
func (c call) parseRotation(text string, arenas rotation.Rotation) (entries []string, err error) {
	if strings.EqualFold(text, "all") {
		return nil, nil
	}
	list := slices.DeleteFunc(strings.Split(text, ","), func(entry string) bool { return strings.TrimSpace(entry) == "" })
	if len(list) == 0 || len(list) > rotation.MaxEntries {
		return nil, fmt.Errorf("give 1 to %d arenas with commas between them, as in: rotation foundry, citadel:ctf", rotation.MaxEntries)
	}
	for _, entry := range list {
		entry = words.Unquote(strings.TrimSpace(entry))
		name, mode := words.SplitEntry(entry, arenas.Mode)
		hasMode := name != entry
		if c.origin == Remotely {
			if name, err = arenas.Resolve(name); err != nil {
				return nil, err
			}
		}
		choice, err := arenas.Open(name, mode)
		if err == nil && hasMode {
			err = choice.Arena.Supports(mode)
			name += ":" + mode.String()
		}
		if err != nil {
			return nil, err
		}
		entries = append(entries, name)
	}
	return entries, nil
}

func (c call) instagib(word string) (Reply, error) {
	on, err := words.ParseSwitch(word)
	if err != nil {
		return Reply{}, err
	}
	return logged(c.answer(func() (string, error) { return c.Matches.SetInstagib(on) }))
}

func (c call) limits(text string) (Reply, error) {
	var sentence string
	var length time.Duration
	c.Do(func() { sentence, length = c.Matches.Limits() })
	if text == "" {
		return Reply{Text: sentence}, nil
	}
	first, rest := words.CutFirst(text)
	score, err := words.ParseCount(first, sim.MaxScoreLimit)
	if err == nil && rest != "" {
		length, err = words.ParseDuration(rest, sim.MaxTimeLimit)
	}
	if err != nil {
		return Reply{}, err
	}
	return c.announce(func() (string, error) { return c.Matches.SetLimits(score, length), nil })
}

func (c call) readyUp(word string) (Reply, error) {
	on, err := words.ParseSwitch(word)
	if err != nil {
		return Reply{}, err
	}
	return c.announce(func() (string, error) { return c.Matches.SetReadyUp(on), nil })
}

func (c call) bots(text string) (Reply, error) {
	return c.setBots(text, false, "Bots: %d, as far as there is room.")
}

func (c call) fill(text string) (Reply, error) {
	return c.setBots(text, true, "Bots fill the match up to %d players.")
}

func (c call) setBots(text string, fill bool, answer string) (Reply, error) {
	n, err := words.ParseCount(text, sim.MaxSeats)
	if err != nil {
		return Reply{}, err
	}
	c.Do(func() { c.Bots.SetCount(n, fill) })
	return Reply{Text: fmt.Sprintf(answer, n)}, nil
}

func (c call) skill(word string) (Reply, error) {
	skill, err := words.ParseSkill(word)
	if err != nil {
		return Reply{}, err
	}
	c.Do(func() { c.Bots.SetSkill(skill) })
	return Reply{Text: "The bots are " + skill.String() + "."}, nil
}

func (c call) say(text string) (Reply, error) {
	if text == "" {
		return Reply{}, errors.New("say what? Write it after the word say")
	}
	c.Server.Say(text)
	return Reply{Text: proto.ServerVoice + ": " + wire.Clean(text, proto.MaxChat), Announced: true}, nil
}

func (c call) heir(who string) (Reply, error) { return replyWith(c.Server.ChooseHeir(who)) }

func (c call) reload(string) (Reply, error) { return replyWith(c.Server.ReloadConfig()) }

func (c call) quit(string) (Reply, error) {
	if !c.Server.Dedicated() {
		return Reply{}, errors.New("a player hosts this match, and ends it by leaving")
	}
	return Reply{Text: "Stopping.", Announced: true, Quit: true}, nil
}
