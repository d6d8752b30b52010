package match

import (
	"slices"

	"github.com/lanfall-game/lanfall/net/internal/predict"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
	"github.com/lanfall-game/lanfall/net/workers"
)

const (
	// packetSize is the most of a snapshot in one datagram, which leaves room for a few reliable messages.
	packetSize = 1100
	// A snapshot has at most 1<<partBits datagrams.
	partBits = 4
	// maxServerBytes is the bytes a second up to which all clients' snapshots together may grow.
	maxServerBytes = 4 << 20
	// minSnapshot is the least that a snapshot may take beside the player's own entity.
	minSnapshot = 48
	// packetOverhead is about what a datagram adds to its snapshot.
	packetOverhead = 21

	// A server writes at most maxSnapshotRate snapshots a second for all its
	// clients together, as long as each gets minSnapshotRate.
	maxSnapshotRate = 20_000
	minSnapshotRate = 20
	// snapshotsPerWorker is how many snapshots in one tick are worth another goroutine.
	snapshotsPerWorker = 48
)

// A snapshotter writes the clients' snapshots.
type snapshotter struct {
	server   *Server
	due      []*connection
	encoders [workers.Max]replica.Encoder
	packet   snapshotPacket
	codec    wire.Codec
	encoded  []byte
}

// gap is the ticks between one client's snapshots.
func (w *snapshotter) gap() int64 {
	rate := int(w.server.rate)
	needed := (len(w.server.roster.peers)*rate + maxSnapshotRate - 1) / maxSnapshotRate
	return int64(min(max(needed, 1), rate/minSnapshotRate))
}

// mostBytes is the bytes a second that one client's budget may grow to.
func (w *snapshotter) mostBytes() float64 {
	s := w.server
	// In a crowd the tick has no time for more.
	const crowd = 64
	if len(s.roster.peers) >= crowd {
		return usualBudget(s.rate)
	}
	share := min(maxServerBytes/max(len(s.roster.peers), 1), packetSize<<partBits*int(s.rate))
	return max(float64(share), usualBudget(s.rate))
}

// send queues the snapshots that are due in this tick, and returns how many.
func (w *snapshotter) send() int {
	s, gap := w.server, w.gap()
	tick := s.World().Tick()
	w.due = w.due[:0]
	for p := range s.roster.all {
		if p.Feed() == nil {
			continue
		}
		conn := p.conn
		conn.feed.SetKeys(p.Key, p.Team)
		conn.budget.earn(s.rate, conn.feed, tick)
		switch {
		case (tick+int64(p.ID))%gap != 0:
			// The client holds messages back until the next snapshot, so they may as well travel with it.
			s.network.Postpone(conn.peer)
		case conn.budget.credit <= 0:
			conn.feed.Collect()
		case conn.commands != nil || w.hasNews(conn):
			w.due = append(w.due, conn)
		}
	}
	workers.Each(len(w.due), snapshotsPerWorker, func(worker, i int) { w.encode(w.due[i], &w.encoders[worker]) })
	for _, conn := range w.due {
		conn.lastSnapshot = tick
		w.transmit(conn)
	}
	return len(w.due)
}

// hasNews reports whether a client that gives no commands has any use for a
// snapshot. One a second keeps its clock right.
func (w *snapshotter) hasNews(conn *connection) bool {
	confirmed, newest := conn.feed.Confirmed()
	awaited := confirmed == 0 || newest < conn.awaitedSnapshot
	return conn.feed.Collect() || awaited || w.server.World().Tick()-conn.lastSnapshot >= int64(w.server.rate)
}

// transmit queues a connection's snapshot. One that cannot be queued is a lost one, which the feed copes with.
func (w *snapshotter) transmit(conn *connection) {
	network := &w.server.network
	w.packet = snapshotPacket{stamp: conn.stamp, inStep: true, data: conn.snapshot}
	if conn.commands != nil {
		w.packet.queueState = conn.commands.state()
		w.packet.inStep = conn.noteOffset(w.server.World().Tick(), w.packet.last)
	}
	if len(conn.snapshot) <= packetSize {
		conn.budget.spend(len(conn.snapshot) + packetOverhead)
		_ = network.Send(conn.peer, session.Unreliable, &w.packet)
		return
	}
	w.encoded, _ = w.codec.Append(w.encoded[:0], &w.packet) // every value is within its field
	parts := (len(conn.snapshot) + packetSize - 1) / packetSize
	conn.partSerial++
	for i := range parts {
		data := w.encoded[i*len(w.encoded)/parts : (i+1)*len(w.encoded)/parts]
		_ = network.Send(conn.peer, session.Unreliable, &snapshotPart{conn.partSerial, uint8(i), uint8(parts - 1), data})
	}
	conn.budget.spend(len(w.encoded) + parts*packetOverhead)
}

// noteOffset takes the last command that was run by a snapshot's tick, and reports whether the client can work it out.
func (conn *connection) noteOffset(tick int64, last predict.Seq) (inStep bool) {
	if offset := predict.Seq(tick) - last; offset != conn.commandOffset {
		conn.commandOffset, conn.offsetSince = offset, tick
	}
	confirmed, newest := conn.feed.Confirmed()
	return confirmed > 0 && newest >= conn.offsetSince
}

func (w *snapshotter) encode(conn *connection, enc *replica.Encoder) {
	most := packetSize * conn.budget.packets(w.server.rate, conn.stats.Loss)
	limit := min(max(int(conn.budget.credit)-packetOverhead, w.server.rules.minSnapshot), most)
	conn.snapshot = conn.feed.SnapshotWith(enc, limit)
	if conn.feed.Full() {
		conn.budget.full++
	}
}

// A snapshotAssembler puts a client's large snapshots together. One that lacks a part is lost.
type snapshotAssembler [4]struct {
	serial  uint8
	arrived uint16
	parts   [1 << partBits][]byte
}

// add returns the snapshot that a part completes, or nil.
func (a *snapshotAssembler) add(part *snapshotPart) (*snapshotPacket, error) {
	slot := &a[int(part.serial)%len(a)]
	if slot.serial != part.serial {
		slot.serial, slot.arrived = part.serial, 0
	}
	slot.parts[part.index] = append(slot.parts[part.index][:0], part.data...)
	slot.arrived |= 1 << part.index
	if int(slot.arrived) != 1<<(part.last+1)-1 {
		return nil, nil
	}
	slot.arrived = 0
	packet := new(snapshotPacket)
	return packet, wire.Unmarshal(slices.Concat(slot.parts[:part.last+1]...), packet)
}
