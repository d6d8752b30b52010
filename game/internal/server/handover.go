package server

import (
	"errors"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/bans"
	"github.com/lanfall-game/lanfall/game/internal/server/rotation"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/wire"
)

// The match passes to the next host in four parts: the scores in the Tally, a memo
// for each player, the publicState, and the privateState.

// publicState is enough to carry a match on with everybody spawning anew. Every
// player can read it, so it holds no position and no address.
type publicState struct {
	// now is what the ends of bans and mutes are counted from. It does not travel.
	now time.Time

	settings  Settings
	progress  sim.Progress
	rotation  rotation.Saved
	ballot    []rotation.Choice
	clock     clockState
	teams     teamState
	poll      poll
	scorer    scorerState
	evening   eveningState
	organiser organiserState
	mutes     []mute
	bans      bans.List
}

// Wire keeps what changes often at the front and in whole bytes, because only changed bytes travel.
func (s *publicState) Wire(c *wire.Codec) {
	s.progress.Wire(c)
	s.clock.wire(c)
	s.poll.wire(c)
	s.teams.wire(c)
	s.settings.wire(c)
	s.rotation.Wire(c)
	s.organiser.wire(c)
	s.bans.Wire(c, s.now)
	wireMutes(c, &s.mutes, s.now)
	s.scorer.wire(c)
	s.evening.wire(c)
	wire.Slice(c, &s.ballot, entities.MaxBallot, rotation.WireChoice)
}

// privateState is what no player may read while the host lives. A new host may
// have to do without it, or get one that is some seconds older than the publicState.
type privateState struct {
	now time.Time

	bans     bans.List
	visitors []visitor
	// round is the ID of the one that the world is of.
	round uint64
	// keys says who had each seat of the world. It is indexed by slot, with 0 in the free ones.
	keys  []uint64
	world []byte
}

func (s *privateState) Wire(c *wire.Codec) {
	s.bans.Wire(c, s.now)
	wire.Slice(c, &s.visitors, maxVisitors, wireVisitor)
	wire.Bits(c, &s.round, 64)
	wire.Slice(c, &s.keys, sim.MaxSeats, proto.WireKey)
	c.Rest(&s.world)
}

func (s *Server) save() []byte {
	s.writeScores()
	for m := range s.all {
		m.Memo = s.memoOf(m).bytes()
	}
	state := publicState{
		now:       s.net.Now(),
		settings:  s.settings,
		progress:  s.world.Progress(),
		rotation:  s.schedule.Rotation().Save(s.heir.sent),
		ballot:    s.schedule.ballot,
		clock:     s.clock.clockState,
		teams:     s.teams.teamState,
		poll:      s.polls.poll,
		scorer:    s.scorer.scorerState,
		evening:   s.evening.state(),
		organiser: s.organiser.organiserState,
		mutes:     s.sanctions.mutes,
		bans:      s.sanctions.bans.Anonymous(),
	}
	b, _ := wire.Marshal(&state) // without it, the next host starts a new match and says so
	return b
}

func (s *Server) savePrivate() []byte {
	state := privateState{now: s.net.Now(), bans: s.sanctions.bans, visitors: s.sanctions.visitors, keys: make([]uint64, len(s.members))}
	state.round = s.net.Round().ID
	for m := range s.seated {
		state.keys[m.ID] = m.Key
	}
	state.world, _ = s.world.Save() // without it, everybody spawns anew under the next host
	b, _ := wire.Marshal(&state)
	return b
}

// restore takes up the match of an earlier host.
func (s *Server) restore(publicData, privateData []byte) error {
	public := publicState{now: s.net.Now()}
	var setup proto.Setup
	round := s.net.Round()
	if err := errors.Join(wire.Unmarshal(publicData, &public), wire.Unmarshal(round.Setup, &setup)); err != nil {
		return err
	}
	a := s.options.Arena
	if a.Hash != round.Hash || setup.Rules.Rate() != s.rate || a.Supports(setup.Rules.Mode) != nil || s.net.Tick() < 0 {
		return errors.New("this player has not loaded the match's arena")
	}
	for p := range s.net.Players() {
		if p.ID >= sim.MaxSeats {
			return errors.New("there are more players than seats")
		}
	}
	private := privateState{now: public.now}
	if wire.Unmarshal(privateData, &private) != nil {
		private = privateState{}
	}

	s.settings = public.settings
	s.settings.Name = wire.Clean(s.settings.Name, proto.MaxServerName)
	s.settings.TickRate = s.rate
	s.settings.Mode = setup.Rules.Mode
	s.applySwitches()
	s.load(a, wire.Clean(setup.Arena, proto.MaxServerName))
	s.net.SetContent(s.arena.content())
	s.restoreWorld(setup.Rules, public.progress, &private)

	s.clock.clockState = public.clock
	s.teams.teamState = public.teams
	s.polls.poll = public.poll
	s.scorer.scorerState = public.scorer
	s.organiser.restore(public.organiser)
	s.evening.restore(public.evening)
	s.sanctions.restore(public.bans.WithDetails(private.bans), public.mutes, private.visitors)
	s.schedule.restore(public.rotation, public.ballot)
	s.publisher.reset()
	s.recording.begin()
	return nil
}

// restoreWorld matches the players to the saved world's seats. The two may be a
// moment apart. Without that world, everybody gets their team and score in a new one.
func (s *Server) restoreWorld(rules sim.Rules, progress sim.Progress, private *privateState) {
	played := s.arena.In(rules.Mode)
	world, err := sim.Restore(played, private.world)
	whole := err == nil && private.round == s.net.Round().ID && world.Rules == rules && world.Tick == s.net.Tick()
	if !whole {
		world = sim.NewWorld(played, rules, s.net.Tick(), s.seed)
		world.Resume(progress)
		world.Queue = slices.DeleteFunc(world.Queue, func(slot int) bool { return s.net.Player(slot) == nil })
	}
	s.world = world
	for p := range s.net.Players() {
		m := s.add(p)
		if whole {
			m.seated = p.ID < min(len(private.keys), len(world.Seats)) && private.keys[p.ID] == p.Key && world.Seats[p.ID].Taken
		} else if kept, ok := parseMemo(p.Memo); ok && world.Phase != entities.WarmUp {
			world.Rejoin(m.ID, kept.team, m.Bot)
			s.fillSeat(m)
		}
	}
	for slot := range world.Seats {
		if m := s.at(slot); world.Seats[slot].Taken && (m == nil || !m.seated) {
			world.Leave(slot)
		}
	}
	s.readScores()
}
