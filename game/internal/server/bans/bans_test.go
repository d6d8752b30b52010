package bans

import (
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

var now = time.Date(2026, 3, 7, 20, 0, 0, 0, time.UTC)

func banOf(n int) Ban {
	return Ban{Name: "Pest", Ban: session.Ban{Identity: session.PublicKey{1, byte(n), byte(n >> 8)}, Addr: netip.AddrFrom4([4]byte{10, 0, byte(n >> 8), byte(n)})}, Since: now}
}

func fileWith(t *testing.T, content string) File {
	t.Helper()
	f := File{Path: filepath.Join(t.TempDir(), "bans.json")}
	require.NoError(t, os.WriteFile(f.Path, []byte(content), 0o600))
	return f
}

func TestServersThatShareAFileLoseNoBan(t *testing.T) {
	f := File{Path: filepath.Join(t.TempDir(), "new", "bans.json")}
	var servers sync.WaitGroup
	for n := range 12 {
		servers.Go(func() { assert.NoError(t, f.Update([]Ban{banOf(n)}, nil, now)) })
	}
	servers.Wait()
	stored, err := f.Load()
	require.NoError(t, err)
	assert.Len(t, stored, 12)
}

func TestASlipInTheFileIsNamedAndNeverOverwritten(t *testing.T) {
	for content, want := range map[string]string{
		"{\"version\": 1,\n\"bans\": [{\"addr\": \"10.0.0.8\"},\n]}":        "line 2: remove the comma",
		`{"version": 1, "ban": [{"addr": "10.0.0.8"}]}`:                     `no "bans"`,
		`{"version": 1, "bans": [{"addr": "10.0.0.8"}, {"ip": "1.2.3.4"}]}`: "entry 2 has neither",
		`{"version": 1, "bans": [{"addr": "10.0.0.800"}]}`:                  "entry 1 is damaged",
	} {
		f := fileWith(t, content)
		require.ErrorContains(t, f.Update([]Ban{banOf(1)}, nil, now), want)
		after, _ := os.ReadFile(f.Path)
		assert.Equal(t, content, string(after))
	}
}

func TestAnUpdateDropsOnlyWhatHasExpired(t *testing.T) {
	f := fileWith(t, `{"version": 1, "bans": [{"addr": "10.0.0.8", "why": "wallhack"}, {"addr": "10.0.0.9", "until": "2026-03-07T19:00:00Z"}]}`)
	require.NoError(t, f.Update([]Ban{banOf(1)}, nil, now))
	after, _ := os.ReadFile(f.Path)
	assert.Contains(t, string(after), "wallhack")
	assert.NotContains(t, string(after), "10.0.0.9")
}

func TestPastTheLimitABanIsRefusedAndNoneIsLifted(t *testing.T) {
	var l List
	for n := range Max {
		require.NoError(t, l.Add(banOf(n), Stored))
	}
	require.ErrorContains(t, l.Add(banOf(Max), Stored), "unban somebody first")
	assert.Error(t, l.Check(banOf(0).Identity, netip.Addr{}, now))
}

// carried is a List with the time by the clock of the machine that has it.
type carried struct {
	List
	now time.Time
}

func (c *carried) Wire(codec *wire.Codec) { c.List.Wire(codec, c.now) }

func TestABanEndsOnTimeUnderAHostWhoseClockIsWrong(t *testing.T) {
	ban := banOf(1)
	ban.Until = now.Add(10 * time.Minute)
	data, err := wire.Marshal(&carried{List{{ban, Stored}}, now})
	require.NoError(t, err)
	got := carried{now: now.AddDate(1, 0, 0)}
	require.NoError(t, wire.Unmarshal(data, &got))
	assert.Error(t, got.Check(ban.Identity, netip.Addr{}, got.now.Add(9*time.Minute)))
	assert.NoError(t, got.Check(ban.Identity, netip.Addr{}, got.now.Add(11*time.Minute)))
}

func FuzzParse(f *testing.F) {
	f.Add(`{"version": 1, "bans": [{"name": "\u001b[2J", "addr": "::ffff:10.0.0.7"}]}`)
	f.Fuzz(func(t *testing.T, content string) {
		bans, _, _ := parse([]byte(content))
		for _, ban := range bans {
			require.False(t, strings.Contains(ban.Name, "\x1b") || ban.Addr.Is4In6())
		}
	})
}
