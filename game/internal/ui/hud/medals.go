package hud

import (
	"slices"

	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

const (
	medalTime = 2.6
	// maxMedals is how many show side by side.
	maxMedals = 3
)

// medals are the viewer's latest awards, shown in a row under the crosshair.
type medals []shownMedal

type shownMedal struct {
	sim.Medal
	timer
}

func (m *medals) add(now float64, medal sim.Medal) {
	*m = append((*m)[max(len(*m)-maxMedals+1, 0):], shownMedal{medal, timer{now + medalTime, medalTime}})
}

func (m *medals) draw(u *kit.UI) {
	const width = 116
	*m = slices.DeleteFunc(*m, func(shown shownMedal) bool { return shown.left(u.Now) == 0 })
	for i, shown := range *m {
		left := shown.left(u.Now)
		// It lands from a larger size, and fades at the end.
		opacity, size := min(6*left, 1), 1+max(left-0.94, 0)*12
		at := u.Screen.Centre().Plus((float64(i)-float64(len(*m)-1)/2)*width, 100)
		tint, icon := paint.Ember, paint.Star
		if shown.Medal >= sim.Spree {
			tint, icon = powerTint, paint.Crown
		}
		u.Icon(paint.Diamond, at, 46*size, backing.Fade(opacity))
		u.Icon(paint.Diamond, at, 39*size, tint.Fade(opacity))
		u.Icon(icon, at, 19*size, paint.Ink.Fade(opacity))
		ribbon(u, at.Plus(0, 36), paint.White.Fade(opacity), shown.String())
	}
}

// latest returns the newest medal, if it still shows.
func (m *medals) latest(now float64) (sim.Medal, bool) {
	if len(*m) == 0 {
		return 0, false
	}
	last := (*m)[len(*m)-1]
	return last.Medal, last.left(now) > 0
}
