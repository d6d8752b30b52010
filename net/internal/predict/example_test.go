package predict_test

import (
	"fmt"

	"github.com/lanfall-game/lanfall/net/internal/predict"
)

func Example() {
	step := func(position, move int) int { return position + move }

	// The client shows each move at once.
	client := predict.New(step)
	client.Apply(+1)
	fmt.Println("shown:", client.Apply(+1))

	// The server runs one a tick, and knows of a gust of wind besides.
	var queue predict.Queue[int]
	queue.Put(client.Pending(32))
	position := 10
	for move := range queue.Tick() {
		position = step(position, move)
	}

	// The client takes the server's word, and runs its later move again.
	fmt.Println("corrected:", client.Reconcile(queue.Last(), position))
	fmt.Println("shown:", client.State())
	// Output:
	// shown: 2
	// corrected: true
	// shown: 12
}
