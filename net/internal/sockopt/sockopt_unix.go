//go:build unix

package sockopt

import (
	"errors"
	"syscall"

	"golang.org/x/sys/unix"
)

func taken(errno syscall.Errno) bool { return errno == unix.EADDRINUSE }

// Linux shares between users by SO_REUSEADDR; macOS and the BSDs need SO_REUSEPORT.
func share(fd uintptr) error {
	return errors.Join(
		unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_REUSEADDR, 1),
		unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_REUSEPORT, 1))
}
