package replayfile

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
)

// A Writer writes one file. Each chunk leaves in one write, so that a crash spoils only the last.
type Writer struct {
	w io.Writer
	// Size is the bytes written so far.
	Size   int64
	frames int

	chunk, text bytes.Buffer
	// fast also finds repeats. plain only shortens frequent bytes, which never passes maxRatio.
	fast, plain *flate.Writer
}

// NewWriter writes the start of a file. content may be empty.
func NewWriter(w io.Writer, h *Header, content []byte) (*Writer, error) {
	out := &Writer{w: w}
	text, err := json.Marshal(h)
	switch {
	case err != nil:
		return nil, err
	case len(text) > maxHeader || len(content) > MaxContent:
		return nil, fmt.Errorf("the schema has %d bytes and the content %d; the limits are %d and %d", len(text), len(content), maxHeader, MaxContent)
	}
	if err := out.write(binary.LittleEndian.AppendUint16([]byte(magic), Version)); err != nil {
		return nil, err
	}
	out.begin(headerChunk)
	out.deflate(text)
	if err := out.end(); err != nil || len(content) == 0 {
		return out, err
	}
	out.begin(contentChunk)
	out.chunk.Write(content)
	return out, out.end()
}

// Write adds the next block.
func (w *Writer) Write(b *Block) error {
	w.text.Reset()
	lines := json.NewEncoder(&w.text)
	for i := range b.Events {
		if err := lines.Encode(&b.Events[i]); err != nil {
			return err
		}
	}
	if size := max(w.text.Len(), len(b.States)); size > maxBlock {
		return fmt.Errorf("one second takes %d bytes; the limit is %d", size, maxBlock)
	}
	kind := byte(deltaChunk)
	if b.Key {
		kind = keyChunk
	}
	w.begin(kind)
	w.chunk.Write(binary.AppendUvarint(binary.AppendUvarint(w.chunk.AvailableBuffer(), uint64(w.frames)), uint64(b.Frames)))
	w.deflate(w.text.Bytes())
	w.deflate(b.States)
	w.frames += b.Frames
	return w.end()
}

// Close ends the file. finished says that the match has been played to its end.
func (w *Writer) Close(finished bool) error {
	w.begin(endChunk)
	w.chunk.Write(binary.LittleEndian.AppendUint32(nil, uint32(w.frames)))
	var flag byte
	if finished {
		flag = 1
	}
	w.chunk.WriteByte(flag)
	return w.end()
}

func (w *Writer) begin(kind byte) {
	w.chunk.Reset()
	w.chunk.Write([]byte{kind, 0, 0, 0, 0})
}

func (w *Writer) end() error {
	b := w.chunk.Bytes()
	binary.LittleEndian.PutUint32(b[1:], uint32(len(b)-chunkHead))
	return w.write(binary.LittleEndian.AppendUint32(b, crc32.ChecksumIEEE(b)))
}

func (w *Writer) write(b []byte) error {
	n, err := w.w.Write(b)
	w.Size += int64(n)
	return err
}

// deflate adds to the chunk the length of raw, the length that it compresses to, and those bytes.
func (w *Writer) deflate(raw []byte) {
	var packed []byte
	if len(raw) > 0 {
		packed = compress(&w.fast, flate.BestSpeed, raw)
	}
	if len(raw) > maxRatio*len(packed)+ratioSlack {
		packed = compress(&w.plain, flate.HuffmanOnly, raw)
	}
	w.chunk.Write(binary.AppendUvarint(binary.AppendUvarint(w.chunk.AvailableBuffer(), uint64(len(raw))), uint64(len(packed))))
	w.chunk.Write(packed)
}

// compress makes the compressor on its first use. Neither a valid level nor a write to memory can fail.
func compress(compressor **flate.Writer, level int, raw []byte) []byte {
	var out bytes.Buffer
	if *compressor == nil {
		*compressor, _ = flate.NewWriter(&out, level)
	} else {
		(*compressor).Reset(&out)
	}
	_, _ = (*compressor).Write(raw)
	_ = (*compressor).Close()
	return out.Bytes()
}
