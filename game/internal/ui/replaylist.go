package ui

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/client/replays"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// replaysPage lists the replays in the player's folder.
type replaysPage struct {
	listing *job[[]replays.Entry]
	list    kit.List
	// details reads the replay called detailsOf, once the selection has rested on it since selectedAt.
	details    *job[*replays.Replay]
	detailsOf  string
	selectedAt float64
}

func (a *app) openReplays() {
	folder := a.opts.Play.ReplayFolder()
	a.Forget("replays")
	a.push(&replaysPage{listing: startJob(func() ([]replays.Entry, error) { return replays.List(folder) })})
}

func megabytes(size int64) string { return fmt.Sprintf("%.1f MB", max(float64(size)/1e6, 0.1)) }

func (p *replaysPage) show(a *app) {
	if !p.listing.finished() {
		// The list gets the focus, so the page waits for it.
		a.Page("reading", "")
		if a.Panel("Replays", 920, 500); a.Back() {
			a.pop()
		}
		return
	}
	a.Page("replays", "list")
	box := a.Panel("Replays", 920, 500)
	footer, entries := a.Footer(&box), p.listing.value
	a.Text(paint.Box(box.X+200, box.Y-44, box.W-200, 36), kit.Note.At(paint.End).Elided(), a.opts.Play.ReplayFolder().Dir)
	if len(entries) == 0 {
		p.showEmpty(a, box)
	} else {
		p.showEntries(a, box, &footer)
	}
	if a.Button(footer.CutLeft(110), "Back") || a.Back() {
		a.pop()
	}
	a.Explain("You can also drop a replay from elsewhere on this window.")
	a.Help(footer.Inset(16, -2))
}

func (p *replaysPage) showEmpty(a *app, box paint.Rect) {
	a.Fill(box, paint.Slate.Fade(0.25))
	box = box.Inset(130, 110)
	a.Text(box.CutTop(40), kit.Title.Sized(20).At(paint.Middle), "No replays yet")
	text := "Every match that you host or play against bots is recorded here. As a guest, choose Replay when a match ends."
	if p.listing.err != nil {
		text = sentence(p.listing.err)
	} else if !a.opts.Play.RecordReplays {
		text = "Recording is off. Set RECORD_REPLAYS = true in config.txt to turn it on."
	}
	a.Paragraph(&box, kit.Text.In(paint.Mist).At(paint.Middle).Elided(), text)
}

func (p *replaysPage) showEntries(a *app, box paint.Rect, footer *paint.Rect) {
	entries, folder := p.listing.value, a.opts.Play.ReplayFolder()
	side := box.CutRight(250)
	box.CutRight(14)
	var used int64
	for _, e := range entries {
		if !e.Kept {
			used += e.Size
		}
	}
	a.Text(box.CutBottom(24), kit.Note.Elided(), fmt.Sprintf("%s of %.0f MB used. Past that the oldest go first, but never a kept one.", megabytes(used), float64(folder.Limit)/1e6))
	cells := func(row paint.Rect, style paint.Style, played, what, length, size string) {
		row.CutLeft(20)
		a.Text(row.CutLeft(116), style.Elided(), played)
		a.Text(row.CutRight(72), style.At(paint.End).Elided(), size)
		a.Text(row.CutRight(72), style.At(paint.End).Elided(), length)
		a.Text(row, style.Elided(), what)
	}
	header := box.CutTop(22).Inset(12, 0)
	header.CutRight(a.ScrollRoom(box, len(entries)))
	cells(header, kit.Note, "Played", "Match", "Length", "Size")
	watch := a.Rows("list", box, &p.list, len(entries), func(i int, row paint.Rect) {
		e, style := &entries[i], kit.Text.Sized(14)
		if e.Kept {
			a.Icon(paint.Star, paint.Pt(row.X+6, row.Centre().Y), 12, paint.Ember)
		}
		played, what, length := e.Started, entryTitle(e), hud.Clock(e.Length)
		switch {
		case e.Err != nil:
			played = e.Modified
			length = ""
			style = style.In(paint.Mist)
		case e.CutShort:
			length = "cut short"
		}
		cells(row, style, played.Local().Format("2 Jan 15:04"), what, length, megabytes(e.Size))
	})
	e := &entries[p.list.Selected]
	source := replays.File(filepath.Join(folder.Dir, e.Name))
	p.showDetails(a, side, e, source)

	if a.Primary(footer.CutRight(130), "Watch") || watch {
		a.watch(source)
	}
	p.showKeep(a, footer.CutRight(150).Inset(4, 3), e)
	if a.Danger(footer.CutRight(110).Inset(3, 0), "Delete") {
		a.Forget("delete")
		a.push(deleteReplayPage{p, p.list.Selected})
	}
}

func entryTitle(e *replays.Entry) string {
	if e.Named || e.Err != nil {
		return replays.Title(e.Name)
	}
	return e.Setup.Rules.Mode.Title() + " on " + arenaLabel(e.Setup.Arena)
}

func (p *replaysPage) showKeep(a *app, area paint.Rect, e *replays.Entry) {
	if e.Named {
		a.Fixed(area, "Keep", true)
		a.Explain("A replay with a name of your own is always kept.")
		return
	}
	kept := e.Kept
	if a.Toggle(area, "Keep", &kept) {
		if err := a.opts.Play.ReplayFolder().SetKept(e.Name, kept); err != nil {
			a.complain("Cannot change that", err)
		} else {
			e.Kept = kept
		}
	}
	a.Explain("A kept replay is never deleted to make room.")
}

func (p *replaysPage) showDetails(a *app, box paint.Rect, e *replays.Entry, source replays.Source) {
	if p.detailsOf != e.Name {
		p.details = nil
		p.detailsOf = e.Name
		p.selectedAt = a.Now
	}
	if p.details == nil && a.Now > p.selectedAt+0.1 {
		p.details = startJob(func() (*replays.Replay, error) {
			r, err := source.Open()
			if err != nil {
				return nil, err
			}
			return r, r.Close()
		})
	}
	a.Text(box.CutTop(24), kit.Strong.Sized(17).Elided(), entryTitle(e))
	if !p.details.finished() {
		return
	}
	if p.details.err != nil {
		a.Paragraph(&box, kit.Text.Sized(14).In(paint.Red).Elided(), sentence(p.details.err))
		return
	}
	r := p.details.value
	a.Text(box.CutTop(19), kit.Note.Elided(), r.Setup.Server)
	box.CutTop(8)
	var notes []string
	if r.Resumed {
		notes = append(notes, "It begins at a change of host.")
	}
	switch {
	case r.CutShort:
		notes = append(notes, "It is cut short after "+hud.Clock(r.Length)+", and plays that far.")
	case r.Result == nil:
		notes = append(notes, "The match was not played to its end here.")
	}
	a.Paragraph(&box, kit.Note, strings.Join(notes, " "))
	if r.Result == nil {
		return
	}
	verdict := "A draw"
	if r.Result.Winner != "" {
		verdict = r.Result.Winner + " won"
	}
	a.Text(box.CutTop(24), kit.Strong.In(paint.Ember).Elided(), verdict)
	for _, player := range r.Result.Players[:min(len(r.Result.Players), int(box.H/20))] {
		row := box.CutTop(20)
		a.Text(row.CutRight(44), kit.Strong.Sized(14).At(paint.End).Elided(), strconv.Itoa(player.Score))
		a.Text(row, kit.Text.Sized(14).Elided(), player.Name)
	}
}

// deleteReplayPage asks before a replay is deleted.
type deleteReplayPage struct {
	from  *replaysPage
	entry int
}

func (p deleteReplayPage) show(a *app) {
	a.Page("delete", "Cancel")
	listing := p.from.listing
	e := &listing.value[p.entry]
	box := a.Panel("Delete this replay?", 560, 190)
	footer := a.Footer(&box)
	a.Text(box.CutTop(24), kit.Strong.Elided(), entryTitle(e))
	a.Text(box.CutTop(20), kit.Note.Elided(), replays.Title(e.Name))
	cancelled := a.Button(footer.CutLeft(130), "Cancel") || a.Back()
	confirmed := a.Danger(footer.CutRight(130), "Delete")
	if cancelled || confirmed {
		a.pop()
	}
	if !confirmed {
		return
	}
	if err := a.opts.Play.ReplayFolder().Delete(e.Name); err != nil {
		a.complain("Cannot delete it", err)
	} else {
		listing.value = append(listing.value[:p.entry], listing.value[p.entry+1:]...)
	}
}
