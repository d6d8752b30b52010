package input

import (
	"strings"
	"syscall/js"

	"github.com/hajimehoshi/ebiten/v2"
)

// listen takes the events that Ebitengine does not pass on. They need no lock,
// because Go has one thread in a browser.
func (d *Devices) listen() {
	onTouch("touchstart", d.touch.press)
	onTouch("touchmove", d.touch.move)
	for _, end := range []string{"touchend", "touchcancel"} {
		onTouch(end, func(id int, _, _ float64) { d.touch.lift(id) })
	}
	on("keydown", func(event js.Value) {
		var key ebiten.Key
		// A password manager makes up events that have no code.
		code := event.Get("code")
		if !code.Truthy() || key.UnmarshalText([]byte(strings.TrimPrefix(code.String(), "Key"))) != nil {
			return
		}
		if !event.Get("shiftKey").Truthy() && !event.Get("altKey").Truthy() && !event.Get("ctrlKey").Truthy() {
			d.learnt.learn(key, event.Get("key").String())
		}
	})
}

func on(name string, handle func(event js.Value)) {
	js.Global().Call("addEventListener", name, js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	}))
}

func onTouch(name string, handle func(id int, x, y float64)) {
	on(name, func(event js.Value) {
		if event.Get("target").Get("tagName").String() != "CANVAS" {
			return
		}
		touches := event.Get("changedTouches")
		for i := range touches.Length() {
			touch := touches.Index(i)
			handle(touch.Get("identifier").Int(), touch.Get("clientX").Float(), touch.Get("clientY").Float())
		}
	})
}

// KeyName is the keyboard's Layout.
func (d *Devices) KeyName(key ebiten.Key) string { return d.learnt[key] }

// focusTextInput gives the keyboard to the hidden field from which Ebitengine reads
// text. Ebitengine would wait for a key or a button to be released, and so lose the first letter.
func focusTextInput() {
	if field := js.Global().Get("document").Call("getElementById", "ebitengine-textinput"); field.Truthy() {
		field.Call("focus")
	}
}
