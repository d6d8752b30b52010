// Command swatches writes a picture of each material for the TrenchBroom
// editor, at one pixel to a unit. Run it with go generate ./assets.
package main

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
)

// folder is relative to assets.
const folder = "trenchbroom/textures/lanfall"

// tools are the textures that give a brush a job instead of a look.
var tools = map[string]color.RGBA{
	"clip": {200, 60, 200, 255}, "skip": {230, 220, 90, 255}, "sky": {110, 160, 230, 255}, "trigger": {230, 140, 50, 255},
}

// swatches draws the pictures, by the names of their files.
func swatches() map[string]*image.RGBA {
	all := map[string]*image.RGBA{}
	for name, colour := range tools {
		img := image.NewRGBA(image.Rect(0, 0, 64, 64))
		draw.Draw(img, img.Rect, image.Black, image.Point{}, draw.Src)
		draw.Draw(img, img.Rect.Inset(1), image.NewUniform(colour), image.Point{}, draw.Src)
		all[name+".png"] = img
	}
	atlas := material.NewAtlas(material.Surfaces())
	for _, id := range material.Surfaces() {
		size := material.Get(id).Size
		img := image.NewRGBA(image.Rect(0, 0, int(size), int(size)))
		for y := range int(size) {
			for x := range int(size) {
				c, _ := atlas.Sample(atlas.Cell(id), float64(x)/size, float64(y)/size, 1/size)
				// Sixty-four levels look the same, and compress far better.
				c = c.Min(geom.V(1, 1, 1)).Scale(63.9)
				img.SetRGBA(x, y, color.RGBA{uint8(c.X) * 4, uint8(c.Y) * 4, uint8(c.Z) * 4, 255})
			}
		}
		// Windows allows no star in a file's name, and Lanfall needs none.
		all[strings.TrimPrefix(material.Get(id).Name, "*")+".png"] = img
	}
	return all
}

func main() {
	for name, img := range swatches() {
		var file bytes.Buffer
		if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, img); err != nil {
			log.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folder, name), file.Bytes(), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
