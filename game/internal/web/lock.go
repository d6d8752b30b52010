package web

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net/http"
	"net/netip"
	"strconv"
	"sync"
	"time"

	"github.com/icholy/digest"
	"golang.org/x/text/unicode/norm"
)

const (
	realm = "Lanfall match (any user name)"
	// A nonce is good in its epoch and the next, and only from the address that it was given to.
	nonceEpoch = 5 * time.Minute
	// An address may give this many wrong passwords at once, and then one an interval.
	guessBurst    = 5
	guessInterval = 2 * time.Second
	maxGuessers   = 4096
)

// A lock asks for the match's password by HTTP Digest authentication, which keeps
// the password itself off the network. A cookie then tells the page to show names.
type lock struct {
	password string
	secret   []byte
	// cookieName is random, because servers on two ports of one machine share their cookies.
	cookieName string

	mu sync.Mutex
	// forgivenAt is when each address's wrong guesses will have been forgotten.
	forgivenAt map[netip.Addr]time.Time
}

func newLock(password string) *lock {
	return &lock{password: norm.NFC.String(password), secret: []byte(rand.Text()), cookieName: "lanfall-" + rand.Text()[:8], forgivenAt: map[netip.Addr]time.Time{}}
}

// token is a value that only this lock can make, for one purpose and one visitor.
func (l *lock) token(purpose string, r *http.Request) string {
	mac := hmac.New(sha256.New, l.secret)
	mac.Write([]byte(purpose + " " + visitor(r).String()))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

func (l *lock) nonce(r *http.Request, at time.Time) string {
	return l.token("nonce "+strconv.FormatInt(at.UnixNano()/int64(nonceEpoch), 10), r)
}

func same(a, b string) bool { return hmac.Equal([]byte(a), []byte(b)) }

// open reports whether a visitor may see names, results and replays.
func (l *lock) open(r *http.Request) bool {
	cookie, err := r.Cookie(l.cookieName)
	return l.password == "" || err == nil && same(cookie.Value, l.token("cookie", r))
}

// guard lets only those who have given the password through to h.
func (l *lock) guard(h http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if l.open(r) || l.check(w, r, time.Now()) {
			h.ServeHTTP(w, r)
		}
	})
}

// check reports whether the request proves the password. If not, it answers.
func (l *lock) check(w http.ResponseWriter, r *http.Request, now time.Time) bool {
	given, err := digest.ParseCredentials(r.Header.Get("Authorization"))
	if err == nil && (same(given.Nonce, l.nonce(r, now)) || same(given.Nonce, l.nonce(r, now.Add(-nonceEpoch)))) {
		right, allowed := l.guess(visitor(r), now, func() bool { return l.proves(given, r) })
		if !allowed {
			w.Header().Set("Retry-After", strconv.Itoa(int(guessInterval.Seconds())))
			http.Error(w, "Too many wrong passwords: wait a few seconds.", http.StatusTooManyRequests)
			return false
		}
		if right {
			http.SetCookie(w, &http.Cookie{Name: l.cookieName, Value: l.token("cookie", r), Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
			return true
		}
	}
	// Safari knows only MD5.
	for _, algorithm := range [...]string{"SHA-256", "MD5"} {
		challenge := digest.Challenge{Realm: realm, Nonce: l.nonce(r, now), Algorithm: algorithm, QOP: []string{"auth"}, Charset: "UTF-8"}
		w.Header().Add("WWW-Authenticate", challenge.String())
	}
	http.Error(w, "This match is locked. Give its password, with any user name: curl --digest -u me:PASSWORD", http.StatusUnauthorized)
	return false
}

func (l *lock) proves(given *digest.Credentials, r *http.Request) bool {
	wanted, err := digest.Digest(
		&digest.Challenge{Realm: realm, Nonce: given.Nonce, Algorithm: given.Algorithm, QOP: []string{"auth"}},
		digest.Options{Method: r.Method, URI: r.RequestURI, Username: given.Username, Password: l.password, Count: given.Nc, Cnonce: given.Cnonce})
	return err == nil && same(given.Response, wanted.Response)
}

// guess calls isRight unless the address has guessed wrongly too often.
func (l *lock) guess(from netip.Addr, now time.Time, isRight func() bool) (right, allowed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.forgivenAt, func(_ netip.Addr, at time.Time) bool { return !at.After(now) })
	at, known := l.forgivenAt[from]
	if !known {
		at = now
	}
	if at.Sub(now) > (guessBurst-1)*guessInterval || !known && len(l.forgivenAt) >= maxGuessers {
		return false, false
	}
	if isRight() {
		return true, true
	}
	l.forgivenAt[from] = at.Add(guessInterval)
	return false, true
}
