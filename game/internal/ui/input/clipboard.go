//go:build !js

package input

import (
	"errors"
	"fmt"

	"github.com/atotto/clipboard"
)

var errNoClipboard = errors.New("copy and paste need one of the programs xclip, xsel or wl-clipboard; install one")

// readClipboard returns "" if the clipboard holds no text. It may block.
func readClipboard() (string, error) {
	if clipboard.Unsupported {
		return "", errNoClipboard
	}
	text, _ := clipboard.ReadAll() // an empty clipboard, or a picture, is an error too
	return text, nil
}

// writeClipboard may block.
func writeClipboard(text string) error {
	if clipboard.Unsupported {
		return errNoClipboard
	}
	if err := clipboard.WriteAll(text); err != nil {
		return fmt.Errorf("cannot copy: %w", err)
	}
	return nil
}
