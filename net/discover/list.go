package discover

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	expiry  = 4 * time.Second
	stale   = 5 * period / 2 // the age at which an address or a ping has missed two announcements
	maxRows = 512
	// A stopped server is remembered for a while, because its earlier announcements may still arrive.
	mourning = time.Second
)

// A list holds the servers that a browser knows of. It has no socket or clock.
type list struct {
	version uint32
	secret  uint64
	rows    map[uint64]*row
}

type row struct {
	Server
	heardAt time.Duration
	gone    bool

	addrAt   time.Duration // when Addr was last heard from
	addrRank int
	beacon   netip.AddrPort // where its announcements come from
	askedAt  time.Duration  // when the query behind Ping left
}

func newList(version uint32, secret uint64) list { return list{version, secret, map[uint64]*row{}} }

// token encodes the time of a query. The answer echoes it, which gives the ping.
func (l *list) token(now time.Duration) uint64 { return uint64(now) + l.secret }

func (l *list) hear(now time.Duration, f protocol.Frame, from netip.AddrPort) {
	var a advert
	askedAt := time.Duration(f.Token - l.secret)
	solicited := f.Kind == kindAnswer && askedAt <= now && askedAt > now-expiry
	if !solicited && f.Kind != kindAnnouncement && f.Kind != kindGone || wire.Unmarshal(f.Body, &a) != nil {
		return
	}
	r := l.rows[a.id]
	switch {
	case f.Kind == kindGone && r != nil:
		r.gone, r.heardAt = true, now
		return
	case f.Kind == kindGone, a.Port == 0, r == nil && len(l.rows) >= maxRows, r != nil && r.gone && now-r.heardAt < mourning:
		return
	case r == nil || r.gone:
		r = new(row)
		l.rows[a.id] = r
	}
	r.Info = a.Info
	r.Version = f.Version
	r.Compatible = f.Speaks(l.version)
	r.heardAt = now
	if r.Compatible {
		r.Version = l.version
	}
	r.offerAddr(now, from.Addr(), solicited)
	if !solicited && from.Addr() == r.Addr.Addr() {
		r.beacon = from
	}
	if solicited && (r.Ping == 0 || askedAt > r.askedAt) { // only the first answer to a query measures the ping
		r.Ping, r.askedAt = max(now-askedAt, time.Microsecond), askedAt
	}
}

// offerAddr keeps a row's address steady. It changes for one that is known to
// work both ways, for one that other machines can use, or when it falls silent.
func (r *row) offerAddr(now time.Duration, addr netip.Addr, solicited bool) {
	rank := 1
	if !addr.IsLoopback() {
		rank++
	}
	if solicited {
		rank += 2
	}
	switch {
	case rank > r.addrRank || now-r.addrAt > stale:
		r.addrRank = rank
	case addr != r.Addr.Addr():
		return
	}
	r.Addr, r.addrAt = netip.AddrPortFrom(addr, r.Port), now
}

// sweep forgets silent servers, and returns the beacons that announce but do not answer.
func (l *list) sweep(now time.Duration) (unanswered []netip.AddrPort) {
	for id, r := range l.rows {
		if now-r.heardAt > expiry {
			delete(l.rows, id)
		} else if !r.gone && r.beacon.IsValid() && (r.Ping == 0 || now-r.askedAt > stale) {
			unanswered = append(unanswered, r.beacon)
		}
	}
	return unanswered
}

func (l *list) servers(now time.Duration) []Server {
	var live []*row
	for _, r := range l.rows {
		if !r.gone && now-r.heardAt <= expiry {
			live = append(live, r)
		}
	}
	// A server that restarts has a new id, but takes its old row.
	slices.SortFunc(live, func(a, b *row) int { return cmp.Or(a.Addr.Compare(b.Addr), cmp.Compare(b.heardAt, a.heardAt)) })
	servers := make([]Server, 0, len(live))
	for _, r := range slices.CompactFunc(live, func(a, b *row) bool { return a.Addr == b.Addr }) {
		servers = append(servers, r.Server)
	}
	slices.SortStableFunc(servers, func(a, b Server) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return servers
}
