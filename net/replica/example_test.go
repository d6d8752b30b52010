package replica_test

import (
	"fmt"

	"github.com/lanfall-game/lanfall/net/replica"
)

func Example() {
	// One kind of entity: a position, carried forward by a velocity.
	schema := replica.Schema{{
		{Bits: 20, Signed: true, Rate: 1, Per: 1, Smooth: true},
		{Bits: 8, Signed: true},
	}}
	world := replica.NewWorld(schema, 0)
	feed, mirror := world.NewFeed(), replica.NewMirror(schema, world.Tick())
	ball := world.Add(0, []int32{0, 5})
	feed.Show(ball, 1)

	for tick := range int32(3) {
		world.Advance()
		world.Set(ball, []int32{5 * tick, 5})
		snapshot := feed.Snapshot(1000) // send this unreliably
		if err := mirror.Read(snapshot); err != nil {
			panic(err)
		}
		feed.Confirm(mirror.Ack()) // and this with the player's input
		fmt.Println(len(snapshot), "bytes")
	}

	state := make([]float64, 2)
	for entity := range mirror.All() {
		entity.Sample(2.5, 0, state)
		fmt.Println("drawn at", state[0])
	}
	// Output:
	// 8 bytes
	// 3 bytes
	// 3 bytes
	// drawn at 7.5
}
