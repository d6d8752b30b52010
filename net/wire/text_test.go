package wire_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/net/wire"
)

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"  Zoë \t Женя\r\n你好 ":                  "Zoë Женя 你好",
		"e\u0301":                               "é",
		"\x1b]0;title\a\x00\u009b2J":            "]0;title2J",
		"\u202eevil\u2066\u200b\ufeff\u3164":    "evil",
		"bad\xff\xfebytes":                      "badbytes",
		"x" + strings.Repeat("\u0336", 20):      "x\u0336\u0336",
		"\u0336x":                               "x",
		"one\u2028two\u00a0three":               "one two three",
		strings.Repeat("long ", 10):             "long long long long",
		`"quotes" \ and %s $(are) <b>text</b>.`: `"quotes" \ and %s $(`,
	} {
		assert.Equal(t, want, wire.Clean(text, 20))
	}
}
