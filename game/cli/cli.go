// Package cli is Lanfall's command line.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/lanfall-game/lanfall/game/cli/internal/workdir"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
)

// release is set when a release is built.
var release = "development"

// The exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// usageError is a fault in the command line or the config file.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// command is one of the program's subcommands.
type command struct {
	name, argument, summary string
	flags                   flagGroups
	run                     func(*invocation) error
}

func commands() []command {
	const window = playerFlags | windowFlags | linkFlags | spectateFlag
	return []command{
		{"", "", "Open the main menu.", window | matchFlags | portFlag | passwordFlag | adminFlag, runMenu},
		{"solo", "", "Play against bots, with no network.", window | matchFlags, runSolo},
		{"host", "", "Host a match for the LAN and play in it.", window | matchFlags | portFlag | passwordFlag | adminFlag, runHost},
		{"join", "[ADDR]", "Join host[:port], or the first joinable server found.", window | portFlag | passwordFlag, runJoin},
		{"replay", "FILE", "Watch a replay, or with -check print its kills and its result.", windowFlags | checkFlag, runReplay},
		{"serve", "", "Run a dedicated server, with no window. Type help for its console.", matchFlags | portFlag | passwordFlag | adminFlag | linkFlags, runServe},
		{"admin", "ADDR COMMAND...", "Run one of the console's commands on a server, such as help.", adminFlag | playerFlags | portFlag, runAdmin},
		{"results", "", "Print the saved matches, and the last evening's standings.", 0, runResults},
		{"list", "", "Print the servers on the LAN.", waitFlag, runList},
		{"bots", "ADDR", "Play as network clients with no window, then report.", swarmFlags | playerFlags | portFlag | passwordFlag | linkFlags, runBots},
		{"config", "", "Print the settings in force and where they came from.", matchFlags | portFlag | passwordFlag | adminFlag, runConfig},
		{"map", "FILE", "Check an arena.", previewFlags, runMap},
		{"bench", "[NAME]", "Run the benchmarks behind the documented figures, or one of them.", benchFlags, runBench},
		{"version", "", "Print the release and protocol versions.", 0, runVersion},
	}
}

// invocation is one run of one command.
type invocation struct {
	ctx     context.Context
	builtIn []byte
	source  fs.FS
	flags   flags
	// argument is what followed the flags, if anything.
	argument string
	// words follow the argument of a command that takes any number.
	words    []string
	dirs     settings.Dirs
	crashLog string
	// warnings are about the config file.
	warnings []string
	// problemShown is set once the window has shown why the game cannot start.
	problemShown bool
	stdin        io.Reader
	out          *printer
	stderr       io.Writer
}

// Main runs the program with the arguments that follow its name, and returns
// its exit status. builtInConfig is the config.txt that holds the defaults, and
// source holds the packages that the game for browsers is compiled from.
func Main(builtInConfig []byte, source fs.FS, args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends a program that is stuck in stopping.
	context.AfterFunc(ctx, stop)
	ctx, stopListening := untilHangUp(ctx)
	defer stopListening()
	if runtime.GOOS == "darwin" {
		_ = workdir.Restore() // if the folder is gone, a relative path fails by its own name
	}
	ownConsole := !opensWindow(args) && openConsole()
	in := &invocation{ctx: ctx, builtIn: builtInConfig, source: source, dirs: settings.UserDirs(), stdin: os.Stdin, stderr: os.Stderr}
	err := in.dispatch(args, os.Stdout)
	if err == nil {
		// The console closes with the program. Only a server is ended on purpose.
		if ownConsole && args[0] != "serve" {
			fmt.Fprintln(in.stderr, "Press Enter to close this window.")
			waitAtMost(2*time.Minute, func() { _, _ = fmt.Fscanln(in.stdin) })
		}
		return exitDone
	}
	fmt.Fprintln(in.stderr, "lanfall:", err)
	if !in.problemShown {
		showFailure(err)
	}
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailed
}

// opensWindow reports whether the arguments ask for a command with a window.
func opensWindow(args []string) bool {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return true
	}
	if slices.Contains(args, "-check") || slices.Contains(args, "--check") {
		return false
	}
	return slices.ContainsFunc(commands(), func(c command) bool { return c.name == args[0] && c.flags&windowFlags != 0 })
}

// waitAtMost runs f, which waits for a person, and gives up on it after a time.
func waitAtMost(limit time.Duration, f func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	select {
	case <-done:
	case <-time.After(limit):
	}
}

func (in *invocation) dispatch(args []string, stdout io.Writer) error {
	name := ""
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		name, args = args[0], args[1:]
	}
	if name == "help" {
		name, args = strings.Join(args, " "), []string{"-h"}
	}
	all := commands()
	i := slices.IndexFunc(all, func(c command) bool { return c.name == name })
	if i < 0 {
		return usagef("there is no command %q; run \"lanfall help\" for the list", name)
	}
	cmd := all[i]

	set := in.flags.declare(cmd.flags)
	if err := set.Parse(args); errors.Is(err, flag.ErrHelp) {
		out := &printer{w: stdout}
		out.print(nil, helpText(cmd, set))
		return out.close()
	} else if err != nil {
		return usagef("%w; run \"%s -h\" for the flags", err, cmd.line())
	}
	set.Visit(func(f *flag.Flag) { in.flags.given = append(in.flags.given, f.Name) })
	if err := in.takeArgument(cmd, set.Args()); err != nil {
		return err
	}
	in.out = &printer{w: stdout, json: in.flags.json}
	return errors.Join(cmd.run(in), in.out.close())
}

func (in *invocation) takeArgument(cmd command, rest []string) error {
	switch {
	case len(rest) > 0 && cmd.name == "":
		return usagef("unexpected %q; the command comes first, then its flags", rest[0])
	case len(rest) > 0 && cmd.argument == "":
		return usagef("unexpected %q; %s takes only flags", rest[0], cmd.name)
	case len(rest) > 0 && strings.HasSuffix(cmd.argument, "..."):
		in.argument, in.words = rest[0], rest[1:]
	case len(rest) > 1:
		return usagef("unexpected %q; write the flags first: %s [flags] %s", rest[1], cmd.line(), cmd.argument)
	case len(rest) == 1:
		in.argument = rest[0]
	case cmd.argument != "" && !strings.HasPrefix(cmd.argument, "["):
		return usagef("%s is missing: %s [flags] %[1]s", cmd.argument, cmd.line())
	}
	return nil
}

func (c command) line() string { return strings.TrimSpace("lanfall " + c.name) }

func helpText(cmd command, set *flag.FlagSet) string {
	w := new(strings.Builder)
	if cmd.name == "" {
		fmt.Fprint(w, "Lanfall is an arena shooter for LAN parties.\n\n")
		for _, c := range commands() {
			fmt.Fprintf(w, "  %-30s %s\n", c.line()+" "+c.argument, c.summary)
		}
		fmt.Fprint(w, "\nFlags come after the command and before its argument; \"lanfall COMMAND -h\" lists them.\nThe menu's flags:\n")
	} else {
		fmt.Fprintf(w, "Usage: %s\n\n%s\n\n", strings.TrimSpace(cmd.line()+" [flags] "+cmd.argument), cmd.summary)
	}
	set.SetOutput(w)
	set.PrintDefaults()
	return strings.TrimSuffix(w.String(), "\n")
}

// watchCrashes keeps a log if this run crashes, and says where the last one's is.
func (in *invocation) watchCrashes() {
	if in.crashLog = settings.WatchCrashes(in.dirs.Crashes); in.crashLog != "" {
		fmt.Fprintf(in.stderr, "lanfall: an earlier run crashed; its log is %s\n", in.crashLog)
	}
}
