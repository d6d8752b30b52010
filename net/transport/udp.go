package transport

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"runtime"
	"strconv"
	"strings"

	"github.com/lanfall-game/lanfall/net/internal/sockopt"
)

// ErrInUse reports a port that something else holds.
var ErrInUse = sockopt.ErrInUse

// inBrowser is a constant so that the linker leaves most of package net out there.
const inBrowser = runtime.GOOS == "js"

// ListenUDP opens a UDP socket at "host:port". With no host it serves IPv4 and
// IPv6 on every interface, and with port 0 the system picks one: a client uses ":0".
func ListenUDP(address string) (Socket, error) {
	if inBrowser {
		return nil, errors.New("a browser has no UDP: use package ws")
	}
	conn, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, sockopt.Explain(err, "UDP", address)
	}
	udp := conn.(*net.UDPConn)
	// macOS refuses a size over its limit, where Linux lowers it.
	for size := bufferBytes; size > MaxDatagram && errors.Join(udp.SetReadBuffer(size), udp.SetWriteBuffer(size)) != nil; {
		size /= 2
	}
	return adopt(udp)
}

// Resolve turns what a player types into an address: a name or an IPv4 or IPv6
// address, with or without a port. Of a name's addresses it prefers IPv4.
func Resolve(ctx context.Context, address string, defaultPort uint16) (netip.AddrPort, error) {
	address = strings.TrimSpace(address)
	host, port := strings.TrimSuffix(strings.TrimPrefix(address, "["), "]"), defaultPort
	if h, p, err := net.SplitHostPort(address); err == nil {
		n, err := strconv.ParseUint(p, 10, 16)
		if err != nil || n == 0 {
			return netip.AddrPort{}, fmt.Errorf("%q has a bad port: use a number from 1 to 65535", address)
		}
		host, port = h, uint16(n)
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1" // also on a machine with no hosts file
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		if ip.IsUnspecified() {
			ip = netip.AddrFrom4([4]byte{127, 0, 0, 1}) // as copied from a server's "listening on"
		}
		return plain(netip.AddrPortFrom(ip, port)), nil
	}
	if strings.Trim(host, "0123456789.") == "" || strings.ContainsAny(host, ":/ ,") {
		return netip.AddrPort{}, fmt.Errorf("%q is not an address: write it like 192.168.1.20 or 192.168.1.20:%d", address, defaultPort)
	}
	if inBrowser {
		return netip.AddrPort{}, fmt.Errorf("a browser cannot look %q up: use its IP address", host)
	}
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return netip.AddrPort{}, fmt.Errorf("cannot find %q, so check the name or use its IP address: %w", host, err)
	}
	best := ips[0]
	for _, ip := range ips {
		if ip.Unmap().Is4() {
			best = ip
			break
		}
	}
	return plain(netip.AddrPortFrom(best, port)), nil
}
