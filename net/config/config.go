// Package config reads a settings file of named tokens:
//
//	GAME_PORT = 6172          // a comment
//	NAME      = "Friday club" /* another */
//	ARENAS    = "citadel", "foundry"
//
// A game declares each token on a [Set], as with package flag, and the
// variable's value at that time is the default.
//
// The file is taken as people save and type it: UTF-8, or UTF-16 with a byte
// order mark, with any line ends, in any letter case, with a word processor's
// quotes and spaces, and with habits from C++ such as "const int X = 0x10;".
// A line that begins with # or ; is a comment too.
// What could mean two things is an error, with its line and column.
package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	maxFileSize = 1 << 20
	maxWarnings = 100
)

// A Problem is an error or a warning about a place in a file.
type Problem struct {
	File         string
	Line, Column int // from 1; columns count characters
	Cause        string
}

// Error returns "file:line:column: cause".
func (p Problem) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", p.File, p.Line, p.Column, p.Cause)
}

// A Set is the tokens that a game knows. The zero value is empty and ready.
type Set struct{ tokens []token }

type token struct {
	name  string
	parse func(statement) (value any, err error)
	store func(value any)
	show  func() any
	// keywords make an unknown name that holds one of them suggest this token.
	keywords []string
}

// declare adds a token whose value parse reads.
func declare[T any](s *Set, v *T, name string, parse func(statement) (T, error)) *token {
	if s.find(name) != nil {
		panic("config: " + name + " is declared twice")
	}
	s.tokens = append(s.tokens, token{
		name:  name,
		parse: func(st statement) (any, error) { return parse(st) },
		store: func(value any) { *v = value.(T) },
		show:  func() any { return *v },
	})
	return &s.tokens[len(s.tokens)-1]
}

func (s *Set) find(name string) *token {
	for i := range s.tokens {
		if strings.EqualFold(s.tokens[i].name, name) {
			return &s.tokens[i]
		}
	}
	return nil
}

// All yields each token's name and present value, in the order of declaration.
// A duration comes as a number of seconds, so every value suits JSON.
func (s *Set) All() iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for _, t := range s.tokens {
			if !yield(t.name, t.show()) {
				return
			}
		}
	}
}

// Load is [Set.Parse] for the file at path.
func (s *Set) Load(path string) (warnings []Problem, err error) {
	var data []byte
	f, err := os.Open(path)
	if err == nil {
		defer f.Close()
		data, err = io.ReadAll(io.LimitReader(f, maxFileSize+1))
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the settings in %s: %w", path, err)
	}
	return s.Parse(path, data)
}

// Parse sets the variables of the tokens in data, which came from the named
// file and holds at most 1 MiB. An unknown token is a warning. An error is a
// [Problem], and leaves every variable as it was.
func (s *Set) Parse(file string, data []byte) (warnings []Problem, err error) {
	text, err := decode(data)
	if err != nil {
		return nil, Problem{file, 1, 1, err.Error()}
	}
	type setting struct {
		value any
		line  int
	}
	settings := map[*token]setting{}
	warn := func(at place, cause string) {
		if len(warnings) < maxWarnings {
			warnings = append(warnings, Problem{file, at.line, at.column, cause})
		}
	}
	isToken := func(name string) bool { return s.find(name) != nil }
	for sc := newScanner(text, isToken); sc.skipToStatement(); {
		st, fault := sc.statement()
		if fault != nil {
			return warnings, Problem{file, fault.line, fault.column, fault.cause}
		}
		t := s.find(st.name)
		if t == nil {
			if len(warnings) < maxWarnings {
				warn(st.nameAt, fmt.Sprintf("unknown token %.60s is ignored%s", st.name, s.suggest(st.name)))
			}
			continue
		}
		if st.mayBeComment {
			warn(st.nameAt, t.name+" takes effect, because ; begins a comment only at the start of a line: write // to leave it out")
		}
		if st.damaged() {
			return warnings, Problem{file, st.valueAt.line, st.valueAt.column, t.name + ": the value " + notUTF8}
		}
		value, err := t.parse(st)
		if err != nil {
			return warnings, Problem{file, st.valueAt.line, st.valueAt.column, t.name + ": " + err.Error()}
		}
		if first, again := settings[t]; again && !reflect.DeepEqual(first.value, value) {
			return warnings, Problem{file, st.nameAt.line, st.nameAt.column, fmt.Sprintf("%s has another value on line %d: remove one of the two", t.name, first.line)}
		}
		settings[t] = setting{value, st.nameAt.line}
	}
	for t, set := range settings {
		t.store(set.value)
	}
	return warnings, nil
}

// Suggest makes the warning for an unknown token propose a declared one, if the
// unknown name holds one of the keywords. It is for the names that other programs use.
func (s *Set) Suggest(name string, keywords ...string) {
	t := s.find(name)
	if t == nil {
		panic("config: " + name + " is not declared")
	}
	t.keywords = append(t.keywords, keywords...)
}

// suggest names the token that has a keyword in name, or else the nearest if one is
// near: it differs by about one letter in four, or only by whole words at either end.
func (s *Set) suggest(name string) string {
	name = "_" + strings.ToUpper(name[:min(len(name), 60)]) + "_"
	for _, t := range s.tokens {
		if slices.ContainsFunc(t.keywords, func(word string) bool { return strings.Contains(name, strings.ToUpper(word)) }) {
			return ": did you mean " + t.name + "?"
		}
	}
	suggestion, best := "", len(name)
	for _, t := range s.tokens {
		known := "_" + strings.ToUpper(t.name) + "_"
		distance := levenshtein.ComputeDistance(name, known)
		if strings.Contains(known, name) || strings.Contains(name, known) {
			distance = min(distance, len(name)) / 4
		}
		if distance <= len(name)/4 && distance < best {
			suggestion, best = ": did you mean "+t.name+"?", distance
		}
	}
	return suggestion
}
