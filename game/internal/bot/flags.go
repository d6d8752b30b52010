package bot

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"time"
)

const (
	// guardShare is the part of a team that stays at home.
	guardShare = 0.25
	// escortShare is the part, guards included, that protects its own carrier
	// rather than hunt the other team's.
	escortShare = 0.55
	// guardReach is how many seconds from its flag a guard strays.
	guardReach = 3.5
)

// playFlags picks a goal in capture the flag, or reports that none is in reach.
func (b *Bot) playFlags(v *View) bool {
	side := sim.Side(v.Team)
	own, theirs := &v.Flags[side], &v.Flags[1-side]
	home, away := b.m.arena.Flags[side].Pos, b.m.arena.Flags[1-side].Pos
	carrying, mates := v.carries(v.Slot), v.mates(2)
	guard := mates == 2 && b.temper > 1-guardShare && b.pos.Dist(home) < b.pos.Dist(away)
	near := func(pos geom.Vec, seconds float64) bool { return b.m.seconds(b.node, b.m.locate(pos)) < seconds }

	switch {
	case own.State == entities.FlagDropped && (guard || mates == 0 || near(own.Pos, 4) || !carrying && near(own.Pos, 8)) && b.fetch(v, own.Pos, 0):
		return true
	case carrying && own.State == entities.FlagHome:
		return b.temper < 0.5 && b.flank(v, b.m.locate(home)) || b.fetch(v, home, 0.15)
	case carrying && (mates > 0 || b.temper < 0.5):
		// Two lone carriers who both went looking would only change places.
		return b.linger(v, home)
	case theirs.State == entities.FlagDropped && (!guard || near(theirs.Pos, 6)) && b.fetch(v, theirs.Pos, 0):
		return true
	case own.State == entities.FlagCarried && b.foe.slot == own.Carrier && b.follow(b.foe.pos):
		b.duelling = b.foe.pos.Dist(b.pos) < bestRange[entities.Rapid]
		return true
	case theirs.State == entities.FlagCarried && !carrying && mates == 2 && b.temper > 1-escortShare && !guard:
		return b.escort(v, theirs.Carrier)
	case guard && theirs.State == entities.FlagCarried:
		return b.guard(v, home)
	case own.State == entities.FlagCarried && theirs.State != entities.FlagHome:
		// The thief cannot score, so it will be waiting at its base.
		return b.guard(v, away)
	case own.State == entities.FlagCarried:
		return b.fetch(v, away, 0.1)
	case guard:
		return b.guard(v, home)
	case theirs.State == entities.FlagCarried:
		return b.escort(v, theirs.Carrier)
	}
	return b.equip(v) || b.flank(v, b.m.locate(away)) || b.fetch(v, away, 0.3)
}

// equip fetches a weapon at the start of a life, if one is not far.
func (b *Bot) equip(v *View) bool {
	const preparation = 10 * time.Second
	return !armed(b.self) && b.now-b.began < preparation && b.shop(v, func(worth, seconds float64, _ nodeID) float64 {
		return worth*(1-b.temper/2) - seconds - 1
	})
}

// mates counts the bot's living team-mates, up to a limit.
func (v *View) mates(limit int) (n int) {
	for i := 0; i < len(v.Others) && n < limit; i++ {
		if o := &v.Others[i]; o.Team == v.Team && o.Slot != v.Slot {
			n++
		}
	}
	return n
}

// fetch makes for pos, and takes items on the way as grab does.
func (b *Bot) fetch(v *View, pos geom.Vec, greed float64) bool {
	to := b.m.locate(pos)
	return b.m.sensible(b.node, to) && (greed > 0 && b.grab(v, to, greed) || b.head(to, pos))
}

// guard patrols around a flag's home, and fights whoever comes.
func (b *Bot) guard(v *View, base geom.Vec) bool {
	post := b.m.locate(base)
	if b.foe.slot != sim.Nobody && b.m.seconds(b.node, post) < guardReach && b.follow(b.foe.pos) {
		b.duelling = true
		return true
	}
	return b.shop(v, func(worth, seconds float64, at nodeID) float64 {
		return (worth/2 + guardReach/2 - b.m.seconds(at, post)) / (seconds + 1)
	}) || b.roam(post, guardReach)
}

// linger keeps a carrier moving, close enough to home to score the moment that
// its own flag is back.
func (b *Bot) linger(v *View, home geom.Vec) bool {
	const reach = 1.5 // seconds
	post := b.m.locate(home)
	if b.m.seconds(b.node, post) > reach {
		return b.fetch(v, home, 0.15)
	}
	return b.follow(home.Along(b.anyDirection(), sim.RunSpeed*reach/2)) || b.guard(v, home)
}

// escort stays with a team-mate, whom players see through walls too.
func (b *Bot) escort(v *View, slot int) bool {
	const company = 250
	index := slot
	mate := v.find(slot, &index)
	if mate == nil {
		return false
	}
	if mate.Pos.Dist(b.pos) < company && b.foe.slot != sim.Nobody {
		return b.hunt(v)
	}
	return b.follow(mate.Pos)
}

// flank sends a bot by way of some place halfway to the goal, so that a
// team does not run in single file, nor a carrier straight into it.
func (b *Bot) flank(v *View, goal nodeID) bool {
	direct := b.m.seconds(b.node, goal)
	fits := func(at nodeID) bool {
		rest := b.m.seconds(at, goal)
		return b.m.sensible(b.node, at) && rest < direct-1 && b.m.seconds(b.node, at)+rest < direct*(1.3+b.temper)
	}
	if b.flankGoal != goal {
		b.flankGoal, b.flankNode = goal, nowhere
		for range 12 {
			if at := b.m.beacons[b.chance.IntN(len(b.m.beacons))].node; fits(at) && b.m.seconds(at, goal) < direct*0.6 {
				b.flankNode = at
			}
		}
	}
	if b.flankNode == nowhere || b.m.seconds(b.node, b.flankNode) < 1 || b.m.seconds(b.flankNode, goal) > direct {
		b.flankNode = nowhere
		return false
	}
	return b.fetch(v, b.m.nodes[b.flankNode].pos, 0.3)
}
