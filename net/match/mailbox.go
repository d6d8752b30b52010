package match

import (
	"errors"
	"reflect"
	"slices"

	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A person leaves if this many bytes of messages wait for them: while their place
// is held, and while they are connected but send no receipts.
const maxHeldMail, maxUnreceiptedMail = 512 << 10, 4 << 20

// A mailbox is the server's end of one person's messages. It outlasts their connections.
type mailbox struct {
	// stream is the run of the person's program, and received the number of its last message.
	stream   uint64
	received uint32
	// inexact is set if the state that this server took over may include later messages too.
	inexact bool
	// The checkpoint with the serial receivedIn is the first to include message
	// number received, and likewise for saving. The backups hold one that includes safe.
	receivedIn, saving, savingIn, safe uint32

	// letters have yet to be receipted. They follow the one with the number receipted, and have size bytes.
	letters   []letter
	receipted uint32
	size      int
	// inherited says up to which number the letters are those of each earlier host.
	inherited []termCount
}

// trim forgets the letters up to a number.
func (m *mailbox) trim(number uint32) {
	done := 0
	for ; m.receipted < number && done < len(m.letters); done++ {
		m.size -= len(m.letters[done].data)
		m.receipted++
	}
	m.letters = slices.Delete(m.letters, 0, done)
}

// A handler takes one of the game's messages. For a call it returns the reply.
type handler func(from *Player, msg wire.Message) (reply wire.Message, err error)

// Handle has the server give the messages of one type to a function, in place of
// [Rules.Message]. Call it from the Game's Rules.
func Handle[M wire.Message](s *Server, handle func(from *Player, msg M)) {
	s.handlers[reflect.TypeFor[M]()] = func(from *Player, msg wire.Message) (wire.Message, error) {
		handle(from, msg.(M))
		return nil, nil
	}
}

// Send sends a person one of the game's messages. It arrives once and in order,
// also if their connection breaks, unless they leave first. It fails only if the
// message is not registered, cannot be encoded or has more than 256 KiB.
func (s *Server) Send(to *Player, msg wire.Message) error {
	s.needsMutex()
	data, err := encodeMessage(s.messages, msg, maxMessage)
	if err == nil {
		s.post(to, letter{data: data})
	}
	return err
}

// Broadcast is Send for everybody. The message is also recorded in the replay.
func (s *Server) Broadcast(msg wire.Message) error {
	s.needsMutex()
	data, err := encodeMessage(s.messages, msg, maxMessage)
	if err != nil {
		return err
	}
	s.recorder.note(msg)
	for p := range s.roster.all {
		s.storeLetter(p, letter{data: data})
	}
	s.network.tell(s.envelope(letter{data: data}), s.roster.peers...)
	return nil
}

// SendUnreliable is Send for a message that may be lost or overtaken, such as a
// pointer's position. It has at most 1,170 bytes.
func (s *Server) SendUnreliable(to *Player, msg wire.Message) error {
	s.needsMutex()
	data, err := encodeMessage(s.messages, msg, maxUnreliable)
	if conn := to.conn; err == nil && conn != nil {
		s.network.do(func() { _ = s.network.Send(conn.peer, session.Unreliable, &unreliableEnvelope{data}) }) // a full queue is a loss
	}
	return err
}

func (s *Server) post(to *Player, l letter) {
	s.storeLetter(to, l)
	if to.conn != nil {
		s.tell(to, s.envelope(l))
	}
}

// storeLetter holds a letter until its receipt comes, and notes that the client will wait for this tick's snapshot.
func (s *Server) storeLetter(to *Player, l letter) {
	if to.Bot || to.leaving {
		return
	}
	to.mail.letters = append(to.mail.letters, l)
	to.mail.size += len(l.data)
	if to.conn != nil {
		to.conn.awaitedSnapshot = s.rounds.world.Tick()
	}
}

func (s *Server) envelope(l letter) *serverEnvelope {
	return &serverEnvelope{uint16(s.rounds.world.Tick()) % (1 << tickBits), l}
}

// resumeMail answers a hello with a welcome, and sends the letters that the person lacks.
func (s *Server) resumeMail(p *Player, h *hello) {
	m := &p.mail
	exact := m.stream == h.stream && !m.inexact
	if m.stream != h.stream {
		// The replies to an earlier run's calls would be taken for those to this one's.
		m.letters = slices.DeleteFunc(m.letters, func(l letter) bool { return l.answers != 0 })
		m.stream, m.received = h.stream, 0
		m.saving, m.safe = 0, 0
	}
	m.trim(countIn(h.received, s.term))
	for _, earlier := range m.inherited {
		m.trim(min(countIn(h.received, earlier.term), earlier.count))
	}
	m.inexact = false
	s.tell(p, &welcome{s.term, m.received, exact, m.receipted, uint32(len(m.letters)), m.inherited, s.checkpoints.enabled})
	for _, l := range m.letters {
		s.tell(p, s.envelope(l))
	}
}

// openEnvelope gives the game a person's message, unless it has had it.
func (s *Server) openEnvelope(from *Player, envelope *clientEnvelope) {
	if envelope.number <= from.mail.received {
		return
	}
	from.mail.received = envelope.number
	from.mail.receivedIn = s.checkpoints.noteMessage(envelope.isCall)
	reply, err := s.dispatch(from, envelope.data, envelope.isCall)
	if !envelope.isCall {
		return
	}
	var data []byte
	if err == nil && reply == nil {
		err = errors.New("the server does not take this call")
	} else if err == nil {
		data, err = encodeMessage(s.messages, reply, maxMessage)
	}
	if err != nil {
		s.post(from, failedCall(envelope.number, err))
	} else {
		s.post(from, letter{answers: envelope.number, data: data})
	}
}

func (s *Server) dispatch(from *Player, data []byte, isCall bool) (reply wire.Message, err error) {
	msg, err := s.messages.Unmarshal(data)
	if err != nil {
		s.Kick(from, "its messages cannot be read")
		return nil, err
	}
	if handle := s.handlers[reflect.TypeOf(msg)]; handle != nil {
		return handle(from, msg)
	}
	if !isCall {
		s.rules.message(from, msg)
	}
	return nil, nil
}

// tendMail sends the receipts that are due, and sends away whoever has too many letters waiting.
func (s *Server) tendMail() {
	for p := range s.roster.all {
		m := &p.mail
		if m.size > maxUnreceiptedMail || p.conn == nil && m.size > maxHeldMail {
			s.sendAway(p, session.TooSlow, "the connection is too slow to keep up", s.network.Kick)
		}
		if p.conn == nil {
			continue
		}
		// Following only the newest message could wait for ever while more keep coming.
		if held := s.checkpoints.held; m.receivedIn <= held {
			m.safe = m.received
		} else if m.savingIn <= held {
			m.safe = max(m.safe, m.saving)
			m.saving, m.savingIn = m.received, m.receivedIn
		}
		if due := (receipt{m.received, m.safe}); due != p.conn.receipt {
			p.conn.receipt = due
			s.tell(p, &due)
		}
	}
}
