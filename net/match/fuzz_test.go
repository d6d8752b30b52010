package match_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/wire"
)

// smallMatch returns a match of a host, a guest and a bot.
func smallMatch(t testing.TB) (r *rig, host, guest *player) {
	r, _ = migratingRig(nil)
	r.Step, r.Options.TickRate = 25*ms, 20
	host = r.Host()
	guest = join(t, r, perfect)
	guest.Input = always(order{DX: 1, Fire: true, Launch: true})
	r.Run(300 * ms)
	return r, host, guest
}

// look reads all that a game would draw.
func look(p *player) {
	p.Me()
	p.Timing()
	p.Content()
	drawnShells(p)
	for range p.Others() {
	}
}

// FuzzMessages sends two of this package's messages between a guest and its
// server, in either direction. Whatever they hold, the host's own player plays on.
func FuzzMessages(f *testing.F) {
	_, host, _ := smallMatch(f)
	for _, msg := range host.Server().SampleMessages() {
		kind := slices.IndexFunc(match.OwnMessages(), func(m wire.Message) bool { return reflect.TypeOf(m) == reflect.TypeOf(msg) })
		data, err := wire.Marshal(msg)
		require.NoError(f, err)
		f.Add(true, uint8(kind), data, uint8(kind), data)
		f.Add(false, uint8(kind), data, uint8(kind), data)
	}
	f.Fuzz(func(t *testing.T, toServer bool, kind1 uint8, data1 []byte, kind2 uint8, data2 []byte) {
		all1, all2 := match.OwnMessages(), match.OwnMessages()
		first, second := all1[int(kind1)%len(all1)], all2[int(kind2)%len(all2)]
		if wire.Unmarshal(data1, first) != nil || wire.Unmarshal(data2, second) != nil {
			return
		}
		r, host, guest := smallMatch(t)
		s, receiver := host.Server(), host.Server().Player(self(guest).ID)
		for _, msg := range []wire.Message{first, second} {
			if toServer {
				guest.Tell(msg)
			} else {
				s.Tell(receiver, msg)
			}
			watch(r, 150*ms, func() { look(guest) })
		}
		host.Input = once(order{DX: 1})
		r.Run(200 * ms)
		require.EqualValues(t, 1, onServer(s, host).Moves)
	})
}

// FuzzSavedState hands a match over with any state. The heir takes it up or starts anew, and plays.
func FuzzSavedState(f *testing.F) {
	_, host, _ := smallMatch(f)
	public, entities, hidden := host.Server().SampleState()
	f.Add(public, entities, hidden)
	f.Add(public[:len(public)/2], entities, hidden)
	f.Add(public, []byte{1}, hidden)
	f.Add(public, entities, []byte{1})
	f.Fuzz(func(t *testing.T, public, entities, hidden []byte) {
		r, host, heir := smallMatch(t)
		host.Server().CarryOnly(public, entities, hidden)
		r.Run(300 * ms)
		require.NoError(t, host.Close())
		watch(r, 2*time.Second, func() { look(heir) })
		require.NotNil(t, heir.Server())
		require.NotEqual(t, match.Connecting, heir.Stage())
	})
}
