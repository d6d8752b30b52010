package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// Reloaded is config.txt as read again.
type Reloaded struct {
	Settings
	AdminKey session.Key
	// Source names the file, and NeedRestart the changed tokens that a running server cannot take.
	Source      string
	NeedRestart []string
}

// remoteAnswer is what a remote administrator is sent, as JSON.
type remoteAnswer struct {
	Reply
	Error string `json:"error,omitempty"`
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

// remote runs the commands of administrators on other machines.
type remote struct{ *Server }

func (r remote) run(request *match.AdminRequest) {
	name, line := proto.CleanName(request.Name), wire.Clean(request.Command, proto.MaxChat)
	if line == "" {
		line = "(logged in)"
	}
	r.record(name, fmt.Sprintf("Admin %s at %v: %s", name, request.Addr.Addr().Unmap(), line))
	r.Net.Background(func() func() {
		reply, err := r.Execute(request.Command, Remotely)
		answer := remoteAnswer{Reply: reply}
		if err != nil {
			answer = remoteAnswer{Error: err.Error()}
		}
		data, _ := json.Marshal(answer) // it holds only text and finite numbers
		return func() {
			request.Answer(data)
			if reply.Quit && r.options.OnQuit != nil {
				r.Net.Defer(r.options.OnQuit)
			}
		}
	})
}

func (r remote) refused(from netip.Addr) {
	r.record("", fmt.Sprintf("A wrong admin password came from %v.", from.Unmap()))
}

// record logs what an administrator did. A player who hosts reads it on screen.
func (r remote) record(name, text string) {
	r.log(proto.News{Kind: proto.Admin, Player: name, Text: text})
	for m := range r.lobby.all {
		if m.Host {
			r.notify(m, text)
		}
	}
}
