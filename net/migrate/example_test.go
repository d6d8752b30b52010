package migrate_test

import (
	"fmt"
	"time"

	"github.com/lanfall-game/lanfall/net/migrate"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

// Ann's machine dies, and Bob takes over with the score.
func Example() {
	var types session.Types
	migrate.Register(&types)
	game := session.Config{Name: "Example", Types: &types}

	var memory transport.Memory
	annsSocket := memory.Open()
	host, _, _ := migrate.Open(migrate.Config{Session: game, Name: "Ann"}, annsSocket)
	_ = host.Carry([]byte("3 to 2"))
	node, _ := migrate.Join(migrate.Config{Session: game, Name: "Bob"}, memory.Open(), annsSocket.Addr())

	now := time.Now()
	for tick := range 600 {
		now = now.Add(time.Second / 60)
		if tick == 60 {
			annsSocket.Close()
		}
		for range host.Poll(now) {
		}
		host.Flush(now)

		for ev := range node.Poll(now) {
			switch ev.Kind {
			case session.Joined:
				fmt.Println("playing")
			case migrate.Lost:
				fmt.Println(ev.Reason.Text+", moving to", ev.Name)
			case migrate.Promoted:
				host = ev.Host
				fmt.Println("hosting from", string(ev.State))
			}
		}
		node.Flush(now)
	}
	// Output:
	// playing
	// timed out, moving to Bob
	// hosting from 3 to 2
	// playing
}
