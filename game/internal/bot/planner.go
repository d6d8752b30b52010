package bot

import (
	"math"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

const (
	noPickup, noLandmark = -1, -1
	// maxPickupsWeighed is how many pickups are weighed in one decision.
	maxPickupsWeighed = 64
	// patience is how long a bot goes on without getting nearer to its goal.
	patience = 8 * time.Second
	skipTime = 15 * time.Second
)

// planner chooses a bot's goal, and gives the navigator a route to it.
type planner struct {
	*agent
	senses *perception
	nav    *navigator

	// temperament, from 0 to 1, decides the bot's role. It is drawn for each life and
	// again at redrawAt, or in the end all would be defenders, who live longest.
	temperament float64
	redrawAt    time.Duration
	replanAt    time.Duration
	// pickup is the item that the route leads to, if any.
	pickup int
	// closest is the least cost to the goal so far, at closestAt.
	closest   int
	closestAt time.Duration
	// A bot that has given up only roams until roamUntil.
	roamUntil time.Duration
	// The way to the node flankGoal leads by flankNode; see flank.
	flankGoal, flankNode nodeID
}

// role is a bot's job in its team.
type role uint8

const (
	// An attacker goes for the other team and its flag.
	attacker role = iota
	// An escort stays with a team-mate: the flag's carrier, if there is one.
	escort
	// A defender stays near its own flag.
	defender
)

func (pl *planner) role() role {
	switch {
	case pl.temperament > 0.85:
		return defender
	case pl.temperament > 0.45:
		return escort
	}
	return attacker
}

// itemWorth is the seconds that a bot in need of an item would spend on it.
var itemWorth = [entities.AllItems]float64{
	entities.GunRapid: 1.5, entities.GunSpread: 6, entities.GunRocket: 9, entities.GunPrecise: 7,
	entities.AmmoRapid: 1.5, entities.AmmoSpread: 2, entities.AmmoRocket: 3, entities.AmmoPrecise: 2.5,
	entities.Health: 4, entities.MegaHealth: 8, entities.Armour: 5, entities.HeavyArmour: 8, entities.Overdrive: 12,
	entities.GunBeam: 7, entities.GunGrenade: 6, entities.GunMelee: 1, entities.ArmourShard: 0.8,
}

// need is what an item is worth to a player as it is now.
func need(p *entities.Player, item entities.Item) float64 {
	lacking := func(have, most uint8) float64 { return max(1-float64(have)/float64(most), 0) }
	worth := itemWorth[item]
	switch item {
	case entities.Health:
		return worth * 3 * lacking(p.Health, sim.FullHealth-10)
	case entities.MegaHealth:
		return worth * 2 * lacking(p.Health, sim.MaxHealth-20)
	case entities.ArmourShard, entities.Armour, entities.HeavyArmour:
		return worth * lacking(p.Armour, sim.MaxArmour-10)
	case entities.Overdrive:
		return worth
	}
	weapon, isGun := item.Gun()
	if !isGun {
		weapon, _ = item.Ammo()
	}
	kind, needsAmmo := weapon.Ammo()
	switch {
	case isGun && !p.CanFire(weapon) && armed(p):
		return worth / 2
	case isGun && !p.CanFire(weapon):
		return worth
	case needsAmmo && usesAmmo(p, kind):
		return itemWorth[entities.AmmoRapid+entities.Item(kind)] * 1.5 * lacking(p.Ammo[kind], 2*sim.Specs[kind].Load)
	}
	return 0
}

// usesAmmo reports whether a player carries a weapon that fires a kind of ammunition.
func usesAmmo(p *entities.Player, kind entities.Weapon) bool {
	for w := range entities.AllWeapons {
		if fires, needed := w.Ammo(); needed && fires == kind && p.Owns(w) {
			return true
		}
	}
	return false
}

// armed reports whether a player has more than the weapons that all start with.
func armed(p *entities.Player) bool {
	for w := range entities.AllWeapons {
		if w != entities.Rapid && w != entities.Melee && p.CanFire(w) {
			return true
		}
	}
	return false
}

// prized reports whether an item is one that good players keep the time of.
func prized(item entities.Item) bool {
	return item == entities.MegaHealth || item == entities.HeavyArmour || item == entities.Overdrive
}

// update picks a goal, when the last is reached or gone, and every so often.
func (pl *planner) update(v *View) {
	if pl.senses.lostEnemy {
		pl.replanAt = min(pl.replanAt, pl.now+pl.reaction)
	}
	if pl.nav.node == nowhere || pl.nav.leaper.leap != nil {
		return
	}
	if pl.nav.route.node != nowhere {
		pl.review(v)
	}
	if pl.now < pl.replanAt {
		return
	}
	pl.replanAt = pl.after(time.Second / 2)
	if pl.now >= pl.redrawAt {
		pl.temperament, pl.redrawAt = pl.chance.Float64(), pl.after(20*time.Second)
	}
	pl.nav.closingIn = false
	flags := v.Rules.Spec().Flags && len(pl.m.arena.Flags) > 0
	if pl.now < pl.roamUntil || (!flags || !pl.playFlags(v)) && !pl.hunt(v) {
		pl.roam(nowhere, 0)
	}
}

func (pl *planner) review(v *View) {
	const near = 20
	if pl.nav.leg.last && pl.pos.Sub(pl.nav.leg.waypoint).Flat().Len() < near {
		pl.replanAt, pl.nav.leg.last = pl.now, false
		if pl.pickup != noPickup {
			pl.skipUntil[pl.pickup] = pl.now + 2*time.Second
		}
	}
	if pl.pickup != noPickup && pl.pickup < len(v.Regrows) && v.Regrows[pl.pickup] > v.Tick+pl.rate.Ticks(4*time.Second) && pl.pos.Dist(pl.nav.route.pos) < 2*fineCell {
		pl.replanAt = pl.now
	}
	if cost := pl.m.cost(pl.nav.node, pl.nav.route.node); cost < pl.closest || pl.senses.engaged() {
		pl.closest, pl.closestAt = cost, pl.now
	} else if pl.now-pl.closestAt > patience {
		pl.giveUp()
	}
}

func (pl *planner) giveUp() {
	if pl.pickup != noPickup {
		pl.skipUntil[pl.pickup] = pl.now + skipTime
	} else if pl.roamingTo != noLandmark {
		pl.visited[pl.roamingTo] = pl.now
	}
	pl.roamingTo = noLandmark
	pl.replanAt = pl.now
	pl.closestAt = pl.now
	pl.roamUntil = pl.now + time.Second
}

// head sets out for pos, which is at the node to, if there is a way.
func (pl *planner) head(to nodeID, pos geom.Vec) bool {
	if !pl.m.sensible(pl.nav.node, to) {
		return false
	}
	if to != pl.nav.route.node {
		pl.closest, pl.closestAt = unreachable, pl.now
	}
	pl.nav.route.lay(pl.m, pl.nav.node, to, pos)
	pl.pickup = noPickup
	pl.nav.legAt = pl.now
	pl.nav.leg.last = false
	return true
}

// follow sets out for the ground under a player.
func (pl *planner) follow(pos geom.Vec) bool {
	to := pl.m.nearest(pos.Up(-jumpHeight/2), 1, 2*jumpHeight+pl.m.cell)
	return to != nowhere && to != pl.nav.node && pl.head(to, pl.m.nodes[to].pos)
}

// hunt goes after the enemy while the bot is fit to, and otherwise after items.
// The better off it is, the sooner it roams in search of a fight instead.
func (pl *planner) hunt(v *View) bool {
	fit := pl.self.Powered() || pl.senses.vigour > 45 && (armed(pl.self) || pl.temperament < 0.3)
	// Some spells are spent on the move, which carries the fight to every corner.
	rover := pl.temperament > 0.8 && armed(pl.self)
	if pl.senses.enemy.slot != sim.Nobody && fit && !rover {
		if pl.takeOnTheWay(v, pl.nav.node, 0.15) {
			return true
		}
		pl.nav.closingIn = true
		if pl.follow(pl.senses.enemy.pos) {
			return true
		}
	}
	threshold := 0.3
	if rover {
		threshold = 2
	} else if armed(pl.self) && pl.senses.vigour > 60 {
		threshold = 0.8 + pl.temperament/2
	}
	if pl.seekItem(v, func(worth, seconds float64, _ nodeID) float64 { return worth/(seconds+2) - threshold }) {
		return true
	}
	if pl.support(v) {
		return true
	}
	if !pl.roam(nowhere, 0) {
		return false
	}
	pl.takeOnTheWay(v, pl.nav.route.node, 0.3)
	return true
}

// support keeps an escort near a team-mate, so that a team fights in groups. It
// follows only lower slots, or two bots could follow each other.
func (pl *planner) support(v *View) bool {
	const near, far = 350, 2000
	if !v.Rules.Mode.HasTeams() || pl.role() != escort {
		return false
	}
	var leader *Other
	for i := range min(len(v.Others), 4*maxConsidered) {
		o := &v.Others[i]
		if o.Team == v.Team && o.Slot < v.Slot && (leader == nil || o.Pos.Dist(pl.pos) < leader.Pos.Dist(pl.pos)) {
			leader = o
		}
	}
	if leader == nil {
		return false
	}
	distance := leader.Pos.Dist(pl.pos)
	return distance > near && distance < far && pl.follow(leader.Pos)
}

// takeOnTheWay takes an item on the way to a node, if that wastes at most some share
// of its worth in seconds.
func (pl *planner) takeOnTheWay(v *View, goal nodeID, share float64) bool {
	direct := 0.0
	if goal != pl.nav.node {
		direct = pl.m.seconds(pl.nav.node, goal)
	}
	return pl.seekItem(v, func(worth, seconds float64, at nodeID) float64 {
		const within = 4 // seconds
		if seconds > within {
			return 0
		}
		wasted := seconds
		if goal != pl.nav.node {
			wasted += pl.m.seconds(at, goal) - direct
		}
		return (worth*share - wasted) / (seconds + 1)
	})
}

// seekItem sets out for the item with the best score above zero.
func (pl *planner) seekItem(v *View, score func(worth, seconds float64, at nodeID) float64) bool {
	pickups := pl.m.arena.Pickups
	best, most := noPickup, 0.0
	weigh := func(i int, keenness float64) {
		item, at := pickups[i].Item, pl.m.pickups[i]
		if pl.now < pl.skipUntil[i] || !v.Rules.Offers(item) || !pl.space.On(pickups[i].Gate) || !pl.m.sensible(pl.nav.node, at) {
			return
		}
		worth := need(pl.self, item)
		seconds := pl.m.seconds(pl.nav.node, at)
		wait := 0.0
		if i < len(v.Regrows) {
			wait = pl.rate.Seconds(float64(v.Regrows[i] - v.Tick))
		}
		foresight := 2 * pl.foresight.Seconds()
		if prized(item) && pl.timesItems {
			// It sets out so as to arrive as the item returns, if only to keep it from others.
			worth, foresight = 1.5*max(worth, itemWorth[item]/2), seconds
		}
		if worth *= keenness; worth == 0 || wait > min(seconds*0.8, foresight) {
			return
		}
		if s := score(worth, seconds, at); s > most {
			best, most = i, s
		}
	}
	if pl.pickup != noPickup {
		weigh(pl.pickup, 1.4)
	}
	first := pl.chance.IntN(len(pickups) + 1)
	for i := range min(len(pickups), maxPickupsWeighed) {
		weigh((first+i)%len(pickups), 0.8+0.4*pl.chance.Float64())
	}
	if best == noPickup || !pl.head(pl.m.pickups[best], pickups[best].Pos) {
		return false
	}
	pl.pickup = best
	return true
}

// roam makes for a landmark that the bot has not been to for long: anywhere, or
// within some seconds of a post.
func (pl *planner) roam(post nodeID, reach float64) bool {
	fits := func(at nodeID) bool {
		n := &pl.m.nodes[at]
		return pl.m.sensible(pl.nav.node, at) && n.marks&(harmful|brink) == 0 && n.pos.Dist(pl.pos) > 2*fineCell && (post == nowhere || pl.m.seconds(at, post) < reach)
	}
	if pl.roamingTo == noLandmark || !fits(pl.m.landmarks[pl.roamingTo].node) {
		pl.roamingTo = noLandmark
		most := math.Inf(-1)
		for i, place := range pl.m.landmarks {
			if at := place.node; fits(at) {
				stale := float64(min(pl.now-pl.visited[i], 240*time.Second) + time.Second)
				// Enemies are likeliest to turn up at a spawn.
				lure := float64(1 + 4*min(place.spawns, 1))
				if s := lure * stale * stale * pl.chance.Float64() / (pl.m.seconds(pl.nav.node, at) + 8); s > most {
					pl.roamingTo, most = i, s
				}
			}
		}
	}
	if pl.roamingTo == noLandmark {
		pl.nav.route.node = nowhere
		return false
	}
	at := pl.m.landmarks[pl.roamingTo].node
	return pl.head(at, pl.m.nodes[at].pos)
}
