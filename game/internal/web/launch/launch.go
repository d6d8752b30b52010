// Package launch is what a server's page and the game that it starts in a browser agree on.
package launch

import (
	"encoding/hex"
	"net/netip"
	"time"
)

// SocketPath is where the game that a page has started opens its WebSocket. It is
// not ws.Path, so that a native client never mistakes this port for another match's.
const SocketPath = "/play/socket"

// Settings are in the page at /play, as JSON.
type Settings struct {
	Release         string        `json:"release"`
	ProtocolName    string        `json:"protocolName"`
	ProtocolVersion uint32        `json:"protocolVersion"`
	Timeout         time.Duration `json:"timeout"`
	// Address is the match's, as native players know it.
	Address    netip.AddrPort `json:"address"`
	ServerName string         `json:"serverName"`
	Locked     bool           `json:"locked"`

	// Game is the path of the WebAssembly module, and GameSize its bytes once unpacked.
	Game     string `json:"game"`
	GameSize int    `json:"gameSize"`
	// Prefetch lists the paths that the game will ask for first.
	Prefetch []string `json:"prefetch"`
}

// BakedPath is where a server offers one part of what it has baked for an arena.
func BakedPath(arena [32]byte, part string) string {
	return "/baked/" + hex.EncodeToString(arena[:]) + "/" + part
}
