package server

import (
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
)

// burstLingers is how long a burst rocket stays, so that every client hears of it.
const burstLingers = sim.Second / 2

// stageThing makes or updates the entity for a piece of news.
func (w *world) stageThing(n sim.News) {
	s, by := &w.stage, w.members[n.Slot]
	var t thing
	switch n.Kind {
	case sim.Took:
		pos := w.venue.Pickups[n.Other].Pos
		t = thing{id: s.add(&entities.Gap{Pickup: uint8(n.Other), Tick: uint16(s.Tick())}), weight: gapWeight, from: pos, to: pos, until: w.match.Regrows[n.Other]}
	case sim.Launched:
		i := slices.IndexFunc(w.match.Projectiles, func(p sim.Projectile) bool { return p.ID == n.Projectile })
		seat := &w.match.Seats[n.Slot]
		f := entities.Flight{From: sim.Fix(n.Pos, entities.PosScale), Yaw: seat.Yaw, Pitch: seat.Pitch, Fired: seat.Player.Age}
		index, aim := entities.MaxRockets, geom.Facing(f.Yaw, f.Pitch)
		if i >= 0 {
			p := &w.match.Projectiles[i]
			index, f.Fired = p.Index, p.Fired
		}
		const longest = 3600
		end := w.venue.Ray(n.Pos, n.Pos.Along(aim, longest)).End
		f.Range = max(int32(end.Dist(n.Pos)), 1)
		s.missile = entities.Missile{Owner: int32(n.Slot), Index: uint8(index), Flight: f, Tick: uint16(s.Tick())}
		t = thing{id: s.add(&s.missile), projectile: n.Projectile, weight: missileWeight, from: n.Pos, to: end, since: s.Tick(), until: s.Tick() + 5*sim.Second}
		if i >= 0 {
			by.cast.missiles[index] = t.id
		}
	case sim.Burst:
		if i := slices.IndexFunc(s.things, func(t thing) bool { return t.projectile == n.Projectile }); i >= 0 && s.At(s.things[i].id, s.Tick()) != nil {
			t := &s.things[i]
			t.until = s.Tick() + burstLingers
			s.packer.Unpack(s.At(t.id, s.Tick()), &s.missile)
			s.missile.Range = max(int32(n.Pos.Dist(t.from)), 1)
			s.set(t.id, &s.missile)
		}
		return
	}
	s.things = append(s.things, t)
	for viewer := range w.viewers {
		switch {
		case viewer == by && n.Kind == sim.Launched:
			// The owner's prediction is checked against it.
			viewer.feed.Show(t.id, replica.Always)
		case viewer == by || viewer.feed.Shows(by.cast.figure):
			viewer.feed.Show(t.id, t.weight)
		}
	}
}

// publish brings the entities up to date with the match.
func (w *world) publish() {
	s, match := &w.stage, w.match
	s.moved = s.moved[:0]
	for m := range w.seated {
		w.publishMember(m)
	}
	s.things = slices.DeleteFunc(s.things, func(t thing) bool {
		// A new phase puts all pickups back.
		if t.until <= s.Tick() || s.state.Phase != match.Phase {
			s.Remove(t.id)
		}
		return s.At(t.id, s.Tick()) == nil
	})
	for side, id := range s.flagIDs {
		flag := &match.Flags[side]
		s.flag = entities.Flag{Team: entities.Orange + entities.Team(side), State: flag.State, Carrier: int32(max(flag.Carrier, 0)), Pos: sim.Fix(flag.Pos, 1)}
		s.set(id, &s.flag)
	}
	s.state = entities.Match{
		Phase: match.Phase, Timed: match.Timed, Ends: uint32(match.PhaseEnds),
		Points: [2]int32{int32(match.TeamPoints[0]), int32(match.TeamPoints[1])}, Votes: w.votes(),
		TimeWarp: w.settings.TimeWarp, TimeDelay: w.settings.TimeDelay, Filtering: w.settings.Filtering,
	}
	s.set(s.matchID, &s.state)
}

func (w *world) publishMember(m *member) {
	s, c, seat, slot := &w.stage, &m.cast, &w.match.Seats[m.Slot], int32(m.Slot)
	p := &seat.Player
	reborn := c.life != p.Life
	if reborn {
		c.bornAt = s.Tick()
	}
	if reborn && p.Status != entities.Dead || c.warps != p.Warps {
		s.moved = append(s.moved, m)
	}
	c.pos, c.life, c.warps = sim.Position(p), p.Life, p.Warps
	for i, id := range c.missiles {
		if state := s.At(id, s.Tick()); id != 0 && state != nil && !p.Rockets[i].Active() {
			// An index that is out of range tells the owner that the flight is over.
			s.packer.Unpack(state, &s.missile)
			s.missile.Index = entities.MaxRockets
			s.set(id, &s.missile)
			c.missiles[i] = 0
		}
	}

	s.figure = figureOf(seat, slot)
	s.set(c.figure, &s.figure)
	s.vitals = entities.Vitals{Slot: slot, Health: p.Health}
	s.set(c.vitals, &s.vitals)
	if c.shots != seat.Shots {
		c.shots, c.shotAt = seat.Shots, s.Tick()
		s.noise = entities.Noise{Slot: slot, Cell: sim.Fix(sim.Position(p), 1.0/entities.NoiseGrid), Weapon: p.Weapon, Shots: seat.Shots}
		s.set(c.noise, &s.noise)
	}

	// A ping that flickers would have every client sent every line all the time.
	const pingEvery, maxPing = 2 * sim.Second, 4000
	s.packer.Unpack(s.At(c.score, s.Tick()), &s.score)
	s.score = entities.Score{Slot: slot, Team: seat.Team, Points: int32(seat.Points), Deaths: int32(seat.Deaths), Ping: s.score.Ping}
	if m.person != nil {
		if reborn || (s.Tick()+int64(slot))%pingEvery == 0 {
			s.score.Ping = int32(min(m.stats.RTT.Milliseconds(), maxPing))
		}
		s.self = entities.Self{
			Player: *p, Command: uint16(m.queue.Last()), Backlog: int8(m.queue.Backlog()),
			Dealt: seat.Dealt, Taken: seat.Suffered, Threat: seat.Threat,
		}
		s.set(c.self, &s.self)
	}
	s.set(c.score, &s.score)
}

func figureOf(seat *sim.Seat, slot int32) entities.Figure {
	const half = 1 << entities.FigureAngleShift / 2
	p := &seat.Player
	looks := entities.Looks(p.Weapon)
	for flag, on := range [...]bool{p.OnGround || p.Status == entities.Still, p.Status == entities.Dead, p.Shielded(), p.Powered()} {
		if on {
			looks |= entities.LooksGrounded << flag
		}
	}
	return entities.Figure{
		Slot: slot, Pos: sim.Fix(sim.Position(p), entities.FigureScale), Vel: sim.Fix(sim.Velocity(p), float64(entities.FigureScale)/sim.Second),
		Yaw: (int32(seat.Yaw) + half) >> entities.FigureAngleShift, Pitch: (int32(seat.Pitch) + half) >> entities.FigureAngleShift,
		Looks: looks, Shots: seat.Shots, Wounds: seat.Wounds, Jumps: p.Life + p.Warps,
	}
}
