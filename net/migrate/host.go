package migrate

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A Host is a [session.Server] that can be succeeded. It belongs to one
// goroutine at a time, which need not be its Node's.
type Host struct {
	*session.Server
	line     line
	standing standing
	members  []*member
	events   []Event
	closed   bool

	off       bool
	will      will
	published []byte
	publishAt time.Time
	recovered []*will // given to the game, and covered from its next Carry on

	parent  will // inherited; without its state
	rivals  []rival
	probeAt time.Time
}

// A member is a peer that is a Node.
type member struct {
	heir
	peer     session.Peer
	canHost  bool
	poorLink bool
	current  bool // has the will as last published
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
	h.will.state = append(h.will.state[:0], state...)
	for _, w := range h.recovered {
		h.will.absorb(w)
	}
	h.recovered = nil
	return nil
}

// SetMigration turns migration on, as it is at first, or off. While it is off
// nobody takes over, and players only try to reconnect.
func (h *Host) SetMigration(on bool) { h.off = !on }

// Heir returns the name of the player who would take over, and false if nobody would.
func (h *Host) Heir() (name string, ok bool) {
	if h.off || len(h.will.heirs) == 0 {
		return "", false
	}
	return h.will.heirs[0].name, true
}

// Local reports whether a peer is the host's own player.
func (h *Host) Local(peer session.Peer) bool { return h.Addr(peer) == playerAddr }

// Poll is [session.Server.Poll], and also yields [Recovered] and [Deposed].
func (h *Host) Poll(now time.Time) iter.Seq[Event] {
	return func(yield func(Event) bool) { h.poll(now, yield) }
}

func (h *Host) poll(now time.Time, yield func(Event) bool) {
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

func (h *Host) member(peer session.Peer) int {
	return slices.IndexFunc(h.members, func(m *member) bool { return m.peer == peer })
}

func (h *Host) read(from session.Peer, n *note) {
	switch i := h.member(from); {
	case n.kind == enlist && i < 0:
		h.members = append(h.members, &member{heir: heir{n.node, h.Identity(from), h.Addr(from), n.name}, peer: from, canHost: n.canHost})
		h.publishAt = time.Time{}
	case n.kind == offer && i >= 0 && h.members[i].offers < maxOrphans:
		h.members[i].offers++
		h.consider(h.members[i], n.will)
	}
}

func (h *Host) consider(from *member, encoded []byte) {
	w := new(will)
	if wire.Unmarshal(encoded, w) != nil || w.secret != h.will.secret || w.reign == h.will.reign || h.will.covers(w.edition) ||
		len(h.recovered) >= maxSeen || slices.ContainsFunc(h.recovered, func(r *will) bool { return r.covers(w.edition) }) {
		return
	}
	wasHeir := slices.ContainsFunc(h.parent.heirs, func(e heir) bool { return e.identity == from.identity })
	lastWord := wasHeir && h.parent.covers(edition{reign: w.reign})
	if lastWord {
		h.SetBans(append(h.Bans(), slices.DeleteFunc(w.bans, func(b session.Ban) bool { return slices.Contains(h.parent.bans, b) })...))
	}
	h.events = append(h.events, Event{Event: session.Event{Kind: Recovered, Peer: from.peer}, State: w.state, Rival: !lastWord})
	h.recovered = append(h.recovered, &will{edition: w.edition, seen: w.seen})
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

// publish sends each member what has changed in the will.
func (h *Host) publish(now time.Time) {
	h.publishAt = now.Add(publishInterval)
	h.rankHeirs()
	h.will.bans, h.will.absent = h.Bans(), h.will.absent[:0]
	for _, r := range h.rivals {
		h.will.absent = append(h.will.absent, r.addr)
	}
	var patch []piece
	if !bytes.Equal(h.encodeWill(), h.published) {
		h.will.serial++
		next := h.encodeWill()
		patch, h.published = diff(h.published, next), next
	}
	for _, m := range h.members {
		n := note{kind: amend, patch: patch}
		if !m.current {
			n.patch = []piece{{insert: h.published}}
		}
		if n.patch != nil {
			m.current = h.Send(m.peer, session.Reliable, &n) == nil // or else it gets the whole will next time
		}
	}
}

func (h *Host) encodeWill() []byte {
	w := &h.will
	if h.off {
		w = &will{edition: w.edition}
	}
	b, _ := wire.Marshal(w) // each list is kept within its limit as it grows
	return b
}

// rankHeirs lines up the players who can host: those with a good link first,
// each in the order of joining. It also counts the people who are present.
func (h *Host) rankHeirs() {
	var good, poor []heir
	h.standing.people = 1
	for _, m := range h.members {
		if addr := h.Addr(m.peer); addr.IsValid() {
			m.addr = addr
		}
		if !m.canHost || m.addr == playerAddr {
			continue
		}
		stats, strictness := h.Stats(m.peer), 1.0
		if m.poorLink { // so that a link on the edge does not reorder the list again and again
			strictness = 1.5
		}
		m.poorLink = stats.RTT.Seconds()*strictness > 0.15 || stats.Loss*strictness > 0.15 || stats.Silence > doubt
		if m.poorLink {
			poor = append(poor, m.heir)
		} else {
			good = append(good, m.heir)
		}
		if stats.Silence <= doubt {
			h.standing.people++
		}
	}
	h.will.heirs = append(good, poor...)[:min(len(good)+len(poor), maxHeirs)]
}

// HandOver stops the server and has the first heir take over from the state
// last carried. With no heir it is Close. The host's own player gets Left.
func (h *Host) HandOver(now time.Time) error {
	if !h.closed {
		h.publish(now)
	}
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
	return errors.Join(h.Server.CloseWith(now, code, why), h.line.setHosting(false))
}
