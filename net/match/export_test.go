package match

import (
	"github.com/lanfall-game/lanfall/net/internal/patch"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// OwnMessages returns an empty message of each type that this package sends.
func OwnMessages() []wire.Message {
	return []wire.Message{
		&inputPacket{}, &snapshotPacket{}, &hello{}, &request{}, &rosterChange{}, &departure{}, &spawnNotice{}, &roundStart{},
		&clockState{}, &contentChunk{}, &replayRequest{}, &replayChunk{}, &adminCommand{}, &adminAnswer{}, &snapshotPart{},
		&welcome{}, &clientEnvelope{}, &serverEnvelope{}, &receipt{}, &unreliableEnvelope{},
		&publicUpdate{}, &backupUpdate{}, &commitNotice{}, &checkpointAck{},
	}
}

// SampleMessages returns messages that make sense on a server, for a fuzzer to start from.
func (s *Server) SampleMessages() []wire.Message {
	p := s.Player(0)
	snapshot := s.World().NewFeed()
	snapshot.Show(p.Entity, 1)
	chat := []byte{1, 0x04, 'a'}
	return []wire.Message{
		&inputPacket{[]byte{0, 0, 1, 0x22, 0x71, 0x0f}}, &snapshotPacket{data: snapshot.Snapshot(100)},
		&hello{name: "Ada", key: p.Key}, &request{s.rounds.info.number, true}, &rosterChange{members: []Member{p.Member}, self: true},
		&departure{id: p.ID}, &spawnNotice{p.ID, p.Entity + 1}, &roundStart{roundInfo: s.rounds.info},
		&clockState{1 << 62, -1 << 62, true, true, true}, &contentChunk{s.rounds.info.number, 3, []byte("abc")},
		&snapshotPart{1, 0, 0, []byte{1, 2, 3, 4, 5}}, &welcome{term: 5, received: 9, backlog: 2}, &clientEnvelope{7, true, chat},
		&serverEnvelope{3, letter{1, true, chat}}, &receipt{9, 9}, &unreliableEnvelope{chat},
		&publicUpdate{9, 9, patch.Diff(nil, chat)}, &backupUpdate{serial: 9, sealed: chat}, &commitNotice{9}, &checkpointAck{9, true},
	}
}

// Tell sends one of this package's own messages.
func (s *Server) Tell(to *Player, msg wire.Message) {
	if to.conn != nil {
		s.tell(to, msg)
	}
}

// Tell sends one of this package's own messages.
func (c *Client[P, C]) Tell(msg wire.Message) { c.tell(msg) }

// SampleState returns a checkpoint of the match, for a fuzzer to start from.
func (s *Server) SampleState() (public, entities, hidden []byte) {
	entities, hidden = s.checkpoints.encodeBackup()
	return s.checkpoints.encodePublic(), entities, hidden
}

// CarryOnly sends the heirs a checkpoint, and none after it.
func (s *Server) CarryOnly(public, entities, hidden []byte) {
	c := &s.checkpoints
	c.enabled = false
	c.sendPublic(append([]byte{}, public...), c.serial+1, 0)
	for _, b := range c.backups() {
		c.sendBackup(b, c.serial+1, 0, append([]byte{}, entities...), hidden)
	}
}

// Holds returns every byte of the checkpoints that a client holds, with the sealed ones opened where its own keys do.
func (c *Client[P, C]) Holds() (all []byte) {
	for _, in := range c.inheritances.byContent {
		all = append(append(append(all, in.newest.data...), in.public.data...), in.backup.entities...)
		for _, sealed := range in.backup.sealed {
			all = append(all, sealed...)
		}
		for _, key := range c.node.Keys() {
			if hidden, err := in.backup.unseal(key); err == nil {
				opened, _ := wire.Marshal(&hidden)
				all = append(all, opened...)
			}
		}
	}
	return all
}

// Bans returns those in force.
func (s *Server) Bans() []session.Ban { return s.network.Bans() }

// Discovery returns how the server is listed.
func (s *Server) Discovery() Discovery { return s.options.Discovery }

// AwaitsRoster reports whether the client has a new connection, on which it has not been admitted yet.
func (c *Client[P, C]) AwaitsRoster() bool { return c.members.self < 0 && c.node.Stats().PacketsIn > 0 }

// UnreadableInput returns an input that ends too soon.
func UnreadableInput() wire.Message { return &inputPacket{[]byte{0}} }
