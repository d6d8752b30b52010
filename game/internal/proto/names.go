package proto

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/mtibben/confusables"
	"golang.org/x/text/unicode/norm"
)

// SameName reports whether a reader could take one name for the other: they
// differ only in letter case, invisible characters, or characters that Unicode
// lists as confusable, such as a Latin and a Cyrillic "a".
func SameName(a, b string) bool {
	x, y := keysOf(a), keysOf(b)
	return x.byLetter == y.byLetter || x.byShape == y.byShape
}

// UniqueName returns name if it is not the [SameName] as ServerVoice or any that
// is taken. Otherwise it adds the lowest free number, as in "Mira (2)".
func UniqueName(name string, taken []string) string {
	letters, shapes := map[string]bool{}, map[string]bool{}
	for _, other := range append([]string{ServerVoice}, taken...) {
		keys := keysOf(other)
		letters[keys.byLetter], shapes[keys.byShape] = true, true
	}
	for n, candidate := 2, name; ; n++ {
		if keys := keysOf(candidate); !letters[keys.byLetter] && !shapes[keys.byShape] {
			return candidate
		}
		suffix := fmt.Sprintf(" (%d)", n)
		candidate = Clean(name, MaxName-len(suffix)) + suffix
	}
}

// nameKeys are the forms in which names are compared. There are two because a
// capital I is both the letter i and the shape of an l: "BILL" matches "Bill"
// by letter, and "BiII" matches it by shape.
type nameKeys struct{ byLetter, byShape string }

func keysOf(name string) nameKeys {
	name = strings.Map(func(r rune) rune {
		if isDefaultIgnorable(r) {
			return -1
		}
		return r
	}, norm.NFKC.String(name))
	name = Clean(name, len(name))
	byLetter := func(s string) string { return confusables.Skeleton(strings.ToLower(s)) }
	return nameKeys{byLetter(name), byLetter(confusables.Skeleton(name))}
}

// isDefaultIgnorable is Unicode's property for characters that draw nothing,
// which the standard library has only in parts.
func isDefaultIgnorable(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
