//go:build !windows

package awake

import (
	"os/exec"
	"runtime"
)

// hold runs the system's own tool on cat, which ends with its input, and so with this program even if that is killed.
// A system without the tool has nothing that puts it to sleep.
func hold() (release func()) {
	cmd := exec.Command("systemd-inhibit", "--what=sleep", "--who=Lanfall", "--why=People are in its match", "cat")
	if runtime.GOOS == "darwin" {
		cmd = exec.Command("/usr/bin/caffeinate", "-i", "cat")
	}
	input, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return func() {}
	}
	return func() {
		input.Close()
		_ = cmd.Wait() // a refusal has left nothing to undo
	}
}
