package ui

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/rotation"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// usualMode stands for the mode of an entry that names none.
const usualMode = entities.AllModes

// rotationPage ticks and orders the arenas that follow one another.
type rotationPage struct {
	list  kit.List
	items []rotationItem
	cards map[string]*job[proto.Card]
	// all lists the library's arenas, which is what a rotation with no entries plays.
	all  []string
	save func(entries []string)
}

type rotationItem struct {
	name   string
	mode   entities.Mode
	ticked bool
}

func (a *app) openRotation(entries []string, save func([]string)) {
	p := &rotationPage{cards: map[string]*job[proto.Card]{}, all: a.opts.Play.Library.Names(), save: save}
	for _, entry := range entries {
		name, mode := words.SplitEntry(entry, usualMode)
		p.items = append(p.items, rotationItem{name, mode, true})
	}
	for _, name := range p.all {
		if !slices.ContainsFunc(p.items, func(item rotationItem) bool { return strings.EqualFold(item.name, name) }) {
			p.items = append(p.items, rotationItem{name, usualMode, len(entries) == 0})
		}
	}
	a.Forget("rotation")
	a.push(p)
}

// entries are none for the whole library in its own order, so that an arena which is added later is played too.
func (p *rotationPage) entries() (entries []string, err error) {
	for _, item := range p.items {
		if item.ticked && item.mode == usualMode {
			entries = append(entries, item.name)
		} else if item.ticked {
			entries = append(entries, item.name+":"+item.mode.String())
		}
	}
	if len(entries) == 0 {
		return nil, errors.New("tick at least one arena")
	}
	if slices.Equal(entries, p.all) {
		return nil, nil
	}
	return entries, nil
}

func modeLabel(mode entities.Mode) string {
	if mode == usualMode {
		return "As chosen"
	}
	return mode.Title()
}

func (p *rotationPage) show(a *app) {
	a.Page("rotation", "list")
	box := a.Panel("Rotation", 900, 470)
	footer := a.Footer(&box)
	side := box.CutRight(380)
	box.CutRight(18)
	if a.Rows("list", box, &p.list, len(p.items), func(i int, row paint.Rect) { p.drawItem(a, row, i) }) {
		p.items[p.list.Selected].ticked = !p.items[p.list.Selected].ticked
	}
	if len(p.items) > 0 {
		p.showSelected(a, side)
	}
	back := a.Button(footer.CutLeft(130), "Cancel") || a.Back()
	done := a.Primary(footer.CutRight(160), "Done")
	a.Text(footer.Inset(14, 0), kit.Note, "After each match the players vote among the next three.")
	switch entries, err := p.entries(); {
	case done && err != nil:
		a.complain("No rotation", err)
	case done:
		p.save(entries)
		a.pop()
	case back:
		a.pop()
	}
}

func (p *rotationPage) drawItem(a *app, row paint.Rect, i int) {
	item, style := p.items[i], kit.Strong.Elided()
	tick := row.CutLeft(18).Centre().Around(18, 18)
	row.CutLeft(10)
	if a.In.Presses(input.MouseLeft) && tick.Inset(-6, -4).Holds(paint.Pt(a.In.CursorX/a.Scale, a.In.CursorY/a.Scale)) {
		p.items[i].ticked = !item.ticked
	}
	if !item.ticked {
		a.Fill(tick, paint.Mist)
		a.Fill(tick.Inset(1.5, 1.5), paint.Ink)
		a.Text(row, kit.Text.In(paint.Mist).Elided(), arenaLabel(item.name))
		return
	}
	place := 1
	for _, earlier := range p.items[:i] {
		if earlier.ticked {
			place++
		}
	}
	a.Fill(tick, paint.Aqua)
	a.Text(tick, kit.Strong.Sized(11).In(paint.Ink).At(paint.Middle).Elided(), strconv.Itoa(place))
	if item.mode != usualMode {
		row.CutRight(a.Text(row, kit.Note.At(paint.End), item.mode.Title()) + 8)
	}
	a.Text(row, style, arenaLabel(item.name))
}

func (p *rotationPage) showSelected(a *app, box paint.Rect) {
	at := p.list.Selected
	item := &p.items[at]
	if p.cards[item.name] == nil {
		library, name := a.opts.Play.Library, item.name
		p.cards[name] = startJob(func() (proto.Card, error) {
			opened, err := library.Open(name)
			if err != nil {
				return proto.Card{}, err
			}
			return proto.CardOf(opened, arenaLabel(name)), nil
		})
	}
	modes, picture := []entities.Mode{usualMode}, box.CutTop(120)
	box.CutTop(12)
	if card, ok := p.cards[item.name].success(); ok {
		hud.ArenaCard(&a.UI, picture, &card, card.Suits())
		modes = append(modes, modesOf(&card)...)
	} else if p.cards[item.name].finished() {
		a.Paragraph(&picture, kit.Text.Sized(14).In(paint.Red).Elided(), sentence(p.cards[item.name].err))
	}
	a.Toggle(a.Row(&box), "Play it", &item.ticked)
	if kit.Choose(&a.UI, a.Row(&box), "Mode", &item.mode, modes, modeLabel) {
		item.ticked = true
	}
	row, to := a.Row(&box), at
	if a.Button(row.Column(0, 3, 0), "Earlier") {
		to = max(at-1, 0)
	}
	if a.Button(row.Column(1, 3, 0), "Later") {
		to = min(at+1, len(p.items)-1)
	}
	p.items[at], p.items[to] = p.items[to], p.items[at]
	p.list.Selected = to
	if a.Button(row.Column(2, 3, 0), "Twice") && len(p.items) < rotation.MaxEntries {
		p.items = slices.Insert(p.items, at+1, rotationItem{p.items[at].name, usualMode, true})
		p.list.Selected = at + 1
	}
}

// modesOf lists those that an arena can carry.
func modesOf(card *proto.Card) []entities.Mode {
	return slices.DeleteFunc(slices.Clone(words.Modes), func(mode entities.Mode) bool { return !card.Carries(mode) })
}

func describeRotation(entries []string) string {
	var names []string
	for _, entry := range entries {
		name, _ := words.SplitEntry(entry, usualMode)
		names = append(names, arenaLabel(name))
	}
	return cmp.Or(strings.Join(names, ", "), "All arenas")
}
