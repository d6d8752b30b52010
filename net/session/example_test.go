package session_test

import (
	"fmt"
	"time"

	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/wire"
)

type Greeting struct{ Text string }

func (g *Greeting) Wire(c *wire.Codec) { c.String(&g.Text, 100) }

// A server and a client talk over a bad link, in memory and in virtual time.
// With sockets from transport.ListenUDP and with time.Now, it is a LAN game.
func Example() {
	var types session.Types
	session.Register[Greeting](&types)
	cfg := session.Config{Name: "Hello", Version: 1, Types: &types}

	var memory transport.Memory
	sock := memory.Open()
	server, _ := session.Listen(cfg, sock)
	badLink := netsim.Wrap(memory.Open(), netsim.Link{Lag: 100 * time.Millisecond, Loss: 0.2}, 1)
	client, _ := session.Dial(cfg, badLink, sock.Addr())
	_ = client.Send(session.Reliable, &Greeting{"hello"})

	now := time.Now()
	for range 300 {
		now = now.Add(time.Second / 60)
		for ev := range server.Poll(now) {
			if greeting, ok := ev.Message.(*Greeting); ok {
				fmt.Println("peer", ev.Peer, "says", greeting.Text)
				server.Kick(ev.Peer, "time for bed")
			}
		}
		server.Flush(now)
		for ev := range client.Poll(now) {
			if ev.Kind == session.Left {
				fmt.Println(ev.Reason.Text)
			}
		}
		client.Flush(now)
	}
	// Output:
	// peer 1 says hello
	// kicked: time for bed
}
