package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/game/tools/bench"
)

func runBench(in *invocation) error {
	if in.argument != "" && !slices.Contains(bench.Names(), in.argument) {
		return usagef("there is no benchmark %q; choose from %s", in.argument, strings.Join(bench.Names(), ", "))
	}
	ctx, stop := context.WithCancel(in.ctx)
	defer stop()
	err := bench.Run(ctx, in.argument, in.flags.length, func(f bench.Figure) {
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
