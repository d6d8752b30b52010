package match

import (
	"bytes"
	"math"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/migrate"
	"github.com/lanfall-game/lanfall/net/internal/patch"
	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	// Checkpoints lie this far apart. Within these bounds they come as often as a
	// backup's budget allows, and only when something has changed.
	minCheckpointGap, maxCheckpointGap = 200 * time.Millisecond, 5 * time.Second
	// A backup's budget is this share of its snapshots' bytes, and at least minBackupBudget a second.
	backupShare     = 0.35
	minBackupBudget = 400
	// updateOverhead is about what packets and their acknowledgements add to an update.
	updateOverhead = 60
	// A backup that has this many bytes waiting is left out of a checkpoint.
	maxBackupQueue = 256 << 10
)

// checkpoints keeps the heirs able to take the match over.
type checkpoints struct {
	server  *Server
	enabled bool
	// heir is the first in line, or nil.
	heir *Player

	// serial is that of the latest checkpoint, and held that of the latest which
	// every backup that answers has. Somebody waits for the one with the serial needed.
	serial, held, needed uint32
	// urgent asks for a checkpoint at the end of this tick.
	urgent bool
	// unsavedMessage is set if the game has been given a message since the latest one.
	unsavedMessage bool
	// takenAt is the snapshot of the latest one, and triedAt that of the last look for changes.
	takenAt, triedAt int64
	credit           float64

	// The parts as last sent. The last two are nil if they were too large.
	public, entities, hidden []byte
}

// heirState is what one connection has been sent of the checkpoints.
type heirState struct {
	canHost, hasPublic bool
	// entities and hidden are the parts of the checkpoint with the serial sent.
	// chain is the bytes of sealed patches that the backup keeps.
	entities, hidden []byte
	chain            int
	sent, acked      uint32
	// The serials of the latest commitNotice, and of the latest that was acknowledged.
	commitSent, commitAcked uint32
}

// Checkpoint sends the players, the Tally and the result of [Rules.Save] to the
// heirs now. Call it before you announce something such as a goal: an heir who
// hears of it then has it too, even if the entities go back a moment. For what must
// never be undone use [Server.Commit].
func (s *Server) Checkpoint() {
	s.needsMutex()
	switch c := &s.checkpoints; {
	case !c.enabled || !c.anybodyCanHost():
	case c.unsavedMessage || c.urgent:
		// The count of a player's messages holds for the entities too only if they are saved together.
		c.take(true)
	default:
		public, serial, tick := c.encodePublic(), c.serial, s.clock.gameTick
		s.network.do(func() { c.sendPublic(public, serial, tick) })
	}
}

// HasHeir reports whether the match could go on under another player.
func (s *Server) HasHeir() bool { return s.Heir() != nil }

// Heir returns the player who would take the match over, as of the last tick, or nil.
func (s *Server) Heir() *Player {
	if heir := s.checkpoints.heir; heir != nil && heir.conn != nil {
		return heir
	}
	return nil
}

// PreferHeir puts a person first in line to take the match over, whenever they
// have the round's content. It reports false if their program cannot host.
func (s *Server) PreferHeir(p *Player) bool {
	s.needsMutex()
	conn := p.conn
	if !s.checkpoints.enabled || conn == nil || !conn.heir.canHost {
		return false
	}
	s.network.do(func() { s.network.host.Prefer(conn.peer) })
	return true
}

// welcome has a guest who could host sent the state at once.
func (c *checkpoints) welcome(p *Player, canHost bool) {
	p.conn.heir.canHost = canHost && !p.Host
	c.urgent = c.urgent || p.conn.heir.canHost
}

// noteMessage returns the serial of the first checkpoint that will include a message which the game is about to be given.
func (c *checkpoints) noteMessage(isCall bool) uint32 {
	c.unsavedMessage = true
	if isCall {
		return c.demand()
	}
	return c.serial + 1
}

// demand has the next checkpoint taken at the end of this tick, and returns its serial.
func (c *checkpoints) demand() uint32 {
	c.urgent, c.needed = true, c.serial+1
	return c.needed
}

func (c *checkpoints) anybodyCanHost() bool {
	return slices.ContainsFunc(c.server.roster.players, func(p *Player) bool { return p != nil && p.conn != nil && p.conn.heir.canHost })
}

// A backup is one of the first heirs.
type backup struct {
	*connection
	key migrate.Key
}

func (c *checkpoints) backups() (all []backup) {
	for _, b := range c.server.network.host.Backups() {
		if p := c.server.roster.byPeer[b.Peer]; p != nil && p.conn.heir.canHost {
			all = append(all, backup{p.conn, b.Key})
		}
	}
	return all
}

func (conn *connection) silent() bool { return conn.stats.Silence > migrate.SuspectAfter }

// afterTick takes a checkpoint if one is due.
func (c *checkpoints) afterTick() {
	s := c.server
	if !c.enabled {
		c.held = math.MaxUint32
		return
	}
	backups, now := c.backups(), s.World().Tick()
	earned := minBackupBudget / float64(s.rate)
	var isNew, lagging, inFlight bool
	for _, b := range backups {
		earned = max(earned, backupShare*b.budget.recent)
		isNew = isNew || b.heir.sent == 0 && c.entities != nil
		lagging = lagging || b.heir.sent < c.serial && c.entities != nil
		inFlight = inFlight || b.heir.acked < b.heir.sent && !b.silent()
	}
	c.credit = min(c.credit+earned, minBackupBudget)

	overdue := now-c.takenAt >= s.rate.ticks(maxCheckpointGap)
	switch {
	case c.urgent, isNew, overdue:
		c.take(true)
	case now-c.triedAt < s.rate.ticks(minCheckpointGap) || inFlight:
	case c.credit >= 0 || c.held < c.needed:
		c.take(lagging)
	}
	c.held = c.serial
	for _, b := range backups {
		if !b.silent() && c.entities != nil {
			c.held = min(c.held, b.heir.acked)
		}
	}
	c.heir = nil
	if len(backups) > 0 {
		c.heir = s.roster.byPeer[backups[0].peer]
	}
}

// take saves the match and sends it, if it has changed or else if always is set.
func (c *checkpoints) take(always bool) {
	s := c.server
	now, tick := s.World().Tick(), s.clock.gameTick
	c.triedAt = now
	var public, entities, hidden []byte
	wanted := c.anybodyCanHost()
	if wanted {
		public = c.encodePublic()
		entities, hidden = c.encodeBackup()
	}
	if !always && !c.unsavedMessage && bytes.Equal(public, c.public) && bytes.Equal(entities, c.entities) && bytes.Equal(hidden, c.hidden) {
		return
	}
	c.serial++
	c.urgent, c.unsavedMessage = false, false
	c.takenAt = now
	c.entities, c.hidden = entities, hidden
	// A debt from before would hold the next checkpoints up for ever.
	if c.credit < 0 && always {
		c.credit = 0
	}
	serial := c.serial
	s.network.do(func() {
		if !wanted {
			c.public = nil
			s.network.host.SetMigration(true)
			return
		}
		c.sendPublic(public, serial, tick)
		cost := 0
		for _, b := range c.backups() {
			cost = max(cost, c.sendBackup(b, serial, tick, entities, hidden))
		}
		c.credit -= float64(cost)
	})
}

// encodePublic returns nil if the state cannot be sent.
func (c *checkpoints) encodePublic() []byte {
	s := c.server
	state := publicState{
		game: s.rules.save(), term: s.term, round: s.rounds.info, paused: s.Paused(), idsUsed: s.World().IDsUsed(),
		serverName: protocol.Clean(s.options.ServerName, MaxName), maxPeople: uint16(s.options.maxPeople()),
		seatHold: s.options.seatHold(), unlisted: s.options.Unlisted,
		lineage: s.quorum.lineage, lastCommit: s.quorum.lastCommit,
		players: slices.Collect(s.roster.all), absent: s.roster.latestAbsent(),
	}
	// Save may have brought the Tally up to date.
	state.tally = s.tally
	b, err := wire.Marshal(&state)
	if err != nil || len(b) > maxPublicState {
		return nil
	}
	return b
}

// encodeBackup returns nil if the state cannot be sent. An heir then takes over in part, and says so.
func (c *checkpoints) encodeBackup() (entities, hidden []byte) {
	s := c.server
	open, secret := entityState{}, hiddenState{game: s.rules.savePrivate(), bans: s.network.Bans()}
	if !s.rules.rebuildsEntities {
		open.entities, secret.entities = s.World().Save()
	}
	note := func(p *Player) {
		kept := hiddenPlayer{p.Key, p.left, p.Viewpoints, p.mail.letters, p.mail.receipted, p.mail.inherited}
		if p.Host {
			kept.letters = nil // they go no further than this program
		}
		if !kept.empty() {
			secret.players = append(secret.players, kept)
		}
	}
	for p := range s.roster.all {
		note(p)
	}
	for _, a := range s.roster.latestAbsent() {
		note(a.Player)
	}
	open.hidesPlay = len(secret.entities)+len(secret.game) > 0
	open.hidesMore = len(secret.players)+len(secret.bans) > 0
	entities, _ = wire.Marshal(&open) // it has no limit to break
	hidden, err := wire.Marshal(&secret)
	if err != nil || len(entities)+len(hidden) > maxBackupState {
		return nil, nil
	}
	return entities, hidden
}

func (c *checkpoints) sendPublic(public []byte, serial uint32, tick int64) {
	s := c.server
	// Nobody may take over from a state that has stopped following the match.
	s.network.host.SetMigration(public != nil)
	if public == nil {
		return
	}
	change, whole := &publicUpdate{serial, tick, patch.Diff(c.public, public)}, &publicUpdate{serial, tick, patch.Diff(nil, public)}
	if change.patch.Size() > len(public) {
		change = whole
	}
	c.public = public
	c.credit -= float64(change.patch.Size() + updateOverhead)
	for _, peer := range s.roster.peers {
		switch heir := &s.roster.byPeer[peer].conn.heir; {
		case heir.hasPublic:
			s.network.tellNow(change, []session.Peer{peer})
		case heir.canHost:
			heir.hasPublic = true
			s.network.tellNow(whole, []session.Peer{peer})
		}
	}
}

// sendBackup returns the bytes that it has queued.
func (c *checkpoints) sendBackup(b backup, serial uint32, tick int64, entities, hidden []byte) int {
	network, heir := &c.server.network, &b.heir
	if entities == nil || heir.sent > 0 && network.Stats(b.peer).Queued > maxBackupQueue {
		return 0
	}
	update := backupUpdate{serial: serial, gameTick: tick, entities: patch.Diff(heir.entities, entities)}
	base, chain := heir.hidden, heir.chain
	if update.restarts = base == nil || chain > max(8*len(hidden), maxBackupQueue); update.restarts {
		base, chain = nil, 0
	}
	if !bytes.Equal(base, hidden) {
		change := patch.Diff(base, hidden)
		plain, _ := wire.Marshal(&change) // hidden is within a patch's limit
		update.sealed = sealer(b.key).Seal(nil, nil, plain, nil)
	}
	if network.Send(b.peer, session.Bulk, &update) != nil {
		return 0
	}
	heir.entities, heir.hidden = entities, hidden
	heir.chain, heir.sent = chain+len(update.sealed), serial
	size := update.entities.Size() + len(update.sealed)
	return size + updateOverhead*(1+size/packetSize)
}

func (h *heirState) takeAck(ack *checkpointAck) {
	if ack.isCommit {
		h.commitAcked = min(ack.serial, h.commitSent)
	} else {
		h.acked = min(ack.serial, h.sent)
	}
}
