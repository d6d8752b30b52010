package play

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/net/match"
)

// CanHost is false in a browser. It is a constant so that the linker leaves the server out there.
const CanHost = false

// Server stands in for the real one, which is never started in a browser. The
// linker would keep much of what a field of the real type leads to.
type Server struct {
	Net *match.Server
	serverMethods
}

// serverMethods are those of server.Server that this package and the window call.
type serverMethods interface {
	Rules() proto.Rules
	Status() server.Status
	Arena() *arena.Arena
	Reload(old, saved *arena.Arena) error
	Execute(line string, origin server.Origin) (server.Reply, error)
	Configure(func(*server.Settings))
	Restart(*arena.Arena, entities.Mode) error
	SetPaused(bool)
	SetSwitches(server.Switches)
	SetPractice(bool)
	SetRoomLink(bool, Link)
}

func newServer(*match.Server, server.Options) *Server { return nil }

type site struct{}

func (*Hosted) serveSite(Options) {}
func (*Hosted) closeSite()        {}

// Pages lists the addresses of the server's page.
func (*Hosted) Pages() []string { return nil }
