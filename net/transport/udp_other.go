//go:build !linux

package transport

import "net"

func adopt(conn *net.UDPConn) (Socket, error) { return newPortableSocket(conn), nil }
