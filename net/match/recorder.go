package match

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/replayfile"
	"github.com/lanfall-game/lanfall/net/replay"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A Recorder records each round of a Server into a file in [Options.Replays],
// and sends players the replays of finished rounds. The tick only encodes what
// has changed; another goroutine compresses and writes it. A pause is left out,
// and so is any time with no players.
//
// Like the Server's, its methods and fields need the mutex.
type Recorder struct {
	// Label goes into the names of the files that are begun from now on. It might name the level.
	Label string
	// OnFailure, if set, is told why a recording has stopped, such as a full disk.
	// The match goes on, and the next round is recorded again.
	OnFailure func(error)
	// Highlights makes MarkHighlight and SendHighlight work, with or without a folder.
	Highlights bool
	// Discard has a round's file deleted if it is set when the recording ends.
	Discard bool
	// Offer, if set, is asked whether a round that this server has not recorded may
	// be fetched from the folder, such as one of an earlier run.
	Offer func(round uint64) bool

	server *Server
	codec  *replayCodec
	types  []replayfile.Type
	kinds  []recordedKind

	round recording
	// writers are the files that have not yet been closed and found to be whole.
	writers []*replayWriter
	sender  replaySender
}

// A recording is the state of the present round's.
type recording struct {
	id     uint64
	header *replayfile.Header
	// encoder is nil before the first frame, and writer also if no file is written.
	encoder *replayfile.Encoder
	writer  *replayWriter
	// captured is the World's tick in the last frame.
	captured int64
	// finishing is set by Finish, and over once the last frame has been recorded.
	finishing, over bool

	// players is indexed by ID and up to date. pending are the events since the
	// last frame, and before is the players as they were then, if they have changed.
	players, before []*replayfile.Member
	pending         []replayfile.Event
	highlight       highlight
}

func (r *Recorder) init(s *Server, codec *replayCodec) {
	r.server, r.codec, r.sender.server = s, codec, s
	r.types, r.kinds = codec.schema(s.rate)
}

// Recorder returns the server's one Recorder.
func (s *Server) Recorder() *Recorder { return &s.recorder }

// Path returns the file of the present round. It is empty if there is none yet, or if writing it has failed.
func (r *Recorder) Path() string {
	if w := r.round.writer; r.follow() && w != nil && w.failure() == nil {
		return r.round.writer.path
	}
	return ""
}

// Finish ends the round's recording with the present tick. Only then may it be
// fetched, since a replay of a match in progress would show where everybody is.
func (r *Recorder) Finish() {
	r.follow()
	r.round.finishing = true
}

// Add records one of the game's messages without sending it to anybody.
func (r *Recorder) Add(msg wire.Message) { r.note(msg) }

func (r *Recorder) wanted() bool { return r.server.options.Replays.Dir != "" || r.Highlights }

// follow ends the recording of a round that is no longer the server's. It reports whether the round is the same.
func (r *Recorder) follow() (same bool) {
	s := r.server
	if r.round.id == s.rounds.info.ID {
		return true
	}
	r.end()
	r.round = recording{id: s.rounds.info.ID, captured: math.MinInt64}
	return false
}

// note takes a message that everybody is sent.
func (r *Recorder) note(message wire.Message) {
	r.follow()
	round := &r.round
	if round.over || !r.wanted() {
		return
	}
	switch msg := message.(type) {
	case *rosterChange:
		for _, m := range msg.members {
			round.setPlayer(m.ID, r.storedPlayer(m), "")
		}
	case *spawnNotice:
		round.setPlayer(msg.id, r.storedPlayer(r.server.Player(msg.id).Member), "")
	case *departure:
		round.setPlayer(msg.id, nil, msg.reason.Text)
	default:
		const maxPending = 4096
		name := reflect.TypeOf(msg).Elem().Name()
		if r.codec.messages.New(name) == nil || r.codec.omits(name) || len(round.pending) >= maxPending {
			return
		}
		if text, err := json.Marshal(msg); err == nil {
			round.pending = append(round.pending, replayfile.Event{Type: name, Message: text})
		}
	}
}

func (r *Recorder) storedPlayer(m Member) *replayfile.Member {
	return &replayfile.Member{ID: m.ID, Key: m.Key, Name: m.Name, Bot: m.Bot, Host: m.Host, Entity: uint32(m.Entity), Info: storeBytes(m.Info, r.codec.Info)}
}

// setPlayer records that a player has joined or changed, or with nil that they
// have left. Before the first frame it does nothing, because that frame has the whole roster.
func (round *recording) setPlayer(id int, p *replayfile.Member, reason string) {
	if round.encoder == nil {
		return
	}
	if round.before == nil {
		round.before = append([]*replayfile.Member{}, round.players...)
	}
	for len(round.players) <= id {
		round.players = append(round.players, nil)
	}
	round.players[id] = p
	event := replayfile.Event{Player: p}
	if p == nil {
		event = replayfile.Event{Left: &id, Reason: reason}
	}
	round.pending = append(round.pending, event)
}

// afterTick records the tick, before the World advances.
func (r *Recorder) afterTick() {
	s := r.server
	r.follow()
	round := &r.round
	if !round.over && r.wanted() {
		occupied := slices.ContainsFunc(s.roster.players, func(p *Player) bool { return p != nil })
		playing := occupied && !s.clock.told.stopped
		if playing && round.encoder == nil {
			r.begin()
		}
		if playing || round.encoder != nil && (len(round.pending) > 0 || round.finishing) {
			r.recordFrame()
		}
	}
	if round.finishing {
		r.end()
	}
	if round.highlight.due {
		r.sendHighlight()
	}
	r.checkWriters()
	r.sender.upload()
}

func (r *Recorder) begin() {
	s, round := r.server, &r.round
	info := s.rounds.info.Round
	round.header = &replayfile.Header{
		Game: r.codec.Name, TickRate: info.TickRate, Round: info.ID, Started: s.now, Resumed: info.ID == s.regrouping.resumed,
		Setup: storeBytes(info.Setup, r.codec.Setup), ContentHash: info.Hash[:], Types: r.types,
	}
	round.encoder, round.players = replayfile.NewEncoder(round.header), make([]*replayfile.Member, len(s.roster.players))
	for p := range s.roster.all {
		round.players[p.ID] = r.storedPlayer(p.Member)
	}
	if folder := s.options.Replays; folder.Dir != "" {
		round.writer = startReplayWriter(folder, replay.Name(s.now, r.Label, info.ID, round.header.Resumed), round.header, s.rounds.contentLoader())
		r.writers = append(r.writers, round.writer)
	}
}

func (r *Recorder) recordFrame() {
	s, round := r.server, &r.round
	world, encoder, since := s.World(), round.encoder, round.captured
	if encoder.Begin(int64(s.clock.told.gameTime(float64(world.Tick())))) {
		since = math.MinInt64
		encoder.Add(round.roster())
	}
	for _, event := range round.pending {
		encoder.Add(event)
	}
	round.pending = round.pending[:0]
	round.before = nil
	round.captured = world.Tick()
	for slot := range world.ChangedAfter(since) {
		if kind := &r.kinds[slot.Kind]; slot.Generation == 0 || kind.number < 0 {
			encoder.Remove(slot.Index)
		} else {
			encoder.Set(slot.Index, slot.Generation, kind.number, slot.State, kind.from)
		}
	}
	block, err := encoder.End()
	if err != nil {
		round.over = true
		round.encoder = nil
		round.highlight = highlight{}
		if round.writer != nil {
			round.writer.fail(err)
			round.writer.close(false)
		}
		return
	}
	r.store(block)
}

// roster is the event that lists the players as of the last frame.
func (round *recording) roster() replayfile.Event {
	players := round.players
	if round.before != nil {
		players = round.before
	}
	event := replayfile.Event{Roster: []replayfile.Member{}}
	for _, p := range players {
		if p != nil {
			event.Roster = append(event.Roster, *p)
		}
	}
	return event
}

// store passes on a sealed block, if there is one.
func (r *Recorder) store(block *replayfile.Block) {
	if block != nil && r.Highlights {
		r.round.highlight.add(block, r.server.rate)
	}
	if block != nil && r.round.writer != nil {
		r.round.writer.add(block)
	}
}

// end closes the round's recording, if it is open.
func (r *Recorder) end() {
	round := &r.round
	if round.over || round.encoder == nil {
		round.over = true
		return
	}
	round.over = true
	r.store(round.encoder.Seal())
	if round.writer == nil {
		return
	}
	round.writer.discarded.Store(r.Discard)
	round.writer.close(round.finishing)
	if round.finishing && !r.Discard {
		r.sender.offer(round.id, round.writer)
	}
}

// checkWriters reports each failure once, and forgets the files that are complete.
func (r *Recorder) checkWriters() {
	var failures []error
	r.writers = slices.DeleteFunc(r.writers, func(w *replayWriter) bool {
		closed, err := w.closed(), w.failure()
		if err != nil {
			failures = append(failures, err)
		}
		return closed || err != nil
	})
	for _, err := range failures {
		if r.OnFailure != nil {
			r.OnFailure(err)
		}
	}
}

// close ends the recording of a server that has stopped, and waits for the
// disk, but not for one that hangs. Call it with the mutex free.
func (r *Recorder) close() {
	var writers []*replayWriter
	r.server.Do(func() {
		r.end()
		writers = slices.Clone(r.writers)
	})
	giveUp := time.After(5 * time.Second)
	for _, w := range writers {
		select {
		case <-w.done:
		case <-giveUp:
			return
		}
	}
}
