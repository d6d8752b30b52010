package transport

import (
	"encoding/binary"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"time"
)

// Memory is a network inside the process: instant, and lossless until a
// reader falls 4 MiB behind. The zero value is ready, and safe for concurrent use.
type Memory struct {
	mu      sync.RWMutex
	sockets map[netip.AddrPort]*memorySocket
	opened  uint64
}

// Open returns a socket on a host of its own. Its address lies in 100::/64,
// which no real host has.
func (m *Memory) Open() Socket {
	for {
		m.mu.Lock()
		m.opened++
		host := [16]byte{1}
		binary.BigEndian.PutUint64(host[8:], m.opened)
		m.mu.Unlock()
		if s, err := m.Listen(netip.AddrPortFrom(netip.AddrFrom16(host), 1)); err == nil {
			return s
		}
	}
}

// Listen returns a socket at an address of the caller's choice.
func (m *Memory) Listen(addr netip.AddrPort) (Socket, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.sockets[addr] != nil {
		return nil, fmt.Errorf("%v is %w", addr, ErrInUse)
	}
	if m.sockets == nil {
		m.sockets = map[netip.AddrPort]*memorySocket{}
	}
	s := &memorySocket{queue: newQueue(), network: m, addr: addr}
	m.sockets[addr] = s
	return s, nil
}

type memorySocket struct {
	*queue
	arrivals
	network *Memory
	addr    netip.AddrPort
}

func (s *memorySocket) Addr() netip.AddrPort { return s.addr }

func (s *memorySocket) Send(now time.Time, data []byte, to netip.AddrPort) error {
	if len(data) > MaxDatagram {
		return errTooLarge
	}
	s.network.mu.RLock()
	self, other := s.network.sockets[s.addr], s.network.sockets[to]
	s.network.mu.RUnlock()
	if self != s {
		return net.ErrClosed
	}
	if other != nil {
		other.put(data, s.addr, now)
	}
	return nil
}

func (s *memorySocket) Receive(now time.Time) (Datagram, error) {
	d, err := s.take()
	if err != nil {
		s.emptyAt = now
		return d, err
	}
	d.At = s.clamp(d.At, now)
	return d, nil
}

func (s *memorySocket) Close() error {
	if err := s.close(); err != nil {
		return err
	}
	s.network.mu.Lock()
	defer s.network.mu.Unlock()
	delete(s.network.sockets, s.addr)
	return nil
}
