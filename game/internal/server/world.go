package server

import (
	"errors"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// world is everything that the mutex guards.
type world struct {
	link     Link
	settings Settings
	library  arena.Library
	isHost   func(session.Peer) bool
	seed     uint64
	now      time.Time

	// members is indexed by slot, with nil in the free ones.
	members []*member
	people  map[session.Peer]*member
	// strangers have connected but not said Hello; the value is their deadline.
	strangers map[session.Peer]time.Time
	absent    []absence
	botsMade  int

	// matchID stays with a match from host to host; epoch is this server's own count.
	matchID uint64
	epoch   proto.Epoch
	// regroupUntil is the tick up to which teams are not evened.
	regroupUntil int64
	venue        *venue
	match        *sim.World
	poll         *poll
	stage        stage
	view         bot.View

	// These leave with the tick, to be dealt with outside the mutex.
	news []proto.News
	jobs []job
}

func (w *world) init(link Link, opts Options) {
	*w = world{
		link: link, settings: opts.Settings, library: opts.Library, isHost: opts.IsHost, seed: opts.Seed,
		people: map[session.Peer]*member{}, strangers: map[session.Peer]time.Time{},
	}
	w.settings.Name = proto.Clean(w.settings.Name, proto.MaxServerName)
	w.settings.MaxPlayers = min(w.settings.MaxPlayers, sim.MaxSeats)
	w.beginMatch(opts.Arena, opts.FirstTick)
}

func (w *world) beginTick(now time.Time) {
	w.now = now
	w.stage.Advance()
}

// step advances the match by one tick.
func (w *world) step() {
	w.keepHouse()
	w.runBots()
	w.runPeople()
	phase := w.match.Phase
	w.match.EndTick()
	w.report(phase)
}

// replicate queues the clients' snapshots of this tick.
func (w *world) replicate() {
	w.publish()
	w.reviewSight()
	w.sendSnapshots()
}

// keepHouse does the chores that need not happen every tick.
func (w *world) keepHouse() {
	const statsEvery = sim.Second / 4
	tick := w.match.Tick
	for slot := int(tick % statsEvery); slot < len(w.members); slot += statsEvery {
		if m := w.members[slot]; m != nil && m.person != nil {
			m.stats = w.link.Stats(m.peer)
		}
	}
	w.fillWithBots()
	if tick%statsEvery == 0 {
		w.serveDownloads()
	}
	if tick%sim.Second == 0 {
		w.evenLatency()
		w.balanceTeams()
		w.forgetAbsent()
		w.dismissStrangers()
	}
}

// tell sends a person a reliable message. One who has stopped taking them is
// sent away, since a missed message would leave that client's picture wrong.
func (w *world) tell(m *member, msg wire.Message) {
	if err := w.link.Send(m.peer, session.Reliable, msg); errors.Is(err, session.ErrQueueFull) {
		w.link.Kick(m.peer, "the link is too slow to keep up")
	}
}

func (w *world) tellAll(msg wire.Message) {
	for _, m := range w.members {
		if m != nil && m.person != nil {
			w.tell(m, msg)
		}
	}
}

// announce tells everybody, and the server's own log.
func (w *world) announce(kind proto.NewsKind, text string) {
	text = proto.Clean(text, proto.MaxChat)
	w.tellAll(&proto.Notice{Text: text, Result: kind == proto.Ended})
	w.news = append(w.news, proto.News{Kind: kind, Text: text})
}
