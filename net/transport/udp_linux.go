package transport

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A linuxSocket reads in batches, straight from the kernel and with the
// kernel's arrival times. It stays out of Go's poller, which would wake a thread
// for each datagram although the game only looks once a tick.
// BenchmarkSockets measures what that saves.
type linuxSocket struct {
	arrivals
	addr netip.AddrPort

	mu sync.RWMutex // keeps Close from freeing fd under a system call
	fd int          // -1 once closed

	reader
	to         unix.RawSockaddrInet6
	canSegment bool // the kernel can split one send into datagrams (UDP GSO)
}

func adopt(conn *net.UDPConn) (Socket, error) {
	s := &linuxSocket{addr: plain(conn.LocalAddr().(*net.UDPAddr).AddrPort())}
	raw, err := conn.SyscallConn()
	if err == nil {
		err = raw.Control(func(fd uintptr) { s.fd, _ = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
	}
	if err != nil || s.fd < 0 {
		return newPortableSocket(conn), nil
	}
	_ = unix.SetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_TIMESTAMPNS, 1) // without it, arrival is when we read
	_, err = unix.GetsockoptInt(s.fd, unix.SOL_UDP, unix.UDP_SEGMENT)
	s.canSegment = err == nil
	s.allocate(MaxDatagram)
	return s, conn.Close()
}

func (s *linuxSocket) Addr() netip.AddrPort { return s.addr }

func (s *linuxSocket) Send(_ time.Time, data []byte, to netip.AddrPort) error {
	if len(data) > MaxDatagram {
		return errTooLarge
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.fd < 0 {
		return net.ErrClosed
	}
	encodeAddr(&s.to, plain(to))
	_, _, errno := unix.RawSyscall6(unix.SYS_SENDTO, uintptr(s.fd), uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)),
		unix.MSG_DONTWAIT, uintptr(unsafe.Pointer(&s.to)), unix.SizeofSockaddrInet6)
	if errno != 0 {
		return os.NewSyscallError("sendto", errno)
	}
	return nil
}

// SendBatch sends data as datagrams of the largest size and a last one with the
// rest. The kernel cuts them up as late as it can, which costs far less than
// sending each. Package session looks for this method.
func (s *linuxSocket) SendBatch(now time.Time, data []byte, to netip.AddrPort) (err error) {
	if s.canSegment && len(data) > MaxDatagram {
		err = s.sendSegmented(data, to)
		// These come from a driver or a path that cannot do it.
		if s.canSegment = !errors.Is(err, unix.EIO) && !errors.Is(err, unix.EINVAL) && !errors.Is(err, unix.EMSGSIZE); s.canSegment {
			return err
		}
	}
	for datagram := range slices.Chunk(data, MaxDatagram) {
		err = s.Send(now, datagram, to)
	}
	return err
}

func (s *linuxSocket) sendSegmented(data []byte, to netip.AddrPort) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.fd < 0 {
		return net.ErrClosed
	}
	encodeAddr(&s.to, plain(to))
	control := struct {
		unix.Cmsghdr
		size uint16
	}{unix.Cmsghdr{Level: unix.SOL_UDP, Type: unix.UDP_SEGMENT}, MaxDatagram}
	control.SetLen(unix.CmsgLen(2))
	iovec := unix.Iovec{Base: &data[0]}
	iovec.SetLen(len(data))
	h := unix.Msghdr{Name: (*byte)(unsafe.Pointer(&s.to)), Namelen: unix.SizeofSockaddrInet6, Iov: &iovec, Iovlen: 1, Control: (*byte)(unsafe.Pointer(&control))}
	h.SetControllen(int(unsafe.Sizeof(control)))
	if _, _, errno := unix.RawSyscall(unix.SYS_SENDMSG, uintptr(s.fd), uintptr(unsafe.Pointer(&h)), unix.MSG_DONTWAIT); errno != 0 {
		return errno
	}
	return nil
}

func (s *linuxSocket) Wait(timeout time.Duration) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.fd < 0 || s.next < s.count || len(s.rest) > 0 {
		return
	}
	fds := [1]unix.PollFd{{Fd: int32(s.fd), Events: unix.POLLIN}}
	limit := unix.NsecToTimespec(int64(max(timeout, 0)))
	for { // the kernel leaves the rest of the time in limit
		if _, err := unix.Ppoll(fds[:], &limit, nil); !errors.Is(err, unix.EINTR) {
			return
		}
	}
}

func (s *linuxSocket) Close() error {
	s.mu.RLock()
	_ = unix.Shutdown(s.fd, unix.SHUT_RD) // ends a Wait, though it reports that UDP has no connection
	s.mu.RUnlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	fd := s.fd
	s.fd = -1
	if fd < 0 {
		return net.ErrClosed
	}
	return unix.Close(fd)
}

// encodeAddr writes an IPv4 address as such, which a dual-stack socket takes too.
func encodeAddr(raw *unix.RawSockaddrInet6, addr netip.AddrPort) {
	*raw = unix.RawSockaddrInet6{Family: unix.AF_INET6, Port: networkOrder(addr.Port())}
	if addr.Addr().Is4() {
		v4 := (*unix.RawSockaddrInet4)(unsafe.Pointer(raw))
		v4.Family, v4.Addr = unix.AF_INET, addr.Addr().As4()
		return
	}
	raw.Addr = addr.Addr().As16()
	if zone := addr.Addr().Zone(); zone != "" {
		raw.Scope_id = zoneIndex(zone)
	}
}

func decodeAddr(raw *unix.RawSockaddrInet6) netip.AddrPort {
	ip := netip.AddrFrom16(raw.Addr).Unmap()
	if raw.Family == unix.AF_INET {
		ip = netip.AddrFrom4((*unix.RawSockaddrInet4)(unsafe.Pointer(raw)).Addr)
	} else if raw.Scope_id != 0 {
		ip = ip.WithZone(strconv.Itoa(int(raw.Scope_id)))
	}
	return netip.AddrPortFrom(ip, networkOrder(raw.Port))
}

func zoneIndex(zone string) uint32 {
	if n, err := strconv.Atoi(zone); err == nil {
		return uint32(n)
	}
	if ifi, err := net.InterfaceByName(zone); err == nil {
		return uint32(ifi.Index)
	}
	return 0
}

func networkOrder(port uint16) uint16 {
	if binary.NativeEndian.Uint16([]byte{0, 1}) == 1 {
		return port
	}
	return bits.ReverseBytes16(port)
}
