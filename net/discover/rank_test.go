package discover

import (
	"net"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheRealLANComesFirst(t *testing.T) {
	parse := func(a [3]string) adapter {
		mac, err := net.ParseMAC(a[2] + ":00:00:07")
		require.NoError(t, err)
		return adapter{name: a[0], prefix: netip.MustParsePrefix(a[1]), broadcast: true, mac: mac}
	}
	real := [][3]string{
		{"Wi-Fi", "192.168.1.23/24", "a4:c3:f0"},
		{"以太网", "10.0.0.9/24", "d8:bb:c1"},
		{"vEthernet (External Switch)", "192.168.1.24/24", "d8:bb:c1"},
		{"Ethernet", "169.254.8.9/16", "d8:bb:c1"}, // a switch with no router
		{"en0", "172.20.10.2/28", "3c:22:fb"},
	}
	virtual := [][3]string{
		{"Ethernet 2", "192.168.56.1/24", "0a:00:27"}, // VirtualBox
		{"Ethernet 3", "192.168.17.1/24", "00:50:56"}, // VMware
		{"vEthernet (WSL)", "172.29.64.1/20", "00:15:5d"},
		{"Ethernet 4", "10.8.0.6/24", "00:ff:3a"},              // OpenVPN's TAP driver
		{"LAN-Verbindung* 10", "192.168.137.1/24", "a6:c3:f0"}, // the mobile hotspot
		{"Radmin VPN", "26.1.2.3/8", "02:50:11"},
		{"ZeroTier One [8056c2e21c]", "10.147.17.5/24", "2e:11:22"},
		{"Hamachi", "25.1.2.3/8", "7a:79:19"},
		{"docker0", "172.17.0.1/16", "02:42:ac"},
		{"veth3f2a", "10.9.0.2/24", "5e:42:ac"},
	}
	for _, lan := range real {
		for _, other := range virtual {
			assert.Equal(t, parse(lan).prefix.Addr(), rankAddrs([]adapter{parse(other), parse(lan)})[0], "%s against %s", lan[0], other[0])
		}
	}
}
