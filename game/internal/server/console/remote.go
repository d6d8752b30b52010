package console

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/lanfall-game/lanfall/net/wire"
)

// A Report is the answer to status, for scripts.
type Report struct {
	Name    string         `json:"name"`
	Map     string         `json:"map"`
	Mode    string         `json:"mode"`
	Phase   string         `json:"phase"`
	Paused  bool           `json:"paused"`
	Players []PlayerReport `json:"players"`
}

// A PlayerReport is one player in a Report.
type PlayerReport struct {
	Number int     `json:"number"`
	Name   string  `json:"name"`
	Bot    bool    `json:"bot"`
	Team   string  `json:"team"`
	Score  int     `json:"score"`
	Deaths int     `json:"deaths"`
	Ping   float64 `json:"ping_ms"`
	In     float64 `json:"in_bytes_per_s"`
	Out    float64 `json:"out_bytes_per_s"`
}

// remoteAnswer is what a remote administrator is sent, as JSON.
type remoteAnswer struct {
	Reply
	Error string `json:"error,omitempty"`
}

// WriteAnswer encodes what Execute returned, for a remote administrator.
func WriteAnswer(reply Reply, err error) []byte {
	answer := remoteAnswer{Reply: reply}
	if err != nil {
		answer = remoteAnswer{Error: err.Error()}
	}
	data, _ := json.Marshal(answer) // it holds only text and finite numbers
	return data
}

// ReadAnswer turns a server's answer to an administrator into what Execute
// returned there. Its texts are safe to print.
func ReadAnswer(data []byte) (Reply, error) {
	var answer remoteAnswer
	if err := json.Unmarshal(data, &answer); err != nil {
		return Reply{}, fmt.Errorf("the server's answer cannot be read (%w); check that both run the same release", err)
	}
	if answer.Error != "" {
		return Reply{}, errors.New(cleanLines(answer.Error))
	}
	answer.Text = cleanLines(answer.Text)
	return answer.Reply, nil
}

// cleanLines is wire.Clean that keeps the lines and columns of a table.
func cleanLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		words := strings.Split(line, " ")
		for j, word := range words {
			words[j] = wire.Clean(word, len(word))
		}
		lines[i] = strings.Join(words, " ")
	}
	return strings.Join(lines, "\n")
}
