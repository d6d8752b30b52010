package server

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/wire"
)

// regroupTicks is how long teams are left uneven after a change of host, while
// the players find their way back.
const regroupTicks = 10 * sim.Second

// legacy is what a new host needs to carry a match on. Every player is sent it,
// so it holds no position. Only changed bytes travel, so fields are whole bytes.
type legacy struct {
	Settings
	arena      string
	hash       [32]byte
	matchID    uint64
	phase      entities.Phase
	seconds    uint32
	teamPoints [2]int
	// A bot has a zero key.
	players []absence
}

// Wire lays the legacy out.
func (l *legacy) Wire(c *wire.Codec) {
	const longest, mostNames = 4096, 256
	small := func(v *int) { wire.Bits(c, v, 24) }
	wire.Bits(c, &l.matchID, 64)
	wire.Bits(c, &l.phase, 8)
	wire.Bits(c, &l.seconds, 24)
	wire.Bits(c, &l.Mode, 8)
	wire.Bits(c, &l.Skill, 8)
	for _, v := range []*int{&l.teamPoints[0], &l.teamPoints[1], &l.MaxPlayers, &l.Bots, &l.FragLimit, &l.TeamFragLimit, &l.CaptureLimit} {
		small(v)
	}
	for _, v := range []*time.Duration{&l.TimeLimit, &l.WarmUp, &l.EndPause} {
		wire.Bits(c, v, 56)
	}
	c.Array(l.hash[:])
	wireText(c, &l.arena)
	wireText(c, &l.Name)

	count := len(l.players)
	if small(&count); count < 0 || count > maxLegacyPlayers {
		c.Fail(wire.ErrRange)
		return
	}
	l.players = slices.Grow(l.players, count)[:count]
	for i := range l.players {
		p := &l.players[i]
		c.Array(p.who.Key[:])
		wireText(c, &p.who.Name)
		wire.Bits(c, &p.standing.Team, 8)
		small(&p.standing.Points)
		small(&p.standing.Deaths)
	}
	c.Bool(&l.TimeWarp)
	c.Bool(&l.TimeDelay)
	c.Bool(&l.Filtering)
	wire.Slice(c, &l.Rotation, mostNames, func(c *wire.Codec, name *string) { c.String(name, longest) })
}

// maxLegacyPlayers keeps a legacy of the longest names within what can be carried.
const maxLegacyPlayers = sim.MaxSeats

// wireText carries up to 255 bytes in whole bytes.
func wireText(c *wire.Codec, s *string) {
	length := uint8(min(len(*s), 255))
	wire.Bits(c, &length, 8)
	text := make([]byte, length)
	copy(text, *s)
	c.Array(text)
	*s = string(text)
}

func readLegacy(state []byte) (*legacy, error) {
	l := new(legacy)
	if err := wire.Unmarshal(state, l); err != nil {
		return nil, err
	}
	if l.Mode >= entities.Modes || l.Skill > bot.Hard || l.phase > entities.Over || l.MaxPlayers < 1 ||
		slices.ContainsFunc(l.players, func(p absence) bool { return p.standing.Team > entities.Spectator }) {
		return nil, errors.New("the old host's state makes no sense")
	}
	return l, nil
}

// Legacy returns what another server needs to Resume this match.
func (s *Server) Legacy() ([]byte, error) {
	var l legacy
	s.locked(func(w *world) {
		l = legacy{
			Settings: w.settings, arena: w.venue.name, hash: w.venue.Hash, matchID: w.matchID,
			phase: w.match.Phase, seconds: uint32(max(w.match.PhaseEnds-w.match.Tick+sim.Second/2, 0) / sim.Second), teamPoints: w.match.TeamPoints,
		}
		for _, m := range w.members {
			if m != nil {
				l.players = append(l.players, absence{who: m.identity(), standing: w.standingOf(m)})
			}
		}
		l.players = append(l.players, w.absent[max(len(w.absent)+len(l.players)-maxLegacyPlayers, 0):]...)
	})
	// Paths are of no use to an heir, and no business of the other players.
	l.Rotation = slices.DeleteFunc(slices.Clone(l.Rotation), func(name string) bool { return name != filepath.Base(name) })
	return wire.Marshal(&l)
}

func (m *member) identity() identity {
	if m.person != nil {
		return m.who
	}
	return identity{Name: m.Name}
}

// Resume is New for a match that another server began, from its Legacy.
// opts.Arena should be the match's; if it is another, the Library is searched,
// and failing that the match goes on in opts.Arena. If the state cannot be read
// the Server is returned all the same, with a new match.
func Resume(link Link, opts Options, state []byte) (*Server, error) {
	l, err := readLegacy(state)
	if err != nil {
		return New(link, opts), err
	}
	if opts.Settings = l.Settings; opts.Arena.Hash != l.hash {
		if a, found := opts.Library.Find(l.hash); found {
			opts.Arena = a
		}
	}
	if opts.Arena.Supports(opts.Mode) != nil {
		opts.Mode = entities.TeamDeathmatch
	}
	// The old host must not be able to have this machine's files opened.
	known := opts.Library.Names()
	opts.Rotation = slices.DeleteFunc(opts.Rotation, func(name string) bool { return !slices.Contains(known, name) })

	s := New(link, opts)
	w := &s.world
	w.matchID, w.regroupUntil = l.matchID, w.match.Tick+regroupTicks
	if w.venue.Hash == l.hash {
		// An arena from the cache is named after its hash.
		w.venue.name = proto.Clean(l.arena, proto.MaxServerName)
	}
	w.match.Resume(l.phase, int64(l.seconds)*sim.Second, l.teamPoints)
	for _, p := range l.players {
		if p.who.Key != (identity{}).Key {
			w.absent = append(w.absent, absence{p.who, p.standing, w.match.Tick + keepAbsent})
		} else {
			w.addBot(proto.CleanName(p.who.Name), p.standing)
		}
	}
	if l.phase == entities.Over {
		w.openPoll()
	}
	return s, nil
}

// Recover takes in a later Legacy of the match that this server resumed, which
// reached another player only. Of two scores the higher stands.
func (s *Server) Recover(state []byte) error {
	l, err := readLegacy(state)
	if err != nil {
		return err
	}
	s.order(func(w *world) {
		if l.matchID != w.matchID {
			return
		}
		for side, points := range l.teamPoints {
			w.match.TeamPoints[side] = max(w.match.TeamPoints[side], points)
		}
		for _, p := range l.players {
			w.recoverStanding(p)
		}
	})
	return nil
}

func (w *world) recoverStanding(p absence) {
	raise := func(points, deaths *int) {
		*points, *deaths = max(*points, p.standing.Points), max(*deaths, p.standing.Deaths)
	}
	present := slices.IndexFunc(w.members, func(m *member) bool { return m != nil && m.identity() == p.who })
	away := slices.IndexFunc(w.absent, func(a absence) bool { return a.who == p.who })
	switch {
	case present >= 0 && w.members[present].seated:
		raise(&w.match.Seats[present].Points, &w.match.Seats[present].Deaths)
	case present >= 0:
		raise(&w.members[present].standing.Points, &w.members[present].standing.Deaths)
	case away >= 0:
		raise(&w.absent[away].standing.Points, &w.absent[away].standing.Deaths)
	case p.who.Key != (identity{}).Key && len(w.absent) < maxAbsent:
		w.absent = append(w.absent, absence{p.who, p.standing, w.match.Tick + keepAbsent})
	}
}
