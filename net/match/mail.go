package match

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A connection delivers reliably only while it lasts. So each end numbers the
// game's messages, and keeps them until a receipt comes. After a reconnection the
// hello and the welcome say how many have arrived, and the rest are sent again.
//
// A term is one server's time as the host. A new host continues from a saved
// state, which may lack messages that the old one had taken and answered. Those
// are not sent again, since their effects may have been seen; the client reports them as Undelivered.

const (
	// maxRequest is the largest message that a client sends, and maxMessage the largest that a server does.
	maxRequest = 16 << 10
	maxMessage = 256<<10 - envelopeOverhead
	// maxUnreliable is the largest message that fits a datagram.
	maxUnreliable    = 1170
	envelopeOverhead = 16
	// maxTerms is how many hosts back the counts of messages are kept.
	maxTerms = 8
	// maxCallError is the longest text of a call's error, in bytes.
	maxCallError = 200
)

// A termCount is a number of messages under one host.
type termCount struct {
	term  uint64
	count uint32
}

func wireTermCount(c *wire.Codec, t *termCount) {
	wire.Bits(c, &t.term, 64)
	wire.Bits(c, &t.count, 32)
}

// countIn returns the count of a term, or zero.
func countIn(counts []termCount, term uint64) uint32 {
	if i := slices.IndexFunc(counts, func(t termCount) bool { return t.term == term }); i >= 0 {
		return counts[i].count
	}
	return 0
}

// withTerm returns counts with a term as the last, and without the oldest if there are too many.
func withTerm(counts []termCount, latest termCount) []termCount {
	counts = slices.DeleteFunc(counts, func(t termCount) bool { return t.term == latest.term })
	return append(counts[max(len(counts)+1-maxTerms, 0):], latest)
}

// A welcome follows a hello, before any serverEnvelope.
type welcome struct {
	term uint64
	// received is the number of the client's last message that the match includes.
	// exact is set if it is also sure to include no later one.
	received uint32
	exact    bool
	// The server's messages follow from number sent+1 on. The first backlog of them have been waiting.
	sent, backlog uint32
	// inherited says up to which number those are also each earlier host's.
	inherited []termCount
	// migrates is set if the match can go on under another host.
	migrates bool
}

func (m *welcome) Wire(c *wire.Codec) {
	wire.Bits(c, &m.term, 64)
	wire.Uint(c, &m.received)
	wire.Uint(c, &m.sent)
	wire.Uint(c, &m.backlog)
	wire.Slice(c, &m.inherited, maxTerms, wireTermCount)
	c.Bool(&m.exact)
	c.Bool(&m.migrates)
}

// A clientEnvelope carries one of the game's messages to the server.
type clientEnvelope struct {
	number uint32
	isCall bool
	data   []byte
}

func (m *clientEnvelope) Wire(c *wire.Codec) {
	c.Bool(&m.isCall)
	wire.Uint(c, &m.number)
	c.Rest(&m.data)
}

// A serverEnvelope carries one of the game's messages to a client, or the reply to a call.
type serverEnvelope struct {
	// tick is the low bits of the snapshot that has the entities as they were when it was sent.
	tick uint16
	letter
}

// tickBits leaves one bit of two bytes for the letter.
const tickBits = 15

func (m *serverEnvelope) Wire(c *wire.Codec) {
	wire.Bits(c, &m.tick, tickBits)
	m.wire(c, (*wire.Codec).Rest)
}

// A letter is what a server keeps of a message until the client has it.
type letter struct {
	// answers is the number of the call that this replies to, or zero. With
	// failed, data is the text of the call's error.
	answers uint32
	failed  bool
	data    []byte
}

func (m *letter) wire(c *wire.Codec, wireData func(*wire.Codec, *[]byte)) {
	isReply := m.answers != 0
	c.Bool(&isReply)
	if isReply {
		wire.Uint(c, &m.answers)
		c.Bool(&m.failed)
	} else if c.Reading() {
		m.answers, m.failed = 0, false
	}
	wireData(c, &m.data)
}

func failedCall(number uint32, err error) letter {
	return letter{answers: number, failed: true, data: []byte(protocol.Clean(err.Error(), maxCallError))}
}

// A receipt counts the messages that have arrived. From a server, safe counts
// those that the next host would have too.
type receipt struct{ received, safe uint32 }

func (m *receipt) Wire(c *wire.Codec) {
	wire.Uint(c, &m.received)
	wire.Uint(c, &m.safe)
}

// An unreliableEnvelope carries one of the game's messages that may be lost.
type unreliableEnvelope struct{ data []byte }

func (m *unreliableEnvelope) Wire(c *wire.Codec) { c.Rest(&m.data) }

// encodeMessage encodes one of the game's messages, of at most limit bytes.
func encodeMessage(types *session.Types, msg wire.Message, limit int) ([]byte, error) {
	if !types.Has(msg) {
		return nil, fmt.Errorf("match: %T is not registered: add it in Game.Messages", msg)
	}
	data, err := types.Marshal(msg)
	if size := len(data) - 1; size > limit {
		return nil, fmt.Errorf("match: %T has %d bytes and the limit is %d: %w", msg, size, limit, session.ErrTooLarge)
	}
	return data, err
}

// ErrUndelivered is the error of an [Undelivered] event, and of a call that the match may or may not include.
var ErrUndelivered = errors.New("the connection broke, and the host may not have got it")
