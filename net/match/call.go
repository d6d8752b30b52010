package match

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// ErrReplyLost is the error of a call that has run, but whose reply was lost with the host.
var ErrReplyLost = errors.New("the host took it, but the reply was lost")

// A CallError is the text of the error that a call's handler has returned.
type CallError string

func (e CallError) Error() string { return string(e) }

// A Call is a request of type Q that a client makes of the server, with a reply
// of type R or an error. It runs once, whatever happens to the connection: a
// client that has lost it starts the call when it is back, also under a new
// host. The reply is held back until the next host would have the call's effect too.
type Call[Q, R any] struct{ register func(*session.Types) }

// messagePointer is a pointer to T that is a message.
type messagePointer[T any] interface {
	*T
	wire.Message
}

// DefineCall returns the Call for two message types. Each type of request can be in one Call only.
func DefineCall[Q, R any, PQ messagePointer[Q], PR messagePointer[R]]() *Call[Q, R] {
	return &Call[Q, R]{func(types *session.Types) {
		session.Register[Q, PQ](types)
		if !types.Has(PR(new(R))) {
			session.Register[R, PR](types)
		}
	}}
}

// Register adds the call's two types. It belongs in [Game.Messages].
func (c *Call[Q, R]) Register(types *session.Types) { c.register(types) }

// Handle has the server answer the call with a function. Call it from the Game's Rules.
func (c *Call[Q, R]) Handle(s *Server, handle func(from *Player, request Q) (R, error)) {
	s.handlers[reflect.TypeFor[*Q]()] = func(from *Player, msg wire.Message) (wire.Message, error) {
		reply, err := handle(from, *any(msg).(*Q))
		return any(&reply).(wire.Message), err
	}
}

// A Caller is any [Client].
type Caller interface {
	enqueue(msg wire.Message, call *callState) error
}

// Start makes the call. Calls and messages reach the server in the order in which they were made.
func (c *Call[Q, R]) Start(client Caller, request Q) *Pending[R] {
	pending := new(Pending[R])
	if err := client.enqueue(any(&request).(wire.Message), &pending.state); err != nil {
		pending.state.end(nil, err)
	}
	return pending
}

// Pending is a call that has been started. It ends during one of its client's Updates.
type Pending[R any] struct{ state callState }

type callState struct {
	// answered is set once the reply has arrived, hasOutcome once its entities are
	// drawn, and done once the game may see it.
	answered, hasOutcome, done bool
	reply                      wire.Message
	err                        error
}

func (s *callState) end(reply wire.Message, err error) {
	*s = callState{answered: true, hasOutcome: true, done: true, reply: reply, err: err}
}

// Done reports whether the call has ended.
func (p *Pending[R]) Done() bool { return p.state.done }

// Result returns the reply of a call that is Done. The error is a [CallError] from
// the handler, [ErrReplyLost], [ErrUndelivered], or why the request could not be sent.
func (p *Pending[R]) Result() (reply R, err error) {
	switch typed, ok := any(p.state.reply).(*R); {
	case !p.state.done:
		return reply, errors.New("match: the call is not Done yet")
	case p.state.err != nil:
		return reply, p.state.err
	case !ok:
		return reply, fmt.Errorf("match: the server has replied with a %T", p.state.reply)
	default:
		return *typed, nil
	}
}
