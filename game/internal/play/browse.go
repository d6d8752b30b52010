package play

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/transport"
)

// searchFor is how long joining with no address looks for a server.
const searchFor = 8 * time.Second

// Browse starts a live list of the servers on the LAN. A row's details come
// from discover.FetchStatus.
func (o *Options) Browse() (*discover.Browser, error) { return discover.Browse(o.discovery()) }

// Locate turns "host[:port]" into an address. Given none, it finds the first
// server that can be joined.
func (o *Options) Locate(ctx context.Context, address string) (netip.AddrPort, error) {
	if address != "" {
		return transport.Resolve(ctx, address, o.Game)
	}
	browser, err := o.Browse()
	if err != nil {
		return netip.AddrPort{}, err
	}
	defer browser.Close()
	poll, giveUp := time.NewTicker(20*time.Millisecond), time.After(searchFor)
	defer poll.Stop()
	for {
		obstacle := errors.New("no server was found on the LAN. " + browser.Hint())
		for _, s := range browser.Servers() {
			if obstacle = o.obstacle(s); obstacle == nil {
				return s.Addr, nil
			}
		}
		select {
		case <-ctx.Done():
			return netip.AddrPort{}, ctx.Err()
		case <-giveUp:
			return netip.AddrPort{}, obstacle
		case <-poll.C:
		}
	}
}

// obstacle is why a listed server cannot be joined, or nil.
func (o *Options) obstacle(s discover.Server) error {
	switch {
	case !s.Compatible:
		return fmt.Errorf("%q runs protocol version %d and this game %d; use the same release on both", s.Name, s.Version, o.ProtocolVersion)
	case s.Players >= s.MaxPlayers:
		return fmt.Errorf("%q is full; try again when somebody has left", s.Name)
	case s.Locked && o.Password == "":
		return fmt.Errorf("%q needs a password; give it with -password", s.Name)
	case !s.Locked && o.Password != "":
		return fmt.Errorf("%q has no password; join it without one", s.Name)
	}
	return nil
}
