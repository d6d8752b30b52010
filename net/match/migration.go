package match

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	// saveInterval is the most play that a crash undoes, beside the link's delay.
	saveInterval = 200 * time.Millisecond
	// A private state that is older than this is of no use.
	maxPrivateAge = 2 * time.Second
	// A new host keeps the game stopped for up to freezeLimit, until everybody is
	// back. Whoever is still missing is then taken out, and awaited up to regroupLimit.
	freezeLimit  = 1500 * time.Millisecond
	regroupLimit = 10 * time.Second
)

// migration saves a server's match for its heirs, and takes up one that another server began.
type migration struct {
	server  *Server
	enabled bool
	hasHeir bool
	// err is why the last save failed, if it did.
	err error

	// After a take-over, awaited holds the Keys of those who have yet to come
	// back, and waited counts the ticks.
	awaited []uint64
	waited  int64
	frozen  bool
	// resumed is the ID of the round that was taken over, if any.
	resumed uint64
}

// afterTick keeps the heirs' copy of the match fresh.
func (m *migration) afterTick() {
	s := m.server
	if m.enabled && s.World().Tick()%int64(saveInterval/s.rate.period()) == 0 {
		m.save(true)
		_, hasHeir := s.link.host.Heir()
		m.hasHeir = hasHeir && m.err == nil
	}
}

// save sends the players the match as it stands, and with private also the part
// for the first heirs. If a part is too large they keep the last one that fitted.
func (m *migration) save(private bool) {
	if !m.enabled {
		return
	}
	s := m.server
	match := savedMatch{
		game: s.rules.save(), round: s.rounds.info, gameTick: s.clock.gameTick, paused: s.Paused(),
		serverName: protocol.Clean(s.options.ServerName, MaxName), maxPeople: uint16(s.options.maxPeople()),
		players: slices.Collect(s.roster.all), absent: s.roster.absent[max(len(s.roster.absent)-maxSavedAbsent, 0):], tally: s.tally.terms(),
	}
	hidden := savedPrivate{round: match.round.ID, gameTick: match.gameTick}
	if !s.rules.rebuildsEntities {
		match.entities, hidden.entities = s.World().Save()
	}
	public, err := wire.Marshal(&match)
	var rest []byte
	if private && err == nil {
		hidden.game = s.rules.savePrivate()
		rest, err = wire.Marshal(&hidden)
	}
	s.link.do(func() {
		if err == nil {
			err = s.link.host.Carry(public)
		}
		if private && err == nil {
			// A private state that is too large only costs the positions.
			_ = s.link.host.CarryPrivate(rest)
		}
		m.err = err
		s.link.host.Publish(s.now)
	})
}

// readSaved decodes the two parts of a saved match. The private part is zero unless it fits the other.
func readSaved(public, private []byte) (*savedMatch, savedPrivate, error) {
	match := new(savedMatch)
	if err := wire.Unmarshal(public, match); err != nil {
		return nil, savedPrivate{}, fmt.Errorf("the old host's state cannot be read: %w", err)
	}
	var hidden savedPrivate
	err := wire.Unmarshal(private, &hidden)
	age := match.gameTick - hidden.gameTick
	if err != nil || hidden.round != match.round.ID || max(age, -age) > tickRate(match.round.TickRate).ticks(maxPrivateAge) {
		return match, savedPrivate{}, nil
	}
	match.gameTick = hidden.gameTick
	return match, hidden, nil
}

// resume takes up a saved match on a new server. content is the round's, if the client has its bytes.
func (m *migration) resume(match *savedMatch, hidden savedPrivate, content Content) error {
	s := m.server
	if s.rules.restore == nil {
		return errors.New("the game has no Restore")
	}
	s.rounds.info, s.roster.absent = match.round, match.absent
	if content.hash == match.round.Hash {
		s.rounds.setContent(content)
	}
	s.tally.merge(match.tally)
	if err := cmp.Or(s.World().Restore(match.entities), s.World().Restore(hidden.entities)); err != nil {
		return err
	}
	var playing []*Player
	for _, p := range match.players {
		for len(s.roster.players) <= p.ID {
			s.roster.players = append(s.roster.players, nil)
		}
		s.roster.players[p.ID] = p
		if p.Entity != 0 {
			playing = append(playing, p)
		}
		if s.World().At(p.Entity, s.World().Tick()) == nil {
			p.Entity = 0
		}
	}
	if err := s.rules.restore(match.game, hidden.game); err != nil {
		return err
	}
	for _, p := range playing {
		if s.Player(p.ID) == p && s.rounds.info.ID == match.round.ID {
			s.rounds.enter(p)
		}
	}
	for p := range s.roster.all {
		if p.Host {
			s.roster.remove(p, session.Reason{Code: session.Moved, Text: session.Moved.String()})
		} else if !p.Bot && p.Entity != 0 {
			m.awaited = append(m.awaited, p.Key)
		}
	}
	m.frozen, m.resumed = true, match.round.ID
	s.setClock(match.paused)
	return nil
}

// beforeTick lets a match that was taken over go on once its people are back.
func (m *migration) beforeTick() {
	s := m.server
	if !m.frozen && len(m.awaited) == 0 {
		return
	}
	m.waited++
	m.awaited = slices.DeleteFunc(m.awaited, func(key uint64) bool {
		p := s.roster.byKey(key)
		return p != nil && p.Feed() != nil || m.waited > s.rate.ticks(regroupLimit)
	})
	if !m.frozen || len(m.awaited) > 0 && m.waited <= s.rate.ticks(freezeLimit) {
		return
	}
	for p := range s.roster.all {
		if !p.Bot && p.conn == nil {
			s.roster.remove(p, session.Reason{Code: session.TimedOut, Text: session.TimedOut.String()})
		}
	}
	m.frozen = false
	s.setClock(s.Paused())
}

// merge takes in a state of this round that another host made: the old host's
// newest, which this one missed, or one from the other side of a split network.
func (m *migration) merge(public []byte) {
	s := m.server
	match, _, err := readSaved(public, nil)
	if err != nil || !m.enabled || match.round.ID != s.rounds.info.ID {
		return
	}
	// Whoever played only there keeps their name and Memo for when they arrive.
	for _, p := range match.players {
		known := s.roster.byKey(p.Key) != nil || slices.ContainsFunc(s.roster.absent, func(a absence) bool { return a.Key == p.Key })
		if !p.Bot && !known {
			s.roster.remember(absence{p, s.clock.gameTick + s.rate.ticks(rejoinWithin)})
		}
	}
	// Saving has the game bring the Tally up to date first.
	s.rules.save()
	if s.tally.merge(match.tally) {
		s.rules.merged()
	}
	m.save(false)
}
