package session_test

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/wire"
)

func TestAMessageOverThePeersLimitIsRefusedAtTheSender(t *testing.T) {
	small := config()
	small.MaxMessage = 1000
	r := newRig(t, small)
	p, _ := r.try(small, perfect)
	level := &Blob{make([]byte, 1001)}
	for _, err := range []error{r.srv.Send(p.peer(), session.Bulk, level), p.Send(session.Reliable, level)} {
		assert.ErrorIs(t, err, session.ErrTooLarge)
		assert.ErrorContains(t, err, "Config.MaxMessage")
	}
	assert.NoError(t, p.Send(session.Reliable, &Blob{make([]byte, 1000)}))
	r.converse(p)
}

func TestEndsThatStandStillTogetherDoNotTimeOut(t *testing.T) {
	r := newRig(t, config())
	p := r.join(perfect)
	r.run(time.Second)
	r.elapsed += time.Minute
	r.run(3 * time.Second)
	r.converse(p)

	p.frozen = true
	r.elapsed += time.Minute
	r.until(2*time.Second, func() bool { return r.has(session.Left) })
}

func TestAMissingFlushIsNamed(t *testing.T) {
	var memory transport.Memory
	c, err := session.Dial(config(), memory.Open(), memory.Open().Addr())
	require.NoError(t, err)
	var reason session.Reason
	for now := time.Unix(1, 0); now.Unix() < 10; now = now.Add(tick) {
		for ev := range c.Poll(now) {
			reason = ev.Reason
		}
	}
	assert.Contains(t, reason.Text, "does not call Flush")
}

// reentrant does what a second goroutine would, at a moment when the first is inside Send.
type reentrant struct{ during func() }

func (m *reentrant) Wire(*wire.Codec) { m.during() }

func TestUseFromTwoGoroutinesPanicsWithTheCure(t *testing.T) {
	cfg := config()
	session.Register[reentrant](cfg.Types)
	r := newRig(t, cfg)
	p, _ := r.try(cfg, perfect)
	require.NoError(t, p.Send(session.Reliable, &reentrant{func() {
		defer func() { assert.Contains(t, recover(), "from one goroutine") }()
		_ = p.Send(session.Reliable, &Chat{})
	}}))
}

func TestKickingInsidePeersReachesEverybody(t *testing.T) {
	r := newRig(t, config())
	for range 5 {
		r.join(perfect)
	}
	kicked := 0
	for peer := range r.srv.Peers() {
		r.srv.Kick(peer, "")
		kicked++
	}
	assert.Equal(t, 5, kicked)
	assert.Empty(t, slices.Collect(r.srv.Peers()))
}

func TestAnotherFingerprintIsRefusedWithWhatDiffers(t *testing.T) {
	cfg := config()
	cfg.Fingerprint = session.Fingerprint{Messages: 1, Schema: 2}
	r := newRig(t, cfg)
	for want, fingerprint := range map[string]session.Fingerprint{"another order": {Messages: 9, Schema: 2}, "another schema": {Messages: 1, Schema: 9}} {
		cfg.Fingerprint = fingerprint
		_, reason := r.try(cfg, perfect)
		assert.Equal(t, session.WrongVersion, reason.Code)
		assert.Contains(t, reason.Text, want)
	}
}

// firstRevision frames a datagram as the first release of this module did.
func firstRevision(kind byte, version uint32, token uint64, body []byte) []byte {
	b := binary.BigEndian.AppendUint32([]byte{kind}, protocol.ID("Test", version))
	b = append(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(b, version), token), body...)
	return binary.BigEndian.AppendUint32(b, crc32.ChecksumIEEE(b))
}

func TestTheFirstRevisionOfTheWireIsToldApartInBothDirections(t *testing.T) {
	const hello, refusal = 0x81, 0x85
	version := config().Version
	r := newRig(t, config())
	answers := r.tap.record()
	r.tap.injected = []transport.Datagram{{Data: firstRevision(hello, version, 7, make([]byte, 64)), From: r.tap.Addr()}}
	r.step()
	require.NotEmpty(t, *answers)
	stamp := binary.BigEndian.Uint32((*answers)[0][5:])
	assert.NotEqual(t, version, stamp, "the old program compares this with its own version")
	assert.Equal(t, firstRevision(refusal, stamp, 7, []byte{byte(session.WrongVersion)}), (*answers)[0])

	p := r.dial(config(), perfect)
	sent := p.tap.record()
	r.step()
	frame, _ := protocol.Parse((*sent)[0], "Test")
	p.tap.injected = []transport.Datagram{{Data: firstRevision(refusal, version, frame.Token, []byte{byte(session.WrongVersion)})}}
	assert.Contains(t, r.farewell(p, time.Second).Text, "an older release")
}

func TestACrowdThatDialsAtOnceWaitsItsTurn(t *testing.T) {
	cfg := config()
	cfg.MaxPeers, cfg.Timeout = 200, time.Second
	r := newRig(t, cfg)
	// At this pace the server gets through 50 handshakes in one timeout.
	r.period = 100 * ms
	for range cfg.MaxPeers {
		r.dial(cfg, perfect)
	}
	r.until(20*time.Second, func() bool { return len(r.of(session.Joined)) == cfg.MaxPeers })
	for _, p := range r.players {
		require.False(t, p.has(session.Left))
	}
}
