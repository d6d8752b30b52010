// Package words reads and writes the words for modes, skills, teams and times
// that config.txt, the command line, the console and the chat have in common.
package words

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
func ParseMode(word string) (entities.Mode, error) { return ParseChoice("mode", word, Modes) }

// ParseSkill reads easy, normal or hard.
func ParseSkill(word string) (bot.Skill, error) { return ParseChoice("skill", word, Skills) }

// ParseChoice reads one of some options in any letter case. what names them in an error.
func ParseChoice[T fmt.Stringer](what, word string, options []T) (T, error) {
	for _, option := range options {
		if strings.EqualFold(word, option.String()) {
			return option, nil
		}
	}
	if word == "" {
		return options[0], fmt.Errorf("the %s is missing; choose from %s", what, strings.Join(Of(options), ", "))
	}
	return options[0], fmt.Errorf("there is no %s %.40q; choose from %s", what, word, strings.Join(Of(options), ", "))
}

// Of returns the word for each option.
func Of[T fmt.Stringer](options []T) (words []string) {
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

// SplitArenaAndMode reads "ARENA", "ARENA MODE" or "ARENA:MODE". An arena's name may have spaces.
func SplitArenaAndMode(text string, usual entities.Mode) (name string, mode entities.Mode, err error) {
	name, mode = SplitEntry(text, usual)
	if first, last := CutLast(text); first != "" && name == text {
		if named, err := ParseMode(last); err == nil {
			name, mode = first, named
		}
	}
	if name == "" {
		return "", usual, errors.New("which arena? Write its name after the word map")
	}
	return Unquote(name), mode, nil
}

// CutFirst returns a line's first word in lower case, and the rest.
func CutFirst(line string) (first, rest string) {
	first, rest, _ = strings.Cut(wire.Clean(line, len(line)), " ")
	return strings.ToLower(first), rest
}

// CutLast returns what comes before a text's last word, and that word.
func CutLast(text string) (before, last string) {
	i := strings.LastIndexByte(text, ' ')
	return text[:max(i, 0)], text[i+1:]
}

// Unquote removes double quotes from around a text.
func Unquote(text string) string {
	if len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' {
		return text[1 : len(text)-1]
	}
	return text
}

// ParseTeam reads orange, blue, play or spectate.
func ParseTeam(word string) (entities.Team, error) {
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

// ParseSwitch reads on or off.
func ParseSwitch(word string) (bool, error) {
	switch strings.ToLower(word) {
	case "on", "true", "yes", "1":
		return true, nil
	case "off", "false", "no", "0":
		return false, nil
	}
	return false, errors.New("write on or off")
}

// OnOff is the inverse of ParseSwitch.
func OnOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

// ParseCount reads a whole number from 0 to most.
func ParseCount(text string, most int) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n > most {
		return 0, fmt.Errorf("give a whole number from 0 to %d", most)
	}
	return n, nil
}

const day = 24 * time.Hour

// ParseDuration reads whole minutes, or a time with its unit: s, m, h or d.
func ParseDuration(text string, longest time.Duration) (time.Duration, error) {
	text = strings.ToLower(text)
	if _, err := strconv.Atoi(text); err == nil {
		text += "m"
	}
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil {
		text = fmt.Sprint(24*days, "h")
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 || d > longest {
		return 0, fmt.Errorf("give the time in minutes, or with a unit as in 90s, from 0 to %s", Duration(longest))
	}
	return d, nil
}

// Duration puts a time into words, rounded up: "45 seconds", "5 minutes", "24 hours", "7 days".
func Duration(d time.Duration) string {
	unit, name := time.Second, "second"
	switch {
	case d > 2*day:
		unit, name = day, "day"
	case d > 2*time.Hour-time.Minute || d > 0 && d%time.Hour == 0:
		unit, name = time.Hour, "hour"
	case d > 2*time.Minute || d > 0 && d%time.Minute == 0:
		unit, name = time.Minute, "minute"
	}
	n := (d + unit - 1) / unit
	if n != 1 {
		name += "s"
	}
	return fmt.Sprintf("%d %s", n, name)
}
