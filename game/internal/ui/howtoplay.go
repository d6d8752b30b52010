package ui

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// howToPlayPage explains the goal, the player's own controls, the weapons and the items.
type howToPlayPage struct{}

var explainedItems = []entities.Item{
	entities.Health, entities.MegaHealth, entities.Armour, entities.HeavyArmour, entities.ArmourShard, entities.Overdrive, entities.AmmoRocket,
}

func (a *app) openHowToPlay() {
	a.Forget("how to play")
	a.push(howToPlayPage{})
}

func (howToPlayPage) show(a *app) {
	a.Page("how to play", "Back")
	area := a.Panel("How to play", 920, 524)
	footer := a.Footer(&area)
	goal := "Frag the others: shoot them until they break apart. If you are fragged, you are back in a moment. Run over things to pick them up."
	if m := a.match; m != nil {
		goal = m.Mode.Title() + ": " + hud.Objective(&m.Frame.Frame) + " To frag somebody, shoot them until they break apart. Run over things to pick them up."
	}
	a.Scroll(area, func(box *paint.Rect) {
		a.Paragraph(box, kit.Text, goal)
		box.CutTop(kit.Gap)
		sections := []func(*app, *paint.Rect){explainControls, explainWeapons, explainItems}
		a.Columns(box, 270, len(sections), func(i int, column *paint.Rect) { sections[i](a, column) })
	})
	if a.Button(footer.CutLeft(130), "Back") || a.Back() {
		a.pop()
	}
}

func explainControls(a *app, box *paint.Rect) {
	a.Section(box, "Your controls")
	for _, control := range hud.Controls(a.In, a.key) {
		row := box.CutTop(30)
		a.Text(row.CutLeft(90), kit.Text, control.Does)
		for _, key := range control.Keys {
			a.Keycap(&row, key, 1)
		}
	}
}

func explainWeapons(a *app, box *paint.Rect) {
	a.Section(box, "Weapons")
	for weapon := range entities.AllWeapons {
		row := explainItem(a, box, weapon.Item(), weapon.String())
		if !a.Touch {
			a.Keycap(&row, a.key(input.Weapon1+input.Action(weapon)), 1)
		}
	}
}

func explainItems(a *app, box *paint.Rect) {
	a.Section(box, "Items")
	for _, item := range explainedItems {
		name := item.String()
		if _, isAmmo := item.Ammo(); isAmmo {
			name = "Ammunition"
		}
		explainItem(a, box, item, name)
	}
}

// explainItem returns the room after the item's name.
func explainItem(a *app, box *paint.Rect, item entities.Item, name string) paint.Rect {
	row := box.CutTop(44).Inset(0, 2)
	picture := row.CutLeft(52)
	a.Plate(picture, 6, paint.Slate.Fade(0.6))
	hud.DrawItem(&a.UI, picture.Centre(), item)
	row.CutLeft(10)
	a.Text(row.CutBottom(19), kit.Note, hud.ItemUse(item))
	row.CutLeft(a.Text(row, kit.Strong, name) + 8)
	return row
}
