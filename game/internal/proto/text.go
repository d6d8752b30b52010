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
)

// These limits stop marks from being stacked into the next line. A Burmese or
// Tibetan syllable can need five of its script's own marks, but no script needs
// more than two general accents, or one mark three times in a row.
const (
	maxMarks   = 6
	maxAccents = 2
)

// Clean makes text safe to print anywhere, and at most limit characters long.
// It removes control and invisible characters, such as a terminal's escapes and
// changes of writing direction, and folds white space into single spaces. It
// keeps the joiners that Persian, the Indic scripts and emoji are spelt with.
func Clean(text string, limit int) string {
	var out []rune
	// base indexes the last character in out that is not a mark.
	base := 0
	for _, r := range norm.NFC.String(strings.ToValidUTF8(text, "")) {
		switch {
		case len(out) == limit:
			return strings.TrimSpace(string(out))
		case isBlank(r):
			if len(out) > 0 && out[len(out)-1] != ' ' {
				base, out = len(out), append(out, ' ')
			}
		case isJoiner(r):
			if len(out) > 0 && out[base] >= firstJoiningScript && !isJoiner(out[len(out)-1]) {
				out = append(out, r)
			}
		case !unicode.IsGraphic(r) || unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r):
		case unicode.IsMark(r):
			if len(out) > 0 && markFits(out[base+1:], r) {
				out = append(out, r)
			}
		default:
			base, out = len(out), append(out, r)
		}
	}
	return strings.TrimSpace(string(out))
}

// firstJoiningScript starts the Arabic block. No script before it uses joiners.
const firstJoiningScript = '\u0600'

func isJoiner(r rune) bool { return unicode.Is(unicode.Join_Control, r) }

// isBlank also knows two symbols that draw nothing: the empty Braille cell and the null notehead.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u2800' || r == '\U0001D159' }

// markFits reports whether r may follow the marks that a character already has.
func markFits(marks []rune, r rune) bool {
	n := len(marks)
	if unicode.Is(unicode.Inherited, r) {
		return n < maxAccents
	}
	return n < maxMarks && (n < 2 || marks[n-1] != r || marks[n-2] != r)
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

// Sentence gives a text, such as an error's, a capital and a full stop. One that
// begins with a file's name keeps its case.
func Sentence(text string) string {
	if text == "" {
		return ""
	}
	text = strings.TrimSuffix(text, ".") + "."
	if word, _, _ := strings.Cut(text, " "); strings.ContainsAny(strings.TrimRight(word, ".:"), `./\`) {
		return text
	}
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}
