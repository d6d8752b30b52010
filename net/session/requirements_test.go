package session_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

var perfect netsim.Link

func TestClientsConnectAndAreToldApart(t *testing.T) {
	overBoth(t, config(), func(t *testing.T, r *rig) {
		a, b := r.join(perfect), r.join(perfect)
		assert.Equal(t, []session.Peer{a.peer(), b.peer()}, slices.Collect(r.srv.Peers()))
		assert.NotEqual(t, a.peer(), b.peer())
		assert.Equal(t, b.tap.Addr(), r.srv.Addr(b.peer()))
		assert.NotEqual(t, r.srv.Identity(a.peer()), r.srv.Identity(b.peer()))
	})
}

func TestKeepAlivesHoldAnIdleConnection(t *testing.T) {
	overBoth(t, config(), func(t *testing.T, r *rig) {
		p := r.join(perfect)
		r.run(7 * time.Second)
		assert.False(t, p.has(session.Left) || r.has(session.Left))
		r.converse(p)
	})
}

func TestAnotherGameGetsNoAnswer(t *testing.T) {
	overBoth(t, config(), func(t *testing.T, r *rig) {
		sent := r.tap.record()
		other := config()
		other.Name, other.Timeout = "Another game", time.Second
		_, reason := r.try(other, perfect)
		assert.Equal(t, session.NoAnswer, reason.Code)
		assert.Contains(t, reason.Text, r.tap.Addr().String())
		assert.Empty(t, *sent)
	})
}

func TestAnotherVersionIsRefusedWithBothNumbers(t *testing.T) {
	overBoth(t, config(), func(t *testing.T, r *rig) {
		newer := config()
		newer.Version = 7
		_, reason := r.try(newer, perfect)
		assert.Equal(t, session.WrongVersion, reason.Code)
		assert.Contains(t, reason.Text, "server runs version 1 and this game is version 7")
	})
}

func TestFullServerSaysSoUntilATimeoutFreesTheSlot(t *testing.T) {
	cfg := config()
	cfg.MaxPeers = 1
	overBoth(t, cfg, func(t *testing.T, r *rig) {
		first := r.join(perfect)
		_, reason := r.try(config(), perfect)
		assert.Equal(t, session.Reason{Code: session.Full, Text: "the server is full"}, reason)

		first.frozen = true
		took := r.until(6*time.Second, func() bool { return r.has(session.Left) })
		assert.InDelta(t, 5, took.Seconds(), 0.2)
		r.join(perfect)
	})
}

func TestTypedMessagesTravelBothWaysOnEveryChannel(t *testing.T) {
	overBoth(t, config(), func(t *testing.T, r *rig) {
		p := r.join(perfect)
		for _, ch := range []session.Channel{session.Unreliable, session.Reliable, session.Bulk} {
			require.NoError(t, p.Send(ch, &Chat{"up"}))
			require.NoError(t, r.srv.Broadcast(ch, &Chat{"down"}))
		}
		r.until(time.Second, func() bool { return len(r.chats()) == 3 && len(p.chats()) == 3 })
		assert.Equal(t, []string{"up", "up", "up"}, r.chats())
		assert.Equal(t, []string{"down", "down", "down"}, p.chats())
		assert.Equal(t, p.peer(), r.of(session.Message)[0].Peer)
	})
}

func TestClientLeavesCleanlyWithItsLastWords(t *testing.T) {
	overBoth(t, config(), func(t *testing.T, r *rig) {
		p := r.join(perfect)
		require.NoError(t, p.Send(session.Reliable, &Chat{"bye"}))
		require.NoError(t, p.Close(r.now()))
		r.until(time.Second, func() bool { return r.has(session.Left) })
		r.run(200 * ms)
		assert.Equal(t, []string{"bye"}, r.chats())
		assert.Equal(t, []session.Event{{Kind: session.Left, Peer: p.peer(), Reason: session.Reason{Code: session.Quit, Text: "left"}}}, r.of(session.Left))
		assert.ErrorIs(t, p.Send(session.Reliable, &Chat{}), session.ErrNotConnected)
		assert.ErrorIs(t, r.srv.Send(p.peer(), session.Reliable, &Chat{}), session.ErrNotConnected)
	})
}

func TestListenServerServesUDPAndMemoryAtOnce(t *testing.T) {
	r := newUDPRig(t, config(), "127.0.0.1:0")
	var memory transport.Memory
	inside := memory.Open()
	r.listen(config(), inside)
	host, err := session.Dial(config(), memory.Open(), inside.Addr())
	require.NoError(t, err)
	local := &player{Client: host}
	r.players = append(r.players, local)
	guest := r.join(perfect)
	r.until(time.Second, func() bool { return local.has(session.Joined) })
	r.converse(local)
	r.converse(guest)
}

func TestEveryClientIsToldWhenTheServerStops(t *testing.T) {
	overBoth(t, config(), func(t *testing.T, r *rig) {
		for range 20 {
			r.join(perfect).link.SetLink(netsim.Link{Lag: 50 * ms, Loss: 0.3})
		}
		require.NoError(t, r.srv.Broadcast(session.Reliable, &Chat{"good night"}))
		require.NoError(t, r.srv.Close(r.now()))
		for _, p := range r.players {
			assert.Equal(t, session.Reason{Code: session.Stopped, Text: "the server stopped"}, r.farewell(p, time.Second))
			assert.Equal(t, []string{"good night"}, p.chats())
		}
	})
}

func TestServerMeasuresLatencyAndBandwidth(t *testing.T) {
	overBoth(t, config(), func(t *testing.T, r *rig) {
		p := r.join(netsim.Link{Lag: 200 * ms})
		r.chatter(p, 300, 20)
		r.run(4 * time.Second)
		stats := r.srv.Stats(p.peer())
		assert.InEpsilon(t, 200*ms, stats.RTT, 0.1)
		assert.InEpsilon(t, 60*319, stats.OutRate, 0.05)
		assert.InEpsilon(t, 60*39, stats.InRate, 0.05)
	})
}
