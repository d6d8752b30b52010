package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing/fstest"
	"time"
)

//go:embed files
var files embed.FS

// manual is what every archive takes from the module.
var manual = []string{"README.md", "LICENSE", "config.txt", "docs", "assets/trenchbroom"}

// stamp is every file's time, so that the same source gives the same archives.
var stamp = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// folderName is the one folder that a platform's archive unpacks to.
func (r *release) folderName(p platform) string {
	return "lanfall-" + r.version + "-" + strings.Replace(p.os, "darwin", "macos", 1) + "-" + p.arch
}

func (r *release) archiveName(p platform) string {
	if p.os == "linux" {
		return r.folderName(p) + ".tar.gz"
	}
	return r.folderName(p) + ".zip"
}

// A tree is an archive's content, all under one folder.
type tree struct {
	top   string
	files fstest.MapFS
}

func (t tree) add(name string, mode fs.FileMode, data []byte) {
	name = path.Join(t.top, name)
	t.files[name] = &fstest.MapFile{Data: data, Mode: mode, ModTime: stamp}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		t.files[dir] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: stamp}
	}
}

// copy adds a file, or a folder with all that it holds.
func (t tree) copy(from fs.FS, name string) error {
	return fs.WalkDir(from, name, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(from, name)
		t.add(strings.TrimPrefix(name, "files/"), 0o644, data)
		return err
	})
}

func (r *release) archive(p platform) ([]byte, error) {
	executable, licences, err := r.compile(p)
	if err != nil {
		return nil, err
	}
	t := tree{r.folderName(p), fstest.MapFS{}}
	t.add("LICENCES.txt", 0o644, licences)
	for _, name := range manual {
		if err := t.copy(os.DirFS(r.root), name); err != nil {
			return nil, err
		}
	}
	switch p.os {
	case "windows":
		t.add("lanfall.exe", 0o755, executable)
		return t.zip()
	case "darwin":
		bundle, err := newMacBundle(r.version)
		if err != nil {
			return nil, err
		}
		t.add("Lanfall.app/Contents/Info.plist", 0o644, bundle.info)
		t.add("Lanfall.app/Contents/_CodeSignature/CodeResources", 0o644, bundle.seal)
		t.add("Lanfall.app/Contents/MacOS/lanfall", 0o755, executable)
		t.add("Lanfall.app/Contents/Resources/lanfall.icns", 0o644, bundle.icon)
		return t.zip()
	}
	t.add("lanfall", 0o755, executable)
	t.add("lanfall.png", 0o644, iconPNG(256))
	if err := errors.Join(t.copy(files, "files/lanfall.desktop"), t.copy(files, "files/lanfall.service")); err != nil {
		return nil, err
	}
	return t.tarGz()
}

func (t tree) zip() ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	err := errors.Join(w.AddFS(t.files), w.Close())
	return out.Bytes(), err
}

func (t tree) tarGz() ([]byte, error) {
	var out bytes.Buffer
	packed := gzip.NewWriter(&out)
	w := tar.NewWriter(packed)
	err := errors.Join(w.AddFS(t.files), w.Close(), packed.Close())
	return out.Bytes(), err
}
