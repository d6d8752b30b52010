package migrate_test

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/internal/migrate"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

const timeout = 5 * time.Second

func TestHandOverResumesWithinTwoSeconds(t *testing.T) {
	w := newWorld(t)
	w.link = netsim.Link{Lag: 20 * time.Millisecond, Loss: 0.025}
	m := w.start(3)
	require.NoError(t, m[0].host.HandOver(w.now))
	w.step()
	assert.Equal(t, session.Moved, m[0].all(session.Left)[0].Reason.Code)
	require.NoError(t, m[0].node.Close(w.now))
	m[0].dead = true

	assert.Same(t, m[1], w.settle(2*time.Second))
	assert.NotZero(t, m[1].all(migrate.Promoted)[0].Key, "the host has given its heir the key")
	assert.Equal(t, "P1", m[2].all(migrate.Lost)[0].Name)
	assert.Equal(t, "P1", m[2].all(migrate.Moving)[0].Name)
}

func TestCrashResumesWithinTheTimeoutAndThreeSeconds(t *testing.T) {
	for dead := 1; dead <= 3; dead++ {
		w := newWorld(t)
		m := w.start(4)
		keys := m[0].host.Backups()
		for _, m := range m[:dead] {
			m.dead = true
		}
		assert.Same(t, m[dead], w.settle(timeout+3*time.Second), "the first living heir takes over")
		if dead <= len(keys) {
			assert.Equal(t, keys[dead-1].Key, m[dead].all(migrate.Promoted)[0].Key, "the other guest has brought the key")
		}
	}
}

func TestBotsAndPoorLinksDoNotComeFirst(t *testing.T) {
	w := newWorld(t)
	first := w.start(0)[0]
	w.join(first.Addr(), func(c *migrate.Config) { c.NeverHost = true })
	w.join(first.Addr(), func(c *migrate.Config) {
		c.Wrap = func(s transport.Socket) transport.Socket {
			return netsim.Wrap(s, netsim.Link{Lag: 300 * time.Millisecond}, 1)
		}
	})
	good := w.join(first.Addr(), nil)
	w.run(2 * time.Second)
	name, _ := first.host.Heir()
	assert.Equal(t, good.name, name)
	first.dead = true
	assert.Same(t, good, w.settle(timeout+4*time.Second))
}

func TestCutOffHeirPullsNobodyAwayAndReturns(t *testing.T) {
	for name, cut := range map[string]func(w *world, m []*machine){
		"from everybody": func(_ *world, m []*machine) { m[1].side = 1 },
		"from the host alone": func(w *world, m []*machine) {
			w.blocked = func(from, to *machine) bool { return from == m[0] && to == m[1] }
		},
	} {
		w := newWorld(t)
		m := w.start(2)
		cut(w, m)
		w.run(time.Minute)
		assert.Empty(t, m[1].all(migrate.Promoted), name)
		assert.Equal(t, w.blocked == nil, m[1].node.Alone(w.now), "%s: it is alone only if it hears of no host", name)
		m[1].side, w.blocked = 0, nil
		assert.Same(t, m[0], w.settle(3*time.Second), name)
		assert.Empty(t, m[2].all(migrate.Lost), name)
	}
}

func TestCutOffHostReturnsAsAPlayer(t *testing.T) {
	w := newWorld(t)
	m := w.start(2)
	m[0].side = 1
	w.run(time.Minute)
	m[0].side = 0
	assert.Same(t, m[1], w.settle(3*time.Second))
	assert.Len(t, m[2].all(migrate.Lost), 1)
}

func TestPasswordBansLimitAndIdentitiesSurvive(t *testing.T) {
	w := newWorld(t)
	w.base.Key, w.base.MaxPeers = session.Key{1}, 4
	first := w.start(0)[0]
	w.base.MaxPeers = 0
	heir, player := w.join(first.Addr(), nil), w.join(first.Addr(), nil)
	cheat := w.join(first.Addr(), nil)
	first.host.Ban(cheat.events[0].Peer, "")
	w.run(time.Second)
	assert.Equal(t, session.Banned, cheat.all(session.Left)[0].Reason.Code)
	first.dead, cheat.dead = true, true
	require.Same(t, heir, w.settle(timeout+3*time.Second))

	peer := player.all(session.Joined)[1].Peer
	assert.Equal(t, player.cfg.Session.Identity.Public(), heir.host.Identity(peer))
	assert.False(t, heir.host.Local(peer))
	assert.True(t, heir.host.Local(heir.all(session.Joined)[1].Peer))
	refusal := func(change func(*migrate.Config)) session.Code {
		return w.join(heir.Addr(), change).events[0].Reason.Code
	}
	assert.Equal(t, session.WrongPassword, refusal(func(c *migrate.Config) { c.Session.Key = session.Key{} }))
	assert.Equal(t, session.Banned, refusal(func(c *migrate.Config) { c.Session.Identity = cheat.cfg.Session.Identity }))
	assert.Equal(t, []session.Code{0, 0, session.Full}, []session.Code{refusal(nil), refusal(nil), refusal(nil)})
}

func TestWindowsThatShareAnIdentityElectOneHost(t *testing.T) {
	w := newWorld(t)
	first := w.start(0)[0]
	for range 3 {
		w.join(first.Addr(), func(c *migrate.Config) { c.Session.Identity = first.cfg.Session.Identity })
	}
	w.run(time.Second)
	first.dead = true
	assert.Same(t, w.machines[1], w.settle(timeout+3*time.Second))
}

func TestEndingTheMatchOrTurningMigrationOffMovesNobody(t *testing.T) {
	for _, on := range []bool{true, false} {
		w := newWorld(t)
		m := w.start(2)
		m[0].host.SetMigration(on)
		if on {
			require.NoError(t, m[0].host.Close(w.now))
		} else {
			require.NoError(t, m[0].host.HandOver(w.now))
		}
		w.run(10 * time.Second)
		for _, m := range m {
			require.Len(t, m.events, 2)
			assert.Equal(t, session.Stopped, m.all(session.Left)[0].Reason.Code)
		}
	}
}

func TestWithMigrationOffACrashIsOnlyRetried(t *testing.T) {
	w := newWorld(t)
	m := w.start(1)
	m[0].host.SetMigration(false)
	w.run(time.Second)
	m[0].dead = true
	w.run(5 * time.Minute)
	assert.Empty(t, slices.Concat(m[1].all(migrate.Promoted), m[1].all(session.Left)))
	w.run(10 * time.Second)
	assert.Equal(t, session.TimedOut, m[1].all(session.Left)[0].Reason.Code)
}

func TestDedicatedServersClientsWaitForItToReturn(t *testing.T) {
	w := newWorld(t)
	sock := w.memory.Open()
	srv, err := session.Listen(w.base, sock)
	require.NoError(t, err)
	m, mine := w.machine()
	m.node, err = migrate.Join(m.cfg, mine, sock.Addr())
	require.NoError(t, err)
	joined := func() bool {
		for range srv.Poll(w.now) {
		}
		srv.Flush(w.now)
		return m.joined
	}
	w.until(time.Second, joined)
	require.NoError(t, srv.Close(w.now))
	w.run(time.Minute)
	assert.Equal(t, session.Stopped, m.all(migrate.Lost)[0].Reason.Code)
	assert.Len(t, m.events, 2)

	sock, err = w.memory.Listen(sock.Addr())
	require.NoError(t, err)
	srv, err = session.Listen(w.base, sock)
	require.NoError(t, err)
	w.until(2*time.Second, joined)
}

// The race detector is the point here: the sockets are real, and each Host has a goroutine of its own.
func TestHandOverAcrossGoroutinesAndUDP(t *testing.T) {
	cfg := migrate.Config{Session: session.Config{Name: "Toy", Types: &types}}
	var socks [3]transport.Socket
	for i := range socks {
		var err error
		socks[i], err = transport.ListenUDP("127.0.0.1:0")
		require.NoError(t, err)
	}
	var running sync.WaitGroup
	defer running.Wait()
	deadline, handOver, finish := time.Now().Add(30*time.Second), make(chan struct{}), make(chan struct{})
	defer close(finish)
	serve := func(h *migrate.Host, stop <-chan struct{}) {
		for {
			for range h.Poll(time.Now()) {
			}
			h.Flush(time.Now())
			select {
			case <-stop:
				assert.NoError(t, h.HandOver(time.Now()))
				return
			case <-finish:
				assert.NoError(t, h.Close(time.Now()))
				return
			case <-time.After(time.Millisecond):
			}
		}
	}
	host, own, err := migrate.Open(cfg, socks[0])
	require.NoError(t, err)
	running.Go(func() { serve(host, handOver) })
	nodes := []*migrate.Node{own}
	for _, sock := range socks[1:] {
		node, err := migrate.Join(cfg, sock, socks[0].Addr())
		require.NoError(t, err)
		nodes = append(nodes, node)
	}
	joins := 0
	playUntil := func(done func() bool) {
		for ; !done(); time.Sleep(time.Millisecond) {
			require.True(t, time.Now().Before(deadline))
			for _, node := range nodes {
				for ev := range node.Poll(time.Now()) {
					switch ev.Kind {
					case session.Joined:
						joins++
					case migrate.Promoted:
						running.Go(func() { serve(ev.Host, nil) })
					}
				}
				node.Flush(time.Now())
			}
		}
	}
	playUntil(func() bool { return joins == 3 && nodes[1].Stats().PacketsIn > 5 && nodes[2].Stats().PacketsIn > 5 })
	close(handOver)
	playUntil(func() bool { return joins >= 5 })
	for _, node := range nodes {
		assert.NoError(t, node.Close(time.Now()))
	}
}

func TestAMissingRegisterIsNamed(t *testing.T) {
	var memory transport.Memory
	_, _, err := migrate.Open(migrate.Config{Session: session.Config{Name: "Toy", Types: new(session.Types)}}, memory.Open())
	assert.ErrorContains(t, err, "call migrate.Register")
}

func TestAHostWhoSleptGivesWayToTheMatchThatWentOn(t *testing.T) {
	for guests := 1; guests <= 2; guests++ {
		w := newWorld(t)
		m := w.start(guests)
		m[0].dead = true
		w.run(30 * time.Second)
		m[0].dead = false
		assert.Same(t, m[1], w.settle(4*time.Second))
	}
}

func TestAStallOfUnderTwoSecondsMovesNothing(t *testing.T) {
	for guests := 1; guests <= 3; guests++ {
		for stalled := range 2 {
			w := newWorld(t)
			w.link.Lag = 20 * time.Millisecond
			m := w.start(guests)
			m[stalled].side = 1
			w.run(2 * time.Second)
			m[stalled].side = 0
			w.run(5 * time.Second)
			for _, m := range m {
				assert.Len(t, m.events, 1, "%s", w)
			}
		}
	}
}

func TestOnlyWhoIsReadyTakesOver(t *testing.T) {
	w := newWorld(t)
	m := w.start(2)
	// The host never hears of it, so its list of heirs is out of date.
	m[1].node.SetReadiness(migrate.Unable)
	m[0].dead = true
	assert.Same(t, m[2], w.settle(4*time.Second))
	w.run(time.Second)
	_, hasHeir := m[2].host.Heir()
	assert.False(t, hasHeir)
}

func TestACrashOnABadLinkMakesOneHost(t *testing.T) {
	for seed := range uint64(300) {
		w := newWorld(t)
		w.seed, w.link = seed<<8, netsim.Link{Lag: 150 * time.Millisecond, Loss: 0.1}
		m := w.start(2)
		w.run(time.Second)
		m[0].dead = true
		w.settle(15 * time.Second)
		require.Equal(t, 1, len(m[1].all(migrate.Promoted))+len(m[2].all(migrate.Promoted)), "seed %d\n%s", seed, w)
	}
}
