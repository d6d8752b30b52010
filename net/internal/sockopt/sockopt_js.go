package sockopt

import (
	"errors"
	"syscall"
)

func taken(errno syscall.Errno) bool { return errno == syscall.EADDRINUSE }

func share(uintptr) error { return errors.ErrUnsupported }
