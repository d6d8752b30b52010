package discover

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
)

// hintDelay is how long the list may be empty before Hint explains why.
const hintDelay = 2 * time.Second

// A Browser keeps a live list of the servers on the LAN.
type Browser struct {
	station
	started time.Time
	list    list
}

// Browse starts a Browser. Most servers are listed within a round trip.
func Browse(cfg Config) (*Browser, error) { return browse(cfg, thisMachine) }

func browse(cfg Config, sys system) (*Browser, error) {
	b := &Browser{started: time.Now(), list: newList(cfg.Version, rand.Uint64())}
	if err := b.open(cfg, sys, func(c Config) uint16 { return c.AnnouncePort }); err != nil {
		return nil, err
	}
	b.run(b.tick, b.hear)
	return b, nil
}

// Servers returns the list, by name, with one row for each server and at most
// 512. A server that stops leaves it at once, and one that crashes within 4 s.
func (b *Browser) Servers() []Server {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.list.servers(time.Since(b.started))
}

// Hint tells a player, in a sentence or two, why the list is empty and what to
// do. It is empty while there are servers, or it is too soon to say. The
// Browser keeps trying whatever the trouble.
func (b *Browser) Hint() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch now := time.Since(b.started); {
	case len(b.list.servers(now)) > 0:
		return ""
	case now < hintDelay:
		return b.sendTrouble
	}
	return cmp.Or(b.sendTrouble, b.portTrouble, fmt.Sprintf(
		"No game has answered. If one is running, the Wi-Fi may be dropping broadcasts or a firewall blocking UDP ports %d and %d: join by the address on the host's screen.",
		b.cfg.AnnouncePort, b.cfg.QueryPort))
}

// Close stops the Browser.
func (b *Browser) Close() error { return b.close(func() {}) }

func (b *Browser) query() []byte {
	token := b.list.token(time.Since(b.started))
	return protocol.Frame{Kind: kindQuery, Version: b.cfg.Version, Token: token, Body: make([]byte, queryPadding)}.Append(nil, b.cfg.Name)
}

func (b *Browser) tick() {
	b.mu.Lock()
	unanswered := b.list.sweep(time.Since(b.started))
	b.mu.Unlock()
	b.broadcast(b.query(), b.cfg.QueryPort)
	// Some firewalls drop replies to a broadcast but pass replies to a unicast,
	// so servers with no ping yet are also queried directly.
	for _, beacon := range unanswered {
		for _, port := range [...]uint16{beacon.Port(), b.cfg.QueryPort} {
			_, _ = b.own.WriteToUDPAddrPort(b.query(), netip.AddrPortFrom(beacon.Addr(), port)) // the row stays, without a ping
		}
	}
}

func (b *Browser) hear(_ udpConn, f protocol.Frame, from netip.AddrPort) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.list.hear(time.Since(b.started), f, from)
}
