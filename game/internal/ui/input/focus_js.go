package input

import "syscall/js"

// focusTextInput gives the keyboard to the hidden field from which Ebitengine reads
// text. Ebitengine would wait for a key or a button to be released, and so lose the first letter.
func focusTextInput() {
	if field := js.Global().Get("document").Call("getElementById", "ebitengine-textinput"); field.Truthy() {
		field.Call("focus")
	}
}
