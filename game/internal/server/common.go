package server

import (
	"time"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/rotation"
	"github.com/lanfall-game/lanfall/game/internal/server/visibility"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/wire"
)

// In a match of up to maxCheckpointed players a frag is saved before it is
// announced. A larger one has so many that it relies on the regular saves.
const maxCheckpointed = 64

// common is what every part of the server works on: the match being played, who
// is in it, and the ways to tell them. It knows none of the parts.
type common struct {
	net      *match.Server
	settings Settings
	rate     sim.Rate
	seed     uint64
	solo     bool
	// arena and world are nil until the first match has begun.
	arena *loadedArena
	world *sim.World
	roster
	onLog func(proto.LogEntry)
}

// loadedArena is an arena with what is kept while matches are played in it.
type loadedArena struct {
	*arena.Arena
	// name is what players call it.
	name     string
	geometry *visibility.Geometry
}

func (l *loadedArena) content() match.Content { return match.LazyContent(l.Hash, l.Pack) }

// load makes a the present arena.
func (c *common) load(a *arena.Arena, name string) {
	if c.arena == nil || c.arena.Hash != a.Hash {
		c.arena = &loadedArena{Arena: a, name: name, geometry: visibility.NewGeometry(a)}
	}
}

// current is the present match, to be played again.
func (c *common) current() rotation.Choice {
	return rotation.Choice{Name: c.arena.name, Hash: c.arena.Hash, Mode: c.settings.Mode, At: rotation.Unlisted, Arena: c.arena.Arena}
}

// matchTitle names the match's mode and arena.
func (c *common) matchTitle() string {
	if c.world.Rules.Instagib {
		return c.world.Rules.Mode.Title() + " with instagib in " + c.arena.name
	}
	return c.world.Rules.Mode.Title() + " in " + c.arena.name
}

func (c *common) applySwitches() {
	var rewind, delay time.Duration
	if c.settings.LagCompensation {
		rewind = maxRewind
	}
	if c.settings.InputDelay {
		delay = maxInputDelay
	}
	c.net.SetMaxRewind(rewind)
	c.net.SetMaxInputDelay(delay)
}

// uptime is the server's own count of ticks, which unlike the match's does not stop for a pause.
func (c *common) uptime() int64 { return c.net.World().Tick() }

// every reports whether this tick is one of those that lie d apart.
func (c *common) every(d time.Duration) bool { return c.uptime()%c.rate.Ticks(d) == 0 }

// wholeSeconds rounds ticks up, so that a countdown ends as it reaches 0.
func (c *common) wholeSeconds(ticks int64) int {
	return int((max(ticks, 0) + int64(c.rate) - 1) / int64(c.rate))
}

// checkpoint has what is about to be announced saved first.
func (c *common) checkpoint() {
	if c.count <= maxCheckpointed {
		c.net.Checkpoint()
	}
}

// tell and tellAll send one of package proto's messages, whose limits the server keeps to.
func (c *common) tell(m *member, msg wire.Message) { _ = c.net.Send(m.Player, msg) }
func (c *common) tellAll(msg wire.Message)         { _ = c.net.Broadcast(msg) }

// notify shows one player a sentence.
func (c *common) notify(m *member, text string) {
	c.tell(m, &proto.Notice{Text: wire.Clean(text, proto.MaxChat)})
}

// refuse tells a player why their request was not granted.
func (c *common) refuse(m *member, why error) { c.notify(m, proto.Sentence(why.Error())) }

// announce tells everybody, and the server's own log.
func (c *common) announce(text string) {
	text = wire.Clean(text, proto.MaxChat)
	c.tellAll(&proto.Notice{Text: text})
	c.log(proto.LogEntry{Kind: proto.Info, Text: text})
}

// announceChange is announce for something that the next host must know of too.
func (c *common) announceChange(text string) {
	c.checkpoint()
	c.announce(text)
}

func (c *common) log(entry proto.LogEntry) {
	if c.onLog != nil {
		c.net.Defer(func() { c.onLog(entry) })
	}
}
