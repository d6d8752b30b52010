//go:build !js

package play

import (
	"context"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"sync"

	"github.com/lanfall-game/lanfall/game/internal/play/awake"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/web"
	"github.com/lanfall-game/lanfall/game/internal/web/bundle"
	"github.com/lanfall-game/lanfall/game/internal/web/notices"
	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/wire"
	"github.com/lanfall-game/lanfall/net/ws"
)

// canHost is false in a browser. It is a constant so that the linker leaves most of the server out there.
const canHost = true

// site is a hosted match's page. It is nil if there is none.
type site = *web.Site

// serveSite takes WebSockets and, unless that is turned off, serves the page. It
// comes after serveStatus, which has the first claim to a port that both want.
func (h *Hosted) serveSite(opts Options) {
	sock := h.Net.WebSockets()
	if sock == nil {
		return
	}
	// A guest who has taken over is listening already. If the port is taken, browsers still come by the status port.
	_ = sock.Listen()
	mux := http.NewServeMux()
	if h.StatusPort == h.Port {
		mux.Handle(ws.Path, sock)
	}
	if opts.WebPage {
		h.site = web.New(h.siteOptions(opts, sock))
		mux.Handle("/", h.site)
		// A browser that follows the match here knows only the match's port.
		sock.Handle(h.site)
	}
	if h.status != nil {
		h.status.Handle(mux)
	}
}

func (h *Hosted) siteOptions(opts Options, sock *ws.Socket) web.Options {
	executable, _ := os.Executable() // without it, the page says that there is none to download
	site := web.Options{
		Config: opts.Config, Match: h.Server, Port: h.Port, Socket: sock,
		Release: opts.Release, Executable: executable, Cache: opts.Library.Cache,
		OpenReplay: opts.ReplayFolder().OpenFinished,
		Warn: func(err error) {
			if opts.onWarning != nil {
				opts.onWarning(proto.LogEntry{Kind: proto.Info, Text: wire.Clean("Warning: "+err.Error(), 600)})
			}
		},
	}
	if opts.BrowserSource != nil {
		site.Game = bundle.NewBuilder(opts.BrowserSource, opts.Library.Cache)
		site.Licences = sync.OnceValues(func() ([]byte, error) { return notices.OfThisExecutable(opts.BrowserSource) })
	}
	return site
}

func (h *Hosted) closeSite() {
	if h.site != nil {
		h.site.Close()
	}
}

// stayAwake keeps the computer from sleeping while anybody is connected over the network, until stop is called.
func (h *Hosted) stayAwake() (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	go awake.While(ctx, func() bool {
		<-h.started
		return slices.ContainsFunc(h.Status().Players, func(p server.PlayerStatus) bool { return !p.Bot && !p.Local })
	})
	return stop
}

// Pages lists the addresses of the server's page, the likeliest first. Like Addresses, it asks the system each time.
func (h *Hosted) Pages() (urls []string) {
	if h.site == nil || h.StatusPort == 0 {
		return nil
	}
	for _, addr := range discover.LocalAddrs() {
		urls = append(urls, web.URL(netip.AddrPortFrom(addr, h.StatusPort)))
	}
	return urls
}
