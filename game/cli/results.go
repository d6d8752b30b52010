package cli

import (
	"fmt"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
)

func runResults(in *invocation) error {
	const everything = -1
	folder, faults := results.Store{Dir: in.dirs.Results}.Open(everything)
	if faults != nil {
		for line := range strings.Lines(faults.Error()) {
			fmt.Fprintln(in.stderr, "lanfall: warning:", strings.TrimSpace(line))
		}
	}
	if len(folder.Matches) == 0 {
		fmt.Fprintln(in.stderr, "No match has been saved yet. Finished matches go to", in.dirs.Results)
		return nil
	}
	for _, m := range folder.Matches {
		in.out.print(m, m.String()+"\n")
	}
	if !in.flags.json {
		evening := folder.Latest()
		in.out.print(nil, evening.String())
	}
	return nil
}
