package cli

import (
	"context"
	"os/signal"
	"syscall"
)

// untilHangUp ends ctx when the terminal is closed, unless nohup has said otherwise.
// Both the shell and the terminal send the signal, so a second one is caught as well.
func untilHangUp(ctx context.Context) (_ context.Context, stop func()) {
	if signal.Ignored(syscall.SIGHUP) {
		return ctx, func() {}
	}
	return signal.NotifyContext(ctx, syscall.SIGHUP)
}
