package proto

import (
	"strings"
	"unicode/utf8"

	"github.com/lanfall-game/lanfall/net/wire"
)

// The limits on what players write, in characters.
const (
	MaxName       = 20
	MaxServerName = 40
	MaxChat       = 160

	maxNameBytes = MaxName * utf8.UTFMax
	maxLineBytes = MaxChat * utf8.UTFMax
)

// CleanName is [wire.Clean] for a player's name, which is never empty.
func CleanName(name string) string {
	if name = wire.Clean(name, MaxName); name == "" {
		return "Player"
	}
	return name
}

// ServerVoice is the name under which the server's operator talks. No player gets it.
const ServerVoice = "Server"

// Sentence gives a text, such as an error's, a capital and a full stop. One that
// begins with a file's name keeps its case.
func Sentence(text string) string {
	if text == "" {
		return ""
	}
	text = strings.TrimSuffix(text, ".") + "."
	if word, _, _ := strings.Cut(text, " "); strings.ContainsAny(strings.TrimRight(word, ".:"), `./\`) {
		return text
	}
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}
