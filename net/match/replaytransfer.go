package match

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/replay"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	// maxFetchedReplay is the largest replay that a server sends, in bytes.
	maxFetchedReplay = 64 << 20
	// offeredReplays is how many of a server's latest finished rounds can be fetched.
	offeredReplays = 4
	// One client has at most replayQueue bytes waiting, and all together are given
	// replayChunksPerTick chunks, so that downloads never hold up the match.
	replayQueue, replayChunksPerTick = 64 << 10, 12
)

// A replayRequest asks for the replay of a round.
type replayRequest struct{ round uint64 }

func (m *replayRequest) Wire(c *wire.Codec) { wire.Bits(c, &m.round, 64) }

// A replayChunk is the next part of a replay or, if size is zero, a refusal.
type replayChunk struct {
	round     uint64
	highlight bool
	size      int
	// text is the file's name, or the reason for a refusal.
	text string
	data []byte
}

func (m *replayChunk) Wire(c *wire.Codec) {
	const maxText = 200
	wire.Bits(c, &m.round, 64)
	c.Bool(&m.highlight)
	wire.Uint(c, &m.size)
	m.text = protocol.Clean(m.text, maxText)
	c.String(&m.text, maxText)
	m.text = protocol.Clean(m.text, maxText)
	c.Rest(&m.data)
	if m.size < 0 || m.size > maxFetchedReplay {
		c.Fail(wire.ErrRange)
	}
}

// A replaySender sends replays to the clients.
type replaySender struct {
	server  *Server
	offered []*replaySource
	// uploads holds each client's, of which the first is under way.
	uploads map[session.Peer][]*replayUpload
}

// A replaySource is a replay that can be sent. A file's data is in memory only while somebody fetches it.
type replaySource struct {
	round   uint64
	writer  *replayWriter
	name    string
	data    []byte
	loading bool
	err     error
}

type replayUpload struct {
	round     uint64
	highlight bool
	source    *replaySource
	sent      int
}

// offer lets a round be fetched: from a writer's file, or else from the one that the folder has.
func (s *replaySender) offer(round uint64, writer *replayWriter) *replaySource {
	source := &replaySource{round: round, writer: writer}
	s.offered = append(s.offered[max(len(s.offered)+1-offeredReplays, 0):], source)
	return source
}

// answer takes a client's request. One that comes while the client's last is under way is ignored.
func (s *replaySender) answer(peer session.Peer, round uint64) {
	if slices.ContainsFunc(s.uploads[peer], func(u *replayUpload) bool { return !u.highlight }) {
		return
	}
	source := &replaySource{err: errors.New("this host has no replay of that match")}
	switch i := slices.IndexFunc(s.offered, func(o *replaySource) bool { return o.round == round }); {
	case i >= 0:
		source = s.offered[i]
		s.load(source)
	case s.server.options.Replays.Dir == "":
		source.err = errors.New("this host does not record its matches")
	case round == s.server.rounds.info.ID:
		source.err = replay.ErrUnfinished
	case s.server.recorder.Offer != nil && s.server.recorder.Offer(round):
		source = s.offer(round, nil)
		s.load(source)
	}
	s.start(peer, &replayUpload{round: round, source: source})
}

func (s *replaySender) start(peer session.Peer, upload *replayUpload) {
	const mostWaiting = 3
	if s.uploads == nil {
		s.uploads = map[session.Peer][]*replayUpload{}
	}
	if !upload.highlight || len(s.uploads[peer]) < mostWaiting {
		s.uploads[peer] = append(s.uploads[peer], upload)
	}
}

func (s *replaySender) load(source *replaySource) {
	if source.loading || source.data != nil || source.err != nil {
		return
	}
	source.loading = true
	folder := s.server.options.Replays
	s.server.Background(func() func() {
		name, err := source.fileName(folder)
		var data []byte
		if err == nil {
			data, err = readRecorded(folder, name)
		}
		return func() {
			source.name = name
			source.data = data
			source.err = err
			source.loading = false
		}
	})
}

// fileName waits for the file to be written. Like readRecorded's, its errors are for a guest to read.
func (source *replaySource) fileName(folder replay.Folder) (string, error) {
	w := source.writer
	if w == nil {
		return filepath.Base(folder.Find(source.round)), nil
	}
	<-w.done
	if err := w.failure(); err != nil {
		return "", fmt.Errorf("the host could not record it: %w", err)
	}
	return filepath.Base(w.path), nil
}

func readRecorded(folder replay.Folder, name string) ([]byte, error) {
	file, err := folder.OpenFinished(name)
	if err != nil {
		return nil, errors.New("the host no longer has it")
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFetchedReplay+1))
	switch {
	case err != nil || len(data) == 0:
		return nil, errors.New("the host cannot read it")
	case len(data) > maxFetchedReplay:
		return nil, fmt.Errorf("it is past the limit of %d MiB for a download; copy it from the host's folder", maxFetchedReplay>>20)
	}
	return data, nil
}

// upload queues the next chunks. The map's changing order shares them out among the clients.
func (s *replaySender) upload() {
	if len(s.uploads) == 0 {
		return
	}
	allowed := replayChunksPerTick
	for peer, waiting := range s.uploads {
		switch {
		case s.server.roster.byPeer[peer] == nil, len(waiting) == 0:
			delete(s.uploads, peer)
		case !waiting[0].source.loading && s.send(peer, waiting[0], &allowed):
			s.uploads[peer] = waiting[1:]
		}
	}
	if len(s.uploads) == 0 {
		for _, source := range s.offered {
			source.data = nil
		}
	}
}

// send queues what a client's link has room for, and reports whether the upload is complete.
func (s *replaySender) send(peer session.Peer, u *replayUpload, allowed *int) (complete bool) {
	network, source := &s.server.network, u.source
	if source.err != nil {
		network.tell(&replayChunk{round: u.round, text: source.err.Error()}, peer)
		return true
	}
	for queued := network.Stats(peer).Queued; *allowed > 0 && queued < replayQueue && u.sent < len(source.data); queued += chunkSize {
		chunk := replayChunk{u.round, u.highlight, len(source.data), source.name, source.data[u.sent:min(u.sent+chunkSize, len(source.data))]}
		if network.Send(peer, session.Bulk, &chunk) != nil {
			break
		}
		u.sent += len(chunk.data)
		*allowed--
	}
	return u.sent == len(source.data)
}

// A FetchedReplay is a replay that a server has sent.
type FetchedReplay struct {
	// Round is the ID of the round. Name is that of the server's file, and empty for a highlight.
	Round uint64
	Name  string
	Data  []byte
}

// replayReceiver is a client's end of a replaySender.
type replayReceiver struct {
	// fetching is set while the replay of the round wanted is awaited.
	fetching bool
	wanted   uint64
	// partial is what has come of a replay of size bytes.
	partial   FetchedReplay
	size      int
	highlight bool
}

// FetchReplay asks the server for the replay of one of the last few rounds that
// it has finished, and does nothing while an earlier request is open. The answer
// is a [ReplayArrived] event. A replay of more than 64 MiB is refused.
func (c *Client[P, C]) FetchReplay(round uint64) {
	r := &c.replays
	if r.fetching {
		return
	}
	r.fetching, r.wanted = true, round
	if c.outbox.term == 0 || c.node.Send(session.Reliable, &replayRequest{round}) != nil {
		c.events = r.interrupt(c.events)
	}
}

// FetchProgress returns how much of the replay asked for has come, from 0 to 1.
func (c *Client[P, C]) FetchProgress() float64 {
	if r := &c.replays; !r.highlight {
		return float64(len(r.partial.Data)) / float64(max(r.size, 1))
	}
	return 0
}

// interrupt ends all downloads, because there is no connection.
func (r *replayReceiver) interrupt(events []Event) []Event {
	if r.fetching {
		events = append(events, Event{Kind: ReplayArrived, Err: errors.New("the connection to the host was lost")})
	}
	*r = replayReceiver{}
	return events
}

// receive takes a chunk, and appends the event that it leads to, if any.
func (r *replayReceiver) receive(events []Event, chunk *replayChunk) []Event {
	if !chunk.highlight && (!r.fetching || chunk.round != r.wanted) {
		return events
	}
	if !chunk.highlight && chunk.size == 0 {
		r.fetching = false
		return append(events, Event{Kind: ReplayArrived, Err: errors.New(chunk.text)})
	}
	if chunk.round != r.partial.Round || chunk.size != r.size || chunk.highlight != r.highlight {
		r.partial = FetchedReplay{Round: chunk.round}
		r.size = chunk.size
		r.highlight = chunk.highlight
	}
	r.partial.Data = append(r.partial.Data, chunk.data...)
	if len(r.partial.Data) < r.size {
		return events
	}
	whole := r.partial
	r.partial = FetchedReplay{}
	r.size = 0
	r.fetching = r.fetching && chunk.highlight
	// Another kind of name could lead out of a folder, or keep the file from ever being deleted.
	if replay.IsRecordedName(chunk.text) {
		whole.Name = chunk.text
	}
	if chunk.highlight {
		return append(events, Event{Kind: HighlightArrived, Replay: &whole})
	}
	return append(events, Event{Kind: ReplayArrived, Replay: &whole})
}
