// Package sockopt hides how operating systems differ over ports.
package sockopt

import (
	"errors"
	"syscall"
)

// InUse reports whether err says that somebody else holds a port.
func InUse(err error) bool {
	var errno syscall.Errno
	return errors.As(err, &errno) && taken(errno)
}

// Share is a [net.ListenConfig] control that lets several programs listen to
// one UDP port. Each of them gets every broadcast.
func Share(_, _ string, conn syscall.RawConn) error {
	var failure error
	err := conn.Control(func(fd uintptr) { failure = share(fd) })
	return errors.Join(err, failure)
}
