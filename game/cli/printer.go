package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
)

const (
	// maxQueuedLines is how many lines may wait for a slow terminal or pipe.
	maxQueuedLines = 8192
	// flushTimeout is how long close waits for a reader that takes nothing.
	flushTimeout = 2 * time.Second
)

// printer writes standard output, as text or as one JSON object a line. It is
// safe for concurrent use, and remembers the first write that failed.
type printer struct {
	w    io.Writer
	json bool

	writing sync.Mutex
	failure atomic.Pointer[error]
	// warn, if set, is told of the first failure, which close then leaves out.
	warn func(error)

	// queue is nil until startQueue. A nil line ends it, and then done is closed.
	queue   chan []byte
	done    chan struct{}
	skipped atomic.Int64
}

// startQueue moves the writing to a goroutine of its own, so that a stuck
// reader cannot stop a match. Lines that overflow the queue are counted and dropped.
func (p *printer) startQueue() {
	p.queue, p.done = make(chan []byte, maxQueuedLines), make(chan struct{})
	go func() {
		defer close(p.done)
		for line := range p.queue {
			if line == nil {
				return
			}
			p.write(line)
			if len(p.queue) == 0 && p.skipped.Load() > 0 {
				text := fmt.Sprintf("%d lines were left out because the output was not read in time", p.skipped.Swap(0))
				p.write(p.format(event{Msg: proto.Info, Text: text}, text))
			}
		}
	}()
}

// startLog is startQueue for a command that runs a match. Its output is a log
// and not a result, so losing it is only a warning on stderr.
func (p *printer) startLog(stderr io.Writer) {
	p.warn = func(err error) { fmt.Fprintln(stderr, "lanfall: warning:", err) }
	p.startQueue()
}

// print writes object as JSON, or else text. After startQueue it never blocks.
func (p *printer) print(object any, text string) {
	line := p.format(object, text)
	if p.queue == nil {
		p.write(line)
		return
	}
	select {
	case p.queue <- line:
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

func (p *printer) write(line []byte) {
	p.writing.Lock()
	defer p.writing.Unlock()
	if _, err := p.w.Write(line); err != nil {
		p.fail(err)
	}
}

func (p *printer) fail(cause error) {
	err := fmt.Errorf("cannot write the output: %w", cause)
	if p.failure.CompareAndSwap(nil, &err) && p.warn != nil {
		p.warn(err)
	}
}

func (p *printer) failed() bool { return p.failure.Load() != nil }

// close writes what is queued, and returns an error if output was lost.
func (p *printer) close() error {
	if p.queue != nil && !p.flush() {
		p.fail(errors.New("nothing is reading it"))
	}
	if err := p.failure.Load(); err != nil && p.warn == nil {
		return *err
	}
	return nil
}

// flush ends the queue. It gives up, and returns false, if the reader makes no progress.
func (p *printer) flush() bool {
	end := p.queue
	for waiting := -1; waiting != len(p.queue); {
		waiting = len(p.queue)
		select {
		case end <- nil:
			end, waiting = nil, -1
		case <-p.done:
			return true
		case <-time.After(flushTimeout):
		}
	}
	return false
}

// event is a line of a match's JSON output.
type event struct {
	Msg    proto.LogKind `json:"msg"`
	Player string        `json:"player,omitempty"`
	Reason string        `json:"reason,omitempty"`
	Killer string        `json:"killer,omitempty"`
	Victim string        `json:"victim,omitempty"`
	Weapon string        `json:"weapon,omitempty"`
	Text   string        `json:"text,omitempty"`
}

// overEvent is the line for the end of a match.
type overEvent struct {
	event
	Players []results.Participation `json:"players"`
	Replay  string                  `json:"replay,omitempty"`
}

// log prints something that happened in a match.
func (p *printer) log(n proto.LogEntry) { p.logAt(time.Now(), n) }

func (p *printer) logAt(at time.Time, n proto.LogEntry) {
	e := event{Msg: n.Kind, Player: n.Player, Text: n.Text}
	switch {
	case n.Kind == proto.Left:
		e.Reason, e.Text = n.Text, ""
	case n.Kind == proto.Kill && n.Player == "":
		// A death by the arena costs the victim a frag, like one by their own rocket.
		e = event{Msg: n.Kind, Killer: n.Victim, Victim: n.Victim, Weapon: "arena"}
	case n.Telefrag:
		e = event{Msg: n.Kind, Killer: n.Player, Victim: n.Victim, Weapon: "telefrag"}
	case n.Kind == proto.Kill:
		e = event{Msg: n.Kind, Killer: n.Player, Victim: n.Victim, Weapon: n.Weapon.String()}
	}
	text := at.Format(time.TimeOnly) + " " + n.String()
	if n.Result != nil {
		p.print(overEvent{e, n.Result.Players, n.Replay}, text)
		return
	}
	p.print(e, text)
}
