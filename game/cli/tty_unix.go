//go:build unix

package cli

import (
	"errors"
	"io"
	"os/signal"
	"syscall"
	"time"
)

// consoleInput prepares a server to run as a shell's job, and returns the
// reader for its console. A shell would otherwise stop "lanfall serve &" as soon
// as it touched the terminal, and a closed pipe would end it.
func consoleInput(stdin io.Reader) io.Reader {
	signal.Ignore(syscall.SIGTTIN, syscall.SIGTTOU, syscall.SIGPIPE)
	return foregroundReader{stdin}
}

// foregroundReader waits while the process is a background job, in which a read
// of the terminal fails with EIO. It polls because "fg" sends a running job no signal.
type foregroundReader struct{ io.Reader }

func (r foregroundReader) Read(p []byte) (int, error) {
	for {
		n, err := r.Reader.Read(p)
		if !errors.Is(err, syscall.EIO) {
			return n, err
		}
		time.Sleep(200 * time.Millisecond)
	}
}
