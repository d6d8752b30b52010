package wire

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// These limits stop marks from being stacked into the next line. A Burmese or
// Tibetan syllable can need five of its script's own marks, but no script needs
// more than two general accents, or one mark three times in a row.
const (
	maxMarks   = 6
	maxAccents = 2
)

// Clean makes text from another machine safe to print anywhere, and at most limit characters long.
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
