package match

import (
	"github.com/lanfall-game/lanfall/net/migrate"
	"github.com/lanfall-game/lanfall/net/wire"
)

// maxSavedAbsent is how many of those who have left a saved state keeps.
const maxSavedAbsent = 256

// A savedMatch is what every player is sent, so that any of them can take over.
// Only changed bytes travel, so its fields are whole bytes.
type savedMatch struct {
	round      roundInfo
	gameTick   int64
	paused     bool
	serverName string
	maxPeople  uint16
	players    []*Player
	absent     []absence
	tally      []term
	// entities are those that every client is sent, and game is from Rules.Save.
	entities, game []byte
}

func (m *savedMatch) Wire(c *wire.Codec) {
	wire.Bits(c, &m.gameTick, 64)
	wire.Bits(c, &m.maxPeople, 16)
	m.round.Wire(c)
	c.Bool(&m.paused)
	wireName(c, &m.serverName)
	wire.Slice(c, &m.players, maxPlayers, wireSavedPlayer)
	wire.Slice(c, &m.absent, maxSavedAbsent, func(c *wire.Codec, a *absence) {
		wireSavedPlayer(c, &a.Player)
		wire.Bits(c, &a.until, 64)
	})
	wire.Slice(c, &m.tally, maxTerms, wireTerm)
	c.Bytes(&m.entities, migrate.MaxState)
	c.Rest(&m.game)
}

func wireSavedPlayer(c *wire.Codec, player **Player) {
	if c.Reading() {
		*player = new(Player)
	}
	p := *player
	wireMember(c, &p.Member)
	// Nearly everybody has the name that they asked for.
	renamed := p.askedName != p.Name
	c.Bool(&renamed)
	if renamed {
		wireName(c, &p.askedName)
	} else {
		p.askedName = p.Name
	}
	c.Bytes(&p.Memo, MaxData)
	c.Bytes(&p.left, migrate.MaxState)
}

// savedPrivate is what only the first heirs are sent.
type savedPrivate struct {
	round    uint64
	gameTick int64
	// entities are the filtered ones, and game is from Rules.SavePrivate.
	entities, game []byte
}

func (m *savedPrivate) Wire(c *wire.Codec) {
	wire.Bits(c, &m.round, 64)
	wire.Bits(c, &m.gameTick, 64)
	c.Bytes(&m.entities, migrate.MaxState)
	c.Rest(&m.game)
}
