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
	"strings"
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
		if l.open(r) {
			h.ServeHTTP(w, r)
			return
		}
		fromBrowser := strings.Contains(r.Header.Get("Accept"), "text/html")
		switch verdict := l.judge(w, r, l.password); {
		case verdict == right:
			h.ServeHTTP(w, r)
		case verdict == tooMany:
		case fromBrowser && r.URL.Path != "/unlock":
			http.Redirect(w, r, "/", http.StatusSeeOther) // to the form
		case fromBrowser:
			l.challenge(w, r, everyBrowsersHash)
		default:
			l.challenge(w, r, "SHA-256", everyBrowsersHash)
		}
	})
}

// everyBrowsersHash is the only one that Safari has.
const everyBrowsersHash = "MD5"

// serveForm answers the form of unlock.js, which gives the password in hexadecimal.
// A wrong one gets no second challenge, because the browser would answer that with a box of its own.
func (l *lock) serveForm(w http.ResponseWriter, r *http.Request) {
	if l.password == "" {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	switch l.judge(w, r, hex.EncodeToString([]byte(l.password))) {
	case right:
		w.WriteHeader(http.StatusNoContent)
	case wrong:
		http.Error(w, "That is not the password.", http.StatusForbidden)
	case notGiven:
		l.challenge(w, r, everyBrowsersHash)
	}
}

// A verdict is what a request proves.
type verdict uint8

const (
	notGiven verdict = iota
	right
	wrong
	tooMany
)

// judge checks a request's proof of a password. It gives the cookie for a right one, and answers tooMany itself.
func (l *lock) judge(w http.ResponseWriter, r *http.Request, password string) verdict {
	now := time.Now()
	given, err := digest.ParseCredentials(r.Header.Get("Authorization"))
	if err != nil || !same(given.Nonce, l.nonce(r, now)) && !same(given.Nonce, l.nonce(r, now.Add(-nonceEpoch))) {
		return notGiven
	}
	verdict := l.guess(visitor(r), now, func() bool { return proves(given, r, password) })
	switch verdict {
	case tooMany:
		w.Header().Set("Retry-After", strconv.Itoa(int(guessInterval.Seconds())))
		http.Error(w, "Too many wrong passwords: wait a few seconds.", http.StatusTooManyRequests)
	case right:
		http.SetCookie(w, &http.Cookie{Name: l.cookieName, Value: l.token("cookie", r), Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
	}
	return verdict
}

func (l *lock) challenge(w http.ResponseWriter, r *http.Request, algorithms ...string) {
	for _, algorithm := range algorithms {
		challenge := digest.Challenge{Realm: realm, Nonce: l.nonce(r, time.Now()), Algorithm: algorithm, QOP: []string{"auth"}, Charset: "UTF-8"}
		w.Header().Add("WWW-Authenticate", challenge.String())
	}
	http.Error(w, "This match is locked. Give its password on the server's page, or with any user name: curl --digest -u me:PASSWORD", http.StatusUnauthorized)
}

func proves(given *digest.Credentials, r *http.Request, password string) bool {
	wanted, err := digest.Digest(
		&digest.Challenge{Realm: realm, Nonce: given.Nonce, Algorithm: given.Algorithm, QOP: []string{"auth"}},
		digest.Options{Method: r.Method, URI: r.RequestURI, Username: given.Username, Password: password, Count: given.Nc, Cnonce: given.Cnonce})
	return err == nil && same(given.Response, wanted.Response)
}

// guess calls isRight unless the address has guessed wrongly too often.
func (l *lock) guess(from netip.Addr, now time.Time, isRight func() bool) verdict {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.forgivenAt, func(_ netip.Addr, at time.Time) bool { return !at.After(now) })
	at, known := l.forgivenAt[from]
	if !known {
		at = now
	}
	if at.Sub(now) > (guessBurst-1)*guessInterval || !known && len(l.forgivenAt) >= maxGuessers {
		return tooMany
	}
	if isRight() {
		return right
	}
	l.forgivenAt[from] = at.Add(guessInterval)
	return wrong
}
