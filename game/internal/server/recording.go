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
	evening *evening
	// beganAt is the uptime at which the match began. played is set once a person has played
	// in it for points, and hadLesson once it has stood still for a lesson.
	beganAt           int64
	played, hadLesson bool
	// failure tells joiners why the present match has no replay, or is empty.
	failure string
}

// begin is called when a match has begun or been taken over.
func (r *recording) begin() {
	recorder := r.net.Recorder()
	recorder.Label = fmt.Sprintf("%s %.24s", r.world.Rules.Mode, r.arena.name)
	recorder.Highlights = true
	recorder.Offer = func(round uint64) bool { return r.evening.Match(results.ID(round)) != nil }
	*r = recording{common: r.common, evening: r.evening, beganAt: r.uptime()}
	recorder.OnFailure = func(err error) {
		r.failure = wire.Clean(fmt.Sprintf("This match is not being recorded, because the host cannot save it: %v.", err), proto.MaxChat)
		r.announce(fmt.Sprintf("The replay of this match ends here, because the host cannot save more: %v.", err))
	}
}

// update has the replay thrown away unless people have played in it. One with a lesson is kept only if the match is finished.
func (r *recording) update() {
	r.hadLesson = r.hadLesson || r.world.Unscored
	if !r.played && r.world.Scoring() {
		for m := range r.seated {
			r.played = r.played || !m.Bot && r.seatOf(m).Playing()
		}
	}
	// The recording of the match before ends with the first tick of this one.
	if r.uptime() > r.beganAt {
		r.net.Recorder().Discard = !r.played || r.hadLesson && r.world.Phase != entities.Over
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
	r.played = result.HasPeople()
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
