package migrate

import (
	"net/netip"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/stream"
	"github.com/lanfall-game/lanfall/net/session"
)

// SuspectAfter is the silence after which the other end counts as missing.
const SuspectAfter = time.Second

const (
	probeInterval = 100 * time.Millisecond
	// A contact counts for this long after its last answer, and an heir listens
	// for this long before it takes over. At 20% loss each way, ten probes in a
	// row go unanswered once in 27,000 times.
	grace = time.Second
	// takeOverAfter is the silence after which the first heir takes over. A Wi-Fi
	// stall of 2 s must pass, with a round trip and a keep-alive on top.
	takeOverAfter = 2300 * time.Millisecond
	// Each of the first few heirs waits placeDelay longer than the one before,
	// and they probe twice as often, so that an unlucky run of losses cannot
	// make two of them hosts.
	firstHeirs = 4
	placeDelay = 150 * time.Millisecond

	// A search that has lasted this long also asks over TCP, in case the new host's UDP is blocked.
	probeOverTCPAfter = 4 * time.Second

	redialPause = time.Second
	maxContacts = 128
)

// A search is a Node's hunt for the match. It begins while the connection is
// only silent, and is dropped if the host is heard again.
type search struct {
	left     session.Event // to yield on giving up
	since    time.Time
	contacts []sighting // one for each address to probe, with its last answer
	probeAt  time.Time
	dialAt   time.Time // no sooner
	claimAt  time.Time // take over no sooner
	movingTo uint64
	heir     string // the name of the likely new host
	// handedOver is set if the host left on purpose, and playAlone if this player will not wait for others.
	handedOver, playAlone bool
	standingSince         time.Time // as a candidate
}

// lose decides what follows the end of a connection or of an attempt at one.
func (n *Node) lose(now time.Time, ev session.Event) {
	wasJoined, wasHome := n.joined, n.addr == home
	if wasJoined {
		n.heardAt = now.Add(-n.Stats().Silence)
	}
	n.hangUp(now)
	switch code := ev.Reason.Code; {
	case !wasJoined && n.search == nil, wasJoined && code == session.Full, !n.worthRetrying(code, wasHome):
		n.end(ev)
	case !wasJoined:
		n.search.dialAt = now.Add(redialPause)
	default:
		if n.search == nil || code == session.Moved {
			n.beginSearch(now, grace, code == session.Moved)
		}
		n.search.left = ev
		n.events = append(n.events, Event{Event: session.Event{Kind: Lost, Peer: ev.Peer, Reason: ev.Reason}, Name: n.search.heir})
	}
}

// beginSearch starts to look for the match. This player takes over after wait at the earliest.
func (n *Node) beginSearch(now time.Time, wait time.Duration, moved bool) {
	n.search = &search{since: now, claimAt: now.Add(wait)}
	if n.migrates() {
		n.search.claimAt = n.search.claimAt.Add(placeDelay * time.Duration(min(n.status().place, firstHeirs)))
		n.search.heir = n.planSearch(now, moved)
	}
}

// watchSilence begins a search when the host falls silent, and drops it when the host is heard.
func (n *Node) watchSilence(now time.Time) {
	switch silence := n.Stats().Silence; {
	case !n.joined:
	case silence < SuspectAfter || !n.migrates() || n.addr == home:
		n.search = nil
	case n.search == nil:
		n.beginSearch(now, max(takeOverAfter-silence, grace), false)
		// The others only need to find the new host, and spare a stalled network their probes.
		if n.status().place >= firstHeirs {
			n.search.probeAt = now.Add(takeOverAfter - silence - 2*probeInterval)
		}
	}
}

func (n *Node) worthRetrying(code session.Code, wasHome bool) bool {
	switch code {
	case session.TimedOut, session.TooSlow, session.NoAnswer, session.Full, session.WrongServer, session.TooManyGuesses:
		return true
	case session.Moved: // unless it is this player who handed over
		return n.referral.IsValid() || !wasHome && n.handover != nil
	case session.Stopped: // a dedicated server may return, but a player's match is over
		return n.handover == nil && !wasHome
	}
	return false
}

func (n *Node) migrates() bool { return n.handover != nil && n.handover.enabled() }

// planSearch lists whom to ask, and returns the name of the likely new host.
func (n *Node) planSearch(now time.Time, moved bool) (name string) {
	s, handedOver := n.search, moved && !n.referral.IsValid() && n.addr == n.handoverFrom
	s.handedOver = handedOver
	s.add(n.referral)
	for _, host := range [...]netip.AddrPort{n.addr, n.handoverFrom} {
		if host != home && !handedOver {
			s.add(host)
		}
	}
	others := slices.Clone(n.handover.absent)
	for _, h := range n.handover.heirs {
		if h.node != n.id {
			others = append(others, h.addr)
		}
	}
	for _, addr := range others {
		if n.handoverFrom != home {
			addr = seenFromHere(addr, n.handoverFrom)
		}
		s.add(addr)
	}
	if len(n.handover.heirs) == 0 || n.referral.IsValid() {
		return ""
	}
	if handedOver && n.handover.heirs[0].node == n.id {
		s.claimAt = now
	}
	return n.handover.heirs[0].name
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

// status returns what this player tells those who ask.
func (n *Node) status() status {
	s := status{node: n.id, generation: n.handover.generation, commits: n.commits, progress: n.progress, place: lastResort, identity: n.identity}
	switch i := slices.IndexFunc(n.handover.heirs, func(h heir) bool { return h.node == n.id }); {
	case n.ability() >= Unable:
		s.place = notAnHeir
	case n.ability() == Behind:
		s.place = behindAll
	case i >= 0:
		s.place = uint8(i)
	}
	if n.joined && n.Stats().Silence < SuspectAfter {
		s.role, s.host = following, n.addr
	}
	return s
}

// look does one Poll's share of finding the match.
func (n *Node) look(now time.Time) {
	var sightings []sighting
	if n.migrates() {
		sightings = n.view.exchange(now, n.handover.secret, n.status())
	}
	n.watchSilence(now)
	// A program that has stood still has asked nobody meanwhile, so the silence proves nothing.
	if now.Sub(n.lookedAt) > SuspectAfter && n.search != nil && n.search.since.Before(now) {
		n.search.claimAt = now.Add(grace)
	}
	n.lookedAt = now
	switch s := n.search; {
	case s == nil:
	case n.joined:
		n.gather(now, sightings)
		n.decide(now)
	case now.Sub(s.since) > n.cfg.Patience:
		n.hangUp(now)
		n.withdraw(now)
		n.end(s.left)
	case n.candidate != nil:
	case n.view.isHosting():
		n.redial(now, home, n.identity, Key{})
	case !n.migrates():
		n.redial(now, n.addr, n.cfg.Session.Expect, Key{})
	default:
		n.gather(now, sightings)
		n.decide(now)
	}
}

func (n *Node) redial(now time.Time, addr netip.AddrPort, expect session.PublicKey, key Key) {
	if n.client == nil && !now.Before(n.search.dialAt) {
		n.check(now, n.dial(addr, expect, key))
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
		if n.handover.bars(seen) {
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
	if n.status().place < firstHeirs {
		s.probeAt = now.Add(probeInterval / 2)
	}
	for _, c := range s.contacts {
		if !c.answered && (n.overTCP || !n.joined && now.Sub(s.since) > probeOverTCPAfter) {
			stream.Of(n.view).FallBack(c.from)
		}
		n.view.probe(now, c.from)
	}
}

// choose returns the player to join, or nil, and whether it is this player's turn to take over.
func (n *Node) choose(now time.Time) (best *sighting, myTurn, anyAnswer bool) {
	contenders, hostIsHeard := []status{n.status()}, false
	var answers []*sighting
	for i := range n.search.contacts {
		c := &n.search.contacts[i]
		if !c.answered || now.Sub(c.at) > grace {
			continue
		}
		answers = append(answers, c)
		switch c.role {
		case hosting:
			if best == nil || c.outranks(best.status) {
				best = c
			}
		case following:
			hostIsHeard = true
		default:
			contenders = append(contenders, c.status)
		}
	}
	next, found := nextHost(contenders)
	if best != nil || hostIsHeard || !found {
		return best, false, len(answers) > 0
	}
	if next.role == standing {
		best = answers[slices.IndexFunc(answers, func(c *sighting) bool { return c.node == next.node })]
	}
	return best, next.node == n.id && !now.Before(n.search.claimAt), len(answers) > 0
}

// decide joins the best host in sight, or takes over if it is this player's turn.
func (n *Node) decide(now time.Time) {
	s := n.search
	best, myTurn, anyAnswer := n.choose(now)
	dialledIsAlive := slices.ContainsFunc(s.contacts, func(c sighting) bool {
		return c.from == n.addr && c.answered && c.role >= standing && now.Sub(c.at) <= grace
	})
	if n.joined {
		// The silent connection is kept until there is a host to go to. A player who
		// hears none of the other heirs is probably the one cut off, and waits for the timeout.
		cutOff := !anyAnswer && len(n.handover.heirs) > 1
		if dialledIsAlive || best == nil && (!myTurn || cutOff) {
			return
		}
		n.lose(now, session.Event{Kind: session.Left, Reason: session.Reason{Code: session.TimedOut, Text: session.TimedOut.String()}})
	}
	if !dialledIsAlive || myTurn {
		n.hangUp(now)
	}
	switch {
	case best != nil && n.client == nil:
		if best.node != s.movingTo {
			s.movingTo, n.events = best.node, append(n.events, Event{Event: event(Moving), Name: best.name})
		}
		n.redial(now, best.from, best.identity, n.keyOf(best.node))
	case myTurn:
		n.takeOver(now)
	}
}
