package results

import (
	"fmt"
	"math"
)

// An Award goes to the one player who was best at something.
type Award struct {
	Title  string `json:"title"`
	Player ID     `json:"player"`
	Name   string `json:"name"`
	// Detail is the figure that earned it, such as "41% accuracy".
	Detail string `json:"detail"`
}

const (
	maxAwards = 4
	// minShots keeps one lucky shot from counting as perfect accuracy.
	minShots = 10
)

// awardKinds are in the order in which they are given out.
var awardKinds = []struct {
	title, detail string
	// least is the lowest figure that earns the award.
	least  int
	figure func(*Participation) int
}{
	{"Flag runner", "%d captured", 1, func(p *Participation) int { return p.Captures }},
	{"Sharpshooter", "%d%% accuracy", 1, func(p *Participation) int {
		if p.Shots < minShots {
			return 0
		}
		return Percent(p.Accuracy)
	}},
	{"Heavy hitter", "%d damage", 1, func(p *Participation) int { return p.Damage }},
	{"On a roll", "%d in a row", 3, func(p *Participation) int { return p.Streak }},
	{"Show-off", "%d medals", 2, func(p *Participation) int { return p.Medals }},
}

// awards gives none for a figure that two players share.
func awards(players []Participation) (given []Award) {
	for _, kind := range awardKinds {
		var best *Participation
		most := kind.least - 1
		for i := range players {
			switch figure := kind.figure(&players[i]); {
			case figure > most:
				best, most = &players[i], figure
			case figure == most:
				best = nil
			}
		}
		if best != nil && len(given) < maxAwards {
			given = append(given, Award{kind.title, best.ID, best.Name, fmt.Sprintf(kind.detail, most)})
		}
	}
	return given
}

// Percent turns an Accuracy into whole percent.
func Percent(accuracy float64) int { return int(math.Round(100 * accuracy)) }
