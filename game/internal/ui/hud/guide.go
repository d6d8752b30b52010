package hud

import (
	"fmt"
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

const (
	// An item is named within introduceRange map units, for introduceTime seconds.
	introduceRange = 220
	introduceTime  = 3
	objectiveTime  = 7
)

var weaponUses = [entities.AllWeapons]string{
	entities.Rapid:   "Fast bullets. You start with it",
	entities.Spread:  "Deadly from close by",
	entities.Rocket:  "Rockets. Aim at the feet",
	entities.Precise: "One exact shot, at any range",
	entities.Beam:    "A short beam to hold on them",
	entities.Grenade: "Grenades that bounce",
	entities.Melee:   "Needs no ammunition",
}

// ItemUse says in a few words what an item is good for.
func ItemUse(item entities.Item) string {
	if weapon, isGun := item.Gun(); isGun {
		return weaponUses[weapon]
	}
	switch item {
	case entities.Health:
		return fmt.Sprintf("Heals you, up to %d", sim.FullHealth)
	case entities.MegaHealth:
		return fmt.Sprintf("Heals you, up to %d", sim.MaxHealth)
	case entities.Armour:
		return "Takes two thirds of each hit"
	case entities.HeavyArmour:
		return "Twice as much armour"
	case entities.ArmourShard:
		return "A little armour"
	case entities.Overdrive:
		return fmt.Sprintf("Triple damage for %.0f seconds", sim.PowerTime.Seconds())
	}
	return "For the guns of its colour"
}

// DrawItem draws an item's picture, 16 units high and up to 38 wide, in the colour that it has in the arena.
func DrawItem(u *kit.UI, at paint.Point, item entities.Item) {
	icon, height := paint.Rounds, 16.0
	switch item {
	case entities.Health:
		icon = paint.Cross
	case entities.MegaHealth:
		icon, height = paint.Cross, 20
	case entities.Armour:
		icon = paint.Shield
	case entities.HeavyArmour:
		icon, height = paint.Shield, 20
	case entities.ArmourShard:
		icon, height = paint.Diamond, 12
	case entities.Overdrive:
		icon, height = paint.Bolt, 20
	}
	if weapon, isGun := item.Gun(); isGun {
		icon = paint.Guns[weapon]
	}
	u.Icon(icon, at, height, paint.From(scene.ItemColour(item)))
}

// A guide names each kind of item as the player first comes near one.
type guide struct {
	item entities.Item
	timer
}

// Introduce names an item that is near and in view, unless known has its name. It returns known with that name added.
func (h *HUD) Introduce(f *client.Frame, now float64, known []string) []string {
	if h.guide.left(now) > 0 || h.objective.left(now) > 0 || f.Me.Status != entities.Alive || f.Watching.Active {
		return known
	}
	for _, p := range f.Scene.Pickups {
		if !p.Present || p.Pos.Dist(f.Scene.Camera.Pos) > introduceRange || slices.Contains(known, p.Item.String()) {
			continue
		}
		if ahead := math.Cos(bearing(p.Pos.Sub(f.Scene.Camera.Pos), f.Scene.Camera.Yaw)) > 0.5; ahead && !Hidden(f, p.Pos) {
			h.guide.item = p.Item
			h.guide.start(now, introduceTime)
			return append(known, p.Item.String())
		}
	}
	return known
}

// draw reports whether there is an item to name.
func (g *guide) draw(u *kit.UI, at paint.Point) bool {
	if g.left(u.Now) == 0 {
		return false
	}
	name, use := kit.Strong.Sized(13.5), kit.Note.In(paint.White)
	slab := at.Around(u.Width(name, g.item.String())+u.Width(use, ItemUse(g.item))+72, 24)
	u.Slab(slab, backing)
	DrawItem(u, slab.CutLeft(52).Centre(), g.item)
	slab.CutLeft(u.Text(slab, name.In(readable(paint.From(scene.ItemColour(g.item)))), g.item.String()) + 8)
	u.Text(slab, use, ItemUse(g.item))
	return true
}

// Objective says in one line how a match is won.
func Objective(f *client.Frame) string {
	if f.Party.Bracket.Running() {
		return "One against one. The tournament decides who is next."
	}
	return sim.Modes[f.Mode].Summary
}

// drawAdvice shows the mode's objective, a new item's name, or what has just been picked up.
func (h *HUD) drawAdvice(u *kit.UI, f *client.Frame, at paint.Point) {
	if h.objective.left(u.Now) > 0 && !u.Touch {
		wideRibbon(u, at, 620, paint.White, f.Mode.Title()+": "+Objective(f))
	} else if !h.guide.draw(u, at) {
		h.pickup.draw(u, at, kit.Heading.Sized(15))
	}
}

// A Control is something that every player needs to do, and how.
type Control struct {
	Does string
	Keys []string
}

// Controls lists them for the device in use. Key names an action's control.
func Controls(in *input.State, key func(input.Action) string) []Control {
	move := []string{key(input.Forward), key(input.StrafeLeft), key(input.Back), key(input.StrafeRight)}
	weapons := []string{key(input.PreviousWeapon), key(input.NextWeapon)}
	aim, menu := "Mouse", "Esc"
	switch {
	case in.Touching:
		move, weapons = []string{"Left thumb"}, weapons[1:]
		aim, menu = "Right thumb, also on Fire", "Menu"
	case in.Pad:
		move = []string{"Left stick"}
		aim, menu = "Right stick", "Start"
	}
	return []Control{
		{"Move", move}, {"Aim", []string{aim}}, {"Fire", []string{key(input.Fire)}}, {"Jump", []string{key(input.Jump)}},
		{"Weapons", weapons}, {"Zoom", []string{key(input.Zoom)}}, {"Scores", []string{key(input.Scores)}},
		{"Chat", []string{key(input.Chat)}}, {"Menu", []string{menu}},
	}
}
