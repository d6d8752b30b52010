package match

import (
	"cmp"
	"slices"

	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	// maxUnreceiptedRequests bounds the bytes that a client has sent and has no receipt for.
	maxUnreceiptedRequests = 512 << 10
	// keptRequests is how many messages a client keeps after their receipt, in case
	// the side of a split network that took them is dropped.
	keptRequests = 256
)

// An outbox is a client's messages to the server.
type outbox struct {
	stream uint64
	// requests are in the order of their numbers. last is the highest number so
	// far, and forgotten the highest that has been let go although it could still be undone.
	requests        []*outgoing
	last, forgotten uint32
	// unreceipted is the bytes of the requests that have no receipt.
	unreceipted int
	// term is the server's, or zero until its welcome has come.
	term     uint64
	migrates bool
	safe     uint32
}

// An outgoing is one message or call.
type outgoing struct {
	clientEnvelope
	// sentTo is the term in which it was last sent, or zero. receipted is set if that server took it.
	sentTo    uint64
	receipted bool
	// call is nil for a message, and for a call that has ended.
	call *callState
}

// Send sends the server one of the game's messages, of at most 16 KiB. It
// arrives once and in order, also if the connection breaks, or else an
// [Undelivered] event returns it. Send fails with [session.ErrNotConnected] until
// the client has connected, and while it is looking for the match.
func (c *Client[P, C]) Send(msg wire.Message) error {
	if c.outbox.term == 0 {
		return session.ErrNotConnected
	}
	return c.enqueue(msg, nil)
}

// SendUnreliable is Send for a message that may be lost or overtaken, such as a
// pointer's position. It has at most 1,170 bytes.
func (c *Client[P, C]) SendUnreliable(msg wire.Message) error {
	data, err := encodeMessage(c.messages, msg, maxUnreliable)
	if err != nil {
		return err
	}
	if c.outbox.term == 0 {
		return session.ErrNotConnected
	}
	return c.node.Send(session.Unreliable, &unreliableEnvelope{data})
}

func (c *Client[P, C]) enqueue(msg wire.Message, call *callState) error {
	o := &c.outbox
	data, err := encodeMessage(c.messages, msg, maxRequest)
	if err != nil {
		return err
	}
	if c.stage == Ended || c.playback != nil {
		return session.ErrNotConnected
	}
	if o.unreceipted+len(data) > maxUnreceiptedRequests {
		return session.ErrQueueFull
	}
	o.unreceipted += len(data) + envelopeOverhead
	o.last++
	request := &outgoing{clientEnvelope: clientEnvelope{o.last, call != nil, data}, call: call}
	o.requests = append(o.requests, request)
	if o.term != 0 {
		c.transmit(request)
	}
	return nil
}

func (c *Client[P, C]) transmit(request *outgoing) {
	request.sentTo, request.receipted = c.outbox.term, false
	if request.call != nil {
		*request.call = callState{}
	}
	c.tell(&request.clientEnvelope)
}

// resumeMail goes on from what the match includes of the client's messages.
func (c *Client[P, C]) resumeMail(w *welcome) {
	o := &c.outbox
	o.term = w.term
	o.migrates = w.migrates
	o.safe = 0
	if w.received < o.forgotten && w.exact {
		c.events = append(c.events, Event{Kind: Undelivered, Err: ErrUndelivered})
	}
	o.forgotten = 0
	o.requests = slices.DeleteFunc(o.requests, func(request *outgoing) bool {
		sameServer := request.sentTo == w.term
		switch {
		case request.number <= w.received, sameServer && request.receipted:
			request.receipted = true
		case request.sentTo == 0, w.exact && (sameServer || request.call != nil):
			// Nobody has seen the effect of a call that is still open, so it can run under another host.
			c.transmit(request)
		default:
			c.giveUp(request)
			return true
		}
		return false
	})
	o.takeReceipt(&receipt{received: w.received})
	c.inbox.resume(w)
	c.failUnanswered()
}

// giveUp tells the game that the match may not include a message.
func (c *Client[P, C]) giveUp(request *outgoing) {
	if request.call != nil {
		request.call.end(nil, ErrUndelivered)
		return
	}
	msg, _ := c.messages.Unmarshal(request.data) // this client has encoded it
	c.events = append(c.events, Event{Kind: Undelivered, Message: msg, Err: ErrUndelivered})
}

// failUnanswered ends the calls that ran under an earlier host, whose replies were lost with it.
func (c *Client[P, C]) failUnanswered() {
	if c.inbox.backlog > 0 {
		return
	}
	for _, request := range c.outbox.requests {
		if request.call != nil && request.receipted && !request.call.answered {
			request.call.end(nil, ErrReplyLost)
			request.call = nil
		}
	}
}

func (o *outbox) takeReceipt(r *receipt) {
	o.unreceipted = 0
	for _, request := range o.requests {
		request.receipted = request.receipted || request.number <= r.received
		if !request.receipted {
			o.unreceipted += len(request.data) + envelopeOverhead
		}
	}
	o.safe = r.safe
	o.settle()
}

// find returns the state of the open call with a number, or nil.
func (o *outbox) find(number uint32) *callState {
	if i, found := slices.BinarySearchFunc(o.requests, number, func(request *outgoing, n uint32) int { return cmp.Compare(request.number, n) }); found {
		return o.requests[i].call
	}
	return nil
}

// settle ends the calls whose effect is safe and whose reply has come, and forgets old messages.
func (o *outbox) settle() {
	spare := len(o.requests) - keptRequests
	o.requests = slices.DeleteFunc(o.requests, func(request *outgoing) bool {
		if request.number > o.safe {
			return false
		}
		if call := request.call; call != nil && call.hasOutcome {
			call.done, request.call = true, nil
		}
		spare--
		forget := request.call == nil && (!o.migrates || spare >= 0)
		if forget && o.migrates {
			o.forgotten = max(o.forgotten, request.number)
		}
		return forget
	})
}

// abandonMail reports what has not arrived when the client ends.
func (c *Client[P, C]) abandonMail() {
	for _, request := range c.outbox.requests {
		switch call := request.call; {
		case call != nil && call.hasOutcome:
			call.done = true
		case call != nil || !request.receipted:
			c.giveUp(request)
		}
	}
	c.outbox.requests, c.outbox.term = nil, 0
}
