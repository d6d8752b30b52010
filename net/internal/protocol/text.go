package protocol

import (
	"strings"
	"unicode/utf8"

	"github.com/lanfall-game/lanfall/net/wire"
)

// Clean is [wire.Clean] for a field that holds limit bytes.
func Clean(text string, limit int) string {
	text = wire.Clean(text, limit)
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return strings.TrimSpace(text[:limit])
}
