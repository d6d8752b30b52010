package play

import (
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/transport"
)

// refreshEvery is how often the beacon and the host's screen ask the server for its status.
const refreshEvery = 100 * time.Millisecond

// advert makes a server known on the LAN. A solo match has a nil one.
type advert struct {
	// beacon is nil if its port could not be had; trouble then says why.
	beacon    *discover.Beacon
	trouble   string
	status    *discover.StatusServer
	info      discover.Info
	refreshed time.Time
}

func (o *Options) discovery() discover.Config {
	return discover.Config{Name: o.ProtocolName, Version: o.ProtocolVersion, AnnouncePort: o.ServerBroadcast, QueryPort: o.ClientBroadcast}
}

// advertise fails only over a port that the user chose. Without the rest, a
// match can still be joined by its address.
func (h *Hosted) advertise(opts Options, port uint16) error {
	a := &advert{info: discover.Info{Port: port, Locked: opts.Password != ""}}
	source := func() discover.Status { return document(h.Status(), opts.Password != "") }
	var err error
	if opts.StatusPortChosen {
		a.status, err = discover.ServeStatus(fmt.Sprintf(":%d", opts.Status), source)
	} else {
		a.status, err = discover.ServeStatusFrom(opts.Status, source)
	}
	switch {
	case err == nil:
		a.info.StatusPort = a.status.Port()
	case opts.StatusPortChosen && errors.Is(err, transport.ErrInUse):
		return fmt.Errorf("TCP port %d is %w; stop what holds it, or choose another SERVER_ADVERTISEMENT_PORT", opts.Status, transport.ErrInUse)
	case opts.StatusPortChosen:
		return err
	}
	a.describe(h.Status())
	if a.beacon, err = discover.Announce(opts.discovery(), a.info); err != nil {
		a.trouble = fmt.Sprintf("The match cannot be listed (%v). Players can still join by address.", err)
	}
	h.advert, h.Port, h.StatusPort = a, port, a.info.StatusPort
	return nil
}

func (a *advert) describe(s server.Status) {
	a.info.Name, a.info.Map, a.info.Mode, a.info.MaxPlayers = s.Name, s.Arena, s.Mode.String(), s.MaxPlayers
	a.info.Players, a.info.Bots = 0, 0
	for _, p := range s.Players {
		if p.Bot {
			a.info.Bots++
		} else {
			a.info.Players++
		}
	}
}

func (a *advert) refresh(now time.Time, srv *server.Server) {
	if a != nil && a.beacon != nil && now.Sub(a.refreshed) >= refreshEvery {
		a.refreshed = now
		a.describe(srv.Status())
		a.beacon.Update(a.info)
	}
}

// close withdraws the server. If that fails, browsers forget it in a few seconds.
func (a *advert) close() {
	if a == nil {
		return
	}
	if a.beacon != nil {
		_ = a.beacon.Close()
	}
	if a.status != nil {
		_ = a.status.Close()
	}
}

func document(s server.Status, locked bool) discover.Status {
	doc := discover.Status{Name: s.Name, Map: s.Arena, Mode: s.Mode.String(), MaxPlayers: s.MaxPlayers, Locked: locked, Players: []discover.Player{}}
	for _, p := range s.Players {
		doc.Players = append(doc.Players, discover.Player{
			Name: p.Name, Team: p.Team.String(), Bot: p.Bot, Score: p.Points,
			PingMillis: float64(p.Ping.Microseconds()) / 1000, InRate: p.In, OutRate: p.Out,
		})
	}
	return doc
}

// Addresses lists where others on the LAN can join, the likeliest first. It
// asks the system each time, so do not call it every frame.
func (h *Hosted) Addresses() (addrs []netip.AddrPort) {
	if h.advert == nil {
		return nil
	}
	for _, addr := range discover.LocalAddrs() {
		addrs = append(addrs, netip.AddrPortFrom(addr, h.Port))
	}
	return addrs
}

// Hint says why others may not see the match in their lists. It is empty when
// nothing is known to be wrong.
func (h *Hosted) Hint() string {
	switch {
	case h.advert == nil:
		return ""
	case h.advert.beacon == nil:
		return h.advert.trouble
	}
	return h.advert.beacon.Hint()
}
