package bundle

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// mainPackage is the browser's, from the top of the module.
const mainPackage = "./game/internal/web/browser"

// extension ends the name of a file that holds a build.
const extension = ".web"

// roots are the parts of the module that package main embeds.
var roots = []string{"go.mod", "go.sum", "assets", "entities", "game/internal", "net"}

// A Source is the files that the game for browsers is compiled from.
type Source struct {
	// Hash differs between any two sources that could compile to different games.
	Hash  [sha256.Size]byte
	files fs.FS
	names []string
}

// ReadSource lists and hashes the source in a module, which is embedded or on disk.
func ReadSource(module fs.FS) (*Source, error) {
	s := &Source{files: module}
	sum := sha256.New()
	add := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && unused(entry.Name()):
			return fs.SkipDir
		case !entry.Type().IsRegular() || unused(entry.Name()):
			return nil
		}
		data, err := fs.ReadFile(module, name)
		fmt.Fprintf(sum, "%q %x\n", name, sha256.Sum256(data))
		s.names = append(s.names, name)
		return err
	}
	for _, root := range roots {
		if err := fs.WalkDir(module, root, add); err != nil {
			return nil, err
		}
	}
	s.Hash = [sha256.Size]byte(sum.Sum(nil))
	return s, nil
}

// unused reports whether a file or folder has no part in a build, by its name.
func unused(name string) bool {
	hidden := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
	return hidden || name == "testdata" || strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, extension) || strings.HasSuffix(name, ".notices")
}

// Prebuilt is the file of the module in which a release has the build of this
// source. The hash in its name keeps any other source from using it.
func (s *Source) Prebuilt() string {
	return fmt.Sprintf("game/internal/web/bundle/%x%s", s.Hash, extension)
}

// Compile builds the game for browsers at the lowest priority, so that a match
// beside it does not stutter. Env is added to the go command's environment.
func (s *Source) Compile(ctx context.Context, env ...string) (packed []byte, err error) {
	folder, err := os.MkdirTemp("", "lanfall-browser")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	module := filepath.Join(folder, "source")
	if err := s.writeTo(module); err != nil {
		return nil, err
	}
	env = append([]string{"GOOS=js", "GOARCH=wasm", "GOWASM=", "CGO_ENABLED=0", "GOWORK=off", "GOTMPDIR=" + folder}, env...)
	goRoot, err := goCommand(ctx, module, env, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	loader, err := os.ReadFile(filepath.Join(goRoot, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return nil, err
	}
	// With -trimpath, Go's build cache serves although the folder is a new one each time.
	path := filepath.Join(folder, "game.wasm")
	if _, err := goCommand(ctx, module, env, "build", "-trimpath", "-buildvcs=false", "-ldflags", "-s -w", "-o", path, mainPackage); err != nil {
		return nil, err
	}
	wasm, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return pack(loader, wasm), nil
}

func (s *Source) writeTo(folder string) error {
	for _, name := range s.names {
		path := filepath.Join(folder, name)
		data, err := fs.ReadFile(s.files, name)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
			return err
		}
	}
	return nil
}

func goCommand(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	var out, complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout, cmd.Stderr = &out, &complaints
	if err := runInBackground(cmd); err != nil {
		return "", fmt.Errorf("go %s: %w\n%.2000s", args[0], err, complaints.String())
	}
	return strings.TrimSpace(out.String()), nil
}
