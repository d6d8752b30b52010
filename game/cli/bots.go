package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/lanfall-game/lanfall/game/internal/play/swarm"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
)

func runBots(in *invocation) error {
	opts, err := in.options()
	if err != nil {
		return err
	}
	addr, err := opts.Locate(in.ctx, in.argument)
	if err != nil {
		return err
	}
	if opts.Player != "" {
		prefs, err := settings.Open(in.dirs.Config)
		if err != nil {
			fmt.Fprintln(in.stderr, "lanfall: warning:", err)
		}
		opts.Secret = prefs.Secret
	}
	in.out.startQueue()
	opts.OnLog = in.out.log
	ctx, cancel := context.WithTimeout(in.ctx, in.flags.length)
	defer cancel()
	r, err := swarm.Run(ctx, opts, &swarm.Atlas{Arenas: opts.Library}, addr, in.flags.clients)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("%d connected, %d dropped, %d refused; %d kills, %d corrections\n"+
		"Each: round trip %.1f ms, %.1f snapshots/s, %.0f B/s down, %.0f B/s up",
		r.Connected, r.Dropped, r.Refused, r.Kills, r.Corrections, r.RTT, r.Snapshots, r.Down, r.Up)
	in.out.print(r, text)
	if len(r.Reasons) == 0 {
		return nil
	}
	why := ""
	for _, reason := range slices.Sorted(maps.Keys(r.Reasons)) {
		why += fmt.Sprintf("\n  %d: %s", r.Reasons[reason], reason)
	}
	return fmt.Errorf("%d of %d did not stay to the end:%s", r.Dropped+r.Refused, in.flags.clients, why)
}
