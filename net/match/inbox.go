package match

import (
	"errors"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/wire"
)

// receiptInterval is how often a client tells the server which messages it has.
const receiptInterval = 500 * time.Millisecond

// maxMessageWait bounds how long a message waits for entities that do not arrive.
const maxMessageWait = 5 * time.Second

// An inbox is the server's messages to a client. It holds each back until the
// entities that were added before it are drawn.
type inbox struct {
	// received ends with the present server's count.
	received []termCount
	// inherited is as in the welcome.
	inherited []termCount
	// backlog counts the messages still to come of those that waited for this connection.
	backlog uint32
	// receipted is the count that the server was told at receiptAt.
	receipted uint32
	receiptAt time.Time
	held      []heldMessage
}

// A heldMessage is a serverEnvelope, or a change of the roster that must not overtake one.
type heldMessage struct {
	message wire.Message
	// drawnBy is the snapshot with which the entities were complete, once ready is set.
	ready   bool
	drawnBy int64
	// waitsSince is zero until the first snapshot after the message.
	waitsSince time.Time
}

func (in *inbox) resume(w *welcome) {
	for _, earlier := range w.inherited {
		in.received = withTerm(in.received, termCount{earlier.term, countIn(in.received, earlier.term)})
	}
	in.received = withTerm(in.received, termCount{w.term, w.sent})
	in.inherited = slices.Clone(w.inherited)
	in.backlog, in.receipted = w.backlog, w.sent
}

// count notes one more message. One that the server has inherited also counts
// for the earlier host, whose other heirs would send it again.
func (in *inbox) count() {
	latest := &in.received[len(in.received)-1]
	latest.count++
	for i := range in.received {
		if earlier := &in.received[i]; latest.count <= countIn(in.inherited, earlier.term) {
			earlier.count = max(earlier.count, latest.count)
		}
	}
}

func (c *Client[P, C]) receiveEnvelope(envelope *serverEnvelope) error {
	in := &c.inbox
	if c.outbox.term == 0 {
		return errors.New("a message before the welcome")
	}
	in.count()
	if call := c.outbox.find(envelope.answers); call != nil {
		call.answered = true
	}
	if in.backlog > 0 {
		in.backlog--
		c.failUnanswered()
	}
	kept := *envelope
	kept.data = slices.Clone(envelope.data)
	in.held = append(in.held, heldMessage{message: &kept})
	// A game that loads its content itself may need messages for that.
	if c.play == nil && c.game.LoadsContent {
		return c.releaseMail(true)
	}
	return nil
}

// markReady notes which held messages have their entities with the newest snapshot.
func (in *inbox) markReady(now time.Time, snapshot, complete int64) {
	for i := range in.held {
		held := &in.held[i]
		envelope, isEnvelope := held.message.(*serverEnvelope)
		if held.ready || !isEnvelope {
			continue
		}
		if held.waitsSince.IsZero() {
			held.waitsSince = now
		}
		const spare = 16 - tickBits
		sentAt := snapshot + int64(int16(envelope.tick-uint16(snapshot))<<spare>>spare)
		if sentAt <= complete || now.Sub(held.waitsSince) > maxMessageWait {
			held.ready, held.drawnBy = true, snapshot
		}
	}
}

// releaseMail gives the game the messages whose entities are drawn, or else all of them.
func (c *Client[P, C]) releaseMail(all bool) error {
	in := &c.inbox
	for len(in.held) > 0 {
		held := in.held[0]
		envelope, isEnvelope := held.message.(*serverEnvelope)
		if isEnvelope && !all && (!held.ready || c.play == nil || c.play.view.Moment() < float64(held.drawnBy)) {
			break
		}
		in.held = in.held[1:]
		if !isEnvelope {
			c.changeRoster(held.message)
		} else if err := c.deliver(&envelope.letter); err != nil {
			return err
		}
	}
	return nil
}

func (c *Client[P, C]) deliver(l *letter) error {
	var msg wire.Message
	var outcome error
	if l.failed {
		outcome = CallError(wire.Clean(string(l.data), maxCallError))
	} else if msg, outcome = c.messages.Unmarshal(l.data); outcome != nil {
		return outcome
	}
	if l.answers == 0 {
		c.events = append(c.events, Event{Kind: Message, Message: msg})
	} else if call := c.outbox.find(l.answers); call != nil {
		call.reply = msg
		call.err = outcome
		call.hasOutcome = true
		c.outbox.settle()
	}
	return nil
}

// sendReceipt tells the server now and then which of its messages it can forget.
func (c *Client[P, C]) sendReceipt() {
	in := &c.inbox
	if c.outbox.term == 0 || c.now.Sub(in.receiptAt) < receiptInterval {
		return
	}
	if count := in.received[len(in.received)-1].count; count != in.receipted {
		in.receipted, in.receiptAt = count, c.now
		c.tell(&receipt{received: count})
	}
}
