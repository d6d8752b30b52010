package match_test

import (
	"fmt"
	"time"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/match/matchtest"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A Line is a message. Its one method both writes and reads it.
type Line struct{ Text string }

func (m *Line) Wire(c *wire.Codec) { c.String(&m.Text, 400) }

func Example_messages() {
	game := match.Game[match.None, match.None]{
		Name: "Chat", Messages: session.Register[Line],
		Rules: func(s *match.Server) (rules match.Rules[match.None, match.None]) {
			match.Handle(s, func(from *match.Player, line *Line) {
				_ = s.Broadcast(&Line{fmt.Sprintf("%s: %.60s", from.Name, line.Text)})
			})
			return rules
		},
	}

	rig := matchtest.New(game)
	host, guest := rig.Host(), rig.Join(netsim.Link{Lag: 100 * time.Millisecond, Loss: 0.2})
	host.OnEvent = func(ev match.Event) {
		if line, ok := ev.Message.(*Line); ok {
			fmt.Println(line.Text)
		}
	}
	rig.Settle(10 * time.Second)
	if err := guest.Send(&Line{"hello"}); err != nil {
		fmt.Println(err)
	}
	rig.Run(3 * time.Second)
	// Output: Player 1: hello
}
