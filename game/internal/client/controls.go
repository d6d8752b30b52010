package client

import (
	"math"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// Controls are what the player is doing in one frame.
type Controls struct {
	// Forward and Side (to the right) run from -1 to 1.
	Forward, Side float64
	// Jump and Fire are held. A press that lasts one frame is never missed.
	Jump, Fire bool
	// Turn (to the left) and Tilt (up) are the radians moved since the last frame.
	Turn, Tilt float64
	// Select is a weapon's number from 1, or 0. Cycle steps through the weapons.
	Select, Cycle int
}

// staleAfter is how long held keys last without a frame, as when the window
// is being dragged.
const staleAfter = 250 * time.Millisecond

const maxPitch = entities.MaxPitch * 2 * math.Pi / geom.Turn

// inputSampler turns frames, which come at any rate, into one command a tick.
type inputSampler struct {
	held       Controls
	heldAt     time.Time
	jump, fire bool
	yaw, pitch float64
	weapon     entities.Weapon
	// owned and life are the player's as of the last command.
	owned, life uint8
}

// Control takes the player's input for one frame.
func (c *Client) Control(now time.Time, in Controls) {
	if in != (Controls{}) {
		c.NoteInput()
	}
	c.watcher.control(in)
	if c.watcher.active {
		in = Controls{}
	}
	h := &c.input
	h.jump, h.fire = h.jump || in.Jump && !h.held.Jump, h.fire || in.Fire && !h.held.Fire
	h.held, h.heldAt = in, now
	h.yaw = math.Remainder(h.yaw+in.Turn, 2*math.Pi)
	h.pitch = min(max(h.pitch+in.Tilt, -maxPitch), maxPitch)
	if c.Stage() != Playing {
		return
	}
	const weapons = int(entities.AllWeapons)
	p := c.Self()
	if chosen := entities.Weapon(in.Select - 1); in.Select > 0 && in.Select <= weapons {
		if p.CanFire(chosen) {
			h.weapon = chosen
		} else if p.Status == entities.Alive {
			c.effects.play(scene.Effect{Kind: scene.DryFire, Own: true, Weapon: chosen})
		}
	}
	for step := 1; in.Cycle != 0 && step < weapons; step++ {
		next := entities.Weapon((int(h.weapon) + weapons + step*min(max(in.Cycle, -1), 1)) % weapons)
		if p.CanFire(next) {
			h.weapon = next
			break
		}
	}
}

// command is the next tick's command for player p.
func (h *inputSampler) command(now time.Time, p *entities.Player) entities.Command {
	if now.Sub(h.heldAt) > staleAfter {
		h.held = Controls{}
		h.jump = false
		h.fire = false
	}
	if p.Life != h.life && p.Status == entities.Alive {
		h.pitch = 0
		h.weapon = p.Weapon
		h.owned = p.Owned
	}
	gained, empty := p.Owned&^h.owned, !p.CanFire(h.weapon)
	for w := range entities.AllWeapons {
		// A better weapon is drawn when found, though not in the middle of a fight.
		wanted := empty || gained&(1<<w) != 0 && !h.held.Fire
		if wanted && sim.Specs[w].Rank > 0 && p.CanFire(w) && (!p.CanFire(h.weapon) || sim.Specs[w].Rank > sim.Specs[h.weapon].Rank) {
			h.weapon = w
		}
	}
	h.life, h.owned = p.Life, p.Owned

	cmd := entities.Command{
		Forward: stick(h.held.Forward), Side: stick(h.held.Side),
		Jump: h.held.Jump || h.jump, Fire: h.held.Fire || h.fire,
		Weapon: h.weapon, Yaw: geom.Angle(h.yaw), Pitch: int16(geom.Angle(h.pitch)),
	}
	h.jump, h.fire = false, false
	return cmd
}

func stick(v float64) int8 { return int8(math.Round(min(max(v, -1), 1) * entities.FullMove)) }
