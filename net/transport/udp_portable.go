package transport

import (
	"errors"
	"net"
	"net/netip"
	"time"
)

// udpConn is the part of [net.UDPConn] that a portableSocket uses.
type udpConn interface {
	ReadFromUDPAddrPort([]byte) (int, netip.AddrPort, error)
	WriteToUDPAddrPort([]byte, netip.AddrPort) (int, error)
	LocalAddr() net.Addr
	Close() error
}

// A portableSocket makes the standard library's blocking socket non-blocking,
// with a goroutine that also notes when each datagram arrives.
type portableSocket struct {
	*queue
	arrivals
	conn udpConn
	done chan struct{}
}

func newPortableSocket(conn udpConn) Socket {
	s := &portableSocket{queue: newQueue(), conn: conn, done: make(chan struct{})}
	go s.read()
	return s
}

func (s *portableSocket) read() {
	defer close(s.done)
	buf := make([]byte, MaxDatagram+1)
	for failures := 0; ; {
		n, from, err := s.conn.ReadFromUDPAddrPort(buf)
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			// Windows reports here what happened to earlier sends, and oversized arrivals.
			if failures++; failures%100 == 0 {
				time.Sleep(time.Millisecond)
			}
		case n <= MaxDatagram:
			failures = 0
			s.put(buf[:n], plain(from), time.Now())
		}
	}
}

func (s *portableSocket) Addr() netip.AddrPort {
	return plain(s.conn.LocalAddr().(*net.UDPAddr).AddrPort())
}

func (s *portableSocket) Send(_ time.Time, data []byte, to netip.AddrPort) error {
	if len(data) > MaxDatagram {
		return errTooLarge
	}
	_, err := s.conn.WriteToUDPAddrPort(data, to)
	return err
}

func (s *portableSocket) Receive(now time.Time) (Datagram, error) {
	d, err := s.take()
	if err != nil {
		s.emptyAt = now
		return d, err
	}
	d.At = s.clamp(now.Add(-time.Since(d.At)), now)
	return d, nil
}

func (s *portableSocket) Close() error {
	err := s.conn.Close()
	<-s.done
	return errors.Join(err, s.close())
}
