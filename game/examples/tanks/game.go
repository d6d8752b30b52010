package main

import (
	"image"
	"math"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/replica"
)

// Distances are in pixels, and speeds in pixels a second.
const (
	width, height         = 800, 560
	radius, sightRange    = 13, 340
	tankSpeed, shellSpeed = 130, 360
	maxHealth             = 4
	maxPlayers            = 12
)

var walls = []image.Rectangle{
	image.Rect(130, 110, 310, 140), image.Rect(490, 420, 670, 450), image.Rect(130, 300, 160, 450),
	image.Rect(640, 110, 670, 260), image.Rect(360, 240, 440, 320), image.Rect(470, 0, 500, 130),
	image.Rect(300, 430, 330, 560),
}

type (
	Point struct{ X, Y float64 }
	Tank  struct {
		Point
		Heading, Aim float64
		Health       int
		// Reload counts the ticks until the next shot, and Beam those for which the laser still shows.
		Reload, Beam int
		// Life changes with each respawn.
		Life uint8
	}
	Input struct {
		DX, DY       int
		Aim          float64
		Laser, Shell bool
	}
	Shell struct {
		Point
		Heading float64
	}
	Board struct{ Rows []Row }
	Row   struct {
		Name  string
		Frags int32
	}
)

var (
	schema replica.Registry
	tanks  = replica.Define(&schema, func(l *replica.Layout, t *Tank) {
		layOutPoint(l, &t.Point)
		replica.Angle(l, &t.Heading, 8)
		replica.Angle(l, &t.Aim, 12)
		replica.Int(l, &t.Health, 0, maxHealth)
		replica.Int(l, &t.Reload, 0, match.MaxTickRate)
		replica.Int(l, &t.Beam, 0, match.MaxTickRate)
		replica.Bits(l, &t.Life, 3).Cut() // a respawn is not drawn as a drive across the field
	})
	inputs = replica.Define(&schema, func(l *replica.Layout, in *Input) {
		replica.Int(l, &in.DX, -1, 1)
		replica.Int(l, &in.DY, -1, 1)
		replica.Angle(l, &in.Aim, 12)
		l.Bool(&in.Laser)
		l.Bool(&in.Shell)
	})
	shells = match.DefineProjectiles(&schema, func(l *replica.Layout, s *Shell) {
		layOutPoint(l, &s.Point)
		replica.Angle(l, &s.Heading, 12)
	}, func(t match.Tick, s Shell) (next Shell, flying bool) {
		s.Point = s.toward(s.Heading, shellSpeed*t.Seconds())
		return s, !s.blocked(0)
	})
	boards = replica.Define(&schema, func(l *replica.Layout, b *Board) {
		replica.List(l, &b.Rows, maxPlayers, func(l *replica.Layout, r *Row) {
			l.String(&r.Name, 24)
			replica.Int(l, &r.Frags, 0, 9999)
		})
	})
)

// layOutPoint gives an entity a position, so that it is sent only to those who can see it.
func layOutPoint(l *replica.Layout, p *Point) {
	l.Position(replica.Float(l, &p.X, 1.0/16, width).Smooth(), replica.Float(l, &p.Y, 1.0/16, height).Smooth())
}

var game = match.Game[Tank, Input]{
	Name: "Tanks", TickRate: 30, Player: tanks, Command: inputs, Step: step, Rules: rules,
	Aims:        func(in Input) bool { return in.Laser },
	Projectiles: []match.ProjectileType{shells},
}

// step drives and fires. What a shot hits is for the server to say.
func step(t match.Tick, tank Tank, in Input) Tank {
	if in.DX != 0 || in.DY != 0 {
		tank.Heading = math.Atan2(float64(in.DY), float64(in.DX))
		to := tank.toward(tank.Heading, tankSpeed*t.Seconds())
		// If the way is blocked, the tank slides along the wall.
		for _, p := range []Point{to, {to.X, tank.Y}, {tank.X, to.Y}} {
			if !p.blocked(radius) {
				tank.Point = p
				break
			}
		}
	}
	tank.Aim = in.Aim
	tank.Reload = max(tank.Reload-1, 0)
	tank.Beam = max(tank.Beam-1, 0)
	switch {
	case tank.Reload > 0:
	case in.Laser:
		tank.Reload, tank.Beam = t.Ticks(500*time.Millisecond), t.Ticks(130*time.Millisecond)
	case in.Shell:
		tank.Reload = t.Ticks(700 * time.Millisecond)
		shells.Launch(t, Shell{tank.Point, tank.Aim})
	}
	return tank
}

func (p Point) toward(angle, distance float64) Point {
	return Point{p.X + distance*math.Cos(angle), p.Y + distance*math.Sin(angle)}
}

// bearing returns the direction and the distance of another point.
func (p Point) bearing(to Point) (angle, distance float64) {
	return math.Atan2(to.Y-p.Y, to.X-p.X), math.Hypot(to.X-p.X, to.Y-p.Y)
}

// blocked reports whether a wall or the edge of the field is within margin of p.
func (p Point) blocked(margin int) bool {
	pixel := image.Pt(int(math.Floor(p.X)), int(math.Floor(p.Y)))
	inWall := func(wall image.Rectangle) bool { return pixel.In(wall.Inset(-margin)) }
	return !pixel.In(image.Rect(0, 0, width, height).Inset(margin)) || slices.ContainsFunc(walls, inWall)
}

// reach returns how far one can see and shoot from p in a direction.
func (p Point) reach(angle float64) (distance float64) {
	for distance < sightRange && !p.toward(angle, distance).blocked(0) {
		distance += 2
	}
	return distance
}

// sees reports whether the line of sight from p ends within slack of a target.
func (p Point) sees(target Point, slack float64) bool {
	angle, distance := p.bearing(target)
	return p.reach(angle) >= distance-slack
}
