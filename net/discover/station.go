package discover

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"runtime"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/internal/sockopt"
	"github.com/lanfall-game/lanfall/net/transport"
)

// period is how often a beacon announces and a browser queries.
const period = time.Second

// A system is what discovery needs from the operating system. Tests substitute a fake.
type system struct {
	name     string
	adapters func() []adapter
	listen   func(port uint16) (udpConn, error)
}

type udpConn interface {
	ReadFromUDPAddrPort([]byte) (int, netip.AddrPort, error)
	WriteToUDPAddrPort([]byte, netip.AddrPort) (int, error)
	Close() error
}

var thisMachine = system{runtime.GOOS, systemAdapters, listenShared}

func listenShared(port uint16) (udpConn, error) {
	if runtime.GOOS == "js" {
		return nil, errors.New("a browser has no UDP")
	}
	var lc net.ListenConfig
	if port != 0 {
		lc.Control = sockopt.Share
	}
	conn, err := lc.ListenPacket(context.Background(), "udp4", ":"+strconv.Itoa(int(port)))
	if err != nil {
		return nil, err
	}
	return conn.(*net.UDPConn), nil
}

// A station holds the sockets and goroutines of a Beacon or a Browser. One socket
// shares a well-known port with other programs, to receive broadcasts. The other
// has a port of its own, because a unicast to a shared port reaches only one of them.
type station struct {
	cfg         Config
	system      system
	own, shared udpConn // shared is nil if its port is held exclusively
	stop        chan struct{}
	ticker      sync.WaitGroup
	readers     sync.WaitGroup
	closing     sync.Once

	mu          sync.Mutex // guards the embedding type's state too
	portTrouble string
	sendTrouble string
}

func (s *station) open(cfg Config, sys system, port func(Config) uint16) (err error) {
	if s.cfg, err = cfg.withDefaults(); err != nil {
		return err
	}
	s.system, s.stop = sys, make(chan struct{})
	if s.own, err = sys.listen(0); err != nil {
		return fmt.Errorf("cannot open a socket to find games on the LAN: %w", err)
	}
	if s.shared, err = sys.listen(port(s.cfg)); err != nil { // the socket with a port of its own still works
		s.portTrouble = fmt.Sprintf("Another program holds UDP port %d, so some games may not be found. Close it, or join by address.", port(s.cfg))
	}
	return nil
}

// run calls tick now and every period, and hear for each frame of our game.
func (s *station) run(tick func(), hear func(conn udpConn, f protocol.Frame, from netip.AddrPort)) {
	for _, conn := range []udpConn{s.own, s.shared} {
		if conn != nil {
			s.readers.Go(func() { s.read(conn, hear) })
		}
	}
	s.ticker.Go(func() {
		// Quicker at first, so that one lost broadcast does not cost a second.
		for wait := period / 8; ; wait = min(2*wait, period) {
			tick()
			select {
			case <-s.stop:
				return
			case <-time.After(wait):
			}
		}
	})
}

func (s *station) read(conn udpConn, hear func(udpConn, protocol.Frame, netip.AddrPort)) {
	buf := make([]byte, transport.MaxDatagram)
	for {
		n, from, err := conn.ReadFromUDPAddrPort(buf)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // on Windows, a failed earlier send or an oversized datagram
			time.Sleep(time.Millisecond)
		} else if f, ok := protocol.Parse(buf[:n], s.cfg.Name); ok {
			hear(conn, f, netip.AddrPortFrom(from.Addr().Unmap(), from.Port()))
		}
	}
}

// broadcast sends data to port on every network that the machine has just now.
func (s *station) broadcast(data []byte, port uint16) {
	subnets := subnetBroadcasts(s.system.adapters())
	var failure error
	sent := false
	for i, addr := range append(subnets, lastResorts...) {
		if _, err := s.own.WriteToUDPAddrPort(data, netip.AddrPortFrom(addr, port)); i < len(subnets) {
			sent, failure = sent || err == nil, errors.Join(failure, err)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	errno, _ := errors.AsType[syscall.Errno](failure)
	switch {
	case sent:
		s.sendTrouble = ""
	case len(subnets) == 0:
		s.sendTrouble = "This computer is not on a local network. Connect to Wi-Fi or plug in a cable."
	case s.system.name == "darwin" && errors.Is(failure, syscall.EHOSTUNREACH):
		s.sendTrouble = "macOS is blocking the local network. Allow the game in System Settings > Privacy & Security > Local Network."
	default:
		s.sendTrouble = fmt.Sprintf("Broadcasts cannot be sent (%v). Check the firewall and any VPN, or join by address.", errno)
	}
}

// close stops the ticks, calls last, and closes the sockets.
func (s *station) close(last func()) (err error) {
	s.closing.Do(func() {
		close(s.stop)
		s.ticker.Wait()
		last()
		err = s.own.Close()
		if s.shared != nil {
			err = errors.Join(err, s.shared.Close())
		}
		s.readers.Wait()
	})
	return err
}
