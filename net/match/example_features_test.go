package match_test

import (
	"errors"
	"fmt"
	"time"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/match/matchtest"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// The examples run in virtual time, on package matchtest. A real game calls Solo, Host or Join.

type (
	Thing struct{ X float64 }
	Bid   struct{ Coins int }

	// These stand for a game with no avatars.
	Table      = match.Game[match.None, match.None]
	TableRules = match.Rules[match.None, match.None]
)

func (m *Bid) Wire(c *wire.Codec) { wire.Uint(c, &m.Coins) }

func layOutThing(l *replica.Layout, t *Thing) { replica.Float(l, &t.X, 0.125, 1000).Smooth() }

func walk(_ match.Tick, player, step Thing) Thing { return Thing{player.X + step.X} }

// Every player has a Thing, and each command moves it.
func ExampleGame() {
	var schema replica.Registry
	things := replica.Define(&schema, layOutThing)
	game := match.Game[Thing, Thing]{Name: "Walk", Player: things, Command: things, Step: walk}

	client, err := game.Solo(match.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer client.Close()
	for client.Err() == nil && client.Me().X < 3 {
		client.Update(time.Now(), func() Thing { return Thing{X: 1} })
		time.Sleep(time.Until(client.Next()))
	}
	fmt.Println(client.Stage())
	// Output: Playing
}

// The player pushes a crate, and sees it move long before the server can have said so.
func ExamplePredicted() {
	var schema replica.Registry
	players, crates := replica.Define(&schema, layOutThing), replica.Define(&schema, layOutThing)
	rig := matchtest.New(match.Game[Thing, Thing]{
		Name: "Push", Player: players, Command: players, Step: walk,
		Predicted: []match.Predicted{players, crates},
		Simulate: func(_ match.Tick, w *replica.World) {
			for id, crate := range crates.All(w) {
				for _, player := range players.All(w) {
					crates.Set(w, id, Thing{max(crate.X, player.X+1)})
				}
			}
		},
	})
	crates.Add(rig.Serve().World(), Thing{X: 1})
	guest := rig.Join(netsim.Link{Lag: 300 * time.Millisecond})
	rig.Run(5 * time.Second)

	guest.Input = func() Thing { return Thing{X: 1} }
	rig.Run(100 * time.Millisecond)
	for e, crate := range crates.Drawn(guest.View()) {
		fmt.Printf("drawn %.0f ahead of the player, and last sent at %.0f\n", crate.X-guest.Me().X, crates.Latest(e).X)
	}
	// Output: drawn 1 ahead of the player, and last sent at 1
}

func ExampleDefineProjectiles() {
	var schema replica.Registry
	things := replica.Define(&schema, layOutThing)
	arrows := match.DefineProjectiles(&schema, layOutThing, func(_ match.Tick, arrow Thing) (Thing, bool) {
		return Thing{arrow.X + 1}, arrow.X < 500
	})
	rig := matchtest.New(match.Game[Thing, Thing]{
		Name: "Archery", Player: things, Command: things, Projectiles: []match.ProjectileType{arrows},
		Step: func(t match.Tick, archer, _ Thing) Thing {
			if archer.X == 0 {
				arrows.Launch(t, archer)
			}
			return Thing{X: 1}
		},
	})
	archer := rig.Host()
	rig.Run(time.Second)
	for arrow := range match.DrawnProjectiles(archer.Client, arrows) {
		fmt.Println("an arrow of player", arrow.Owner)
	}
	// Output: an arrow of player 0
}

func ExampleCall() {
	bid := match.DefineCall[Bid, Bid]()
	rig := matchtest.New(Table{Name: "Auction", Messages: bid.Register, Rules: func(s *match.Server) TableRules {
		var best Bid
		bid.Handle(s, func(_ *match.Player, offer Bid) (Bid, error) {
			if offer.Coins <= best.Coins {
				return best, errors.New("bid more")
			}
			best = offer
			return best, nil
		})
		return TableRules{}
	}})
	bidder := rig.Host()
	for _, coins := range []int{5, 3} {
		pending := bid.Start(bidder.Client, Bid{coins})
		rig.Until(time.Second, pending.Done)
		fmt.Println(pending.Result())
	}
	// Output:
	// {5} <nil>
	// {0} bid more
}

func ExampleHandle() {
	rig := matchtest.New(Table{Name: "Auction", Messages: session.Register[Bid], Rules: func(s *match.Server) TableRules {
		match.Handle(s, func(from *match.Player, bid *Bid) { fmt.Println(from.Name, "bids", bid.Coins) })
		return TableRules{}
	}})
	bidder := rig.Host()
	rig.Settle(time.Second)
	fmt.Println(bidder.Send(&Bid{5}))
	rig.Run(time.Second)
	// Output:
	// <nil>
	// Player 0 bids 5
}

// A player with no avatar sees what is near their scout.
func ExampleRangeFilter() {
	var schema replica.Registry
	type Unit struct{ X, Y int }
	units := replica.Define(&schema, func(l *replica.Layout, u *Unit) {
		l.Position(replica.Int(l, &u.X, 0, 1000), replica.Int(l, &u.Y, 0, 1000))
	})
	rig := matchtest.New(Table{Name: "Fog", Schema: &schema, Rules: func(s *match.Server) TableRules {
		return TableRules{
			Start:  func() { units.Add(s.World(), Unit{900, 900}) },
			Joined: func(p *match.Player) { p.Viewpoints = []replica.ID{units.Add(s.World(), Unit{10, 10})} },
			Filter: match.RangeFilter(s, 100, nil),
		}
	}})
	general := rig.Host()
	rig.Run(time.Second)
	for _, unit := range units.Drawn(general.View()) {
		fmt.Println(unit)
	}
	// Output: {10 10}
}

// counting is a game whose whole state is one number.
var counting = Table{Name: "Count", Rules: func(s *match.Server) TableRules {
	var count byte
	return TableRules{
		Start: func() { count = 42 },
		Save:  func() []byte { return []byte{count} },
		Restore: func(saved, _ []byte) error {
			if len(saved) != 1 {
				return errors.New("the saved state is damaged")
			}
			count = saved[0]
			fmt.Println("going on from", count)
			return nil
		},
	}
}}

func ExampleServer_SaveGame() {
	server := matchtest.New(counting).Host().Server()
	var saved []byte
	var err error
	server.Do(func() { saved, err = server.SaveGame() })
	fmt.Println(err)

	nextDay := matchtest.New(counting)
	nextDay.Options.Resume = saved
	nextDay.Host()
	// Output:
	// <nil>
	// going on from 42
}

// The host is cut off from both guests, who go on without it. Only their result is ever announced.
func ExampleServer_Commit() {
	rig := matchtest.New(counting)
	host, heir := rig.Host(), rig.Join(netsim.Link{})
	rig.Join(netsim.Link{})
	rig.Run(time.Second)

	host.Side = 1
	rig.Run(5 * time.Second)
	for name, server := range map[string]*match.Server{"host": host.Server(), "heir": heir.Server()} {
		server.Do(func() { server.Commit(func() { fmt.Println("the result of the", name, "is final") }) })
	}
	rig.Run(5 * time.Second)
	// Output:
	// going on from 42
	// the result of the heir is final
}
