package web

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render/baked"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/game/internal/web/bundle"
	"github.com/lanfall-game/lanfall/game/internal/web/launch"
	"github.com/lanfall-game/lanfall/net/discover"
)

//go:embed static templates
var files embed.FS

var functions = template.FuncMap{"capitals": capitals, "qr": qrCode, "megabytes": megabytes, "percent": results.Percent, "lower": strings.ToLower}

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(functions).ParseFS(files, "templates/*.html"))
})

// staticTypes are fixed here because on Windows package mime asks the registry, which may call a script plain text.
var staticTypes = map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}

func serveStatic(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("file")
	data, err := fs.ReadFile(files, "static/"+name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", staticTypes[path.Ext(name)])
	_, _ = w.Write(data) // the visitor has gone
}

func render(name string, data any) []byte {
	var out bytes.Buffer
	if err := templates().ExecuteTemplate(&out, name, data); err != nil {
		panic(err) // the templates are embedded, and the tests run each of them
	}
	return out.Bytes()
}

func writeHTML(w http.ResponseWriter, status int, page []byte) {
	extend(w, chunkTimeout)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(page) // the visitor has gone
}

func (s *Site) servePage(w http.ResponseWriter, r *http.Request) {
	page := struct {
		Name, Release, Address string
		Board                  template.HTML
		Programs               []program
		NoExecutable           string
	}{Name: s.status.get().Name, Release: s.opts.Release, Address: addressForOthers(r), Board: s.board(r), Programs: s.programs.archives.get()}
	if executable, err := s.programs.offered(); err != nil {
		page.NoExecutable = proto.Sentence(err.Error())
	} else {
		page.Programs = append([]program{executable}, page.Programs...)
	}
	writeHTML(w, http.StatusOK, render("page.html", page))
}

// serveBoard answers with the part of the page that changes.
func (s *Site) serveBoard(w http.ResponseWriter, r *http.Request) {
	writeHTML(w, http.StatusOK, []byte(s.board(r)))
}

// localAddr is the address at which a request arrived.
func localAddr(r *http.Request) netip.AddrPort {
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if !ok {
		return netip.AddrPortFrom(netip.IPv6Loopback(), 80)
	}
	return netip.AddrPortFrom(local.AddrPort().Addr().Unmap(), local.AddrPort().Port())
}

// addressForOthers is the URL to show. A projector on the host's own machine has come by "localhost", which is no use to them.
func addressForOthers(r *http.Request) string {
	local := localAddr(r)
	if !local.Addr().IsLoopback() {
		return URL(local)
	}
	return URL(netip.AddrPortFrom(append(discover.LocalAddrs(), local.Addr())[0], local.Port()))
}

// URL is the address of the page that is served at addr.
func URL(addr netip.AddrPort) string { return "http://" + addr.String() + "/" }

func (s *Site) servePlay(w http.ResponseWriter, r *http.Request) {
	page := struct {
		Name, Problem, Loader string
		Waiting               bool
		Settings              launch.Settings
	}{Name: s.status.get().Name}
	game, err := s.game()
	if err != nil {
		page.Problem, page.Waiting = proto.Sentence(err.Error()), errors.Is(err, bundle.ErrBuilding)
		writeHTML(w, http.StatusServiceUnavailable, render("play.html", page))
		return
	}
	w.Header().Set("Content-Security-Policy", gamePolicy)
	page.Loader = "/game/" + game.Hash + "/loader.js"
	page.Settings = launch.Settings{
		Release: s.opts.Release, ProtocolName: s.opts.ProtocolName, ProtocolVersion: s.opts.ProtocolVersion, Timeout: s.opts.Timeout,
		Address: netip.AddrPortFrom(localAddr(r).Addr(), s.opts.Port), ServerName: page.Name, Locked: s.opts.Password != "",
		Game: "/game/" + game.Hash + "/game.wasm", GameSize: game.Size,
	}
	// A locked match does not give away its arena's hash, which is the key to what is baked for it.
	if a := s.opts.Match.Arena(); a != nil && s.lock.open(r) && !r.URL.Query().Has("replay") {
		for _, part := range []string{baked.Textures, baked.Light, baked.Level} {
			s.baker.job(a.Hash, part) // baked while the browser downloads the game
			page.Settings.Prefetch = append(page.Settings.Prefetch, launch.BakedPath(a.Hash, part))
		}
	}
	writeHTML(w, http.StatusOK, render("play.html", page))
}

// forever is for an answer whose path holds the hash of its content.
const forever = "public, max-age=31536000, immutable"

func (s *Site) serveGame(w http.ResponseWriter, r *http.Request) {
	game, err := s.game()
	switch file := r.PathValue("file"); {
	case err != nil || r.PathValue("hash") != game.Hash:
		http.NotFound(w, r)
	case file == "loader.js":
		w.Header().Set("Cache-Control", forever)
		w.Header().Set("Content-Type", staticTypes[".js"])
		_, _ = w.Write(game.Loader) // the visitor has gone
	case file == "game.wasm":
		w.Header().Set("Cache-Control", forever)
		s.serveGzip(w, r, "application/wasm", game.Module)
	default:
		http.NotFound(w, r)
	}
}

// serveGzip answers with content that is already compressed, which every browser accepts.
func (s *Site) serveGzip(w http.ResponseWriter, r *http.Request, contentType string, packed []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Encoding", "gzip")
	// With a length, a browser can tell a download that was cut short. ServeContent leaves it out for encoded content.
	w.Header().Set("Content-Length", strconv.Itoa(len(packed)))
	r.Header.Del("Range")
	s.downloads.serve(w, r, bytes.NewReader(packed))
}

// serveResults answers with the evening's finished matches, oldest first.
func (s *Site) serveResults(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	s.downloads.serve(w, r, bytes.NewReader(s.resultsJSON.get()))
}

func (s *Site) encodeResults() []byte {
	evening := s.opts.Match.Evening()
	matches := append([]*results.Match{}, evening.Matches...)
	data, err := json.Marshal(struct {
		Version   int                `json:"version"`
		Matches   []*results.Match   `json:"matches"`
		Standings []results.Standing `json:"standings"`
	}{results.Version, matches, evening.Standings()})
	if err != nil {
		s.opts.Warn(fmt.Errorf("the results cannot be served: %w", err))
	}
	return append(data, '\n')
}

func (s *Site) serveReplay(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("file")
	file, err := s.openReplay(name)
	if err != nil {
		http.Error(w, "There is no finished replay of that name.", http.StatusNotFound)
		return
	}
	defer file.Close()
	attach(w, name)
	s.downloads.serve(w, r, file)
}

func clock(d time.Duration) string {
	seconds := int((d + time.Second - 1) / time.Second)
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

func arenaTitle(name string) string {
	return cmp.Or(strings.ReplaceAll(name, "_", " "), "Loading")
}
