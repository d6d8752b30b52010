package cli

import (
	"fmt"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
)

func runResults(in *invocation) error {
	const everything = -1
	matches, faults := results.Store{Dir: in.dirs.Results}.Load(everything)
	if faults != nil {
		for line := range strings.Lines(faults.Error()) {
			fmt.Fprintln(in.stderr, "lanfall: warning:", strings.TrimSpace(line))
		}
	}
	if len(matches) == 0 {
		fmt.Fprintln(in.stderr, "No match has been saved yet. Finished matches go to", in.dirs.Results)
		return nil
	}
	for _, m := range matches {
		in.out.print(m, m.String()+"\n")
	}
	if !in.flags.json {
		in.out.print(nil, results.StandingsText(results.Evening(matches)))
	}
	return nil
}
