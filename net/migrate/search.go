package migrate

import (
	"net/netip"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/session"
)

const (
	doubt         = time.Second // of silence, after which a player no longer vouches for the host
	probeInterval = 100 * time.Millisecond
	// A contact counts for this long after its last answer, and an heir listens
	// for this long before it takes over. At 20% loss each way, ten probes in a
	// row go unanswered once in 27,000 times.
	grace       = time.Second
	redialPause = time.Second
	maxContacts = 128
)

// A search is a Node's hunt for the match that it has lost.
type search struct {
	left     session.Event // to yield on giving up
	since    time.Time
	contacts []sighting // one for each address to probe, with its last answer
	probeAt  time.Time
	dialAt   time.Time // no sooner
	claimAt  time.Time // take over no sooner
	movingTo uint64
}

// lose decides what follows the end of a connection or of an attempt at one.
func (n *Node) lose(now time.Time, ev session.Event) {
	wasJoined, wasHome := n.joined, n.addr == home
	n.hangUp(now)
	switch code := ev.Reason.Code; {
	case !wasJoined && n.search == nil, !n.worthRetrying(code, wasHome):
		n.end(ev)
	case n.search != nil:
		n.search.dialAt = now.Add(redialPause)
	default:
		n.search = &search{left: ev, since: now, claimAt: now.Add(grace)}
		lost := Event{Event: session.Event{Kind: Lost, Peer: ev.Peer, Reason: ev.Reason}}
		if n.migrates() {
			lost.Name = n.planSearch(now, code == session.Moved)
		}
		n.events = append(n.events, lost)
	}
}

func (n *Node) worthRetrying(code session.Code, wasHome bool) bool {
	switch code {
	case session.TimedOut, session.TooSlow, session.NoAnswer, session.Full, session.WrongServer, session.TooManyGuesses:
		return true
	case session.Moved: // unless it is this player who handed over
		return !wasHome || n.referral.IsValid()
	case session.Stopped: // a dedicated server may return, but a player's match is over
		return n.will == nil && !wasHome
	}
	return false
}

func (n *Node) migrates() bool { return n.will != nil && n.will.enabled() }

// planSearch lists whom to ask, and returns the name of the likely new host.
func (n *Node) planSearch(now time.Time, moved bool) (name string) {
	s, handedOver := n.search, moved && !n.referral.IsValid()
	s.add(n.referral)
	for _, host := range [...]netip.AddrPort{n.addr, n.willFrom} {
		if host != home && !handedOver {
			s.add(host)
		}
	}
	others := slices.Clone(n.will.absent)
	for _, h := range n.will.heirs {
		if h.node != n.id {
			others = append(others, h.addr)
		}
	}
	for _, addr := range others {
		if n.willFrom != home {
			addr = seenFromHere(addr, n.willFrom)
		}
		s.add(addr)
	}
	if len(n.will.heirs) == 0 || n.referral.IsValid() {
		return ""
	}
	if handedOver && n.will.heirs[0].node == n.id {
		s.claimAt = now
	}
	return n.will.heirs[0].name
}

// add returns the contact at addr, or nil if there can be none.
func (s *search) add(addr netip.AddrPort) *sighting {
	i := slices.IndexFunc(s.contacts, func(c sighting) bool { return c.from == addr })
	if i < 0 && addr.IsValid() && len(s.contacts) < maxContacts {
		i, s.contacts = len(s.contacts), append(s.contacts, sighting{from: addr})
	}
	if i < 0 {
		return nil
	}
	return &s.contacts[i]
}

// stand returns what this player tells those who ask.
func (n *Node) stand() standing {
	s := standing{node: n.id, generation: n.will.generation, place: notAnHeir}
	if i := slices.IndexFunc(n.will.heirs, func(h heir) bool { return h.node == n.id }); i >= 0 && !n.cfg.NeverHost {
		s.place = uint8(i)
	} else if !n.cfg.NeverHost {
		s.place = maxHeirs // a last resort
	}
	if n.joined && n.Stats().Silence < doubt {
		s.role, s.host = following, n.addr
	}
	return s
}

// look does one Poll's share of finding the match.
func (n *Node) look(now time.Time) {
	var sightings []sighting
	if n.migrates() {
		sightings = n.line.exchange(now, n.will.secret, n.stand())
	}
	switch s := n.search; {
	case s == nil:
	case now.Sub(s.since) > n.cfg.Patience:
		n.hangUp(now)
		n.end(s.left)
	case n.line.isHosting():
		n.redial(now, home, n.identity)
	case !n.migrates():
		n.redial(now, n.addr, n.cfg.Session.Expect)
	default:
		n.gather(now, sightings)
		n.decide(now)
	}
}

func (n *Node) redial(now time.Time, addr netip.AddrPort, expect session.PublicKey) {
	if n.client == nil && !now.Before(n.search.dialAt) {
		n.check(now, n.dial(addr, expect))
	}
}

// check ends the Node if a step that worked before has failed.
func (n *Node) check(now time.Time, err error) bool {
	if err != nil {
		n.hangUp(now)
		n.end(session.Event{Kind: session.Left, Reason: session.Reason{Code: n.search.left.Reason.Code, Text: err.Error()}})
	}
	return err == nil
}

func (n *Node) gather(now time.Time, sightings []sighting) {
	s := n.search
	for _, seen := range sightings {
		if n.will.banned(seen.from) {
			continue
		}
		if c := s.add(seen.from); c != nil && seen.answered {
			*c = seen
		}
		if seen.role == following {
			s.add(seenFromHere(seen.host, seen.from))
		}
	}
	if now.Before(s.probeAt) {
		return
	}
	s.probeAt = now.Add(probeInterval)
	for _, c := range s.contacts {
		n.line.probe(now, c.from)
	}
}

// decide joins the best host in sight, or takes over if it is this player's turn.
func (n *Node) decide(now time.Time) {
	s, self := n.search, n.stand()
	var best *sighting
	dialledIsAlive, myTurn := false, self.place != notAnHeir && !now.Before(s.claimAt)
	for i := range s.contacts {
		c := &s.contacts[i]
		if !c.answered || now.Sub(c.at) > grace {
			continue
		}
		if c.role == hosting && (best == nil || c.outranks(best.standing)) {
			best = c
		}
		dialledIsAlive = dialledIsAlive || c.role == hosting && c.from == n.addr
		myTurn = myTurn && c.role == seeking && !c.precedes(self)
	}
	if !dialledIsAlive {
		n.hangUp(now)
	}
	switch {
	case best != nil && n.client == nil:
		if best.node != s.movingTo {
			s.movingTo, n.events = best.node, append(n.events, Event{Event: event(Moving), Name: best.name})
		}
		n.redial(now, best.from, best.identity)
	case myTurn:
		n.takeOver(now)
	}
}

func (n *Node) takeOver(now time.Time) {
	var others []netip.AddrPort
	for _, c := range n.search.contacts {
		others = append(others, c.from)
	}
	if host, err := n.host(now, n.will, others); n.check(now, err) {
		n.events = append(n.events, Event{Event: event(Promoted), Name: n.cfg.Name, Host: host, State: slices.Clone(n.will.state)})
	}
}
