package match

import (
	"crypto/aes"
	"crypto/cipher"
	"net/netip"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/migrate"
	"github.com/lanfall-game/lanfall/net/internal/patch"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A checkpoint is the match at the end of one tick, in three parts:
//
//	publicState     to every guest who could host
//	entityState     to the first two heirs, the backups
//	hiddenState     to the same, sealed under a key that only the other guests hold
//
// Each travels as a patch to the one before, so their fields are whole bytes.

const (
	// maxPublicState is what a reliable message holds, and maxBackupState bounds the other two parts together.
	maxPublicState = 250 << 10
	maxBackupState = patch.MaxSize
	// maxSavedAbsent is how many of those who have left a checkpoint keeps.
	maxSavedAbsent = 256
	maxSavedBans   = 1024
)

// publicState is enough to go on from, together with what a guest has been sent in snapshots.
type publicState struct {
	term    uint64
	round   roundInfo
	paused  bool
	idsUsed int64
	// These are as in a quorum.
	lineage    []termCount
	lastCommit uint64

	// These are the Options that stay with the match.
	serverName string
	maxPeople  uint16
	seatHold   time.Duration
	unlisted   bool

	players []*Player
	absent  []absence
	tally   Tally
	// game is from Rules.Save.
	game []byte
}

func (m *publicState) Wire(c *wire.Codec) {
	wire.Bits(c, &m.term, 64)
	wire.Bits(c, &m.idsUsed, 64)
	wire.Bits(c, &m.seatHold, 64)
	wire.Bits(c, &m.maxPeople, 16)
	m.round.Wire(c)
	wire.Slice(c, &m.lineage, maxTerms, wireTermCount)
	wire.Bits(c, &m.lastCommit, 64)
	c.Bool(&m.paused)
	c.Bool(&m.unlisted)
	wireName(c, &m.serverName)
	wire.Slice(c, &m.players, MaxPlayers, wireSavedPlayer)
	wire.Slice(c, &m.absent, maxSavedAbsent, func(c *wire.Codec, a *absence) {
		wireSavedPlayer(c, &a.Player)
		wire.Bits(c, &a.until, 64)
	})
	m.tally.wire(c)
	c.Rest(&m.game)
}

func wireSavedPlayer(c *wire.Codec, player **Player) {
	if c.Reading() {
		*player = new(Player)
	}
	p := *player
	wireMember(c, &p.Member)
	c.Bool(&p.entered)
	c.Bool(&p.breaksTies)
	wire.Bits(c, &p.franchise, 2)
	p.franchise = min(p.franchise, voter)
	// Nearly everybody has the name that they asked for.
	renamed := p.askedName != p.Name
	c.Bool(&renamed)
	if renamed {
		wireName(c, &p.askedName)
	} else {
		p.askedName = p.Name
	}
	c.Bytes(&p.Memo, MaxData)
	wire.Bits(c, &p.Team, 64)
	wire.Bits(c, &p.mail.stream, 64)
	wire.Bits(c, &p.mail.received, 32)
}

// entityState is the entities that every player is sent whole.
type entityState struct {
	// hidesPlay is set if the hiddenState has entities or the game's own bytes, and hidesMore if it has anything else.
	hidesPlay, hidesMore bool
	entities             []byte
}

func (m *entityState) Wire(c *wire.Codec) {
	c.Bool(&m.hidesPlay)
	c.Bool(&m.hidesMore)
	c.Rest(&m.entities)
}

// hiddenState is what no guest may read while the host lives.
type hiddenState struct {
	bans    []session.Ban
	players []hiddenPlayer
	// entities are the filtered and the owned ones, and game is from Rules.SavePrivate.
	entities, game []byte
}

// hiddenPlayer is the part of one Player that the others may not know.
type hiddenPlayer struct {
	key        uint64
	left       []byte
	viewpoints []replica.ID
	// These are as in a mailbox.
	letters   []letter
	receipted uint32
	inherited []termCount
}

func (p *hiddenPlayer) empty() bool { return len(p.left)+len(p.viewpoints)+len(p.letters) == 0 }

func (m *hiddenState) Wire(c *wire.Codec) {
	wireBytes := func(c *wire.Codec, b *[]byte) { c.Bytes(b, maxBackupState) }
	wire.Slice(c, &m.bans, maxSavedBans, func(c *wire.Codec, ban *session.Ban) {
		addr := ban.Addr.AsSlice()
		c.Array(ban.Identity[:])
		c.Bytes(&addr, 16)
		if c.Reading() {
			ban.Addr, _ = netip.AddrFromSlice(addr) // any other length means none
		}
	})
	wire.Slice(c, &m.players, MaxPlayers+maxSavedAbsent, func(c *wire.Codec, p *hiddenPlayer) {
		wireBytes(c, &p.left)
		wire.Bits(c, &p.key, 64)
		wire.Bits(c, &p.receipted, 32)
		wire.Slice(c, &p.viewpoints, replica.MaxEntities, func(c *wire.Codec, id *replica.ID) { wire.Bits(c, id, 32) })
		wire.Slice(c, &p.inherited, maxTerms, wireTermCount)
		wire.Slice(c, &p.letters, maxBackupState, func(c *wire.Codec, l *letter) { l.wire(c, wireBytes) })
	})
	wireBytes(c, &m.entities)
	c.Rest(&m.game)
}

// A publicUpdate brings the publicState of a checkpoint, or a later one that goes with it; see [Server.Checkpoint].
type publicUpdate struct {
	serial   uint32
	gameTick int64
	patch    patch.Patch
}

func (m *publicUpdate) Wire(c *wire.Codec) {
	wire.Uint(c, &m.serial)
	wire.Int(c, &m.gameTick)
	m.patch.Wire(c)
}

// A backupUpdate brings the other two parts of a checkpoint. A backup cannot
// apply a sealed patch, so it keeps them all, from the last one that restarts the chain.
type backupUpdate struct {
	serial   uint32
	gameTick int64
	entities patch.Patch
	restarts bool
	// sealed is empty if the hiddenState has not changed.
	sealed []byte
}

func (m *backupUpdate) Wire(c *wire.Codec) {
	wire.Uint(c, &m.serial)
	wire.Int(c, &m.gameTick)
	c.Bool(&m.restarts)
	m.entities.Wire(c)
	c.Rest(&m.sealed)
}

// A commitNotice says that the match must not go on from before a checkpoint; see [Server.Commit].
type commitNotice struct{ serial uint32 }

func (m *commitNotice) Wire(c *wire.Codec) { wire.Uint(c, &m.serial) }

// A checkpointAck answers a commitNotice, or else a backupUpdate.
type checkpointAck struct {
	serial   uint32
	isCommit bool
}

func (m *checkpointAck) Wire(c *wire.Codec) {
	wire.Uint(c, &m.serial)
	c.Bool(&m.isCommit)
}

func sealer(key migrate.Key) cipher.AEAD {
	// Neither call fails for a key of 32 bytes.
	block, _ := aes.NewCipher(key[:])
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}
