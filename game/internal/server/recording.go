package server

import (
	"fmt"
	"path/filepath"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/wire"
)

// recording tells package match's Recorder what is particular to this game.
type recording struct {
	*common
	// failure tells joiners why the present match has no replay, or is empty.
	failure string
}

// begin is called when a match has begun or been taken over.
func (r *recording) begin() {
	recorder := r.net.Recorder()
	recorder.Label = fmt.Sprintf("%s %.24s", r.world.Rules.Mode, r.arena.name)
	recorder.Highlights = true
	r.failure = ""
	recorder.OnFailure = func(err error) {
		r.failure = wire.Clean(fmt.Sprintf("This match is not being recorded, because the host cannot save it: %v.", err), proto.MaxChat)
		r.announce(fmt.Sprintf("The replay of this match ends here, because the host cannot save more: %v.", err))
	}
}

// explainTo is for a newcomer. A disk that is full from the start fails before even the host's own player has joined.
func (r *recording) explainTo(m *member) {
	if r.failure != "" {
		r.notify(m, r.failure)
	}
}

// markHighlight is called for each frag, so that the last one can be shown again.
func (r *recording) markHighlight() { r.net.Recorder().MarkHighlight() }

// addResult records what the players are told only after the recording has ended.
func (r *recording) addResult(result *results.Match) {
	r.net.Recorder().Add(result)
	r.net.Recorder().Add(resultNotice(result))
}

// endTick takes the phase at the start of the tick. The recording ends with the
// tick in which the match does, so that the file is whole when the result names it.
func (r *recording) endTick(before entities.Phase) {
	recorder, phase := r.net.Recorder(), r.world.Phase
	if phase != before {
		recorder.Add(&proto.PhaseChange{Phase: phase})
	}
	if phase != entities.Over {
		return
	}
	recorder.Finish()
	if before != entities.Over {
		recorder.SendHighlight()
	}
}

// fileName is that of the present match's replay, or empty if there is none.
func (r *recording) fileName() string {
	if path := r.net.Recorder().Path(); path != "" {
		return filepath.Base(path)
	}
	return ""
}
