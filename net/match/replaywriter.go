package match

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/lanfall-game/lanfall/net/internal/replayfile"
	"github.com/lanfall-game/lanfall/net/replay"
)

const (
	// A disk may fall this far behind, in blocks of about a second and in bytes, before the recording stops.
	maxQueuedBlocks, maxQueuedBytes = 8192, 64 << 20
	// pruneEvery is by how many bytes a file grows before its folder is measured again.
	pruneEvery = 256 << 10
)

// A replayWriter writes one file in a goroutine of its own. None of its methods waits.
type replayWriter struct {
	folder replay.Folder
	path   string

	blocks chan *replayfile.Block
	queued atomic.Int64
	// These are set before blocks is closed.
	finished  bool
	discarded atomic.Bool
	err       atomic.Pointer[error]
	done      chan struct{}
}

// A syncedFile is the part of an os.File that a replayWriter uses.
type syncedFile interface {
	io.WriteCloser
	Sync() error
}

// createReplay is a variable so that tests can make the disk full or slow.
var createReplay = func(folder replay.Folder, name string) (syncedFile, error) { return folder.Create(name) }

func startReplayWriter(folder replay.Folder, name string, header *replayfile.Header, content func() []byte) *replayWriter {
	w := &replayWriter{folder: folder, path: filepath.Join(folder.Dir, name), blocks: make(chan *replayfile.Block, maxQueuedBlocks), done: make(chan struct{})}
	create := createReplay
	go func() {
		defer close(w.done)
		file, err := create(folder, name)
		if err != nil {
			w.fail(err)
			return
		}
		playable, err := w.write(file, header, content())
		if err = errors.Join(err, file.Close()); err != nil {
			w.fail(err)
		}
		if !playable || w.discarded.Load() {
			_ = os.Remove(w.path) // if it stays, it is listed as damaged
		}
		folder.Prune(name)
	}()
	return w
}

// write fills the file, and reports whether it got as far as the first block.
func (w *replayWriter) write(file syncedFile, header *replayfile.Header, content []byte) (playable bool, err error) {
	out, err := replayfile.NewWriter(file, header, content)
	if err != nil {
		return false, err
	}
	pruneAt := int64(0)
	for block := range w.blocks {
		w.queued.Add(-int64(len(block.States)))
		if err := out.Write(block); err != nil {
			return playable, err
		}
		playable = true
		if limit := min(w.folder.MaxBytes(), replayfile.MaxSize/2); out.Size > limit {
			return true, fmt.Errorf("it has reached the limit of %.3g MB", float64(limit)/1e6)
		}
		if out.Size >= pruneAt {
			w.folder.Prune(filepath.Base(w.path))
			pruneAt = out.Size + pruneEvery
		}
	}
	if w.failure() != nil {
		return playable, nil
	}
	if err := out.Close(w.finished); err != nil {
		return playable, err
	}
	return playable, file.Sync()
}

// add queues a block. Once one has been refused all later ones are, so that the file has no gap.
func (w *replayWriter) add(block *replayfile.Block) {
	switch {
	case w.failure() != nil:
	case len(w.blocks) == cap(w.blocks) || w.queued.Add(int64(len(block.States))) > maxQueuedBytes:
		w.fail(errors.New("the disk does not keep up"))
	default:
		w.blocks <- block
	}
}

// close has the file ended once all blocks are written. Call it once.
func (w *replayWriter) close(finished bool) {
	w.finished = finished
	close(w.blocks)
}

// fail keeps the first reason. A file's path is left out of it, since players may be told.
func (w *replayWriter) fail(err error) {
	if pathErr := (*os.PathError)(nil); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	w.err.CompareAndSwap(nil, &err)
}

func (w *replayWriter) failure() error {
	if err := w.err.Load(); err != nil {
		return *err
	}
	return nil
}

func (w *replayWriter) closed() bool {
	select {
	case <-w.done:
		return true
	default:
		return false
	}
}
