package bot

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// second is in ticks, at the rate that tests play at unless they choose another.
const second = entities.TickRate

var give = (&sim.Env{Rate: sim.DefaultRate}).Give

// A match is bots in a world, and a record of what they did.
type match struct {
	*sim.World
	view    View
	players []*player
	// dummies are seated after the players.
	dummies  []*entities.Command
	happened map[sim.EventKind]int
}

type player struct {
	*Bot
	cmd entities.Command
	// kills are of others; mishaps are deaths by the arena or the bot's own rockets.
	kills, mishaps int
	// stay is the longest time in ticks that the bot spent alive in one spot.
	stay        int64
	stayAt      geom.Vec
	spot        geom.Vec
	arrived     int64
	spawnsFound map[int]bool
}

// newMatch seats a bot of each skill given. Teams alternate.
func newMatch(m *Map, mode entities.Mode, seed uint64, skills ...Skill) *match {
	return newMatchBy(m, sim.Rules{Mode: mode}, seed, skills...)
}

func newMatchBy(m *Map, rules sim.Rules, seed uint64, skills ...Skill) *match {
	g := &match{World: sim.NewWorld(m.arena, rules, 0, seed), happened: map[sim.EventKind]int{}}
	for slot, skill := range skills {
		g.Join(slot, entities.Orange+entities.Team(slot%2))
		g.players = append(g.players, &player{Bot: New(m, skill, seed<<16+uint64(slot)), spawnsFound: map[int]bool{}})
	}
	g.EndTick()
	return g
}

func (g *match) tick() {
	g.view.Read(g.World)
	for slot, p := range g.players {
		g.view.Sit(g.World, slot)
		p.cmd = p.Think(&g.view)
		g.Run(g.Tick, slot, p.cmd, nil)
		g.observe(p, &g.Seats[slot].Player)
	}
	for i, cmd := range g.dummies {
		g.Run(g.Tick, len(g.players)+i, *cmd, nil)
	}
	g.EndTick()
	for _, n := range g.Events {
		g.happened[n.Kind]++
		switch mishap := n.Slot == sim.Nobody || n.Slot == n.Other; {
		case n.Kind != sim.Killed:
		case mishap && n.Other < len(g.players):
			g.players[n.Other].mishaps++
		case !mishap && n.Slot < len(g.players):
			g.players[n.Slot].kills++
		}
	}
	g.Events = g.Events[:0]
}

func (g *match) observe(p *player, state *entities.Player) {
	const spotRadius, spawnArea = 96, 200
	pos := sim.Position(state)
	if state.Status != entities.Alive || pos.Dist(p.spot) > spotRadius {
		p.spot, p.arrived = pos, g.Tick
		// Being put at a spawn is not finding it.
		for i, spawn := range g.Arena.Spawns {
			if state.Status == entities.Alive && p.now-p.bornAt > 3*time.Second && spawn.Pos.Dist(pos) < spawnArea && !g.Arena.Blocked(pos, spawn.Pos, nil) {
				p.spawnsFound[i] = true
			}
		}
	}
	if g.Tick-p.arrived > p.stay {
		p.stay, p.stayAt = g.Tick-p.arrived, pos
	}
}

func (g *match) play(ticks int) {
	for range ticks {
		g.tick()
	}
}

// until plays until done says so, and reports whether it did in time.
func (g *match) until(ticks int, done func() bool) bool {
	for ; ticks > 0 && !done(); ticks-- {
		g.tick()
	}
	return done()
}

func (g *match) position(slot int) geom.Vec { return sim.Position(&g.Seats[slot].Player) }

// put stands a player on the floor at a point.
func (g *match) put(slot int, floor geom.Vec) {
	p := &g.Seats[slot].Player
	p.Pos, p.Vel, p.ShieldedUntil = sim.Fix(floor.Up(24.125), entities.PosScale), entities.Fixed{}, 0
}

// addDummy seats a player who is no bot, and keeps to the command that it returns.
func (g *match) addDummy(team entities.Team, floor geom.Vec) (slot int, cmd *entities.Command) {
	slot, cmd = len(g.Seats), new(entities.Command)
	g.Join(slot, team)
	g.put(slot, floor)
	g.Run(g.Tick, slot, *cmd, nil)
	g.dummies = append(g.dummies, cmd)
	return slot, cmd
}
