// Coins is a tiny terminal game that shows the networking packages at work:
// single-player, hosting, discovery and prediction. Race the others to the $.
//
//	go run . solo
//	go run . host
//	go run . join               # the first game found on the LAN
//	go run . -lag 300ms join    # you still move at once
package main

import (
	"errors"
	"flag"
	"fmt"
	"net/netip"
	"os"
	"time"

	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/predict"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

var lan = discover.Config{Name: gameName, Version: 1}

func main() {
	lag := flag.Duration("lag", 0, "round trip to add")
	flag.Parse()
	if err := run(flag.Arg(0), *lag); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(mode string, lag time.Duration) error {
	var memory transport.Memory
	inside := memory.Open()
	mine, addr, served := memory.Open(), inside.Addr(), []transport.Socket{inside}
	switch mode {
	case "solo":
	case "host":
		udp, err := transport.ListenUDPFrom(6180)
		if err != nil {
			return err
		}
		beacon, err := discover.Announce(lan, discover.Info{Name: "Coins", Port: udp.Addr().Port()})
		if err != nil {
			return err
		}
		defer beacon.Close()
		served = append(served, udp)
	case "join":
		var err error
		if addr, err = find(); err != nil {
			return err
		}
		if mine, err = transport.ListenUDP(":0"); err != nil {
			return err
		}
	default:
		return errors.New("usage: coins [-lag 200ms] solo|host|join")
	}
	var srv *server
	if mode != "join" {
		s, err := session.Listen(config(), served...)
		if err != nil {
			return err
		}
		srv = newServer(s)
		defer func() { srv.Close(time.Now()) }()
	}
	c, err := session.Dial(config(), netsim.Wrap(mine, netsim.Link{Lag: lag}, 1), addr)
	if err != nil {
		return err
	}
	defer func() { c.Close(time.Now()) }()
	return play(srv, newClient(c))
}

func find() (netip.AddrPort, error) {
	browser, err := discover.Browse(lan)
	if err != nil {
		return netip.AddrPort{}, err
	}
	defer browser.Close()
	for ; browser.Hint() == ""; time.Sleep(tick) {
		if servers := browser.Servers(); len(servers) > 0 {
			return servers[0].Addr, nil
		}
	}
	return netip.AddrPort{}, errors.New(browser.Hint())
}

// play runs the game until the player quits. srv is nil on a guest's machine.
func play(srv *server, c *client) error {
	screen := openTerminal()
	defer screen.close()
	for pacer := predict.NewPacer(tick); !screen.quit; time.Sleep(5 * time.Millisecond) {
		if err := c.update(time.Now(), screen.steer); err != nil {
			return err
		}
		for range pacer.Due(time.Now()) {
			if srv != nil {
				srv.tick(time.Now())
			}
			screen.draw(c)
		}
	}
	return nil
}
