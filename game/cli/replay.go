package cli

import (
	"fmt"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/client/replays"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/ui"
)

// runReplay opens the file before any window, so that a bad one is refused at once, also with no display.
func runReplay(in *invocation) error {
	source := replays.File(in.argument)
	replay, err := source.Open()
	if err != nil {
		return err
	}
	defer replay.Close()
	if !in.flags.check {
		return in.openWindow(ui.Options{Start: ui.Replay, Replay: source})
	}
	if err := replay.Check(func(at time.Duration, entry proto.LogEntry) { in.out.logAt(replay.Started.Add(at), entry) }); err != nil {
		return err
	}
	switch length := replay.Length.Round(time.Second); {
	case replay.CutShort:
		fmt.Fprintf(in.stderr, "lanfall: warning: the replay is cut short after %v, and plays that far\n", length)
	case !replay.Finished:
		fmt.Fprintf(in.stderr, "lanfall: warning: the replay ends after %v, before its match did\n", length)
	}
	return nil
}
