package discover

import (
	"cmp"
	"encoding/binary"
	"net"
	"net/netip"
	"regexp"
	"slices"
)

// An adapter is one IPv4 address of an interface that is up.
type adapter struct {
	name      string
	prefix    netip.Prefix
	broadcast bool
	mac       net.HardwareAddr
}

func systemAdapters() (adapters []adapter) {
	interfaces, _ := net.Interfaces() // with none, the player is told that there is no network
	for _, ifi := range interfaces {
		if ifi.Flags&net.FlagUp == 0 || ifi.Flags&net.FlagLoopback != 0 {
			continue
		}
		addrs, _ := ifi.Addrs() // it has just gone away
		for _, addr := range addrs {
			if p, err := netip.ParsePrefix(addr.String()); err == nil && p.Addr().Is4() {
				adapters = append(adapters, adapter{ifi.Name, p, ifi.Flags&net.FlagBroadcast != 0 && p.Bits() <= 30, ifi.HardwareAddr})
			}
		}
	}
	return adapters
}

// LocalAddrs returns this machine's IPv4 addresses, for a host to read out when
// broadcast does not get through. The likeliest to be the LAN comes first.
func LocalAddrs() []netip.Addr { return rankAddrs(systemAdapters()) }

// Virtual machines, containers and VPNs add adapters that other players cannot
// reach. Unix names them by kind. Windows may call one "Ethernet 2", in any
// language, so they are also known by the maker's part of the MAC address.
// A "*" marks Windows's hotspot and Wi-Fi Direct adapters.
var (
	virtualName = regexp.MustCompile(`(?i)^(docker|br-|veth([^e]|e[^r]|$)|virbr|vmnet|vbox|bridge|u?tun|tap|wg|zt)|vmware|virtualbox|vpn|tailscale|zerotier|hamachi|\*`)
	// These are VirtualBox, VMware, Hyper-V, Parallels and the TAP driver.
	virtualMAC = regexp.MustCompile(`^(0a:00:27|00:50:56|00:15:5d|00:1c:42|00:ff):`)
)

// rankAddrs sorts the adapters' addresses, with the likeliest to be the LAN first.
func rankAddrs(adapters []adapter) (addrs []netip.Addr) {
	doubt := func(a adapter) int {
		switch {
		case !a.broadcast || virtualName.MatchString(a.name):
			return 3
		case virtualMAC.MatchString(a.mac.String()): // but inside a virtual machine, this is the LAN
			return 2
		case !a.prefix.Addr().IsPrivate():
			return 1
		}
		return 0
	}
	slices.SortStableFunc(adapters, func(a, b adapter) int { return cmp.Compare(doubt(a), doubt(b)) })
	for _, a := range adapters {
		addrs = append(addrs, a.prefix.Addr())
	}
	return addrs
}

// subnetBroadcasts returns each adapter's own broadcast address. A send to
// 255.255.255.255 alone would follow the default route, if there is one at all.
func subnetBroadcasts(adapters []adapter) (addrs []netip.Addr) {
	for _, a := range adapters {
		ip := a.prefix.Addr().As4()
		binary.BigEndian.PutUint32(ip[:], binary.BigEndian.Uint32(ip[:])|^uint32(0)>>a.prefix.Bits())
		if addr := netip.AddrFrom4(ip); a.broadcast && !slices.Contains(addrs, addr) {
			addrs = append(addrs, addr)
		}
	}
	return addrs
}

// lastResorts are the addresses that reach a LAN with an odd netmask, and this machine when it
// has no network. Each of them fails on some system, so errors are expected.
var lastResorts = []netip.Addr{
	netip.AddrFrom4([4]byte{255, 255, 255, 255}),
	netip.AddrFrom4([4]byte{127, 255, 255, 255}),
	netip.AddrFrom4([4]byte{127, 0, 0, 1}),
}
