// Package discover finds a game's servers on the LAN, with no backend.
//
// A server runs a [Beacon], which broadcasts its [Info] every second and
// answers queries. A player runs a [Browser], which hears the broadcasts and
// queries too, because firewalls differ in which of the two they pass. A
// server may also publish its scoreboard over HTTP: see [ServeStatus].
//
// Discovery uses IPv4 broadcast and is not authenticated: anyone on the LAN can
// list a server, under any name. Text from the network is made printable.
// Everything here runs in the background and is safe for concurrent use.
package discover

import (
	"cmp"
	"errors"
	"net/netip"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/wire"
)

// Config says which game to announce or look for, and where.
type Config struct {
	Name    string // of the game; servers of other games are not listed
	Version uint32 // servers of another version are listed as incompatible

	// UDP ports, which any number of programs on one machine can share.
	AnnouncePort uint16 // browsers listen on it; 6173 if zero
	QueryPort    uint16 // servers listen on it; 6174 if zero
}

func (c Config) withDefaults() (Config, error) {
	c.AnnouncePort, c.QueryPort = cmp.Or(c.AnnouncePort, 6173), cmp.Or(c.QueryPort, 6174)
	if c.Name == "" {
		return c, errors.New("discover: Config.Name is empty: give the name of the game")
	}
	return c, nil
}

// Info is what a server says of itself. Each text is cut to 64 bytes.
type Info struct {
	Name       string
	Port       uint16 // UDP, of the match
	StatusPort uint16 // TCP, of [ServeStatus]; zero if there is none
	Locked     bool   // by a password

	Players, Bots, MaxPlayers int
	Map, Mode                 string
	Extra                     string // for the game's own use
}

// A Server is one row of a browser's list.
type Server struct {
	Info
	Addr       netip.AddrPort // to dial
	Version    uint32
	Compatible bool          // its version is ours, and so is the revision of its wire format
	Ping       time.Duration // zero until it has answered a query
}

// StatusAddr returns the address for [FetchStatus].
func (s Server) StatusAddr() netip.AddrPort { return netip.AddrPortFrom(s.Addr.Addr(), s.StatusPort) }

// Frame kinds. These layouts are the same in every version of a game.
const (
	kindQuery = 0x91 + iota
	kindAnswer
	kindAnnouncement
	kindGone
)

const (
	maxText = 64
	// A query is padded to the size of the largest answer, so that it cannot be used to amplify a flood.
	queryPadding = 288
)

// An advert is the body of every frame from a server.
type advert struct {
	id uint64 // random, and the same on each of the server's networks
	Info
}

func (a *advert) Wire(c *wire.Codec) {
	wire.Bits(c, &a.id, 64)
	wire.Bits(c, &a.Port, 16)
	wire.Bits(c, &a.StatusPort, 16)
	for _, n := range [...]*int{&a.Players, &a.Bots, &a.MaxPlayers} {
		count := uint16(min(max(*n, 0), 1<<16-1))
		wire.Bits(c, &count, 16)
		*n = int(count)
	}
	c.Bool(&a.Locked)
	for _, text := range [...]*string{&a.Name, &a.Map, &a.Mode, &a.Extra} {
		if !c.Reading() {
			*text = protocol.Clean(*text, maxText)
		}
		c.String(text, maxText)
		*text = protocol.Clean(*text, maxText)
	}
}

// frame returns a as a datagram.
func (a advert) frame(cfg Config, kind byte, token uint64) []byte {
	body, _ := wire.Marshal(&a) // Wire itself brings every field within its limit
	return protocol.Frame{Kind: kind, Version: cfg.Version, Token: token, Body: body}.Append(nil, cfg.Name)
}
