// Package light bakes an arena's sun, sky and lamps into a lightmap: first a
// sketch that is ready in a moment, then the finished light.
package light

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"io"
	"sync"
	"sync/atomic"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/arena/store"
	"github.com/lanfall-game/lanfall/game/internal/arena/timeslice"
	"github.com/lanfall-game/lanfall/game/internal/render/level"
)

const (
	// unit is the lightmap's value for light that leaves a texture as it is.
	unit = 128
	// Unlit is both coordinates of a luxel that has that value.
	Unlit = 1
	// bakeVersion changes whenever baking would give another result, to retire cached light.
	bakeVersion = 3
	cacheBytes  = 64 << 20
)

// Map is a level's light. It is safe for concurrent use.
type Map struct {
	*sources
	charts, chartOf []*chart
	step            float64
	size            image.Rectangle
	image           atomic.Pointer[image.RGBA]
}

// New lays out a level's lightmap. It has no image until it is baked or loaded.
func New(a *arena.Arena, l *level.Level) *Map {
	m := &Map{sources: newSources(a, l.Surfaces[:l.StaticSurfaces])}
	m.charts, m.chartOf = gather(l.Surfaces)
	m.step = spacing(m.charts)
	m.size = image.Rect(0, 0, atlasWidth, pack(m.charts))
	return m
}

// Image is the best lightmap so far. A better one replaces it and never changes it.
func (m *Map) Image() *image.RGBA { return m.image.Load() }

// Place is where in the lightmap a point of a surface is. Whole numbers fall on luxels.
func (m *Map) Place(surface int32, p geom.Vec) (x, y float64) {
	c := m.chartOf[surface]
	if c == nil {
		return Unlit, Unlit
	}
	flat, corner := c.flatten(p).Scale(1/m.step), c.at.Sub(c.luxels.Min)
	return flat.X - 0.5 + float64(corner.X), flat.Y - 0.5 + float64(corner.Y)
}

// Sketch makes rough light quickly. It reports its progress from 0 to 1.
func (m *Map) Sketch(ctx context.Context, workers int, progress func(float64)) error {
	return m.bake(ctx, workers, progress, (*baker).sketch)
}

// Finish makes the full light.
func (m *Map) Finish(ctx context.Context, workers int) error {
	return m.bake(ctx, workers, func(float64) {}, (*baker).finish)
}

func (m *Map) bake(ctx context.Context, workers int, progress func(float64), light func(*baker, *chart)) error {
	target := image.NewRGBA(m.size)
	draw.Draw(target, image.Rect(0, 0, unlitSide, unlitSide), image.NewUniform(color.Gray{unit}), image.Point{}, draw.Src)
	var next atomic.Int64
	work := func(progress func(float64)) {
		b := baker{Map: m, target: target}
		for i := int(next.Add(1)) - 1; i < len(m.charts) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			light(&b, m.charts[i])
			timeslice.Yield()
			progress(float64(m.charts[i].at.Y) / float64(m.size.Dy()))
		}
	}
	var others sync.WaitGroup
	for range workers - 1 {
		others.Go(func() { work(func(float64) {}) })
	}
	work(progress)
	others.Wait()
	if err := ctx.Err(); err != nil {
		return err
	}
	m.image.Store(target)
	return nil
}

func cache(dir string) store.Store { return store.Store{Dir: dir, Ext: ".light", Limit: cacheBytes} }

// key covers the layout and the weather too, in case a new release changes them.
func (m *Map) key() (key [32]byte) {
	h := sha256.New()
	fmt.Fprint(h, bakeVersion, m.arena.Hash, m.arena.Sky, m.step, len(m.lamps))
	for _, c := range m.charts {
		fmt.Fprint(h, c.luxels.Min.X, c.luxels.Min.Y, c.at.X)
	}
	return [32]byte(h.Sum(key[:0]))
}

// Load takes the finished light from a cache folder, and reports whether it was there and whole.
func (m *Map) Load(dir string) bool {
	packed, ok := cache(dir).Get(m.key())
	if !ok {
		return false
	}
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return false
	}
	img := image.NewRGBA(m.size)
	if _, err := io.ReadFull(r, img.Pix); err != nil {
		return false
	}
	// The checksum is tested on reaching the end.
	if n, err := r.Read(make([]byte, 1)); n > 0 || !errors.Is(err, io.EOF) {
		return false
	}
	m.image.Store(img)
	return true
}

// Save puts the light into a cache folder.
func (m *Map) Save(dir string) error {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid, and memory takes every write
	_, _ = w.Write(m.Image().Pix)
	_ = w.Close()
	return cache(dir).Put(m.key(), packed.Bytes())
}
