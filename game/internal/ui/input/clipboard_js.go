package input

import (
	"errors"
	"syscall/js"
)

// readClipboard has nothing to do: the browser pastes into the hidden field
// of the input method, from which the text arrives as if it were typed.
func readClipboard() (string, error) { return "", nil }

// writeClipboard uses execCommand, because a page served over plain HTTP has no navigator.clipboard.
func writeClipboard(text string) error {
	document := js.Global().Get("document")
	fill := js.FuncOf(func(_ js.Value, args []js.Value) any {
		args[0].Get("clipboardData").Call("setData", "text/plain", text)
		args[0].Call("preventDefault")
		return nil
	})
	defer fill.Release()
	document.Call("addEventListener", "copy", fill)
	defer document.Call("removeEventListener", "copy", fill)
	if !document.Call("execCommand", "copy").Bool() {
		return errors.New("this browser does not allow the game to copy")
	}
	return nil
}
