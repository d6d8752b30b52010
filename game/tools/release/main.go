// Command release builds Lanfall's archives for every platform, with their
// checksums. Run it through .ci/release, from the top of the module.
package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/lanfall-game/lanfall/game/internal/web/bundle"
	"github.com/lanfall-game/lanfall/game/internal/web/notices"
)

const versionSymbol = "github.com/lanfall-game/lanfall/game/cli.release"

type platform struct{ os, arch string }

var platforms = []platform{
	{"linux", "amd64"}, {"linux", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"},
}

// A release is all that the archives are made from.
type release struct {
	version string
	// root is the top of the module, and out the folder for the archives.
	root, out string
	// compile returns a platform's executable, and the licences of what is in it.
	compile func(platform) (executable, licences []byte, err error)
}

func main() {
	log.SetFlags(0)
	r := release{root: "."}
	r.compile = r.goBuild
	flag.StringVar(&r.version, "version", "", "the release's `name`, such as v1.2.0")
	flag.StringVar(&r.out, "out", "dist", "the `folder` for the archives")
	flag.Parse()
	if err := r.run(); err != nil {
		log.Fatal("release: ", err)
	}
}

// run writes the archives while the build for browsers lies in the source, where each executable embeds it.
func (r *release) run() error {
	source, err := bundle.ReadSource(os.DirFS(r.root))
	if err != nil {
		return err
	}
	game, err := source.Compile(context.Background())
	if err != nil {
		return fmt.Errorf("the build for browsers: %w", err)
	}
	log.Printf("browsers: %.2f MB", float64(len(game))/1e6)
	path := filepath.Join(r.root, source.Prebuilt())
	defer os.Remove(path)
	if err := os.WriteFile(path, game, 0o644); err != nil {
		return err
	}
	return r.write()
}

var versionPattern = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z.+_-]*$`)

func (r *release) write() error {
	if !versionPattern.MatchString(r.version) {
		return fmt.Errorf("version %q cannot be part of a file's name: use letters, digits and . + _ -", r.version)
	}
	if err := os.MkdirAll(r.out, 0o755); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, p := range platforms {
		archive, err := r.archive(p)
		if err != nil {
			return fmt.Errorf("%s/%s: %w", p.os, p.arch, err)
		}
		if err := os.WriteFile(filepath.Join(r.out, r.archiveName(p)), archive, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), r.archiveName(p))
	}
	return os.WriteFile(filepath.Join(r.out, "SHA256SUMS"), sums.Bytes(), 0o644)
}

func (r *release) goBuild(p platform) (executable, licences []byte, err error) {
	folder, err := os.MkdirTemp("", "lanfall-release")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(folder)
	if licences, err = r.licences(p); err != nil {
		return nil, nil, err
	}
	// The executable embeds them, for its page.
	embedded := filepath.Join(r.root, notices.Prebuilt)
	defer os.Remove(embedded)
	if err := os.WriteFile(embedded, licences, 0o644); err != nil {
		return nil, nil, err
	}
	if p.os == "windows" {
		// The linker takes resources only from the main package's own folder.
		object := filepath.Join(r.root, "resources_windows_"+p.arch+".syso")
		defer os.Remove(object)
		if err := writeWindowsResources(object, p.arch, r.version); err != nil {
			return nil, nil, err
		}
	}
	// There is no -H=windowsgui: the same executable is the dedicated server, and
	// Ebitengine hides the console after a double-click.
	linkFlags := "-s -w -X " + versionSymbol + "=" + r.version
	if _, err := r.goTool(p, "build", "-trimpath", "-ldflags", linkFlags, "-o", filepath.Join(folder, "lanfall"), "."); err != nil {
		return nil, nil, err
	}
	if executable, err = os.ReadFile(filepath.Join(folder, "lanfall")); err != nil {
		return nil, nil, err
	}
	if p.os == "darwin" {
		app, err := newMacBundle(r.version)
		if err != nil {
			return nil, nil, err
		}
		if executable, err = app.sign(executable); err != nil {
			return nil, nil, fmt.Errorf("signing: %w", err)
		}
	}
	log.Printf("%s/%s: %.1f MB", p.os, p.arch, float64(len(executable))/1e6)
	return executable, licences, nil
}

func (r *release) goTool(p platform, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = r.root, os.Stderr
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.os, "GOARCH="+p.arch)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return string(bytes.TrimSpace(out)), nil
}
