package bot

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

const (
	// A rocket jump is tried for a place between these heights, and within this distance.
	rocketJumpLow, rocketJumpHigh = 64, 280
	rocketJumpReach               = 340
	// rocketJumpSaving is the least time that a jump must save, and
	// rocketJumpHealth the health and armour that a bot must have for it.
	rocketJumpSaving = 3 * costSecond
	rocketJumpHealth = 90
	// rocketJumpTime bounds both getting ready and the flight.
	rocketJumpTime = 2500 * time.Millisecond
)

// rocketJumper takes a short cut to a higher part of the route: it stops, looks
// down, and fires as it jumps. These jumps are not in the Map, since they
// depend on what a bot carries; each is tried in the simulation first.
type rocketJumper struct {
	*agent
	senses   *perception
	nav      *navigator
	controls *controls

	// A jump to aim is under way until the time until. It is flying once fired.
	aim         geom.Vec
	until       time.Duration
	flying      bool
	lookAgainAt time.Duration
}

// update makes the whole command and reports true while a jump is under way.
func (j *rocketJumper) update(v *View) bool {
	if j.now >= j.until && !j.begin(v) {
		return false
	}
	switch {
	case j.flying && j.self.OnGround, !j.flying && (j.senses.engaged() || !j.self.OnGround):
		j.until, j.nav.legAt = j.now, j.now
		return false
	case j.flying:
		j.cmd.Fire = false
		j.controls.look(j.aim.Sub(j.pos).Flat(), j.aimLag)
		j.controls.press(steerRocketJump(j.pos, j.vel, j.aim))
		return true
	}
	const almostDown = 40 // units down for each one ahead
	j.cmd.Weapon, j.cmd.Fire = entities.Rocket, false
	j.controls.look(j.aim.Sub(j.pos).Flat().Unit().Up(-almostDown), j.aimLag)
	j.controls.press(move{})
	ready := j.self.Weapon == entities.Rocket && j.self.Age >= j.self.ReadyAt
	if !ready || j.vel.Len() > 10 || j.facing().Z > -0.995 {
		return true
	}
	if j.flying = j.rehearse(j.cmd.Pitch); !j.flying {
		j.until = j.now
		return false
	}
	j.cmd.Fire = true
	j.cmd.Jump = true
	j.until = j.now + rocketJumpTime
	return true
}

// begin looks along the route, now and then, for a place that is worth a jump.
func (j *rocketJumper) begin(v *View) bool {
	n := j.nav
	if !j.rocketJumps || j.now < j.lookAgainAt || !j.self.OnGround || n.node == nowhere || n.route.node == nowhere || n.leaper.leap != nil ||
		j.senses.enemy.slot != sim.Nobody || !j.self.CanFire(entities.Rocket) || j.senses.vigour < rocketJumpHealth && !v.Rules.Spec().SafeSplash {
		return false
	}
	j.lookAgainAt = j.after(time.Second / 3)
	const mostSteps = 160
	found, at, saved := false, n.node, 0
	for range mostSteps {
		step, ok := n.route.next(j.m, at)
		if !ok {
			break
		}
		at, saved = nodeID(step.to), saved+int(step.cost)
		to := j.m.nodes[at].pos.Sub(j.pos)
		if saved > rocketJumpSaving && to.Z > rocketJumpLow && to.Z < rocketJumpHigh && to.Flat().Len() < rocketJumpReach && j.m.nodes[at].room > 0 {
			j.aim, found = j.m.nodes[at].pos, true
		}
	}
	if !found || !j.rehearse(-entities.MaxPitch) {
		return false
	}
	j.until, j.flying = j.now+rocketJumpTime, false
	return true
}

// rehearse reports whether a jump from a standstill, here and now, lands much nearer to the goal.
func (j *rocketJumper) rehearse(pitch int16) bool {
	env, p := sim.Env{Arena: j.m.arena, Rate: j.rate}, *j.self
	p.Vel = entities.Fixed{}
	p.Weapon = entities.Rocket
	p.ReadyAt = 0
	cmd := entities.Command{Weapon: entities.Rocket, Yaw: j.cmd.Yaw, Pitch: pitch, Fire: true, Jump: true}
	for range j.rate.Ticks(rocketJumpTime) {
		if env.Step(0, &p, cmd); p.OnGround {
			landed, goal := j.m.locate(sim.Position(&p)), j.nav.route.node
			return j.m.cost(landed, goal)+rocketJumpSaving < j.m.cost(j.nav.node, goal) && j.m.nodes[landed].marks&harmful == 0
		}
		cmd.Fire, cmd.Jump = false, false
		cmd.Forward, cmd.Side = stick(steerRocketJump(sim.Position(&p), sim.Velocity(&p), j.aim).push, j.yaw())
	}
	return false
}

// steerRocketJump waits for the blast, and then glides to the aim.
func steerRocketJump(pos, vel, aim geom.Vec) move {
	if topOfArc := pos.Z + vel.Z*vel.Z/(2*sim.Gravity); vel.Z > 0 && topOfArc < aim.Z {
		return move{}
	}
	return move{push: glide(pos, vel, aim), exact: true}
}
