package play

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client"
)

// watchEvery is how often the arena's file is looked at. A save is noticed at the second look.
const watchEvery = 150 * time.Millisecond

// watchArena reloads a hosted match's arena whenever an editor saves its file,
// until the server stops or ctx ends.
func (m *Match) watchArena(ctx context.Context, h *Hosted) {
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	var watched *arena.Arena
	var watcher *arena.Watcher
	for {
		select {
		case <-ctx.Done():
			return
		case <-h.Net.Done():
			return
		case <-ticker.C:
		}
		if a := h.Arena(); a != watched {
			watched, watcher = a, h.library.Watch(a)
			m.locked(func() { m.saveFault = "" })
		}
		if watcher == nil {
			continue
		}
		saved, err := watcher.Poll()
		if saved != nil {
			err = h.Reload(watched, saved)
		}
		if saved != nil || err != nil {
			m.reportSave(watched.Path, saved, err)
		}
	}
}

// reportSave tells the host of the fault in a save, or of its warnings.
func (m *Match) reportSave(path string, saved *arena.Arena, fault error) {
	m.withClient(func(c *client.Client) {
		m.saveFault = ""
		if fault != nil {
			// The folder would push the line and the cause off the screen.
			m.saveFault = strings.Replace(fault.Error(), path, filepath.Base(path), 1)
			c.Note("The old arena stays. " + m.saveFault)
			return
		}
		const mostShown = 3
		for _, warning := range saved.Warnings[:min(len(saved.Warnings), mostShown)] {
			c.Note("Warning: " + warning)
		}
	})
}
