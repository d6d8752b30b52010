package cli

import (
	"fmt"
	"slices"
	"sync"

	"github.com/lanfall-game/lanfall/game/internal/ui"
)

func runMenu(in *invocation) error { return in.openWindow(ui.Options{Start: ui.Menu}) }
func runSolo(in *invocation) error { return in.openWindow(ui.Options{Start: ui.Solo}) }
func runHost(in *invocation) error { return in.openWindow(ui.Options{Start: ui.Host}) }

func runJoin(in *invocation) error {
	return in.openWindow(ui.Options{Start: ui.Join, Address: in.argument})
}

func (in *invocation) openWindow(window ui.Options) error {
	in.watchCrashes()
	// After a double-click nobody reads the terminal, so the menu shows a bad config.
	if window.Play, window.Problem = in.options(); window.Problem != nil && window.Start != ui.Menu {
		return window.Problem
	}
	if window.Problem != nil {
		fmt.Fprintln(in.stderr, "lanfall:", window.Problem)
	}
	in.out.startLog(in.stderr)
	window.Play.OnLog = in.out.log
	window.Size = in.flags.size
	window.CrashLog = in.crashLog
	window.Warnings = in.warnings
	window.Release = release
	window.SkillChosen = slices.Contains(in.flags.given, "skill")
	window.Ready = sync.OnceFunc(func() { in.out.print(event{Msg: "ready"}, "Playing, with settings from "+window.Play.Source) })
	err := ui.Run(in.ctx, window)
	if window.Problem != nil {
		if in.problemShown = err == nil; !in.problemShown {
			return usageError{err}
		}
		return usagef("correct the settings and start again")
	}
	return err
}
