package transport

import (
	"encoding/binary"
	"net"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	readBatch = 16
	// After this many datagrams of the largest size a socket has the kernel deliver batches of them
	// in one piece (UDP GRO). That takes 1 MiB, which most sockets never need.
	heavyTraffic = 1000
	batchBytes   = 64 << 10
)

// A reader is a linuxSocket's batch of arrivals.
type reader struct {
	headers     [readBatch]mmsghdr
	slots       [readBatch]slot
	next, count int
	readAt      time.Time
	largest     int // datagrams of the largest size so far

	current Datagram // the last one returned
	rest    []byte   // the datagrams left in its batch
	size    int      // of each datagram in the batch
}

type mmsghdr struct {
	unix.Msghdr
	size uint32
}

type slot struct {
	iovec   unix.Iovec
	from    unix.RawSockaddrInet6
	control [8]uint64 // aligned room for two control messages
	data    []byte
}

func (r *reader) allocate(size int) {
	buf := make([]byte, readBatch*size)
	for i := range r.slots {
		slot, h := &r.slots[i], &r.headers[i]
		slot.data = buf[i*size:][:size]
		slot.iovec.Base = &slot.data[0]
		slot.iovec.SetLen(size)
		h.Iov, h.Iovlen = &slot.iovec, 1
		h.Name, h.Control = (*byte)(unsafe.Pointer(&slot.from)), (*byte)(unsafe.Pointer(&slot.control))
	}
	r.next, r.count = readBatch, readBatch
}

func (s *linuxSocket) Receive(now time.Time) (Datagram, error) {
	for len(s.rest) == 0 {
		if s.next == s.count {
			if err := s.fill(); err != nil {
				s.emptyAt = now
				return Datagram{}, err
			}
		}
		slot, h := &s.slots[s.next], &s.headers[s.next]
		s.next++
		var age time.Duration
		if age, s.size = s.readControl(h); h.Flags&unix.MSG_TRUNC != 0 || s.size > MaxDatagram {
			continue
		}
		s.current, s.rest = Datagram{From: decodeAddr(&slot.from), At: s.clamp(now.Add(-age), now)}, slot.data[:h.size]
		if h.size == 0 {
			break
		}
	}
	n := min(s.size, len(s.rest))
	s.current.Data, s.rest = s.rest[:n:n], s.rest[n:]
	if n == MaxDatagram {
		s.largest++
	}
	return s.current, nil
}

// readControl returns how long an arrival has waited, and the size of its datagrams.
func (r *reader) readControl(h *mmsghdr) (age time.Duration, size int) {
	size = int(h.size)
	for b := unsafe.Slice(h.Control, h.Controllen); len(b) >= unix.CmsgLen(4); {
		c, data := (*unix.Cmsghdr)(unsafe.Pointer(&b[0])), b[unix.CmsgLen(0):]
		switch {
		case c.Level == unix.SOL_UDP && c.Type == unix.UDP_GRO:
			size = int(binary.NativeEndian.Uint32(data))
		case c.Level == unix.SOL_SOCKET && c.Type == unix.SCM_TIMESTAMPNS:
			age = time.Duration(r.readAt.UnixNano() - (*unix.Timespec)(unsafe.Pointer(&data[0])).Nano())
		}
		b = b[min(unix.CmsgSpace(int(c.Len)-unix.CmsgLen(0)), len(b)):]
	}
	return age, size
}

func (s *linuxSocket) fill() error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.fd < 0 {
		return net.ErrClosed
	}
	return s.fillLocked()
}

func (s *linuxSocket) fillLocked() error {
	if s.largest >= heavyTraffic && len(s.slots[0].data) < batchBytes {
		s.allocate(batchBytes)
		_ = unix.SetsockoptInt(s.fd, unix.SOL_UDP, unix.UDP_GRO, 1) // an old kernel keeps delivering them one by one
	}
	for i := range s.count {
		s.headers[i].Namelen = unix.SizeofSockaddrInet6
		s.headers[i].SetControllen(int(unsafe.Sizeof(s.slots[i].control)))
	}
	s.next, s.count = 0, 0
	n, _, errno := unix.RawSyscall6(unix.SYS_RECVMMSG, uintptr(s.fd), uintptr(unsafe.Pointer(&s.headers)), readBatch, unix.MSG_DONTWAIT, 0, 0)
	switch errno {
	case 0:
		s.count, s.readAt = int(n), time.Now()
		return nil
	case unix.EAGAIN:
		return ErrEmpty
	}
	return os.NewSyscallError("recvmmsg", errno)
}
