package replica_test

import (
	"fmt"

	"github.com/lanfall-game/lanfall/net/replica"
)

func Example() {
	type Ball struct{ X, Speed float64 }
	var schema replica.Registry
	balls := replica.Define(&schema, func(l *replica.Layout, b *Ball) {
		speed := replica.Float(l, &b.Speed, 1, 500)
		replica.Float(l, &b.X, 0.5, 10_000).Smooth().MovesBy(speed, 1)
	})
	const rate = 60
	world, mirror := schema.NewWorld(rate, 0), schema.NewMirror(rate)
	feed, view := world.NewFeed(), mirror.View()
	ball := balls.Add(world, Ball{})

	for tick := range 3 {
		world.Advance()
		balls.Set(world, ball, Ball{X: 5 * float64(tick), Speed: 5 * rate})
		snapshot := feed.Snapshot(1000) // send this unreliably
		if err := mirror.Read(snapshot); err != nil {
			panic(err)
		}
		feed.Confirm(mirror.Ack()) // and this with the player's input
		fmt.Println(len(snapshot), "bytes")
	}

	view.Advance(2.5)
	for _, b := range balls.Drawn(view) {
		fmt.Println("drawn at", b.X)
	}
	// Output:
	// 8 bytes
	// 3 bytes
	// 3 bytes
	// drawn at 7.5
}

func ExampleLayout_Owner() {
	type Hand struct {
		Player uint64
		Card   int
	}
	var schema replica.Registry
	hands := replica.Define(&schema, func(l *replica.Layout, h *Hand) {
		l.Owner(&h.Player)
		replica.Int(l, &h.Card, 1, 13)
	})
	world, mirror := schema.NewWorld(20, 0), schema.NewMirror(20)
	hands.Add(world, Hand{Player: 100, Card: 7})
	hands.Add(world, Hand{Player: 200, Card: 12})

	feed := world.NewFeed()
	feed.SetKeys(200, 0) // package match does this for each player
	if err := mirror.Read(feed.Snapshot(1000)); err != nil {
		panic(err)
	}
	for e := range hands.Newest(mirror.View()) {
		fmt.Println(hands.Latest(e))
	}
	// Output: {200 12}
}
