package session_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
)

var adminKey = session.Key([]byte("a key of exactly thirty-two byte"))

func adminConfig(key session.Key) session.Config {
	cfg := config()
	cfg.AdminKey, cfg.AsAdmin = key, true
	return cfg
}

func TestAnAdministratorGetsIntoAFullLockedServerUnseen(t *testing.T) {
	cfg := config()
	cfg.MaxPeers, cfg.Key = 1, session.Key{7}
	served := cfg
	served.AdminKey = adminKey
	r := newRig(t, served)
	guest, _ := r.try(cfg, netsim.Link{})

	admin := r.dial(adminConfig(adminKey), netsim.Link{Loss: 0.2})
	sent := admin.tap.record()
	r.until(20*time.Second, func() bool { return admin.has(session.Joined) })
	r.converse(admin)
	assert.True(t, r.srv.IsAdmin(admin.peer()))
	assert.False(t, r.srv.IsAdmin(guest.peer()))
	assert.False(t, bytes.Contains(slices.Concat(*sent...), adminKey[:8]), "the key is on the wire")

	require.NoError(t, r.srv.Broadcast(session.Reliable, &Chat{"players only"}))
	r.run(time.Second)
	assert.NotContains(t, admin.chats(), "players only")
	assert.Equal(t, []session.Peer{guest.peer()}, slices.Collect(r.srv.Peers()))

	r.srv.Kick(guest.peer(), "")
	_, reason := r.try(cfg, netsim.Link{})
	assert.Zero(t, reason, "an administrator takes no place")
}

func TestAdministrationIsOffWithNoKeyAndThePlayersKeyDoesNotOpenIt(t *testing.T) {
	cfg := config()
	cfg.Key = session.Key{7}
	r := newRig(t, cfg)
	_, reason := r.try(adminConfig(cfg.Key), netsim.Link{})
	assert.Equal(t, session.NoAdmin, reason.Code)

	r.srv.SetAdminKey(adminKey)
	_, reason = r.try(adminConfig(cfg.Key), netsim.Link{})
	assert.Equal(t, session.WrongPassword, reason.Code)
	assert.Len(t, r.srv.TakeAdminGuesses(), 1)
	assert.Empty(t, r.srv.TakeAdminGuesses())

	slow := r.dial(adminConfig(adminKey), netsim.Link{Lag: 400 * ms})
	r.run(800 * ms)
	r.srv.SetAdminKey(session.Key{9})
	assert.Equal(t, session.WrongPassword, r.farewell(slow, 5*time.Second).Code, "the key was replaced in mid-handshake")
}

func TestWrongAdminKeysAreRateLimited(t *testing.T) {
	cfg := config()
	cfg.AdminKey = adminKey
	r := newRig(t, cfg)
	sock := r.newTap()
	guess := func(key session.Key) session.Code {
		client, err := session.Dial(adminConfig(key), sock, r.tap.Addr())
		require.NoError(t, err)
		p := &player{Client: client}
		r.players = []*player{p}
		r.until(5*time.Second, func() bool { return len(p.events) > 0 })
		return p.events[0].Reason.Code
	}
	for range 5 {
		require.Equal(t, session.WrongPassword, guess(session.Key{1}))
	}
	assert.Equal(t, session.TooManyGuesses, guess(adminKey), "even the right key must wait")
	r.run(2 * time.Second)
	assert.Zero(t, guess(adminKey))
}
