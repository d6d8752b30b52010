package server

import (
	"math"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
)

// publisher copies the match into the entities that clients are sent.
type publisher struct {
	*Server
	matchState replica.ID
	flags      []replica.ID
	transients transients
	movers     moverEntities
	// trails is indexed by slot.
	trails []trail
	// phase is the one last published.
	phase entities.Phase
}

// playerEntities are the entities of one member, beside its Self.
type playerEntities struct {
	figure, noise, vitals, score replica.ID
	// feed is the member's as of the last tick. It is another after a reconnection.
	feed *replica.Feed

	// These are as last published.
	life, warps, shots uint8
	line               entities.Score
	health             uint8
	// bornAt and shotAt are the snapshots in which life and shots last changed.
	bornAt, shotAt int64
}

// reset makes the entities of a match that has just begun, or been taken over.
func (p *publisher) reset() {
	entityWorld := p.Net.World()
	p.matchState, p.flags, p.phase = entities.MatchStates.Add(entityWorld, entities.MatchState{}), nil, p.world.Phase
	if p.world.HasFlags() {
		for range p.world.Flags {
			p.flags = append(p.flags, entities.FlagStates.Add(entityWorld, entities.Flag{}))
		}
	}
	p.movers = newMoverEntities(len(p.world.Movers()))
	recording{p.Server}.begin()
	p.sight.reset()
	p.trails, p.world.PastBounds = nil, p.pastBounds
	p.resetTransients()
}

// addPlayer makes a newly seated member's entities.
func (p *publisher) addPlayer(m *member) {
	entityWorld, seat := p.Net.World(), &p.world.Seats[m.ID]
	m.entities = playerEntities{
		figure: entities.Figures.Add(entityWorld, figureOf(seat, m.ID)), noise: entities.Noises.Add(entityWorld, entities.Noise{Slot: m.ID}),
		vitals: entities.TeamVitals.Add(entityWorld, entities.Vitals{Slot: m.ID}), score: entities.Scores.Add(entityWorld, entities.Score{Slot: m.ID}),
		line: entities.Score{Slot: m.ID}, life: seat.Player.Life - 1, shots: seat.Shots, shotAt: math.MinInt64,
	}
	m.watcher.published = entities.Loadout{Slot: m.ID}
	m.watcher.loadout = entities.Loadouts.Add(entityWorld, m.watcher.published)
	p.sight.addPlayer(m)
	for len(p.trails) <= m.ID {
		p.trails = append(p.trails, trail{})
	}
}

func (p *publisher) removePlayer(m *member) {
	if e := &m.entities; m.seated {
		for _, id := range [...]replica.ID{e.figure, e.noise, e.vitals, e.score, m.watcher.loadout} {
			p.Net.World().Remove(id)
		}
		p.sight.removePlayer(m)
	}
}

// publish brings the entities up to date with the match.
func (p *publisher) publish() {
	entityWorld, world := p.Net.World(), p.world
	// A change of team between two ticks, or during a pause, may have been a death.
	p.reportEvents()
	p.movers.publish(entityWorld, world.Movers())
	p.shutDoors()
	for m := range p.lobby.seated {
		if m.Entity != 0 {
			p.publishPlayer(m)
		}
	}
	p.publishTransients()
	for side, id := range p.flags {
		flag := &world.Flags[side]
		entities.FlagStates.Set(entityWorld, id, entities.Flag{Team: entities.Orange + entities.Team(side), State: flag.State, Carrier: flag.Carrier, Pos: flag.Pos})
	}
	p.phase = world.Phase
	entities.MatchStates.Set(entityWorld, p.matchState, entities.MatchState{
		Phase: world.Phase, Timed: world.Timed, Ends: uint32(world.PhaseEnds), Waiting: world.Waiting, Held: world.Held,
		Round: world.Round.Number, RoundStage: world.Round.Stage, RoundEnds: uint32(world.Round.Ends),
		Points: world.TeamPoints, Votes: p.rotation.votes(),
		LagCompensation: p.settings.LagCompensation, InputDelay: p.settings.InputDelay, InterestManagement: p.settings.InterestManagement,
	})
}

func (p *publisher) publishPlayer(m *member) {
	entityWorld, e, seat := p.Net.World(), &m.entities, &p.world.Seats[m.ID]
	player, tick := &seat.Player, entityWorld.Tick()
	reborn, connected := e.life != player.Life, e.feed != m.Feed()
	if reborn {
		e.bornAt = tick
	}
	m.Spectating = seat.Team == entities.Spectator
	looksFromElsewhere := p.publishWatcher(m)
	if looksFromElsewhere || reborn && player.Status != entities.Dead || e.warps != player.Warps || connected {
		p.sight.moved = append(p.sight.moved, m)
	}
	if connected {
		p.tell(m, &p.toldLobby)
	}
	if connected && p.rotation.ballot != nil {
		p.tell(m, p.rotation.ballotMessage())
	}
	e.life, e.warps, e.feed = player.Life, player.Warps, m.Feed()

	entities.Figures.Set(entityWorld, e.figure, figureOf(seat, m.ID))
	if !m.Bot {
		entities.Selves.Set(entityWorld, m.Entity, p.selfOf(m))
	}
	if e.health != player.Health {
		e.health = player.Health
		entities.TeamVitals.Set(entityWorld, e.vitals, entities.Vitals{Slot: m.ID, Health: player.Health})
	}
	if e.shots != seat.Shots {
		e.shots, e.shotAt = seat.Shots, tick
		entities.Noises.Set(entityWorld, e.noise, entities.Noise{Slot: m.ID, Pos: sim.Position(player), Weapon: player.Weapon, Shots: seat.Shots})
	}

	p.sight.track(m, connected)
	p.trails[m.ID].extend(m.sight.pos, tick%p.rate.Ticks(maxRewind) == 0)

	line := entities.Score{Slot: m.ID, Team: seat.Team, Points: seat.Points, Deaths: seat.Deaths, Ping: e.line.Ping, Queued: slices.Index(p.world.Queue, m.ID) + 1}
	line.Ready, line.Eliminated = m.ready && p.world.Phase == entities.WarmUp, p.isOut(m)
	// A ping that flickers would have every client sent every line all the time.
	const pingEvery = 2 * time.Second
	if reborn || (tick+int64(m.ID))%p.rate.Ticks(pingEvery) == 0 {
		line.Ping = int(m.Stats().RTT.Milliseconds())
	}
	if line != e.line {
		e.line = line
		entities.Scores.Set(entityWorld, e.score, line)
	}
}

func (p *publisher) selfOf(m *member) entities.Self {
	seat := &p.world.Seats[m.ID]
	return entities.Self{Player: seat.Player, Dealt: seat.Dealt, Taken: seat.Suffered, Threat: seat.Threat, MoverSum: p.movers.sum}
}

func figureOf(seat *sim.Seat, slot int) entities.Figure {
	p := &seat.Player
	return entities.Figure{
		Slot: slot, Pos: sim.Position(p), Vel: sim.Velocity(p), Yaw: geom.Radians(seat.Yaw), Pitch: geom.Radians(uint16(seat.Pitch)),
		Weapon: p.Weapon, OnGround: p.OnGround || p.Status == entities.Still, Dead: lifeless(p), Shielded: p.Shielded(), Powered: p.Powered(),
		Shots: seat.Shots, Wounds: seat.Wounds, Jumps: p.Life + p.Warps,
	}
}

// lifeless includes the victim of a match's last frag, whom the end of the match makes Still in the same tick.
func lifeless(p *entities.Player) bool {
	return p.Status == entities.Dead || p.Status == entities.Still && p.Health == 0
}
