package project

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync/atomic"
)

// File is a file of a project, loose or in a pack.
type File struct {
	// Name is its path from the top of the project or the pack, in lower case and with slashes.
	Name string
	// Pack is the path of the pack that holds it, or "".
	Pack string
	// Foreign is set if that is not the map's own pack.
	Foreign bool

	entry *zip.File
	root  *os.Root
	// path is a loose file's, within root.
	path string
	used atomic.Bool
}

// Stem is the file's name without folder or extension.
func (f *File) Stem() string { return strings.TrimSuffix(path.Base(f.Name), path.Ext(f.Name)) }

// Use notes that the map needs the file. See [Project.Used].
func (f *File) Use() { f.used.Store(true) }

// Open opens the file for reading from its start.
func (f *File) Open() (io.ReadCloser, error) {
	if f.entry != nil {
		return f.entry.Open()
	}
	return openOrdinary(f.root.Stat, f.root.Open, f.path)
}

// Read returns the whole file, unless it is longer than limit.
func (f *File) Read(limit int) ([]byte, error) {
	tooLong := fmt.Errorf("the file is past the limit of %d MiB", limit>>20)
	if f.entry != nil && f.entry.UncompressedSize64 > uint64(limit) {
		return nil, tooLong
	}
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(data) > limit {
		return nil, tooLong
	}
	return data, err
}

// ReaderAt is for reading parts of a file.
type ReaderAt interface {
	io.ReaderAt
	io.Closer
}

type inMemory struct {
	io.ReaderAt
	io.Closer
}

// OpenAt opens a loose file of any size, or unpacks at most limit bytes of a packed one.
func (f *File) OpenAt(limit int) (ReaderAt, error) {
	if f.entry == nil {
		return openOrdinary(f.root.Stat, f.root.Open, f.path)
	}
	data, err := f.Read(limit)
	return inMemory{bytes.NewReader(data), io.NopCloser(nil)}, err
}

// openOrdinary opens an ordinary file. A pipe or a device could make a reader wait for ever.
func openOrdinary(stat func(string) (fs.FileInfo, error), open func(string) (*os.File, error), name string) (*os.File, error) {
	info, err := stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not an ordinary file")
	}
	return open(name)
}
