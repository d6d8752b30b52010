package match

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
)

// A Round is one stretch of play with its own entities, such as one level.
type Round struct {
	// ID is random, and stays with the round when the host changes.
	ID       uint64
	TickRate int
	// Setup is the game's own description of the round.
	Setup []byte
	// Hash names the round's Content. It is zero if there is none.
	Hash [32]byte
}

// Content is what a client needs before it can enter a round, such as a level.
// The zero value is none.
type Content struct {
	hash        [32]byte
	checksummed bool
	load        func() []byte
}

// NewContent returns content that is named by its SHA-256, which clients check.
// Empty data is no content. A server sends at most 64 MiB of it.
func NewContent(data []byte) Content {
	if len(data) == 0 {
		return Content{}
	}
	return Content{sha256.Sum256(data), true, func() []byte { return data }}
}

// LazyContent returns content that the game names and checks itself; see
// [Game.LoadsContent]. load is called in the background, when a client first asks.
func LazyContent(hash [32]byte, load func() []byte) Content { return Content{hash: hash, load: load} }

// rounds is the server's present round: it invites the players, sends them the
// content, and lets them in.
type rounds struct {
	server *Server
	info   roundInfo
	world  *replica.World
	level  any

	content Content
	// data is the content once it is loaded, when content.load becomes nil.
	data    []byte
	loading bool
}

// begin starts a round with only the lasting entities.
func (r *rounds) begin(setup []byte, content Content) {
	s := r.server
	r.info = roundInfo{
		Round:  Round{ID: rand.Uint64(), TickRate: int(s.rate), Setup: setup, Hash: content.hash},
		number: r.info.number + 1, checksummed: content.checksummed,
	}
	r.world.Clear()
	r.level = nil
	s.checkpoints.urgent = true
	r.setContent(content)
	s.tally = Tally{}
	if !s.rules.lastingPlayers {
		for _, a := range s.roster.absent {
			a.left = nil
		}
	}
	for p := range s.roster.all {
		// A player's lasting state goes into the next round as that of a player who comes back does.
		if p.Entity != 0 && s.rules.lastingPlayers {
			p.left = s.rules.saveState(r.world, p.Entity)
			r.world.Remove(p.Entity)
		} else if !s.rules.lastingPlayers {
			p.left = nil
		}
		p.Entity, p.entered = 0, false
		if p.conn != nil {
			r.invite(p)
		}
	}
}

func (r *rounds) setContent(content Content) {
	if content.hash != r.content.hash {
		r.content = content
		r.data = nil
		r.loading = false
	}
}

// contentLoader returns a function that gives the content, and that needs no mutex.
func (r *rounds) contentLoader() func() []byte {
	data := r.data
	return or(r.content.load, func() []byte { return data })
}

// invite tells a person what is being played. It cancels a download of the round before.
func (r *rounds) invite(p *Player) {
	conn := p.conn
	if conn.feed != nil {
		conn.stamp = conn.stamp.next()
	}
	conn.feed = nil
	conn.commands = nil
	conn.upload = upload{}
	clock := r.server.clock.told
	r.server.tell(p, &clock)
	r.server.tell(p, &roundStart{r.info, conn.stamp})
}

// answer takes a client's request. One about an earlier round is ignored.
func (r *rounds) answer(p *Player, m *request) {
	switch {
	case m.round != r.info.number || p.conn.feed != nil:
	case m.content:
		p.conn.upload.wanted = true
	default:
		r.enter(p)
	}
}

// enter puts a player into the round. One who has only reconnected keeps their entity.
func (r *rounds) enter(p *Player) {
	s := r.server
	p.entered = true
	if p.conn != nil {
		p.conn.feed, p.conn.budget = r.world.NewFeed(), newBudget(s.rate)
		p.conn.lastSnapshot, p.conn.awaitedSnapshot = 0, r.world.Tick()
	}
	if !s.rules.hasAvatars {
		return
	}
	if p.Entity == 0 {
		p.Entity, p.left = s.rules.spawn(p), nil
		s.roster.announce(&spawnNotice{p.ID, p.Entity})
	}
	if feed := p.Feed(); feed != nil {
		p.conn.commands = s.rules.newQueue()
		feed.Show(p.Entity, replica.Always)
	}
}

// enterBots lets the bots into a new round.
func (r *rounds) enterBots() {
	for p := range r.server.roster.all {
		if p.Bot && !p.entered {
			r.enter(p)
		}
	}
}

const (
	chunkSize = 8 << 10
	// An upload keeps about twice what its link took in the last uploadInterval
	// queued, within these bounds. So a slow client holds little memory, waits for
	// nobody, and has little left to receive when the round changes.
	minUploadQueue, maxUploadQueue = 4 * chunkSize, 2 << 20
	uploadInterval                 = 250 * time.Millisecond
)

// An upload is the content on its way to one client.
type upload struct {
	wanted bool
	// sent is the bytes queued so far, and delivered those that had arrived at measuredAt.
	sent, delivered int
	measuredAt      time.Time
	queueLimit      int
}

// upload queues the next chunks for everybody who asked for the content.
func (r *rounds) upload(now time.Time) {
	network := &r.server.network
	for _, peer := range r.server.roster.peers {
		u := &r.server.roster.byPeer[peer].conn.upload
		if !u.wanted || !r.loaded() {
			continue
		}
		if len(r.data) == 0 || len(r.data) > maxContent {
			network.Refuse(peer, fmt.Sprintf("the server cannot send its level of %d bytes; the limit is %d", len(r.data), maxContent))
			continue
		}
		stats := network.Stats(peer)
		queued := stats.Queued
		if now.Sub(u.measuredAt) >= uploadInterval {
			// What follows a lost packet stays queued until that has been repeated, perhaps
			// several times. So a lossy link needs a longer queue to be kept busy.
			wanted := float64(max(2*(u.sent-queued-u.delivered), minUploadQueue)) * (1 + 10*stats.Loss)
			u.queueLimit = min(int(wanted), maxUploadQueue)
			u.delivered, u.measuredAt = u.sent-queued, now
		}
		for ; queued < u.queueLimit && u.sent < len(r.data); queued += chunkSize {
			chunk := contentChunk{r.info.number, len(r.data), r.data[u.sent:min(u.sent+chunkSize, len(r.data))]}
			if network.Send(peer, session.Bulk, &chunk) != nil {
				break
			}
			u.sent += len(chunk.data)
		}
		u.wanted = u.sent < len(r.data)
	}
}

// loaded reports whether the content is at hand, and otherwise has it loaded.
func (r *rounds) loaded() bool {
	if content := r.content; !r.loading && content.load != nil {
		r.loading = true
		r.server.Background(func() func() {
			data := content.load()
			return func() {
				if r.content.hash == content.hash {
					r.data = data
					r.content.load = nil
					r.loading = false
				}
			}
		})
	}
	return !r.loading
}
