package match

import (
	"fmt"
	"iter"
	"reflect"
	"sync"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A Server runs a match and alone decides its state. Do, Update, Close,
// Done, Port and Hint may be called from any goroutine. The other
// methods need the mutex: call them from the game's Rules, or inside Do.
type Server struct {
	options  Options
	rate     tickRate
	registry *replica.Registry
	messages *session.Types
	origin   Origin
	// term is a random name for this server's time as the match's host.
	term   uint64
	runner runner

	mu          sync.Mutex
	network     network
	rules       serverRules
	handlers    map[reflect.Type]handler
	roster      roster
	admins      admins
	rounds      rounds
	clock       gameClock
	tally       Tally
	snapshots   snapshotter
	checkpoints checkpoints
	quorum      quorum
	regrouping  regrouping
	recorder    Recorder
	now         time.Time

	maxRewind, maxInputDelay time.Duration
	// deferred waits for the end of the tick, when the mutex is free.
	deferred []func()
	// closing is set once no more work is started in the background.
	closing bool
}

// An Origin says where a server's match comes from.
type Origin uint8

const (
	// Started is a new match.
	Started Origin = iota
	// Loaded is the saved game of [Options.Resume].
	Loaded
	// TakenOver is the match of an earlier host, whole.
	TakenOver
	// TakenOverInPart is the same without what was hidden from this player; see [ErrIncomplete].
	TakenOverInPart
)

// Origin returns where the match comes from. It is known from the call of the Game's Rules on.
func (s *Server) Origin() Origin { return s.origin }

// A gameClock counts the game's ticks, which stop while the snapshots' go on.
type gameClock struct {
	// gameTick is the tick that is being run, or else the next one.
	gameTick int64
	// told is what the clients were last told.
	told clockState
}

// Do calls f with the mutex held. Messages that f sends leave with the next tick.
func (s *Server) Do(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.network.borrowed = true
	defer func() { s.network.borrowed = false }()
	f()
}

// needsMutex panics if nobody holds the mutex. A Manual server has only one goroutine, and needs none.
func (s *Server) needsMutex() {
	if !s.options.Manual && s.mu.TryLock() {
		s.mu.Unlock()
		panic("match: the Server is used without its mutex: call it from the game's Rules, or inside Server.Do")
	}
}

// Defer calls f at the end of the tick, with the mutex free, and at the latest
// before [Rules.Closed]. It is the place for logging.
func (s *Server) Defer(f func()) {
	s.needsMutex()
	s.deferred = append(s.deferred, f)
}

// Background runs slow work, such as loading a level, in another goroutine. The
// function that work returns is then called with the mutex held. A server that
// stops waits up to 5 s for both before [Rules.Closed], and starts no more.
func (s *Server) Background(work func() (then func())) {
	if s.closing {
		return
	}
	s.Defer(func() {
		if s.options.Manual {
			s.Do(work())
		} else {
			s.runner.background.Go(func() { s.Do(work()) })
		}
	})
}

// World returns the match's entities. It is the same World in every round.
func (s *Server) World() *replica.World {
	s.needsMutex()
	return s.rounds.world
}

// Tick returns the game's tick: the one being run during commands and Update,
// and otherwise the next one. It stands still during a pause.
func (s *Server) Tick() int64 { return s.clock.gameTick }

// Now returns the time at which the latest tick began.
func (s *Server) Now() time.Time { return s.now }

// Round describes the present round.
func (s *Server) Round() Round { return s.rounds.info.Round }

// NewRound empties the Tally, removes the entities that are not
// [replica.Layout.Lasting], and begins a round. Each person enters it once they
// have the content, and bots enter before the next commands. It panics if setup
// has more than MaxData bytes.
func (s *Server) NewRound(setup []byte, content Content) {
	s.needsMutex()
	if len(setup) > MaxData {
		panic(fmt.Sprintf("match: a round's setup has %d bytes; the limit is %d, so send the rest as Content", len(setup), MaxData))
	}
	s.rounds.begin(setup, content)
	s.recorder.follow()
}

// SetContent gives a server that continues a match the round's content,
// if the game loads that itself. Call it from Restore.
func (s *Server) SetContent(content Content) { s.rounds.setContent(content) }

// SetLevel is [Client.SetLevel] for the server. Call it after NewRound, and from Restore.
func (s *Server) SetLevel(level any) { s.rounds.level = level }

// tick returns the Tick for a Step or a Simulate.
func (s *Server) tick(number int64) Tick {
	return Tick{Number: number, Rate: int(s.rate), World: s.rounds.world, Level: s.rounds.level, predicted: s.rules.predicted}
}

// Players yields the people and bots in the order of their IDs, whether or not
// they have entered the round, but not the Dropped. The loop may add and remove players.
func (s *Server) Players() iter.Seq[*Player] { return s.playersWho(false) }

// Held yields the people who are Dropped. They keep their IDs and their entities.
func (s *Server) Held() iter.Seq[*Player] { return s.playersWho(true) }

func (s *Server) playersWho(dropped bool) iter.Seq[*Player] {
	s.needsMutex()
	return func(yield func(*Player) bool) {
		for p := range s.roster.all {
			if p.Dropped == dropped && !yield(p) {
				return
			}
		}
	}
}

// Player returns the player with an ID, or nil.
func (s *Server) Player(id int) *Player {
	s.needsMutex()
	if id < 0 || id >= len(s.roster.players) {
		return nil
	}
	return s.roster.players[id]
}

// AddBot adds a player whose commands come from [Rules.Autopilot]. A match has
// at most 4,096 people and bots together.
func (s *Server) AddBot(name string, info []byte) (*Player, error) {
	return s.roster.addBot(name, info)
}

// Rename changes a player's name for everybody.
func (s *Server) Rename(p *Player, name string) {
	p.Name = protocol.Clean(name, MaxName)
	s.roster.announce(&rosterChange{members: []Member{p.Member}})
}

// Kick removes a bot or a person, who is told why unless that is empty.
func (s *Server) Kick(p *Player, why string) { s.sendAway(p, session.Kicked, why, s.network.Kick) }

// Ban is Kick, and keeps the person's identity and address out from then on.
func (s *Server) Ban(p *Player, why string) { s.sendAway(p, session.Banned, why, s.network.Ban) }

func (s *Server) sendAway(p *Player, code session.Code, why string, drop func(session.Peer, string)) {
	if conn := p.conn; conn != nil {
		s.network.do(func() { drop(conn.peer, why) })
	}
	s.roster.remove(p, session.Reason{Code: code, Text: code.String()})
}

// tell sends a connected person one of this package's messages.
func (s *Server) tell(to *Player, msg wire.Message) { s.network.tell(msg, to.conn.peer) }

// SetPaused stops the game or lets it go on. Snapshots and messages flow all the same.
func (s *Server) SetPaused(paused bool) { s.setClock(paused) }

// Paused reports whether SetPaused has stopped the game.
func (s *Server) Paused() bool { return s.clock.told.paused }

// setClock tells the clients if the game stops or starts with the next snapshot.
func (s *Server) setClock(paused bool) {
	alone := s.quorum.alone && !s.regrouping.frozen
	stopped := paused || s.regrouping.frozen || alone
	if told := s.clock.told; paused != told.paused || stopped != told.stopped || alone != told.alone {
		s.tellClock(clockState{s.World().Tick(), s.clock.gameTick, paused, stopped, alone})
	}
}

func (s *Server) tellClock(state clockState) {
	s.clock.told = state
	s.roster.announce(&state)
}

// SeenBy returns the moment that was on a player's screen when they made their
// latest shot, for [replica.Type.At]. Judging the shot against that moment is
// lag compensation. It lies no further back than the player's link explains, and
// never more than the limit of SetMaxRewind. For a bot it is the present.
func (s *Server) SeenBy(p *Player) float64 {
	now := float64(s.World().Tick())
	if p.Feed() == nil || p.conn.commands == nil || s.maxRewind == 0 {
		return now
	}
	claimed, believable := p.conn.commands.rewind()
	return now - max(min(claimed, believable, float64(s.rate.ticks(s.maxRewind))), 1)
}

// SetMaxRewind bounds lag compensation, and so how long after reaching cover a
// player can be hit. It is 350 ms at first and 480 ms at most; zero turns it off.
func (s *Server) SetMaxRewind(d time.Duration) { s.maxRewind = min(max(d, 0), 480*time.Millisecond) }

// SetMaxInputDelay evens the match by holding back the commands of those with
// good links, by up to d and at most 250 ms. It is zero at first.
func (s *Server) SetMaxInputDelay(d time.Duration) {
	s.maxInputDelay = min(max(d, 0), 250*time.Millisecond)
}

// Tally returns the round's scores.
func (s *Server) Tally() *Tally {
	s.needsMutex()
	return &s.tally
}
