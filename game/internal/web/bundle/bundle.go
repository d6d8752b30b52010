// Package bundle provides the game's build for browsers. A release has it
// embedded. Any other executable builds it from its own source, once, and caches it.
package bundle

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/deadcode"
)

// Package is the browser's main package, and Embedded the file that a release
// embeds. Both are relative to the top of the module.
const (
	Package  = "./game/internal/web/browser"
	Embedded = "game/internal/web/bundle/built/game"
)

// A Game is the files that a browser needs.
type Game struct {
	// Hash names this build in URLs.
	Hash string
	// Loader is Go's wasm_exec.js, which must come from the release of Go that built Module.
	Loader []byte
	// Module is the WebAssembly module in gzip, and Size its bytes once unpacked.
	Module []byte
	Size   int
}

// pack lays a bundle out as
//
//	SHA-256 of the rest:32  size of the loader:4  loader  module in gzip
func pack(loader, module []byte) []byte {
	out := bytes.NewBuffer(append(binary.BigEndian.AppendUint32(make([]byte, sha256.Size), uint32(len(loader))), loader...))
	w, _ := gzip.NewWriterLevel(out, gzip.BestCompression) // the level is valid, and memory takes every write
	_, _ = w.Write(module)
	_ = w.Close()
	sum := sha256.Sum256(out.Bytes()[sha256.Size:])
	copy(out.Bytes(), sum[:])
	return out.Bytes()
}

var errDamaged = errors.New("the browser's build is damaged")

// Unpack reads what Build made. The result shares its bytes.
func Unpack(packed []byte) (*Game, error) {
	const header, gzipTrailer = sha256.Size + 4, 4
	if len(packed) < header || sha256.Sum256(packed[sha256.Size:]) != [sha256.Size]byte(packed) {
		return nil, errDamaged
	}
	size, rest := uint64(binary.BigEndian.Uint32(packed[sha256.Size:])), packed[header:]
	if size+gzipTrailer > uint64(len(rest)) {
		return nil, errDamaged
	}
	return &Game{
		Hash: hex.EncodeToString(packed[:8]), Loader: rest[:size], Module: rest[size:],
		Size: int(binary.LittleEndian.Uint32(rest[len(rest)-gzipTrailer:])),
	}, nil
}

// Build compiles the module at root for browsers.
func Build(ctx context.Context, root string) (packed []byte, err error) {
	return compile(ctx, root, (*exec.Cmd).Start)
}

// compile starts the go command with start, and adds env to its environment.
func compile(ctx context.Context, root string, start func(*exec.Cmd) error, env ...string) (packed []byte, err error) {
	folder, err := os.MkdirTemp("", "lanfall-browser")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	env = append([]string{"GOOS=js", "GOARCH=wasm", "GOWASM=", "CGO_ENABLED=0", "GOTMPDIR=" + folder}, env...)
	folders, err := goCommand(ctx, root, start, env, "env", "GOROOT", "GOMODCACHE")
	if err != nil {
		return nil, err
	}
	goRoot, modCache, _ := strings.Cut(folders, "\n")
	// Without the overlay the game is the same, in a download that is larger by an eighth.
	overlay, err := deadcode.WriteOverlay(folder, goRoot, modCache, nil)
	if err != nil && !errors.Is(err, deadcode.ErrToolchain) {
		return nil, err
	}
	loader, err := os.ReadFile(filepath.Join(goRoot, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return nil, err
	}
	path := filepath.Join(folder, "game.wasm")
	if _, err := goCommand(ctx, root, start, env, "build", "-trimpath", "-buildvcs=false", "-overlay="+overlay, "-tags", "nethttpomithttp2", "-ldflags", "-s -w", "-o", path, Package); err != nil {
		return nil, err
	}
	module, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return pack(loader, module), nil
}

func goCommand(ctx context.Context, dir string, start func(*exec.Cmd) error, env []string, args ...string) (string, error) {
	var out, complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, append(os.Environ(), env...), &out, &complaints
	err := start(cmd)
	if err == nil {
		err = cmd.Wait()
	}
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%.2000s", args[0], err, complaints.String())
	}
	return strings.TrimSpace(out.String()), nil
}
