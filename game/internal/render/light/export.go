package light

import (
	"bytes"
	"encoding/binary"
	"image"

	"github.com/lanfall-game/lanfall/game/internal/arena/timeslice"
)

// Exported light is laid out as
//
//	key:32  finished:1  red, green and blue planes
//
// where each value is a difference, since those compress best: green's from the
// luxel before, and red's and blue's also from green's difference.

// Export returns the present light, for another program's Import.
func (m *Map) Export(finished bool) []byte {
	key, pix := m.key(), m.Image().Pix
	out := append(key[:], 0)
	if finished {
		out[len(key)] = 1
	}
	n := len(pix) / 4
	planes := make([]byte, 3*n)
	var r, g, b byte
	for i := range n {
		p := pix[4*i:][:3]
		green := p[1] - g
		planes[i], planes[n+i], planes[2*n+i] = p[0]-r-green, green, p[2]-b-green
		r, g, b = p[0], p[1], p[2]
	}
	return append(out, planes...)
}

// Import takes what Export made. It fails if that was for another level or layout.
func (m *Map) Import(data []byte) (finished, ok bool) {
	key, n := m.key(), m.size.Dx()*m.size.Dy()
	if len(data) != len(key)+1+3*n || !bytes.HasPrefix(data, key[:]) {
		return false, false
	}
	img, planes := image.NewRGBA(m.size), data[len(key)+1:]
	width := m.size.Dx()
	var last [3]byte
	for i := 0; i < n; i += width {
		last = addUp(img.Pix[4*i:], planes[i:][:width], planes[n+i:], planes[2*n+i:], last)
		timeslice.Yield()
	}
	m.image.Store(img)
	return data[len(key)] == 1, true
}

// addUp turns one row of differences into pixels, going on from the colour before it, and returns its last colour.
func addUp(pix, reds, greens, blues []byte, before [3]byte) [3]byte {
	r, g, b := before[0], before[1], before[2]
	for i, red := range reds {
		green := greens[i]
		r, g, b = r+red+green, g+green, b+blues[i]+green
		binary.LittleEndian.PutUint32(pix[4*i:], uint32(r)|uint32(g)<<8|uint32(b)<<16|255<<24)
	}
	return [3]byte{r, g, b}
}
