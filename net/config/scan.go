package config

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

type place struct{ line, column int }

type fault struct {
	place
	cause string
}

// A statement is NAME = item, item, ...
type statement struct {
	name            string
	nameAt, valueAt place
	items           []item
	// mayBeComment is set if the name follows " ;", which begins a comment in an .ini file.
	mayBeComment bool
}

type item struct {
	text string
	// clipped marks bare text that runs into a comment, which may have been meant as part of it.
	clipped bool
}

// damaged reports whether the value had bytes in another encoding.
func (st statement) damaged() bool {
	return slices.ContainsFunc(st.items, func(it item) bool { return strings.ContainsRune(it.text, unicode.ReplacementChar) })
}

const (
	end          = -1
	doubleQuotes = "\"“”„‟«»″＂"
	singleQuotes = "'‘’‚‛‹›′`´"
)

// typeWords may stand before a name, as in a declaration in C++ or a shell.
var typeWords = strings.Fields(`const constexpr static inline extern unsigned signed short long int char bool
	float double auto string size_t uint8_t uint16_t uint32_t uint64_t int16_t int32_t int64_t
	std::string std::string_view export set var let`)

type scanner struct {
	text []rune
	pos  int
	place
	open *fault // a comment that never ends
	// isToken tells "MODE:ctf", a statement, from "canyon:ctf", an item of a list.
	isToken func(name string) bool
}

func newScanner(text string, isToken func(string) bool) *scanner {
	return &scanner{text: []rune(text), place: place{1, 1}, isToken: isToken}
}

// peek returns the character n ahead, with full-width forms turned into ASCII.
func (s *scanner) peek(n int) rune {
	if s.pos+n >= len(s.text) {
		return end
	}
	r := s.text[s.pos+n]
	if p := width.LookupRune(r); p.Kind() == width.EastAsianFullwidth && p.Narrow() != 0 {
		return p.Narrow()
	}
	return r
}

func (s *scanner) at(word string) bool {
	for i, r := range word {
		if s.peek(i) != r {
			return false
		}
	}
	return true
}

func (s *scanner) advance(n int) {
	for ; n > 0 && s.pos < len(s.text); n-- {
		s.column++
		if s.text[s.pos] == '\n' {
			s.line, s.column = s.line+1, 1
		}
		s.pos++
	}
}

func (s *scanner) take(word string) bool {
	found := s.at(word)
	if found {
		s.advance(len(word))
	}
	return found
}

func (s *scanner) among(set string) bool { return strings.ContainsRune(set, s.peek(0)) }

func (s *scanner) atLineEnd() bool { return s.peek(0) == '\n' || s.peek(0) == end }

func (s *scanner) atDefine() bool { return s.at("#define ") || s.at("#define\t") }

// behind finds the last character before here that is not a blank, if the line has one.
func (s *scanner) behind() (last int, ok bool) {
	last = s.pos - 1
	for last >= 0 && s.text[last] != '\n' && unicode.IsSpace(s.text[last]) {
		last--
	}
	return last, last >= 0 && s.text[last] != '\n'
}

// atINIComment reports whether a semicolon begins the line.
func (s *scanner) atINIComment() bool {
	if !s.at(";") {
		return false
	}
	_, midLine := s.behind()
	return !midLine
}

// afterSpacedSemicolon reports whether " ;" comes last on the line so far.
func (s *scanner) afterSpacedSemicolon() bool {
	last, midLine := s.behind()
	return midLine && last > 0 && s.text[last] == ';' && unicode.IsSpace(s.text[last-1])
}

func (s *scanner) fail(at place, format string, args ...any) *fault {
	if s.open != nil {
		return s.open
	}
	if s.peek(0) == unicode.ReplacementChar {
		return &fault{s.place, "this line " + notUTF8}
	}
	return &fault{at, fmt.Sprintf(format, args...)}
}

// skipBlanks passes spaces and comments, and line ends too if asked.
func (s *scanner) skipBlanks(lines bool) {
	for start := s.place; ; start = s.place {
		switch {
		case s.at("//") || s.at("#") && !s.atDefine() || s.atINIComment():
			for !s.atLineEnd() {
				s.advance(1)
			}
		case s.take("/*"):
			for !s.take("*/") {
				if s.peek(0) == end {
					s.open = &fault{start, "this comment never ends: close it with */"}
					return
				}
				s.advance(1)
			}
		case unicode.IsSpace(s.peek(0)) && (lines || s.peek(0) != '\n'):
			s.advance(1)
		default:
			return
		}
	}
}

// skipToStatement reports whether there is more to read or to complain of.
func (s *scanner) skipToStatement() bool {
	for s.skipBlanks(true); s.take(";"); {
		s.skipBlanks(true)
	}
	return s.peek(0) != end || s.open != nil
}

func (s *scanner) statement() (st statement, f *fault) {
	st.mayBeComment = s.afterSpacedSemicolon()
	define := s.atDefine() && s.take("#define")
	if f := s.name(&st); f != nil {
		return st, f
	}
	if !s.take(":=") && !s.take("=") && !s.take(":") && !define {
		return st, s.fail(s.place, "expected = after %.60s: write NAME = value, or begin a comment with //", st.name)
	}
	s.skipBlanks(false)
	st.valueAt = s.place
	if s.at("=") {
		return st, s.fail(s.place, "write a single =, and put quotes around a value that begins with one")
	}
	if f := s.value(&st); f != nil {
		return st, f
	}
	if !s.atLineEnd() && !s.at(";") || s.open != nil {
		return st, s.fail(s.place, "unexpected %q after the value of %.60s: give each token a line, put commas in a list, and write a quote inside quotes as \\\"", s.peek(0), st.name)
	}
	return st, nil
}

func (s *scanner) name(st *statement) *fault {
	for st.name == "" || slices.Contains(typeWords, strings.ToLower(st.name)) && !s.among("=:") {
		for s.skipBlanks(false); st.name != "" && (s.take("*") || s.take("&")); {
			s.skipBlanks(false)
		}
		var name []rune
		st.nameAt = s.place
		for unicode.IsLetter(s.peek(0)) || unicode.IsDigit(s.peek(0)) || s.among("_-.") || s.at("::") {
			if s.take("::") {
				name = append(name, ':', ':')
				continue
			}
			name = append(name, s.peek(0))
			s.advance(1)
		}
		if len(name) == 0 {
			return s.fail(s.place, "expected a token's name: write NAME = value, or begin a comment with //")
		}
		st.name = string(name)
		s.take("[]")
		s.skipBlanks(false)
	}
	return nil
}

// value reads items with commas between them. In brackets, or after a comma
// that no statement follows, they may run over several lines.
func (s *scanner) value(st *statement) *fault {
	closer := ""
	if s.take("{") {
		closer = "}"
	} else if s.take("[") {
		closer = "]"
	}
	for {
		s.skipBlanks(closer != "")
		if closer != "" && s.peek(0) == end {
			return s.fail(st.valueAt, "this list never ends: close it with %s", closer)
		}
		if s.atLineEnd() || s.among(";"+closer) {
			break
		}
		it, f := s.item(closer)
		if f != nil {
			return f
		}
		st.items = append(st.items, it)
		if s.skipBlanks(closer != ""); !s.take(",") {
			break
		}
		ahead := *s
		if ahead.skipBlanks(true); !ahead.atStatement() {
			*s = ahead
		}
	}
	if closer != "" && !s.take(closer) {
		return s.fail(s.place, "expected a comma or %s in this list", closer)
	}
	s.skipBlanks(false)
	return nil
}

// atStatement reports whether a token's name and its sign come next.
func (s *scanner) atStatement() bool {
	if s.atDefine() {
		return true
	}
	ahead := *s
	var st statement
	if ahead.name(&st) != nil {
		return false
	}
	return ahead.at("=") || ahead.at(":=") || ahead.at(": ") || s.isToken(st.name)
}

func (s *scanner) item(closer string) (item, *fault) {
	for _, quotes := range []string{doubleQuotes, singleQuotes} {
		if s.among(quotes) {
			return s.quoted(quotes)
		}
	}
	start := s.pos
	for !s.atLineEnd() && !s.among(",;#"+closer) && !s.at("//") && !s.at("/*") {
		s.advance(1)
	}
	text := string(s.text[start:s.pos])
	bare := strings.TrimSpace(text)
	if strings.ContainsAny(bare, doubleQuotes+"=") {
		return item{}, s.fail(place{s.line, s.column - (s.pos - start)}, "cannot tell where %.60q ends: give each token a line, and put quotes around the whole value", bare)
	}
	return item{text: bare, clipped: s.among("#/") && text == bare || s.at("#") && !s.at("# ")}, nil
}

// quoted reads text in quotes. A backslash escapes a quote or a backslash, and
// is otherwise itself, as in a Windows path. A network path keeps the two that it begins with.
func (s *scanner) quoted(quotes string) (item, *fault) {
	start, opener := s.place, s.peek(0)
	var text []rune
	if s.advance(1); s.atNetworkPath() {
		text = []rune(`\\`)
		s.advance(2)
	}
	for ; !s.atLineEnd(); s.advance(1) {
		if s.at("\\") && strings.ContainsRune(quotes+"\\", s.peek(1)) {
			s.advance(1)
		} else if s.among(quotes) && s.closes(opener) {
			s.advance(1)
			if opener == '«' { // French typography puts spaces inside
				return item{text: strings.TrimSpace(string(text))}, nil
			}
			return item{text: string(text)}, nil
		}
		text = append(text, s.text[s.pos])
	}
	return item{}, s.fail(start, "this quote is never closed: add one at the end of the value, and write a final backslash as \\\\")
}

// atNetworkPath reports whether two backslashes, a computer's name and a separator come next.
func (s *scanner) atNetworkPath() bool {
	if !s.at(`\\`) {
		return false
	}
	n := 2
	for unicode.IsLetter(s.peek(n)) || unicode.IsDigit(s.peek(n)) || strings.ContainsRune("-_.?$", s.peek(n)) {
		n++
	}
	return n > 2 && (s.peek(n) == '\\' || s.peek(n) == '/')
}

// closes reports whether the quote at hand ends the text. Word processors mix
// shapes, so any will do where a value can end; elsewhere it is an apostrophe
// or a quotation within the text.
func (s *scanner) closes(opener rune) bool {
	if opener == '"' && s.peek(0) == '"' {
		return true
	}
	n := 1
	for s.peek(n) == ' ' || s.peek(n) == '\t' {
		n++
	}
	if next := s.peek(n); next != end && !strings.ContainsRune("\n,;/#]}", next) {
		return false
	}
	for i := n; opener == '"' && s.peek(i) != '\n' && s.peek(i) != end; i++ {
		if s.peek(i) == '"' {
			return false
		}
	}
	return true
}
