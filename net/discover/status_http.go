//go:build !js

package discover

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/httplimit"
	"github.com/lanfall-game/lanfall/net/internal/sockopt"
)

const (
	statusTimeout   = httplimit.Timeout
	statusFreshness = 250 * time.Millisecond
	maxStatusBytes  = 1 << 20
)

// A StatusServer answers GET /status, on at most 256 connections of 2 s each.
// When they are all taken, the address that holds the most loses one.
type StatusServer struct {
	http    *http.Server
	others  atomic.Pointer[http.Handler]
	port    uint16
	serving sync.WaitGroup

	mu     sync.Mutex
	source func() Status
	body   []byte
	bodyAt time.Time
}

// ServeStatus publishes what source returns, at TCP "host:port". source is
// called from other goroutines, one at a time and at most four times a second.
// A port that is taken gives transport.ErrInUse.
func ServeStatus(address string, source func() Status) (*StatusServer, error) {
	ln, err := net.Listen("tcp", address)
	if err != nil {
		return nil, sockopt.Explain(err, "TCP", address)
	}
	s := &StatusServer{source: source, port: ln.Addr().(*net.TCPAddr).AddrPort().Port()}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /status", s.answer)
	s.http = httplimit.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if others := s.others.Load(); others != nil && r.URL.Path != "/status" {
			(*others).ServeHTTP(w, r)
		} else {
			mux.ServeHTTP(w, r)
		}
	}))
	s.serving.Go(func() { _ = s.http.Serve(ln) }) // it ends with Close
	return s, nil
}

// ServeStatusFrom is ServeStatus on every interface, at the first free port of
// the 64 from first on. It suits a default port, which the user did not choose.
func ServeStatusFrom(first uint16, source func() Status) (*StatusServer, error) {
	return sockopt.FirstFree("TCP", first, func(address string) (*StatusServer, error) { return ServeStatus(address, source) })
}

// Handle has h answer every path but /status, so that a game can serve a page on
// the same port. It has 2 s for each request, unless it extends that with an [http.ResponseController].
func (s *StatusServer) Handle(h http.Handler) { s.others.Store(&h) }

// Port returns the number for [Info].
func (s *StatusServer) Port() uint16 { return s.port }

// Close stops the server and ends its connections.
func (s *StatusServer) Close() error {
	defer s.serving.Wait()
	return s.http.Close()
}

func (s *StatusServer) answer(w http.ResponseWriter, _ *http.Request) {
	body, err := s.document()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = w.Write(body) // an error means that the client has gone
}

func (s *StatusServer) document() ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.bodyAt) > statusFreshness {
		body, err := json.Marshal(s.source().clean())
		if err != nil {
			return nil, err
		}
		s.body, s.bodyAt = append(body, '\n'), time.Now()
	}
	return s.body, nil
}

// statusClient goes to the address given and nowhere else: no proxy, no redirect.
var statusClient = http.Client{
	Timeout:       statusTimeout,
	Transport:     &http.Transport{DisableKeepAlives: true, DisableCompression: true, MaxResponseHeaderBytes: 8 << 10},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// FetchStatus asks a server for its Status. It waits at most 2 s, and reads at most 1 MiB.
func FetchStatus(ctx context.Context, addr netip.AddrPort) (Status, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, (&url.URL{Scheme: "http", Host: addr.String(), Path: "/status"}).String(), nil)
	if err != nil {
		return Status{}, err
	}
	resp, err := statusClient.Do(req)
	if err != nil {
		return Status{}, fmt.Errorf("no details from %v, whose firewall may block TCP port %d: %w", addr.Addr(), addr.Port(), err)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return Status{}, fmt.Errorf("no details from %v: it answered with HTTP status %d", addr, resp.StatusCode)
	}
	return readStatus(resp.Body)
}

func readStatus(r io.Reader) (Status, error) {
	var s Status
	if err := json.NewDecoder(io.LimitReader(r, maxStatusBytes)).Decode(&s); err != nil {
		return Status{}, fmt.Errorf("the server's details are unreadable or over 1 MiB: %w", err)
	}
	return s.clean(), nil
}
