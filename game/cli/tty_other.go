//go:build !unix

package cli

import "io"

// consoleInput has nothing to prepare where there is no job control.
func consoleInput(stdin io.Reader) io.Reader { return stdin }
