// Package notices gathers the licences of Lanfall and of all that is built into
// it, which must go along wherever the program is handed out.
package notices

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
)

// Prebuilt is the file of the module in which a release has its notices.
const Prebuilt = "game/internal/web/notices/release.notices"

// ListFormat makes `go list` print a module as Gather takes it.
const ListFormat = "{{.Path}}\t{{.Dir}}"

// noticeName also matches the terms of the Go fonts, which are in a README.
var noticeName = regexp.MustCompile(`(?i)(^|/)(licen[cs]e|copying|notice)[^/]*$|^font/gofont/ttfs/README$`)

// Gather returns the module's own LICENSE, Go's, and the notices of the modules in a list of ListFormat lines.
func Gather(module fs.FS, goRoot, list string) ([]byte, error) {
	own, err := fs.ReadFile(module, "LICENSE")
	if err != nil {
		return nil, err
	}
	gos, err := os.ReadFile(filepath.Join(goRoot, "LICENSE"))
	if err != nil {
		return nil, err
	}
	out := bytes.NewBuffer(own)
	fmt.Fprintf(out, "\nLanfall is built with the following, each under its own terms.\n\n======== Go: LICENSE ========\n\n%s", gos)
	lines := strings.FieldsFunc(list, func(r rune) bool { return r == '\n' })
	slices.Sort(lines)
	for _, line := range slices.Compact(lines) {
		name, dir, _ := strings.Cut(line, "\t")
		if err := addModule(out, name, os.DirFS(dir)); err != nil {
			return nil, fmt.Errorf("the licence of %s: %w", name, err)
		}
	}
	return out.Bytes(), nil
}

// addModule looks in every folder, because a module may hold code under other terms than its own.
func addModule(out *bytes.Buffer, name string, module fs.FS) error {
	before := out.Len()
	err := fs.WalkDir(module, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || entry.Name() == "examples"):
			return fs.SkipDir
		case entry.IsDir() || strings.HasSuffix(path, ".go") || !noticeName.MatchString(path):
			return nil
		}
		text, err := fs.ReadFile(module, path)
		fmt.Fprintf(out, "\n======== %s: %s ========\n\n%s", name, path, text)
		return err
	})
	if err == nil && out.Len() == before {
		return fs.ErrNotExist
	}
	return err
}

// OfThisExecutable takes the embedded module. A release has the notices in it.
// Any other executable was built here, and finds them in Go's module cache.
func OfThisExecutable(module fs.FS) ([]byte, error) {
	if text, err := fs.ReadFile(module, Prebuilt); err == nil {
		return text, nil
	}
	goRoot, err := goCommand("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	args := []string{"list", "-m", "-f", ListFormat}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, dependency := range build.Deps {
			args = append(args, dependency.Path+"@"+dependency.Version)
		}
	}
	list, err := goCommand(args...)
	if err != nil {
		return nil, err
	}
	return Gather(module, goRoot, list)
}

func goCommand(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir = os.TempDir()
	cmd.Env = append(os.Environ(), "GOPROXY=off", "GOWORK=off", "GOFLAGS=")
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}
