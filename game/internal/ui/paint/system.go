//go:build !js

package paint

import (
	"bytes"
	"encoding/binary"
	"io"
	"log"
	"os"

	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
)

const (
	// maxSystemFonts bounds the memory that other players' text can make us use.
	maxSystemFonts = 32
	// maxSearches bounds the time. Past either limit, new characters are boxes.
	maxSearches = 4096
)

// systemFonts finds installed fonts for the characters that the embedded ones
// lack. One search runs at a time, in the background, so no frame waits for the disk.
type systemFonts struct {
	loaded   []openTypeFont
	searched map[rune]bool
	// result is not nil while a search runs, which then owns finder.
	result chan *text.GoTextFaceSource
	finder fontFinder
}

func newSystemFonts(cacheDir string) *systemFonts {
	return &systemFonts{searched: map[rune]bool{}, finder: fontFinder{cacheDir: cacheDir, seen: map[fontscan.Location]bool{}}}
}

// find returns a font for a character, or nil. If it may yet find one, it starts a search.
func (s *systemFonts) find(character []rune) typeface {
	for _, f := range s.loaded {
		if f.covers(character) {
			return f
		}
	}
	for _, r := range character {
		if s.result == nil && !s.searched[r] && len(s.searched) < maxSearches && len(s.loaded) < maxSystemFonts {
			s.searched[r], s.result = true, make(chan *text.GoTextFaceSource, 1)
			go func(result chan<- *text.GoTextFaceSource) { result <- s.finder.load(r) }(s.result)
		}
	}
	for _, f := range s.loaded {
		if f.covers(character[:1]) {
			return f
		}
	}
	return nil
}

// poll reports whether a search has ended, after which text must be laid out again.
func (s *systemFonts) poll() bool {
	select {
	case source := <-s.result:
		s.result = nil
		if source != nil {
			s.loaded = append(s.loaded, openTypeFont{source})
		}
		return true
	default:
		return false
	}
}

type fontFinder struct {
	cacheDir string
	fonts    *fontscan.FontMap
	seen     map[fontscan.Location]bool
}

// load reads the system's preferred font for r. It returns nil if there is
// none, if it cannot be read, or if it has been returned before.
func (f *fontFinder) load(r rune) *text.GoTextFaceSource {
	if f.fonts == nil {
		f.fonts = fontscan.NewFontMap(log.New(io.Discard, "", 0))
		_ = f.fonts.UseSystemFonts(f.cacheDir) // with none, missing characters stay boxes
		f.fonts.SetQuery(fontscan.Query{Families: []string{fontscan.SansSerif}})
	}
	f.fonts.SetScript(language.LookupScript(r))
	face := f.fonts.ResolveFace(r)
	if face == nil {
		return nil
	}
	location := f.fonts.FontLocation(face.Font)
	// macOS's LastResort has a placeholder for every character, and would hide all later fonts.
	family, _ := f.fonts.FontMetadata(face.Font)
	if _, ok := face.NominalGlyph(r); !ok || f.seen[location] || family == "lastresort" || family == ".lastresort" {
		return nil
	}
	f.seen[location] = true
	file, err := os.ReadFile(location.File)
	if err != nil {
		return nil
	}
	sources, err := text.NewGoTextFaceSourcesFromCollection(bytes.NewReader(onlyFont(file, int(location.Index))))
	if err != nil || len(sources) == 0 {
		return nil
	}
	return sources[0]
}

// onlyFont edits a font collection's header to list one of its fonts. Ebitengine
// parses all that are listed, and Noto CJK has ten of 16 MB each.
func onlyFont(file []byte, index int) []byte {
	// The header is a tag, a version, a count and the fonts' offsets, in 32 bits each.
	if offset := 12 + 4*index; bytes.HasPrefix(file, []byte("ttcf")) && len(file) >= offset+4 {
		binary.BigEndian.PutUint32(file[8:], 1)
		copy(file[12:16], file[offset:])
	}
	return file
}
