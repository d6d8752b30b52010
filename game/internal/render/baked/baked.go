// Package baked makes, on a host, the parts of an arena's picture that a browser
// would take seconds over. Package render takes them in with BuildFrom.
package baked

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"image/jpeg"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/level"
	"github.com/lanfall-game/lanfall/game/internal/render/light"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
)

// The names of the parts.
const (
	// Level is what level.Export makes.
	Level = "level"
	// Textures is a material.Sheet.
	Textures = "textures"
	// Light is a sketch unless the finished light is at hand. FinishedLight may take seconds.
	Light, FinishedLight = "light", "finished-light"
)

// Parts lists the names.
var Parts = [...]string{Level, Textures, Light, FinishedLight}

// A Part is one file for a browser. An image is a JPEG, and anything else is in gzip.
type Part struct {
	Data []byte
	// Type is the media type, and Tag changes with the content.
	Type, Tag string
}

// Make bakes one of Parts, on one core. Finished light is shared with the window's through cacheDir.
func Make(ctx context.Context, a *arena.Arena, part, cacheDir string) (Part, error) {
	var out bytes.Buffer
	mediaType, err := "application/octet-stream", ctx.Err()
	switch {
	case err != nil:
	case part == Level:
		err = writeLevel(ctx, &out, a)
	case part == Textures:
		mediaType, err = "image/jpeg", jpeg.Encode(&out, material.Sheet(material.Used(a)), &jpeg.Options{Quality: 90})
	default:
		err = writeLight(ctx, &out, a, part == FinishedLight, cacheDir)
	}
	sum := sha256.Sum256(out.Bytes())
	return Part{out.Bytes(), mediaType, hex.EncodeToString(sum[:8])}, err
}

func writeLevel(ctx context.Context, out *bytes.Buffer, a *arena.Arena) error {
	l, err := level.Compile(ctx, a)
	if err != nil {
		return err
	}
	data, err := level.Export(a, l)
	if err != nil {
		return err
	}
	return compress(out, data)
}

func writeLight(ctx context.Context, out *bytes.Buffer, a *arena.Arena, finish bool, cacheDir string) error {
	l, err := level.Compile(ctx, a)
	if err != nil {
		return err
	}
	m := light.New(a, l)
	switch {
	case m.Load(cacheDir):
		finish = true
	case finish:
		err = m.Finish(ctx, 1)
		if err == nil {
			_ = m.Save(cacheDir) // without the cache the next start bakes again
		}
	default:
		err = m.Sketch(ctx, 1, func(float64) {})
	}
	if err != nil {
		return err
	}
	return compress(out, m.Export(finish))
}

func compress(out *bytes.Buffer, data []byte) error {
	w := gzip.NewWriter(out)
	_, _ = w.Write(data) // memory takes every write
	return w.Close()
}
