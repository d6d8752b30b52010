package config

import (
	"bytes"
	"errors"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// tidy normalises line ends, and removes the invisible characters that editors add.
var tidy = strings.NewReplacer(
	"\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n", "\v", "\n", "\f", "\n",
	"\u00a0", " ", "\u202f", " ", "\u2007", " ", "\u2009", " ",
	"\ufeff", "", "\u200b", "", "\u2060", "", "\u00ad", "", "\u200e", "", "\u200f", "", "\x1a", "",
)

// notUTF8 ends the message for text in an encoding that is not read.
const notUTF8 = "holds a character that is not UTF-8: type it again, and save the file as UTF-8"

// decode returns a file's text. A byte that is not UTF-8 becomes U+FFFD, which
// is harmless in a comment and an error anywhere else.
func decode(data []byte) (string, error) {
	switch {
	case len(data) > maxFileSize:
		return "", errors.New("the file is over 1 MiB, so it cannot be a settings file")
	case hasPrefix(data, `{\rtf`, "PK\x03\x04", "\xd0\xcf\x11\xe0", "%PDF"):
		return "", errors.New("this is a word processor's document: save it as plain text")
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	data = bytes.TrimRight(data, "\x00")
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return "", errors.New("this is not a text file in UTF-8 or UTF-16: save it as plain text in UTF-8")
	}
	return norm.NFC.String(tidy.Replace(string(data))), nil
}

func hasPrefix(data []byte, prefixes ...string) bool {
	for _, p := range prefixes {
		if bytes.HasPrefix(data, []byte(p)) {
			return true
		}
	}
	return false
}
