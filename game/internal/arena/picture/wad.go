package picture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"math"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/arena/project"
)

// maxLumps bounds the entries of a WAD.
const maxLumps = 65536

// wad is a texture archive of Quake (WAD2) or Half-Life (WAD3). Only the
// textures that are asked for are read, so its size does not matter.
type wad struct {
	source *project.File
	file   io.ReaderAt
	// In a WAD3 each texture has its own palette.
	ownPalettes bool
	// textures holds where each begins, by its name in lower case.
	textures map[string]int64
}

type wadLump struct {
	At, DiskBytes, Bytes uint32
	Type, Compression    uint8
	_                    uint16
	Name                 [16]byte
}

func readAt[T any](file io.ReaderAt, at int64, into T) error {
	err := binary.Read(io.NewSectionReader(file, at, math.MaxInt32), binary.LittleEndian, into)
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

func openWAD(file io.ReaderAt) (*wad, error) {
	var h struct {
		Magic        [4]byte
		Lumps, Index uint32
	}
	if err := readAt(file, 0, &h); err != nil {
		return nil, err
	}
	w := &wad{file: file, ownPalettes: string(h.Magic[:]) == "WAD3", textures: map[string]int64{}}
	if !w.ownPalettes && string(h.Magic[:]) != "WAD2" {
		return nil, errors.New("it is no WAD of Quake or Half-Life")
	}
	if h.Lumps > maxLumps {
		return nil, fmt.Errorf("it has more than the limit of %d entries", maxLumps)
	}
	lumps := make([]wadLump, h.Lumps)
	if err := readAt(file, int64(h.Index), lumps); err != nil {
		return nil, err
	}
	const quakeTexture, halfLifeTexture = 0x44, 0x43
	for _, lump := range lumps {
		if (lump.Type == quakeTexture || lump.Type == halfLifeTexture) && lump.Compression == 0 {
			name, _, _ := bytes.Cut(lump.Name[:], []byte{0})
			w.textures[strings.ToLower(string(name))] = int64(lump.At)
		}
	}
	return w, nil
}

// image reads the largest copy of a texture that the WAD has.
func (w *wad) image(name string) (image.Image, error) {
	var h struct {
		_             [16]byte
		Width, Height uint32
		Copies        [4]uint32
	}
	at := w.textures[name]
	if err := readAt(w.file, at, &h); err != nil {
		return nil, err
	}
	if err := checkSize(int(h.Width), int(h.Height), MaxFileSide); err != nil {
		return nil, err
	}
	palette := quakePalette()
	if w.ownPalettes {
		// The palette follows the smallest copy and a count of its colours.
		var colours [256][3]uint8
		if err := readAt(w.file, at+int64(h.Copies[3])+int64(h.Width/8*(h.Height/8))+2, &colours); err != nil {
			return nil, err
		}
		for i, c := range colours {
			palette[i] = color.NRGBA{c[0], c[1], c[2], 255}
		}
	}
	if strings.HasPrefix(name, "{") {
		palette[255] = color.NRGBA{}
	}
	img := image.NewPaletted(image.Rect(0, 0, int(h.Width), int(h.Height)), palette)
	if _, err := io.ReadFull(io.NewSectionReader(w.file, at+int64(h.Copies[0]), math.MaxInt32), img.Pix); err != nil {
		return nil, io.ErrUnexpectedEOF
	}
	return img, nil
}
