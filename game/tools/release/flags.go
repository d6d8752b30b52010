package main

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/deadcode"
	"github.com/lanfall-game/lanfall/game/internal/web/bundle"
)

// zippedArenas is the file that package assets embeds with the build tag "zipped".
const zippedArenas = "assets/arenas.zip"

// notInlined are large packages that no frame or tick runs. They are smaller without inlining.
var notInlined = []string{
	"crypto/tls", "crypto/x509", "encoding/gob", "go/...", "html/template", "math/big", "net/http", "regexp/...", "text/template/...",
	"github.com/go-text/typesetting/font/opentype/tables", "github.com/go-text/typesetting/fontscan",
	"github.com/hajimehoshi/ebiten/v2/internal/shader",
}

// buildFlags returns the flags of go build that keep an executable within
// maxExecutable. It writes the files that they name into folder.
//
// There is no -H=windowsgui: the same executable is the dedicated server, and
// Ebitengine hides the console after a double-click.
func (r *release) buildFlags(p platform, folder string) ([]string, error) {
	overlay, err := r.writeOverlay(p, folder)
	if err != nil {
		return nil, err
	}
	// The server's page has no use for HTTP/2, which weighs 0.6 MB.
	flags := []string{"-trimpath", "-overlay", overlay, "-tags", "nethttpomithttp2,zipped", "-ldflags", "-s -w -X " + versionSymbol + "=" + r.version}
	for _, pattern := range notInlined {
		flags = append(flags, "-gcflags="+pattern+"=-l")
	}
	return flags, nil
}

// writeOverlay writes an overlay into folder, and returns its path. The overlay adds the build
// for browsers and the zipped arenas to the source, and lets the linker leave out unused methods.
func (r *release) writeOverlay(p platform, folder string) (overlay string, err error) {
	if r.browserGame == nil {
		r.browserGame, err = bundle.Build(context.Background(), r.root)
		if err != nil {
			return "", fmt.Errorf("the build for browsers: %w", err)
		}
		log.Printf("browsers: %.2f MB", float64(len(r.browserGame))/1e6)
	}
	var arenas bytes.Buffer
	w := zip.NewWriter(&arenas)
	if err := errors.Join(addMaps(w, filepath.Join(r.root, "assets", "arenas")), w.Close()); err != nil {
		return "", err
	}
	added := map[string]string{}
	for name, content := range map[string][]byte{bundle.Embedded: r.browserGame, zippedArenas: arenas.Bytes()} {
		path := filepath.Join(folder, filepath.Base(name))
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return "", err
		}
		added[filepath.FromSlash(name)] = path
	}
	folders, err := r.goTool(p, "env", "GOROOT", "GOMODCACHE")
	if err != nil {
		return "", err
	}
	goRoot, modCache, _ := strings.Cut(folders, "\n")
	return deadcode.WriteOverlay(folder, goRoot, modCache, added)
}

// addMaps adds the .map files of a folder without their dates, so that the same source gives the same executable.
func addMaps(w *zip.Writer, folder string) error {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.map")) // the pattern is valid
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		file, err := w.Create(filepath.Base(path))
		if err != nil {
			return err
		}
		if _, err := file.Write(source); err != nil {
			return err
		}
	}
	return nil
}
