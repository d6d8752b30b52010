package httplimit

import (
	"net"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

type stubConn struct {
	net.Conn
	ip     byte
	closed bool
}

func (c *stubConn) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(10, 0, 0, c.ip)} }
func (c *stubConn) Close() error         { c.closed = true; return nil }

func TestOneAddressCannotCrowdOutOthers(t *testing.T) {
	for _, state := range []http.ConnState{http.StateIdle, http.StateActive} {
		limiter := connLimiter{limit: 8}
		open := func(ip byte) *stubConn {
			conn := &stubConn{ip: ip}
			limiter.track(conn, http.StateNew)
			if !conn.closed {
				limiter.track(conn, state)
			}
			return conn
		}
		early := open(1)
		for range 500 {
			open(2)
		}
		late := open(3)
		for range 500 {
			open(2)
		}
		assert.False(t, early.closed || late.closed, state)
		assert.Len(t, limiter.conns, 8, state)
	}
}

func TestIdleConnectionsAreEvictedBeforeBusyOnes(t *testing.T) {
	limiter := connLimiter{limit: 2}
	busy, idle, gone, fresh := new(stubConn), new(stubConn), new(stubConn), new(stubConn)
	limiter.track(gone, http.StateNew)
	limiter.track(gone, http.StateHijacked)
	limiter.track(busy, http.StateNew)
	limiter.track(busy, http.StateActive)
	limiter.track(idle, http.StateNew)
	limiter.track(fresh, http.StateNew)
	assert.Equal(t, []bool{false, false, true, false}, []bool{gone.closed, busy.closed, idle.closed, fresh.closed})
}
