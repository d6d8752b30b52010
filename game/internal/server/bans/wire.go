package bans

import (
	"net/netip"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// Anonymous returns what every player may know of the list: the identities that
// are kept out, with no name or address.
func (l List) Anonymous() (anonymous List) {
	for _, e := range l {
		if e.Identity != (session.PublicKey{}) {
			e.Name, e.Addr = "", netip.Addr{}
			anonymous = append(anonymous, e)
		}
	}
	return anonymous
}

// WithDetails is the inverse of Anonymous. The whole list may be missing, or older than l.
func (l List) WithDetails(whole List) (detailed List) {
	for _, e := range whole {
		stillHolds := slices.ContainsFunc(l, func(anonymous Entry) bool { return anonymous.Identity == e.Identity })
		if e.Identity == (session.PublicKey{}) || stillHolds {
			detailed = append(detailed, e)
		}
	}
	for _, e := range l {
		if !slices.ContainsFunc(whole, func(known Entry) bool { return known.Identity == e.Identity && known.Since.Equal(e.Since) }) {
			detailed = append(detailed, e)
		}
	}
	return detailed
}

// Wire carries the list to the next host. The ends of bans travel as the time
// that is left after now, because two machines' clocks may differ.
func (l *List) Wire(c *wire.Codec, now time.Time) {
	// An heir's own bans come on top of those that it has inherited.
	const most = 8 * Max
	wire.Slice(c, (*[]Entry)(l), most, func(c *wire.Codec, e *Entry) {
		var secondsLeft uint32
		if !e.Until.IsZero() {
			secondsLeft = uint32(min(max(e.Until.Sub(now)/time.Second+1, 1), 1<<31))
		}
		addr, since := e.Addr.AsSlice(), max(e.Since.Unix(), 0)
		wire.Bits(c, &e.Source, 8)
		wire.Bits(c, &secondsLeft, 32)
		wire.Bits(c, &since, 40)
		c.Array(e.Identity[:])
		c.Bytes(&addr, 16)
		c.String(&e.Name, proto.MaxName*utf8.UTFMax)
		if !c.Reading() {
			return
		}
		e.Addr, _ = netip.AddrFromSlice(addr)
		e.Name = proto.CleanName(e.Name)
		e.Since = time.Unix(max(since, 0), 0).UTC()
		if secondsLeft > 0 {
			e.Until = now.Add(time.Duration(secondsLeft) * time.Second)
		}
	})
}
