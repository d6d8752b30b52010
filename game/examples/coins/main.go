// Coins is a tiny terminal game on package match. Race the others to the $.
//
//	go run . solo
//	go run . host
//	go run . join               # the first game found on the LAN
//	go run . -lag 300ms join    # you still move at once
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"time"

	"github.com/lanfall-game/lanfall/net/match"
)

func main() {
	var opts match.Options
	flag.DurationVar(&opts.Link.Lag, "lag", 0, "round trip to add")
	flag.Parse()
	client, err := start(flag.Arg(0), flag.Arg(1), opts)
	if err == nil {
		err = play(client)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func start(mode, address string, opts match.Options) (*match.Client[Player, Move], error) {
	switch mode {
	case "solo":
		return game.Solo(opts)
	case "host":
		return game.Host(opts)
	case "join":
		return game.Join(context.Background(), address, opts)
	}
	return nil, errors.New("usage: coins [-lag 200ms] solo | host | join [ADDRESS:PORT]")
}

func play(client *match.Client[Player, Move]) error {
	defer client.Close()
	screen := openTerminal()
	defer screen.close()
	for !screen.quit && client.Err() == nil {
		client.Update(time.Now(), screen.steer)
		screen.draw(client)
		time.Sleep(time.Until(client.Next()))
	}
	return client.Err()
}
