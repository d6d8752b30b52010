package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/lanfall-game/lanfall/net/prune"
)

const keptCrashLogs = 10

// WatchCrashes has the runtime copy the report of a crash into dir. It returns
// the log of a crash that no earlier start has reported, or "". Where dir cannot
// be written, a crash goes to standard error alone.
func WatchCrashes(dir string) (lastLog string) {
	if dir == "" || os.MkdirAll(dir, 0o700) != nil {
		return ""
	}
	// All running copies append to one file, so one that is killed leaves no empty file behind.
	pending := filepath.Join(dir, "pending.log")
	lastLog = collectCrash(pending)
	f, err := os.OpenFile(pending, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return lastLog
	}
	defer f.Close()
	_ = debug.SetCrashOutput(f, debug.CrashOptions{})
	return lastLog
}

// collectCrash moves what pending holds into a log named after its time.
func collectCrash(pending string) string {
	info, err := os.Stat(pending)
	if err != nil || info.Size() == 0 {
		return ""
	}
	dir := filepath.Dir(pending)
	log := filepath.Join(dir, fmt.Sprintf("crash-%s.log", info.ModTime().Format("2006-01-02-150405.000")))
	report, err := os.ReadFile(pending)
	if err != nil || WriteFile(log, report) != nil {
		return pending
	}
	_ = os.Truncate(pending, 0)

	isLog := func(name string) bool { return strings.HasPrefix(name, "crash-") }
	_ = prune.Folder{Dir: dir, Owns: isLog, MaxFiles: keptCrashLogs}.Prune() // a log too many does no harm
	return log
}
