package main

import (
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Pictures are compared by their mean, since their last bits differ between processors.
func TestTheEditorsTexturesAreCurrent(t *testing.T) {
	for name, want := range swatches() {
		f, err := os.Open(filepath.Join("../../../assets", folder, name))
		require.NoError(t, err)
		got, err := png.Decode(f)
		require.NoError(t, err)
		require.NoError(t, f.Close())
		require.Equal(t, want.Rect, got.Bounds(), name)
		difference, side := 0.0, want.Rect.Dx()
		for i := range side * side {
			_, green, _, _ := got.At(i%side, i/side).RGBA()
			d := float64(green>>8) - float64(want.RGBAAt(i%side, i/side).G)
			difference += max(d, -d)
		}
		assert.Less(t, difference/float64(side*side), 0.5, "%s is stale: run go generate ./assets", name)
	}
}
