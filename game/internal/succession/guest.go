package succession

import (
	"iter"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/net/migrate"
	"github.com/lanfall-game/lanfall/net/session"
)

// Guest is a client.Link that follows a match from host to host, and finds it
// again after a break.
type Guest struct {
	*migrate.Node
	Client *client.Client
	// OnPromoted is called from Poll when the player must host; see Inherit.
	// A Guest without one needs migrate.Config.NeverHost.
	OnPromoted func(migrate.Event)
	// Impatient ends the client, not waiting for a return, when the server is
	// lost and has no heir.
	Impatient bool
}

// Follow returns a Guest whose Client plays over node.
func Follow(node *migrate.Node, opts client.Options) *Guest {
	g := &Guest{Node: node}
	g.Client = client.New(g, opts)
	return g
}

// Poll yields the session's events and deals with the rest.
func (g *Guest) Poll(now time.Time) iter.Seq[session.Event] {
	return func(yield func(session.Event) bool) {
		for ev := range g.Node.Poll(now) {
			switch ev.Kind {
			case migrate.Lost:
				if ev.Name != "" || !g.Impatient {
					g.Client.Lost(ev.Reason, ev.Name)
					continue
				}
				ev.Kind = session.Left
			case migrate.Moving:
				g.Client.Found(ev.Name)
			case migrate.Promoted:
				g.Client.MoveTo(g.Client.Name())
				g.OnPromoted(ev)
			}
			if !yield(ev.Event) {
				return
			}
		}
	}
}
