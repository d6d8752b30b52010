package cli

import (
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/bench"
)

func runBench(in *invocation) error {
	if in.argument != "" && !slices.Contains(bench.Names(), in.argument) {
		return usagef("there is no benchmark %q; choose from %s", in.argument, strings.Join(bench.Names(), ", "))
	}
	return bench.Run(in.ctx, in.argument, in.flags.length, func(f bench.Figure) { in.out.print(f, f.String()) })
}
