package lab

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/netsim"
)

// Sight is how well filtering did. It looks in all directions at once, not
// only where the player faces.
type Sight struct {
	// Arrivals counts enemies coming into line of sight. Late is those that
	// were not yet on the wire, and Glimpses those of the late that were gone
	// again within a tenth of a second.
	Arrivals, Late, Glimpses int
	// Hidden counts, in every frame, the enemies with no line of sight, and
	// Sent those of them that were on the wire all the same.
	Hidden, Sent int
}

// MeasureSight has bots play as network clients behind a link. Each one's
// frames are compared with where the others truly were at the moment drawn.
func MeasureSight(a *arena.Arena, players int, link netsim.Link, d time.Duration) (s Sight) {
	l := New(server.Options{Settings: Settings(), Arena: a})
	for range players {
		l.JoinBot(link)
	}
	l.Settle()

	// A player's prediction is ahead of the server, and a viewer's frame is
	// behind it, so the truth is looked up that many frames back.
	var past [][]entities.Player
	// In a crowd the first few stand for all, which keeps the measuring quick.
	viewers := min(players, 16)
	pairs := make([]pair, viewers*players)
	l.Frames(d, int(l.Rate), func() {
		now := make([]entities.Player, players)
		frames := make([]*client.Frame, viewers)
		for i, p := range l.Players {
			now[i] = p.Self()
			if i < viewers {
				frames[i] = p.Frame(p.Now)
			}
		}
		past = append(past[max(len(past)-2*int(l.Rate), 0):], now)
		for i, f := range frames {
			back := int((link.Lag+f.Network.Interpolation)/l.Rate.Period()) + 1
			// Nobody can know of a spawn or a teleport before the server says.
			settled := len(past) - 1 - back - int(l.Rate)/4
			for j, other := range l.Players {
				if j == i || settled < 0 {
					continue
				}
				target, earlier := past[len(past)-1-back][j], past[settled]
				fair := now[i].Status == entities.Alive && now[i].Life == earlier[i].Life && now[j].Status == entities.Alive &&
					now[j].Life == earlier[j].Life && now[j].Warps == earlier[j].Warps
				member, _ := other.Net.Self()
				pairs[i*players+j].follow(&s, fair, inSight(a, f.Scene.Camera.Pos, sim.Position(&target)), drawn(f.Scene.Players, member.ID))
			}
		}
	})
	return s
}

// pair follows one viewer and one target from frame to frame.
type pair struct {
	hidden bool
	// missing is for how many frames a target that came late has been in sight.
	missing int
}

func (p *pair) follow(s *Sight, fair, visible, sent bool) {
	const glimpse = entities.TickRate / 10
	switch {
	case !fair:
		*p = pair{}
	case !visible:
		s.Hidden++
		if sent {
			s.Sent++
		}
		if p.missing > 0 && p.missing <= glimpse {
			s.Glimpses++
		}
		*p = pair{hidden: true}
	case p.hidden:
		*p = pair{}
		s.Arrivals++
		if !sent {
			s.Late++
			p.missing = 1
		}
	case p.missing > 0:
		p.missing++
	}
}

func inSight(a *arena.Arena, eye, origin geom.Vec) bool {
	return !a.Blocked(eye, origin.Up(sim.EyeHeight), nil) || !a.Blocked(eye, origin, nil)
}

func drawn(players []scene.Figure, slot int) bool {
	for _, p := range players {
		if p.ID == slot {
			return true
		}
	}
	return false
}
