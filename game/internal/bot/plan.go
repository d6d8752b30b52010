package bot

import (
	"math"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

const (
	noPickup, noBeacon = -1, -1
	// maxShopping is how many pickups are weighed in one decision.
	maxShopping = 64
	// patience is how long a bot goes on without getting nearer to its goal.
	patience = 8 * time.Second
	shunTime = 15 * time.Second
)

// plan is what a bot is trying to do.
type plan struct {
	// temper, from 0 to 1, decides the bot's role. It is drawn for each life and
	// again at temperAt, or in the end all would be guards, who live longest.
	temper   float64
	temperAt time.Duration
	replanAt time.Duration
	// pickup is the item that the route leads to, if any.
	pickup int
	// duelling is set while fighting the foe matters more than the route.
	duelling bool
	// closest is the least cost to the goal so far, at closestAt.
	closest   int
	closestAt time.Duration
	// A bot that has given up only roams until sulkUntil.
	sulkUntil time.Duration
	// The way to the node flankGoal leads by flankNode; see Bot.flank.
	flankGoal, flankNode nodeID
}

// itemWorth is the seconds that a bot in need of an item would spend on it.
var itemWorth = [entities.AllItems]float64{
	entities.GunRapid: 1.5, entities.GunSpread: 6, entities.GunRocket: 9, entities.GunPrecise: 7,
	entities.AmmoRapid: 1.5, entities.AmmoSpread: 2, entities.AmmoRocket: 3, entities.AmmoPrecise: 2.5,
	entities.Health: 4, entities.MegaHealth: 8, entities.Armour: 5, entities.HeavyArmour: 8, entities.Overdrive: 12,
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
	case entities.Armour, entities.HeavyArmour:
		return worth * lacking(p.Armour, sim.MaxArmour-10)
	case entities.Overdrive:
		return worth
	}
	weapon := entities.Weapon(item % entities.Weapons)
	switch isGun := item < entities.AmmoRapid; {
	case p.Owns(weapon) && (p.CanFire(weapon) || !isGun):
		return itemWorth[entities.AmmoRapid+entities.Item(weapon)] * 1.5 * lacking(p.Ammo[weapon], 2*sim.Specs[weapon].Load)
	case !isGun:
		return 0
	case armed(p):
		return worth / 2
	}
	return worth
}

// armed reports whether a player has more than the weapon that all start with.
func armed(p *entities.Player) bool {
	return p.CanFire(entities.Spread) || p.CanFire(entities.Rocket) || p.CanFire(entities.Precise)
}

// decide picks a goal, when the last is reached or gone, and every so often.
func (b *Bot) decide(v *View) {
	if b.node == nowhere || b.leaper.leap != nil {
		return
	}
	if b.route.node != nowhere {
		b.review(v)
	}
	if b.now < b.replanAt {
		return
	}
	b.replanAt = b.after(time.Second / 2)
	if b.now >= b.temperAt {
		b.temper, b.temperAt = b.chance.Float64(), b.after(20*time.Second)
	}
	b.duelling = false
	flags := v.Rules.Spec().Flags && len(b.m.arena.Flags) > 0
	if b.now < b.sulkUntil || (!flags || !b.playFlags(v)) && !b.hunt(v) {
		b.roam(nowhere, 0)
	}
}

func (b *Bot) review(v *View) {
	const near = 20
	if b.leg.last && b.pos.Sub(b.leg.waypoint).Flat().Len() < near {
		b.replanAt, b.leg.last = b.now, false
		if b.pickup != noPickup {
			b.shunned[b.pickup] = b.now + 2*time.Second
		}
	}
	if b.pickup != noPickup && b.pickup < len(v.Regrows) && v.Regrows[b.pickup] > v.Tick+b.rate.Ticks(4*time.Second) && b.pos.Dist(b.route.pos) < 2*fineCell {
		b.replanAt = b.now
	}
	if cost := b.m.cost(b.node, b.route.node); cost < b.closest || b.engaged() {
		b.closest, b.closestAt = cost, b.now
	} else if b.now-b.closestAt > patience {
		b.giveUp()
	}
}

func (b *Bot) giveUp() {
	if b.pickup != noPickup {
		b.shunned[b.pickup] = b.now + shunTime
	} else if b.haunt != noBeacon {
		b.visited[b.haunt] = b.now
	}
	b.haunt, b.replanAt, b.closestAt, b.sulkUntil = noBeacon, b.now, b.now, b.now+time.Second
}

// head sets out for pos, which is at the node to, if there is a way.
func (b *Bot) head(to nodeID, pos geom.Vec) bool {
	if !b.m.sensible(b.node, to) {
		return false
	}
	if to != b.route.node {
		b.closest, b.closestAt = unreachable, b.now
	}
	b.route.lay(b.m, b.node, to, pos)
	b.pickup, b.legAt, b.leg.last = noPickup, b.now, false
	return true
}

// follow sets out for the ground under a player.
func (b *Bot) follow(pos geom.Vec) bool {
	to := b.m.nearest(pos.Up(-jumpHeight/2), 1, 2*jumpHeight+b.m.cell)
	return to != nowhere && to != b.node && b.head(to, b.m.nodes[to].pos)
}

// hunt goes after the foe while the bot is fit to, and otherwise after items.
// The better off it is, the sooner it roams in search of a fight instead.
func (b *Bot) hunt(v *View) bool {
	fit := b.self.Powered() || b.vigour > 45 && (armed(b.self) || b.temper < 0.3)
	// Some spells are spent on the move, which carries the fight to every corner.
	rover := b.temper > 0.8 && armed(b.self)
	if b.foe.slot != sim.Nobody && fit && !rover {
		if b.grab(v, b.node, 0.15) {
			return true
		}
		if b.duelling = true; b.follow(b.foe.pos) {
			return true
		}
	}
	choosiness := 0.3
	if rover {
		choosiness = 2
	} else if armed(b.self) && b.vigour > 60 {
		choosiness = 0.8 + b.temper/2
	}
	if b.shop(v, func(worth, seconds float64, _ nodeID) float64 { return worth/(seconds+2) - choosiness }) {
		return true
	}
	if !b.roam(nowhere, 0) {
		return false
	}
	b.grab(v, b.route.node, 0.3)
	return true
}

// grab takes an item on the way to a node, if that wastes at most some share
// of its worth in seconds.
func (b *Bot) grab(v *View, goal nodeID, share float64) bool {
	direct := 0.0
	if goal != b.node {
		direct = b.m.seconds(b.node, goal)
	}
	return b.shop(v, func(worth, seconds float64, at nodeID) float64 {
		const within = 4 // seconds
		if seconds > within {
			return 0
		}
		wasted := seconds
		if goal != b.node {
			wasted += b.m.seconds(at, goal) - direct
		}
		return (worth*share - wasted) / (seconds + 1)
	})
}

// shop sets out for the item with the best score above zero.
func (b *Bot) shop(v *View, score func(worth, seconds float64, at nodeID) float64) bool {
	pickups := b.m.arena.Pickups
	best, most := noPickup, 0.0
	weigh := func(i int, keenness float64) {
		worth, at := need(b.self, pickups[i].Item)*keenness, b.m.pickups[i]
		if worth == 0 || !v.Rules.Offers(pickups[i].Item) || b.now < b.shunned[i] || !b.m.sensible(b.node, at) {
			return
		}
		seconds := b.m.seconds(b.node, at)
		if i < len(v.Regrows) && b.rate.Seconds(float64(v.Regrows[i]-v.Tick)) > min(seconds*0.8, 2*b.foresight.Seconds()) {
			return
		}
		if s := score(worth, seconds, at); s > most {
			best, most = i, s
		}
	}
	if b.pickup != noPickup {
		weigh(b.pickup, 1.4)
	}
	first := b.chance.IntN(len(pickups) + 1)
	for i := range min(len(pickups), maxShopping) {
		weigh((first+i)%len(pickups), 0.8+0.4*b.chance.Float64())
	}
	if best == noPickup || !b.head(b.m.pickups[best], pickups[best].Pos) {
		return false
	}
	b.pickup = best
	return true
}

// roam makes for a beacon that the bot has not been to for long: anywhere, or
// within some seconds of a post.
func (b *Bot) roam(post nodeID, reach float64) bool {
	fits := func(at nodeID) bool {
		n := &b.m.nodes[at]
		return b.m.sensible(b.node, at) && n.marks&(stinging|brink) == 0 && n.pos.Dist(b.pos) > 2*fineCell && (post == nowhere || b.m.seconds(at, post) < reach)
	}
	if b.haunt == noBeacon || !fits(b.m.beacons[b.haunt].node) {
		b.haunt = noBeacon
		most := math.Inf(-1)
		for i, place := range b.m.beacons {
			if at := place.node; fits(at) {
				stale := float64(min(b.now-b.visited[i], 240*time.Second) + time.Second)
				// Enemies are likeliest to turn up at a spawn.
				lure := float64(1 + 4*min(place.spawns, 1))
				if s := lure * stale * stale * b.chance.Float64() / (b.m.seconds(b.node, at) + 8); s > most {
					b.haunt, most = i, s
				}
			}
		}
	}
	if b.haunt == noBeacon {
		b.route.node = nowhere
		return false
	}
	at := b.m.beacons[b.haunt].node
	return b.head(at, b.m.nodes[at].pos)
}
