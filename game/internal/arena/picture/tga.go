package picture

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
)

// tgaHeader begins a TGA file.
type tgaHeader struct {
	IDBytes, HasPalette, Type uint8
	PaletteFirst, PaletteSize uint16
	PaletteBits               uint8
	X, Y, Width, Height       uint16
	PixelBits, Flags          uint8
}

const (
	tgaPaletted, tgaColour, tgaGrey = 1, 2, 3
	// tgaRunLength is added to a type.
	tgaRunLength = 8
	// These are flags.
	tgaRightToLeft, tgaTopDown = 1 << 4, 1 << 5
)

// decodeTGA reads a paletted, true-colour or grey TGA file, run-length encoded or not.
func decodeTGA(data []byte) (image.Image, error) {
	var h tgaHeader
	n, err := binary.Decode(data, binary.LittleEndian, &h)
	if err != nil {
		return nil, io.ErrUnexpectedEOF
	}
	kind := h.Type &^ tgaRunLength
	size := (int(h.PixelBits) + 7) / 8
	entrySize := (int(h.PaletteBits) + 7) / 8
	switch {
	case kind == tgaColour && size >= 2 && size <= 4, kind == tgaGrey && (size == 1 || size == 2):
	case kind == tgaPaletted && size == 1 && h.HasPalette == 1 && entrySize >= 2 && entrySize <= 4:
	default:
		return nil, fmt.Errorf("it is no TGA file of a known kind (type %d, %d bits a pixel)", h.Type, h.PixelBits)
	}
	width, height := int(h.Width), int(h.Height)
	if err := checkSize(width, height, MaxFileSide); err != nil {
		return nil, err
	}
	paletteAt := n + int(h.IDBytes)
	pixelsAt := paletteAt + int(h.HasPalette&1)*int(h.PaletteSize)*entrySize
	// One packet holds at most 128 pixels, so a short file cannot claim much memory.
	if len(data)-pixelsAt < width*height/128 || len(data) < pixelsAt {
		return nil, io.ErrUnexpectedEOF
	}
	palette, pixels := data[paletteAt:pixelsAt], tgaPixels{rest: data[pixelsAt:], size: size, packets: h.Type&tgaRunLength != 0}
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		pixel := pixels.next()
		if pixel == nil {
			return nil, io.ErrUnexpectedEOF
		}
		x, y := i%width, height-1-i/width
		if h.Flags&tgaRightToLeft != 0 {
			x = width - 1 - x
		}
		if h.Flags&tgaTopDown != 0 {
			y = i / width
		}
		switch at := (int(pixel[0]) - int(h.PaletteFirst)) * entrySize; {
		case kind == tgaGrey:
			pixel = pixel[:1]
		case kind == tgaPaletted && (at < 0 || at >= len(palette)):
			return nil, errors.New("a pixel is not in its palette")
		case kind == tgaPaletted:
			pixel = palette[at:][:entrySize]
		}
		img.SetNRGBA(x, y, tgaColourOf(pixel))
	}
	return img, nil
}

func tgaColourOf(pixel []byte) color.NRGBA {
	switch len(pixel) {
	case 1:
		return color.NRGBA{pixel[0], pixel[0], pixel[0], 255}
	case 2:
		level := func(shift int) uint8 { return uint8(binary.LittleEndian.Uint16(pixel) >> shift & 31 * 255 / 31) }
		return color.NRGBA{level(10), level(5), level(0), 255}
	case 3:
		return color.NRGBA{pixel[2], pixel[1], pixel[0], 255}
	}
	return color.NRGBA{pixel[2], pixel[1], pixel[0], pixel[3]}
}

// tgaPixels reads pixels of some size in bytes, which may come in packets.
type tgaPixels struct {
	rest    []byte
	size    int
	packets bool
	// left counts the pixels that remain of the packet, which are all alike if repeats is set.
	left    int
	repeats bool
}

// next is the next pixel, or nil at the end of the file.
func (p *tgaPixels) next() []byte {
	if p.packets && p.left == 0 && len(p.rest) > 0 {
		p.left = int(p.rest[0]&127) + 1
		p.repeats = p.rest[0] > 127
		p.rest = p.rest[1:]
	}
	if len(p.rest) < p.size {
		return nil
	}
	pixel := p.rest[:p.size]
	if p.left--; !p.repeats || p.left == 0 {
		p.rest = p.rest[p.size:]
	}
	return pixel
}
