package server

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A memo is what package match keeps of a member who leaves, and passes to the
// next host. Every player can read it.
type memo struct {
	// wish is the team that the member asks for, and team the one that it has. They differ in a duel's queue.
	wish, team entities.Team
	handicap   uint8
	ignored    []uint64
	voter      voter
	idling     idling
	// The rest holds only within the round of package match.
	round uint32
	vote  int8
	ready bool
	body  keptBody
}

func (m *memo) Wire(c *wire.Codec) {
	wire.Bits(c, &m.round, 32)
	wire.Bits(c, &m.wish, 2)
	wire.Bits(c, &m.team, 2)
	wire.Bits(c, &m.vote, 3)
	c.Bool(&m.ready)
	wire.Uint(c, &m.handicap)
	wire.Slice(c, &m.ignored, proto.MaxIgnored, proto.WireKey)
	m.voter.wire(c)
	m.idling.wire(c)
	m.body.wire(c)
}

func (c *common) memoOf(m *member) memo {
	return memo{
		wish: c.wishOf(m), team: c.teamOf(m), handicap: m.handicap, ignored: m.ignored, voter: m.voter, idling: m.idling,
		round: uint32(c.net.Round().ID), vote: int8(m.vote), ready: m.ready,
	}
}

// writeMemo is for a member who leaves. Only then does the memo say where the member stood.
func (c *common) writeMemo(m *member) {
	kept := c.memoOf(m)
	kept.body = m.body
	// Somebody who came only to watch says so again if they still want that.
	if proto.ReadProfile(m.Info).Spectator {
		kept.wish = entities.Free
	}
	m.Memo = kept.bytes()
}

func (m memo) bytes() []byte {
	b, _ := wire.Marshal(&m) // every value is within its field
	return b
}

func parseMemo(data []byte) (kept memo, ok bool) {
	err := wire.Unmarshal(data, &kept)
	return kept, err == nil
}

func (c *common) readMemo(m *member) {
	kept, ok := parseMemo(m.Memo)
	if !ok {
		return
	}
	m.returning = true
	m.wish = kept.wish
	m.handicap = min(kept.handicap, sim.MaxHandicap)
	m.ignored = kept.ignored
	m.idling = kept.idling
	m.voter = kept.voter
	// Another host's count of ticks may be ahead of this one's.
	m.voter.mayCallAt = min(m.voter.mayCallAt, c.uptime()+c.rate.Ticks(callEvery))
	if kept.round == uint32(c.net.Round().ID) {
		m.vote = min(max(int(kept.vote), noVote), entities.MaxBallot-1)
		m.ready = kept.ready
		m.body = kept.body
	}
}
