package proto

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/mtibben/confusables"
	"golang.org/x/text/unicode/norm"

	"github.com/lanfall-game/lanfall/net/wire"
)

// SameName reports whether a reader could take one name for the other: they
// differ only in letter case, invisible characters, or characters that Unicode
// lists as confusable, such as a Latin and a Cyrillic "a".
func SameName(a, b string) bool {
	x, y := keysOf(a), keysOf(b)
	return x.byLetter == y.byLetter || x.byShape == y.byShape
}

// A NameSet holds the names in use, so that a large match does not compare each
// newcomer with everybody. The zero value is empty and ready.
type NameSet struct{ letters, shapes map[string]int }

// Add marks a name as in use.
func (s *NameSet) Add(name string) { s.count(name, 1) }

// Remove frees a name that was added.
func (s *NameSet) Remove(name string) { s.count(name, -1) }

func (s *NameSet) count(name string, change int) {
	if s.letters == nil {
		s.letters, s.shapes = map[string]int{}, map[string]int{}
	}
	count := func(uses map[string]int, key string) {
		uses[key] += change
		if uses[key] <= 0 {
			delete(uses, key)
		}
	}
	keys := keysOf(name)
	count(s.letters, keys.byLetter)
	count(s.shapes, keys.byShape)
}

// Taken reports whether name is the [SameName] as ServerVoice or any in the set.
func (s *NameSet) Taken(name string) bool {
	keys := keysOf(name)
	return s.letters[keys.byLetter] > 0 || s.shapes[keys.byShape] > 0 || keys.byLetter == serverKeys.byLetter || keys.byShape == serverKeys.byShape
}

// Unique returns name unless it is Taken. Otherwise it adds the lowest free number, as in "Mira (2)".
func (s *NameSet) Unique(name string) string {
	candidate := name
	for n := 2; s.Taken(candidate); n++ {
		suffix := fmt.Sprintf(" (%d)", n)
		candidate = wire.Clean(name, MaxName-len(suffix)) + suffix
	}
	return candidate
}

var serverKeys = keysOf(ServerVoice)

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
	name = wire.Clean(name, len(name))
	byLetter := func(s string) string { return confusables.Skeleton(strings.ToLower(s)) }
	return nameKeys{byLetter(name), byLetter(confusables.Skeleton(name))}
}

// isDefaultIgnorable is Unicode's property for characters that draw nothing,
// which the standard library has only in parts.
func isDefaultIgnorable(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// Who names a player in a command by their Key. Unlike a name or a slot, a key
// never passes to somebody else, so the menus use it.
func Who(key uint64) string { return fmt.Sprintf("@%016x", key) }

// ParseWho is the inverse of Who.
func ParseWho(who string) (key uint64, ok bool) {
	key, err := strconv.ParseUint(strings.TrimPrefix(who, "@"), 16, 64)
	return key, err == nil && who == Who(key)
}
