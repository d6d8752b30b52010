package sockopt

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// Windows denies access to a port that is held exclusively or reserved for Hyper-V.
func taken(errno syscall.Errno) bool {
	return errno == windows.WSAEADDRINUSE || errno == windows.WSAEACCES
}

func share(fd uintptr) error {
	return windows.SetsockoptInt(windows.Handle(fd), windows.SOL_SOCKET, windows.SO_REUSEADDR, 1)
}
