package bench

import (
	"errors"
	"fmt"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/netsim"
)

// migration has the host of a match on a quiet LAN hand over or crash, at many moments.
func migration(r *run) error {
	const runs = 12
	a, err := arena.Library{}.Open("")
	if err != nil {
		return err
	}
	for _, size := range []struct{ people, bots int }{{2, 0}, {8, 8}, {8, 248}} {
		for _, way := range []string{"hand-over", "crash"} {
			var worst lab.Migration
			for i := range runs {
				// Each run is a tick longer, so that one of them falls just before a save.
				m, err := migrationCase(a, size.people, size.bots, 3*time.Second+sim.DefaultRate.Duration(int64(i)), way == "hand-over")
				if err := errors.Join(err, r.ctx.Err()); err != nil {
					return err
				}
				worst = lab.Migration{Resumed: max(worst.Resumed, m.Resumed), Undone: max(worst.Undone, m.Undone), TakeOver: max(worst.TakeOver, m.TakeOver)}
			}
			name := fmt.Sprintf("%d people, %d bots, %s", size.people, size.bots, way)
			r.put(name, "play resumes after, most", ms(worst.Resumed), "ms")
			r.put(name, "play undone, most", ms(worst.Undone), "ms")
			r.put(name, "new host's start in real time, most", ms(worst.TakeOver), "ms")
		}
	}
	return nil
}

func migrationCase(a *arena.Arena, people, bots int, after time.Duration, polite bool) (lab.Migration, error) {
	opts := server.Options{Settings: settings(), Arena: a}
	opts.Bots = bots
	l := lab.NewHosted(opts)
	l.JoinBot(netsim.Link{})
	for range people - 1 {
		l.JoinBot(netsim.Link{Lag: 2 * time.Millisecond})
	}
	if !l.Unite(time.Minute) {
		return lab.Migration{}, errors.New("not everybody got to play")
	}
	l.Run(after, nil)
	return l.LoseHost(polite)
}
