package timeslice

import (
	"sync"
	"syscall/js"
	"time"
)

const slice = 30 * time.Millisecond

// There is no preemption on wasm, so these need no lock.
var (
	began time.Time
	// resumed is closed when the page has had its turn, and is nil between turns.
	resumed chan struct{}
)

// port posts to the page's queue of tasks. A timer would do, but a hidden tab gets only one a second.
var port = sync.OnceValue(func() js.Value {
	channel := js.Global().Get("MessageChannel").New()
	js.Global().Set("timesliceChannel", channel) // keeps the receiving port alive
	channel.Get("port1").Set("onmessage", js.FuncOf(func(js.Value, []js.Value) any {
		close(resumed)
		began, resumed = time.Now(), nil
		return nil
	}))
	return channel.Get("port2")
})

func yield() {
	if resumed == nil {
		if time.Since(began) < slice {
			return
		}
		resumed = make(chan struct{})
		port().Call("postMessage", nil)
	}
	<-resumed
}
