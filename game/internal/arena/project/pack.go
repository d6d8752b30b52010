package project

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// maxDirectoryBytes bounds a pack's list of files, which is read into memory.
// It is enough for about 100,000.
const maxDirectoryBytes = 8 << 20

var errLongDirectory = fmt.Errorf("its list of files is past the limit of %d MiB", maxDirectoryBytes>>20)

// IsPack reports whether a file's name is that of a pack.
func IsPack(name string) bool {
	return slices.Contains([]string{".pk3", ".zip"}, strings.ToLower(filepath.Ext(name)))
}

// Pack is an open .pk3, which is a zip archive. It is read in place.
type Pack struct {
	file  *os.File
	files []*File
}

// OpenPack opens the pack at a path.
func OpenPack(path string) (*Pack, error) {
	file, err := openOrdinary(os.Stat, os.Open, path)
	if err != nil {
		return nil, err
	}
	p := &Pack{file: file}
	if err := p.list(path); err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

// Close ends the reading of the pack's files.
func (p *Pack) Close() error { return p.file.Close() }

func (p *Pack) list(packPath string) error {
	info, err := p.file.Stat()
	if err != nil {
		return err
	}
	reader := &budgetReader{ReaderAt: p.file, left: maxDirectoryBytes, limited: true}
	archive, err := zip.NewReader(reader, info.Size())
	switch {
	case errors.Is(err, errLongDirectory):
		return err
	case err != nil && !errors.Is(err, zip.ErrInsecurePath): // no path is ever written
		return errors.New("this is no zip archive, or it was cut short: download it again")
	}
	reader.limited = false
	for _, entry := range archive.File {
		name := strings.ToLower(strings.ReplaceAll(entry.Name, `\`, "/"))
		// macOS adds a hidden twin for each file.
		if !strings.HasSuffix(name, "/") && !strings.HasPrefix(path.Base(name), ".") {
			p.files = append(p.files, &File{Name: withoutWrapper(name), Pack: packPath, entry: entry})
		}
	}
	return nil
}

// withoutWrapper takes off the folder that is left by zipping a project instead of its contents.
func withoutWrapper(name string) string {
	top, rest, _ := strings.Cut(name, "/")
	below, _, nested := strings.Cut(rest, "/")
	if nested && !slices.Contains(folders, top) && top != "maps" && (slices.Contains(folders, below) || below == "maps") {
		return rest
	}
	return name
}

// Maps lists the pack's maps by name. Where one is there compiled, its source is left out.
func (p *Pack) Maps() (found []*File) {
	for _, f := range p.files {
		if ext := path.Ext(f.Name); ext == ".bsp" || ext == ".map" {
			found = append(found, f)
		}
	}
	slices.SortStableFunc(found, func(a, b *File) int {
		return strings.Compare(a.Stem()+" "+path.Ext(a.Name), b.Stem()+" "+path.Ext(b.Name))
	})
	return slices.CompactFunc(found, func(a, b *File) bool { return a.Stem() == b.Stem() })
}

// Inner is the name of a pack inside this one, or "".
func (p *Pack) Inner() string {
	for _, f := range p.files {
		if IsPack(f.Name) {
			return path.Base(f.Name)
		}
	}
	return ""
}

// budgetReader fails once it has read some bytes, while it is limited.
type budgetReader struct {
	io.ReaderAt
	left    int
	limited bool
}

func (r *budgetReader) ReadAt(into []byte, at int64) (int, error) {
	if r.limited {
		if r.left -= len(into); r.left < 0 {
			return 0, errLongDirectory
		}
	}
	return r.ReaderAt.ReadAt(into, at)
}
