package match

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/migrate"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
)

// A continuation is a match that a new server goes on from: another host's, or a saved game.
type continuation struct {
	public publicState
	hidden hiddenState
	// serial is that of the checkpoint.
	serial   uint32
	gameTick int64
	// putEntities, if not nil, adds the entities that are not in hidden.
	putEntities func(*replica.World) error
	// content is the round's, if its bytes are at hand.
	content Content
	// missing says what is lacking. inexact is set if the entities may be later than the rest.
	missing error
	inexact bool
}

// takeOver starts the server of a player who has been promoted. It returns the
// Err of the Promoted event, and a failure if there is no server at all.
func (c *Client[P, C]) takeOver(promotion migrate.Event) (shortfall, failure error) {
	g, opts := c.game, c.options
	opts.NoMigration = false
	net := network{Server: promotion.Host.Server, host: promotion.Host}
	var s *Server
	from, shortfall := c.inheritances.of(c.loader.loaded.hash).open(promotion.Key)
	if shortfall == nil {
		state, origin := &from.public, TakenOver
		if from.missing != nil {
			origin = TakenOverInPart
		}
		from.content = c.loader.loaded
		opts.TickRate, opts.FirstTick = state.round.TickRate, from.gameTick
		opts.ServerName, opts.Unlisted = state.serverName, state.unlisted
		opts.MaxPeople, opts.SeatHold = int(state.maxPeople), state.seatHold
		if s, failure = g.newServer(opts, net, c.port, origin); failure == nil {
			s.now = c.now // Restore runs before the first tick, and may ask the time
			// The state may be that of an earlier host than the one who has left.
			handedOver := promotion.HandedOver && state.term == c.lostTerm
			s.Do(func() { shortfall = s.takeOver(from, handedOver, c.playsAlone) })
		}
	}
	if shortfall != nil {
		if s != nil {
			s.runner.finish()
		}
		if s, failure = g.newServer(opts, net, c.port, Started); failure == nil {
			s.Do(s.rules.start)
		}
	} else {
		shortfall = from.missing
	}
	if failure != nil {
		return shortfall, errors.Join(failure, promotion.Host.Close(c.now))
	}
	c.server, c.playsAlone = s, false
	s.runner.start(g.discovery(opts))
	return shortfall, nil
}

// restore puts a continuation's state into a new server, and gives the game its part.
func (s *Server) restore(from *continuation) error {
	if s.rules.restore == nil {
		return errors.New("match: the Rules have no Restore: give Save and Restore")
	}
	state, world := &from.public, s.World()
	s.rounds.info = state.round
	s.roster.absent = state.absent
	s.tally = state.tally
	if from.content.hash == state.round.Hash && from.content.load != nil {
		s.rounds.setContent(from.content)
	}
	if !s.rules.rebuildsEntities {
		if from.putEntities != nil {
			if err := from.putEntities(world); err != nil {
				return err
			}
		}
		if err := world.Restore(from.hidden.entities); err != nil {
			return err
		}
	}
	world.SkipIDs(state.idsUsed)
	if err := s.restorePlayers(from); err != nil {
		return err
	}
	s.setClock(state.paused)
	if err := s.rules.restore(state.game, from.hidden.game); err != nil {
		return err
	}
	for p := range s.roster.all {
		if p.Restored {
			s.rules.joined(p)
		}
	}
	for p := range s.roster.all {
		if p.Restored && p.entered {
			s.rounds.enter(p)
		}
	}
	return nil
}

func (s *Server) restorePlayers(from *continuation) error {
	byKey := map[uint64]*Player{}
	for _, a := range from.public.absent {
		byKey[a.Key] = a.Player
	}
	for _, p := range from.public.players {
		for len(s.roster.players) <= p.ID {
			s.roster.players = append(s.roster.players, nil)
		}
		if s.roster.players[p.ID] != nil {
			return errors.New("the saved state has two players with one ID")
		}
		s.roster.players[p.ID], byKey[p.Key] = p, p
		p.Restored = true
		if !s.World().Has(p.Entity) {
			p.Entity = 0
		}
	}
	for _, p := range byKey {
		p.mail.inexact = from.inexact
	}
	for _, kept := range from.hidden.players {
		p := byKey[kept.key]
		if p == nil {
			continue
		}
		p.left, p.Viewpoints = kept.left, kept.viewpoints
		p.mail.letters, p.mail.receipted = kept.letters, kept.receipted
		p.mail.inherited = withTerm(kept.inherited, termCount{from.public.term, kept.receipted + uint32(len(kept.letters))})
		for _, l := range kept.letters {
			p.mail.size += len(l.data)
		}
	}
	return nil
}

var timedOut = session.Reason{Code: session.TimedOut, Text: session.TimedOut.String()}

// takeOver continues another host's match, and waits for its people.
func (s *Server) takeOver(from *continuation, handedOver, playAlone bool) error {
	if from.hidden.bans != nil {
		s.SetBans(from.hidden.bans)
	}
	s.regrouping.frozen, s.regrouping.resumed = true, from.public.round.ID
	q, parent := &s.quorum, termCount{from.public.term, from.serial}
	if handedOver {
		parent.count = math.MaxUint32
	}
	q.lineage, q.playAlone = withTerm(from.public.lineage, parent), playAlone
	q.lastCommit = from.public.lastCommit
	// The game first hears of everybody as present, so that Joined comes before Dropped.
	wasDropped := map[*Player]bool{}
	for _, p := range from.public.players {
		wasDropped[p], p.Dropped = p.Dropped, false
	}
	if err := s.restore(from); err != nil {
		return err
	}
	for p := range s.roster.all {
		switch {
		case p.Bot:
		case p.Host && handedOver:
			s.roster.remove(p, session.Reason{Code: session.Moved, Text: session.Moved.String()})
		case p.Host || wasDropped[p]:
			p.breaksTies = p.breaksTies || p.Host
			s.roster.lose(p, timedOut)
		default:
			s.regrouping.awaited = append(s.regrouping.awaited, p)
		}
	}
	if handedOver {
		q.passTieBreak()
	}
	return nil
}

// A new host keeps the game stopped for up to freezeLimit, until everybody is
// back. Whoever is still missing is then Dropped, and awaited up to regroupLimit.
const freezeLimit, regroupLimit = 1500 * time.Millisecond, 10 * time.Second

// regrouping is the time after a take-over in which the people come back.
type regrouping struct {
	awaited []*Player
	waited  int64 // ticks
	frozen  bool
	// resumed is the ID of the round that was taken over, if any.
	resumed uint64
}

// Regrouping reports whether this server has just taken the match over and some
// of its people have yet to come back. It lasts 10 s at most. Judge nothing meanwhile.
func (s *Server) Regrouping() bool { return len(s.regrouping.awaited) > 0 }

// beforeTick lets a match that was taken over go on once its people are back.
func (r *regrouping) beforeTick(s *Server) {
	if !r.frozen && len(r.awaited) == 0 {
		return
	}
	r.waited++
	r.awaited = slices.DeleteFunc(r.awaited, func(p *Player) bool {
		// Whoever was still loading need not be waited for beyond their connection.
		isBack := p.Feed() != nil || p.conn != nil && !p.entered
		return isBack || p.leaving || r.waited > s.rate.ticks(regroupLimit)
	})
	if !r.frozen || len(r.awaited) > 0 && r.waited <= s.rate.ticks(freezeLimit) {
		return
	}
	for p := range s.roster.all {
		if !p.Bot && p.conn == nil && !p.Dropped {
			s.roster.lose(p, timedOut)
		}
	}
	r.frozen = false
	s.setClock(s.Paused())
}
