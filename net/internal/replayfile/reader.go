package replayfile

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sort"
	"strings"
	"time"
)

// A File is a replay that is being read. Its blocks stay on disk until they are needed.
type File struct {
	Header
	// Frames counts the frames. Ended says that the file was closed, and so is not
	// cut short, and Finished that the match was played to its end.
	Frames          int
	Ended, Finished bool
	// Content and blocks are filled in by Index.
	Content []byte
	blocks  []blockRef

	r    io.ReaderAt
	size int64
	// body is where the chunk after the header starts.
	body int64
}

// A blockRef says where a block is.
type blockRef struct {
	offset int64
	first  int
	key    bool
}

// errBadChunk is a chunk that is incomplete or fails its checksum.
var errBadChunk = errors.New("bad chunk")

// Open reads the header and the end of a file, which is enough to list it.
func Open(r io.ReaderAt, size int64) (*File, error) {
	f := &File{r: r, size: size}
	if err := f.readPrefix(); err != nil {
		return nil, err
	}
	kind, payload, err := f.chunk(int64(prefixSize), maxHeader)
	if errors.Is(err, errBadChunk) || err == nil && kind != headerChunk {
		return nil, damaged("its header is incomplete or altered")
	}
	if err != nil {
		return nil, err
	}
	in := input{rest: payload}
	text, err := in.section().inflate()
	if err == nil {
		err = json.Unmarshal(text, &f.Header)
	}
	if err != nil {
		return nil, damaged("its header cannot be read")
	}
	f.body = int64(prefixSize + chunkOverhead + len(payload))
	if kind, payload, err := f.chunk(max(size-endSize, f.body), endSize); err == nil && kind == endChunk {
		f.readEnd(payload)
	}
	return f, f.check()
}

func (f *File) readPrefix() error {
	prefix := make([]byte, min(int64(prefixSize), max(f.size, 0)))
	if n, err := f.r.ReadAt(prefix, 0); n < len(prefix) {
		return err
	}
	switch start := string(prefix); {
	case f.size <= 0:
		return fmt.Errorf("%w (it is empty)", ErrForeign)
	case len(start) < prefixSize && strings.HasPrefix(magic, start[:min(len(start), len(magic))]):
		return damaged("it ends after %d bytes", f.size)
	case !strings.HasPrefix(start, magic) && strings.Contains(start, magic[1:4]):
		return damaged("it has been copied or saved as text")
	case !strings.HasPrefix(start, magic):
		return ErrForeign
	}
	switch version := binary.LittleEndian.Uint16(prefix[len(magic):]); {
	case version > Version:
		return fmt.Errorf("%w (its format is %d, and this release reads up to %d)", ErrNewer, version, Version)
	case version == 0:
		return damaged("its format is 0")
	case f.size > MaxSize:
		return damaged("it has %d bytes; the limit is %d", f.size, int64(MaxSize))
	}
	return nil
}

func (f *File) readEnd(payload []byte) {
	if len(payload) == endSize-chunkOverhead {
		f.Frames = int(binary.LittleEndian.Uint32(payload))
		f.Ended = true
		f.Finished = payload[4] != 0
	}
}

// chunk reads the chunk at an offset, if its payload has at most limit bytes.
func (f *File) chunk(offset int64, limit int) (kind byte, payload []byte, err error) {
	var head [chunkHead]byte
	if offset+chunkOverhead > f.size {
		return 0, nil, errBadChunk
	}
	if _, err := f.r.ReadAt(head[:], offset); err != nil {
		return 0, nil, err
	}
	length := int64(binary.LittleEndian.Uint32(head[1:]))
	if length > int64(limit) || offset+chunkOverhead+length > f.size {
		return 0, nil, errBadChunk
	}
	b := make([]byte, chunkOverhead+length)
	if n, err := f.r.ReadAt(b, offset); n < len(b) {
		return 0, nil, err
	}
	b, sum := b[:chunkHead+length], b[chunkHead+length:]
	if crc32.ChecksumIEEE(b) != binary.LittleEndian.Uint32(sum) {
		return 0, nil, errBadChunk
	}
	return b[0], b[chunkHead:], nil
}

// Index checks every chunk, and notes where the blocks are. A file that was
// never ended counts up to its first bad chunk; in one that was, a bad chunk is damage.
func (f *File) Index() error {
	var frames, groupBlocks, groupBytes int
	for offset, atEnd := f.body, false; !atEnd; {
		kind, payload, err := f.chunk(offset, MaxContent)
		switch {
		case errors.Is(err, errBadChunk) && f.Ended:
			return f.damagedAt(frames)
		case errors.Is(err, errBadChunk):
			atEnd, f.Frames = true, frames
		case err != nil:
			return err
		case kind == endChunk:
			atEnd = true
			f.readEnd(payload)
		case kind == contentChunk && offset == f.body:
			f.Content = payload
		case kind == keyChunk, kind == deltaChunk && frames > 0:
			b, ok := parseBlock(payload)
			if kind == keyChunk {
				groupBlocks, groupBytes = 0, 0
			}
			groupBlocks, groupBytes = groupBlocks+1, groupBytes+b.states.size+b.events.size
			if !ok || b.first != frames || groupBlocks > maxGroupBlocks || groupBytes > maxGroup || len(f.blocks) == maxBlocks {
				return f.damagedAt(frames)
			}
			f.blocks = append(f.blocks, blockRef{offset, frames, kind == keyChunk})
			frames += b.frames
		case kind < 'a' || kind > 'z':
			// A later release may add chunks that can be skipped, and names them in lower case.
			return f.damagedAt(frames)
		}
		offset += int64(chunkOverhead + len(payload))
	}
	switch {
	case frames != f.Frames:
		return f.damagedAt(frames)
	case frames == 0:
		return damaged("it ends before its first frame")
	}
	return nil
}

func (f *File) damagedAt(frame int) error {
	return damaged("after %v of play", time.Duration(frame/f.TickRate)*time.Second)
}

// A storedBlock is a block as it lies in the file.
type storedBlock struct {
	first, frames  int
	events, states section
}

// A section is deflated bytes, and the size that they inflate to.
type section struct {
	size   int
	packed []byte
}

func parseBlock(payload []byte) (b storedBlock, ok bool) {
	in := input{rest: payload}
	b = storedBlock{in.upTo(maxBlocks * maxBlockFrames), in.upTo(maxBlockFrames), in.section(), in.section()}
	return b, !in.failed && b.frames > 0
}

func (s section) inflate() ([]byte, error) {
	raw := make([]byte, s.size)
	if s.size == 0 {
		return raw, nil
	}
	_, err := io.ReadFull(flate.NewReader(bytes.NewReader(s.packed)), raw)
	return raw, err
}

// block reads block number i again. The file may have changed since Index.
func (f *File) block(i int) (storedBlock, error) {
	ref := f.blocks[i]
	_, payload, err := f.chunk(ref.offset, MaxContent)
	if err != nil && !errors.Is(err, errBadChunk) {
		return storedBlock{}, err
	}
	b, ok := parseBlock(payload)
	if !ok || b.first != ref.first {
		return b, f.damagedAt(ref.first)
	}
	return b, nil
}

// keyBlock is the number of the last block up to a frame that starts with a keyframe.
func (f *File) keyBlock(frame int) int {
	i := max(sort.Search(len(f.blocks), func(i int) bool { return f.blocks[i].first > frame })-1, 0)
	for !f.blocks[i].key {
		i--
	}
	return i
}

// Events calls visit for the events from the last keyframe up to the frame
// from, and on to the frame to. The first is that keyframe's Roster; later rosters are left out.
func (f *File) Events(from, to int, visit func(*Event)) error {
	start := f.keyBlock(from)
	for i := start; i < len(f.blocks) && f.blocks[i].first <= to; i++ {
		b, err := f.block(i)
		if err != nil {
			return err
		}
		events, err := f.readEvents(b)
		if err != nil {
			return err
		}
		for n := range events {
			if e := &events[n]; e.Frame <= to && (e.Roster == nil || i == start && n == 0) {
				visit(e)
			}
		}
	}
	return nil
}

func (f *File) readEvents(b storedBlock) (events []Event, err error) {
	const maxEvents = 1 << 16
	text, err := b.events.inflate()
	if err != nil {
		return nil, f.damagedAt(b.first)
	}
	frame := 0
	for line := range bytes.Lines(text) {
		var e Event
		// Counting the braces first bounds what a roster of empty players would allocate.
		if len(events) == maxEvents || bytes.Count(line, []byte("{")) > maxEvents || json.Unmarshal(line, &e) != nil || e.Frame < frame || e.Frame >= b.frames || !e.valid() {
			return nil, f.damagedAt(b.first)
		}
		frame, e.Frame = e.Frame, b.first+e.Frame
		events = append(events, e)
	}
	return events, nil
}

func (e *Event) valid() bool {
	isID := func(id int) bool { return id >= 0 && id < MaxPlayers }
	for _, p := range e.Roster {
		if !isID(p.ID) {
			return false
		}
	}
	return (e.Player == nil || isID(e.Player.ID)) && (e.Left == nil || isID(*e.Left))
}

// input reads from bytes. After a failure it returns zeros.
type input struct {
	rest   []byte
	failed bool
}

func (in *input) fail() { in.rest, in.failed = nil, true }

func (in *input) uvarint() uint64 {
	v, n := binary.Uvarint(in.rest)
	if n <= 0 {
		in.fail()
		return 0
	}
	in.rest = in.rest[n:]
	return v
}

func (in *input) upTo(limit int) int {
	v := in.uvarint()
	if limit < 0 || v > uint64(limit) {
		in.fail()
		return 0
	}
	return int(v)
}

func (in *input) take(n int) []byte {
	if n > len(in.rest) {
		in.fail()
		return nil
	}
	taken := in.rest[:n]
	in.rest = in.rest[n:]
	return taken
}

func (in *input) section() section {
	size := in.upTo(maxBlock)
	packed := in.take(in.upTo(MaxContent))
	if size > maxRatio*len(packed)+ratioSlack {
		in.fail()
		return section{}
	}
	return section{size, packed}
}
