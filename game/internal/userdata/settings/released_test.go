package settings

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// released has every field of the first release, each away from its default.
const released = `{
  "colour": 5, "field_of_view": 115, "fullscreen": true, "invert": true, "keys": {"jump": ["Right click"]},
  "last_address": "10.0.0.7", "name": "Zoë", "render_scale": 70, "secret": "BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=",
  "sensitivity": 1.3, "show_fps": true, "stick_sensitivity": 4, "version": 1, "volume": 35
}`

func TestTheFirstReleasesFileOpensWhole(t *testing.T) {
	dir := dirWith(t, released)
	s := mustOpen(t, dir)
	assert.Equal(t, bytes.Repeat([]byte{7}, SecretSize), s.Secret)
	assert.Equal(t, 5, s.Colour)
	assert.Equal(t, DefaultLook, s.Look)
	assert.True(t, s.VSync && !s.AskName)

	s.HideGun = true
	require.NoError(t, s.Save())
	data, err := os.ReadFile(filepath.Join(dir, "settings.json"))
	require.NoError(t, err)
	var before, after map[string]any
	require.NoError(t, json.Unmarshal([]byte(released), &before))
	require.NoError(t, json.Unmarshal(data, &after))
	assert.Subset(t, after, before)
}
