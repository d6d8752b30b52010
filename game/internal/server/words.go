package server

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/net/wire"
)

// The limits on what a host may set.
const (
	MaxScoreLimit = 100000
	MaxTimeLimit  = 24 * time.Hour
	// MaxCommand is the longest line of the console, in bytes.
	MaxCommand = 4096
)

// Skills lists the bots' skills, the weakest first.
var Skills = []bot.Skill{bot.Easy, bot.Normal, bot.Hard}

// Modes lists the modes.
var Modes = func() (modes []entities.Mode) {
	for mode := range entities.AllModes {
		modes = append(modes, mode)
	}
	return modes
}()

// ParseMode reads a mode's word, such as ctf.
func ParseMode(word string) (entities.Mode, error) { return parseChoice("mode", word, Modes) }

// ParseSkill reads easy, normal or hard.
func ParseSkill(word string) (bot.Skill, error) { return parseChoice("skill", word, Skills) }

func parseChoice[T fmt.Stringer](what, word string, options []T) (T, error) {
	for _, option := range options {
		if strings.EqualFold(word, option.String()) {
			return option, nil
		}
	}
	if word == "" {
		return options[0], fmt.Errorf("the %s is missing; choose from %s", what, strings.Join(Words(options), ", "))
	}
	return options[0], fmt.Errorf("there is no %s %.40q; choose from %s", what, word, strings.Join(Words(options), ", "))
}

// Words returns the word for each option.
func Words[T fmt.Stringer](options []T) (words []string) {
	for _, option := range options {
		words = append(words, option.String())
	}
	return words
}

// SplitEntry reads an entry of a rotation: "citadel", or "citadel:ctf" to name a mode too.
func SplitEntry(entry string, usual entities.Mode) (name string, mode entities.Mode) {
	if i := strings.LastIndexByte(entry, ':'); i > 0 {
		if mode, err := ParseMode(strings.TrimSpace(entry[i+1:])); err == nil {
			return strings.TrimSpace(entry[:i]), mode
		}
	}
	return entry, usual
}

// splitArenaAndMode reads "ARENA", "ARENA MODE" or "ARENA:MODE". An arena's name may have spaces.
func splitArenaAndMode(text string, usual entities.Mode) (name string, mode entities.Mode, err error) {
	name, mode = SplitEntry(text, usual)
	if first, last := cutLastWord(text); first != "" && name == text {
		if named, err := ParseMode(last); err == nil {
			name, mode = first, named
		}
	}
	if name == "" {
		return "", usual, errors.New("which arena? Write its name after the word map")
	}
	return unquote(name), mode, nil
}

// splitCommand returns a line's first word in lower case, and the rest.
func splitCommand(line string) (verb, rest string) {
	verb, rest, _ = strings.Cut(wire.Clean(line, MaxCommand), " ")
	return strings.ToLower(verb), rest
}

func cutLastWord(text string) (before, last string) {
	i := strings.LastIndexByte(text, ' ')
	return text[:max(i, 0)], text[i+1:]
}

func unquote(text string) string {
	if len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' {
		return text[1 : len(text)-1]
	}
	return text
}

func parseTeam(word string) (entities.Team, error) {
	switch strings.ToLower(word) {
	case "orange":
		return entities.Orange, nil
	case "blue":
		return entities.Blue, nil
	case "play", "free", "any":
		return entities.Free, nil
	case "spectate", "spectator", "spectators", "spec":
		return entities.Spectator, nil
	}
	return 0, fmt.Errorf("there is no team %.40q; choose from orange, blue, play and spectate", word)
}

func parseSwitch(word string) (bool, error) {
	switch strings.ToLower(word) {
	case "on", "true", "yes", "1":
		return true, nil
	case "off", "false", "no", "0":
		return false, nil
	}
	return false, errors.New("write on or off")
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

func parseCount(text string, most int) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n > most {
		return 0, fmt.Errorf("give a whole number from 0 to %d", most)
	}
	return n, nil
}

// parseTimeLimit reads whole minutes, or a time with its unit.
func parseTimeLimit(text string) (time.Duration, error) {
	if _, err := strconv.Atoi(text); err == nil {
		text += "m"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 || d > MaxTimeLimit {
		return 0, errors.New("give the time in minutes, or with a unit as in 90s, from 0 to 24 hours")
	}
	return d, nil
}
