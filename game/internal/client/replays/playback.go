package replays

import (
	"errors"
	"slices"
	"sort"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/client/spectate"
	"github.com/lanfall-game/lanfall/game/internal/proto"
)

// Speeds are those that a Playback steps through.
var Speeds = []float64{0.25, 0.5, 1, 2, 4}

// MarkLead is how long before a mark a jump to it lands, so that the viewer sees it coming.
const MarkLead = 2500 * time.Millisecond

// A Playback plays a Replay. It belongs to one goroutine.
type Playback struct {
	*client.Playback
	Replay *Replay
	// FollowedOnly makes NextMark and PreviousMark pass over those of other players than the one followed.
	FollowedOnly bool
}

// Play starts a replay at the end of its warm-up. Of the Options only those about arenas count.
func (r *Replay) Play(opts client.Options) (*Playback, error) {
	playback, err := client.Watch(game, r.stored, opts)
	if err != nil {
		return nil, err
	}
	playback.Control.Seek(r.Start)
	return &Playback{Playback: playback, Replay: r}, nil
}

// Position is the time being shown.
func (p *Playback) Position() time.Duration { return p.Control.Position() }

// TogglePause pauses or plays on. At the end it starts over.
func (p *Playback) TogglePause() {
	if p.AtEnd() {
		p.Control.Seek(p.Replay.Start)
		p.Control.Paused = true
	}
	p.Control.Paused = !p.Control.Paused
}

// ChangeSpeed goes up or down the Speeds.
func (p *Playback) ChangeSpeed(steps int) {
	p.Control.Speed = Speeds[min(max(slices.Index(Speeds, p.Control.Speed)+steps, 0), len(Speeds)-1)]
}

// NextMark goes to just before the next frag or capture, and reports whether there is one.
func (p *Playback) NextMark() bool {
	// A mark that is about to be shown counts as reached.
	return p.showMarkFrom(p.firstMarkAfter(p.Position()+MarkLead+time.Millisecond), 1)
}

// PreviousMark goes to just before the last frag or capture that has been shown.
func (p *Playback) PreviousMark() bool {
	// Within a moment of a jump it goes to the one before, as a music player's button does.
	grace := time.Duration(p.Control.Speed * float64(time.Second))
	if p.Control.Paused {
		grace = time.Millisecond
	}
	return p.showMarkFrom(p.firstMarkAfter(p.Position()+MarkLead-grace)-1, -1)
}

func (p *Playback) showMarkFrom(i, step int) bool {
	marks := p.Replay.Marks
	for p.FollowedOnly && i >= 0 && i < len(marks) && marks[i].Slot != p.Camera.Followed {
		i += step
	}
	return p.ShowMark(i)
}

func (p *Playback) firstMarkAfter(at time.Duration) int {
	marks := p.Replay.Marks
	return sort.Search(len(marks), func(i int) bool { return marks[i].At > at })
}

// ShowMark goes to just before a mark, and follows the player who did it. It reports whether there is such a mark.
func (p *Playback) ShowMark(i int) bool {
	if i < 0 || i >= len(p.Replay.Marks) {
		return false
	}
	mark := p.Replay.Marks[i]
	p.Control.Seek(mark.At - MarkLead)
	p.Camera.Followed = mark.Slot
	if p.Camera.View != spectate.Eyes {
		p.Camera.View = spectate.Chase
	}
	return true
}

// The last frag is shown from lastFragLead before it to lastFragTail after, at lastFragSpeed.
const (
	lastFragLead, lastFragTail = 1300 * time.Millisecond, 500 * time.Millisecond
	lastFragSpeed              = 0.4
	// LastFragTime is how long that takes.
	LastFragTime = time.Duration(float64(lastFragLead+lastFragTail) / lastFragSpeed)
)

// A LastFrag shows the last frag of a match again, slowly, through the eyes of who made it.
type LastFrag struct {
	*Playback
	Mark
}

// PlayLastFrag plays the highlight that a server has sent, in the arena of its match.
func PlayLastFrag(highlight []byte, in *arena.Arena) (*LastFrag, error) {
	replay, err := Bytes("the last frag", highlight).Open()
	if err != nil {
		return nil, err
	}
	frags := slices.DeleteFunc(replay.Marks, func(m Mark) bool { return m.Kind != proto.Kill })
	if len(frags) == 0 || replay.Hash != in.Hash {
		return nil, errors.New("the highlight has no frag in this arena")
	}
	player, err := replay.Play(client.Options{Arenas: loaded{in}, Background: func(job func()) { job() }})
	if err != nil {
		return nil, err
	}
	last := &LastFrag{player, frags[len(frags)-1]}
	last.Control.Seek(last.At - lastFragLead)
	last.Control.Speed = lastFragSpeed
	last.Camera.View = spectate.Eyes
	last.Camera.Followed = last.Slot
	return last, nil
}

// Done reports whether all has been shown.
func (l *LastFrag) Done() bool {
	return l.Stage() == client.Ended || l.Position()+l.Overrun >= l.At+lastFragTail
}

// loaded is an arena that needs no finding.
type loaded struct{ arena *arena.Arena }

func (l loaded) Find([32]byte) (*arena.Arena, bool)                  { return l.arena, true }
func (l loaded) Keep(string, [32]byte, []byte) (*arena.Arena, error) { return l.arena, nil }
