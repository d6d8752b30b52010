package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/proto"
)

const (
	// backlog is how many lines may wait for a slow terminal or pipe.
	backlog = 8192
	// closeWithin is how long the end waits for a reader that takes nothing.
	closeWithin = 2 * time.Second
)

// printer writes standard output, as text or as one JSON object a line. It
// writes from a goroutine of its own, so that a stuck reader cannot stop a match.
type printer struct {
	json    bool
	lines   chan []byte
	done    chan struct{}
	skipped atomic.Int64
}

func newPrinter(w io.Writer, asJSON bool) *printer {
	p := &printer{json: asJSON, lines: make(chan []byte, backlog), done: make(chan struct{})}
	go func() {
		defer close(p.done)
		// If the reader has gone, there is nobody to tell.
		for line := range p.lines {
			if line == nil {
				return
			}
			_, _ = w.Write(line)
			if len(p.lines) == 0 && p.skipped.Load() > 0 {
				text := fmt.Sprintf("%d lines were left out because the output was not read in time", p.skipped.Swap(0))
				_, _ = w.Write(p.format(event{Msg: proto.Info, Text: text}, text))
			}
		}
	}()
	return p
}

// print writes object as JSON, or else text. It never blocks.
func (p *printer) print(object any, text string) {
	select {
	case p.lines <- p.format(object, text):
	default:
		p.skipped.Add(1)
	}
}

func (p *printer) format(object any, text string) []byte {
	if !p.json {
		return []byte(text + "\n")
	}
	line, err := json.Marshal(object)
	if err != nil {
		line, _ = json.Marshal(event{Msg: "error", Text: err.Error()})
	}
	return append(line, '\n')
}

// close writes what waits, giving up if the reader makes no progress.
func (p *printer) close() {
	end := p.lines
	for waiting := -1; waiting != len(p.lines); {
		waiting = len(p.lines)
		select {
		case end <- nil:
			end, waiting = nil, -1
		case <-p.done:
			return
		case <-time.After(closeWithin):
		}
	}
}

// event is a line of a match's JSON output.
type event struct {
	Msg    proto.NewsKind `json:"msg"`
	Player string         `json:"player,omitempty"`
	Reason string         `json:"reason,omitempty"`
	Killer string         `json:"killer,omitempty"`
	Victim string         `json:"victim,omitempty"`
	Weapon string         `json:"weapon,omitempty"`
	Text   string         `json:"text,omitempty"`
}

// news prints something that happened in a match.
func (p *printer) news(n proto.News) {
	e := event{Msg: n.Kind, Player: n.Player, Text: n.Text}
	switch {
	case n.Kind == proto.Left:
		e.Reason, e.Text = n.Text, ""
	case n.Kind == proto.Kill && n.Player == "":
		// A death by the arena costs the victim a frag, like one by their own rocket.
		e = event{Msg: n.Kind, Killer: n.Victim, Victim: n.Victim, Weapon: "arena"}
	case n.Kind == proto.Kill:
		e = event{Msg: n.Kind, Killer: n.Player, Victim: n.Victim, Weapon: n.Weapon.String()}
	}
	p.print(e, time.Now().Format(time.TimeOnly)+" "+n.String())
}
