package play

import (
	"context"
	"errors"
	"fmt"
	"net/netip"

	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/match"
)

// searchOptions are enough to look for servers. The key only says that there is a password.
func (o *Options) searchOptions() match.Options {
	opts := match.Options{Discovery: match.Discovery{Port: o.Game, AnnouncePort: o.ServerBroadcast, QueryPort: o.ClientBroadcast}}
	if o.Password != "" {
		opts.Key[0] = 1
	}
	return opts
}

// Browse starts a live list of the servers on the LAN. A row's details come
// from discover.FetchStatus.
func (o *Options) Browse() (*discover.Browser, error) { return o.NewGame().Browse(o.searchOptions()) }

// Locate turns "host[:port]" into an address. Given none, it finds the first
// server that can be joined.
func (o *Options) Locate(ctx context.Context, address string) (netip.AddrPort, error) {
	addr, err := o.NewGame().Find(ctx, address, o.searchOptions())
	if errors.Is(err, match.ErrNeedsPassword) {
		err = fmt.Errorf("%w; give it with -password", err)
	}
	return addr, err
}
