package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/replica"
)

var spawnPoints = []Point{{60, 60}, {740, 500}, {740, 60}, {60, 500}, {400, 180}, {400, 380}}

// A server holds what is not an entity. A new host gets it through save and restore.
type server struct {
	*match.Server
	nextSpawn uint8
}

func rules(m *match.Server) match.Rules[Tank, Input] {
	s := &server{Server: m}
	return match.Rules[Tank, Input]{
		Start: s.start, Admit: s.admit, Spawn: s.spawn, Stepped: s.judgeLaser, Update: s.update, Autopilot: s.autopilot,
		SightRange: sightRange, Visible: s.visible, // fog of war
		Save: s.save, Restore: s.restore, // host migration
	}
}

func (s *server) start() {
	boards.Add(s.World(), Board{})
	_, _ = s.AddBot("Rusty", nil) // an empty match has room
}

func (s *server) admit(r *match.JoinRequest) error {
	r.Name = cmp.Or(r.Name, fmt.Sprintf("Tank %X", r.Identity[:2]))
	return nil
}

func (s *server) spawn(*match.Player) Tank {
	s.nextSpawn++
	return Tank{Point: spawnPoints[int(s.nextSpawn)%len(spawnPoints)], Health: maxHealth}
}

// judgeLaser tests a shot against the tanks as they were on the shooter's screen.
func (s *server) judgeLaser(shooter *match.Player, before, tank Tank) {
	if tank.Beam <= before.Beam {
		return
	}
	for id, now := range tanks.All(s.World()) {
		seen, existed := tanks.At(s.World(), id, s.SeenBy(shooter))
		_, distance := tank.bearing(seen.Point)
		_, miss := tank.toward(tank.Aim, min(distance, tank.reach(tank.Aim))).bearing(seen.Point)
		if existed && id != shooter.Entity && seen.Life == now.Life && miss < radius {
			s.hurt(id, 1, shooter)
		}
	}
}

func (s *server) update() {
	for shellID, shell := range shells.All(s.World()) {
		shooter := s.Player(shell.Owner)
		for id, tank := range tanks.All(s.World()) {
			_, distance := tank.bearing(shell.State.Point)
			if id != shooter.Entity && distance < radius {
				s.hurt(id, 2, shooter)
				s.World().Remove(shellID)
				break
			}
		}
	}

	var rows []Row
	for p := range s.Players() {
		rows = append(rows, Row{p.Name, s.Tally().Get(p.Key)[0]})
	}
	slices.SortStableFunc(rows, func(a, b Row) int { return int(b.Frags - a.Frags) })
	for id := range boards.All(s.World()) {
		boards.Set(s.World(), id, Board{rows})
	}
}

func (s *server) hurt(victim replica.ID, damage int, shooter *match.Player) {
	tank, _ := tanks.Get(s.World(), victim)
	tank.Health -= damage
	if tank.Health <= 0 {
		life := tank.Life + 1
		tank = s.spawn(nil)
		tank.Life = life
		s.Tally().Add(shooter.Key, 0, 1)
	}
	tanks.Set(s.World(), victim, tank)
}

func (s *server) visible(viewer *match.Player, entity replica.ID) bool {
	tank, _ := tanks.Get(s.World(), viewer.Entity)
	at, _ := s.World().Position(entity)
	return tank.sees(Point{at[0], at[1]}, radius)
}

// autopilot drives the bot about, and has it fire shells at whomever it sees.
func (s *server) autopilot(p *match.Player) (in Input) {
	tank, _ := tanks.Get(s.World(), p.Entity)
	in.Aim = tank.Aim
	if !p.Bot {
		return in
	}
	heading := tank.Heading
	if tank.toward(heading, radius).blocked(radius) || rand.IntN(40) == 0 {
		heading = rand.Float64() * 2 * math.Pi
	}
	in.DX, in.DY = int(math.Round(math.Cos(heading))), int(math.Round(math.Sin(heading)))
	for id, other := range tanks.All(s.World()) {
		if id != p.Entity && s.visible(p, id) {
			in.Aim, _ = tank.bearing(other.Point)
			in.Shell = true
		}
	}
	return in
}

func (s *server) save() []byte { return []byte{s.nextSpawn} }

func (s *server) restore(saved, _ []byte) error {
	if len(saved) != 1 {
		return errors.New("the saved state is damaged")
	}
	s.nextSpawn = saved[0]
	return nil
}
