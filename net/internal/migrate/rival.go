package migrate

import (
	"net/netip"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/session"
)

const (
	rivalInterval = 500 * time.Millisecond
	rivalMemory   = 30 * time.Minute
	// A rival must outrank us for this long, so that two hosts whose players
	// are still arriving do not both give way.
	rivalProof = 900 * time.Millisecond
)

// A rival is the address of a player who is not here, and who may be hosting
// the same match on the far side of a split network.
type rival struct {
	addr       netip.AddrPort
	since      time.Time
	aheadSince time.Time // zero unless its last answer outranked us
}

func (h *Host) rival(addr netip.AddrPort) int {
	return slices.IndexFunc(h.rivals, func(r rival) bool { return r.addr == addr })
}

func (h *Host) suspect(now time.Time, addr netip.AddrPort) {
	if addr.IsValid() && h.rival(addr) < 0 {
		h.rivals = append(h.rivals[max(len(h.rivals)+1-maxAbsent, 0):], rival{addr: addr, since: now})
	}
}

// watchRivals looks for another host of this match, and steps down if that one outranks this one.
func (h *Host) watchRivals(now time.Time) {
	for _, s := range h.view.exchange(now, h.handover.secret, h.status) {
		if h.weigh(now, s) && !h.off {
			h.giveWay(now, s.from)
			return
		}
	}
	if now.Before(h.probeAt) {
		return
	}
	h.probeAt = now.Add(rivalInterval)
	if h.candidate() {
		h.probeAt = now.Add(probeInterval)
	}
	h.rivals = slices.DeleteFunc(h.rivals, func(r rival) bool {
		return now.Sub(r.since) > rivalMemory || slices.ContainsFunc(h.members, func(m *member) bool { return m.addr == r.addr })
	})
	for _, r := range h.rivals {
		h.view.probe(now, r.addr)
	}
}

// weigh takes in a sighting, and reports whether it is of a host to give way to.
func (h *Host) weigh(now time.Time, s sighting) bool {
	i := h.rival(s.from)
	switch {
	case h.handover.bars(s), slices.ContainsFunc(h.Bans(), func(b session.Ban) bool { return b.Addr == s.from.Addr() }):
	case !s.answered:
		h.suspect(now, s.from)
	case i < 0:
	case s.role == following:
		h.suspect(now, seenFromHere(s.host, s.from))
	case h.candidate() && s.role == standing:
		next, _ := nextHost([]status{h.status, s.status})
		return next.node == s.node
	case h.candidate():
		return s.role == hosting
	case s.role != hosting || !s.outranks(h.status) || h.JustWoke():
		h.rivals[i].aheadSince = time.Time{}
	case h.rivals[i].aheadSince.IsZero():
		h.rivals[i].aheadSince = now
	default:
		return now.Sub(h.rivals[i].aheadSince) >= rivalProof
	}
	return false
}

func (h *Host) giveWay(now time.Time, to netip.AddrPort) {
	h.referral = to
	for _, m := range h.members {
		_ = h.Send(m.peer, session.Reliable, &note{kind: refer, addr: to}) // without it, a player takes longer to find the match
	}
	_ = h.CloseWith(now, session.Moved, "") // nobody is left to tell of a socket that will not close
	h.events = append(h.events, Event{Event: event(Deposed)})
}
