package main

import (
	"math"
	"time"

	"github.com/lanfall-game/lanfall/net/match"
)

const goalsToWin = 5

// Score is the state of the match. Break counts the ticks to the next face-off, at first and after a goal by the team Scorer.
type Score struct {
	Goals         [2]int
	Scorer, Break int
}

// A referee is what the server alone decides.
type referee struct {
	*match.Server
	// pinned counts the ticks for which the puck has hardly moved along the boards.
	pinned int
}

var centre = Vec{width / 2, height / 2}

func (r *referee) start() {
	pucks.Add(r.World(), Body{Pos: centre})
	scores.Add(r.World(), Score{Break: 3 * r.Round().TickRate})
}

// spawn puts a player into the smaller team. A person takes a bot's place.
func (r *referee) spawn(p *match.Player) Car {
	if !p.Bot {
		r.removeBot()
	}
	var sizes [2]int
	for _, car := range cars.All(r.World()) {
		sizes[car.Team]++
	}
	team := 0
	if sizes[1] < sizes[0] {
		team = 1
	}
	return Car{Team: team, Body: Body{Pos: faceOffSpot(team, sizes[team])}}
}

func (r *referee) removeBot() {
	for p := range r.Players() {
		if p.Bot {
			r.Kick(p, "")
			return
		}
	}
}

func faceOffSpot(team, number int) Vec {
	return Vec{centre.X + float64(2*team-1)*(200+50*float64(number)), centre.Y + []float64{-30, 110, -150, 0}[number%4]*float64(1-2*team)}
}

func (r *referee) update() {
	r.evenTeams()
	r.freePuck()
	tick := match.Tick{Rate: r.Round().TickRate}
	for id, score := range scores.All(r.World()) {
		for _, puck := range pucks.All(r.World()) {
			if score.Break == 0 && (puck.Pos.X < 0 || puck.Pos.X > width) {
				score.Scorer = 0
				if puck.Pos.X < 0 {
					score.Scorer = 1
				}
				score.Goals[score.Scorer]++
				score.Break = tick.Ticks(time.Duration(2+2*(score.Goals[score.Scorer]/goalsToWin)) * time.Second)
			}
		}
		if score.Break == 1 {
			r.faceOff()
			if score.Goals[score.Scorer] == goalsToWin {
				score.Goals = [2]int{}
			}
		}
		score.Break = max(score.Break-1, 0)
		scores.Set(r.World(), id, score)
	}
}

// freePuck puts a puck back in the middle that the cars have pinned against the boards.
func (r *referee) freePuck() {
	const slow, patience = 150, 2 // pixels a second, and seconds
	for id, puck := range pucks.All(r.World()) {
		fromBoards := min(puck.Pos.X, width-puck.Pos.X, puck.Pos.Y, height-puck.Pos.Y)
		if fromBoards < 0 || fromBoards > carRadius {
			r.pinned = 0
		} else if puck.Vel.length() < slow {
			r.pinned++
		}
		if r.pinned > patience*r.Round().TickRate {
			pucks.Set(r.World(), id, Body{Pos: centre, FaceOffs: puck.FaceOffs + 1})
		}
	}
}

// evenTeams adds a bot while there is an odd number of cars.
func (r *referee) evenTeams() {
	count := 0
	for range cars.All(r.World()) {
		count++
	}
	if count%2 == 1 {
		_, _ = r.AddBot("Bot", nil) // a match of eight has room
	}
}

func (r *referee) faceOff() {
	for id, puck := range pucks.All(r.World()) {
		pucks.Set(r.World(), id, Body{Pos: centre, FaceOffs: puck.FaceOffs + 1})
	}
	var placed [2]int
	for id, car := range cars.All(r.World()) {
		car.Body = Body{Pos: faceOffSpot(car.Team, placed[car.Team]), FaceOffs: car.FaceOffs + 1}
		placed[car.Team]++
		cars.Set(r.World(), id, car)
	}
}

// autopilot gets a bot behind the puck, and then drives it at the goal. A person's car just coasts.
func (r *referee) autopilot(p *match.Player) (in Input) {
	car, _ := cars.Get(r.World(), p.Entity)
	if !p.Bot {
		return in
	}
	for _, score := range scores.All(r.World()) {
		if score.Break > 0 {
			return in
		}
	}
	for _, puck := range pucks.All(r.World()) {
		in = chase(car, puck)
	}
	return in
}

func chase(car Car, puck Body) Input {
	ahead := puck.Pos.plus(puck.Vel, 0.12)
	toGoal := Vec{float64(1-car.Team) * width, centre.Y}.plus(ahead, -1).atMost(1)
	toPuck := ahead.plus(car.Pos, -1)
	// lined is 1 if the puck lies straight between the car and the goal, and -1 if the car is in its way.
	lined := (toPuck.X*toGoal.X + toPuck.Y*toGoal.Y) / max(toPuck.length(), 1)
	if lined > 0.75 {
		return Input{Steer: toPuck.plus(toGoal, -carRadius).atMost(1), Dash: lined > 0.95 && toPuck.length() < 110}
	}
	// The way round leads past the side on which the car is.
	side := math.Copysign(1, toPuck.X*toGoal.Y-toPuck.Y*toGoal.X)
	target := ahead.plus(toGoal, -70).plus(Vec{-toGoal.Y, toGoal.X}, side*60*max(-lined, 0))
	if target.X < carRadius || target.X > width-carRadius || target.Y < carRadius || target.Y > height-carRadius {
		target = ahead // there is no room behind a puck at the boards
	}
	return Input{Steer: target.plus(car.Pos, -1).atMost(1).times(0.85)}
}
