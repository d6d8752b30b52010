package play

import (
	"errors"
	"fmt"
	"math"
	"net/netip"

	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/transport"
)

// serveStatus opens the status port. It fails only over a port that the user
// chose: without the status, a match can still be listed and joined.
func (h *Hosted) serveStatus(opts Options) error {
	source := func() discover.Status {
		<-h.started
		return document(h.Status(), opts.Password != "")
	}
	var err error
	if opts.StatusPortChosen {
		h.status, err = discover.ServeStatus(fmt.Sprintf(":%d", opts.Status), source)
	} else {
		h.status, err = discover.ServeStatusFrom(opts.Status, source)
	}
	switch {
	case err == nil:
		h.StatusPort = h.status.Port()
	case opts.StatusPortChosen && errors.Is(err, transport.ErrInUse):
		return fmt.Errorf("TCP port %d is %w; stop what holds it, or choose another SERVER_ADVERTISEMENT_PORT", opts.Status, transport.ErrInUse)
	case opts.StatusPortChosen:
		return err
	}
	return nil
}

func (h *Hosted) closeStatus() {
	if h.status != nil {
		_ = h.status.Close() // nothing more can be done about a port that will not close
	}
	h.closeSite()
	if h.letSleep != nil {
		h.letSleep()
	}
}

func document(s server.Status, locked bool) discover.Status {
	doc := discover.Status{Name: s.Name, Map: s.Arena, Mode: s.Mode.String(), MaxPlayers: s.MaxPlayers, Locked: locked, Players: []discover.Player{}}
	for _, p := range s.Players {
		doc.Players = append(doc.Players, discover.Player{
			Name: p.Name, Team: p.Team.String(), Bot: p.Bot, Score: p.Points,
			PingMillis: float64(p.Ping.Microseconds()) / 1000, InRate: math.Round(p.In), OutRate: math.Round(p.Out),
		})
	}
	return doc
}

// Addresses lists where others on the LAN can join, the likeliest first. It
// asks the system each time, so do not call it every frame.
func (h *Hosted) Addresses() (addrs []netip.AddrPort) {
	if h.Port == 0 {
		return nil
	}
	for _, addr := range discover.LocalAddrs() {
		addrs = append(addrs, netip.AddrPortFrom(addr, h.Port))
	}
	return addrs
}

// Hint says why others may not see the match in their lists. It is empty when
// nothing is known to be wrong.
func (h *Hosted) Hint() string { return h.Net.Hint() }
