package proto

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/wire"
)

// replayFormat says how Lanfall's replays are stored.
//
// A replay must open in every later release. It names each entity, each
// broadcast message, Setup and Profile by their Go types and fields, and holds
// the numbers of constants such as sim.Killed. So add constants only at the end
// of their lists, and enter a renamed entity, entity field or message in Renamed.
// A message's or the Setup's renamed field keeps its old name in a json tag.
// The tests of package replays play a file from the first release.
var replayFormat = match.ReplayFormat{
	// The name is fixed, because users can change the protocol's.
	Name: "Lanfall", Setup: new(Setup), Info: new(Profile),
	// Figures and Loadouts show all that the entities left out would, and nobody votes in a replay.
	Omit:    []string{"Self", "Command", "Noise", "Vitals", "Lobby", "Ballot", "Header", "Bracket", "Champion"},
	Renamed: map[string]string{},
}

// PhaseChange marks in a replay where the warm-up or the match ended. It is never sent.
type PhaseChange struct{ Phase entities.Phase }

// Wire lays the message out.
func (m *PhaseChange) Wire(c *wire.Codec) { wire.Bits(c, &m.Phase, 2) }

// IsFrag reports whether the event is one player killing another.
func (d GameEvent) IsFrag() bool {
	return d.Kind == sim.Killed && d.Slot != sim.Nobody && d.Slot != d.Other
}
