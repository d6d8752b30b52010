package migrate

import (
	"time"

	"github.com/lanfall-game/lanfall/net/session"
)

// aloneAfter is how long a candidate waits before its player is told that nobody comes.
const aloneAfter = 1500 * time.Millisecond

// takeOver opens this player's Host, as a candidate.
func (n *Node) takeOver(now time.Time) {
	h, err := n.host(now, n.handover)
	if !n.check(now, err) {
		return
	}
	for _, c := range n.search.contacts {
		h.suspect(now, c.from)
	}
	n.candidate, n.search.standingSince = h, now
	n.stand(now)
}

// stand runs the candidate until it is promoted, or has found a host to give way to.
func (n *Node) stand(now time.Time) {
	h, s := n.candidate, n.search
	// Between two people a crash and a cut look alike, so the guest need not wait.
	// Nor need an heir whom the host has left the match to.
	mayStartAlone := n.handover.people <= 2 || s.handedOver && n.keyOf(n.id) != Key{} || s.playAlone
	if !mayStartAlone {
		h.status = n.status()
		h.status.role, h.status.name = standing, n.cfg.Name
		h.gather(now)
	}
	switch {
	case h.closed:
		n.candidate, s.claimAt = nil, now.Add(grace)
		s.add(h.referral)
	case h.followed || mayStartAlone:
		h.status, n.candidate = n.hostStatus(h), nil
		h.addDowntime(now.Sub(s.standingSince))
		if h.key == (Key{}) {
			h.key = n.keyOf(n.id)
		}
		if n.check(now, n.dial(home, n.identity, Key{})) {
			n.events = append(n.events, Event{Event: event(Promoted), Name: n.cfg.Name, Host: h, Key: h.key, HandedOver: s.handedOver})
		}
	}
}

// withdraw closes the candidate, if there is one.
func (n *Node) withdraw(now time.Time) {
	if n.candidate != nil {
		_ = n.candidate.CloseWith(now, session.Moved, "") // nobody has joined it, and the Node closes the socket
		n.candidate = nil
	}
}

// Alone reports whether this player could take over, but reaches nobody else.
func (n *Node) Alone(now time.Time) bool {
	return n.candidate != nil && now.Sub(n.search.standingSince) >= aloneAfter
}

// PlayAlone has a player who is Alone take over all the same.
func (n *Node) PlayAlone() {
	if n.candidate != nil {
		n.search.playAlone = true
	}
}
