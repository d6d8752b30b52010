package server

import (
	"fmt"
	"path/filepath"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/wire"
)

// recording tells package match's Recorder what is particular to this game.
type recording struct{ *Server }

// begin is called when a match has begun or been taken over.
func (r recording) begin() {
	recorder := r.Net.Recorder()
	recorder.Label, recorder.Highlights = fmt.Sprintf("%s %.24s", r.world.Rules.Mode, r.arena.name), true
	r.notRecorded = ""
	recorder.OnFailure = func(err error) {
		r.notRecorded = wire.Clean(fmt.Sprintf("This match is not being recorded, because the host cannot save it: %v.", err), proto.MaxChat)
		r.announce(fmt.Sprintf("The replay of this match ends here, because the host cannot save more: %v.", err))
	}
}

// witness makes each frag the highlight, so that the last one can be shown again.
func (r recording) witness(event *proto.GameEvent) {
	if event.IsFrag() && r.publisher.phase == entities.Playing {
		r.Net.Recorder().MarkHighlight()
	}
}

// endTick takes the phase at the start of the tick. The recording ends with the
// tick in which the match does, so that the file is whole when the result names it.
func (r recording) endTick(before entities.Phase) {
	recorder, phase := r.Net.Recorder(), r.world.Phase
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
func (r recording) fileName() string {
	if path := r.Net.Recorder().Path(); path != "" {
		return filepath.Base(path)
	}
	return ""
}
