package transport

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func loopbackConn(t testing.TB) *net.UDPConn {
	conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

func listen(t testing.TB, address string) Socket {
	s, err := ListenUDP(address)
	require.NoError(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

// eachKind runs a test on a pair of each kind of socket.
func eachKind(t *testing.T, test func(t *testing.T, a, b Socket)) {
	var memory Memory
	for name, open := range map[string]func() Socket{
		"memory":   memory.Open,
		"UDP":      func() Socket { return listen(t, "127.0.0.1:0") },
		"portable": func() Socket { return newPortableSocket(loopbackConn(t)) },
	} {
		a, b := open(), open()
		t.Run(name, func(t *testing.T) { test(t, a, b) })
		a.Close()
		b.Close()
	}
}

func await(t testing.TB, s Socket) Datagram {
	t.Helper()
	for start := time.Now(); time.Since(start) < 20*time.Second; s.Wait(time.Second) {
		if d, err := s.Receive(time.Now()); !errors.Is(err, ErrEmpty) {
			require.NoError(t, err)
			return d
		}
	}
	require.FailNow(t, "nothing came")
	return Datagram{}
}

func TestDatagramsArriveWholeWithTheirSender(t *testing.T) {
	eachKind(t, func(t *testing.T, a, b Socket) {
		_, err := b.Receive(time.Now())
		require.ErrorIs(t, err, ErrEmpty)
		for size := 0; size <= MaxDatagram; size += 30 {
			require.NoError(t, a.Send(time.Now(), bytes.Repeat([]byte{byte(size)}, size), b.Addr()))
		}
		for size := 0; size <= MaxDatagram; size += 30 {
			d := await(t, b)
			require.True(t, bytes.Equal(bytes.Repeat([]byte{byte(size)}, size), d.Data), size)
			require.Equal(t, a.Addr(), d.From)
		}
		assert.ErrorContains(t, a.Send(time.Now(), make([]byte, MaxDatagram+1), b.Addr()), "1,200")
	})
}

func TestArrivalTimeIsNotTheTimeOfReading(t *testing.T) {
	eachKind(t, func(t *testing.T, a, b Socket) {
		const wait = 30 * time.Millisecond
		// The kernel takes a moment to begin stamping, and a busy machine can blur any one try.
		assert.Eventually(t, func() bool {
			sent := time.Now()
			assert.NoError(t, a.Send(sent, nil, b.Addr()))
			time.Sleep(wait)
			return await(t, b).At.Sub(sent).Abs() < wait/2
		}, 20*time.Second, time.Millisecond)
	})
}

func TestCloseEndsAWaitAndEverythingAfter(t *testing.T) {
	eachKind(t, func(t *testing.T, a, b Socket) {
		var closing sync.WaitGroup
		closing.Go(func() {
			time.Sleep(10 * time.Millisecond)
			assert.NoError(t, a.Close())
		})
		a.Wait(time.Hour)
		closing.Wait()
		_, err := a.Receive(time.Now())
		assert.ErrorIs(t, err, net.ErrClosed)
		assert.ErrorIs(t, a.Send(time.Now(), nil, b.Addr()), net.ErrClosed)
		assert.ErrorIs(t, a.Close(), net.ErrClosed)
	})
}

func TestOneSocketServesIPv4AndIPv6(t *testing.T) {
	server := listen(t, ":0")
	for _, host := range []string{"127.0.0.1", "::1"} {
		client, err := ListenUDP(net.JoinHostPort(host, "0"))
		if err != nil {
			t.Skip("this machine has no IPv6 loopback:", err)
		}
		defer client.Close()
		require.NoError(t, client.Send(time.Now(), nil, netip.AddrPortFrom(client.Addr().Addr(), server.Addr().Port())))
		require.Equal(t, client.Addr(), await(t, server).From)
		require.NoError(t, server.Send(time.Now(), []byte("hi"), client.Addr()))
		assert.Equal(t, "hi", string(await(t, client).Data))
	}
}

func TestAChosenPortIsAnErrorWhenTaken(t *testing.T) {
	port := listen(t, ":0").Addr().Port()
	_, err := ListenUDP(fmt.Sprint(":", port))
	assert.ErrorIs(t, err, ErrInUse)
	assert.ErrorContains(t, err, fmt.Sprint("UDP port ", port))
}

// flakyConn fails as a socket does on Windows, before each read that works.
type flakyConn struct {
	*net.UDPConn
	reads int
}

func (c *flakyConn) ReadFromUDPAddrPort(b []byte) (int, netip.AddrPort, error) {
	if c.reads++; c.reads%4 != 0 { // WSAECONNRESET, WSAENETRESET, WSAEMSGSIZE
		return 0, netip.AddrPort{}, []syscall.Errno{10054, 10052, 10040}[c.reads%4-1]
	}
	return c.UDPConn.ReadFromUDPAddrPort(b)
}

func TestReadErrorsAndOversizedDatagramsAreSkipped(t *testing.T) {
	sender := loopbackConn(t)
	for _, s := range []Socket{newPortableSocket(&flakyConn{UDPConn: loopbackConn(t)}), listen(t, "127.0.0.1:0")} {
		for _, size := range []int{MaxDatagram + 1, 1500, 9000, 7} {
			_, err := sender.WriteToUDPAddrPort(make([]byte, size), s.Addr())
			require.NoError(t, err)
		}
		assert.Len(t, await(t, s).Data, 7)
		require.NoError(t, s.Close())
	}
}

func TestBatchesArriveAsSeparateDatagrams(t *testing.T) {
	b := listen(t, "127.0.0.1:0")
	a, ok := listen(t, "127.0.0.1:0").(interface {
		SendBatch(time.Time, []byte, netip.AddrPort) error
	})
	if !ok {
		t.Skip("only Linux sends batches")
	}
	for i := range 1000 { // enough for the receiver to change its way of reading
		cars := [][]byte{bytes.Repeat([]byte{1}, MaxDatagram), bytes.Repeat([]byte{2}, MaxDatagram), bytes.Repeat([]byte{3}, 1+i)}
		require.NoError(t, a.SendBatch(time.Now(), bytes.Join(cars, nil), b.Addr()))
		for _, car := range cars {
			require.Equal(t, car, await(t, b).Data)
		}
	}
}

func TestMemoryTakesAThousandSendersAtOnceAndIsBounded(t *testing.T) {
	var memory Memory
	server := memory.Open()
	var senders sync.WaitGroup
	for range 1000 {
		senders.Go(func() { assert.NoError(t, memory.Open().Send(time.Now(), []byte{1}, server.Addr())) })
	}
	hosts := map[netip.Addr]bool{}
	for range 1000 {
		hosts[await(t, server).From.Addr()] = true
	}
	senders.Wait()
	assert.Len(t, hosts, 1000)

	kept := 0
	for range 10_000 {
		require.NoError(t, server.Send(time.Now(), make([]byte, 1024), server.Addr()))
	}
	for _, err := server.Receive(time.Now()); err == nil; _, err = server.Receive(time.Now()) {
		kept++
	}
	assert.Equal(t, 4096, kept)
	_, err := memory.Listen(server.Addr())
	assert.ErrorIs(t, err, ErrInUse)
}

func TestResolve(t *testing.T) {
	for typed, want := range map[string]string{
		" 10.0.0.5 ": "10.0.0.5:6172", "10.0.0.5:7": "10.0.0.5:7", "::1": "[::1]:6172", "[::1]": "[::1]:6172",
		"[fe80::1%eth0]:7": "[fe80::1%eth0]:7", "localhost": "127.0.0.1:6172", "0.0.0.0:7": "127.0.0.1:7",
	} {
		addr, err := Resolve(t.Context(), typed, 6172)
		assert.NoError(t, err)
		assert.Equal(t, want, addr.String())
	}
	for typed, want := range map[string]string{
		"": "not an address", "10.0.0": "not an address", "10.0.0.256": "not an address", "10,0,0,5": "not an address",
		"10.0.0.5:0": "bad port", "10.0.0.5:70000": "bad port", "http://10.0.0.5": "bad port",
	} {
		_, err := Resolve(t.Context(), typed, 6172)
		assert.ErrorContains(t, err, want, typed)
	}
}

// BenchmarkServerTick is why Linux has a socket of its own. In each tick 64 clients
// send a command, and the server reads them all and answers each.
func BenchmarkServerTick(b *testing.B) {
	const clients = 64
	for name, open := range map[string]func(*net.UDPConn) (Socket, error){
		"this system's": adopt,
		"portable":      func(conn *net.UDPConn) (Socket, error) { return newPortableSocket(conn), nil },
	} {
		b.Run(name, func(b *testing.B) {
			server, err := open(loopbackConn(b))
			require.NoError(b, err)
			defer server.Close()
			client, data := loopbackConn(b), make([]byte, 100)
			defer client.Close()
			for b.Loop() {
				for range clients {
					_, err := client.WriteToUDPAddrPort(data, server.Addr())
					require.NoError(b, err)
				}
				for answered := 0; answered < clients; {
					server.Wait(time.Second)
					for d, err := server.Receive(time.Now()); err == nil; d, err = server.Receive(time.Now()) {
						require.NoError(b, server.Send(d.At, data, d.From))
						answered++
					}
				}
				for range clients {
					_, err := client.Read(data)
					require.NoError(b, err)
				}
			}
		})
	}
}
