package match

import (
	"slices"

	"github.com/lanfall-game/lanfall/net/wire"
)

// OwnMessages returns an empty message of each type that this package sends.
func OwnMessages() []wire.Message {
	return []wire.Message{
		&inputPacket{}, &snapshotPacket{}, &hello{}, &request{}, &rosterNews{}, &leaveNews{}, &spawnNews{}, &roundNews{},
		&clockNews{}, &contentChunk{}, &replayRequest{}, &replayChunk{}, &adminCommand{}, &adminAnswer{},
	}
}

// SampleMessages returns messages that make sense on a server, for a fuzzer to start from.
func (s *Server) SampleMessages() []wire.Message {
	p := s.Player(0)
	snapshot := s.World().NewFeed()
	snapshot.Show(p.Entity, 1)
	return []wire.Message{
		&inputPacket{[]byte{0, 0, 1, 0x22, 0x71, 0x0f}}, &snapshotPacket{data: snapshot.Snapshot(100)},
		&hello{name: "Ada", key: p.Key}, &request{s.rounds.info.number, true}, &rosterNews{members: []Member{p.Member}, self: true},
		&leaveNews{id: p.ID}, &spawnNews{p.ID, p.Entity + 1}, &roundNews{roundInfo: s.rounds.info},
		&clockNews{1 << 62, -1 << 62, true, true}, &contentChunk{s.rounds.info.number, 3, []byte("abc")},
	}
}

// SampleState returns a saved state of the match, for a fuzzer to start from.
func (s *Server) SampleState() (public, private []byte) {
	match := savedMatch{round: s.rounds.info, maxPeople: 8, players: slices.Collect(s.Players()), tally: s.tally.terms()}
	hidden := savedPrivate{round: match.round.ID}
	match.entities, hidden.entities = s.World().Save()
	public, _ = wire.Marshal(&match)
	private, _ = wire.Marshal(&hidden)
	return public, private
}

// CarryOnly sends the heirs a saved state, and none after it.
func (s *Server) CarryOnly(public, private []byte) {
	s.migration.enabled = false
	_, _ = s.link.host.Carry(public), s.link.host.CarryPrivate(private)
}
