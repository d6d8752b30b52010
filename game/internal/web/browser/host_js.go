package main

import (
	"encoding/hex"
	"net/netip"
	"net/url"

	"github.com/lanfall-game/lanfall/game/internal/ui"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
	"github.com/lanfall-game/lanfall/game/internal/web/launch"
)

// A host is the site of whoever runs the match. It implements ui.WebHost.
type host struct {
	// first is the match's address when the page was served.
	first netip.AddrPort
	// origin is empty while the match is at first. A later host serves its site on the match's own port too.
	origin string
}

func (h *host) Baked(arena [32]byte, part string) []byte {
	data, _ := fetch(h.origin + launch.BakedPath(arena, part)) // the game can do without
	return data
}

func (h *host) Follow(addr netip.AddrPort, name string, who ui.Identity) {
	h.origin = ""
	movedTo := ""
	if addr != h.first {
		h.origin = "http://" + addr.String()
		movedTo = h.origin + "/play?" + url.Values{"name": {name}}.Encode() + "#secret=" + hex.EncodeToString(who.Secret) + hex.EncodeToString([]byte(who.Account))
	}
	page.Call("moved", movedTo)
}

func (h *host) Reopen() bool {
	if h.origin != "" {
		page.Call("reload")
	}
	return h.origin != ""
}

// carriedIdentity is what this tab brought from an earlier host's page, or nil.
func carriedIdentity() *ui.Identity {
	carried, err := hex.DecodeString(page.Get("secret").String())
	if err != nil || len(carried) < settings.SecretSize {
		return nil
	}
	return &ui.Identity{Secret: carried[:settings.SecretSize], Account: string(carried[settings.SecretSize:])}
}
