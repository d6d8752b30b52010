package server_test

import (
	"bytes"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/server/bans"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/session"
)

// turnedAway returns why somebody cannot join, under another name.
func (p *party) turnedAway(name string) error {
	return p.try(client.Options{Name: "Angel"}, identityOf(name)).Err()
}

func codeOf(t *testing.T, err error) session.Code {
	t.Helper()
	var reason session.Reason
	require.ErrorAs(t, err, &reason)
	return reason.Code
}

func TestAKickLastsFiveMinutesAndABanAsLongAsItSays(t *testing.T) {
	p := dedicated(t, nil)
	p.Step = p.Rate.Period()
	people := p.join("Kicked", "Player 2", "Gone", "Pest")
	p.Remove(people[2], true)
	p.pass(time.Second / 2)
	p.command("kick kicked")
	assert.Equal(t, "Banned Player 2 for 6 minutes.", p.command("ban Player 2 6"))
	assert.Equal(t, "Banned Gone for 90 seconds.", p.command("ban gone 90s"))
	p.command("ban Pest")
	assert.EqualError(t, people[0].Err(), "kicked: the host has sent you away for 5 minutes")
	assert.EqualError(t, people[1].Err(), "banned: the host has sent you away for 6 minutes")
	assert.Equal(t, []session.Code{session.Kicked, session.Banned}, []session.Code{codeOf(t, people[0].Err()), codeOf(t, people[3].Err())})
	assert.ErrorContains(t, p.turnedAway("Gone"), "banned for another 8")

	p.pass(4 * time.Minute)
	assert.ErrorContains(t, p.turnedAway("Kicked"), "you were kicked, and can join again in 5")
	assert.NoError(t, p.turnedAway("Gone"))
	p.pass(time.Minute)
	assert.NoError(t, p.turnedAway("Kicked"))
	assert.ErrorContains(t, p.turnedAway("Player 2"), "banned for another")
	p.pass(time.Minute)
	assert.NoError(t, p.turnedAway("Player 2"))
	assert.Equal(t, session.Banned, codeOf(t, p.turnedAway("Pest")))
}

func TestAnAddressCanBeBanned(t *testing.T) {
	p := dedicated(t, nil)
	people := p.join("Ada", "Pest")
	addr := netip.MustParseAddrPort(people[1].Machine.Address()).Addr().String()
	require.ErrorContains(t, p.refused("ban "+addr+" soon"), "in minutes")
	assert.Equal(t, "Banned "+addr+" for 2 hours.", p.command("ban "+addr+" 2H"))
	assert.ErrorContains(t, people[1].Err(), "banned")
	assert.NoError(t, people[0].Err())
	assert.Regexp(t, addr+` .* 2 hours`, p.command("bans"))
}

func TestAnActionByKeyNeverHitsTheNextInThatSlot(t *testing.T) {
	p := dedicated(t, nil)
	pest := p.join("Pest")[0]
	who := proto.Who(frame(pest).Rows[0].Key)
	p.Remove(pest, true)
	p.pass(time.Second / 2)
	next := p.try(client.Options{Name: "Pest"}, identityOf("somebody else"))
	require.ErrorContains(t, p.refused("kick "+who), "has left")
	p.command("ban " + who)
	assert.NoError(t, next.Err())
	assert.ErrorContains(t, p.turnedAway("Pest"), "banned")
}

func TestMutesOutlastLeavingAndTheHost(t *testing.T) {
	p := hosted(t, nil)
	people := p.join("Ada", "Bo", "Cy", "Pest")
	heardBy := func(listener, speaker *lab.Participant) bool {
		listener.TakeLog()
		p.say(speaker, "hello")
		p.pass(time.Second / 2)
		return len(listener.TakeLog()) > 0
	}
	p.say(people[2], "/mute Bo")
	assert.Equal(t, "Pest is muted for 30 seconds.", p.command("mute Pest 30s"))
	p.Remove(people[3], true)
	pest := p.join("Pest")[0]
	p.loseHost()
	for _, line := range []string{"hello", "/name Rude", "/vote restart"} {
		assert.Contains(t, p.say(pest, line), "You are muted for")
	}
	assert.False(t, heardBy(people[1], pest))
	assert.False(t, heardBy(people[2], people[1]))
	assert.True(t, heardBy(pest, people[1]))
	p.pass(30 * time.Second)
	assert.True(t, heardBy(people[1], pest))
}

func TestAnHeirEnforcesBothHostsBansAndStoresOnlyItsOwn(t *testing.T) {
	file := bans.File{Path: filepath.Join(t.TempDir(), "bans.json")}
	p := hosted(t, nil)
	people := p.join("Ada", "Bo", "Cy", "AdasPest")
	p.command("ban AdasPest")
	p.Remove(people[3], true)
	addr := netip.MustParseAddrPort(people[3].Machine.Address()).Addr()
	assert.False(t, holdsBits(p.Server.SavedState(), addr.AsSlice()) || holdsBits(p.Server.SavedState(), []byte("AdasPest")), "every player can read this")

	own := bans.Ban{Name: "BosPest", Ban: session.Ban{Identity: identityOf("BosPest").Public()}}
	require.NoError(t, file.Update([]bans.Ban{own}, nil, p.Now))
	p.Options.Bans, p.Options.Banned = file, []bans.Ban{own}
	p.loseHost()
	assert.ErrorContains(t, p.turnedAway("AdasPest"), "banned")
	assert.ErrorContains(t, p.turnedAway("BosPest"), "banned")
	p.join("Late")
	p.command("ban Late")
	stored, err := file.Load()
	require.NoError(t, err)
	require.Len(t, stored, 2)
	assert.Equal(t, []string{"BosPest", "Late"}, []string{stored[0].Name, stored[1].Name})
}

// holdsBits looks for some bytes at every offset in bits, as package wire may have put them.
func holdsBits(data, wanted []byte) bool {
	shifted := slices.Clone(data)
	for range 8 {
		if bytes.Contains(shifted, wanted) {
			return true
		}
		for i := range shifted {
			shifted[i] >>= 1
			if i+1 < len(shifted) {
				shifted[i] |= shifted[i+1] << 7
			}
		}
	}
	return false
}

func TestReloadLiftsNoBanThatCouldNotBeWritten(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "lanfall")
	file := bans.File{Path: filepath.Join(folder, "bans.json")}
	p := dedicated(t, func(o *server.Options) {
		o.Bans, o.Reload = file, func() (server.Reloaded, error) { return server.Reloaded{Settings: lab.Settings()}, nil }
	})
	p.join("Pest")
	// A folder in the lock's place makes every write fail, as a full disk does.
	require.NoError(t, os.MkdirAll(file.Path+".lock", 0o700))
	assert.Contains(t, p.command("ban Pest"), "only until the server stops")
	p.command("reload")
	assert.ErrorContains(t, p.turnedAway("Pest"), "banned")
	assert.Contains(t, p.command("bans"), "Pest (not saved)")

	require.NoError(t, os.Remove(file.Path+".lock"))
	p.command("reload")
	stored, err := file.Load()
	require.NoError(t, err)
	assert.Len(t, stored, 1)

	require.NoError(t, os.WriteFile(file.Path, []byte(`{"version": 1, "bans": [],}`), 0o600))
	require.ErrorContains(t, p.refused("reload"), "line 1: remove the comma")
	assert.ErrorContains(t, p.turnedAway("Pest"), "banned")
}
