package main

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/assets"
)

func TestEmbeddedArenasAreCurrent(t *testing.T) {
	require.Len(t, assets.Arenas(), len(plans))
	for _, a := range assets.Arenas() {
		assert.True(t, bytes.Equal(plans[a.Name]().Bytes(), a.Source), "%s is stale: run go generate ./assets", a.Name)
	}
}
