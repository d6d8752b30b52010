package match

import (
	"bytes"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/replayfile"
)

const (
	// A highlight has at least highlightLead before its mark and, if the recording goes on, highlightTail after it.
	highlightLead, highlightTail = 4 * time.Second, time.Second
	// A highlight is not sent if it would take more than this for all people together, in bytes.
	maxHighlightTraffic = 16 << 20
)

// A highlight keeps the blocks around the latest marked moment.
type highlight struct {
	// recent starts with a keyframe that is at least highlightLead old.
	recent []*replayfile.Block
	// marked is recent as it was at the mark, with the blocks that follow up to frame until.
	marked []*replayfile.Block
	until  int
	due    bool
}

func (h *highlight) add(block *replayfile.Block, rate tickRate) {
	h.recent = append(h.recent, block)
	for i, b := range slices.Backward(h.recent) {
		if b.Key && b.First+int(rate.ticks(highlightLead)) <= block.First+block.Frames {
			h.recent = slices.Delete(h.recent, 0, i)
			break
		}
	}
	if block.First < h.until {
		h.marked = append(h.marked, block)
	}
}

// MarkHighlight makes the present tick, such as that of a goal, the round's
// highlight, in place of any earlier one. It needs Highlights.
func (r *Recorder) MarkHighlight() {
	r.follow()
	if round := &r.round; round.encoder != nil && !round.over {
		h := &round.highlight
		h.marked, h.until = append(h.marked[:0], h.recent...), round.encoder.Frames()+int(r.server.rate.ticks(highlightTail))
	}
}

// SendHighlight sends every person a replay of the few seconds around the
// round's highlight, if it has one; see [HighlightArrived]. It shows what
// interest management hid, so send it when that no longer matters. It has no
// content. In a crowd so large that it would take 16 MiB in all, it is not sent.
func (r *Recorder) SendHighlight() {
	r.follow()
	r.round.highlight.due = true
}

func (r *Recorder) sendHighlight() {
	s, round := r.server, &r.round
	round.highlight.due = false
	if round.encoder != nil {
		r.store(round.encoder.Seal())
	}
	id, header, blocks := round.id, round.header, slices.Clone(round.highlight.marked)
	if len(blocks) == 0 || len(s.roster.peers) == 0 {
		return
	}
	s.Background(func() func() {
		data, err := encodeReplay(header, blocks)
		return func() {
			if err != nil || len(data)*len(s.roster.peers) > maxHighlightTraffic {
				return
			}
			for _, peer := range s.roster.peers {
				r.sender.start(peer, &replayUpload{round: id, highlight: true, source: &replaySource{data: data}})
			}
		}
	})
}

func encodeReplay(header *replayfile.Header, blocks []*replayfile.Block) ([]byte, error) {
	var out bytes.Buffer
	w, err := replayfile.NewWriter(&out, header, nil)
	for i := 0; i < len(blocks) && err == nil; i++ {
		err = w.Write(blocks[i])
	}
	if err == nil {
		err = w.Close(false)
	}
	return out.Bytes(), err
}
