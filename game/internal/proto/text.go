package proto

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The limits on what players write, in characters.
const (
	MaxName       = 20
	MaxServerName = 40
	MaxChat       = 160

	maxNameBytes = MaxName * utf8.UTFMax
	maxLineBytes = MaxChat * utf8.UTFMax
	// maxMarks stops accents from being stacked into the next line.
	maxMarks = 2
)

// Clean makes text safe to print anywhere, and at most limit characters long.
// It removes control and invisible characters, such as a terminal's escapes and
// changes of writing direction, and folds white space into single spaces.
func Clean(text string, limit int) string {
	var out []rune
	marks := 0
	for _, r := range norm.NFC.String(strings.ToValidUTF8(text, "")) {
		switch {
		case len(out) == limit:
			return strings.TrimSpace(string(out))
		case unicode.IsSpace(r):
			if len(out) > 0 && out[len(out)-1] != ' ' {
				out = append(out, ' ')
			}
		case !unicode.IsGraphic(r) || unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r):
		case unicode.IsMark(r):
			if marks++; marks <= maxMarks && len(out) > 0 {
				out = append(out, r)
			}
		default:
			out, marks = append(out, r), 0
		}
	}
	return strings.TrimSpace(string(out))
}

// CleanName is Clean for a player's name, which is never empty.
func CleanName(name string) string {
	if name = Clean(name, MaxName); name == "" {
		return "Player"
	}
	return name
}

// ServerVoice is the name under which the server's operator talks. No player gets it.
const ServerVoice = "Server"
