package session_test

import (
	"bytes"
	"errors"
	"net/netip"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// mangle returns every packet as it is, cut short, lengthened, with one bit flipped, and as noise.
func mangle(packets [][]byte, from netip.AddrPort) (all []transport.Datagram) {
	for _, p := range packets {
		variants := [][]byte{p, append(slices.Clone(p), 0), append(slices.Clone(p), make([]byte, 65000)...)}
		for i := range p {
			flipped := slices.Clone(p)
			flipped[i] ^= 1 << (i % 8)
			variants = append(variants, p[:i], flipped, noise(uint64(i), len(p)))
		}
		for _, v := range variants {
			all = append(all, transport.Datagram{Data: v, From: from})
		}
	}
	return all
}

func TestBadPacketsChangeNothingAndRefreshNoTimeout(t *testing.T) {
	r := newRig(t, config())
	p := r.dial(config(), perfect)
	up, down := p.tap.record(), r.tap.record()
	r.until(time.Second, func() bool { return p.has(session.Joined) })
	r.converse(p)
	r.run(100 * ms)
	mute := func([]byte) bool { return false }
	p.tap.onSend, r.tap.onSend = mute, mute
	r.step()

	// Each end gets the other's packets again, and its own reflected.
	bad := mangle(slices.Concat(*up, *down), p.tap.Addr())
	bad = append(bad, mangle(*up, r.open().Addr())...)
	counts := func() [4]int64 {
		return [...]int64{p.Stats().PacketsIn, r.srv.Stats(p.peer()).PacketsIn, int64(len(p.events)), int64(len(r.events))}
	}
	before := counts()
	for range 9 {
		r.tap.injected, p.tap.injected = bad, bad
		r.run(500 * ms)
		require.Empty(t, r.tap.injected)
	}
	assert.Equal(t, before, counts())
	assert.Equal(t, p.tap.Addr(), r.srv.Addr(p.peer()))
	assert.Equal(t, session.TimedOut, r.farewell(p, 600*ms).Code)
	r.until(200*ms, func() bool { return r.has(session.Left) })

	for range 30 { // and long after, when the server has forgotten the handshake
		r.tap.injected = bad[:len(bad)/4]
		r.run(time.Second)
	}
	assert.Len(t, r.of(session.Joined), 1)
}

func TestStrangersCostNoMemoryAndGetLessThanTheySend(t *testing.T) {
	r := newRig(t, config())
	p := r.dial(config(), perfect)
	sent := p.tap.record()
	r.step()
	p.frozen = true
	hello, answers := (*sent)[0], 0
	r.tap.onSend = func(data []byte) bool {
		if len(data) <= len(hello) {
			answers++
		}
		return false
	}
	r.step()
	flood := make([]transport.Datagram, 1000)
	for i := range flood {
		flood[i] = transport.Datagram{Data: hello, From: netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, 0, byte(i >> 8), byte(i)}), 1)}
	}
	answers = 0
	assert.Less(t, testing.AllocsPerRun(9, func() {
		r.tap.injected = flood
		r.step()
	}), 10.0)
	assert.Equal(t, 10*len(flood), answers)
}

func TestNothingTravelsInTheClearAndNoNonceRepeats(t *testing.T) {
	r := newRig(t, config())
	p := r.dial(config(), netsim.Link{Lag: 30 * ms, Loss: 0.3, Duplicate: 0.3})
	down := r.tap.record()
	r.until(5*time.Second, func() bool { return p.has(session.Joined) })
	for range 500 {
		require.NoError(t, r.srv.Send(p.peer(), session.Reliable, &Chat{"top secret"}))
		r.step()
	}
	r.srv.Kick(p.peer(), "top secret")
	r.run(time.Second)
	require.NoError(t, r.srv.Close(r.now()))
	counter := 0
	for _, packet := range *down {
		require.False(t, bytes.Contains(packet, []byte("secret")))
		if packet[0] < 0x80 { // resent data and goodbyes too are new packets
			require.Equal(t, counter, int(packet[2])<<8|int(packet[3]))
			counter++
		}
	}
	assert.Greater(t, counter, 500)
}

func TestEachConnectionHasItsOwnKey(t *testing.T) {
	cfg := config()
	cfg.Identity = session.NewIdentity()
	var first []string // the same plain text under counter zero would give the same bytes
	for range 2 {
		r := newRig(t, cfg)
		p := r.dial(cfg, perfect)
		down := r.tap.record()
		r.until(time.Second, func() bool { return p.has(session.Joined) })
		packet := (*down)[len(*down)-1]
		first = append(first, string(packet[4:len(packet)-16]))
	}
	assert.NotEqual(t, first[0], first[1])
}

func TestPeerThatNeverAcknowledgesCostsBoundedMemoryAndOnlyItself(t *testing.T) {
	patient := config()
	patient.Timeout = time.Hour
	r := newRig(t, config())
	deaf, _ := r.try(patient, perfect)
	other := r.join(perfect)
	deaf.tap.onReceive = func() error { return transport.ErrEmpty }
	blob, refused := &Blob{make([]byte, 10_000)}, 0
	r.until(20*time.Second, func() bool {
		if errors.Is(r.srv.Send(deaf.peer(), session.Reliable, blob), session.ErrQueueFull) {
			refused++
		}
		require.LessOrEqual(t, r.srv.Stats(deaf.peer()).Queued, 1<<20+10)
		return r.has(session.Left)
	})
	assert.Positive(t, refused)
	assert.Equal(t, session.TooSlow, r.of(session.Left)[0].Reason.Code)
	r.converse(other)
}

func TestHalfAHugeMessageCostsOnlyWhatHasComeAndIsFreed(t *testing.T) {
	r := newRig(t, config())
	p := r.join(perfect)
	require.NoError(t, p.Send(session.Bulk, &Blob{make([]byte, 8<<20)}))
	before := liveHeap()
	r.until(time.Second, func() bool { return r.srv.Stats(p.peer()).BulkReceived > 200_000 })
	p.frozen = true
	assert.Less(t, liveHeap()-before, 2<<20)
	r.until(6*time.Second, func() bool { return r.has(session.Left) })
	assert.Zero(t, r.srv.Stats(p.peer()))
}

func TestOversizedOrUnreadableMessageEndsOnlyItsConnection(t *testing.T) {
	strict := config()
	strict.MaxMessage = 1000
	r := newRig(t, strict)
	other := r.join(perfect)

	// Before the handshake a client does not know the limit.
	p := r.dial(config(), perfect)
	require.NoError(t, p.Send(session.Bulk, &Blob{make([]byte, 8<<20)}))
	assert.Equal(t, "an unreadable message: a message of 8388608 bytes, where the limit is 1000", r.farewell(p, time.Second).Text)

	shuffled := config()
	shuffled.Types = new(session.Types)
	session.Register[Blob](shuffled.Types)
	p, _ = r.try(shuffled, perfect)
	require.NoError(t, p.Send(session.Unreliable, &Blob{}))
	assert.Equal(t, session.BadMessage, r.farewell(p, time.Second).Code)
	r.converse(other)
}

// FuzzHandshake frames its input properly, so that it gets past the checksum and the token.
func FuzzHandshake(f *testing.F) {
	for kind, size := range []int{64, 16, 109, 68, 1, 0} {
		f.Add(byte(0x81+kind), uint32(1), noise(0, size), uint8(kind))
	}
	f.Fuzz(func(t *testing.T, kind byte, version uint32, body []byte, steps uint8) {
		r := newRig(t, config())
		p := r.dial(config(), perfect)
		sent := p.tap.record()
		r.run(time.Duration(1+steps%4) * tick)
		hello, _ := protocol.Parse((*sent)[0], "Test")
		framed := protocol.Frame{Kind: kind, Version: version, Token: hello.Token, Body: body}.Append(nil, "Test")
		r.tap.injected = []transport.Datagram{{Data: framed, From: p.tap.Addr()}, {Data: body, From: p.tap.Addr()}}
		p.tap.injected = r.tap.injected
		r.until(11*time.Second, func() bool { return len(p.events) > 0 })
		r.converse(r.join(perfect))
	})
}
