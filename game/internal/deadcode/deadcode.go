// Package deadcode lets the linker leave out the methods that nothing calls,
// which are an eighth of the game.
//
// The linker keeps every exported method in a program that may look one up by
// name. In Lanfall only package text/template does that, and neither the server's
// page nor Ebitengine has a template that calls a method. So a release is built
// with an overlay (see "go help build") that takes the lookup out.
package deadcode

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// ErrToolchain means that the overlay cannot be used with this copy of Go.
var ErrToolchain = errors.New("unused methods cannot be left out with this copy of Go")

// WriteOverlay writes the file for go build's -overlay flag into folder, and returns
// its path. The overlay also replaces the files in others. GoRoot and modCache are
// what "go env" says of GOROOT and GOMODCACHE.
func WriteOverlay(folder, goRoot, modCache string, others map[string]string) (string, error) {
	if strings.HasPrefix(goRoot, modCache+string(filepath.Separator)) {
		return "", fmt.Errorf("%w: it was downloaded into the module cache, where Go allows no overlay, so install it instead", ErrToolchain)
	}
	original := filepath.Join(goRoot, "src", "text", "template", "exec.go")
	source, err := os.ReadFile(original)
	if err != nil {
		return "", err
	}
	lookup := []byte("ptr.MethodByName(fieldName)")
	if !bytes.Contains(source, lookup) {
		return "", fmt.Errorf("%w: %s no longer has %q, so package deadcode needs an update", ErrToolchain, original, lookup)
	}
	changed, overlay := filepath.Join(folder, "exec.go"), filepath.Join(folder, "overlay.json")
	replace := map[string]string{original: changed}
	maps.Copy(replace, others)
	list, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	return overlay, errors.Join(err,
		os.WriteFile(changed, bytes.Replace(source, lookup, []byte("(reflect.Value{})"), 1), 0o600),
		os.WriteFile(overlay, list, 0o600))
}
