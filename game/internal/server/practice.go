package server

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// maxTargets is the most targets at once. In a larger room people share them.
const maxTargets = 16

// practice turns the bots into targets: each strafes in front of one person,
// never fires, and is healed of every hit. The people get a Lance that never runs out.
type practice struct {
	*common
	on bool
	// lanes holds the lane of each bot that has one, in the match lanesOf.
	lanes   map[*member]*lane
	lanesOf *sim.World
}

// A lane is the line along which a target strafes.
type lane struct {
	// The person stands at stand, and faces the lane's centre at yaw. The lane reaches half to each side.
	stand, centre geom.Vec
	yaw           uint16
	half          float64
	leftwards     bool

	// person is who the lane is for. It is found anew when either of the two has another life.
	person                 *member
	personLife, targetLife uint8
}

func (p *practice) player(m *member) *entities.Player { return &p.world.Seats[m.ID].Player }

func (p *practice) alive(m *member) bool {
	return p.has(m) && m.seated && p.player(m).Status == entities.Alive
}

// takeBackWeapons gives everybody a new life, so that nobody carries the lesson's Lance or armour into the match.
func (p *practice) takeBackWeapons() {
	for m := range p.seated {
		if seat := p.seatOf(m); seat.Playing() {
			p.world.Move(m.ID, seat.Team)
		}
	}
}

func (p *practice) update() {
	if !p.on {
		return
	}
	if p.lanesOf != p.world {
		p.lanes, p.lanesOf = map[*member]*lane{}, p.world
	}
	maps.DeleteFunc(p.lanes, func(target *member, l *lane) bool {
		if !p.alive(target) || !p.alive(l.person) {
			return true
		}
		knockedAway := sim.Position(p.player(target)).Dist(l.centre) > 3*l.half
		return knockedAway || p.player(target).Life != l.targetLife || p.player(l.person).Life != l.personLife
	})
	for m := range p.seated {
		switch player := p.player(m); {
		case !p.alive(m):
		case m.Bot:
			player.Health = sim.FullHealth
			player.Armour = sim.MaxArmour
			player.ShieldedUntil = 0
		default:
			player.Owned |= 1 << entities.Precise
			player.Ammo[entities.Precise] = sim.Specs[entities.Precise].MaxAmmo
		}
	}
	// Finding a lane takes many traces, so there is at most one search now and then.
	if p.every(100 * time.Millisecond) {
		p.pair()
	}
}

// pair gives one person who has no target a bot that has no lane.
func (p *practice) pair() {
	taken := map[*member]bool{}
	for _, l := range p.lanes {
		taken[l.person] = true
	}
	for person := range p.seated {
		for target := range p.seated {
			if !person.Bot && target.Bot && !taken[person] && p.lanes[target] == nil && p.alive(person) && p.alive(target) && !p.world.Mates(person.ID, target.ID) {
				p.place(person, target)
				return
			}
		}
	}
}

// place puts a target into a lane, and turns the person towards it. A person with no room around them is moved too.
func (p *practice) place(person, target *member) {
	seat, bot := &p.world.Seats[person.ID], p.player(target)
	l, found := p.findLane(sim.Position(&seat.Player), seat.Yaw)
	if found {
		seat.Player.Pos = sim.Fix(l.stand, entities.PosScale)
		seat.Player.Vel = entities.Fixed{}
		seat.Player.Turn += l.yaw - seat.Yaw
		bot.Pos, bot.Vel = sim.Fix(l.centre, entities.PosScale), entities.Fixed{}
		seat.Yaw = l.yaw
		seat.Player.Warps++
		bot.Warps++
	} else {
		// In an arena with no room at all the target strafes where it stands.
		l = lane{centre: sim.Position(bot), half: 64}
	}
	l.person = person
	l.personLife = seat.Player.Life
	l.targetLife = bot.Life
	p.lanes[target] = &l
}

// findLane prefers a wide and far lane, then one seen from where the person
// stands to one seen from a spawn, and then the least turn.
func (p *practice) findLane(from geom.Vec, yaw uint16) (lane, bool) {
	const directions, mostSpawns = 16, 32
	a := p.world.Arena
	stands := []arena.Spawn{{Pos: from, Yaw: yaw}}
	stands = append(stands, a.Spawns[:min(len(a.Spawns), mostSpawns)]...)
	// A small arena has too few spawns for a class, so the items' places make up the number.
	for _, pickup := range a.Pickups[:min(len(a.Pickups), mostSpawns+1-len(stands))] {
		stands = append(stands, arena.Spawn{Pos: pickup.Pos})
	}
	for _, size := range []struct{ distance, half float64 }{{380, 140}, {300, 110}, {200, 70}, {160, 40}} {
		for _, stand := range stands {
			ground, ok := groundAt(a, stand.Pos)
			for i := 0; ok && i < directions; i++ {
				// The turns run 0, +1, -1, +2, -2 and so on.
				turn := uint16((i + 1) / 2 * (i%2*2 - 1) * geom.Turn / directions)
				l := lane{stand: ground, yaw: stand.Yaw + turn, half: size.half}
				var level bool
				l.centre, level = groundAt(a, ground.Along(geom.Facing(l.yaw, 0), size.distance))
				if level && l.clear(a) && !p.overlapsAnother(&l) {
					return l, true
				}
			}
		}
	}
	return lane{}, false
}

// overlapsAnother reports whether a lane, or the place to stand, is in the way of another.
func (p *practice) overlapsAnother(l *lane) bool {
	const standingRoom = 64
	for _, other := range p.lanes {
		if l.stand.Dist(other.stand) < standingRoom || l.centre.Dist(other.centre) < l.half+other.half {
			return true
		}
	}
	return false
}

// groundAt is where a player could stand at about the height of pos, clear of anything that hurts or throws.
func groundAt(a *arena.Arena, pos geom.Vec) (geom.Vec, bool) {
	down := a.Sweep(pos.Up(sim.StepHeight), pos.Up(-2*sim.StepHeight))
	body := arena.PlayerBox.At(down.End).Grow(8)
	unsafe := slices.ContainsFunc(a.Hazards, func(h arena.Hazard) bool { return h.Box.Overlaps(body) }) ||
		slices.ContainsFunc(a.Pads, func(p arena.Pad) bool { return p.Box.Overlaps(body) }) ||
		slices.ContainsFunc(a.Teleporters, func(t arena.Teleporter) bool { return t.Box.Overlaps(body) })
	return down.End, !down.StartSolid && down.Fraction < 1 && down.Normal.Z > 0.9 && !unsafe && !a.InLiquid(down.End)
}

func (l *lane) right() geom.Vec { return geom.Facing(l.yaw-geom.Turn/4, 0) }

// clear reports whether the whole lane, with room to brake, is level and in the person's sight.
func (l *lane) clear(a *arena.Arena) bool {
	const braking, spacing = 40, 30
	reach := l.half + braking
	if run := a.Sweep(l.centre.Along(l.right(), -reach), l.centre.Along(l.right(), reach)); run.StartSolid || run.Fraction < 1 {
		return false
	}
	for along := -reach; along <= reach; along += spacing {
		ground, ok := groundAt(a, l.centre.Along(l.right(), along))
		if !ok || math.Abs(ground.Z-l.centre.Z) > 2 || a.Ray(l.stand.Up(sim.EyeHeight), ground).Fraction < 1 {
			return false
		}
	}
	return true
}

// command is a target's next command. It faces the person, and walks back into its lane after a hit has pushed it.
func (p *practice) command(target *member) entities.Command {
	player, l := p.player(target), p.lanes[target]
	if l == nil {
		// Jumping brings a dead target back sooner.
		return entities.Command{Weapon: player.Weapon, Jump: player.Status == entities.Dead}
	}
	offset := sim.Position(player).Sub(l.centre)
	if along := offset.Dot(l.right()); math.Abs(along) > l.half {
		l.leftwards = along > 0
	}
	cmd := entities.Command{Weapon: player.Weapon, Yaw: l.yaw + geom.Turn/2 - player.Turn, Side: -entities.FullMove}
	if l.leftwards {
		cmd.Side = entities.FullMove
	}
	const tolerance = 6
	if behind := offset.Dot(geom.Facing(l.yaw, 0)); math.Abs(behind) > tolerance {
		cmd.Forward = int8(math.Copysign(1, behind))
	}
	return cmd
}
