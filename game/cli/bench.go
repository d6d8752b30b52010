package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/tools/bench"
)

func runBench(in *invocation) error {
	if in.argument != "" && !slices.Contains(bench.Names(), in.argument) {
		return usagef("there is no benchmark %q; choose from %s", in.argument, strings.Join(bench.Names(), ", "))
	}
	var chosen *arena.Arena
	if in.flags.arena != "" {
		if in.argument != "bandwidth" && in.argument != "sight" {
			return usagef("-map is for the benchmarks bandwidth and sight; name one of them")
		}
		var err error
		if chosen, err = in.library().Open(in.flags.arena); err != nil {
			return err
		}
	}
	ctx, stop := context.WithCancel(in.ctx)
	defer stop()
	err := bench.Run(ctx, in.argument, in.flags.length, chosen, func(f bench.Figure) {
		in.out.print(f, f.String())
		// Measuring for minutes more is of no use once the figures are being lost.
		if in.out.failed() {
			stop()
		}
	})
	if in.out.failed() {
		return nil // closing the output reports the cause
	}
	return err
}
