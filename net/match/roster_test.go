package match_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

func chatToAll(s *match.Server) func(*match.Player, wire.Message) {
	return func(from *match.Player, msg wire.Message) {
		// The assertion panics if the game is given a message that is not its own.
		_ = s.Broadcast(&chat{from.Name + ": " + msg.(*chat).Text})
	}
}

func TestTheGamesMessagesArriveOnceAndInOrder(t *testing.T) {
	r := newRig(func(s *match.Server, r *rules) { r.Message = chatToAll(s) })
	s := r.Serve()
	speaker, listener := join(t, r, bad), join(t, r, bad)
	heard := record(listener, match.Message)
	for i := range 50 {
		require.NoError(t, speaker.Send(&chat{fmt.Sprint(i)}))
		r.Run(20 * ms)
	}
	r.Run(2 * time.Second)
	s.Do(func() {
		private := &chat{"only you"}
		require.NoError(t, s.Send(s.Player(self(listener).ID), private))
		private.Text = "changed before it has left"
		assert.ErrorContains(t, s.Broadcast(&otherMessage{}), "not registered")
	})
	r.Run(2 * time.Second)
	require.Len(t, *heard, 51)
	for i, ev := range (*heard)[:50] {
		assert.Equal(t, &chat{fmt.Sprint("Player 0: ", i)}, ev.Message)
	}
	assert.Equal(t, &chat{"only you"}, (*heard)[50].Message)
}

func TestAMessageIsEitherDeliveredOrRefused(t *testing.T) {
	r := newRig(func(s *match.Server, r *rules) { r.Message = chatToAll(s) })
	r.Serve()
	p := r.Join(bad)
	heard, accepted := record(p, match.Message), 0
	for range 100 {
		if err := p.Send(&chat{"early"}); err == nil {
			accepted++
		} else {
			require.ErrorIs(t, err, session.ErrNotConnected)
		}
		r.Run(20 * ms)
	}
	r.Run(3 * time.Second)
	assert.Positive(t, accepted)
	assert.Len(t, *heard, accepted)
	assert.ErrorContains(t, p.Send(&otherMessage{}), "add it in Game.Messages")
}

func TestAdmitRefusesWithAReasonOrChangesTheRequest(t *testing.T) {
	r := newRig(func(_ *match.Server, r *rules) {
		r.Admit = func(request *match.JoinRequest) error {
			if string(request.Data) != "ticket" {
				return errors.New("bring a ticket")
			}
			request.Name, request.Info = "Dr. "+request.Name, []byte("green")
			return nil
		}
	})
	r.Serve()
	reason := refusal(t, r)
	assert.Equal(t, session.Refused, reason.Code)
	assert.Contains(t, reason.Text, "bring a ticket")

	r.Options.Player, r.Options.JoinData = "Ada\x1b", []byte("ticket")
	p := join(t, r, bad)
	assert.Equal(t, []string{"Dr. Ada"}, names(p))
	assert.Equal(t, "green", string(self(p).Info))
}

type otherMessage struct{}

func (*otherMessage) Wire(*wire.Codec) {}

func TestAGameThatDiffersIsRefusedWithWhatDiffers(t *testing.T) {
	twoMessages := func(types *session.Types) { session.Register[chat](types); session.Register[otherMessage](types) }
	for want, change := range map[string]func(g *game){
		"version 7": func(g *game) { g.Version = 7 },
		"another order": func(g *game) {
			g.Messages = func(types *session.Types) { session.Register[otherMessage](types); session.Register[chat](types) }
		},
		"another schema": func(g *game) {
			var other replica.Registry
			g.Player = replica.Define(&other, func(l *replica.Layout, u *unit) { replica.Float(l, &u.X, 1, 100) })
			g.Command, g.Projectiles = replica.Define(&other, func(l *replica.Layout, o *order) { l.Bool(&o.Fire) }), nil
		},
	} {
		r := newRig(nil)
		r.Game.Messages = twoMessages
		r.Serve()
		change(&r.Game)
		reason := refusal(t, r)
		assert.Equal(t, session.WrongVersion, reason.Code)
		assert.Contains(t, reason.Text, want)
	}
}

func TestAFullOrLockedServerSaysSo(t *testing.T) {
	r := newRig(nil)
	r.Options.MaxPeople, r.Options.Key = 2, session.Key{1}
	r.Host()
	r.Options.Key = session.Key{2}
	assert.Equal(t, session.WrongPassword, refusal(t, r).Code)
	r.Options.Key = session.Key{1}
	join(t, r, perfect)
	assert.Equal(t, session.Full, refusal(t, r).Code)
}

func TestEverybodyIsToldWhoComesChangesAndGoes(t *testing.T) {
	r := newRig(nil)
	host := r.Host()
	settle(t, r)
	p := r.Join(bad)
	events := record(p, match.PlayerJoined, match.PlayerChanged, match.PlayerDropped, match.PlayerLeft)
	settle(t, r)
	leaver, vanisher := join(t, r, perfect), join(t, r, perfect)
	host.Server().Do(func() { host.Server().Rename(host.Server().Player(self(leaver).ID), "Eve") })
	r.Run(time.Second)
	require.NoError(t, leaver.CloseWith("dinner"))
	vanisher.Stalled = true
	r.Run(67 * time.Second)

	var told []string
	for _, ev := range *events {
		verb := map[match.EventKind]string{match.PlayerJoined: "joined", match.PlayerChanged: "changed", match.PlayerDropped: "dropped", match.PlayerLeft: "left"}[ev.Kind]
		told = append(told, fmt.Sprintf("%s %s earlier=%t host=%t %s", ev.Player.Name, verb, ev.Earlier, ev.Player.Host, ev.Reason.Text))
	}
	assert.Equal(t, []string{
		"Player 0 joined earlier=true host=true ", "Player 1 joined earlier=true host=false ",
		"Player 2 joined earlier=false host=false ", "Player 3 joined earlier=false host=false ",
		"Eve changed earlier=false host=false ", "Eve left earlier=false host=false dinner",
		"Player 3 dropped earlier=false host=false ", "Player 3 left earlier=false host=false timed out",
	}, told)
	assert.Equal(t, []string{"Player 0", "Player 1"}, names(p))
}

func TestAPlayerWhoComesBackInTimeIsWhereTheyLeft(t *testing.T) {
	var memo string
	r := newRig(func(_ *match.Server, r *rules) {
		r.Joined = func(p *match.Player) { memo = string(p.Memo) }
		r.Left = func(p *match.Player, _ session.Reason) { p.Memo = []byte("3 frags") }
	})
	r.Options.TickRate, r.Options.Identity = 20, session.NewIdentity()
	s := r.Serve()
	first := join(t, r, perfect)
	place(s, first, 70, 0)
	require.NoError(t, first.Close())
	r.Run(4 * time.Minute)

	second := join(t, r, bad)
	assert.Equal(t, self(first).Key, self(second).Key)
	assert.Equal(t, 70.0, second.Me().X)
	assert.Equal(t, "3 frags", memo)

	twin := join(t, r, perfect)
	assert.NotEqual(t, self(second).Key, self(twin).Key, "a second window with the same identity is another player")
	assert.Zero(t, twin.Me().X)

	require.NoError(t, errors.Join(second.Close(), twin.Close()))
	r.Run(6 * time.Minute)
	assert.Zero(t, join(t, r, perfect).Me().X)
	assert.Empty(t, memo)
}

func TestAClientFindsItsWayBackAfterAnOutage(t *testing.T) {
	r := newRig(nil)
	s := r.Serve()
	p := join(t, r, bad)
	key, events := self(p).Key, record(p, match.Lost)
	place(s, p, 70, 0)
	p.Side = 1
	r.Run(20 * time.Second)
	require.Len(t, *events, 1)
	assert.Equal(t, match.Connecting, p.Stage())
	assert.ErrorIs(t, p.Send(&chat{}), session.ErrNotConnected)

	p.Side = 0
	settle(t, r)
	assert.Equal(t, key, self(p).Key)
	assert.Equal(t, 70.0, p.Me().X)
	p.Input = once(order{DX: 1})
	r.Run(time.Second)
	assert.Equal(t, 72.0, onServer(s, p).X)
}

func TestAHostIsNotTimedOutByItsOwnServer(t *testing.T) {
	for name, serverRuns := range map[string]bool{"the whole program stalls": false, "only the window stalls": true} {
		t.Run(name, func(t *testing.T) {
			left := 0
			r := newRig(func(_ *match.Server, r *rules) { r.Left = func(*match.Player, session.Reason) { left++ } })
			host := r.Host()
			settle(t, r)
			lost := record(host, match.Lost)
			host.Stalled = true
			watch(r, time.Minute, func() {
				if serverRuns {
					host.Server().Update(host.Clock)
				}
			})
			host.Stalled, host.Input = false, once(order{DX: 1})
			r.Run(3 * time.Second)
			assert.Zero(t, left)
			assert.Empty(t, *lost)
			assert.Equal(t, 2.0, onServer(host.Server(), host).X)
		})
	}
}

func TestKickingInsidePlayersReachesEverybodyAndABanHolds(t *testing.T) {
	r := newRig(func(s *match.Server, r *rules) {
		r.Left = func(p *match.Player, _ session.Reason) { s.Kick(p, "again") }
	})
	s := r.Serve()
	r.Options.Identity = session.NewIdentity()
	players := []*player{join(t, r, perfect), join(t, r, perfect), join(t, r, perfect)}
	s.Do(func() {
		for p := range s.Players() {
			s.Kick(p, "closing time")
		}
	})
	r.Run(time.Second)
	for _, p := range players {
		assert.EqualError(t, p.Err(), "kicked: closing time")
	}

	back := join(t, r, perfect)
	s.Do(func() { s.Ban(s.Player(self(back).ID), "for good") })
	r.Run(time.Second)
	assert.EqualError(t, back.Err(), "banned: for good")
	assert.Equal(t, session.Banned, refusal(t, r).Code)
}

func TestBotsPlayByTheAutopilot(t *testing.T) {
	r := newRig(func(s *match.Server, r *rules) {
		r.Start = func() { _, _ = s.AddBot("Robot", nil); _, _ = s.AddBot("Unwanted", nil) }
		r.Joined = func(p *match.Player) {
			if p.Name == "Unwanted" {
				s.Kick(p, "")
			}
		}
		r.Autopilot = func(*match.Player) order { return order{DX: 1} }
	})
	host := r.Host()
	r.Run(2 * time.Second)
	assert.Equal(t, []string{"Robot", "Player 0"}, names(host))
	var xs []float64
	for _, u := range units.Drawn(host.View()) {
		xs = append(xs, u.X)
	}
	require.Len(t, xs, 2, "a bot that was turned away leaves no entity")
	assert.InDelta(t, 2*speed, xs[0]+xs[1], speed/10)
}
