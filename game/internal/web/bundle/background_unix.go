//go:build unix

package bundle

import (
	"os/exec"
	"syscall"
)

// runInBackground runs cmd at the lowest priority. The command and the compilers
// that it starts end with this program, even if that is killed.
//
// They share a process group with a shell that waits for the end of its input,
// and then kills the group. Only this program holds the other end of that pipe.
func runInBackground(cmd *exec.Cmd) error {
	guard := exec.Command("/bin/sh", "-c", "read line; kill -KILL 0")
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := guard.StdinPipe()
	if err != nil {
		return err
	}
	if err := guard.Start(); err != nil {
		return err
	}
	defer func() {
		pipe.Close()
		_ = guard.Wait() // it kills itself
	}()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	cmd.Cancel = pipe.Close
	if err := cmd.Start(); err != nil {
		return err
	}
	_ = syscall.Setpriority(syscall.PRIO_PGRP, guard.Process.Pid, 19) // it only runs faster without
	return cmd.Wait()
}
