package match

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/internal/replayfile"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
)

// The errors that refuse a replay wrap one of these. Each reads on from "the file is".
var (
	ErrNotReplay     = replayfile.ErrForeign
	ErrNewerReplay   = replayfile.ErrNewer
	ErrDamagedReplay = replayfile.ErrDamaged
)

// ReplayInfo is what a list of replays shows.
type ReplayInfo struct {
	Round
	Started time.Time
	// Length is the time from the first tick to the last.
	Length time.Duration
	// Finished says that the match was played to its end. CutShort says that the
	// file was never closed: it is still being written, or there was a crash or a full disk.
	Finished, CutShort bool
	// Resumed says that a new host began the recording in mid-round. The old host has the part before.
	Resumed bool
}

// A Replay is a recorded round. It reads from its source as it is played, and
// any number of goroutines may share it.
type Replay struct {
	ReplayInfo
	// Unknown names the entity types and fields in the file that the game does not
	// have, and that are left out. A test can use it to find what [ReplayFormat.Renamed] lacks.
	Unknown []string

	file        *replayfile.File
	codec       *replayCodec
	conversions []conversion
}

// StatReplay reads only the start and the end of a replay of size bytes. The
// Length of one that is CutShort is then not known, and zero.
func (g Game[P, C]) StatReplay(r io.ReaderAt, size int64) (ReplayInfo, error) {
	file, err := replayfile.Open(r, size)
	if err != nil {
		return ReplayInfo{}, err
	}
	return g.replayCodec().info(file)
}

// OpenReplay reads a replay of size bytes and checks its checksums. One that is
// cut short opens as far as it goes. Time and memory stay in proportion to size, whatever r holds.
func (g Game[P, C]) OpenReplay(r io.ReaderAt, size int64) (*Replay, error) {
	file, err := replayfile.Open(r, size)
	if err == nil {
		err = file.Index()
	}
	if err != nil {
		return nil, err
	}
	replay := &Replay{file: file, codec: g.replayCodec()}
	replay.ReplayInfo, err = replay.codec.info(file)
	if err != nil {
		return nil, err
	}
	replay.conversions, replay.Unknown = replay.codec.conversions(&file.Header)
	return replay, nil
}

func (c *replayCodec) info(file *replayfile.File) (ReplayInfo, error) {
	rate := tickRate(file.TickRate)
	if file.Game != c.Name {
		return ReplayInfo{}, fmt.Errorf("%w of %s (it is one of %q)", ErrNotReplay, c.Name, protocol.Clean(file.Game, MaxName))
	}
	setup, err := loadBytes(file.Setup, c.Setup)
	if err = errors.Join(err, rate.check()); err != nil {
		return ReplayInfo{}, fmt.Errorf("%w (%s)", ErrNewerReplay, protocol.Clean(err.Error(), MaxName))
	}
	info := ReplayInfo{
		Round: Round{ID: file.Round, TickRate: file.TickRate, Setup: setup}, Started: file.Started,
		Length: time.Duration(max(file.Frames-1, 0)) * rate.period(), Finished: file.Finished, CutShort: !file.Ended, Resumed: file.Resumed,
	}
	copy(info.Hash[:], file.ContentHash)
	return info, nil
}

// Content returns the round's content, or nil if the replay has none. The caller must not change it.
func (r *Replay) Content() []byte { return r.file.Content }

// Events calls visit for each PlayerJoined, PlayerChanged, PlayerLeft and
// Message in the replay, with its time. It reads no entities, so it is quick.
func (r *Replay) Events(visit func(at time.Duration, ev Event)) error {
	members := memberList{self: -1}
	var events []Event
	return r.file.Events(0, r.file.Frames, func(stored *replayfile.Event) {
		events = r.appendEvents(events[:0], &members, stored)
		for _, ev := range events {
			visit(time.Duration(stored.Frame)*tickRate(r.TickRate).period(), ev)
		}
	})
}

// Check decodes every tick, and returns the first damage that it finds.
func (r *Replay) Check() error {
	for cursor := r.file.NewCursor(); cursor.Frame < r.file.Frames-1; {
		if err := cursor.Next(); err != nil {
			return err
		}
	}
	return nil
}

// appendEvents applies a stored event to members, and appends what a live client
// would report. A message that the game no longer has, or cannot use, is left out.
func (r *Replay) appendEvents(events []Event, members *memberList, stored *replayfile.Event) []Event {
	for _, p := range stored.Roster {
		events = members.add(events, &rosterChange{members: []Member{r.member(&p)}, earlier: true})
	}
	switch {
	case stored.Player != nil:
		return members.add(events, &rosterChange{members: []Member{r.member(stored.Player)}})
	case stored.Left != nil:
		return members.remove(events, &departure{*stored.Left, session.Reason{Code: session.Quit, Text: protocol.Clean(stored.Reason, MaxName)}})
	}
	if empty := r.codec.messages.New(r.codec.today(stored.Type)); empty != nil {
		if msg, err := loadMessage(stored.Message, empty); err == nil {
			events = append(events, Event{Kind: Message, Message: msg})
		}
	}
	return events
}

func (r *Replay) member(p *replayfile.Member) Member {
	info, _ := loadBytes(p.Info, r.codec.Info) // a player whose Info cannot be used has none
	return Member{ID: p.ID, Key: p.Key, Name: protocol.Clean(p.Name, MaxName), Info: info, Bot: p.Bot, Host: p.Host, Entity: replica.ID(p.Entity)}
}
