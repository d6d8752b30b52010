// Command browser is Lanfall in a web page: the client, its menus and the
// renderer, with no server. Package web serves it, and its play.js starts it
// and provides the object window.lanfall.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"runtime/debug"
	"sync"
	"syscall/js"

	"github.com/lanfall-game/lanfall/game/internal/client/replays"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/play/conf"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/ui"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/web/launch"
)

var page = js.Global().Get("lanfall")

func main() {
	// Collecting garbage stops the only thread, so it is done seldom.
	debug.SetGCPercent(300)
	if err := run(); err != nil {
		page.Call("fail", "The game has stopped. "+hud.Capitalised(err.Error()))
	} else {
		js.Global().Get("location").Call("assign", "/")
	}
	// Ebitengine's listeners stay on the page, and would fail if the program had ended.
	select {}
}

func run() error {
	var settings launch.Settings
	if err := json.Unmarshal([]byte(page.Get("settings").String()), &settings); err != nil {
		return err
	}
	opts := ui.Options{
		Address: settings.Address.String(), Release: settings.Release,
		Play: play.Options{
			Config: conf.Config{
				ProtocolName: settings.ProtocolName, ProtocolVersion: settings.ProtocolVersion, Timeout: settings.Timeout,
				Password: page.Get("password").String(),
			},
			SocketURL: page.Get("socketURL").String(), PageMatch: settings.Address, Spectate: page.Get("spectate").Bool(),
		},
		Page: ui.WebPage{
			ServerName: settings.ServerName, Locked: settings.Locked, Touch: page.Get("touch").Bool(), Carried: carriedIdentity(),
			Fullscreen: page.Get("fullscreen").Bool(), PointerLock: page.Get("pointerLock").Bool(),
			Host:       &host{first: settings.Address},
			OnPassword: func(password string) { page.Call("rememberPassword", password) },
			Loading:    func(doing string, progress float64) { page.Call("loading", doing, progress) },
			Shown:      sync.OnceFunc(func() { page.Call("shown") }),
			OnClosing: func(save func()) {
				js.Global().Call("addEventListener", "pagehide", js.FuncOf(func(js.Value, []js.Value) any {
					go save()
					return nil
				}))
			},
		},
		Ready: func() { page.Call("playing") },
	}
	if name := page.Get("name").String(); name != "" {
		opts.Play.Player = proto.CleanName(name)
	}
	if name := page.Get("replay").String(); name != "" {
		opts.Start = ui.Replay
		opts.Replay = replays.Loaded(name, func() ([]byte, error) { return fetch("/replays/" + url.PathEscape(name)) })
	}
	return ui.Run(context.Background(), opts)
}

// fetch returns what is at a URL. An image comes as its RGBA pixels.
func fetch(url string) ([]byte, error) {
	result := make(chan js.Value, 1)
	done := js.FuncOf(func(_ js.Value, args []js.Value) any {
		result <- args[0]
		return nil
	})
	defer done.Release()
	page.Call("fetch", url, done)
	value := <-result
	if value.Type() == js.TypeString {
		return nil, errors.New(value.String())
	}
	data := make([]byte, value.Length())
	js.CopyBytesToGo(data, value)
	return data, nil
}
