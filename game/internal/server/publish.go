package server

import (
	"math"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/server/visibility"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
)

// publisher copies the match into the entities that clients are sent.
type publisher struct {
	*common
	filter     *visibility.Filter
	rewind     rewind
	matchState replica.ID
	flags      []replica.ID
	transients transients
	movers     moverEntities
	// phase is the one last published.
	phase entities.Phase
}

// playerEntities are the entities of one member, beside its Self.
type playerEntities struct {
	figure, noise, vitals, score replica.ID

	// These are as last published.
	life, warps, shots uint8
	line               entities.Score
	health             uint8
	// bornAt and shotAt are the snapshots in which life and shots last changed.
	bornAt, shotAt int64
}

func newPublisher(c *common) *publisher {
	p := &publisher{common: c, rewind: rewind{common: c}}
	p.rewind.past = p.rewind.seenAt
	return p
}

// reset makes the entities of a match that has just begun, or been taken over.
func (p *publisher) reset() {
	entityWorld := p.net.World()
	p.matchState = entities.MatchStates.Add(entityWorld, entities.MatchState{})
	p.phase = p.world.Phase
	p.flags = nil
	if p.world.HasFlags() {
		for range p.world.Flags {
			p.flags = append(p.flags, entities.FlagStates.Add(entityWorld, entities.Flag{}))
		}
	}
	p.movers = newMoverEntities(len(p.world.Movers()))
	p.filter = visibility.New(p.world, p.arena.geometry, p.net.Background)
	// A restored world has players before any is published.
	p.rewind.trails = make([]trail, len(p.world.Seats))
	p.world.PastBounds = p.rewind.pastBounds
	for m := range p.all {
		m.entities = playerEntities{}
	}
	p.resetTransients()
}

// addPlayer makes a newly seated member's entities.
func (p *publisher) addPlayer(m *member) {
	entityWorld, seat := p.net.World(), &p.world.Seats[m.ID]
	m.entities = playerEntities{
		figure: entities.Figures.Add(entityWorld, figureOf(seat, m.ID)), noise: entities.Noises.Add(entityWorld, entities.Noise{Slot: m.ID}),
		vitals: entities.TeamVitals.Add(entityWorld, entities.Vitals{Slot: m.ID}), score: entities.Scores.Add(entityWorld, entities.Score{Slot: m.ID}),
		line: entities.Score{Slot: m.ID}, life: seat.Player.Life - 1, shots: seat.Shots, shotAt: math.MinInt64,
	}
	m.watcher.published = entities.Loadout{Slot: m.ID}
	m.watcher.loadout = entities.Loadouts.Add(entityWorld, m.watcher.published)
	latency := func() time.Duration {
		stats := m.Stats()
		return stats.RTT + 2*stats.Jitter + m.InputDelay()
	}
	p.filter.Add(visibility.Subject{Slot: m.ID, Bot: m.Bot, Figure: m.entities.figure, Noise: m.entities.noise, Vitals: m.entities.vitals, Latency: latency})
	for len(p.rewind.trails) <= m.ID {
		p.rewind.trails = append(p.rewind.trails, trail{})
	}
}

func (p *publisher) removePlayer(m *member) {
	if e := &m.entities; m.seated && e.figure != 0 {
		for _, id := range [...]replica.ID{e.figure, e.noise, e.vitals, e.score, m.watcher.loadout} {
			p.net.World().Remove(id)
		}
		p.filter.Remove(m.ID)
	}
}

// publish brings the entities up to date with the match, and reviews who is sent which.
func (p *publisher) publish(votes [entities.MaxBallot]int) {
	entityWorld, world := p.net.World(), p.world
	p.movers.publish(entityWorld, world.Movers())
	for m := range p.seated {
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
		Phase: world.Phase, Timed: world.Timed, Ends: uint32(world.PhaseEnds), Waiting: world.Waiting, Held: world.Held || world.Unscored,
		Round: world.Round.Number, RoundStage: world.Round.Stage, RoundEnds: uint32(world.Round.Ends),
		Points: world.TeamPoints, Votes: votes,
		LagCompensation: p.settings.LagCompensation, InputDelay: p.settings.InputDelay, InterestManagement: p.settings.InterestManagement,
	})
}

// review decides what each player is sent.
func (p *publisher) review() {
	p.filter.ShowAll = !p.settings.InterestManagement
	p.filter.Review(p.net.World().Tick(), p.transients.objects)
}

func (p *publisher) publishPlayer(m *member) {
	entityWorld := p.net.World()
	e := &m.entities
	seat := &p.world.Seats[m.ID]
	player, tick := &seat.Player, entityWorld.Tick()
	reborn := e.life != player.Life
	if reborn {
		e.bornAt = tick
	}
	m.Spectating = seat.Team == entities.Spectator
	looksFromElsewhere := p.publishWatcher(m)
	jumped := looksFromElsewhere || reborn && player.Status != entities.Dead || e.warps != player.Warps
	e.life, e.warps = player.Life, player.Warps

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

	p.filter.Track(m.ID, visibility.State{Feed: m.Feed(), Following: m.watcher.following, ShotAt: e.shotAt, Jumped: jumped})
	p.rewind.trails[m.ID].extend(sim.Position(player), reborn, tick%p.rate.Ticks(maxRewind) == 0)

	line := entities.Score{Slot: m.ID, Team: seat.Team, Points: seat.Points, Deaths: seat.Deaths, Ping: e.line.Ping, Queued: slices.Index(p.world.Queue, m.ID) + 1}
	line.Ready = m.ready && p.world.Phase != entities.Playing
	line.Eliminated = p.isOut(m)
	line.Idle = m.idling.idle
	line.Away = seat.Away
	line.Handicap = m.handicap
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
	return entities.Self{Player: seat.Player, Dealt: seat.Dealt, Taken: seat.Suffered, Threat: seat.Threat}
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
