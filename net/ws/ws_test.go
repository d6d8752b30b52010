package ws_test

import (
	"context"
	"net/http"
	"net/netip"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/ws"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience bounds every wait. It is long because the machine may be busy.
const patience = 20 * time.Second

// A firewall is a UDP socket that can lose all that it sends.
type firewall struct {
	transport.Socket
	blocked atomic.Bool
}

func (f *firewall) Send(now time.Time, data []byte, to netip.AddrPort) error {
	if f.blocked.Load() {
		return nil
	}
	return f.Socket.Send(now, data, to)
}

// listening returns a Socket on loopback that takes WebSockets.
func listening(t *testing.T) (*ws.Socket, *firewall) {
	for {
		udp, err := transport.ListenUDP("127.0.0.1:0")
		require.NoError(t, err)
		wall := &firewall{Socket: udp}
		sock := ws.New(wall)
		t.Cleanup(func() { _ = sock.Close() })
		err = sock.Listen()
		if err == nil {
			return sock, wall
		}
		require.ErrorIs(t, err, transport.ErrInUse) // another test has the TCP port of that number
	}
}

// browser returns a Socket with no UDP.
func browser(t *testing.T) *ws.Socket {
	sock := ws.New(nil)
	t.Cleanup(func() { _ = sock.Close() })
	return sock
}

func receive(t *testing.T, sock transport.Socket) transport.Datagram {
	t.Helper()
	for end := time.Now().Add(patience); time.Now().Before(end); sock.Wait(10 * time.Millisecond) {
		if d, err := sock.Receive(time.Now()); err == nil {
			return d
		}
	}
	require.FailNow(t, "no datagram came")
	return transport.Datagram{}
}

// dial opens a bare WebSocket, and returns it or else the HTTP status of the refusal.
func dial(t *testing.T, server *ws.Socket, query, origin string) (*websocket.Conn, int) {
	header := http.Header{}
	if origin != "" {
		header.Set("Origin", origin)
	}
	conn, resp, err := websocket.Dial(t.Context(), "ws://"+server.Addr().String()+ws.Path+query, &websocket.DialOptions{HTTPHeader: header})
	require.NotNil(t, resp, err)
	if conn != nil {
		t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return conn, resp.StatusCode
}

func TestOneSocketServesUDPAndWebSockets(t *testing.T) {
	server, _ := listening(t)
	native, _ := listening(t)
	for name, client := range map[string]*ws.Socket{"UDP": native, "WebSocket": browser(t)} {
		require.NoError(t, client.Send(time.Now(), []byte(name), server.Addr()))
		d := receive(t, server)
		assert.Equal(t, name, string(d.Data))
		assert.Equal(t, "127.0.0.1", d.From.Addr().String())
		open, _ := server.Stream(d.From)
		assert.Equal(t, name == "WebSocket", open)

		largest := make([]byte, transport.MaxDatagram)
		require.NoError(t, server.Send(time.Now(), largest, d.From))
		d = receive(t, client)
		assert.Equal(t, largest, d.Data)
		assert.Equal(t, server.Addr(), d.From)
		assert.Error(t, client.Send(time.Now(), append(largest, 0), server.Addr()))
	}
}

func TestCloseSendsWhatIsQueued(t *testing.T) {
	server, _ := listening(t)
	client := browser(t)
	require.NoError(t, client.Send(time.Now(), []byte("hello"), server.Addr()))
	to := receive(t, server).From
	for i := range 200 {
		require.NoError(t, server.Send(time.Now(), []byte{byte(i)}, to))
	}
	require.NoError(t, server.Close())
	for i := range 200 {
		require.Equal(t, []byte{byte(i)}, receive(t, client).Data)
	}
}

func TestAReaderThatStallsIsSentABoundedAmount(t *testing.T) {
	t.Parallel()
	server, _ := listening(t)
	conn, _ := dial(t, server, "", "")
	require.NoError(t, conn.Write(t.Context(), websocket.MessageBinary, []byte{0, 0, 'x'}))
	to := receive(t, server).From
	for range 100_000 { // 120 MB, and Send must not wait for any of it
		require.NoError(t, server.Send(time.Now(), make([]byte, transport.MaxDatagram), to))
	}
	require.Eventually(t, func() bool { _, behind := server.Stream(to); return behind }, patience, 10*time.Millisecond)

	go server.Close()
	messages := 0
	for ; ; messages++ {
		if _, _, err := conn.Read(t.Context()); err != nil {
			break
		}
	}
	assert.Positive(t, messages)
	assert.LessOrEqual(t, messages, 1280)
}

func TestPagesOfAnotherOriginAreRefusedWithoutThePass(t *testing.T) {
	server, _ := listening(t)
	status := func(query, origin string) int {
		_, status := dial(t, server, query, origin)
		return status
	}
	assert.Equal(t, http.StatusSwitchingProtocols, status("", "http://"+server.Addr().String()))
	assert.Equal(t, http.StatusForbidden, status("", "http://other.example"))
	assert.Equal(t, http.StatusForbidden, status("", "http://127.0.0.1:1"))
	assert.Equal(t, http.StatusForbidden, status("", "null"))
	assert.Equal(t, http.StatusForbidden, status("?pass=", "http://other.example"))
	server.SetPass("shared")
	assert.Equal(t, http.StatusForbidden, status("?pass=guessed", "http://other.example"))
	assert.Equal(t, http.StatusSwitchingProtocols, status("?pass=shared", "http://other.example"))
}

func TestOneAddressHasAtMost64WebSockets(t *testing.T) {
	server, _ := listening(t)
	var last *websocket.Conn
	for range 64 {
		last, _ = dial(t, server, "", "")
		require.NotNil(t, last)
	}
	_, status := dial(t, server, "", "")
	assert.Equal(t, http.StatusServiceUnavailable, status)

	require.NoError(t, last.CloseNow())
	assert.Eventually(t, func() bool { conn, _ := dial(t, server, "", ""); return conn != nil }, patience, 10*time.Millisecond)
}

func TestABadMessageEndsItsConnection(t *testing.T) {
	server, _ := listening(t)
	for name, bad := range map[string]struct {
		kind websocket.MessageType
		data []byte
	}{
		"text":                       {websocket.MessageText, []byte("\x00\x00text")},
		"too short":                  {websocket.MessageBinary, []byte{0}},
		"too long":                   {websocket.MessageBinary, make([]byte, 2+transport.MaxDatagram+1)},
		"confirms what was not sent": {websocket.MessageBinary, []byte{0, 1, 'x'}},
	} {
		conn, _ := dial(t, server, "", "")
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		require.NoError(t, conn.Write(ctx, bad.kind, bad.data))
		_, _, err := conn.Read(ctx)
		assert.Error(t, err, name)
		assert.NoError(t, ctx.Err(), name)
		cancel()
	}
	_, err := server.Receive(time.Now())
	assert.ErrorIs(t, err, transport.ErrEmpty)
}
