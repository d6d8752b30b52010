package session

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"maps"
	"net/netip"
	"slices"
	"time"

	"github.com/flynn/noise"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/transport"
)

const (
	cookieEpoch = 5 * time.Second // a cookie is good in its epoch and the next

	maxAttempts        = 4096 // handshakes remembered at once
	maxAttemptsPerHost = 1024

	// Key exchanges in one Poll, each about 0.1 ms. A hello takes three and a proof one.
	exchangesPerPoll = 20

	// An address may give this many wrong passwords at once, and then one an interval.
	guessBurst    = 5
	guessInterval = 2 * time.Second
	maxGuessers   = 4096
)

// A gate is the server's side of the handshake.
type gate struct {
	mac            hash.Hash
	macBuf         [128]byte
	attempts       map[attemptKey]*attempt
	perHost        map[netip.Addr]int
	hellos, proofs []*attempt                   // waiting for their turn at the key exchange
	guessers       map[netip.Addr]time.Duration // when each address's wrong passwords stop counting
	adminGuesses   []netip.Addr
	sweepAt        time.Duration
}

type attemptKey struct {
	addr  netip.AddrPort
	token uint64
}

// An attempt is a handshake from an address that has returned its cookie. It
// outlives the cookie, so that a replay cannot begin it again.
type attempt struct {
	attemptKey
	sock    transport.Socket
	expires time.Duration
	noise   *noise.HandshakeState // between welcome and proof
	pending []byte                // a Noise message in the queue
	answer  []byte                // the last frame sent, for a client that missed it

	// admin marks an administrator's, and revoked one whose key has been replaced since.
	admin, revoked bool
}

func newGate() gate {
	var secret [32]byte
	rand.Read(secret[:])
	return gate{
		mac:      hmac.New(sha256.New, secret[:]),
		attempts: map[attemptKey]*attempt{},
		perHost:  map[netip.Addr]int{},
		guessers: map[netip.Addr]time.Duration{},
	}
}

// cookie returns bytes that are valid until the next call.
func (g *gate) cookie(key attemptKey, firstMessage []byte, epoch time.Duration) []byte {
	host := key.addr.Addr().As16()
	b := binary.BigEndian.AppendUint16(append(g.macBuf[:0], host[:]...), key.addr.Port())
	b = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(b, key.token), uint64(epoch))
	g.mac.Reset()
	g.mac.Write(append(b, firstMessage...))
	return g.mac.Sum(g.macBuf[:0])[:cookieSize]
}

// handshake takes a datagram that is not a data packet.
func (s *Server) handshake(sock transport.Socket, d transport.Datagram) {
	f, ok := protocol.Parse(d.Data, s.cfg.Name)
	key := attemptKey{d.From, f.Token}
	a := s.gate.attempts[key]
	admin := f.Kind == kindAdminHello
	if admin {
		f.Kind = kindHello
	}
	var answer []byte
	switch hello, proof := f.Kind == kindHello && len(f.Body) == helloSize, f.Kind == kindProof && len(f.Body) == proofSize; {
	case !ok:
	case !f.Speaks(s.cfg.Version):
		// Another version's hello may have any size, but the answer is never larger.
		if f.Kind == kindHello && len(f.Body) >= refusalSize {
			answer = s.refusal(f.Token, WrongVersion)
		}
	case hello && a == nil:
		answer = s.firstHello(sock, key, admin, f.Body[:cookieSize], f.Body[cookieSize:])
	case proof && a != nil && a.noise != nil && a.pending == nil:
		a.pending, a.answer = slices.Clone(f.Body), nil
		s.gate.proofs = append(s.gate.proofs, a)
	case (hello || proof) && a != nil && a.pending != nil:
		answer = s.frame(kindQueued, f.Token, nil)
	case (hello || proof) && a != nil:
		answer = a.answer
	}
	if answer != nil {
		_ = sock.Send(s.time, answer, d.From) // the client asks again
	}
}

func (s *Server) firstHello(sock transport.Socket, key attemptKey, admin bool, cookie, firstMessage []byte) (answer []byte) {
	g, host, epoch := &s.gate, key.addr.Addr(), s.now/cookieEpoch
	if !hmac.Equal(cookie, g.cookie(key, firstMessage, epoch)) && !hmac.Equal(cookie, g.cookie(key, firstMessage, epoch-1)) {
		return s.frame(kindCookie, key.token, g.cookie(key, firstMessage, epoch))
	}
	if code := s.objection(host, PublicKey{}, admin); code != 0 {
		return s.refusal(key.token, code)
	}
	if len(g.attempts) >= maxAttempts || g.perHost[host] >= maxAttemptsPerHost {
		return s.frame(kindQueued, key.token, nil)
	}
	a := &attempt{attemptKey: key, sock: sock, expires: s.now + 2*cookieEpoch, pending: slices.Clone(firstMessage), admin: admin}
	g.attempts[key], g.hellos = a, append(g.hellos, a)
	g.perHost[host]++
	return nil
}

// objection returns why a client may not join, or no code.
func (s *Server) objection(host netip.Addr, identity PublicKey, admin bool) Code {
	switch {
	case admin:
		return s.adminObjection(host)
	case s.banned(host, identity):
		return Banned
	case s.gate.guessedTooOften(host, s.now):
		return TooManyGuesses
	case len(s.peers)-s.admins >= s.cfg.MaxPeers:
		return Full
	}
	return 0
}

func (g *gate) guessedTooOften(host netip.Addr, now time.Duration) bool {
	forgivenAt, known := g.guessers[host]
	return forgivenAt-now > (guessBurst-1)*guessInterval || !known && len(g.guessers) >= maxGuessers
}

// serveQueues does one Poll's share of the key exchanges, finishing handshakes before it begins more.
func (s *Server) serveQueues() {
	g := &s.gate
	proofs := min(len(g.proofs), exchangesPerPoll)
	hellos := min(len(g.hellos), (exchangesPerPoll-proofs)/3)
	for _, a := range g.proofs[:proofs] {
		s.reply(a, s.checkProof(a))
		a.noise = nil
	}
	for _, a := range g.hellos[:hellos] {
		s.reply(a, s.welcome(a))
	}
	g.proofs, g.hellos = slices.Delete(g.proofs, 0, proofs), slices.Delete(g.hellos, 0, hellos)
	if s.now >= g.sweepAt {
		g.sweep(s.now)
	}
}

func (s *Server) reply(a *attempt, answer []byte) {
	a.pending, a.answer = nil, slices.Clone(answer)
	if answer != nil {
		_ = a.sock.Send(s.time, answer, a.addr) // the client asks again
	}
}

func (s *Server) welcome(a *attempt) (answer []byte) {
	state, err := s.newNoise(false, a.admin)
	if err == nil {
		_, _, _, err = state.ReadMessage(nil, a.pending)
	}
	if err == nil {
		answer, _, _, err = state.WriteMessage(nil, s.terms())
	}
	if err != nil {
		return nil
	}
	a.noise, a.expires = state, max(a.expires, s.now+cookieEpoch)
	return s.frame(kindWelcome, a.token, answer)
}

// checkProof admits the client whose proof is pending, or returns its refusal.
func (s *Server) checkProof(a *attempt) (answer []byte) {
	host := a.addr.Addr()
	// The limits are checked again, because many attempts may have begun before the first one failed.
	if code := s.objection(host, PublicKey{}, a.admin); code != 0 {
		return s.refusal(a.token, code)
	}
	limit, fromClient, toClient, err := a.noise.ReadMessage(nil, a.pending)
	if err != nil || a.revoked {
		s.gate.guessers[host] = max(s.gate.guessers[host], s.now) + guessInterval
		if a.admin && len(s.gate.adminGuesses) < maxUnreadGuesses {
			s.gate.adminGuesses = append(s.gate.adminGuesses, host)
		}
		return s.refusal(a.token, WrongPassword)
	}
	identity := PublicKey(a.noise.PeerStatic())
	if code := s.objection(host, identity, a.admin); code != 0 {
		return s.refusal(a.token, code)
	}
	s.admit(a, identity, readLimit(limit), toClient.UnsafeKey(), fromClient.UnsafeKey())
	return nil
}

func (g *gate) sweep(now time.Duration) {
	g.sweepAt = now + time.Second
	maps.DeleteFunc(g.guessers, func(_ netip.Addr, forgivenAt time.Duration) bool { return forgivenAt <= now })
	for key, a := range g.attempts {
		if host := key.addr.Addr(); a.expires <= now && a.pending == nil {
			delete(g.attempts, key)
			if g.perHost[host]--; g.perHost[host] == 0 {
				delete(g.perHost, host)
			}
		}
	}
}

func (s *Server) refusal(token uint64, code Code) []byte {
	body := append(s.gate.macBuf[:0], byte(code))
	return s.frame(kindRefusal, token, body)
}

// frame returns bytes that are valid until the next packet is built.
func (e *endpoint) frame(kind byte, token uint64, body []byte) []byte {
	return protocol.Frame{Kind: kind, Version: e.cfg.Version, Token: token, Body: body}.Append(e.out[:0], e.cfg.Name)
}
