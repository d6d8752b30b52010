package match

import (
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/workers"
)

// inputsPerWorker is how many inputs in one tick are worth another goroutine.
const inputsPerWorker = 128

// An inputBatch gathers the inputs that arrive in one tick. They are nearly all that
// a server reads, so it parses them together, on several cores if there are many.
// Only the tick's goroutine uses it, and add needs no mutex.
type inputBatch struct {
	inputs []batchedInput
	data   []byte
}

type batchedInput struct {
	from session.Peer
	// The input lies in the batch's data from start to end.
	start, end int
	unreadable bool
}

func (b *inputBatch) add(from session.Peer, data []byte) {
	b.inputs = append(b.inputs, batchedInput{from: from, start: len(b.data), end: len(b.data) + len(data)})
	b.data = append(b.data, data...)
}

// apply queues the commands, confirms the snapshots and empties the batch.
func (b *inputBatch) apply(s *Server) {
	// All of one client's inputs fall into the same share, which keeps them in order.
	shares := min(max(len(b.inputs)/inputsPerWorker, 1), workers.Max)
	workers.Each(shares, 1, func(worker, share int) {
		for i := range b.inputs {
			in := &b.inputs[i]
			if uint(in.from)%uint(shares) != uint(share) {
				continue
			}
			p := s.roster.byPeer[in.from]
			if p != nil && p.Feed() != nil && p.conn.takeInput(b.data[in.start:in.end], worker) != nil {
				in.unreadable = true
			}
		}
	})
	for _, in := range b.inputs {
		if !in.unreadable {
			continue
		}
		if p := s.roster.byPeer[in.from]; p != nil {
			s.Kick(p, "its commands cannot be read")
		}
	}
	b.inputs, b.data = b.inputs[:0], b.data[:0]
}
