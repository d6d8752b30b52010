package render

import (
	"context"
	"sync"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/baked"
	"github.com/lanfall-game/lanfall/game/internal/render/frame"
	"github.com/lanfall-game/lanfall/game/internal/render/level"
	"github.com/lanfall-game/lanfall/game/internal/render/light"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
)

// A Host fetches one of baked.Parts for an arena, unpacked, or returns nil. An image comes as its RGBA pixels.
type Host func(arena [32]byte, part string) []byte

// BuildFrom is Build for a browser, which gets the level, the textures and the light from
// its host. Without them it makes the first two itself, and makes do with a sketch of the light.
func BuildFrom(ctx context.Context, a *arena.Arena, host Host, progress func(float64)) (*World, error) {
	fetch := func(part string) <-chan []byte {
		done := make(chan []byte, 1)
		go func() { done <- host(a.Hash, part) }()
		return done
	}
	compiled, textures, firstLight := fetch(baked.Level), fetch(baked.Textures), fetch(baked.Light)
	l, err := level.Import(a, <-compiled)
	if err != nil {
		l, err = level.Compile(ctx, a)
	}
	if err != nil {
		return nil, err
	}
	progress(0.5)
	w := &World{arena: a, light: light.New(a, l), finishLight: func() {}}
	w.atlas = material.AtlasFromSheet(<-textures, material.Used(a), a.Pictures...)
	w.faces = frame.NewWorld(l, w.atlas, w.light)
	progress(0.8)
	finished, ok := w.light.Import(<-firstLight)
	if !ok {
		err = w.light.Sketch(ctx, 1, func(done float64) { progress(0.8 + 0.2*done) })
	} else if !finished {
		w.finishLight = sync.OnceFunc(func() { w.light.Import(<-fetch(baked.FinishedLight)) })
	}
	if err != nil {
		return nil, err
	}
	progress(1)
	return w, nil
}
