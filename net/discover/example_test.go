package discover_test

import (
	"fmt"
	"log"
	"time"

	"github.com/lanfall-game/lanfall/net/discover"
)

// This example broadcasts, so the tests compile it but do not run it.
func Example() {
	game := discover.Config{Name: "My game", Version: 1}
	beacon, err := discover.Announce(game, discover.Info{Name: "Attic", Port: 6172, MaxPlayers: 8})
	if err != nil {
		log.Fatal(err)
	}
	defer beacon.Close()

	browser, err := discover.Browse(game)
	if err != nil {
		log.Fatal(err)
	}
	defer browser.Close()
	time.Sleep(time.Second)
	for _, server := range browser.Servers() {
		fmt.Println(server.Name, server.Addr, server.Ping)
	}
	fmt.Println(browser.Hint())
}
