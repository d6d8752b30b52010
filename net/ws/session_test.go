package ws_test

import (
	"io"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/internal/migrate"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/wire"
	"github.com/lanfall-game/lanfall/net/ws"
)

type blob struct{ data []byte }

func (b *blob) Wire(c *wire.Codec) { c.Rest(&b.data) }

func config() session.Config {
	types := new(session.Types)
	session.Register[blob](types)
	migrate.Register(types)
	return session.Config{Name: "Test", Types: types, Timeout: patience}
}

// until calls step every few milliseconds until it reports true.
func until(t *testing.T, what string, step func() bool) {
	t.Helper()
	for end := time.Now().Add(patience); !step(); time.Sleep(4 * time.Millisecond) {
		require.True(t, time.Now().Before(end), "gave up waiting until %s", what)
	}
}

// A pair is a server and one client.
type pair struct {
	server *session.Server
	client *session.Client
	peer   session.Peer
	joined bool
	left   session.Reason
	// sizes are those of the messages that the client has had.
	sizes []int
}

func newPair(t *testing.T, serverSocket, clientSocket transport.Socket) *pair {
	server, err := session.Listen(config(), serverSocket)
	require.NoError(t, err)
	p := &pair{server: server}
	p.dial(t, clientSocket, serverSocket.Addr())
	return p
}

func (p *pair) dial(t *testing.T, sock transport.Socket, addr netip.AddrPort) {
	client, err := session.Dial(config(), sock, addr)
	require.NoError(t, err)
	p.client, p.joined, p.left = client, false, session.Reason{}
	until(t, "the server answers", func() bool { p.step(); return p.joined || p.left.Code != 0 })
}

func (p *pair) step() {
	for ev := range p.server.Poll(time.Now()) {
		if ev.Kind == session.Joined {
			p.peer = ev.Peer
		}
	}
	p.server.Flush(time.Now())
	for ev := range p.client.Poll(time.Now()) {
		switch ev.Kind {
		case session.Joined:
			p.joined = true
		case session.Left:
			p.left = ev.Reason
		case session.Message:
			p.sizes = append(p.sizes, len(ev.Message.(*blob).data))
		}
	}
	p.client.Flush(time.Now())
}

// A relay passes TCP connections on. It can hold up what the server sends, and cut them.
type relay struct {
	stalled atomic.Bool
	down    atomic.Int64 // bytes from the server
	mu      sync.Mutex
	conns   []net.Conn
}

// newRelay has client reach server through a relay.
func newRelay(t *testing.T, client, server *ws.Socket) *relay {
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	r := new(relay)
	t.Cleanup(func() { _ = ln.Close(); r.cut() })
	client.SetURL(server.Addr(), "ws://"+ln.Addr().String()+ws.Path)
	go func() {
		for {
			near, err := ln.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", server.Addr().String())
			if err != nil {
				near.Close()
				continue
			}
			r.mu.Lock()
			r.conns = append(r.conns, near, far)
			r.mu.Unlock()
			go func() { _, _ = io.Copy(far, near) }()
			go func() { _, _ = io.Copy(near, stalling{far, r}) }()
		}
	}()
	return r
}

func (r *relay) cut() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range r.conns {
		c.Close()
	}
	r.stalled.Store(false)
}

type stalling struct {
	io.Reader
	relay *relay
}

func (s stalling) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	for s.relay.stalled.Load() {
		time.Sleep(time.Millisecond)
	}
	s.relay.down.Add(int64(n))
	return n, err
}

func TestAStalledStreamGetsNoStaleSnapshotsAndNothingTwice(t *testing.T) {
	const snapshot, reliable, marker = 10, 2000, 1
	server, _ := listening(t)
	client := browser(t)
	relay := newRelay(t, client, server)
	p := newPair(t, server, client)

	relay.stalled.Store(true)
	before := relay.down.Load()
	require.NoError(t, p.server.Send(p.peer, session.Reliable, &blob{make([]byte, reliable)}))
	until(t, "the client is behind", func() bool {
		p.step()
		_, behind := server.Stream(p.server.Addr(p.peer))
		return behind
	})
	for range 50 {
		require.NoError(t, p.server.Send(p.peer, session.Unreliable, &blob{make([]byte, snapshot)}))
		p.step()
		time.Sleep(4 * time.Millisecond)
	}
	relay.stalled.Store(false)
	until(t, "snapshots flow again", func() bool {
		require.NoError(t, p.server.Send(p.peer, session.Unreliable, &blob{make([]byte, marker)}))
		p.step()
		return len(p.sizes) > 1
	})
	assert.Equal(t, []int{reliable, marker}, p.sizes[:2])
	assert.Less(t, relay.down.Load()-before, int64(2*reliable), "the reliable message was sent once")
	assert.Zero(t, p.client.Stats().PacketsLost, "a dropped snapshot is not a lost packet")
}

func TestASessionOutlivesItsStream(t *testing.T) {
	server, _ := listening(t)
	client := browser(t)
	relay := newRelay(t, client, server)
	p := newPair(t, server, client)

	relay.stalled.Store(true)
	require.NoError(t, p.server.Send(p.peer, session.Bulk, &blob{make([]byte, 300_000)}))
	p.step()
	relay.cut()
	until(t, "the message has come", func() bool { p.step(); return len(p.sizes) > 0 })
	assert.Equal(t, []int{300_000}, p.sizes)
	assert.Zero(t, p.left)
}

func TestSimulatedLossOnAStreamIsMadeGood(t *testing.T) {
	server, _ := listening(t)
	p := newPair(t, server, netsim.Wrap(browser(t), netsim.Link{Loss: 0.1}, 1))
	require.NoError(t, p.server.Send(p.peer, session.Bulk, &blob{make([]byte, 100_000)}))
	until(t, "the message has come", func() bool { p.step(); return len(p.sizes) > 0 })
	assert.Equal(t, []int{100_000}, p.sizes)
}

func TestANativeClientFallsBackToTCPOnlyWhileUDPFails(t *testing.T) {
	t.Parallel()
	for _, blocked := range []string{"nothing", "client", "server"} {
		server, serverWall := listening(t)
		client, clientWall := listening(t)
		serverWall.blocked.Store(blocked == "server")
		clientWall.blocked.Store(blocked == "client")
		p := newPair(t, server, client)
		require.True(t, p.joined, p.left)
		until(t, "the session is on the right transport", func() bool {
			p.step()
			return (p.server.Addr(p.peer) == client.Addr()) == (blocked == "nothing")
		})
	}
}

func TestABanHoldsForABrowser(t *testing.T) {
	server, _ := listening(t)
	p := newPair(t, server, browser(t))
	p.server.Ban(p.peer, "")
	until(t, "the client is told", func() bool { p.step(); return p.left.Code == session.Banned })

	p.dial(t, browser(t), server.Addr()) // with a new identity, from a new port
	assert.Equal(t, session.Banned, p.left.Code)
}

func TestPlayersOverTCPFollowToTheNewHostAndAreNoHeirs(t *testing.T) {
	t.Parallel()
	first, _ := listening(t)
	host, own, err := migrate.Open(migrate.Config{Session: config(), Name: "host"}, first)
	require.NoError(t, err)
	nodes, joins := []*migrate.Node{own}, map[*migrate.Node]int{}
	step := func() {
		for range host.Poll(time.Now()) {
		}
		host.Flush(time.Now())
		for _, n := range nodes {
			for ev := range n.Poll(time.Now()) {
				switch ev.Kind {
				case session.Joined:
					joins[n]++
				case migrate.Promoted:
					host = ev.Host
				}
			}
			n.Flush(time.Now())
		}
	}
	join := func(cfg migrate.Config, sock transport.Socket) *migrate.Node {
		cfg.Session = config()
		n, err := migrate.Join(cfg, sock, first.Addr())
		require.NoError(t, err)
		nodes = append(nodes, n)
		until(t, cfg.Name+" has joined", func() bool { step(); return joins[n] == 1 })
		return n
	}
	walledSocket, wall := listening(t)
	wall.blocked.Store(true)
	walled := join(migrate.Config{Name: "walled"}, walledSocket)
	page := join(migrate.Config{Name: "page", NeverHost: true}, browser(t))
	heirSocket, _ := listening(t)
	join(migrate.Config{Name: "heir"}, heirSocket)
	until(t, "the last to join is the heir", func() bool { step(); name, _ := host.Heir(); return name == "heir" })

	require.NoError(t, host.HandOver(time.Now()))
	require.NoError(t, own.Close(time.Now()))
	until(t, "both have followed", func() bool { step(); return joins[walled] == 2 && joins[page] == 2 })
}
