package material

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"

	"github.com/lanfall-game/lanfall/game/internal/arena/picture"
	"github.com/lanfall-game/lanfall/game/internal/arena/store"
)

// Painting an atlas is a quarter of the work of starting the game, so it is
// cached. The file is the bare pixels and their checksum: unpacking it would
// take nearly as long as painting.
const (
	cacheBytes = 128 << 20
	// layoutVersion changes with the way that texels are stored, to retire cached atlases.
	layoutVersion = 4
)

func cache(dir string) store.Store { return store.Store{Dir: dir, Ext: ".atlas", Limit: cacheBytes} }

// key samples each material, so that a release that changes one paints it anew.
func (a *Atlas) key() (key [32]byte) {
	const samples = 64
	h := sha256.New()
	fmt.Fprintf(h, "%d %d", layoutVersion, a.cells)
	for _, id := range a.cells {
		for i := range samples {
			fmt.Fprint(h, Get(id).paint(hash2(i, 0), hash2(i, 1)))
		}
	}
	h.Write(picture.Bundle(nil, a.pictures))
	return [32]byte(h.Sum(key[:0]))
}

// CachedAtlas is [NewAtlas] from a cache folder, if that has it undamaged.
// Otherwise it paints the atlas, and save puts it there.
func CachedAtlas(dir string, surfaces []ID, pictures ...picture.Picture) (a *Atlas, save func()) {
	a = layOut(surfaces, pictures)
	key, size := a.key(), 4*a.bounds().Dx()*a.bounds().Dy()
	data, _ := cache(dir).Get(key)
	if len(data) == size+crc32.Size && crc32.ChecksumIEEE(data[:size]) == binary.BigEndian.Uint32(data[size:]) {
		a.Image = &image.RGBA{Pix: data[:size], Stride: 4 * a.bounds().Dx(), Rect: a.bounds()}
		return a, func() {}
	}
	a.paint()
	return a, func() {
		if dir != "" {
			// Without the cache, the next start paints again.
			_ = cache(dir).Put(key, binary.BigEndian.AppendUint32(a.Image.Pix, crc32.ChecksumIEEE(a.Image.Pix)))
		}
	}
}
