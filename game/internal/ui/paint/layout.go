package paint

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/segmenter"
)

// A line is text laid out, in pixels.
type line struct {
	width  float64
	glyphs []glyph
	// clusters are in the order of the text, which may not be that on screen.
	clusters []cluster
}

// A cluster is one user-perceived character, such as a letter with its accents.
type cluster struct {
	// start and end are bytes of the text.
	start, end int
	x, width   float64
	level      bidi.Level
	face       typeface
}

func (c cluster) rightToLeft() bool { return c.level%2 == 1 }

// edges returns where a caret stands before and after the cluster.
func (c cluster) edges() (before, after float64) {
	if c.rightToLeft() {
		return c.x + c.width, c.x
	}
	return c.x, c.x + c.width
}

type lineKey struct {
	text string
	font Font
	size float64
}

func (f *Fonts) layOut(key lineKey) *line {
	l := f.lines[key]
	if l != nil {
		return l
	}
	if l = f.oldLines[key]; l == nil {
		l = f.shapeLine(key)
	}
	f.lines[key] = l
	f.cachedBytes += len(key.text) + 1
	return l
}

// shapeLine splits text into runs of one font and direction, and shapes each.
// Ebitengine's MultiFace would do the first, but it puts the words of a
// right-to-left sentence in the wrong order when the spaces come from another font.
func (f *Fonts) shapeLine(key lineKey) *line {
	s := printable(key.text)
	l := &line{clusters: f.splitClusters(key.font, s)}
	for _, run := range visualOrder(splitRuns(l.clusters)) {
		first, last := run[0], run[len(run)-1]
		width := 0.0
		for _, g := range first.face.shape(s[first.start:last.end], l.width, key.size, first.rightToLeft()) {
			i, _ := slices.BinarySearchFunc(run, first.start+g.offset+1, func(c cluster, end int) int { return c.end - end })
			run[i].width += g.advance
			width += g.advance
			if !g.bounds.Empty() {
				l.glyphs = append(l.glyphs, g)
			}
		}
		passed := 0.0
		for i := range run {
			run[i].x = l.width + passed
			passed += run[i].width
			if first.rightToLeft() {
				run[i].x = l.width + width - passed
			}
		}
		l.width += width
	}
	return l
}

// printable replaces line breaks, control characters and invalid bytes, and keeps all offsets.
func printable(s string) string {
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			out.WriteByte('?')
		case unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp):
			out.WriteString(strings.Repeat(" ", size))
		default:
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}

func (f *Fonts) splitClusters(family Font, s string) (clusters []cluster) {
	runes := []rune(s)
	if len(runes) == 0 {
		return nil
	}
	// The menus are in English, so only a line with no such letter may start from the right.
	direction := bidi.Neutral
	if strings.ContainsFunc(s, func(r rune) bool { return unicode.Is(unicode.Latin, r) }) {
		direction = bidi.LeftToRight
	}
	levels, run := new(bidi.Paragraph).Segment(runes, direction), 0
	var characters segmenter.Segmenter
	characters.Init(runes)
	for it, start := characters.GraphemeIterator(), 0; it.Next(); {
		character := it.Grapheme()
		for run+1 < levels.NumRuns() && levels.Run(run).End <= character.Offset {
			run++
		}
		end := start + len(string(character.Text))
		clusters = append(clusters, cluster{start: start, end: end, level: levels.Run(run).Level, face: f.typefaceFor(family, character.Text)})
		start = end
	}
	return clusters
}

// splitRuns cuts clusters wherever the font or the direction changes.
func splitRuns(clusters []cluster) (runs [][]cluster) {
	for start, i := 0, 1; i <= len(clusters); i++ {
		if i == len(clusters) || clusters[i].face != clusters[start].face || clusters[i].level != clusters[start].level {
			runs, start = append(runs, clusters[start:i]), i
		}
	}
	return runs
}

// visualOrder sorts runs from left to right, by rule L2 of Unicode's
// bidirectional algorithm: each stretch at a level or above is reversed.
func visualOrder(runs [][]cluster) [][]cluster {
	var highest bidi.Level
	for _, run := range runs {
		highest = max(highest, run[0].level)
	}
	for level := highest; level > 0; level-- {
		for start, i := 0, 0; i <= len(runs); i++ {
			if i == len(runs) || runs[i][0].level < level {
				slices.Reverse(runs[start:i])
				start = i + 1
			}
		}
	}
	return runs
}
