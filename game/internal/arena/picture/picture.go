// Package picture finds the map maker's own textures beside a map, shrinks them,
// and bundles them with the map's text so that the two travel as one.
package picture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/draw"
)

// The limits on pictures.
const (
	// MaxCount is how many an arena can have, and MaxBytes their size together once shrunk.
	MaxCount = 96
	MaxBytes = 6 << 20
	// MaxFileBytes and MaxFileSide bound an image file, and Side what it is shrunk to.
	MaxFileBytes = 32 << 20
	MaxFileSide  = 4096
	Side         = 256
)

// Picture is a texture as it travels.
type Picture struct {
	// Name is the texture's name in the map, in lower case and with its folder.
	Name string
	// Width and Height are those of the original, which the map's alignment counts in.
	Width, Height int
	// Data is a PNG or JPEG file of at most Side pixels a side.
	Data []byte
}

// Image decodes the picture.
func (p *Picture) Image() (image.Image, error) { return decode(p.Data, Side) }

// decode reads a PNG or JPEG file, if its header gives no side longer than limit.
func decode(data []byte, limit int) (image.Image, error) {
	readConfig, read := jpeg.DecodeConfig, jpeg.Decode
	if bytes.HasPrefix(data, []byte("\x89PNG")) {
		readConfig, read = png.DecodeConfig, png.Decode
	}
	config, err := readConfig(bytes.NewReader(data))
	if err == nil {
		err = checkSize(config.Width, config.Height, limit)
	}
	if err != nil {
		return nil, err
	}
	return read(bytes.NewReader(data))
}

func checkSize(width, height, limit int) error {
	if width < 1 || height < 1 || width > limit || height > limit {
		return fmt.Errorf("it is %d by %d pixels, and the limit is 1 to %d a side", width, height, limit)
	}
	return nil
}

// shrink makes a Picture of an image. It keeps transparency only for a cutout.
func shrink(want Wanted, img image.Image) Picture {
	size := img.Bounds().Size()
	if !want.Cutout {
		img = withoutAlpha(img)
	}
	if size.X > Side || size.Y > Side {
		small := image.NewRGBA(image.Rect(0, 0, min(size.X, Side), min(size.Y, Side)))
		draw.BiLinear.Scale(small, small.Rect, img, img.Bounds(), draw.Src, nil)
		img = small
	}
	// Writing a valid image to memory cannot fail. Small pictures stay exact.
	var file bytes.Buffer
	if _, paletted := img.(*image.Paletted); paletted || want.Cutout || size.X*size.Y <= Side*Side/4 {
		_ = png.Encode(&file, img)
	} else {
		_ = jpeg.Encode(&file, img, &jpeg.Options{Quality: 92})
	}
	return Picture{want.Name, size.X, size.Y, file.Bytes()}
}

// withoutAlpha makes an image opaque, in place. Quake 3's textures often keep a
// mask for their shader in the alpha channel.
func withoutAlpha(img image.Image) image.Image {
	if opaque, ok := img.(interface{ Opaque() bool }); ok && opaque.Opaque() {
		return img
	}
	flat, ok := img.(*image.NRGBA)
	if !ok {
		flat = image.NewNRGBA(img.Bounds())
		draw.Draw(flat, flat.Rect, img, flat.Rect.Min, draw.Src)
	}
	for i := 3; i < len(flat.Pix); i += 4 {
		flat.Pix[i] = 255
	}
	return flat
}

// A bundle is magic, a count of pictures, each picture as a header, a name and
// its data, and then the map's text. Numbers are little-endian.
const magic = "LANFALL ARENA 1\x00"

type header struct {
	Width, Height, NameBytes uint16
	DataBytes                uint32
}

const maxNameBytes = 255

// Bundle joins a map and its pictures. With no pictures the result is the map itself.
func Bundle(text []byte, pictures []Picture) []byte {
	if len(pictures) == 0 {
		return text
	}
	out := append([]byte(magic), uint8(len(pictures)))
	for _, p := range pictures {
		out, _ = binary.Append(out, binary.LittleEndian, header{uint16(p.Width), uint16(p.Height), uint16(len(p.Name)), uint32(len(p.Data))}) // the size is fixed
		out = append(append(out, p.Name...), p.Data...)
	}
	return append(out, text...)
}

// Split is the inverse of Bundle. It does not look into the pictures' data.
func Split(bundle []byte) (text []byte, pictures []Picture, err error) {
	rest, bundled := bytes.CutPrefix(bundle, []byte(magic))
	if !bundled {
		return bundle, nil, nil
	}
	if len(rest) == 0 || rest[0] > MaxCount {
		return nil, nil, fmt.Errorf("it has more than the limit of %d textures", MaxCount)
	}
	count, rest, total := rest[0], rest[1:], 0
	for range count {
		var h header
		n, err := binary.Decode(rest, binary.LittleEndian, &h)
		if err != nil || int64(h.NameBytes)+int64(h.DataBytes) > int64(len(rest)-n) {
			return nil, nil, io.ErrUnexpectedEOF
		}
		name, data := rest[n:][:h.NameBytes], rest[n+int(h.NameBytes):][:h.DataBytes]
		if total += len(data); total > MaxBytes || len(name) > maxNameBytes {
			return nil, nil, errors.New("its textures are past the limit of 6 MiB")
		}
		if err := checkSize(int(h.Width), int(h.Height), MaxFileSide); err != nil {
			return nil, nil, err
		}
		pictures, rest = append(pictures, Picture{string(name), int(h.Width), int(h.Height), data}), rest[n+len(name)+len(data):]
	}
	return rest, pictures, nil
}
