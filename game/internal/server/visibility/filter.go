// Package visibility is Lanfall's interest management: it shows each client the
// players and objects that it could soon see or hear, and hides the rest.
//
// In each tick the server calls [Filter.Track] for every player, and then
// [Filter.Review]. A small match tests lines between each two players (lines.go).
// A crowd asks a table of which cells of the arena see which (crowd.go and cells.go).
package visibility

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/workers"
)

// Background runs slow work in another goroutine, and then the function that
// the work returns where the Filter may be used.
type Background func(work func() (then func()))

// Geometry is what is worked out from an arena. Keep it while matches are played in the same one.
type Geometry struct {
	arena *arena.Arena
	walls *arena.Walls
	// cells is nil until a match has had a crowd.
	cells *cellTable
}

// NewGeometry prepares an arena.
func NewGeometry(a *arena.Arena) *Geometry { return &Geometry{arena: a, walls: a.Walls()} }

// A Filter decides what each client is sent of one match.
type Filter struct {
	// ShowAll sends also what walls hide. It may be changed at any time.
	ShowAll bool

	world      *sim.World
	geometry   *Geometry
	rate       sim.Rate
	background Background

	// players and summaries are indexed by slot. A free slot's player is nil.
	players   []*player
	summaries []summary
	// people and count are the numbers of people, and of people and bots.
	people, count int
	crowded       bool
	objects       []*Object
	// moved lists the players that were put somewhere else, until they have been reviewed there.
	moved []*player
	// tick is the present one, and every the ticks between two reviews of one client.
	tick, every int64
	// due lists the viewers whose turn it is.
	due []*player
	// rows holds, for each worker, the cellTable's verdict on each cell for the viewer being reviewed.
	rows     [workers.Max][]chance
	arrivals []arrival
}

// New returns the Filter of a match that has no players yet.
func New(world *sim.World, geometry *Geometry, background Background) *Filter {
	return &Filter{world: world, geometry: geometry, rate: world.Rules.Rate(), background: background}
}

// A Subject is a person or a bot with a seat in the match.
type Subject struct {
	Slot int
	Bot  bool
	// These are the entities that others are sent of the player.
	Figure, Noise, Vitals replica.ID
	// Latency tells how far the player's prediction is ahead of what they are sent.
	Latency func() time.Duration
}

// A player is where a Subject is and could soon be, and whom they are sent.
type player struct {
	Subject
	feed      *replica.Feed
	following int

	pos   geom.Vec
	reach reach
	// beyond holds the reaches behind the pads and teleporters that are within reach.
	beyond []reach
	// wall is what last hid something from the player.
	wall arena.Wall
	// pairs and subscriptions are indexed by slot, and grow as needed.
	pairs         []pair
	subscriptions []subscription
	// These hold about fullRatePlayers and mostPlayers of those who could be seen.
	fullRate, sent horizon
}

// A summary is what a review reads of each other player. These lie side by side,
// because a review of a thousand players would spend its time fetching them.
type summary struct {
	pos    geom.Vec
	shotAt int64
	cells  cellSet
	yaw    uint16
	team   entities.Team
	// playing is set for a player who is in the arena.
	playing, bot bool
}

// Add makes a player known.
func (f *Filter) Add(p Subject) {
	f.Remove(p.Slot)
	for len(f.players) <= p.Slot {
		f.players = append(f.players, nil)
		f.summaries = append(f.summaries, summary{})
	}
	f.players[p.Slot] = &player{Subject: p, following: sim.Nobody, fullRate: noHorizon, sent: noHorizon}
	f.summaries[p.Slot] = summary{bot: p.Bot}
	f.count++
	if !p.Bot {
		f.people++
	}
}

// Remove forgets the player in a slot, if there is one.
func (f *Filter) Remove(slot int) {
	p := f.at(slot)
	if p == nil {
		return
	}
	f.players[slot], f.summaries[slot] = nil, summary{}
	f.count--
	if !p.Bot {
		f.people--
	}
	for _, other := range f.players {
		if other != nil && slot < len(other.pairs) {
			other.pairs[slot] = pair{}
		}
		if other != nil && slot < len(other.subscriptions) {
			other.subscriptions[slot] = subscription{}
		}
	}
}

// State is what the Filter cannot read of a player in the sim.World.
type State struct {
	// Feed is nil for a player who is sent nothing, and another after a reconnection.
	Feed *replica.Feed
	// Following is the slot through whose eyes the player looks, or sim.Nobody.
	Following int
	// ShotAt is the snapshot in which the player last fired.
	ShotAt int64
	// Jumped is set if the player has just spawned or teleported, or looks from another place.
	Jumped bool
}

// Track notes how a player is in this tick.
func (f *Filter) Track(slot int, state State) {
	p, seat := f.players[slot], &f.world.Seats[slot]
	reconnected := p.feed != state.Feed
	if reconnected {
		clear(p.subscriptions)
	}
	if reconnected || state.Jumped {
		f.moved = append(f.moved, p)
	}
	p.feed = state.Feed
	p.following = state.Following
	p.pos = sim.Position(&seat.Player)
	s := &f.summaries[slot]
	*s = summary{pos: p.pos, shotAt: state.ShotAt, cells: s.cells, yaw: seat.Yaw, team: seat.Team, playing: seat.Playing() && !seat.Away, bot: p.Bot}
}

// CanExplain reports whether Explain works for a viewer. A crowd has no tests for bots to be put to.
func (f *Filter) CanExplain(slot int) bool {
	p := f.at(slot)
	return p != nil && (p.feed != nil || p.Bot && !f.crowded)
}

// Explain tells what a viewer is sent of another player: the figure, or else only the gunfire.
// A bot is sent nothing, so it is put to the tests that a person in its place would be.
func (f *Filter) Explain(viewerSlot, otherSlot int) (seen, heard bool) {
	viewer, other := f.players[viewerSlot], f.players[otherSlot]
	if viewer.feed != nil {
		return viewer.feed.Shows(other.Figure), viewer.feed.Shows(other.Noise)
	}
	var hints wallHints
	seen = f.seesAll(viewer) || f.world.Mates(viewerSlot, otherSlot) || viewer.couldSee(other, f.geometry.walls, &hints)
	return seen, f.hears(&f.summaries[otherSlot], viewer.pos)
}

func (f *Filter) at(slot int) *player {
	if slot < 0 || slot >= len(f.players) {
		return nil
	}
	return f.players[slot]
}

// seesAll reports whether a viewer is sent players whom walls hide.
func (f *Filter) seesAll(viewer *player) bool {
	return f.ShowAll || f.summaries[viewer.Slot].team == entities.Spectator
}

// looksForItself reports whether a player is sent just what can be seen from their own place, so that sight is mutual.
func (f *Filter) looksForItself(p *player) bool { return f.eyesOf(p) == p && !f.seesAll(p) }

// eyesOf returns the player from whose place a viewer is sent what can be seen.
// Somebody who is out looks only from a living team-mate, and so learns nothing
// that the team could not see.
func (f *Filter) eyesOf(viewer *player) *player {
	if followed := f.at(viewer.following); followed != nil {
		return followed
	}
	return viewer
}
