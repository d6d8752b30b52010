package web

import (
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/lanfall-game/lanfall/game/internal/server"
)

const (
	maxDownloads        = 128
	maxDownloadsPerHost = 32
	// A download that takes none of a chunk for this long is dropped.
	chunkSize    = 16 << 10
	chunkTimeout = 30 * time.Second
	// No download keeps its place for longer than this.
	longestDownload = 15 * time.Minute

	// The rate is judged this often. While people play over the network it starts
	// at startRate bytes a second, and falls as low as minRate if their pings rise by more than pingMargin.
	judgeEvery         = 100 * time.Millisecond
	startRate, minRate = 2e6, 200e3
	pingMargin         = 10 * time.Millisecond
	longestOversleep   = 10 * time.Millisecond
)

// downloads shares one rate between all large answers. A fixed rate would still
// fill a slow Wi-Fi's queues, so it also gives way when the players' pings rise.
type downloads struct {
	limit   *rate.Limiter
	maxRate float64
	status  func() server.Status

	mu      sync.Mutex
	perHost map[netip.Addr]int
	count   int
	// calm is each player's lowest ping, by name, since downloads last began.
	calm      map[string]time.Duration
	lastDelay time.Duration
	judgedAt  time.Time
	// sent counts the bytes since then.
	sent int
	// congested is set once the pings have risen. The rate is then near the network's, and grows slowly.
	congested bool
}

func newDownloads(megabytesPerSecond int, status func() server.Status) *downloads {
	return &downloads{
		limit: rate.NewLimiter(startRate, 4*chunkSize), maxRate: 1e6 * float64(megabytesPerSecond), status: status,
		perHost: map[netip.Addr]int{}, calm: map[string]time.Duration{},
	}
}

// serve answers with content, or a range of it, at the shared rate. The caller has set its Content-Type.
func (d *downloads) serve(w http.ResponseWriter, r *http.Request, content io.ReadSeeker) {
	from := visitor(r)
	if err := d.begin(from); err != nil {
		w.Header().Del("Content-Encoding")
		w.Header().Del("Content-Disposition")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Retry-After", "5")
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	defer d.end(from)
	http.ServeContent(&pacedWriter{w, d, time.Now().Add(longestDownload)}, r, "", time.Time{}, content)
}

func (d *downloads) begin(from netip.Addr) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.perHost[from] >= maxDownloadsPerHost:
		return fmt.Errorf("this address has its limit of %d downloads: try again when one is done", maxDownloadsPerHost)
	case d.count >= maxDownloads:
		return fmt.Errorf("the server has its limit of %d downloads: try again in a moment", maxDownloads)
	}
	d.perHost[from]++
	d.count++
	return nil
}

func (d *downloads) end(from netip.Addr) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.count--
	d.perHost[from]--
	if d.perHost[from] == 0 {
		delete(d.perHost, from)
	}
}

// judge notes that some bytes are about to be sent, and sets the rate if that is due.
func (d *downloads) judge(now time.Time, bytes int) {
	const pause = 5 * time.Second
	d.mu.Lock()
	defer d.mu.Unlock()
	d.sent += bytes
	elapsed, speed := now.Sub(d.judgedAt), float64(d.limit.Limit())
	if elapsed < judgeEvery {
		return
	}
	if elapsed > pause {
		clear(d.calm)
		speed, d.congested = startRate, false
	}
	used := float64(d.sent) / elapsed.Seconds()
	delay, anybody := d.addedDelay()
	switch {
	case !anybody:
		speed = d.maxRate
	case delay > pingMargin && delay > d.lastDelay:
		speed, d.congested = 0.8*min(speed, used), true
	case delay > pingMargin || used <= speed/2:
	case d.congested:
		speed *= 1.01
	default:
		speed *= 1.15
	}
	d.judgedAt = now
	d.sent = 0
	d.lastDelay = delay
	speed = min(max(speed, minRate), d.maxRate)
	d.limit.SetLimitAt(now, rate.Limit(speed))
	// A busy machine wakes a sleeping download late, and the burst lets it catch up.
	d.limit.SetBurstAt(now, max(int(speed*longestOversleep.Seconds()), 4*chunkSize))
}

// addedDelay is how far the middle player's ping lies above their calm one. The
// middle one is taken so that one poor link does not slow everybody's download.
func (d *downloads) addedDelay() (delay time.Duration, anybody bool) {
	var delays []time.Duration
	for _, p := range d.status().Players {
		if p.Bot || p.Local || p.Ping == 0 {
			continue
		}
		if calm, known := d.calm[p.Name]; !known || p.Ping < calm {
			d.calm[p.Name] = p.Ping
		}
		delays = append(delays, p.Ping-d.calm[p.Name])
	}
	if len(delays) == 0 {
		return 0, false
	}
	slices.Sort(delays)
	return delays[(len(delays)-1)/2], true
}

// A pacedWriter writes at the shared rate, and extends the server's short timeout as it goes.
type pacedWriter struct {
	http.ResponseWriter
	downloads *downloads
	giveUpAt  time.Time
}

func (w *pacedWriter) Write(p []byte) (written int, err error) {
	for chunk := range slices.Chunk(p, chunkSize) {
		w.downloads.judge(time.Now(), len(chunk))
		time.Sleep(w.downloads.limit.ReserveN(time.Now(), len(chunk)).Delay())
		extend(w.ResponseWriter, min(chunkTimeout, time.Until(w.giveUpAt)))
		n, err := w.ResponseWriter.Write(chunk)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

// extend gives the answer this much more time.
func extend(w http.ResponseWriter, by time.Duration) {
	control, deadline := http.NewResponseController(w), time.Now().Add(by)
	// A writer without deadlines has none to extend. The one for reading would cancel the request.
	_, _ = control.SetWriteDeadline(deadline), control.SetReadDeadline(deadline)
}
