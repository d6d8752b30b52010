package migrate

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A Host is a [session.Server] that can be succeeded. It belongs to one
// goroutine at a time, which need not be its Node's.
type Host struct {
	*session.Server
	view    socketView
	status  status
	members []*member
	events  []Event
	closed  bool

	off       bool
	handover  handover
	published []byte
	publishAt time.Time
	recovered []*handover // given to the game, and covered from its next Carry on

	parent  handover // inherited; without its state
	rivals  []rival
	probeAt time.Time
	// polledAt is the time of the last Poll, and wokeAt that of the first after a long gap.
	polledAt, wokeAt time.Time

	private []byte // to be sent with the next publish, unless nil
}

// A member is a peer that is a Node.
type member struct {
	heir
	peer     session.Peer
	canHost  bool
	ready    bool
	poorLink bool
	overTCP  bool
	private  []byte // the private state that it was last sent
	current  bool   // has the handover as last published
	offers   int
}

// Carry sets the state that an heir will start from, of at most [MaxState]
// bytes. Every player can read it, so leave out what is hidden. Call it when
// the state changes, or simply several times a second: only the bytes that
// differ are sent, five times a second at most. Fields of whole bytes differ least.
func (h *Host) Carry(state []byte) error {
	if len(state) > MaxState {
		return fmt.Errorf("migrate: a state of %d bytes is over the limit of %d", len(state), MaxState)
	}
	h.handover.state = append(h.handover.state[:0], state...)
	for _, w := range h.recovered {
		h.handover.absorb(w)
	}
	h.recovered = nil
	return nil
}

// CarryPrivate sets a second state, which only the first two heirs are sent. It
// is the place for what is large, or hidden from players, such as positions.
func (h *Host) CarryPrivate(state []byte) error {
	if len(state) > MaxState {
		return fmt.Errorf("migrate: a private state of %d bytes is over the limit of %d", len(state), MaxState)
	}
	h.private = append([]byte{}, state...)
	return nil
}

// Publish queues the carried state now, instead of within a fifth of a second.
// A player who gets a Reliable message that is sent afterwards has the state too.
func (h *Host) Publish(now time.Time) {
	if !h.closed {
		h.publish(now)
	}
}

// SetMigration turns migration on, as it is at first, or off. While it is off
// nobody takes over, and players only try to reconnect.
func (h *Host) SetMigration(on bool) { h.off = !on }

// Heir returns the name of the player who would take over, and false if nobody would.
func (h *Host) Heir() (name string, ok bool) {
	if h.off || len(h.handover.heirs) == 0 {
		return "", false
	}
	return h.handover.heirs[0].name, true
}

// Local reports whether a peer is the host's own player.
func (h *Host) Local(peer session.Peer) bool { return h.Addr(peer) == playerAddr }

// Poll is [session.Server.Poll], and also yields [Recovered] and [Deposed].
func (h *Host) Poll(now time.Time) iter.Seq[Event] {
	return func(yield func(Event) bool) { h.poll(now, yield) }
}

func (h *Host) poll(now time.Time, yield func(Event) bool) {
	h.noticeSleep(now)
	for ev := range h.Server.Poll(now) {
		if n, ours := ev.Message.(*note); ours {
			h.read(ev.Peer, n)
			continue
		}
		if ev.Kind == session.Left {
			h.dismiss(now, ev)
		}
		if !yield(Event{Event: ev}) {
			return
		}
	}
	if !h.closed {
		h.watchRivals(now)
	}
	drain(&h.events, yield)
}

// noticeSleep counts a long gap between two Polls as downtime. It reads the wall
// clock too, because on most systems the monotonic one stops while a laptop sleeps.
func (h *Host) noticeSleep(now time.Time) {
	gap := max(now.Sub(h.polledAt), now.Round(0).Sub(h.polledAt.Round(0)))
	if !h.polledAt.IsZero() && gap > suspectAfter {
		h.addDowntime(gap)
		h.wokeAt, h.status.people = now, 1
	}
	h.polledAt = now
}

func (h *Host) addDowntime(d time.Duration) {
	h.handover.downtime = uint32(min(int64(h.handover.downtime)+d.Milliseconds(), math.MaxUint32))
	h.status.downtime = h.handover.downtime
}

// justWoke reports whether it is too soon after a sleep to know who is still
// there: the packets that waited in the socket make everybody seem present.
func (h *Host) justWoke(now time.Time) bool {
	return !h.wokeAt.IsZero() && now.Sub(h.wokeAt) < suspectAfter+publishInterval
}

func (h *Host) member(peer session.Peer) int {
	return slices.IndexFunc(h.members, func(m *member) bool { return m.peer == peer })
}

func (h *Host) read(from session.Peer, n *note) {
	switch i := h.member(from); {
	case n.kind == introduce && i < 0:
		h.members = append(h.members, &member{heir: heir{n.node, h.Identity(from), h.Addr(from), n.name}, peer: from, canHost: n.canHost, ready: n.ready})
		h.publishAt = time.Time{}
	case n.kind == introduce:
		h.members[i].name = n.name
		if h.Local(from) {
			h.status.name = n.name
		}
	case n.kind == readiness && i >= 0:
		h.members[i].ready = n.ready
	case n.kind == offer && i >= 0 && h.members[i].offers < maxUnmerged:
		h.members[i].offers++
		h.consider(h.members[i], n.handover)
	}
}

func (h *Host) consider(from *member, encoded []byte) {
	w := new(handover)
	if wire.Unmarshal(encoded, w) != nil || w.secret != h.handover.secret || w.term == h.handover.term || h.handover.covers(w.version) ||
		len(h.recovered) >= maxSeen || slices.ContainsFunc(h.recovered, func(r *handover) bool { return r.covers(w.version) }) {
		return
	}
	wasHeir := slices.ContainsFunc(h.parent.heirs, func(e heir) bool { return e.identity == from.identity })
	newer := wasHeir && h.parent.covers(version{term: w.term})
	if newer {
		h.SetBans(append(h.Bans(), slices.DeleteFunc(w.bans, func(b session.Ban) bool { return slices.Contains(h.parent.bans, b) })...))
	}
	h.events = append(h.events, Event{Event: session.Event{Kind: Recovered, Peer: from.peer}, State: w.state, Rival: !newer})
	h.recovered = append(h.recovered, &handover{version: w.version, seen: w.seen})
}

func (h *Host) dismiss(now time.Time, ev session.Event) {
	i := h.member(ev.Peer)
	if i < 0 {
		return
	}
	if m := h.members[i]; m.addr != playerAddr && (ev.Reason.Code == session.TimedOut || ev.Reason.Code == session.TooSlow) {
		h.suspect(now, m.addr)
	}
	h.members = slices.Delete(h.members, i, i+1)
}

// Flush is [session.Server.Flush], and keeps the players told.
func (h *Host) Flush(now time.Time) {
	if !h.closed && !now.Before(h.publishAt) {
		h.publish(now)
	}
	h.Server.Flush(now)
}

const publishInterval = 200 * time.Millisecond

// publish sends each member what has changed in the handover.
func (h *Host) publish(now time.Time) {
	h.publishAt = now.Add(publishInterval)
	h.rankHeirs(now)
	h.handover.bans, h.handover.absent = h.Bans(), h.handover.absent[:0]
	for _, r := range h.rivals {
		h.handover.absent = append(h.handover.absent, r.addr)
	}
	var patch []piece
	if !bytes.Equal(h.encodeHandover(), h.published) {
		h.handover.serial++
		next := h.encodeHandover()
		patch, h.published = diff(h.published, next), next
	}
	for _, m := range h.members {
		n := note{kind: amend, patch: patch}
		if !m.current {
			n.patch = []piece{{insert: h.published}}
		}
		if n.patch != nil {
			m.current = h.Send(m.peer, session.Reliable, &n) == nil // or else it gets the whole handover next time
		}
	}
	if h.private != nil && !h.off {
		h.publishPrivate()
	}
}

func (h *Host) publishPrivate() {
	first := h.handover.heirs[:min(len(h.handover.heirs), privateHeirs)]
	for _, m := range h.members {
		if !slices.Contains(first, m.heir) {
			continue
		}
		// An heir whose link has not yet taken the last two states skips this one.
		behind := h.Stats(m.peer).Queued > 2*len(h.private)+4<<10
		if !behind && h.Send(m.peer, session.Bulk, &note{kind: amendPrivate, patch: diff(m.private, h.private)}) == nil {
			m.private = h.private
		}
	}
	h.private = nil
}

func (h *Host) encodeHandover() []byte {
	w := &h.handover
	if h.off {
		w = &handover{version: w.version}
	}
	b, _ := wire.Marshal(w) // each list is kept within its limit as it grows
	return b
}

// rankHeirs lines up the players who are ready to host: those with a good link first,
// each in the order of joining. It also counts the people who are present.
func (h *Host) rankHeirs(now time.Time) {
	var good, poor []heir
	h.status.people = 1
	for _, m := range h.members {
		known := m.addr
		if addr := h.Addr(m.peer); addr.IsValid() {
			m.addr = addr
		}
		if !m.canHost || m.addr == playerAddr {
			continue
		}
		// A WebSocket that has just broken does not make its player an heir.
		m.overTCP = h.view.overTCP(m.addr) || m.overTCP && m.addr == known
		stats, strictness := h.Stats(m.peer), 1.0
		if m.poorLink { // so that a link on the edge does not reorder the list again and again
			strictness = 1.5
		}
		m.poorLink = stats.RTT.Seconds()*strictness > 0.15 || stats.Loss*strictness > 0.15 || stats.Silence > suspectAfter
		switch {
		case !m.ready:
		case m.overTCP: // the others could not reach the port that it dials from
		case m.poorLink:
			poor = append(poor, m.heir)
		default:
			good = append(good, m.heir)
		}
		if stats.Silence <= suspectAfter && !h.justWoke(now) {
			h.status.people++
		}
	}
	h.handover.heirs = append(good, poor...)[:min(len(good)+len(poor), maxHeirs)]
}

// HandOver stops the server and has the first heir take over from the state
// last carried. With no heir it is Close. The host's own player gets Left.
func (h *Host) HandOver(now time.Time) error {
	h.Publish(now)
	if _, ok := h.Heir(); !ok {
		return h.Close(now)
	}
	return h.CloseWith(now, session.Moved, "")
}

// Close ends the match for everybody.
func (h *Host) Close(now time.Time) error { return h.CloseWith(now, session.Stopped, "") }

// CloseWith is [session.Server.CloseWith].
func (h *Host) CloseWith(now time.Time, code session.Code, why string) error {
	if h.closed {
		return nil
	}
	h.closed = true
	return errors.Join(h.Server.CloseWith(now, code, why), h.view.setHosting(false))
}
