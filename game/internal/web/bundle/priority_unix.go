//go:build unix

package bundle

import (
	"os/exec"
	"syscall"
)

// startInBackground starts cmd at the lowest priority, in a process group of its
// own so that cancelling it also ends the compilers that it has started.
func startInBackground(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	err := cmd.Start()
	if err == nil {
		_ = syscall.Setpriority(syscall.PRIO_PGRP, cmd.Process.Pid, 19) // it only runs faster without
	}
	return err
}
