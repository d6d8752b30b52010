package ws

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/netip"
	"strings"
	"syscall/js"

	"github.com/lanfall-game/lanfall/net/transport"
)

// This file uses the browser's WebSocket directly. Package coder/websocket imports
// net/http there too, which adds 0.28 MB to a download of 5.9 MB, and 1.4 MB for the browser to compile.

// listener is empty: a page takes no connections.
type listener struct{}

func (listener) close() error { return nil }

// Listen always fails in a browser.
func (*Socket) Listen() error { return errors.New("ws: a browser cannot listen") }

// Handle does nothing in a browser. It takes any handler, so that one program builds for both without net/http here.
func (*Socket) Handle(any) {}

// ServeFiles does nothing in a browser.
func (*Socket) ServeFiles(fs.FS) {}

// PageServer returns an address for the server that has served this page, and the
// URL to give [Socket.SetURL] for it. A page cannot look a name up, so a server that
// is known by name gets an address that stands for it alone.
func PageServer() (addr netip.AddrPort, url string, ok bool) {
	location := js.Global().Get("location")
	if location.IsUndefined() {
		return addr, "", false
	}
	host := location.Get("host").String()
	addr, err := transport.Resolve(context.Background(), host, 80)
	if err != nil {
		addr = netip.MustParseAddrPort("192.0.2.1:80") // reserved for documentation
	}
	return addr, strings.Replace(location.Get("protocol").String(), "http", "ws", 1) + "//" + host + Path, true
}

type browserPipe struct {
	socket   js.Value
	handlers map[string]js.Func
	// events gets an empty message when the WebSocket opens, and then each that comes. It is closed at the end.
	events chan []byte
	ended  bool
}

func dialPipe(ctx context.Context, url string) (_ pipe, err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("ws: the browser refuses %s: %v", url, thrown)
		}
	}()
	p := &browserPipe{socket: js.Global().Get("WebSocket").New(url), handlers: map[string]js.Func{}, events: make(chan []byte, maxUnread+1)}
	p.socket.Set("binaryType", "arraybuffer")
	p.on("onopen", func(js.Value) { p.events <- nil })
	p.on("onclose", func(js.Value) { p.close() })
	p.on("onmessage", p.take)
	if _, err := p.read(ctx); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *browserPipe) on(name string, handle func(event js.Value)) {
	p.handlers[name] = js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
	p.socket.Set(name, p.handlers[name])
}

// take must not block, so it ends a connection whose messages are not read.
func (p *browserPipe) take(event js.Value) {
	data := event.Get("data")
	if data.Type() != js.TypeObject || data.Get("byteLength").Int() > maxMessage || len(p.events) == cap(p.events) {
		p.close()
		return
	}
	bytes := js.Global().Get("Uint8Array").New(data)
	message := make([]byte, bytes.Length())
	js.CopyBytesToGo(message, bytes)
	p.events <- message
}

func (p *browserPipe) read(ctx context.Context) ([]byte, error) {
	select {
	case message, open := <-p.events:
		if !open {
			return nil, net.ErrClosed
		}
		return message, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *browserPipe) write(_ context.Context, message []byte) error {
	const open = 1
	if p.socket.Get("readyState").Int() != open {
		return net.ErrClosed
	}
	bytes := js.Global().Get("Uint8Array").New(len(message))
	js.CopyBytesToJS(bytes, message)
	p.socket.Call("send", bytes)
	return nil
}

// finish needs no waiting: the browser sends what it has been given before it closes.
func (p *browserPipe) finish() { p.close() }

// close needs no lock, because Go has one thread in a browser and nothing here blocks.
func (p *browserPipe) close() {
	if p.ended {
		return
	}
	p.ended = true
	for name, handler := range p.handlers {
		p.socket.Set(name, nil)
		handler.Release()
	}
	p.socket.Call("close")
	close(p.events)
}
