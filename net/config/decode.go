package config

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/unicode/norm"
)

// tidy normalises line ends, and removes the invisible characters that editors add.
var tidy = strings.NewReplacer(
	"\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n", "\v", "\n", "\f", "\n",
	"\u00a0", " ", "\u202f", " ", "\u2007", " ", "\u2009", " ",
	"\ufeff", "", "\u200b", "", "\u2060", "", "\u00ad", "", "\u200e", "", "\u200f", "", "\x1a", "",
)

// decode returns a file's text, and whether its encoding is only a guess.
func decode(data []byte) (text string, guessed bool, err error) {
	switch {
	case len(data) > maxFileSize:
		return "", false, errors.New("the file is over 1 MiB, so it cannot be a settings file")
	case hasPrefix(data, `{\rtf`, "PK\x03\x04", "\xd0\xcf\x11\xe0", "%PDF"):
		return "", false, errors.New("this is a word processor's document: save it as plain text")
	}
	enc := wideEncoding(data)
	if enc == nil && !utf8.Valid(data) {
		enc, guessed = charmap.Windows1252, true
		data = bytes.TrimPrefix(data, []byte("\ufeff"))
	}
	if enc != nil {
		data, err = enc.NewDecoder().Bytes(data)
	}
	if data = bytes.TrimRight(data, "\x00"); err != nil || bytes.IndexByte(data, 0) >= 0 {
		return "", false, errors.New("this is not a text file, or it mixes encodings: save it as plain text in UTF-8")
	}
	return norm.NFC.String(tidy.Replace(string(data))), guessed, nil
}

// wideEncoding knows UTF-16 and UTF-32 by their mark, or by the zeros around a first character in ASCII.
func wideEncoding(data []byte) encoding.Encoding {
	zero := func(i int) bool { return i < len(data) && data[i] == 0 }
	switch {
	case zero(0) && zero(1):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case zero(2) && zero(3):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case zero(0) || hasPrefix(data, "\xfe\xff"):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case zero(1) || hasPrefix(data, "\xff\xfe"):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	}
	return nil
}

func hasPrefix(data []byte, prefixes ...string) bool {
	for _, p := range prefixes {
		if bytes.HasPrefix(data, []byte(p)) {
			return true
		}
	}
	return false
}
