package web

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/proto"
)

const (
	maxArchives    = 12
	maxArchiveSize = 200 << 20
)

// archiveName matches a release's archives, and captures their system and processor.
var archiveName = regexp.MustCompile(`^lanfall-[0-9A-Za-z][0-9A-Za-z.+_-]*-(linux|windows|macos)-(amd64|arm64)\.(zip|tar\.gz)$`)

// A program is a file that visitors may download.
type program struct {
	// Name is the file's, and Path its place on the site.
	Name, Path, System string
	Size               int64
	Checksum           [sha256.Size]byte

	changed time.Time
}

// megabytes is a size as the page shows it.
func megabytes(size int64) string { return fmt.Sprintf("%.0f MB", max(float64(size)/1e6, 1)) }

func systemName(system, processor string) string {
	if system == "darwin" || system == "macos" {
		return "macOS, " + map[bool]string{true: "Apple silicon", false: "Intel"}[processor == "arm64"]
	}
	return strings.ToUpper(system[:1]) + system[1:] + ", " + cmp.Or(map[string]string{"amd64": "x86-64", "arm64": "ARM64"}[processor], processor)
}

var errSecretBuiltIn = errors.New("the host's executable was built with a password in its config.txt, so it is not offered")

// programs are this executable, and the release archives beside it.
type programs struct {
	// file is the executable. It is held open, so that what is served is what runs even after a rebuild.
	file          *os.File
	self          func() (program, error)
	secretBuiltIn bool
	folder        string
	archives      *cached[[]program]
}

func newPrograms(executable string, secretBuiltIn bool) *programs {
	if target, err := filepath.EvalSymlinks(executable); err == nil {
		executable = target
	}
	file, err := os.Open(executable)
	p := &programs{file: file, secretBuiltIn: secretBuiltIn, folder: folderOfGame(executable)}
	p.self = sync.OnceValues(func() (program, error) {
		if err != nil {
			return program{}, errors.New("the host cannot read its own executable")
		}
		name := "lanfall"
		if runtime.GOOS == "windows" {
			name += ".exe"
		}
		return describe(file, program{Name: name, Path: "/download", System: systemName(runtime.GOOS, runtime.GOARCH)})
	})
	p.archives = &cached[[]program]{life: 2 * time.Second, make: p.findArchives}
	return p
}

// folderOfGame is the folder in which a user sees the game: on a Mac, that of the app.
func folderOfGame(executable string) string {
	folder := filepath.Dir(executable)
	if app, inApp := strings.CutSuffix(folder, string(filepath.Separator)+filepath.Join("Contents", "MacOS")); inApp {
		return filepath.Dir(app)
	}
	return folder
}

// describe fills in what p's file says of it.
func describe(file *os.File, p program) (program, error) {
	info, err := file.Stat()
	if err != nil {
		return p, err
	}
	sum := sha256.New()
	_, err = io.Copy(sum, io.NewSectionReader(file, 0, info.Size()))
	p.Size = info.Size()
	p.changed = info.ModTime()
	p.Checksum = [sha256.Size]byte(sum.Sum(nil))
	return p, err
}

// offered returns the executable, or why it is not offered.
func (p *programs) offered() (program, error) {
	if p.secretBuiltIn {
		return program{}, errSecretBuiltIn
	}
	return p.self()
}

// findArchives lists the folder, and reads only the archives that have changed since the last time.
func (p *programs) findArchives() (found []program) {
	entries, _ := os.ReadDir(p.folder) // a folder that cannot be read has none
	for _, entry := range entries {
		parts := archiveName.FindStringSubmatch(entry.Name())
		if parts == nil || len(found) == maxArchives {
			continue
		}
		info, err := entry.Info()
		if err != nil || !info.Mode().IsRegular() || info.Size() > maxArchiveSize {
			continue
		}
		known := p.archives.value
		if i := slices.IndexFunc(known, func(a program) bool {
			return a.Name == entry.Name() && a.Size == info.Size() && a.changed.Equal(info.ModTime())
		}); i >= 0 {
			found = append(found, known[i])
		} else if archive, err := p.describeArchive(entry.Name(), systemName(parts[1], parts[2])); err == nil {
			found = append(found, archive)
		}
	}
	return found
}

func (p *programs) describeArchive(name, system string) (program, error) {
	file, err := os.OpenInRoot(p.folder, name)
	if err != nil {
		return program{}, err
	}
	defer file.Close()
	return describe(file, program{Name: name, Path: "/download/" + name, System: system})
}

func (p *programs) close() {
	if p.file != nil {
		_ = p.file.Close() // it was only read
	}
}

// serveProgram answers /download and /download/FILE.
func (s *Site) serveProgram(w http.ResponseWriter, r *http.Request) {
	extend(w, chunkTimeout) // the first request waits for the checksums
	wanted, err := s.programs.offered()
	file := s.programs.file
	if name := r.PathValue("file"); name != "" {
		archives := s.programs.archives.get()
		i := slices.IndexFunc(archives, func(a program) bool { return a.Name == name })
		if i < 0 {
			http.NotFound(w, r)
			return
		}
		wanted = archives[i]
		file, err = os.OpenInRoot(s.programs.folder, wanted.Name)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		defer file.Close()
	}
	if err != nil {
		http.Error(w, proto.Sentence(err.Error()), http.StatusNotFound)
		return
	}
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, wanted.Checksum))
	attach(w, wanted.Name)
	s.downloads.serve(w, r, io.NewSectionReader(file, 0, wanted.Size))
}

func (s *Site) serveLicences(w http.ResponseWriter, r *http.Request) {
	extend(w, chunkTimeout) // the first request may wait for the go command
	if s.opts.Licences == nil {
		http.NotFound(w, r)
		return
	}
	text, err := s.opts.Licences()
	if err != nil {
		http.Error(w, "The host cannot find the licences. A release's archive has them in LICENCES.txt.", http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	s.downloads.serve(w, r, bytes.NewReader(text))
}

// attach has the browser save the answer as a file.
func attach(w http.ResponseWriter, name string) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}
