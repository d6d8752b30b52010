package discover

import (
	"cmp"
	"errors"
	"maps"
	"math/rand/v2"
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
)

const (
	answersPerSecond = 2000
	maxRecentQueries = 1024
	goneCopies       = 3
)

// A Beacon keeps one server in the browsers' lists.
type Beacon struct {
	station
	advert  advert
	answers *rate.Limiter
	recent  map[netip.AddrPort]recentQuery
	gone    bool
}

// A recentQuery is remembered so that Close can tell that browser directly,
// since its firewall may pass only replies.
type recentQuery struct {
	via udpConn
	at  time.Time
}

// Announce starts a Beacon for the server that info describes.
func Announce(cfg Config, info Info) (*Beacon, error) { return announce(cfg, info, thisMachine) }

func announce(cfg Config, info Info, sys system) (*Beacon, error) {
	if info.Port == 0 {
		return nil, errors.New("discover: Info.Port is zero: give the port of the server's socket")
	}
	b := &Beacon{
		advert:  advert{rand.Uint64(), info},
		answers: rate.NewLimiter(answersPerSecond, answersPerSecond/4),
		recent:  map[netip.AddrPort]recentQuery{},
	}
	if err := b.open(cfg, sys, func(c Config) uint16 { return c.QueryPort }); err != nil {
		return nil, err
	}
	b.run(b.tick, b.hear)
	return b, nil
}

// Update changes what the Beacon says from now on. It does no I/O.
func (b *Beacon) Update(info Info) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.advert.Info = info
}

// Hint tells a host, in a sentence or two, why others may not see the server.
// It is empty when nothing is known to be wrong.
func (b *Beacon) Hint() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return cmp.Or(b.sendTrouble, b.portTrouble)
}

func (b *Beacon) tick() {
	b.mu.Lock()
	maps.DeleteFunc(b.recent, func(_ netip.AddrPort, a recentQuery) bool { return time.Since(a.at) > expiry })
	advert := b.advert
	b.mu.Unlock()
	b.broadcast(advert.frame(b.cfg, kindAnnouncement, 0), b.cfg.AnnouncePort)
}

func (b *Beacon) hear(conn udpConn, f protocol.Frame, from netip.AddrPort) {
	if f.Kind != kindQuery || len(f.Body) < queryPadding || !b.answers.Allow() {
		return
	}
	b.mu.Lock()
	advert, gone := b.advert, b.gone
	if _, known := b.recent[from]; !gone && (known || len(b.recent) < maxRecentQueries) {
		b.recent[from] = recentQuery{conn, time.Now()}
	}
	b.mu.Unlock()
	if !gone {
		_, _ = conn.WriteToUDPAddrPort(advert.frame(b.cfg, kindAnswer, f.Token), from) // the browser asks again
	}
}

// Close takes the server off every list at once.
func (b *Beacon) Close() error {
	return b.close(func() {
		b.mu.Lock()
		b.gone = true
		frame, recent := advert{id: b.advert.id}.frame(b.cfg, kindGone, 0), b.recent
		b.mu.Unlock()
		for range goneCopies {
			b.broadcast(frame, b.cfg.AnnouncePort)
			for addr, a := range recent {
				_, _ = a.via.WriteToUDPAddrPort(frame, addr) // if this is lost, the browser's row expires
			}
		}
	})
}
