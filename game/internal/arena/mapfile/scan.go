package mapfile

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decode turns a file in UTF-8, or in UTF-16 with its mark, into UTF-8 with plain
// line ends. Other bytes pass through: they can only be part of a name or a comment.
func decode(src []byte) string {
	text, _, _ := transform.Bytes(textunicode.BOMOverride(transform.Nop), src) // these decoders never fail
	// DOS editors end a file with Ctrl-Z.
	text = bytes.TrimRight(text, "\x1a\x00")
	return strings.ReplaceAll(strings.ReplaceAll(string(text), "\r\n", "\n"), "\r", "\n")
}

// scanner reads the words of a map and counts its lines.
type scanner struct {
	rest string
	line int
}

// blank is the length of the space that text starts with, or 0.
func blank(text string) int {
	if c := text[0]; c < utf8.RuneSelf {
		if c == ' ' || c >= '\t' && c <= '\r' {
			return 1
		}
		return 0
	}
	if r, size := utf8.DecodeRuneInString(text); unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' {
		return size
	}
	return 0
}

// peek skips spaces and comments and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for s.rest != "" {
		switch n := blank(s.rest); {
		case n > 0:
			if s.rest[0] == '\n' {
				s.line++
			}
			s.rest = s.rest[n:]
		case s.rest[0] == ';' || strings.HasPrefix(s.rest, "//"):
			s.rest = s.rest[len(s.restOfLine()):]
		case strings.HasPrefix(s.rest, "/*"):
			comment, rest, closed := strings.Cut(s.rest[2:], "*/")
			if !closed {
				return '/'
			}
			s.line += strings.Count(comment, "\n")
			s.rest = rest
		default:
			return s.rest[0]
		}
	}
	return 0
}

func (s *scanner) restOfLine() string {
	line, _, _ := strings.Cut(s.rest, "\n")
	return line
}

// take consumes mark if it comes next.
func (s *scanner) take(mark byte) bool {
	if s.peek() != mark {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

// keyword consumes a word, in any letter case, if it comes next.
func (s *scanner) keyword(word string) bool {
	s.peek()
	if len(s.rest) <= len(word) || !strings.EqualFold(s.rest[:len(word)], word) {
		return false
	}
	after := s.rest[len(word):]
	if blank(after) == 0 && after[0] != '{' && after[0] != '/' {
		return false
	}
	s.rest = after
	return true
}

// word reads up to the next space or comment and, if asked, the next bracket.
func (s *scanner) word(toBracket bool) string {
	s.peek()
	n := 0
	for ; n < len(s.rest) && blank(s.rest[n:]) == 0; n++ {
		c := s.rest[n]
		if toBracket && (c == '(' || c == ')' || c == '/' || c >= '[' && strings.IndexByte("[]{}", c) >= 0) {
			break
		}
	}
	word := s.rest[:n]
	s.rest = s.rest[n:]
	return word
}

// quoted reads the string that comes next. A backslash escapes a quote, except
// at the end of a line, where it is the end of a Windows path.
func (s *scanner) quoted() (text string, closed bool) {
	for i := 1; i < len(s.rest) && i <= maxText; i++ {
		if s.rest[i] != '"' {
			continue
		}
		after := strings.TrimLeft(s.rest[i+1:], " \t")
		if s.rest[i-1] == '\\' && after != "" && after[0] != '\n' {
			continue
		}
		text, s.rest = s.rest[1:i], s.rest[i+1:]
		s.line += strings.Count(text, "\n")
		return strings.ReplaceAll(text, `\"`, `"`), true
	}
	return "", false
}
