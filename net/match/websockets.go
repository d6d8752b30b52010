package match

import (
	"github.com/lanfall-game/lanfall/net/internal/stream"
	"github.com/lanfall-game/lanfall/net/ws"
)

// WebSockets returns the server's socket if it takes WebSockets, or else nil. A
// game whose page is more than [Options.Page] serves it with [ws.Socket.Handle].
func (s *Server) WebSockets() *ws.Socket {
	sock, _ := stream.Of(s.options.Socket).(*ws.Socket)
	return sock
}
