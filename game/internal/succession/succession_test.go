package succession_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/lab"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/succession"
	"github.com/lanfall-game/lanfall/game/internal/swarm"
	"github.com/lanfall-game/lanfall/net/migrate"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

// party is people with laptops, playing the real game in virtual time.
type party struct {
	t       *testing.T
	now     time.Time
	memory  transport.Memory
	atlas   swarm.Atlas
	laptops []*laptop
}

type laptop struct {
	*succession.Guest
	host *succession.Host
	wifi *netsim.Socket
	dead bool
	// saw collects the interruptions that its screen showed.
	saw []string
}

func inline(job func()) { job() }

// long skips a test in short runs, which are those under the race detector.
func long(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("minutes of virtual time, all on one goroutine")
	}
}

// newParty starts a team match with three bots, hosted by the first of some people.
func newParty(t *testing.T, people int, link netsim.Link) *party {
	t.Helper()
	p := &party{t: t, now: time.Unix(1e9, 0), atlas: swarm.Atlas{Arenas: arena.Library{}}}
	citadel, err := arena.Library{}.Open("citadel")
	require.NoError(t, err)
	settings := lab.Settings()
	settings.Name, settings.Mode, settings.Bots, settings.TimeLimit, settings.MaxPlayers = "Friday", entities.TeamDeathmatch, 3, time.Hour, 64

	for i := range people {
		l := &laptop{wifi: netsim.Wrap(p.memory.Open(), netsim.Link{}, uint64(i))}
		name := fmt.Sprint("Person ", i)
		cfg := migrate.Config{Name: name, Session: session.Config{Name: "test", Types: proto.Types(), Key: session.Key{1}, MaxPeers: 64}}
		var node *migrate.Node
		if i == 0 {
			var host *migrate.Host
			host, node, err = migrate.Open(cfg, l.wifi)
			require.NoError(t, err)
			l.host = succession.Begin(host, server.Options{Settings: settings, Arena: citadel, Background: inline})
		} else {
			l.wifi.SetLink(link)
			node, err = migrate.Join(cfg, l.wifi, p.laptops[0].wifi.Addr())
			require.NoError(t, err)
		}
		l.Guest = succession.Follow(node, client.Options{Name: name, Arenas: &p.atlas, Pilot: p.atlas.Pilot(bot.Hard, uint64(i)), Background: inline})
		l.OnPromoted = func(ev migrate.Event) {
			l.host, err = succession.Inherit(ev, server.Options{Arena: l.Client.Arena(), Background: inline})
			require.NoError(t, err)
		}
		p.laptops = append(p.laptops, l)
		p.untilAllPlay(5 * time.Second)
	}
	return p
}

func (p *party) tick() {
	p.now = p.now.Add(sim.Period)
	for _, l := range p.laptops {
		if l.dead {
			continue
		}
		if l.host != nil {
			if l.host.Server.Tick(func() time.Time { return p.now }); l.host.Deposed {
				require.NoError(p.t, l.host.Close(p.now))
				l.host = nil
			}
		}
		l.Client.Update(p.now)
		if l.Client.Stage() == client.Connecting {
			l.saw = slices.Compact(append(l.saw, l.Client.Frame(p.now).Interruption))
		}
	}
}

func (p *party) run(d time.Duration) {
	for range d / sim.Period {
		p.tick()
	}
}

// untilAllPlay runs until the living all get snapshots from one host, and returns that host.
func (p *party) untilAllPlay(limit time.Duration) *server.Server {
	p.t.Helper()
	for range limit / sim.Period {
		p.tick()
		var hosts []*server.Server
		playing := true
		for _, l := range p.laptops {
			if !l.dead && l.host != nil {
				hosts = append(hosts, l.host.Server)
			}
			playing = playing && (l.dead || l.Client.Stage() == client.Playing && l.Stats().Silence < time.Second/4)
		}
		if playing && len(hosts) == 1 {
			return hosts[0]
		}
	}
	require.FailNow(p.t, "play did not go on in time")
	return nil
}

// assertCarriedOn checks that a match goes on from where it was, without those gone.
func assertCarriedOn(t *testing.T, before, after server.Status, gone ...string) {
	t.Helper()
	require.Positive(t, before.TeamPoints[0]+before.TeamPoints[1], "there must be scores to lose")
	assert.Equal(t, before.Name, after.Name)
	assert.Equal(t, []any{before.Arena, before.Mode, before.TimeLimit, before.Bots}, []any{after.Arena, after.Mode, after.TimeLimit, after.Bots})
	assert.InDelta(t, before.Left, after.Left, float64(3*time.Second))
	assert.InDelta(t, before.TeamPoints[0]+before.TeamPoints[1], after.TeamPoints[0]+after.TeamPoints[1], 1)
	require.Len(t, after.Players, len(before.Players)-len(gone))
	for _, was := range before.Players {
		if i := slices.IndexFunc(after.Players, func(p server.PlayerStatus) bool { return p.Name == was.Name }); !slices.Contains(gone, was.Name) {
			require.GreaterOrEqual(t, i, 0, was.Name)
			assert.Equal(t, was.Team, after.Players[i].Team, was.Name)
			assert.InDelta(t, was.Points, after.Players[i].Points, 1, was.Name)
		}
	}
}

var wifi = netsim.Link{Lag: 20 * time.Millisecond, Loss: 0.05}

func TestAHandOverResumesWithinTwoSeconds(t *testing.T) {
	long(t)
	p := newParty(t, 4, wifi)
	p.run(time.Minute)
	host := p.laptops[0]
	before := host.host.Server.Status()
	p.laptops[3].Client.TakeNews()
	require.NoError(t, host.host.HandOver(p.now))
	host.dead = true

	p.run(time.Second / 4)
	assertCarriedOn(t, before, p.untilAllPlay(2*time.Second-time.Second/4).Status(), "Person 0")
	assert.Contains(t, p.laptops[3].saw, "Host left, moving to Person 1")
	assert.Contains(t, p.laptops[3].Client.TakeNews(), proto.News{Kind: proto.Left, Player: "Person 0", Text: "the match moves to Person 1"})
}

func TestTheNextHeirTakesOverAfterADoubleCrash(t *testing.T) {
	long(t)
	p := newParty(t, 4, wifi)
	p.run(time.Minute)
	before := p.laptops[0].host.Server.Status()
	p.laptops[0].dead, p.laptops[1].dead = true, true
	assertCarriedOn(t, before, p.untilAllPlay(5*time.Second+3*time.Second).Status(), "Person 0", "Person 1")
	assert.Contains(t, p.laptops[3].saw, "Host left, moving to Person 2")
}

func TestAPlayerWhoIsCutOffReturnsToTheRealMatch(t *testing.T) {
	long(t)
	p := newParty(t, 4, wifi)
	p.run(time.Minute)
	real, heir := p.laptops[0].host.Server, p.laptops[1]
	standing := func() server.PlayerStatus {
		players := real.Status().Players
		return players[slices.IndexFunc(players, func(p server.PlayerStatus) bool { return p.Name == "Person 1" })]
	}
	heir.wifi.SetLink(netsim.Link{Down: true})
	p.run(4 * time.Second)
	before := standing()
	p.run(30 * time.Second)
	heir.wifi.SetLink(wifi)
	assert.Same(t, real, p.untilAllPlay(10*time.Second))
	assert.Equal(t, []int{before.Points, int(before.Team)}, []int{standing().Points, int(standing().Team)})
	assert.Equal(t, []string{""}, p.laptops[2].saw, "nobody else was disturbed")
}

func TestWithoutMigrationClientsAreToldOfTheStop(t *testing.T) {
	p := newParty(t, 2, netsim.Link{})
	p.laptops[0].host.SetMigration(false)
	p.run(time.Second)
	require.NoError(t, p.laptops[0].host.HandOver(p.now))
	p.laptops[0].dead = true
	p.run(time.Second)
	var reason session.Reason
	require.ErrorAs(t, p.laptops[1].Client.Err(), &reason)
	assert.Equal(t, session.Stopped, reason.Code)
}

func TestKeepingHeirsInformedFitsTheBandwidthTargets(t *testing.T) {
	long(t)
	const seconds = 10
	for people, down := range map[int]int64{13: 7000, 61: 20000} {
		p := newParty(t, people, netsim.Link{})
		p.run(3 * time.Second)
		var before []session.Stats
		for _, l := range p.laptops {
			before = append(before, l.Stats())
		}
		p.run(seconds * time.Second)
		var in, out int64
		for i, l := range p.laptops {
			in, out = max(in, (l.Stats().BytesIn-before[i].BytesIn)/seconds), max(out, (l.Stats().BytesOut-before[i].BytesOut)/seconds)
		}
		t.Logf("%d people and 3 bots: at most %d B/s down and %d up", people, in, out)
		assert.LessOrEqual(t, in, down)
		assert.LessOrEqual(t, out, int64(2700))
	}
}
