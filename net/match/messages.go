package match

import (
	"github.com/lanfall-game/lanfall/net/internal/predict"
	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A connection runs as follows. Each new round begins again at roundStart.
//
//	client                      server
//	hello                 ->
//	                      <-    rosterChange, clockState, roundStart, welcome
//	request (content)     ->                       if the client lacks it
//	                      <-    contentChunk ...
//	request (ready)       ->
//	                      <-    spawnNotice
//	inputPacket           <->   snapshotPacket     every tick, unreliable
//
// The game's messages travel in the envelopes of mail.go, and the state for the
// next host in the messages of checkpointformat.go.
func registerMessages(types *session.Types) {
	for _, register := range []func(*session.Types){
		session.Register[inputPacket], session.Register[snapshotPacket], session.Register[snapshotPart],
		session.Register[hello], session.Register[request], session.Register[rosterChange], session.Register[departure],
		session.Register[spawnNotice], session.Register[roundStart], session.Register[clockState], session.Register[contentChunk],
		session.Register[welcome], session.Register[clientEnvelope], session.Register[serverEnvelope],
		session.Register[receipt], session.Register[unreliableEnvelope],
		session.Register[publicUpdate], session.Register[backupUpdate], session.Register[commitNotice], session.Register[checkpointAck],
		session.Register[replayRequest], session.Register[replayChunk], session.Register[adminCommand], session.Register[adminAnswer],
	} {
		register(types)
	}
}

// A stamp counts the rounds that one connection has played in, so that a late
// packet of one round is not taken for the next's.
type stamp uint8

const stampBits = 2

func (s stamp) next() stamp { return (s + 1) % (1 << stampBits) }

// seqBits is how much of a command's number travels. Each end knows the rest.
const seqBits = 11

// nearestSeq is the number closest to around that ends in the bits of low.
func nearestSeq(low, around predict.Seq) predict.Seq {
	const spare = 16 - seqBits
	return around + predict.Seq(int16(low-around)<<spare>>spare)
}

func wireSeq(c *wire.Codec, seq *predict.Seq) {
	low := *seq % (1 << seqBits)
	wire.Bits(c, &low, seqBits)
	if c.Reading() {
		*seq = low
	}
}

// An inputPacket holds an encoded input, whose layout depends on the game.
type inputPacket struct{ data []byte }

func (m *inputPacket) Wire(c *wire.Codec) { c.Rest(&m.data) }

// An input is a client's latest commands, and the snapshots that it has read.
type input[C any] struct {
	layout *replica.Type[C]
	aims   func(C) bool

	stamp stamp
	ack   replica.Ack
	// complete is set unless the client has older commands that it could repeat.
	complete bool
	first    predict.Seq
	commands []C
	// seen holds, for each command that aims, the moment that was on screen.
	seen []seenAt
}

// A seenAt is a moment in 16ths of a tick. It wraps around every 256 ticks.
type seenAt uint16

const (
	seenSteps = 16
	seenBits  = 12
	// maxCommands is the most that one input holds: two thirds of a second's at the highest rate.
	maxCommands = MaxTickRate * 2 / 3
)

func (m *input[C]) Wire(c *wire.Codec) {
	wire.Bits(c, &m.stamp, stampBits)
	m.ack.Wire(c)
	if m.layout == nil {
		return
	}
	c.Bool(&m.complete)
	wireSeq(c, &m.first)
	m.layout.WireRun(c, &m.commands, maxCommands)
	if c.Reading() {
		m.seen = append(m.seen[:0], make([]seenAt, len(m.commands))...)
	}
	for i, cmd := range m.commands {
		switch {
		case m.aims == nil || !m.aims(cmd):
		case i > 0 && m.aims(m.commands[i-1]):
			const spare = 16 - seenBits
			expected := m.seen[i-1] + seenSteps
			miss := int16(m.seen[i]-expected) << spare >> spare
			wire.Int(c, &miss)
			m.seen[i] = (expected + seenAt(miss)) % (1 << seenBits)
		default:
			wire.Bits(c, &m.seen[i], seenBits)
		}
	}
}

// A snapshotPacket is a snapshot, and what became of the client's commands.
type snapshotPacket struct {
	stamp stamp
	queueState
	// inStep stands in for queueState.last when that has advanced by one in each
	// tick since the newest snapshot that the client has acknowledged.
	inStep bool
	data   []byte
}

// queueState is the state of a player's queue of commands; see predict.Queue.
type queueState struct {
	last predict.Seq
	lead int
	late int
	// missing asks the client to repeat every command that is not confirmed.
	missing bool
}

func (m *snapshotPacket) Wire(c *wire.Codec) {
	wire.Bits(c, &m.stamp, stampBits)
	c.Bool(&m.inStep)
	if !m.inStep {
		wireSeq(c, &m.last)
	}
	// Usually nothing is late and at most three commands wait, which takes three bits.
	const leadBits = 2
	usual := m.late == 0 && !m.missing && m.lead >= 0 && m.lead < 1<<leadBits
	c.Bool(&usual)
	lead, late := int8(m.lead), uint8(m.late)
	if usual {
		short := uint8(lead)
		wire.Bits(c, &short, leadBits)
		lead = int8(short)
		late = 0
		m.missing = false
	} else {
		wire.Int(c, &lead)
		wire.Uint(c, &late)
		c.Bool(&m.missing)
	}
	m.lead, m.late = int(lead), int(late)
	c.Rest(&m.data)
}

// A snapshotPart is one piece of an encoded snapshotPacket that is too large for a datagram.
type snapshotPart struct {
	// serial tells the pieces of one snapshot from those of the next.
	serial      uint8
	index, last uint8
	data        []byte
}

func (m *snapshotPart) Wire(c *wire.Codec) {
	wire.Bits(c, &m.serial, 8)
	wire.Bits(c, &m.index, partBits)
	wire.Bits(c, &m.last, partBits)
	c.Rest(&m.data)
}

// A hello asks to join. key is the player's Key on an earlier connection, or zero.
type hello struct {
	name    string
	data    []byte
	key     uint64
	canHost bool
	// stream names the run of the client's program, which numbers its messages from 1.
	stream uint64
	// received counts the messages that the client has had from each of the last hosts.
	received []termCount
	// pledge is the serial of the last commit that the client has agreed to, and
	// gaveWay the term of its own server if that has given way to another.
	pledge  termCount
	gaveWay uint64
}

func (m *hello) Wire(c *wire.Codec) {
	wireName(c, &m.name)
	c.Bytes(&m.data, MaxData)
	wire.Bits(c, &m.key, 64)
	wire.Bits(c, &m.stream, 64)
	wireTermCount(c, &m.pledge)
	wire.Bits(c, &m.gaveWay, 64)
	c.Bool(&m.canHost)
	wire.Slice(c, &m.received, maxTerms, wireTermCount)
}

func wireName(c *wire.Codec, name *string) {
	c.String(name, MaxName)
	if c.Reading() {
		*name = protocol.Clean(*name, MaxName)
	}
}

// A request asks for a round's content, or else to enter the round.
type request struct {
	round   uint32
	content bool
}

func (m *request) Wire(c *wire.Codec) {
	wire.Uint(c, &m.round)
	c.Bool(&m.content)
}

// A rosterChange adds players or changes them. A connection's first ones list
// those who were there already; self marks the client's own entry.
type rosterChange struct {
	members       []Member
	earlier, self bool
}

// rosterPage is the most players in one rosterChange, which keeps it within the largest reliable message.
const rosterPage = 100

func (m *rosterChange) Wire(c *wire.Codec) {
	c.Bool(&m.earlier)
	c.Bool(&m.self)
	wire.Slice(c, &m.members, rosterPage, wireMember)
}

func wireMember(c *wire.Codec, m *Member) {
	wirePlayerID(c, &m.ID)
	c.Bool(&m.Bot)
	c.Bool(&m.Host)
	c.Bool(&m.Dropped)
	wireName(c, &m.Name)
	wire.Bits(c, &m.Key, 64)
	wire.Bits(c, &m.Entity, 32)
	if c.Reading() {
		m.Info = nil // the game may have kept the last slice, so it is not reused
	}
	c.Bytes(&m.Info, MaxData)
}

func wirePlayerID(c *wire.Codec, id *int) {
	const idBits = 12
	number := uint16(*id)
	wire.Bits(c, &number, idBits)
	*id = int(number)
}

// A departure takes a player off the roster. From a client it says why that one leaves.
type departure struct {
	id     int
	reason session.Reason
}

func (m *departure) Wire(c *wire.Codec) {
	const maxReason = 200
	wirePlayerID(c, &m.id)
	wire.Bits(c, &m.reason.Code, 8)
	m.reason.Text = protocol.Clean(m.reason.Text, maxReason)
	c.String(&m.reason.Text, maxReason)
	m.reason.Text = protocol.Clean(m.reason.Text, maxReason)
}

// A spawnNotice names the entity of a player who has entered the round.
type spawnNotice struct {
	id     int
	entity replica.ID
}

func (m *spawnNotice) Wire(c *wire.Codec) {
	wirePlayerID(c, &m.id)
	wire.Bits(c, &m.entity, 32)
}

// A roundStart announces a round.
type roundStart struct {
	roundInfo
	stamp stamp
}

func (m *roundStart) Wire(c *wire.Codec) {
	m.roundInfo.Wire(c)
	wire.Bits(c, &m.stamp, stampBits)
}

// roundInfo is what everybody knows of a round.
type roundInfo struct {
	Round
	// number counts one server's rounds.
	number uint32
	// checksummed says that the content's Hash is its SHA-256.
	checksummed bool
}

func (r *roundInfo) Wire(c *wire.Codec) {
	wire.Bits(c, &r.ID, 64)
	wire.Bits(c, &r.number, 32)
	rate := uint8(r.TickRate)
	wire.Bits(c, &rate, 8)
	r.TickRate = int(rate)
	if err := tickRate(rate).check(); err != nil {
		c.Fail(err)
	}
	c.Bool(&r.checksummed)
	c.Array(r.Hash[:])
	if c.Reading() {
		r.Setup = nil // the game may have kept the last slice, so it is not reused
	}
	c.Bytes(&r.Setup, MaxData)
}

// A clockState ties the two counts of ticks together. Snapshots are numbered by
// one that never stops; the game's stands still during a pause.
type clockState struct {
	// The snapshot of snapshotTick follows the run of gameTick, unless the game is stopped.
	snapshotTick, gameTick int64
	// The game stops for a pause, while a new host waits for the players, and while the host is alone.
	paused, stopped, alone bool
}

func (m *clockState) Wire(c *wire.Codec) {
	wire.Int(c, &m.snapshotTick)
	wire.Int(c, &m.gameTick)
	c.Bool(&m.paused)
	c.Bool(&m.stopped)
	c.Bool(&m.alone)
}

// gameTime turns a moment counted in snapshots into one counted in the game's ticks.
func (m *clockState) gameTime(moment float64) float64 {
	if m.stopped {
		moment = min(moment, float64(m.snapshotTick-1))
	}
	return moment + float64(m.gameTick-m.snapshotTick)
}

// A contentChunk is the next part of a round's content.
type contentChunk struct {
	round uint32
	size  int
	data  []byte
}

func (m *contentChunk) Wire(c *wire.Codec) {
	wire.Uint(c, &m.round)
	wire.Uint(c, &m.size)
	c.Rest(&m.data)
	if m.size > maxContent {
		c.Fail(wire.ErrRange)
	}
}
