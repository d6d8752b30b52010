package web

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/game/internal/server"
)

// A link stands in for the network. What exceeds its rate waits in one queue, which every ping then takes.
type link struct {
	*httptest.ResponseRecorder
	bytesPerSecond float64

	mu        sync.Mutex
	busyUntil time.Time
	longest   time.Duration
}

func (l *link) Header() http.Header { return http.Header{} }
func (l *link) WriteHeader(int)     {}

func (l *link) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	queued := max(time.Until(l.busyUntil), 0) + time.Duration(float64(len(p))/l.bytesPerSecond*float64(time.Second))
	l.busyUntil, l.longest = time.Now().Add(queued), max(l.longest, queued)
	return len(p), nil
}

func (l *link) status() server.Status {
	l.mu.Lock()
	defer l.mu.Unlock()
	return server.Status{Players: []server.PlayerStatus{{Name: "Ada", Ping: 5*time.Millisecond + max(time.Until(l.busyUntil), 0)}}}
}

// crowd has 30 people download 6 MB each, and returns how long that took.
func crowd(d *downloads, over *link) time.Duration {
	began, content := time.Now(), make([]byte, 6e6)
	var all sync.WaitGroup
	for i := range 30 {
		all.Go(func() {
			r := httptest.NewRequest(http.MethodGet, "/", nil)
			from(fmt.Sprint("192.0.2.", i))(r)
			d.serve(over, r, bytes.NewReader(content))
		})
	}
	all.Wait()
	return time.Since(began)
}

func TestDownloadsShareTheRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		wire := &link{bytesPerSecond: 100e6}
		assert.InDelta(t, 180.0/10, crowd(newDownloads(10, wire.status), wire).Seconds(), 1.5)
	})
}

func TestDownloadsGiveWayToPlayersOnASlowNetwork(t *testing.T) {
	for _, megabytes := range []float64{3, 5, 8} {
		synctest.Test(t, func(t *testing.T) {
			wifi := &link{bytesPerSecond: megabytes * 1e6}
			took := crowd(newDownloads(10, wifi.status), wifi)
			assert.Less(t, wifi.longest, 80*time.Millisecond)
			assert.Less(t, took.Seconds(), 1.5*180/megabytes, "they still use most of it")
		})
	}
}

func TestDownloadsPastTheLimitsAreRefusedAtOnce(t *testing.T) {
	s, _ := newSite(t, nil)
	begin := func(ip string) error {
		r := httptest.NewRequest(http.MethodGet, "/", nil)
		from(ip)(r)
		return s.downloads.begin(visitor(r))
	}
	for range maxDownloadsPerHost {
		assert.NoError(t, begin("192.0.2.1"))
	}
	refusal := get(s, "/game/abc/game.wasm")
	assert.Equal(t, http.StatusServiceUnavailable, refusal.Code)
	assert.Equal(t, []string{"", "no-store"}, []string{refusal.Header().Get("Content-Encoding"), refusal.Header().Get("Cache-Control")})
	assert.Equal(t, http.StatusOK, get(s, "/download", from("192.0.2.2")).Code)

	for i := range maxDownloads - maxDownloadsPerHost {
		assert.NoError(t, begin(fmt.Sprint("198.51.100.", i)))
	}
	assert.Equal(t, http.StatusServiceUnavailable, get(s, "/download", from("192.0.2.2")).Code)
}
