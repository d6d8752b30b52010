package migrate

import (
	"bytes"
	"crypto/rand"
	"errors"
	"iter"
	"math"
	"net/netip"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/patch"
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

	off, trusting bool
	handover      handover
	published     []byte
	publishAt     time.Time
	backups       []*member
	preferred     session.Peer

	// followed says that a player of the match has joined a candidate, and key is what they brought.
	followed bool
	key      Key

	rivals  []rival
	probeAt time.Time
	// referral is the host to whom this one has given way.
	referral netip.AddrPort
	// polledAt is the time of the last Poll, and wokeAt that of the first after a long gap.
	polledAt, wokeAt time.Time
}

// A member is a peer that is a Node.
type member struct {
	heir
	peer      session.Peer
	readiness Readiness
	poorLink  bool
	overTCP   bool
	current   bool // has the handover as last published
	// key seals this member's copy of the state, and holds lists the members whose keys it was sent.
	key   Key
	holds []session.Peer
}

// A Backup is an heir who is to be sent the whole state, sealed under Key.
type Backup struct {
	Peer session.Peer
	Key  Key
}

// Backups returns the first heirs.
func (h *Host) Backups() []Backup {
	var backups []Backup
	for _, m := range h.backups {
		backups = append(backups, Backup{m.peer, m.key})
	}
	return backups
}

// Prefer puts a peer first in the line of heirs, for as long as it could take over.
func (h *Host) Prefer(peer session.Peer) { h.preferred, h.publishAt = peer, time.Time{} }

// Rank brings the line of heirs up to date now, instead of within a fifth of a second.
func (h *Host) Rank(now time.Time) { h.publish(now) }

// SetMigration turns migration on, as it is at first, or off. While it is off
// nobody takes over, and players only try to reconnect.
func (h *Host) SetMigration(on bool) { h.off = !on }

// TrustHeirs sends each heir its own Key too, so that it needs nobody to open its state.
func (h *Host) TrustHeirs() { h.trusting = true }

// A Standing is what decides between two hosts of one match.
type Standing struct {
	// Present counts the people who are here, and Missing those whose place is held.
	Present, Missing int
	// Quorum says that no other side can have more of the people.
	Quorum bool
	// LastCommit rises with each thing that the side, or a host before it, has announced as final.
	LastCommit uint64
}

// SetStanding brings the host's Standing up to date. Call it in every tick.
func (h *Host) SetStanding(s Standing) {
	h.handover.people = uint16(s.Present + s.Missing)
	h.status.people = uint16(s.Present)
	h.status.quorum = s.Quorum
	h.status.lastCommit = s.LastCommit
}

// Generation counts the match's hosts up to this one.
func (h *Host) Generation() uint32 { return h.handover.generation }

// Heir returns the name of the player who would take over, and false if nobody would.
func (h *Host) Heir() (name string, ok bool) {
	if h.off || len(h.handover.heirs) == 0 {
		return "", false
	}
	return h.handover.heirs[0].name, true
}

// Local reports whether a peer is the host's own player.
func (h *Host) Local(peer session.Peer) bool { return h.Addr(peer) == playerAddr }

// Poll is [session.Server.Poll], and also yields [Deposed].
func (h *Host) Poll(now time.Time) iter.Seq[Event] {
	return func(yield func(Event) bool) { h.poll(now, yield) }
}

func (h *Host) poll(now time.Time, yield func(Event) bool) {
	h.noticeSleep(now)
	if !drain(&h.events, yield) {
		return
	}
	for ev := range h.Server.Poll(now) {
		if !h.take(now, ev) && !yield(Event{Event: ev}) {
			return
		}
	}
	if !h.closed {
		h.watchRivals(now)
	}
	drain(&h.events, yield)
}

func (h *Host) candidate() bool { return h.status.role == standing }

// gather is poll for a candidate. It stops reading once a player of the match has
// joined, and keeps the events for the game's first Poll.
func (h *Host) gather(now time.Time) {
	h.noticeSleep(now)
	for ev := range h.Server.Poll(now) {
		if !h.take(now, ev) && ev.Kind != session.Message {
			h.events = append(h.events, Event{Event: ev})
		}
		if h.followed {
			return
		}
	}
	h.watchRivals(now)
	if !h.closed {
		h.Server.Flush(now)
	}
}

// take follows an event, and reports whether it is of no use to the game.
func (h *Host) take(now time.Time, ev session.Event) bool {
	n, ours := ev.Message.(*note)
	if ours && n.kind == introduce {
		h.introduce(ev.Peer, n)
	}
	if ev.Kind == session.Left {
		h.dismiss(now, ev)
	}
	return ours
}

// noticeSleep counts a long gap between two Polls as downtime. It reads the wall
// clock too, because on most systems the monotonic one stops while a laptop sleeps.
func (h *Host) noticeSleep(now time.Time) {
	gap := max(now.Sub(h.polledAt), now.Round(0).Sub(h.polledAt.Round(0)))
	if !h.polledAt.IsZero() && gap > SuspectAfter {
		h.addDowntime(gap)
		h.wokeAt = now
	}
	h.polledAt = now
	if h.JustWoke() && !h.candidate() {
		h.status.people, h.status.quorum = 1, false
	}
}

func (h *Host) addDowntime(d time.Duration) {
	h.handover.downtime = uint32(min(int64(h.handover.downtime)+d.Milliseconds(), math.MaxUint32))
	h.status.downtime = h.handover.downtime
}

// JustWoke reports whether it is too soon after a sleep to know who is still
// there: the packets that waited in the socket make everybody seem present.
func (h *Host) JustWoke() bool {
	return !h.wokeAt.IsZero() && h.polledAt.Sub(h.wokeAt) < SuspectAfter+2*publishInterval
}

func (h *Host) member(peer session.Peer) int {
	return slices.IndexFunc(h.members, func(m *member) bool { return m.peer == peer })
}

func (h *Host) introduce(from session.Peer, n *note) {
	if h.candidate() && n.proof != membership(&h.handover.secret) {
		h.Refuse(from, "the match has lost its host; try again in a moment")
		return
	}
	if h.candidate() {
		h.followed, h.key = true, n.key
	}
	i := h.member(from)
	if i < 0 {
		m := &member{heir: heir{node: n.node, identity: h.Identity(from), addr: h.Addr(from)}, peer: from}
		rand.Read(m.key[:])
		i, h.members = len(h.members), append(h.members, m)
	}
	h.members[i].name, h.members[i].readiness = n.name, n.readiness
	h.publishAt = time.Time{}
	if h.Local(from) {
		h.status.name = n.name
	}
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
	h.publishAt = time.Time{}
}

// Flush is [session.Server.Flush], and keeps the players told.
func (h *Host) Flush(now time.Time) {
	if !h.closed && !now.Before(h.publishAt) {
		h.publish(now)
	}
	h.Server.Flush(now)
}

const publishInterval = 200 * time.Millisecond

// publish sends each member what has changed in the handover, and the keys that it lacks.
func (h *Host) publish(now time.Time) {
	h.publishAt = now.Add(publishInterval)
	h.rankHeirs()
	w := &h.handover
	w.banned, w.absent = w.banned[:0], w.absent[:0]
	for _, ban := range h.Bans() {
		if ban.Identity != (session.PublicKey{}) {
			w.banned = append(w.banned, ban.Identity)
		}
	}
	for _, r := range h.rivals {
		w.absent = append(w.absent, r.addr)
	}
	if h.off {
		w = new(handover)
	}
	next, _ := wire.Marshal(w) // each list is kept within its limit as it grows
	var change patch.Patch
	if !bytes.Equal(next, h.published) {
		change, h.published = patch.Diff(h.published, next), next
	}
	for _, m := range h.members {
		h.entrust(m)
		n := note{kind: amend, patch: change}
		if !m.current {
			n.patch = patch.Diff(nil, next)
		}
		if n.patch != nil {
			m.current = h.Send(m.peer, session.Reliable, &n) == nil // or else it gets the whole handover next time
		}
	}
}

// entrust sends a member the keys of the other players' backups. A player who has
// just reconnected may still be a backup through the old connection.
func (h *Host) entrust(m *member) {
	for _, backup := range h.backups {
		if (backup.node != m.node || h.trusting) && !slices.Contains(m.holds, backup.peer) &&
			h.Send(m.peer, session.Reliable, &note{kind: entrust, node: backup.node, key: backup.key}) == nil {
			m.holds = append(m.holds[max(len(m.holds)+1-maxKeys, 0):], backup.peer)
		}
	}
}

// rankHeirs lines up the players who could host: those who have the level before
// those who do not, those with a good link first, and else in the order of joining.
func (h *Host) rankHeirs() {
	var good, poor, behind []*member
	for _, m := range h.members {
		known := m.addr
		if addr := h.Addr(m.peer); addr.IsValid() {
			m.addr = addr
		}
		if m.readiness >= Unable || m.addr == playerAddr {
			continue
		}
		// A WebSocket that has just broken does not make its player an heir.
		m.overTCP = h.view.overTCP(m.addr) || m.overTCP && m.addr == known
		stats, strictness := h.Stats(m.peer), 1.0
		if m.poorLink { // so that a link on the edge does not reorder the list again and again
			strictness = 1.5
		}
		m.poorLink = stats.RTT.Seconds()*strictness > 0.15 || stats.Loss*strictness > 0.15 || stats.Silence > SuspectAfter
		switch {
		case m.overTCP: // the others could not reach the port that it dials from
		case m.readiness == Behind:
			behind = append(behind, m)
		case m.peer == h.preferred && stats.Silence <= SuspectAfter:
			good = slices.Insert(good, 0, m)
		case m.poorLink:
			poor = append(poor, m)
		default:
			good = append(good, m)
		}
	}
	line := slices.Concat(good, poor, behind)
	h.handover.heirs, h.backups = h.handover.heirs[:0], nil
	for _, m := range line[:min(len(line), maxHeirs)] {
		h.handover.heirs = append(h.handover.heirs, m.heir)
	}
	if !h.off {
		h.backups = line[:min(len(line), maxBackups)]
	}
}

// HandOver stops the server and has the first heir take over. With no heir it is
// Close. The host's own player gets Left.
func (h *Host) HandOver(now time.Time) error {
	if h.closed {
		return nil
	}
	h.TrustHeirs()
	h.publish(now)
	if _, ok := h.Heir(); !ok && (h.off || !h.hasReturningPlayer()) {
		return h.Close(now)
	}
	return h.CloseWith(now, session.Moved, "")
}

// hasReturningPlayer reports whether a peer has yet to say who it is, or is Waiting. It
// may be a player on their way back, who can take the match over in a moment.
func (h *Host) hasReturningPlayer() bool {
	for peer := range h.Peers() {
		if i := h.member(peer); i < 0 || h.members[i].readiness == Waiting && !h.Local(peer) {
			return true
		}
	}
	return false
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
