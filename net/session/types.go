package session

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/lanfall-game/lanfall/net/wire"
)

// Types lists a game's messages. The zero value is empty and ready. Register
// them all before Listen or Dial; after that any number of sessions may share it.
type Types struct {
	numbers map[reflect.Type]byte // from 1: the session's own notice is 0
	makers  []func() wire.Message
}

// Register adds the message type T. Its place in the order of registration is
// its number on the wire. It panics on a repeat, and past 255 types.
func Register[T any, P interface {
	*T
	wire.Message
}](types *Types) {
	t := reflect.TypeFor[P]()
	if types.numbers[t] != 0 || len(types.makers) == 255 {
		panic(fmt.Sprintf("session: cannot register %v: each type once, and at most 255", t))
	}
	if types.numbers == nil {
		types.numbers = map[reflect.Type]byte{}
	}
	types.makers = append(types.makers, func() wire.Message { return P(new(T)) })
	types.numbers[t] = byte(len(types.makers))
}

// Has reports whether a message's type is registered.
func (t *Types) Has(msg wire.Message) bool { return t.numbers[reflect.TypeOf(msg)] != 0 }

// Marshal encodes a registered message with its type, for one that travels inside another.
func (t *Types) Marshal(msg wire.Message) ([]byte, error) { return (&coder{types: t}).encode(msg) }

// Unmarshal returns a new message from what Marshal wrote.
func (t *Types) Unmarshal(b []byte) (wire.Message, error) {
	if len(b) == 0 || b[0] == 0 || int(b[0]) > len(t.makers) {
		return nil, errors.New("session: a message of a type that is not registered")
	}
	msg := t.makers[b[0]-1]()
	if err := wire.Unmarshal(b[1:], msg); err != nil {
		return nil, fmt.Errorf("%T: %w", msg, err)
	}
	return msg, nil
}

// A notice is a server's first message, which tells a client that it has joined.
type notice struct{ peer Peer }

func (n *notice) Wire(c *wire.Codec) { wire.Uint(c, &n.peer) }

// keptScratch is the most memory that a coder holds on to between messages.
const keptScratch = 64 << 10

// A coder turns one endpoint's messages into bytes and back, reusing its memory.
type coder struct {
	types   *Types
	values  [256]wire.Message
	codec   wire.Codec
	scratch []byte

	// Messages come in runs of one type, which saves looking it up.
	lastType   reflect.Type
	lastNumber byte
}

// encode returns bytes that are valid until the next call.
func (c *coder) encode(msg wire.Message) ([]byte, error) {
	if t := reflect.TypeOf(msg); t != c.lastType || t == nil {
		number, registered := c.types.numbers[t]
		if _, own := msg.(*notice); !registered && !own {
			return nil, fmt.Errorf("session: %T is not registered in Config.Types", msg)
		}
		c.lastType, c.lastNumber = t, number
	}
	b, err := c.codec.Append(append(c.scratch[:0], c.lastNumber), msg)
	if err != nil {
		return nil, fmt.Errorf("session: cannot encode %T: %w", msg, err)
	}
	if cap(b) <= keptScratch {
		c.scratch = b
	} else {
		c.codec = wire.Codec{}
	}
	return b, nil
}

func (c *coder) decode(b []byte) (wire.Message, error) {
	number := int(b[0])
	msg := c.values[number]
	switch {
	case msg != nil:
	case number == 0:
		msg = new(notice)
	case number <= len(c.types.makers):
		msg = c.types.makers[number-1]()
	default:
		return nil, fmt.Errorf("type %d is not registered", number)
	}
	c.values[number] = msg
	if len(b) > keptScratch {
		c.values[number] = nil
	}
	if err := c.codec.Decode(b[1:], msg); err != nil {
		return nil, fmt.Errorf("%T: %w", msg, err)
	}
	return msg, nil
}

// New returns an empty message of the registered type with a name, or nil if there is none.
func (t *Types) New(name string) wire.Message {
	for pointer, number := range t.numbers {
		if pointer.Elem().Name() == name {
			return t.makers[number-1]()
		}
	}
	return nil
}
