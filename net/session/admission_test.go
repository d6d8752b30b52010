package session_test

import (
	"encoding/json"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

func locked(key byte) session.Config {
	cfg := config()
	cfg.Key, cfg.MaxPeers = session.Key{key}, 1000
	return cfg
}

// fromOneHost makes further clients share an IP address.
func (r *rig) fromOneHost() {
	port := uint16(0)
	r.open = func() transport.Socket {
		port++
		sock, err := r.memory.Listen(netip.AddrPortFrom(netip.MustParseAddr("10.0.0.2"), port))
		require.NoError(r.t, err)
		return sock
	}
}

func TestDeriveKey(t *testing.T) {
	assert.Zero(t, session.DeriveKey("Test", ""))
	key := session.DeriveKey("Test", "café")
	assert.NotZero(t, key)
	assert.Equal(t, key, session.DeriveKey("Test", "cafe\u0301"))
	assert.NotEqual(t, key, session.DeriveKey("Other", "café"))
}

func TestPasswordIsCheckedAndNamedAsTheReason(t *testing.T) {
	overBoth(t, locked(1), func(t *testing.T, r *rig) {
		for key, want := range []session.Reason{{Code: session.WrongPassword, Text: "the server needs a password"}, {}, {Code: session.WrongPassword, Text: "wrong password"}} {
			_, reason := r.try(locked(byte(key)), perfect)
			assert.Equal(t, want, reason)
		}
		assert.Len(t, r.of(session.Joined), 1)
	})
	_, reason := newRig(t, config()).try(locked(1), perfect)
	assert.Contains(t, reason.Text, "has no password")
}

func TestGuessesAreLimitedForEachAddress(t *testing.T) {
	r := newRig(t, locked(1))
	elsewhere := r.open
	r.fromOneHost()
	for range 50 { // all at once, so that none has failed when the others begin
		r.dial(locked(2), perfect)
	}
	examined := 0
	for _, p := range r.players {
		if r.farewell(p, time.Second).Code == session.WrongPassword {
			examined++
		}
	}
	assert.Equal(t, 5, examined)
	_, reason := r.try(locked(1), perfect)
	assert.Equal(t, session.TooManyGuesses, reason.Code, "not even the right password is tried")

	r.open, elsewhere = elsewhere, r.open
	_, reason = r.try(locked(1), perfect)
	assert.Zero(t, reason)
	r.open = elsewhere
	r.run(2 * time.Second)
	_, reason = r.try(locked(1), perfect)
	assert.Zero(t, reason)
}

func TestCrowdFromOneAddressJoinsWithinFiveSecondsAFewEachPoll(t *testing.T) {
	const crowd = 256
	r := newRig(t, locked(1))
	r.fromOneHost()
	for range crowd {
		r.dial(locked(1), netsim.Link{Lag: 20 * ms, Loss: 0.05})
	}
	admitted := 0
	r.until(5*time.Second, func() bool {
		require.LessOrEqual(t, len(r.events)-admitted, 20)
		admitted = len(r.events)
		return !slices.ContainsFunc(r.players, func(p *player) bool { return !p.has(session.Joined) })
	})
	assert.Len(t, r.events, crowd)
}

func TestHandshakeSurvivesADamagedOrLostDatagramAtEachStep(t *testing.T) {
	for victim := range 7 {
		for _, damage := range []bool{true, false} {
			r := newRig(t, locked(1))
			p, count := r.dial(locked(1), perfect), 0
			spoil := func(from, to *tap) func([]byte) bool {
				return func(data []byte) bool {
					if count++; count-1 == victim && damage {
						data = slices.Clone(data)
						data[len(data)-8] ^= 1
						to.injected = append(to.injected, transport.Datagram{Data: data, From: from.Addr()})
					}
					return count-1 != victim
				}
			}
			r.tap.onSend, p.tap.onSend = spoil(r.tap, p.tap), spoil(p.tap, r.tap)
			r.until(time.Second, func() bool { return p.has(session.Joined) })
			assert.Len(t, r.events, 1)
		}
	}
}

func TestBothEndsLearnTheOthersIdentity(t *testing.T) {
	server, client := config(), config()
	server.Identity, client.Identity = session.NewIdentity(), session.NewIdentity()
	r := newRig(t, server)
	client.Expect = server.Identity.Public()
	p, _ := r.try(client, perfect)
	assert.Equal(t, client.Identity.Public(), r.srv.Identity(p.peer()))
	assert.Equal(t, server.Identity.Public(), p.ServerIdentity())

	client.Expect = session.NewIdentity().Public()
	_, reason := r.try(client, perfect)
	assert.Equal(t, session.WrongServer, reason.Code)
}

func TestKickedPlayerLearnsWhyEvenAfterAnOutageAndMayReturn(t *testing.T) {
	r := newRig(t, config())
	p := r.join(perfect)
	p.link.SetLink(netsim.Link{Down: true})
	r.srv.Kick(p.peer(), "camping\x1b"+strings.Repeat("!", 300))
	r.run(time.Second)
	p.link.SetLink(perfect)
	reason := r.farewell(p, time.Second)
	assert.Equal(t, session.Reason{Code: session.Kicked, Text: "kicked: camping" + strings.Repeat("!", 185)}, reason)
	assert.Equal(t, reason, r.of(session.Left)[0].Reason)
	r.join(perfect)
}

func TestBanHoldsByIdentityAndByAddressAndCanBeStored(t *testing.T) {
	r := newRig(t, config())
	ownHost := r.open
	r.fromOneHost()
	cheat := config()
	cheat.Identity = session.NewIdentity()
	p, _ := r.try(cheat, perfect)
	neighbour := r.join(perfect)
	r.srv.Ban(p.peer(), "")
	assert.Equal(t, session.Banned, r.farewell(p, time.Second).Code)
	r.converse(neighbour)

	stored, err := json.Marshal(r.srv.Bans())
	require.NoError(t, err)
	var bans []session.Ban
	require.NoError(t, json.Unmarshal(stored, &bans))
	r.srv.SetBans(bans)

	_, reason := r.try(config(), perfect)
	assert.Equal(t, session.Banned, reason.Code)
	r.open = ownHost
	_, reason = r.try(cheat, perfect)
	assert.Equal(t, session.Banned, reason.Code)
	r.join(perfect)

	r.srv.SetBans(nil)
	_, reason = r.try(cheat, perfect)
	assert.Zero(t, reason)
}

func TestBadConfigIsNamed(t *testing.T) {
	var memory transport.Memory
	for want, change := range map[string]func(*session.Config){
		"Name":       func(c *session.Config) { c.Name = "" },
		"Types":      func(c *session.Config) { c.Types = nil },
		"MaxPeers":   func(c *session.Config) { c.MaxPeers = 5000 },
		"MaxMessage": func(c *session.Config) { c.MaxMessage = -1 },
		"Timeout":    func(c *session.Config) { c.Timeout = 5 },
	} {
		cfg := config()
		change(&cfg)
		_, err := session.Listen(cfg, memory.Open())
		assert.ErrorContains(t, err, "Config."+want)
	}
	_, err := session.Dial(config(), memory.Open(), netip.AddrPort{})
	assert.ErrorContains(t, err, "address")
	assert.Panics(t, func() { session.Register[Chat](config().Types) })
}
