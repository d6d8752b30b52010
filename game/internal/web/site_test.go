package web

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"image/jpeg"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/icholy/digest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/baked"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/game/internal/web/bundle"
	"github.com/lanfall-game/lanfall/game/internal/web/launch"
)

// markup is a name that would run or break out if any page took it for more than text.
const markup = `</script><img src=x onerror="a()">'`

type fakeMatch struct {
	status  server.Status
	arena   *arena.Arena
	results []*results.Match
}

func (m *fakeMatch) Status() server.Status    { return m.status }
func (m *fakeMatch) Arena() *arena.Arena      { return m.arena }
func (m *fakeMatch) Evening() results.Evening { return results.Evening{Matches: m.results} }

type fakeGame struct{ err error }

func (fakeGame) Prepare(context.Context) error { return nil }

func (g fakeGame) Game() (*bundle.Game, error) {
	return &bundle.Game{Hash: "abc", Loader: []byte("loader"), Module: []byte("module"), Size: 9}, g.err
}

// newSite has a match in play and one that is over, with a replay. Its executable and replays share a folder.
func newSite(t *testing.T, change func(*Options, *fakeMatch)) (s *Site, folder string) {
	folder = t.TempDir()
	for _, name := range []string{"lanfall", "config.txt", "first.replay", "private.replay"} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte("this is "+name), 0o600))
	}
	m := &fakeMatch{
		status: server.Status{Arena: "hall", Phase: entities.Playing, Left: 83 * time.Second, Players: []server.PlayerStatus{
			{Name: "Ada", Points: 7}, {Name: "Bea", Team: entities.Spectator},
		}},
		arena:   testmap.Room(testmap.Box(-200, -200, 0, 200, 200, 200)).Spawn(0, 0, 0).Arena(),
		results: []*results.Match{{Version: 1, Arena: "hall", Mode: "dm", Winner: "Cy", Replay: "first.replay", Players: []results.Participation{{Name: "Cy", Won: true}}}},
	}
	m.status.Name = "Party"
	opts := Options{
		Match: m, Port: 6172, Socket: http.NotFoundHandler(), Game: fakeGame{}, Executable: filepath.Join(folder, "lanfall"),
		OpenReplay: func(name string) (*os.File, error) { return os.Open(filepath.Join(folder, name)) },
	}
	opts.DownloadRate = 10
	opts.Licences = func() ([]byte, error) { return []byte("terms"), nil }
	if change != nil {
		change(&opts, m)
	}
	s = New(opts)
	t.Cleanup(s.Close)
	return s, folder
}

func get(s *Site, path string, change ...func(*http.Request)) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, path, nil)
	for _, f := range change {
		f(r)
	}
	s.ServeHTTP(w, r)
	return w
}

func from(ip string) func(*http.Request) {
	return func(r *http.Request) { r.RemoteAddr = ip + ":1234" }
}

func launchSettings(t *testing.T, page string) (settings launch.Settings) {
	match := regexp.MustCompile(`(?s)type="application/json">(.*?)</script>`).FindStringSubmatch(page)
	require.NotNil(t, match, page)
	require.NoError(t, json.Unmarshal([]byte(match[1]), &settings))
	return settings
}

func TestThePageShowsTheMatchTheEveningAndTheDownload(t *testing.T) {
	s, _ := newSite(t, nil)
	page := get(s, "/").Body.String()
	for _, want := range []string{
		"Party", `href="/play"`, "<bdi>Ada</bdi></td><td><strong>7<", "1:23", "Watching: <bdi>Bea", "<bdi>Cy wins</bdi>",
		`href="/play?replay=first.replay"`, `href="/download"`, fmt.Sprintf("%x", sha256.Sum256([]byte("this is lanfall"))),
	} {
		assert.Contains(t, page, want)
	}
	assert.NotRegexp(t, `(src|href)="(https?:)?//`, page, "nothing comes from outside")
	for _, link := range regexp.MustCompile(`(?:src|href)="(/[^"]*)"`).FindAllStringSubmatch(page+get(s, "/play").Body.String(), -1) {
		assert.Equal(t, http.StatusOK, get(s, link[1]).Code, link[1])
	}
	assert.Equal(t, "this is lanfall", get(s, "/download").Body.String())

	var evening struct {
		Matches   []results.Match
		Standings []results.Standing
	}
	require.NoError(t, json.Unmarshal(get(s, "/results").Body.Bytes(), &evening))
	assert.Equal(t, "Cy", evening.Matches[0].Winner)
	assert.Equal(t, 1, evening.Standings[0].Wins)
}

func TestNamesStayText(t *testing.T) {
	s, _ := newSite(t, func(_ *Options, m *fakeMatch) {
		m.status.Name, m.status.Arena, m.status.Players[0].Name, m.status.Players[1].Name = markup, markup, markup, markup
		result := m.results[0]
		result.Server, result.Arena, result.Mode, result.Winner, result.Replay = markup, markup, markup, markup, markup
		for i := range result.Players {
			result.Players[i].Name, result.Players[i].Team = markup, markup
		}
		result.Teams = []results.Team{{Name: markup}, {Name: markup}}
		result.Awards = []results.Award{{Title: markup, Name: markup, Detail: markup}}
	})
	for _, path := range []string{"/", "/board", "/play", "/results", "/matches"} {
		answer := get(s, path)
		assert.NotContains(t, answer.Body.String(), "<img", path)
		assert.Contains(t, answer.Body.String(), "img src=x", path)
		assert.Contains(t, answer.Header().Get("Content-Security-Policy"), "default-src 'none'", path)
	}
	assert.Equal(t, markup, launchSettings(t, get(s, "/play").Body.String()).ServerName)
}

// giving answers the site's challenge with a password.
func giving(t *testing.T, s *Site, password string, challenge int) func(*http.Request) {
	return func(r *http.Request) {
		asking := "/unlock"
		if strings.HasPrefix(r.URL.Path, "/unlock/") {
			asking = r.URL.Path
		}
		refusal := get(s, asking, func(first *http.Request) { first.RemoteAddr = r.RemoteAddr })
		asked, err := digest.ParseChallenge(refusal.Header().Values("WWW-Authenticate")[challenge])
		require.NoError(t, err)
		proof, err := digest.Digest(asked, digest.Options{Method: r.Method, URI: r.RequestURI, Username: "me", Password: password})
		require.NoError(t, err)
		r.Header.Set("Authorization", proof.String())
	}
}

func TestALockedMatchShowsNothingWithoutThePassword(t *testing.T) {
	const password = "sésame"
	s, _ := newSite(t, func(opts *Options, _ *fakeMatch) { opts.Password = password })
	unlocked := get(s, "/unlock", giving(t, s, password, 0))
	require.Equal(t, http.StatusSeeOther, unlocked.Code)
	cookie := func(r *http.Request) { r.AddCookie(unlocked.Result().Cookies()[0]) }
	assert.Contains(t, get(s, "/", cookie).Body.String(), "Ada")
	assert.Equal(t, "this is first.replay", get(s, "/replays/first.replay", cookie).Body.String())
	assert.Contains(t, get(s, "/results", giving(t, s, password, 1)).Body.String(), "Cy")

	for name, visit := range map[string][]func(*http.Request){
		"nothing":               nil,
		"a wrong password":      {giving(t, s, "sesame", 0)},
		"an overheard cookie":   {cookie, from("192.0.2.9")},
		"an overheard response": {giving(t, s, password, 0), from("192.0.2.9")},
	} {
		for _, path := range []string{"/", "/board", "/play", "/matches"} {
			assert.NotRegexp(t, `Ada|Bea|Cy[< ]|first\.replay|baked|sésame`, get(s, path, visit...).Body.String(), "%s with %s", path, name)
		}
		for _, path := range []string{"/results", "/replays/first.replay", "/replays/none"} {
			assert.Equal(t, http.StatusUnauthorized, get(s, path, visit...).Code, "%s with %s", path, name)
		}
	}
}

func TestTheFormNeverMakesABrowserOpenItsOwnBox(t *testing.T) {
	s, _ := newSite(t, func(opts *Options, _ *fakeMatch) { opts.Password = "sésame" })
	const path = "/unlock/first/"
	assert.Regexp(t, `^\[Digest [^]]*algorithm=MD5[^]]*]$`, fmt.Sprint(get(s, path).Header().Values("WWW-Authenticate")), "Safari has no SHA-256")

	wrong := get(s, path, giving(t, s, fmt.Sprintf("%x", "sesame"), 0))
	assert.Equal(t, http.StatusForbidden, wrong.Code)
	assert.Empty(t, wrong.Result().Cookies())
	right := get(s, path, giving(t, s, fmt.Sprintf("%x", "sésame"), 0))
	require.Equal(t, http.StatusNoContent, right.Code)
	assert.Contains(t, get(s, "/", func(r *http.Request) { r.AddCookie(right.Result().Cookies()[0]) }).Body.String(), "Ada")

	saving := get(s, "/replays/first.replay", func(r *http.Request) { r.Header.Set("Accept", "text/html,*/*") })
	assert.Equal(t, "/", saving.Header().Get("Location"), "a browser is sent to the form")
}

func TestThePageSaysWhatIsGoingOn(t *testing.T) {
	s, _ := newSite(t, func(_ *Options, m *fakeMatch) {
		m.status.Instagib, m.status.Waiting, m.status.MaxPlayers = true, true, 2
		m.status.Players[0].Awaited = true
	})
	assert.Regexp(t, `(?s)Deathmatch with instagib.*>1 of 2 people.*Waiting for <bdi>Ada<`, get(s, "/board").Body.String())
	s, _ = newSite(t, func(_ *Options, m *fakeMatch) { m.status.Paused = true })
	assert.Contains(t, get(s, "/board").Body.String(), "paused")
}

func TestEveryResultCanBeReachedWithItsScoreAndAwards(t *testing.T) {
	const played = 50
	s, _ := newSite(t, func(_ *Options, m *fakeMatch) {
		m.results = nil
		for i := range played {
			m.results = append(m.results, &results.Match{
				ID: results.ID(i), Winner: "Cy", Players: []results.Participation{{Name: "Cy", Score: 100 + i}, {Score: 7}, {}},
				Awards: []results.Award{{Title: "Sharpshooter"}},
			})
		}
	})
	var pages string
	for link := []string{"", "/"}; link != nil; {
		page := get(s, link[1]).Body.String()
		pages += page
		link = regexp.MustCompile(`href="(/matches\?[^"]*)"`).FindStringSubmatch(page)
	}
	for i := range played {
		assert.Equal(t, 1, strings.Count(pages, fmt.Sprintf("Cy wins with %d, ahead of 7", 100+i)), "match %d", i)
	}
	assert.Equal(t, played, strings.Count(pages, "Sharpshooter"))
	for _, before := range []string{"-1", "999", "x"} {
		assert.Equal(t, http.StatusOK, get(s, "/matches?before="+before).Code)
	}
}

func TestWrongPasswordsAreRateLimited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := newSite(t, func(opts *Options, _ *fakeMatch) { opts.Password = "right" })
		for range guessBurst {
			require.Equal(t, http.StatusUnauthorized, get(s, "/results", giving(t, s, "wrong", 0)).Code)
		}
		assert.Equal(t, http.StatusTooManyRequests, get(s, "/results", giving(t, s, "right", 0)).Code)
		assert.Equal(t, http.StatusOK, get(s, "/results", from("192.0.2.9"), giving(t, s, "right", 0)).Code)
		time.Sleep(guessInterval)
		assert.Equal(t, http.StatusOK, get(s, "/results", giving(t, s, "right", 0)).Code)
	})
}

func TestOnlyNamedFilesAreServed(t *testing.T) {
	s, folder := newSite(t, nil)
	const archive, link = "lanfall-v1.2.0-windows-amd64.zip", "lanfall-v1.2.0-linux-arm64.tar.gz"
	require.NoError(t, os.WriteFile(filepath.Join(folder, archive), []byte("zip"), 0o600))
	_ = os.Symlink("config.txt", filepath.Join(folder, link)) // Windows may forbid it, and then there is none to refuse

	assert.Contains(t, get(s, "/").Body.String(), "Windows, x86-64")
	assert.Equal(t, "zip", get(s, "/download/"+archive).Body.String())
	for _, path := range []string{
		"/config.txt", "/download/config.txt", "/download/" + link, "/download/..%2flanfall", "/download/.%2f" + archive, "/download/" + archive + "%00",
		"/replays/private.replay", "/replays/config.txt", "/replays/.%2ffirst.replay", "/replays/",
		"/static/..%2ftemplates%2fpage.html", "/static/", "/game/old/game.wasm", "/game/abc/other", "/baked/00/light",
		launch.BakedPath([32]byte{1}, baked.Light), launch.BakedPath(s.opts.Match.Arena().Hash, "other"),
	} {
		assert.Equal(t, http.StatusNotFound, get(s, path).Code, path)
	}
}

func TestAnExecutableWithAPasswordInItIsNotOffered(t *testing.T) {
	s, _ := newSite(t, func(opts *Options, _ *fakeMatch) { opts.SecretBuiltIn = true })
	assert.Equal(t, http.StatusNotFound, get(s, "/download").Code)
	assert.Contains(t, get(s, "/").Body.String(), "built with a password")
}

func TestWithoutABuildThePageSaysWhyAndOffersTheRest(t *testing.T) {
	for why, want := range map[error]string{bundle.ErrBuilding: `http-equiv="refresh"`, bundle.ErrNoGo: "install Go"} {
		s, _ := newSite(t, func(opts *Options, _ *fakeMatch) { opts.Game = fakeGame{why} })
		play := get(s, "/play")
		assert.Equal(t, http.StatusServiceUnavailable, play.Code)
		assert.Contains(t, play.Body.String(), want)
		assert.Regexp(t, `(?s)href="/download".*No playing in a browser.*Ada`, get(s, "/").Body.String())
	}
}

func TestTheGameAndWhatIsBakedCanBeCached(t *testing.T) {
	s, _ := newSite(t, nil)
	settings := launchSettings(t, get(s, "/play").Body.String())
	game := get(s, settings.Game)
	assert.Equal(t, "module", game.Body.String())
	assert.Contains(t, game.Header().Get("Cache-Control"), "immutable")

	require.Len(t, settings.Prefetch, 3)
	assert.Len(t, s.baker.jobs, 3, "they are baked before the browser asks for them")
	textures := get(s, settings.Prefetch[0])
	_, err := jpeg.DecodeConfig(bytes.NewReader(textures.Body.Bytes()))
	require.NoError(t, err)
	assert.Equal(t, http.StatusNotModified, get(s, settings.Prefetch[0], func(r *http.Request) { r.Header.Set("If-None-Match", textures.Header().Get("ETag")) }).Code)

	isFinished := func(path string) bool {
		r, err := gzip.NewReader(get(s, path).Body)
		require.NoError(t, err)
		light, err := io.ReadAll(r)
		require.NoError(t, err)
		return light[32] == 1
	}
	assert.False(t, isFinished(settings.Prefetch[1]))
	assert.True(t, isFinished(launch.BakedPath(s.opts.Match.Arena().Hash, baked.FinishedLight)))
	assert.True(t, isFinished(settings.Prefetch[1]), "the next browser needs no sketch")
}
