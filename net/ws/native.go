//go:build !js

package ws

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/lanfall-game/lanfall/net/internal/httplimit"
	"github.com/lanfall-game/lanfall/net/internal/sockopt"
)

const (
	maxAccepted        = 1024
	maxAcceptedPerHost = 64
	// A client is read no faster than this, in messages a second and at once.
	// One that downloads at full speed confirms about 1,000 times a second.
	readRate, readBurst = 2000, 256
)

// dialOptions go to the address given and nowhere else: no proxy, no redirect.
var dialOptions = &websocket.DialOptions{HTTPClient: &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true, MaxResponseHeaderBytes: 8 << 10},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}}

type libraryPipe struct{ conn *websocket.Conn }

func newPipe(conn *websocket.Conn) pipe {
	conn.SetReadLimit(maxMessage)
	return libraryPipe{conn}
}

func dialPipe(ctx context.Context, url string) (pipe, error) {
	conn, _, err := websocket.Dial(ctx, url, dialOptions)
	if err != nil {
		return nil, err
	}
	return newPipe(conn), nil
}

func (p libraryPipe) read(ctx context.Context) ([]byte, error) {
	kind, message, err := p.conn.Read(ctx)
	if err == nil && kind != websocket.MessageBinary {
		err = errors.New("ws: a message that is not binary")
	}
	return message, err
}

func (p libraryPipe) write(ctx context.Context, message []byte) error {
	return p.conn.Write(ctx, websocket.MessageBinary, message)
}

// The other end notices that the connection has gone, whether or not these succeed.
func (p libraryPipe) finish() { _ = p.conn.Close(websocket.StatusNormalClosure, "") }
func (p libraryPipe) close()  { _ = p.conn.CloseNow() }

// listener is the state of Listen and Handle.
type listener struct {
	server *http.Server
	others http.Handler
}

func (l listener) close() error {
	if l.server == nil {
		return nil
	}
	return l.server.Close()
}

// Listen takes WebSockets at [Path] on the TCP port that has the UDP socket's
// address, which is where other Sockets dial. A port that is taken gives
// transport.ErrInUse, and the Socket works on without it.
func (s *Socket) Listen() error {
	addr := s.Addr()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || s.listener.server != nil || !addr.IsValid() {
		return errors.New("ws: call Listen once, on an open Socket that has UDP")
	}
	ln, err := net.Listen("tcp", addr.String())
	if err != nil {
		return sockopt.Explain(err, "TCP", addr.String())
	}
	server := httplimit.NewServer(http.HandlerFunc(s.route))
	s.listener.server = server
	s.running.Go(func() { _ = server.Serve(ln) }) // it ends with Close
	return nil
}

// Handle has h answer the other requests that come to the port of Listen. It has
// 2 s to begin each answer, which may then take as long as it keeps moving.
func (s *Socket) Handle(h http.Handler) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listener.others = h
}

// ServeFiles is Handle for the files of a page.
func (s *Socket) ServeFiles(files fs.FS) { s.Handle(http.FileServerFS(files)) }

// PageServer is for a browser. Elsewhere ok is false.
func PageServer() (addr netip.AddrPort, url string, ok bool) { return addr, "", false }

func (s *Socket) route(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	others := s.listener.others
	s.mu.Unlock()
	switch {
	case r.URL.Path == Path:
		s.ServeHTTP(w, r)
	case others != nil:
		others.ServeHTTP(httplimit.WhileMoving(w), r)
	default:
		http.NotFound(w, r)
	}
}

// ServeHTTP takes a WebSocket, and returns when it ends. It lets a game take
// them on the port that serves its page. A page of another origin is refused,
// unless it has the pass of [Socket.SetPass]. There may be 1,024 WebSockets at
// once, and 64 from one IP address.
func (s *Socket) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	from, err := netip.ParseAddrPort(r.RemoteAddr)
	if err != nil {
		http.Error(w, "a WebSocket must come from an IP address", http.StatusBadRequest)
		return
	}
	c := newConn(netip.AddrPortFrom(from.Addr().Unmap(), from.Port()))
	hasPass, err := s.admit(c, r.URL.Query().Get(passParameter))
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	defer s.dismiss(c)
	ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: hasPass})
	if err == nil { // or else Accept has answered
		c.run(s.ctx, newPipe(ws), s.inbox, rate.NewLimiter(rate.Every(time.Second/readRate), readBurst))
	}
}

// admit registers c, and reports whether pass is the match's.
func (s *Socket) admit(c *conn, pass string) (hasPass bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	sameHost := 0
	for addr := range s.accepted {
		if addr.Addr() == c.addr.Addr() {
			sameHost++
		}
	}
	switch {
	case s.closed:
		return false, errors.New("the match is over")
	case len(s.accepted) >= maxAccepted || s.accepted[c.addr] != nil:
		return false, fmt.Errorf("the server has its limit of %d WebSockets: try again in a moment", maxAccepted)
	case sameHost >= maxAcceptedPerHost:
		return false, fmt.Errorf("this address has its limit of %d WebSockets: close some of them", maxAcceptedPerHost)
	}
	s.accepted[c.addr] = c
	s.running.Add(1)
	s.inUse.Store(true)
	return s.pass != "" && subtle.ConstantTimeCompare([]byte(pass), []byte(s.pass)) == 1, nil
}

func (s *Socket) dismiss(c *conn) {
	c.stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.accepted[c.addr] == c {
		delete(s.accepted, c.addr)
	}
	s.running.Done()
}
