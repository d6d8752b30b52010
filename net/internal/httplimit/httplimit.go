// Package httplimit makes HTTP servers that strangers on the LAN cannot tie up.
package httplimit

import (
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"
)

const (
	// Connections is how many a server has at once.
	Connections = 256
	// Timeout is how long a request and its answer may take, unless the handler extends it.
	Timeout = 2 * time.Second
)

// NewServer returns a server that answers one request on each connection.
func NewServer(h http.Handler) *http.Server {
	s := &http.Server{
		Handler: h, ReadTimeout: Timeout, WriteTimeout: Timeout, MaxHeaderBytes: 8 << 10,
		ErrorLog:  log.New(io.Discard, "", 0), // strangers must not be able to fill a log
		ConnState: (&connLimiter{limit: Connections}).track,
	}
	s.SetKeepAlivesEnabled(false)
	return s
}

// A connLimiter keeps an HTTP server at or below a number of connections
// without ever making a newcomer wait. When the server is full, the address
// that holds the most connections loses one, so it cannot crowd out others.
type connLimiter struct {
	limit int

	mu sync.Mutex
	// conns is ordered from oldest to newest.
	conns []trackedConn
}

type trackedConn struct {
	conn net.Conn
	host string
	// busy is set while a request is being answered.
	busy bool
}

// track is an [http.Server.ConnState] hook. A hijacked connection no longer counts.
func (l *connLimiter) track(conn net.Conn, state http.ConnState) {
	l.mu.Lock()
	defer l.mu.Unlock()
	i := slices.IndexFunc(l.conns, func(c trackedConn) bool { return c.conn == conn })
	switch {
	case state == http.StateNew:
		host, _, _ := net.SplitHostPort(conn.RemoteAddr().String())
		l.conns = append(l.conns, trackedConn{conn: conn, host: host})
		if len(l.conns) > l.limit {
			l.evict()
		}
	case i < 0: // it was evicted
	case state == http.StateClosed || state == http.StateHijacked:
		l.conns = slices.Delete(l.conns, i, i+1)
	default:
		l.conns[i].busy = state == http.StateActive
	}
}

// evict closes a connection of the address that has the most: its oldest idle
// one or, if all are busy, its newest, which has the least work to lose.
func (l *connLimiter) evict() {
	counts, most := map[string]int{}, 0
	for _, c := range l.conns {
		counts[c.host]++
		most = max(most, counts[c.host])
	}
	victim := 0
	for i, c := range l.conns {
		if counts[c.host] == most {
			victim = i
			if !c.busy {
				break
			}
		}
	}
	_ = l.conns[victim].conn.Close() // its handler sees the error and ends
	l.conns = slices.Delete(l.conns, victim, victim+1)
}

// WhileMoving returns a writer whose answer is cut off only when it stands still,
// however large it is and however slow the link.
func WhileMoving(w http.ResponseWriter) http.ResponseWriter { return movingWriter{w} }

type movingWriter struct{ http.ResponseWriter }

// Unwrap is for [http.ResponseController].
func (w movingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w movingWriter) Write(data []byte) (written int, err error) {
	const chunkSize, stall = 32 << 10, 30 * time.Second
	for chunk := range slices.Chunk(data, chunkSize) {
		// A writer with no deadlines has none to extend.
		_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(stall))
		n, err := w.ResponseWriter.Write(chunk)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}
