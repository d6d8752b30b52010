package cli

import (
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// unseen is set if nobody can read standard error. That is so after a start
// from Explorer, because Ebitengine closes the console that Windows made.
var unseen = !hasConsole() && !isRedirected(os.Stderr)

func hasConsole() bool {
	codePage, _ := windows.GetConsoleCP()
	return codePage != 0
}

func isRedirected(f *os.File) bool {
	kind, _ := windows.GetFileType(windows.Handle(f.Fd()))
	return kind == windows.FILE_TYPE_DISK || kind == windows.FILE_TYPE_PIPE
}

// openConsole gives a command with no window a console, if it has nowhere else to print.
func openConsole() (opened bool) {
	if !unseen || isRedirected(os.Stdout) {
		return false
	}
	if ok, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("AllocConsole").Call(); ok == 0 {
		return false
	}
	if out, err := os.OpenFile("CONOUT$", os.O_RDWR, 0); err == nil {
		os.Stdout, os.Stderr = out, out
	}
	if in, err := os.OpenFile("CONIN$", os.O_RDWR, 0); err == nil {
		os.Stdin = in
	}
	return true
}

// showFailure puts an error in a message box if it would otherwise be lost. A
// scheduled task has nobody to close the box, so it waits only for a while.
func showFailure(err error) {
	text, invalid := windows.UTF16PtrFromString(err.Error())
	if !unseen || invalid != nil {
		return
	}
	waitAtMost(2*time.Minute, func() {
		_, _ = windows.MessageBox(0, text, windows.StringToUTF16Ptr("Lanfall"), windows.MB_ICONERROR|windows.MB_SETFOREGROUND)
	})
}
