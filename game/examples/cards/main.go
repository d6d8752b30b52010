// Cards is a game of eights in a terminal. It shows hands that only their owners
// are sent, calls with replies, and players who need no avatar.
//
//	go run ./game/examples/cards -name Ada host
//	go run ./game/examples/cards -name Bo join    # the first game found on the LAN
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/lanfall-game/lanfall/net/match"
)

type client = match.Client[match.None, match.None]

func main() {
	var opts match.Options
	flag.StringVar(&opts.Player, "name", "", "your name")
	flag.DurationVar(&opts.Link.Lag, "lag", 0, "round trip to add")
	flag.Parse()
	c, err := start(flag.Arg(0), flag.Arg(1), opts)
	if err == nil {
		err = play(c)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func start(mode, address string, opts match.Options) (*client, error) {
	switch mode {
	case "host":
		return game.Host(opts)
	case "join":
		return game.Join(context.Background(), address, opts)
	}
	return nil, errors.New("usage: cards [-name NAME] [-lag 200ms] host | join [ADDRESS:PORT]")
}

func play(c *client) error {
	defer c.Close() // a host hands the table over
	lines := make(chan string)
	go func() {
		for in := bufio.NewScanner(os.Stdin); in.Scan(); {
			lines <- strings.ToLower(strings.TrimSpace(in.Text()))
		}
		lines <- "q"
	}()
	var shown string
	var pending *match.Pending[Move]
	for c.Err() == nil {
		c.Update(time.Now(), nil)
		screen, hand := describe(c)
		if screen != shown {
			shown = screen
			fmt.Print(screen)
		}
		if pending != nil && pending.Done() {
			if _, err := pending.Result(); err != nil {
				fmt.Printf("No: %v.\n", err)
			}
			pending = nil
		}
		select {
		case line := <-lines:
			switch number, _ := strconv.Atoi(line); {
			case line == "q":
				return nil
			case c.Alone():
				c.PlayAlone()
			case pending != nil:
				fmt.Println("Your last move is still on its way.")
			case line == "d":
				pending = move.Start(c, Move{Draw: true})
			case number >= 1 && number <= len(hand):
				pending = move.Start(c, Move{Card: hand[number-1]})
			default:
				fmt.Println("Type a card's number, d to draw, or q to quit.")
			}
		case <-time.After(time.Until(c.Next())):
		}
	}
	return c.Err()
}

// describe returns the table as text, and the player's own cards.
func describe(c *client) (screen string, hand []Card) {
	if c.Alone() {
		return "Nobody can be reached. Press Enter to go on alone.\n", nil
	}
	var out strings.Builder
	var table Table
	for _, table = range tables.Drawn(c.View()) {
	}
	if table.Turn == 0 {
		return "Looking for the table...\n", nil
	}
	names := map[uint64]string{}
	for p := range c.Players() {
		names[p.Key] = p.Name
	}
	for p := range c.Held() {
		names[p.Key] = p.Name + " (away)"
	}
	self, _ := c.Self()
	fmt.Fprintf(&out, "\n%s\nOn the table: %v\n", table.News, table.Top)
	for _, seat := range seats.Drawn(c.View()) {
		if seat.Player == self.Key {
			hand = seat.Hand
		} else {
			fmt.Fprintf(&out, "%s has %d cards.\n", names[seat.Player], seat.Count)
		}
	}
	out.WriteString("Your hand:")
	for i, card := range hand {
		fmt.Fprintf(&out, "  [%d] %v", i+1, card)
	}
	if table.Turn == self.Key {
		out.WriteString("\nYour turn: a card's number, or d to draw.\n")
	} else {
		fmt.Fprintf(&out, "\nWaiting for %s.\n", names[table.Turn])
	}
	return out.String(), hand
}
