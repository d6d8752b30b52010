// Package sockopt hides how operating systems differ over ports.
package sockopt

import (
	"errors"
	"fmt"
	"net"
	"strconv"
	"syscall"
)

// ErrInUse reports a port that something else holds.
var ErrInUse = errors.New("already in use")

const portsTried = 64

// Explain turns a failure to listen at address into ErrInUse, if that is what it means.
func Explain(err error, network, address string) error {
	if errno, ok := errors.AsType[syscall.Errno](err); !ok || !taken(errno) {
		return err
	}
	_, port, _ := net.SplitHostPort(address)
	return fmt.Errorf("%s port %s is %w: close the program that holds it, or choose another port", network, port, ErrInUse)
}

// FirstFree calls listen with one port after another, for as long as they are in use.
func FirstFree[T any](network string, first uint16, listen func(address string) (T, error)) (none T, err error) {
	last := min(int(first)+portsTried-1, 65535)
	for port := int(first); port <= last; port++ {
		if l, err := listen(":" + strconv.Itoa(port)); !errors.Is(err, ErrInUse) {
			return l, err
		}
	}
	return none, fmt.Errorf("%s ports %d to %d are %w: choose another port", network, first, last, ErrInUse)
}

// Share is a [net.ListenConfig] control that lets several programs listen to
// one UDP port. Each of them gets every broadcast.
func Share(_, _ string, conn syscall.RawConn) error {
	var failure error
	err := conn.Control(func(fd uintptr) { failure = share(fd) })
	return errors.Join(err, failure)
}
