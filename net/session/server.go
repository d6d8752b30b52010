package session

import (
	"cmp"
	"errors"
	"iter"
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/link"
	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	flushBudget = 512 // packets of reliable data in one Flush, shared by the peers that have a backlog
	maxLeaving  = 4096
)

// A Server admits clients and exchanges messages with them.
type Server struct {
	endpoint
	socks   []transport.Socket
	budgets []int // of reads left in this Poll, by socket
	gate    gate
	bans    []Ban

	peers   []*peer // in order of joining
	leaving []*peer // dropped peers, who are sent the goodbye again if they go on sending
	byPeer  map[Peer]*peer
	byID    map[uint16]*peer
	last    Peer
	admins  int // among peers

	events  []Event
	reading *peer // whose last packet may hold more messages
	busy    int   // peers with a backlog at the last Flush
	closed  bool
}

type peer struct {
	*link.Conn
	number   Peer
	sock     transport.Socket
	addr     netip.AddrPort
	identity PublicKey
	admin    bool
	// postponed leaves the peer out of the next Flush.
	postponed bool

	farewell    []byte // once dropped
	farewellAt  time.Duration
	forgottenAt time.Duration
}

// Listen starts a server on one or more sockets, which it will close. A listen
// server passes one for UDP and one in memory for the host's own player.
func Listen(cfg Config, socks ...transport.Socket) (*Server, error) {
	if len(socks) == 0 || slices.Contains(socks, nil) {
		return nil, errors.New("session: Listen needs at least one socket")
	}
	s := &Server{
		socks: slices.Clone(socks), budgets: make([]int, len(socks)), gate: newGate(),
		byPeer: map[Peer]*peer{}, byID: map[uint16]*peer{},
	}
	if err := s.init(cfg); err != nil {
		return nil, err
	}
	return s, nil
}

// Poll reads the network and yields what has happened. The loop's body may
// call any method but Poll. After a break the next Poll carries on.
func (s *Server) Poll(now time.Time) iter.Seq[Event] {
	return func(yield func(Event) bool) { s.poll(now, yield) }
}

func (s *Server) poll(now time.Time, yield func(Event) bool) {
	s.setTime(now)
	for i := range s.budgets {
		s.budgets[i] = maxReads
	}
	for timersRun := false; !s.closed; {
		switch {
		case len(s.events) > 0:
			ev := s.events[0]
			s.events = slices.Delete(s.events, 0, 1)
			if !yield(ev) {
				return
			}
		case s.reading != nil:
			p := s.reading
			if msg := s.messageFrom(p); msg != nil && !yield(Event{Kind: Message, Peer: p.number, Message: msg}) {
				return
			}
		case s.readDatagram():
		case !timersRun: // timeouts are checked after reading, so that a late Poll causes none
			timersRun = true
			s.expire()
			s.serveQueues()
		default:
			return
		}
	}
}

// messageFrom returns the next message in p's last packet. When there is none left,
// it handles the packet's goodbye or fault, if it has one.
func (s *Server) messageFrom(p *peer) wire.Message {
	msg := s.nextMessage(p.Conn, link.Unreliable)
	if _, forged := msg.(*notice); forged {
		p.Fault = errors.New("a notice, which only a server may send")
	} else if msg != nil {
		return msg
	}
	s.reading = nil
	if p.Fault != nil {
		s.drop(p, BadMessage, p.Fault.Error())
	} else if p.Goodbye != nil {
		reason := because(Quit, "")
		if code := Code(p.Goodbye[0]); code == BadMessage || code == TimedOut || code == TooSlow {
			reason = readGoodbye(p.Goodbye)
		}
		s.remove(p, reason)
		delete(s.byID, p.ID)
	}
	return nil
}

func (s *Server) readDatagram() bool {
	for i, sock := range s.socks {
		if d, ok := s.read(sock, &s.budgets[i]); ok {
			s.dispatch(sock, d)
			return true
		}
	}
	return false
}

func (s *Server) dispatch(sock transport.Socket, d transport.Datagram) {
	id, isData := link.PacketID(d.Data, link.Client)
	if !isData {
		s.handshake(sock, d)
		return
	}
	p := s.byID[id]
	if p == nil {
		return
	}
	authentic, newest := s.open(p.Conn, d)
	if newest { // a late packet must not turn the connection back to an old address
		p.sock, p.addr = sock, d.From
	}
	switch {
	case !authentic:
	case p.farewell == nil:
		s.reading = p
	default:
		p.Release()
		p.farewellAt = min(p.farewellAt, s.now)
	}
}

func (s *Server) expire() {
	for i := len(s.peers) - 1; i >= 0; i-- {
		p := s.peers[i]
		if code, detail := s.failure(p.Conn); code == BadMessage || code != 0 && p.addr != s.cfg.Local {
			s.drop(p, code, detail)
		}
	}
	for len(s.leaving) > 0 && (s.leaving[0].forgottenAt < s.now || len(s.leaving) > maxLeaving) {
		delete(s.byID, s.leaving[0].ID)
		s.leaving = slices.Delete(s.leaving, 0, 1)
	}
}

func (s *Server) admit(a *attempt, identity PublicKey, limit int, sendKey, receiveKey [32]byte) {
	s.last++
	p := &peer{Conn: link.New(link.Server, s.cfg.MaxMessage), number: s.last, sock: a.sock, addr: a.addr, identity: identity, admin: a.admin}
	p.Start(s.now, sendKey, receiveKey)
	p.PeerLimit = limit
	for p.ID == 0 || s.byID[p.ID] != nil {
		p.ID = rand.N[uint16](link.MaxID + 1)
	}
	// A notice always encodes, and fits a queue that is still empty.
	b, _ := s.coder.encode(&notice{p.number})
	_ = p.Send(link.Reliable, b)
	if p.admin {
		s.admins++
	}
	s.peers = append(s.peers, p)
	s.byPeer[p.number] = p
	s.byID[p.ID] = p
	s.events = append(s.events, Event{Kind: Joined, Peer: p.number})
}

// drop ends p's connection from this side.
func (s *Server) drop(p *peer, code Code, detail string) {
	s.remove(p, because(code, detail))
	p.Release()
	p.farewell, p.farewellAt, p.forgottenAt = goodbye(code, detail), s.now, s.now+s.cfg.Timeout
	s.leaving = append(s.leaving, p)
}

func (s *Server) remove(p *peer, reason Reason) {
	if s.reading == p {
		s.reading = nil
	}
	// The list is copied because a loop over Peers may be reading it.
	s.peers = slices.DeleteFunc(slices.Clone(s.peers), func(other *peer) bool { return other == p })
	delete(s.byPeer, p.number)
	s.events = append(s.events, Event{Kind: Left, Peer: p.number, Reason: reason})
	if p.admin {
		s.admins--
	}
}

// Send queues msg for one peer. It encodes msg at once, and does no I/O.
func (s *Server) Send(to Peer, ch Channel, msg wire.Message) error {
	p := s.byPeer[to]
	if p == nil {
		return ErrNotConnected
	}
	return s.send(p.Conn, ch, msg)
}

// Broadcast queues msg for every peer. If it fails for one peer, the others still get it.
func (s *Server) Broadcast(ch Channel, msg wire.Message) error {
	if len(s.peers) == 0 {
		return nil
	}
	s.guard.enter()
	defer s.guard.leave()
	b, first := s.encode(ch, msg)
	for i := 0; b != nil && i < len(s.peers); i++ {
		if !s.peers[i].admin {
			first = cmp.Or(first, s.enqueue(s.peers[i].Conn, ch, b))
		}
	}
	return first
}

// Postpone leaves a peer out of the next Flush. Use it when a packet will soon go
// to that peer anyway, so that what is queued shares that packet.
func (s *Server) Postpone(who Peer) {
	if p := s.byPeer[who]; p != nil {
		p.postponed = true
	}
}

// Flush sends what is queued, with acknowledgements and keep-alives. A send
// that fails counts as a lost packet.
func (s *Server) Flush(now time.Time) {
	s.beginFlush(now)
	defer s.guard.leave()
	burst := min(max(flushBudget/max(s.busy, 1), 1), maxBurst)
	s.busy = 0
	for _, p := range s.peers {
		if p.postponed {
			p.postponed = false
		} else if s.flush(p.Conn, burst, p.sock, p.addr) {
			s.busy++
		}
	}
	for _, p := range s.leaving {
		if p.farewellAt <= s.now {
			s.sayGoodbye(p, p.farewell, 2)
			p.farewellAt = p.forgottenAt + time.Hour
		}
	}
}

func (s *Server) sayGoodbye(p *peer, farewell []byte, copies int) {
	for range copies {
		_ = p.sock.Send(s.time, p.Farewell(s.now, farewell, s.out[:]), p.addr) // if all fail, the client times out
	}
}

// Peers yields the connected peers in the order in which they joined.
// The loop may kick and ban.
func (s *Server) Peers() iter.Seq[Peer] {
	return func(yield func(Peer) bool) {
		for _, p := range s.peers {
			if s.byPeer[p.number] != nil && !p.admin && !yield(p.number) {
				return
			}
		}
	}
}

// Stats measures the connection to a peer. It is zero for one that has left.
func (s *Server) Stats(of Peer) Stats {
	if p := s.byPeer[of]; p != nil {
		return Stats(p.Stats(s.now))
	}
	return Stats{}
}

// Addr returns a peer's present address. It is zero for one that has left.
func (s *Server) Addr(of Peer) netip.AddrPort {
	if p := s.byPeer[of]; p != nil {
		return p.addr
	}
	return netip.AddrPort{}
}

// Identity returns the key that a peer has proved its own. It is zero for one that has left.
func (s *Server) Identity(of Peer) PublicKey {
	if p := s.byPeer[of]; p != nil {
		return p.identity
	}
	return PublicKey{}
}

// Kick sends a peer away, and tells it why if why is not empty. Poll reports it as Left.
func (s *Server) Kick(who Peer, why string) {
	if p := s.byPeer[who]; p != nil {
		s.drop(p, Kicked, why)
	}
}

// Refuse is Kick for a peer that the game will not let join: the Reason's code is Refused.
func (s *Server) Refuse(who Peer, why string) {
	if p := s.byPeer[who]; p != nil {
		s.drop(p, Refused, why)
	}
}

// RefuseFull is Refuse for a game that has no free place: the Reason's code is Full.
func (s *Server) RefuseFull(who Peer) {
	if p := s.byPeer[who]; p != nil {
		s.drop(p, Full, "")
	}
}

// Close tells every client that the server has stopped, and closes the sockets. The goodbye packet
// also carries about the first 1,000 bytes that are still queued on Reliable.
func (s *Server) Close(now time.Time) error { return s.CloseWith(now, Stopped, "") }

// CloseWith is Close with a reason of the caller's choice. why may be empty.
func (s *Server) CloseWith(now time.Time, code Code, why string) error {
	if s.closed {
		return nil
	}
	s.Flush(now)
	farewell := goodbye(code, why)
	for range goodbyeCopies { // one copy to each peer at a time, so that a full buffer cannot drop all of one peer's copies
		for _, p := range s.peers {
			s.sayGoodbye(p, farewell, 1)
		}
		for _, p := range s.leaving {
			s.sayGoodbye(p, p.farewell, 1)
		}
	}
	s.closed = true
	s.peers = nil
	s.leaving = nil
	s.byPeer = nil
	s.byID = nil
	var errs []error
	for _, sock := range s.socks {
		errs = append(errs, sock.Close())
	}
	return errors.Join(errs...)
}
