package bot

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// guardReach is how many seconds from its flag a defender strays.
const guardReach = 3.5

// playFlags picks a goal in capture the flag, or reports that none is in reach.
func (pl *planner) playFlags(v *View) bool {
	side := sim.Side(v.Team)
	own, theirs := &v.Flags[side], &v.Flags[1-side]
	home, away := pl.m.arena.Flags[side].Pos, pl.m.arena.Flags[1-side].Pos
	carrying, mates := v.carries(v.Slot), v.mates(2)
	guard := mates == 2 && pl.role() == defender && pl.pos.Dist(home) < pl.pos.Dist(away)
	near := func(pos geom.Vec, seconds float64) bool { return pl.m.seconds(pl.nav.node, pl.m.locate(pos)) < seconds }

	large := v.mates(waveMates) == waveMates
	if carrying && large && pl.flankGoal != pl.m.locate(home) {
		// The way that the wave came is the one that its stragglers cover.
		pl.flankGoal = pl.m.locate(home)
		pl.flankNode, _ = pl.wave(v, home, away)
	}

	switch {
	case carrying && large && pl.flank(v, pl.m.locate(home)):
		return true
	case own.State == entities.FlagDropped && (guard || mates == 0 || near(own.Pos, 4) || !carrying && near(own.Pos, 8)) && pl.fetch(v, own.Pos, 0):
		return true
	case carrying && own.State == entities.FlagHome:
		return !large && pl.temperament < 0.5 && pl.flank(v, pl.m.locate(home)) || pl.fetch(v, home, 0.15)
	case carrying && (mates > 0 || pl.temperament < 0.5):
		// Two lone carriers who both went looking would only change places.
		return pl.linger(v, home)
	case theirs.State == entities.FlagDropped && (!guard || near(theirs.Pos, 6)) && pl.fetch(v, theirs.Pos, 0):
		return true
	case own.State == entities.FlagCarried && pl.senses.enemy.slot == own.Carrier && pl.follow(pl.senses.enemy.pos):
		pl.nav.closingIn = pl.senses.enemy.pos.Dist(pl.pos) < bestRange(entities.Rapid)
		return true
	case !guard && !carrying && own.State == entities.FlagCarried && pl.carrierIsHome(v, theirs, home):
		// Neither team can score until one of them has killed the other's carrier.
		if large {
			return pl.joinWave(v, home, away)
		}
		return pl.equip(v) || pl.flank(v, pl.m.locate(away)) || pl.linger(v, away)
	case theirs.State == entities.FlagCarried && !carrying && mates == 2 && (large || pl.role() != attacker) && !guard:
		return pl.escort(v, theirs.Carrier)
	case guard && theirs.State == entities.FlagCarried:
		return pl.guard(v, home)
	case own.State == entities.FlagCarried && theirs.State != entities.FlagHome:
		// The thief cannot score, so it will be waiting at its base.
		return pl.guard(v, away)
	case own.State == entities.FlagCarried && (!large || guard):
		return pl.fetch(v, away, 0.1)
	case guard:
		return pl.guard(v, home)
	case theirs.State == entities.FlagCarried:
		return pl.escort(v, theirs.Carrier)
	}
	if large {
		return pl.joinWave(v, home, away)
	}
	return pl.equip(v) || pl.flank(v, pl.m.locate(away)) || pl.fetch(v, away, 0.3)
}

// A large team attacks in waves. Times and distances are in crossings: the time
// that it takes to run from one flag to the other.
const (
	// waveMates is how many living team-mates make a team large.
	waveMates = 4
	// waveLength is the time from one wave to the next, and waveCharge the share of it after the gathering.
	waveLength, waveCharge = 1.5, 0.3
	// A wave gathers between rallyNear and rallyFar from the other flag, on a way no longer than rallyDetour.
	rallyNear, rallyFar, rallyDetour = 0.35, 0.55, 1.8
	// wavesPerSide is how many waves go by one side before the team tries the other.
	wavesPerSide = 4
)

// joinWave gathers a large team halfway to the other flag and sends it in
// together; one at a time, attackers only feed the defence. The time and the
// place follow from the server's tick, so the bots agree without talking.
func (pl *planner) joinWave(v *View, home, away geom.Vec) bool {
	goal := pl.m.locate(away)
	crossing := pl.m.seconds(pl.m.locate(home), goal)
	rally, phase := pl.wave(v, home, away)
	if rally == nowhere {
		return pl.fetch(v, away, 0.3)
	}
	toRally := pl.m.seconds(pl.nav.node, rally)
	toGoal, charged := pl.m.seconds(pl.nav.node, goal), (phase-1+waveCharge)*waveLength*crossing
	switch {
	case v.Flags[1-sim.Side(v.Team)].State != entities.FlagHome && toGoal < 1.5:
		return pl.linger(v, away)
	case toGoal < crossing*rallyNear-2, charged > 0 && toRally < 3+charged:
		// It is well past the rally, or was at it when the charge began.
		return pl.fetch(v, away, 0.1)
	case toRally > 2:
		return pl.equip(v) || pl.fetch(v, pl.m.nodes[rally].pos, 0.4)
	}
	return pl.linger(v, pl.m.nodes[rally].pos)
}

// carrierIsHome reports whether a team-mate has brought a flag close to home.
func (pl *planner) carrierIsHome(v *View, flag *sim.Flag, home geom.Vec) bool {
	const near = 1200
	if flag.State != entities.FlagCarried {
		return false
	}
	index := flag.Carrier
	carrier := v.find(flag.Carrier, &index)
	return carrier != nil && carrier.Pos.Dist(home) < near
}

// wave returns the landmark at which the team is gathering, or nowhere, and how
// much of the wave's time has passed, from 0 to 1. The landmark is well to one
// side, so that a wave does not run into the other team's on the straight way.
func (pl *planner) wave(v *View, home, away geom.Vec) (rally nodeID, phase float64) {
	m := pl.m
	from, goal := m.locate(home), m.locate(away)
	crossing := m.seconds(from, goal)
	number, phase := math.Modf(pl.rate.Seconds(float64(v.Tick)) / (waveLength*crossing + 1))
	aside := left(away.Sub(home).Flat().Unit())
	if int64(number)/wavesPerSide%2 == 1 {
		aside = aside.Scale(-1)
	}
	var lots rand.PCG
	lots.Seed(uint64(number), uint64(v.Team))
	rally, most := nowhere, math.Inf(-1)
	for _, l := range m.landmarks {
		there, rest := m.seconds(from, l.node), m.seconds(l.node, goal)
		if rest < rallyNear*crossing || rest > rallyFar*crossing || there+rest > rallyDetour*crossing || !m.sensible(from, l.node) {
			continue
		}
		if score := m.nodes[l.node].pos.Sub(home).Dot(aside) + float64(lots.Uint64()%400); score > most {
			rally, most = l.node, score
		}
	}
	return rally, phase
}

// equip fetches a weapon at the start of a life, if one is not far.
func (pl *planner) equip(v *View) bool {
	const preparation = 10 * time.Second
	return !armed(pl.self) && pl.now-pl.bornAt < preparation && pl.seekItem(v, func(worth, seconds float64, _ nodeID) float64 {
		return worth*(1-pl.temperament/2) - seconds - 1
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

// fetch makes for pos, and takes items on the way as takeOnTheWay does.
func (pl *planner) fetch(v *View, pos geom.Vec, greed float64) bool {
	to := pl.m.locate(pos)
	return pl.m.sensible(pl.nav.node, to) && (greed > 0 && pl.takeOnTheWay(v, to, greed) || pl.head(to, pos))
}

// guard patrols around a flag's home, and fights whoever comes.
func (pl *planner) guard(v *View, base geom.Vec) bool {
	post := pl.m.locate(base)
	if pl.senses.enemy.slot != sim.Nobody && pl.m.seconds(pl.nav.node, post) < guardReach && pl.follow(pl.senses.enemy.pos) {
		pl.nav.closingIn = true
		return true
	}
	return pl.seekItem(v, func(worth, seconds float64, at nodeID) float64 {
		return (worth/2 + guardReach/2 - pl.m.seconds(at, post)) / (seconds + 1)
	}) || pl.roam(post, guardReach)
}

// linger keeps a carrier moving, close enough to home to score the moment that
// its own flag is back.
func (pl *planner) linger(v *View, home geom.Vec) bool {
	const reach = 1.5 // seconds
	post := pl.m.locate(home)
	if pl.m.seconds(pl.nav.node, post) > reach {
		return pl.fetch(v, home, 0.15)
	}
	return pl.follow(home.Along(pl.anyDirection(), sim.RunSpeed*reach/2)) || pl.guard(v, home)
}

// escort stays with a team-mate, whom players see through walls too.
func (pl *planner) escort(v *View, slot int) bool {
	const company = 250
	index := slot
	mate := v.find(slot, &index)
	if mate == nil {
		return false
	}
	if mate.Pos.Dist(pl.pos) < company && pl.senses.enemy.slot != sim.Nobody {
		return pl.hunt(v)
	}
	return pl.follow(mate.Pos)
}

// flank sends a bot by way of some place halfway to the goal, so that a
// team does not run in single file, nor a carrier straight into it.
func (pl *planner) flank(v *View, goal nodeID) bool {
	direct := pl.m.seconds(pl.nav.node, goal)
	fits := func(at nodeID) bool {
		rest := pl.m.seconds(at, goal)
		return pl.m.sensible(pl.nav.node, at) && rest < direct-1 && pl.m.seconds(pl.nav.node, at)+rest < direct*(1.3+pl.temperament)
	}
	if pl.flankGoal != goal {
		pl.flankGoal, pl.flankNode = goal, nowhere
		for range 12 {
			if at := pl.m.landmarks[pl.chance.IntN(len(pl.m.landmarks))].node; fits(at) && pl.m.seconds(at, goal) < direct*0.6 {
				pl.flankNode = at
			}
		}
	}
	if pl.flankNode == nowhere || pl.m.seconds(pl.nav.node, pl.flankNode) < 1 || pl.m.seconds(pl.flankNode, goal) > direct {
		pl.flankNode = nowhere
		return false
	}
	return pl.fetch(v, pl.m.nodes[pl.flankNode].pos, 0.3)
}
