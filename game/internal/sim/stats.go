package sim

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
)

// Stats are what a player has done in the match proper. Points and Deaths are
// in the Seat.
type Stats struct {
	// Frags counts enemies killed, and Damage the health and armour taken from enemies.
	Frags, Damage int
	// Hits counts the Shots that hurt at least one enemy.
	Shots, Hits int
	Captures    int
	// Streak counts the frags since the last death.
	Streak, BestStreak int
	Medals             int
}

// Accuracy is the share of shots that hit, from 0 to 1.
func (s Stats) Accuracy() float64 { return min(float64(s.Hits)/float64(max(s.Shots, 1)), 1) }

// Medal is an award for a frag.
type Medal uint8

// The medals.
const (
	// DoubleKill and MultiKill are for the second and each later frag in quick succession.
	DoubleKill Medal = iota
	MultiKill
	// Airshot is for hitting an enemy in the air with a rocket or a grenade.
	Airshot
	// CloseCall is for a frag with the melee weapon.
	CloseCall
	// Spree, Rampage and Unstoppable are for streaks of 5, 10, and 15 or every 5 more.
	Spree
	Rampage
	Unstoppable
	// Medals counts the medals.
	Medals
)

// String is the medal's name as players read it.
func (m Medal) String() string {
	return [Medals]string{"Double kill", "Multi kill", "Airshot", "Up close", "Spree", "Rampage", "Unstoppable"}[m%Medals]
}

const (
	// quickFrag is the longest time between two frags of a double kill.
	quickFrag = 3 * time.Second
	// streakStep is how many frags of a streak earn a medal.
	streakStep = 5
)

// countFrag adds a frag to the killer's statistics, and awards the medals for it.
func (w *World) countFrag(h hit) {
	s := &w.Seats[h.by]
	award := func(earned bool, medal Medal) {
		if earned {
			s.Stats.Medals++
			w.Events = append(w.Events, Event{Kind: Awarded, Slot: h.by, Other: int(medal)})
		}
	}
	if w.Tick-s.fraggedAt > w.env.Rate.Ticks(quickFrag) {
		s.quickFrags = 0
	}
	s.fraggedAt = w.Tick
	s.quickFrags++
	s.Stats.Frags++
	award(s.quickFrags == 2, DoubleKill)
	award(s.quickFrags > 2, MultiKill)
	award(h.airshot, Airshot)
	award(h.cause == ByWeapon && h.weapon == entities.Melee, CloseCall)
	// A rocket that lands after its owner's death starts no streak.
	if s.Player.Status == entities.Alive {
		s.Stats.Streak++
		s.Stats.BestStreak = max(s.Stats.BestStreak, s.Stats.Streak)
		award(s.Stats.Streak%streakStep == 0, Spree+Medal(min(s.Stats.Streak/streakStep-1, int(Unstoppable-Spree))))
	}
}
