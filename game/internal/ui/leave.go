package ui

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// askToLeave leaves at once, unless others depend on this host.
func (m *match) askToLeave(a *app) {
	if m.Hosted == nil || m.people() <= 1 {
		a.leave(false)
		return
	}
	a.Forget("leave")
	a.push(new(leavePage))
}

// leavePage asks a host what becomes of the others.
type leavePage struct {
	// heir is the key of who is to host next, or 0 for whoever has the best connection.
	heir uint64
	// preparing ends once the heir has the rotation's arenas.
	preparing *job[struct{}]
	cancel    context.CancelFunc
}

func (p *leavePage) close() {
	if p.cancel != nil {
		p.cancel()
	}
}

func (p *leavePage) show(a *app) {
	a.Page("leave", "Stay")
	m := a.match
	if _, ready := p.preparing.success(); ready {
		a.leave(true)
		return
	}
	box := a.Panel("You are the host", 560, 240)
	footer := a.Footer(&box)
	busy := p.preparing != nil && !p.preparing.finished()
	switch {
	case busy:
		a.Paragraph(&box, kit.Text, "Sending the rotation's own arenas to the new host…")
	case !m.CanHandOver:
		a.Paragraph(&box, kit.Text, "If you leave, the match ends for everyone.")
	default:
		p.chooseHeir(a, &box)
	}
	stay := a.Button(footer.CutLeft(130), "Stay") || a.Back()
	handOver := m.CanHandOver && !busy && a.Primary(footer.CutRight(170), "Hand over")
	end := !busy && a.Danger(footer.CutRight(176).Inset(3, 0), "End for all")
	switch {
	case stay:
		a.pop()
	case handOver:
		p.prepare(m.Hosted)
	case end:
		a.leave(false)
		if len(m.Party.Evening.Matches) > 0 {
			a.openFinale(m, "")
		}
	}
}

func (p *leavePage) chooseHeir(a *app, box *paint.Rect) {
	rows := slices.DeleteFunc(slices.Clone(a.match.Rows), func(r client.Row) bool { return r.Me || r.Bot || r.Away })
	slices.SortFunc(rows, func(x, y client.Row) int { return x.Slot - y.Slot })
	keys, named := []uint64{0}, byKey(rows)
	for _, row := range rows {
		keys = append(keys, row.Key)
	}
	if !slices.Contains(keys, p.heir) {
		p.heir = 0
	}
	kit.Choose(&a.UI, a.Row(box), "New host", &p.heir, keys, func(key uint64) string { return cmp.Or(named[key].Name, "Whoever suits best") })
	if p.preparing.finished() {
		a.Paragraph(box, kit.Text.In(paint.Red).Elided(), sentence(p.preparing.err))
		return
	}
	a.Paragraph(box, kit.Text, "Hand the match over, and that player's game carries it on with the same scores. Or end it for everyone.")
}

func (p *leavePage) prepare(hosted *play.Hosted) {
	who := ""
	if p.heir != 0 {
		who = proto.Who(p.heir)
	}
	ctx, cancel := context.WithCancel(context.Background())
	p.cancel = cancel
	p.preparing = startJob(func() (struct{}, error) {
		_, err := hosted.ChooseHeir(who)
		for err == nil && hosted.Status().ArenasToSend > 0 {
			time.Sleep(50 * time.Millisecond)
			err = ctx.Err()
		}
		return struct{}{}, err
	})
}
