package migrate

import (
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/internal/patch"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/wire"
)

func TestLargestHandoverAndAnswerFit(t *testing.T) {
	addr, name := netip.MustParseAddrPort("[2001:db8::1]:1"), strings.Repeat("x", maxName)
	b, err := wire.Marshal(&handover{
		heirs: slices.Repeat([]heir{{addr: addr, name: name}}, maxHeirs), absent: slices.Repeat([]netip.AddrPort{addr}, maxAbsent),
		banned: make([]session.PublicKey, maxBans),
	})
	require.NoError(t, err)
	assert.LessOrEqual(t, len(b), 64<<10)
	b, err = wire.Marshal(&status{host: addr, name: name})
	require.NoError(t, err)
	assert.LessOrEqual(t, len(b), probePadding)
}

func TestPlayerOnTheHostsMachineIsFoundAtTheHostsAddress(t *testing.T) {
	at := netip.MustParseAddrPort
	assert.Equal(t, at("10.0.0.1:5000"), seenFromHere(at("127.0.0.1:5000"), at("10.0.0.1:6172")))
	assert.Equal(t, at("10.0.0.2:5000"), seenFromHere(at("10.0.0.2:5000"), at("127.0.0.1:6172")))
}

func TestForgedAndStaleAnswersAreNotSeen(t *testing.T) {
	var memory transport.Memory
	l, now, secret := socketView{sharedSocket: newSharedSocket(memory.Open())}, time.Now(), [32]byte{1}
	l.exchange(now, secret, status{node: 1})
	body, _ := wire.Marshal(&status{node: 2, role: hosting})
	seen := func(secret [32]byte, after time.Duration) int {
		l.hear(now.Add(after), transport.Datagram{Data: seal(&secret, kindAnswer, l.token(now), body)})
		return len(l.exchange(now, l.secret, l.status))
	}
	assert.Equal(t, []int{1, 0, 0}, []int{seen(secret, 0), seen([32]byte{2}, 0), seen(secret, answerLife)})
}

func FuzzDecoders(f *testing.F) {
	w, _ := wire.Marshal(&handover{heirs: []heir{{name: "a"}}})
	n, _ := wire.Marshal(&note{kind: amend, patch: patch.Diff(w, append(w[:20:20], w...))})
	f.Add(w)
	f.Add(n)
	f.Fuzz(func(t *testing.T, b []byte) {
		unseal(new([32]byte), b)
		_ = wire.Unmarshal(b, new(status))
		if decoded := new(handover); wire.Unmarshal(b, decoded) == nil {
			require.LessOrEqual(t, len(decoded.heirs), maxHeirs)
		}
		_ = wire.Unmarshal(b, new(note))
	})
}
