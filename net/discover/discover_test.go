package discover

import (
	"math"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	game  = Config{Name: "Test", Version: 1}
	attic = Info{Name: "Attic", Port: 6172, StatusPort: 6175, Locked: true, Players: 3, Bots: 2, MaxPlayers: 16, Map: "citadel", Mode: "dm", Extra: "x"}
)

func startBeacon(t *testing.T, sys system, cfg Config, info Info) *Beacon {
	b, err := announce(cfg, info, sys)
	require.NoError(t, err)
	t.Cleanup(func() { b.Close() })
	return b
}

func startBrowser(t *testing.T, sys system) *Browser {
	b, err := browse(game, sys)
	require.NoError(t, err)
	t.Cleanup(func() { b.Close() })
	return b
}

// A fakeLAN is 10.0.0.0/24 inside a synctest bubble, where time is virtual.
type fakeLAN struct {
	mu    sync.Mutex
	conns []*fakeConn
	hosts byte
}

const fakeDelay = 10 * time.Millisecond

type fakeMachine struct {
	system
	sendErr atomic.Pointer[syscall.Errno]
}

type fakeConn struct {
	lan     *fakeLAN
	machine *fakeMachine
	addr    netip.AddrPort
	inbox   chan fakeDatagram
	closed  chan struct{}
}

type fakeDatagram struct {
	data []byte
	from netip.AddrPort
	err  error
}

func (l *fakeLAN) machine(name string) *fakeMachine {
	l.hosts++
	m, ip := new(fakeMachine), netip.AddrFrom4([4]byte{10, 0, 0, l.hosts})
	m.system = system{
		name: name,
		adapters: func() []adapter { // sends through the first always fail
			return []adapter{{"tun0", netip.MustParsePrefix("172.16.0.1/24"), true, nil}, {"eth0", netip.PrefixFrom(ip, 24), true, nil}}
		},
		listen: func(port uint16) (udpConn, error) {
			l.mu.Lock()
			defer l.mu.Unlock()
			if port == 0 {
				port = 40000 + uint16(len(l.conns))
			}
			c := &fakeConn{l, m, netip.AddrPortFrom(ip, port), make(chan fakeDatagram, 1000), make(chan struct{})}
			l.conns = append(l.conns, c)
			return c, nil
		},
	}
	return m
}

func (c *fakeConn) WriteToUDPAddrPort(b []byte, to netip.AddrPort) (int, error) {
	if err := c.machine.sendErr.Load(); err != nil {
		return 0, *err
	}
	if to.Addr().As4()[0] != 10 {
		return 0, syscall.ENETUNREACH
	}
	c.lan.mu.Lock()
	defer c.lan.mu.Unlock()
	for _, other := range c.lan.conns {
		if other.addr == to || other.addr.Port() == to.Port() && to.Addr().As4()[3] == 255 {
			time.AfterFunc(fakeDelay, func() { other.inbox <- fakeDatagram{data: slices.Clone(b), from: c.addr} })
		}
	}
	return len(b), nil
}

func (c *fakeConn) ReadFromUDPAddrPort(b []byte) (int, netip.AddrPort, error) {
	select {
	case d := <-c.inbox:
		return copy(b, d.data), d.from, d.err
	case <-c.closed:
		return 0, netip.AddrPort{}, net.ErrClosed
	}
}

func (c *fakeConn) Close() error {
	close(c.closed)
	return nil
}

func TestStoppedServerLeavesAtOnceAndACrashedOneWithinFiveSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var lan fakeLAN
		doomed := lan.machine("linux")
		startBeacon(t, doomed.system, game, Info{Name: "Basement", Port: 1})
		stopping := startBeacon(t, lan.machine("linux").system, game, attic)
		browser := startBrowser(t, lan.machine("linux").system)
		time.Sleep(3 * fakeDelay)
		require.Len(t, browser.Servers(), 2)
		assert.Equal(t, 2*fakeDelay, browser.Servers()[0].Ping)

		fuller := attic
		fuller.Players++
		stopping.Update(fuller)
		time.Sleep(10 * time.Second)
		assert.Equal(t, fuller, browser.Servers()[0].Info)

		require.NoError(t, stopping.Close())
		time.Sleep(2 * fakeDelay)
		require.Len(t, browser.Servers(), 1)

		doomed.sendErr.Store(new(syscall.ENETDOWN))
		time.Sleep(4100 * time.Millisecond)
		assert.Empty(t, browser.Servers())
	})
}

func TestOtherVersionsAreIncompatibleAndOtherGamesUnlisted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var lan fakeLAN
		startBeacon(t, lan.machine("linux").system, Config{Name: "Test", Version: 2}, attic)
		startBeacon(t, lan.machine("linux").system, Config{Name: "Another", Version: 1}, attic)
		browser := startBrowser(t, lan.machine("linux").system)
		time.Sleep(time.Second)
		assert.Equal(t, []Server{{attic, netip.MustParseAddrPort("10.0.0.1:6172"), 2, false, 2 * fakeDelay}}, browser.Servers())
	})
}

func TestMacOSGetsAHintAboutThePermissionAndKeepsTrying(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var lan fakeLAN
		mac := lan.machine("darwin")
		mac.sendErr.Store(new(syscall.EHOSTUNREACH))
		beacon, browser := startBeacon(t, mac.system, game, attic), startBrowser(t, mac.system)
		time.Sleep(time.Minute)
		assert.Contains(t, browser.Hint(), "Local Network")
		assert.Contains(t, beacon.Hint(), "Local Network")

		mac.sendErr.Store(nil)
		time.Sleep(2 * time.Second)
		assert.Len(t, browser.Servers(), 1)
		assert.Empty(t, browser.Hint()+beacon.Hint())
	})
}

func TestWindowsReadErrorsEndNoLoop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var lan fakeLAN
		startBeacon(t, lan.machine("windows").system, game, attic)
		browser := startBrowser(t, lan.machine("windows").system)
		for _, c := range lan.conns {
			for _, errno := range []syscall.Errno{10054, 10052, 10040} { // WSAECONNRESET, WSAENETRESET, WSAEMSGSIZE
				c.inbox <- fakeDatagram{err: errno}
			}
		}
		time.Sleep(time.Second)
		require.Len(t, browser.Servers(), 1)
		assert.Positive(t, browser.Servers()[0].Ping)
	})
}

func heard(l *list, now time.Duration, a advert, from string) {
	f, _ := protocol.Parse(a.frame(game, kindAnnouncement, 0), game.Name)
	l.hear(now, f, netip.MustParseAddrPort(from))
}

func TestListIsBoundedAndARestartedServerKeepsOneRow(t *testing.T) {
	l := newList(1, 0)
	heard(&l, 0, advert{1, Info{Name: "Before", Port: 1}}, "10.0.0.1:1")
	heard(&l, 1, advert{2, Info{Name: "After", Port: 1}}, "10.0.0.1:2")
	require.Len(t, l.servers(1), 1)
	assert.Equal(t, "After", l.servers(1)[0].Name)

	for id := range uint16(2000) {
		heard(&l, 1, advert{uint64(id) + 10, Info{Port: id + 1}}, "10.0.0.2:1")
	}
	assert.Len(t, l.rows, maxRows)
	l.sweep(time.Minute)
	assert.Empty(t, l.rows)
}

func TestLargestAnswerIsNoLargerThanAQueryAndIsPrintable(t *testing.T) {
	long := "\x1b[2J\u202e" + strings.Repeat("é", 100)
	a := advert{math.MaxUint64, Info{Name: long, Map: long + "x", Mode: long[5:], Extra: strings.Repeat("x", 99), Port: 1, Players: 1 << 20}}
	assert.LessOrEqual(t, len(a.frame(game, kindAnswer, 0)), protocol.Overhead+queryPadding)
	l := newList(1, 0)
	heard(&l, 0, a, "10.0.0.1:1")
	assert.Equal(t, "[2J"+strings.Repeat("é", 30), l.servers(0)[0].Name)
}

func FuzzAdvert(f *testing.F) {
	seed, _ := protocol.Parse(advert{1, attic}.frame(game, kindAnswer, 0), game.Name)
	f.Add(seed.Kind, seed.Body)
	f.Fuzz(func(t *testing.T, kind byte, body []byte) {
		l := newList(1, 0)
		protocol.Parse(body, game.Name)
		l.hear(1, protocol.Frame{Kind: kind, Body: body}, netip.MustParseAddrPort("10.0.0.1:1"))
		for _, s := range l.servers(1) {
			require.Equal(t, protocol.Clean(s.Name, maxText), s.Name)
			require.NotZero(t, s.Addr.Port())
		}
	})
}
