package bundle

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// startInBackground starts cmd at the lowest priority, which its children inherit, and with no console window.
func startInBackground(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.IDLE_PRIORITY_CLASS | windows.CREATE_NO_WINDOW}
	return cmd.Start()
}
