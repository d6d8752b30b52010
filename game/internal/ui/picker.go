package ui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// rescanEvery is how many seconds a file saved into the arenas folder may take to be listed.
const rescanEvery = 2

// A picker chooses an arena and a mode, and knows whether the two go together.
type picker struct {
	arena string
	mode  entities.Mode
	// loading is the chosen arena.
	loading   *job[*arena.Arena]
	card      *job[proto.Card]
	names     []string
	scannedAt float64
}

func (p *picker) pick(a *app, name string) {
	p.names, p.scannedAt = a.opts.Play.Library.Names(), a.Now
	p.arena = cmp.Or(name, p.names[0])
	if i := slices.IndexFunc(p.names, func(n string) bool { return strings.EqualFold(n, p.arena) }); i >= 0 {
		p.arena = p.names[i]
	}
	p.loading, p.card = a.openArena(p.arena), nil
}

// reload reads the chosen arena again.
func (p *picker) reload(a *app) { p.pick(a, p.arena) }

func (p *picker) rows(a *app, arenaRow, modeRow paint.Rect) {
	if a.Now-p.scannedAt > rescanEvery {
		p.names, p.scannedAt = a.opts.Play.Library.Names(), a.Now
	}
	if kit.Choose(&a.UI, arenaRow, "Arena", &p.arena, p.names, arenaLabel) {
		p.pick(a, p.arena)
	}
	a.Explain("For more, choose Add arena, or drop a .pk3, .bsp or .map on this window.")
	kit.Choose(&a.UI, modeRow, "Mode", &p.mode, words.Modes, entities.Mode.Title)
	a.Explain(sim.Modes[p.mode].Summary)
}

// arenaLabel is an arena's name, or that of its file, with a capital.
func arenaLabel(name string) string { return hud.Capitalised(filepath.Base(name)) }

// problem is why the choice cannot be played, as far as is known yet.
func (p *picker) problem() error {
	if !p.loading.finished() {
		return nil
	}
	if p.loading.err != nil {
		return p.loading.err
	}
	return p.loading.value.Supports(p.mode)
}

// describe tells of the chosen arena, or of what is wrong with it.
func (p *picker) describe(a *app, box paint.Rect) {
	if !inBrowser {
		corner := box
		corner = corner.CutTop(28)
		if a.Button(corner.CutRight(124), "Add arena") {
			a.openAddArena()
		}
		a.Explain("Play a map of Quake 3 or OpenArena, or one of your own.")
	}
	title := box.CutTop(30)
	title.CutRight(130)
	if err := p.problem(); err != nil {
		a.Text(title, kit.Strong.Sized(19).Elided(), arenaLabel(p.arena))
		a.Paragraph(&box, kit.Text.Sized(14).In(paint.Red).Elided(), sentence(withoutFolder(err, a.opts.Play.Library.Folder)))
		return
	}
	chosen, ok := p.loading.success()
	if !ok {
		a.Text(title, kit.Note, "Reading the arena…")
		return
	}
	facts := count(len(chosen.Spawns), "spawn point") + ", " + count(len(chosen.Pickups), "item")
	if len(chosen.Flags) > 0 {
		facts += ", flags"
	}
	a.Text(title, kit.Note.Elided(), facts)
	const mostFlaws = 2
	for _, flaw := range slices.Backward(chosen.Flaws[:min(len(chosen.Flaws), mostFlaws)]) {
		a.Text(box.CutBottom(18), kit.Note.In(paint.Ember).Elided(), flaw)
	}
	if p.card == nil {
		p.card = startJob(func() (proto.Card, error) { return proto.CardOf(chosen, chosen.Name), nil })
	}
	if card, ok := p.card.success(); ok {
		hud.ArenaCard(&a.UI, box.CutTop(min(box.H, 104)).Inset(0, 3), &card, card.Suits())
	}
}

func count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprintf("%d %s", n, thing)
}
