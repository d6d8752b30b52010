// Package render draws matches in 3D on Ebitengine, which has no depth buffer.
// It is only the shaders and the calls that feed them; its sub-packages do the
// work, and need no display:
//
//	material  textures, made by code
//	level     the visible faces of an arena, in a tree that orders them
//	light     the baked lightmap
//	model     the shapes of players, weapons and items
//	frame     culling, ordering and projection
//	compose   animation and particles
//	raster    drawing a frame without a graphics card
package render

import (
	"context"
	"image"
	"runtime"
	"sync"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/compose"
	"github.com/lanfall-game/lanfall/game/internal/render/frame"
	"github.com/lanfall-game/lanfall/game/internal/render/level"
	"github.com/lanfall-game/lanfall/game/internal/render/light"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
	"github.com/lanfall-game/lanfall/game/internal/render/raster"
)

// World is an arena made ready to draw. It is safe for concurrent use.
type World struct {
	arena *arena.Arena
	faces *frame.World
	atlas *material.Atlas
	light *light.Map
	// finishLight replaces a sketch with the finished light, once, and waits
	// for that. It also fills the cache.
	finishLight func()
}

// Build prepares an arena, on any goroutine, and reports progress from 0 to 1
// if asked. Unless cacheDir has the arena's light, the world starts with a
// sketch of it. Once that is on screen, the finished light follows in the
// background and is cached, unless ctx ends first. An empty cacheDir caches nothing.
func Build(ctx context.Context, a *arena.Arena, cacheDir string, progress func(float64)) (*World, error) {
	if progress == nil {
		progress = func(float64) {}
	}
	atlas := make(chan *material.Atlas, 1)
	var saveAtlas func()
	go func() {
		painted, save := material.CachedAtlas(cacheDir, material.Used(a), a.Pictures...)
		saveAtlas = save
		atlas <- painted
	}()
	l, err := level.Compile(ctx, a)
	if err != nil {
		return nil, err
	}
	progress(0.35)
	w := &World{arena: a, light: light.New(a, l), atlas: <-atlas}
	w.faces = frame.NewWorld(l, w.atlas, w.light)
	progress(0.6)
	if w.light.Load(cacheDir) {
		w.finishLight = sync.OnceFunc(saveAtlas)
		progress(1)
		return w, nil
	}
	cores := runtime.GOMAXPROCS(0)
	if err := w.light.Sketch(ctx, cores, func(done float64) { progress(0.6 + 0.4*done) }); err != nil {
		return nil, err
	}
	progress(1)
	w.finishLight = sync.OnceFunc(func() {
		saveAtlas()
		// The match has begun, and needs the other cores.
		if w.light.Finish(ctx, max(1, cores/2)) == nil && cacheDir != "" {
			_ = w.light.Save(cacheDir) // without the cache the next start bakes again
		}
	})
	return w, nil
}

// Preview pictures an arena from where [Tour] begins. It needs no display.
func Preview(ctx context.Context, a *arena.Arena, width, height int) (image.Image, error) {
	w, err := Build(ctx, a, "", nil)
	if err != nil {
		return nil, err
	}
	if w.finishLight(); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	s, sc := compose.New(a, w.faces, w.light), Tour(a, 0)
	s.Compose(&sc, 100, 2*width, 2*height)
	return raster.Halve(raster.Paint(s.Frame, w.atlas, w.light.Image(), &a.Sky)), nil
}
