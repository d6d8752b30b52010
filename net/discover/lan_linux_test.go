package discover

import (
	"fmt"
	"net"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/discover/testlan"
	"github.com/lanfall-game/lanfall/net/transport"
)

func on(h *testlan.Host) system {
	return system{
		name:     "linux",
		adapters: func() (a []adapter) { h.Do(func() { a = systemAdapters() }); return a },
		listen:   func(port uint16) (c udpConn, err error) { h.Do(func() { c, err = listenShared(port) }); return c, err },
	}
}

// pair returns two machines on 10.1.0.0/24, with no default route.
func pair(t *testing.T) (host, guest *testlan.Host) {
	t.Parallel()
	host, guest = testlan.NewHost(t), testlan.NewHost(t)
	testlan.Cable(host, guest, "eth0", "10.1.0")
	return host, guest
}

func firewall(t *testing.T, h *testlan.Host, rules ...string) {
	testlan.Need(t, "nft")
	h.Run("nft add table ip wall", "nft add chain ip wall in { type filter hook input priority 0 ; policy drop ; }")
	for _, rule := range rules {
		h.Run("nft add rule ip wall in " + rule)
	}
}

// listed waits until b has n rows that satisfy ok. The limit is generous for the sake of a busy machine.
func listed(t *testing.T, b *Browser, n int, ok func(Server) bool) (servers []Server) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		servers = b.Servers()
		assert.Len(c, servers, n)
		for _, s := range servers {
			assert.True(c, ok(s), "%+v", s)
		}
	}, 20*time.Second, 5*time.Millisecond)
	return servers
}

func pinged(s Server) bool { return s.Ping > 0 }

func TestServerIsFoundOnALANWithNoDefaultRoute(t *testing.T) {
	host, guest := pair(t)
	beacon := startBeacon(t, on(host), game, attic)
	browser := startBrowser(t, on(guest))
	found := listed(t, browser, 1, pinged)[0]
	assert.Equal(t, Server{attic, netip.MustParseAddrPort("10.1.0.1:6172"), 1, true, found.Ping}, found)
	assert.Empty(t, beacon.Hint()+browser.Hint())

	require.NoError(t, beacon.Close())
	listed(t, browser, 0, pinged)
}

func TestServerIsFoundPastAVPNAndOddInterfaces(t *testing.T) {
	host, guest := pair(t)
	for _, h := range []*testlan.Host{host, guest} {
		elsewhere := testlan.NewHost(t)
		testlan.Cable(h, elsewhere, "docker0", "172.17.0")
		testlan.Cable(h, elsewhere, "eth1", "10.2.0")
		h.Run("ip route add default via 172.17.0.2", "ip link set eth1 down", "ip addr add 10.9.9.9/32 dev docker0")
	}
	startBeacon(t, on(host), game, attic)
	assert.Equal(t, "10.1.0.1:6172", listed(t, startBrowser(t, on(guest)), 1, pinged)[0].Addr.String())

	var addrs []netip.Addr
	host.Do(func() { addrs = LocalAddrs() })
	require.Len(t, addrs, 3)
	assert.Equal(t, "10.1.0.1", addrs[0].String())
}

func TestTwoSharedNetworksGiveOneRowForEachServer(t *testing.T) {
	host, guest := pair(t)
	testlan.Cable(host, guest, "wlan0", "10.2.0")
	twin := attic
	twin.Port++
	startBeacon(t, on(host), game, attic)
	startBeacon(t, on(host), game, twin)
	servers := listed(t, startBrowser(t, on(guest)), 2, pinged)
	assert.ElementsMatch(t, []Info{attic, twin}, []Info{servers[0].Info, servers[1].Info})
}

func TestSeveralServersAndBrowsersShareOneMachineWithNoNetwork(t *testing.T) {
	t.Parallel()
	h := testlan.NewHost(t)
	for i := range uint16(3) {
		var sock transport.Socket
		var status *StatusServer
		var errs [2]error
		h.Do(func() {
			sock, errs[0] = transport.ListenUDP(fmt.Sprint(":", 6180+i))
			status, errs[1] = ServeStatusFrom(6175, func() Status { return Status{} })
		})
		require.Zero(t, errs)
		defer sock.Close()
		defer status.Close()
		assert.Equal(t, 6175+i, status.Port())
		startBeacon(t, on(h), game, Info{Name: "Attic", Port: sock.Addr().Port()})
	}
	for range 3 {
		servers := listed(t, startBrowser(t, on(h)), 3, pinged)
		assert.Equal(t, uint16(6180), servers[0].Addr.Port())
		assert.Less(t, servers[1].Addr.Port(), servers[2].Addr.Port())
	}
}

func TestServerIsFoundThroughEitherKindOfFirewall(t *testing.T) {
	for name, c := range map[string]struct {
		rules []string
		ok    func(Server) bool
	}{
		"replies only":                        {[]string{"udp sport 6174 meta pkttype host accept"}, pinged},
		"fixed ports only":                    {[]string{"udp dport 6173 accept"}, func(s Server) bool { return s.Ping == 0 }},
		"fixed ports and tracked connections": {[]string{"udp dport 6173 accept", "ct state established accept"}, pinged},
	} {
		t.Run(name, func(t *testing.T) {
			host, guest := pair(t)
			firewall(t, guest, c.rules...)
			browser := startBrowser(t, on(guest))
			startBeacon(t, on(host), game, attic)
			listed(t, browser, 1, c.ok)
		})
	}
}

func TestEmptyListExplainsItselfWhenBroadcastIsDropped(t *testing.T) {
	host, guest := pair(t)
	firewall(t, host, "meta pkttype host accept")
	firewall(t, guest, "meta pkttype host accept")
	startBeacon(t, on(host), game, attic)
	browser := startBrowser(t, on(guest))
	require.Eventually(t, func() bool { return strings.Contains(browser.Hint(), "join by the address") }, 20*time.Second, 20*time.Millisecond)
	assert.Empty(t, browser.Servers())
}

func TestListFillsWhenTheNetworkComesUpLate(t *testing.T) {
	t.Parallel()
	host, guest := testlan.NewHost(t), testlan.NewHost(t)
	startBeacon(t, on(host), game, attic)
	browser := startBrowser(t, on(guest))
	require.Eventually(t, func() bool { return strings.Contains(browser.Hint(), "not on a local network") }, 20*time.Second, 5*time.Millisecond)
	testlan.Cable(host, guest, "wlan0", "10.1.0")
	listed(t, browser, 1, pinged)
}

func TestOddDatagramsAndAHeldPortStopNothing(t *testing.T) {
	host, guest := pair(t)
	var squatter *net.UDPConn
	var err error
	guest.Do(func() { squatter, err = net.ListenUDP("udp4", &net.UDPAddr{Port: 6173}) })
	require.NoError(t, err)
	defer squatter.Close()
	startBeacon(t, on(host), game, attic)
	neighbour := startBrowser(t, on(host))
	for _, size := range []int{0, 1, 1500, 65507} {
		for _, to := range []string{"10.1.0.1:6173", "10.1.0.1:6174"} {
			_, err := squatter.WriteToUDPAddrPort(make([]byte, size), netip.MustParseAddrPort(to))
			require.NoError(t, err)
		}
	}
	listed(t, startBrowser(t, on(guest)), 1, pinged)
	listed(t, neighbour, 1, pinged)
}
