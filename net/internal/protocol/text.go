package protocol

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clean makes a stranger's text safe to print: valid UTF-8, with nothing that
// steers a terminal or the direction of writing, and at most limit bytes.
func Clean(text string, limit int) string {
	text = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, text)
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}
