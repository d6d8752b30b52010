// Package replays opens Lanfall's replays, finds what happens in them, and
// plays them. Package match does the recording and knows the file's format.
package replays

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/arena/timeslice"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/replay"
	"github.com/lanfall-game/lanfall/net/wire"
)

// game is only read with, so its protocol does not matter.
var game = proto.NewGame("Lanfall", 0)

// A Source is where a replay's bytes are.
type Source struct {
	// Name is for messages.
	Name string
	open func() (content, int64, error)
}

type content interface {
	io.ReaderAt
	io.Closer
}

type inMemory struct{ *bytes.Reader }

func (inMemory) Close() error { return nil }

// Bytes is a replay in memory.
func Bytes(name string, data []byte) Source {
	return Loaded(name, func() ([]byte, error) { return data, nil })
}

// Loaded is a replay that load reads into memory when it is opened.
func Loaded(name string, load func() ([]byte, error)) Source {
	return Source{name, func() (content, int64, error) {
		data, err := load()
		return inMemory{bytes.NewReader(data)}, int64(len(data)), err
	}}
}

// File is the replay at a path.
func File(path string) Source {
	return Source{path, func() (content, int64, error) {
		// Opening a pipe would wait for ever, so the kind of file is checked first.
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, 0, fmt.Errorf("there is no file %s: give the path of a %s file", path, replay.Extension)
		case err != nil:
			return nil, 0, err
		case !info.Mode().IsRegular():
			return nil, 0, fmt.Errorf("%s is not a file: give the path of a %s file", path, replay.Extension)
		}
		file, err := os.Open(path)
		return file, info.Size(), err
	}}
}

// Explain turns an error of package match into a sentence with the file's name and a cure.
func (s Source) Explain(err error) error {
	for _, known := range []struct {
		err  error
		cure string
	}{
		{match.ErrNotReplay, "give a " + replay.Extension + " file that Lanfall has recorded"},
		{match.ErrNewerReplay, "update Lanfall to watch it"},
		{match.ErrDamagedReplay, "get another copy of it"},
	} {
		if errors.Is(err, known.err) {
			return fmt.Errorf("%s is %w; %s", filepath.Base(s.Name), err, known.cure)
		}
	}
	return err
}

// Info is what a list of replays shows.
type Info struct {
	match.ReplayInfo
	Setup proto.Setup
}

func newInfo(stored match.ReplayInfo) (Info, error) {
	info := Info{ReplayInfo: stored}
	if wire.Unmarshal(stored.Setup, &info.Setup) != nil || int(info.Setup.Rules.Rate()) != stored.TickRate {
		return info, fmt.Errorf("%w (it does not say what was played)", match.ErrDamagedReplay)
	}
	info.Setup.Server, info.Setup.Arena = wire.Clean(info.Setup.Server, proto.MaxServerName), wire.Clean(info.Setup.Arena, proto.MaxServerName)
	return info, nil
}

// Stat reads just enough of a replay to list it. A replay that is cut short has no Length yet.
func (s Source) Stat() (Info, error) {
	file, size, err := s.open()
	if err != nil {
		return Info{}, err
	}
	defer file.Close()
	stored, err := game.StatReplay(file, size)
	if err != nil {
		return Info{}, s.Explain(err)
	}
	info, err := newInfo(stored)
	return info, s.Explain(err)
}

// A Replay is an open one.
type Replay struct {
	Info
	Source Source
	// Start is when the warm-up ended, or zero if it is not in the replay.
	Start time.Duration
	// Marks are the frags and the captures, in order.
	Marks []Mark
	// Result is nil unless the match was played to its end.
	Result *results.Match

	stored *match.Replay
	file   content
}

// A Mark is a moment worth going to.
type Mark struct {
	At time.Duration
	// Slot is the player who did it. The entry is a Kill, or else a capture.
	Slot int
	proto.LogEntry
}

// maxMarks bounds the memory of a replay's marks. A day of 64 players has fewer.
const maxMarks = 1 << 19

// Open opens a replay and reads its events. Close it after use.
func (s Source) Open() (*Replay, error) {
	file, size, err := s.open()
	if err != nil {
		return nil, err
	}
	r := &Replay{Source: s, file: file}
	r.stored, err = game.OpenReplay(file, size)
	if err == nil {
		r.Info, err = newInfo(r.stored.ReplayInfo)
	}
	if err == nil {
		err = r.readMarks()
	}
	if err != nil {
		return nil, errors.Join(s.Explain(err), file.Close())
	}
	return r, nil
}

// Close closes the file.
func (r *Replay) Close() error { return r.file.Close() }

func (r *Replay) readMarks() error {
	return r.messages(func(at time.Duration, message wire.Message, who names) {
		switch msg := message.(type) {
		case *proto.PhaseChange:
			if msg.Phase == entities.Playing {
				r.Start = at
			}
		case *proto.GameEvent:
			if (msg.IsFrag() || msg.Kind == sim.FlagCaptured) && len(r.Marks) < maxMarks {
				r.Marks = append(r.Marks, Mark{at, msg.Slot, msg.LogEntry(who.of)})
			}
		case *results.Match:
			msg.CleanText()
			r.Result = msg
		}
	})
}

// names holds the players' by slot.
type names map[int]string

// of gives no team, since the teams are in the entities and not in the events.
func (n names) of(slot int) (string, entities.Team) { return n[slot], entities.Free }

// messages visits the game's messages, with the players' names at the time.
func (r *Replay) messages(visit func(at time.Duration, message wire.Message, who names)) error {
	who := names{}
	return r.stored.Events(func(at time.Duration, ev match.Event) {
		timeslice.Yield()
		switch ev.Kind {
		case match.Message:
			visit(at, ev.Message, who)
		case match.PlayerLeft:
			delete(who, ev.Player.ID)
		default:
			who[ev.Player.ID] = proto.CleanName(ev.Player.Name)
		}
	})
}

// Check reads every tick and the arena, and then calls report for each kill and for the end of the match.
func (r *Replay) Check(report func(at time.Duration, entry proto.LogEntry)) error {
	if err := r.stored.Check(); err != nil {
		return r.Source.Explain(err)
	}
	if _, err := (arena.Library{}).Keep(r.Setup.Arena, r.Hash, r.stored.Content()); err != nil {
		return r.Source.Explain(fmt.Errorf("%w (its arena cannot be loaded)", match.ErrDamagedReplay))
	}
	return r.Source.Explain(r.messages(func(at time.Duration, message wire.Message, who names) {
		switch msg := message.(type) {
		case *proto.GameEvent:
			if msg.Kind == sim.Killed {
				report(at, msg.LogEntry(who.of))
			}
		case *proto.Notice:
			if msg.Result {
				report(at, proto.LogEntry{Kind: proto.Ended, Text: wire.Clean(msg.Text, proto.MaxChat), Result: r.Result, Replay: r.Source.Name})
			}
		}
	}))
}
