package discover

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/transport"
)

var match = Status{Name: "Attic", Map: "citadel", Mode: "dm", MaxPlayers: 8,
	Players: []Player{{Name: "<Zoë>", Team: "red", Score: 3, PingMillis: 12.5, InRate: 2000, OutRate: 6000}}}

func serveStatus(t *testing.T, status Status) netip.AddrPort {
	s, err := ServeStatus("127.0.0.1:0", func() Status { return status })
	require.NoError(t, err)
	t.Cleanup(func() { s.Close() })
	return netip.AddrPortFrom(netip.MustParseAddr("127.0.0.1"), s.Port())
}

func request(t *testing.T, addr netip.AddrPort, line string) string {
	conn, err := net.Dial("tcp", addr.String())
	require.NoError(t, err)
	defer conn.Close()
	fmt.Fprintf(conn, "%s HTTP/1.0\r\n\r\n", line)
	answer, _ := io.ReadAll(conn)
	return string(answer)
}

func TestStatusIsServedReadOnly(t *testing.T) {
	addr := serveStatus(t, match)
	got, err := FetchStatus(t.Context(), addr)
	require.NoError(t, err)
	assert.Equal(t, match, got)
	assert.Contains(t, request(t, addr, "POST /status"), " 405 ")
	assert.Contains(t, request(t, addr, "GET /other"), " 404 ")

	_, err = ServeStatus(addr.String(), nil)
	assert.ErrorIs(t, err, transport.ErrInUse)
	assert.ErrorContains(t, err, fmt.Sprint("TCP port ", addr.Port()))
}

func TestLockedServerPublishesNoNames(t *testing.T) {
	locked := match
	locked.Locked = true
	answer := request(t, serveStatus(t, locked), "GET /status")
	assert.Contains(t, answer, `"score":3`)
	assert.NotContains(t, answer, "Zo")
	assert.Equal(t, "<Zoë>", locked.Players[0].Name, "the caller's own copy is untouched")
}

func TestIdleConnectionsAreLimitedAndTimeOut(t *testing.T) {
	t.Parallel()
	addr := serveStatus(t, match)
	var idle []net.Conn
	for range 500 {
		conn, err := net.Dial("tcp", addr.String())
		require.NoError(t, err)
		defer conn.Close()
		idle = append(idle, conn)
	}
	got, err := FetchStatus(t.Context(), addr)
	require.NoError(t, err, "the idle connections take no place from a request")
	assert.Equal(t, match, got)
	closedWithin := func(conn net.Conn, patience time.Duration) bool {
		require.NoError(t, conn.SetReadDeadline(time.Now().Add(patience)))
		_, err := io.ReadAll(conn)
		return !errors.Is(err, os.ErrDeadlineExceeded)
	}
	assert.True(t, closedWithin(idle[0], statusTimeout/2), "the oldest was closed to make room")
	assert.True(t, closedWithin(idle[len(idle)-1], time.Minute), "the newest times out")
}

func TestFetchRefusesRedirectsAndHugeAnswers(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"HTTP status 302": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/other", http.StatusFound) },
		"over 1 MiB": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"name":"%s"}`, strings.Repeat("x", 2<<20))
		},
	} {
		fake := httptest.NewServer(handler)
		_, err := FetchStatus(t.Context(), netip.MustParseAddrPort(fake.Listener.Addr().String()))
		assert.ErrorContains(t, err, want)
		fake.Close()
	}
}

func FuzzStatus(f *testing.F) {
	f.Add(`{"name":"a\u001b","players":[{"name":"b","score":1}]}`)
	f.Fuzz(func(t *testing.T, document string) {
		s, _ := readStatus(strings.NewReader(document))
		require.NotContains(t, fmt.Sprint(s), "\x1b")
	})
}
