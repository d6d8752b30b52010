package netbench

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/wire"
)

// idle is the player and the command of a game in which nothing happens.
type idle struct{ On bool }

var (
	schema replica.Registry
	idles  = replica.Define(&schema, func(l *replica.Layout, i *idle) { l.Bool(&i.On) })
)

// A matchPair is a game whose guest sends to its host. Each end does its work
// 60 times a second, and commands and snapshots flow beside the messages.
type matchPair struct {
	*pair
	game  match.Game[idle, idle]
	guest *match.Client[idle, idle]
}

// hostMatch starts the receiver, which calls arrive for each message.
func hostMatch(arrive func(p *pair, m *message)) (*matchPair, error) {
	p := &matchPair{pair: &pair{start: time.Now()}}
	p.game = match.Game[idle, idle]{
		Name: "netbench", Player: idles, Command: idles, Messages: session.Register[message],
		Step: func(_ match.Tick, player, _ idle) idle { return player },
		Rules: func(*match.Server) match.Rules[idle, idle] {
			return match.Rules[idle, idle]{Message: func(_ *match.Player, msg wire.Message) { p.receive(msg.(*message), arrive) }}
		},
	}
	sock, err := transport.ListenUDP(loopback)
	if err != nil {
		return nil, err
	}
	p.address = sock.Addr()
	host, err := p.game.Host(match.Options{Driver: match.Driver{Socket: sock}, Discovery: match.Discovery{Unlisted: true}})
	if err != nil {
		return nil, err
	}
	p.running.Go(func() {
		defer host.Close()
		for !p.stop.Load() {
			_ = frame(host) // the guest reports a lost match
		}
	})
	return p, nil
}

// frame updates a client and sleeps until its next tick. It returns the reason if the connection has ended.
func frame(c *match.Client[idle, idle]) error {
	for ev := range c.Update(time.Now(), nil) {
		if ev.Kind == match.Lost {
			return ev.Reason
		}
	}
	time.Sleep(time.Until(c.Next()))
	return c.Err()
}

func (p *matchPair) dial(addr netip.AddrPort) error {
	sock, err := transport.ListenUDP(loopback)
	if err != nil {
		return err
	}
	p.guest, err = p.game.Join(context.Background(), addr.String(), match.Options{Driver: match.Driver{Socket: sock}})
	for err == nil && p.guest.Stage() != match.Playing {
		err = frame(p.guest)
	}
	return err
}

func (p *matchPair) send() error { return p.sendNext(p.guest.Send) }

func (p *matchPair) close() error {
	err := p.pair.close()
	if p.guest != nil {
		err = errors.Join(err, p.guest.Close())
	}
	return err
}

// MeasureMatchThroughput has a guest send its host as many messages in each frame
// as the connection takes, and returns how many arrive in a second.
func MeasureMatchThroughput(length time.Duration) (perSecond float64, err error) {
	p, err := hostMatch(func(*pair, *message) {})
	if err != nil {
		return 0, err
	}
	err = p.dial(p.address)
	start := time.Now()
	for err == nil && time.Since(start) < length {
		for err == nil && p.next.number-p.received.Load() < matchWindow {
			err = p.send()
		}
		if err == nil || errors.Is(err, session.ErrQueueFull) {
			err = frame(p.guest)
		}
	}
	perSecond = float64(p.received.Load()) / time.Since(start).Seconds()
	return perSecond, errors.Join(err, p.close())
}

// matchWindow is how many messages the guest may be ahead of the host. It is more than either library carries in a frame.
const matchWindow = 1 << 15

// MeasureMatchDelay is [MeasureDelay] for a game that sends one message in each frame.
// The times include the wait for the host's next tick, and the bytes the guest's commands.
func MeasureMatchDelay(lossPercent float64, warmUp, length time.Duration, seed uint64) (Delay, error) {
	m, err := newDelayMeter(lossPercent, warmUp, length)
	if err != nil {
		return Delay{}, err
	}
	p, err := hostMatch(m.arrive)
	if err != nil {
		return Delay{}, err
	}
	link, err := p.startRelay(lossPercent/100, seed)
	if err == nil {
		err = p.dial(link.sock.Addr())
	}
	if err != nil {
		return Delay{}, errors.Join(fmt.Errorf("netbench: cannot join: %w", err), p.close())
	}
	var warmBytes, bytes int64
	for err == nil && p.received.Load() < m.total() {
		if p.next.number == m.warm {
			link.lossy.Store(true)
			warmBytes = p.guest.Stats().BytesOut
		}
		if p.next.number < m.total() {
			err = p.send()
		}
		bytes = p.guest.Stats().BytesOut - warmBytes
		err = errors.Join(err, frame(p.guest))
	}
	return m.result(bytes, err, p.close())
}
