package proto

import (
	"math"
	"time"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// registerLessonMessages adds what the network panel needs.
func registerLessonMessages(t *session.Types) {
	session.Register[Study](t)
	session.Register[Classroom](t)
	session.Register[ShotReport](t)
	session.Register[SightReport](t)
}

// Study asks the server for ShotReports and SightReports, or for no more of them.
type Study struct {
	On bool
	// Viewer is the player whose sight a spectator wants to see, or sim.Nobody.
	Viewer int
}

// Wire lays the message out.
func (m *Study) Wire(c *wire.Codec) {
	c.Bool(&m.On)
	wireSlot(c, &m.Viewer)
}

// The worst link that the network panel makes, and that a host can set for others.
const (
	MaxLag, MaxJitter = 400 * time.Millisecond, 100 * time.Millisecond
	MaxLossPercent    = 30
)

// Classroom is what the host has set up for everybody.
type Classroom struct {
	// Practice is set while the bots are targets that strafe.
	Practice bool
	// Shared is set while every player's link is made as bad as Link.
	Shared bool
	Link   netsim.Link
	// Experiment is the number of the one that the host is showing, from 1, or 0.
	// While the link is Shared, the guests see its card and use the host's Techniques.
	Experiment uint8
	Techniques match.Techniques
}

// InLesson reports whether the match stands still for a lesson.
func (m *Classroom) InLesson() bool { return m.Practice || m.Experiment != 0 }

// Wire carries the link in whole milliseconds and percent, and keeps it within the panel's limits.
func (m *Classroom) Wire(c *wire.Codec) {
	c.Bool(&m.Practice)
	c.Bool(&m.Shared)
	wire.Bits(c, &m.Experiment, 8)
	c.Bool(&m.Techniques.Prediction)
	c.Bool(&m.Techniques.Interpolation)
	c.Bool(&m.Techniques.Extrapolation)
	lag, jitter := uint16(min(m.Link.Lag, MaxLag).Milliseconds()), uint16(min(m.Link.Jitter, MaxJitter).Milliseconds())
	loss := uint16(math.Round(100 * m.Link.Loss))
	for _, v := range []*uint16{&lag, &jitter, &loss} {
		wire.Uint(c, v)
	}
	if c.Reading() {
		m.Link = netsim.Link{
			Lag: min(time.Duration(lag)*time.Millisecond, MaxLag), Jitter: min(time.Duration(jitter)*time.Millisecond, MaxJitter),
			Loss: float64(min(loss, MaxLossPercent)) / 100,
		}
	}
}

// ShotReport tells a player how the server judged a shot that was fired at or near an enemy.
type ShotReport struct {
	// Age is the shooter's after the command that fired, which tells the shot from others.
	Age    int32
	Target int
	// Judged is the place of the target that the shot was tested against, and
	// Actual where the target was by then. They differ by Rewind, in milliseconds.
	Judged, Actual   geom.Vec
	Rewind           uint16
	Compensated, Hit bool
	// AtLimit is set if the server would not have rewound any further.
	AtLimit bool
}

// Wire lays the message out.
func (m *ShotReport) Wire(c *wire.Codec) {
	const step = 0.25
	wire.Bits(c, &m.Age, 32)
	wireSlot(c, &m.Target)
	wirePlace(c, &m.Judged, step)
	wirePlace(c, &m.Actual, step)
	wire.Uint(c, &m.Rewind)
	c.Bool(&m.Compensated)
	c.Bool(&m.Hit)
	c.Bool(&m.AtLimit)
}

func wirePlace(c *wire.Codec, v *geom.Vec, step float64) {
	for _, axis := range [...]*float64{&v.X, &v.Y, &v.Z} {
		steps := int32(math.Round(*axis / step))
		wire.Int(c, &steps)
		if c.Reading() {
			*axis = float64(steps) * step
		}
	}
}

// Knowledge is how much a client is told of another player.
type Knowledge uint8

// The degrees of knowledge.
const (
	Withheld Knowledge = iota
	Heard
	Sent
)

// MaxSighted is the most players whose places a SightReport has.
const MaxSighted = 64

// SightReport shows interest management at work. It gives hidden players away,
// so it is sent only in a solo match and to spectators.
type SightReport struct {
	// Viewer is whose client it describes, who is at Pos and faces Yaw. It is sim.Nobody if nobody is playing.
	Viewer int
	Pos    geom.Vec
	Yaw    uint16
	// Counts is indexed by Knowledge, and counts the living. Others are the nearest of them.
	Counts [Sent + 1]uint16
	Others []Sighted
}

// Sighted is one player in a SightReport.
type Sighted struct {
	Pos   geom.Vec
	Known Knowledge
}

// Wire lays the message out.
func (m *SightReport) Wire(c *wire.Codec) {
	const step = 8
	wireSlot(c, &m.Viewer)
	wirePlace(c, &m.Pos, step)
	wire.Bits(c, &m.Yaw, 16)
	for known := range m.Counts {
		wire.Uint(c, &m.Counts[known])
	}
	wire.Slice(c, &m.Others, MaxSighted, func(c *wire.Codec, s *Sighted) {
		wirePlace(c, &s.Pos, step)
		wire.Bits(c, &s.Known, 2)
		s.Known = min(s.Known, Sent)
	})
}
