package ui

import (
	"slices"

	"github.com/lanfall-game/lanfall/net/discover"
)

// A lanWatch looks for matches while the main menu or the list of matches is shown.
type lanWatch struct {
	// browse starts the search. If it is nil, nothing is ever found.
	browse func() (serverList, error)
	// source is nil while nobody looks, or if the search failed with trouble.
	source  serverList
	trouble error
	retryAt float64
	// leads is set while the main menu has the focus on a match.
	leads bool
}

// servers starts the search if need be, and returns what it has found.
func (w *lanWatch) servers(now float64) []discover.Server {
	if w.source == nil && w.browse != nil && now >= w.retryAt {
		source, err := w.browse()
		w.trouble, w.retryAt = err, now+refreshEvery
		if err == nil {
			w.source = source
		}
	}
	if w.source == nil {
		return nil
	}
	return w.source.Servers()
}

func (w *lanWatch) stop() {
	if w.source != nil {
		_ = w.source.Close() // it only listens
	}
	w.source, w.retryAt = nil, 0
}

// busiest is the match that has the most people and room for one more.
func busiest(servers []discover.Server) (best discover.Server, found bool) {
	open := slices.DeleteFunc(slices.Clone(servers), func(s discover.Server) bool { return !s.Compatible || s.Players >= s.MaxPlayers })
	if len(open) == 0 {
		return best, false
	}
	return slices.MaxFunc(open, func(a, b discover.Server) int { return a.Players - b.Players }), true
}

// joinListed joins a match that the search has found, after asking for its password if it has one.
func (a *app) joinListed(s discover.Server, watchOnly bool) {
	a.watchOnly = watchOnly
	if s.Locked {
		a.askPassword(s.Addr.String(), s.Name+" needs a password.")
	} else {
		a.join(s.Addr.String(), "")
	}
}
