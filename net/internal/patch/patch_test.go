package patch_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lanfall-game/lanfall/net/internal/patch"
	"github.com/lanfall-game/lanfall/net/wire"
)

func TestAPatchTurnsOldIntoNext(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		runs := rapid.SliceOfN(rapid.SliceOfN(rapid.ByteRange(0, 3), 0, 40), 1, 8).Draw(t, "runs")
		old, next := slices.Concat(runs...), slices.Concat(rapid.SliceOf(rapid.SampledFrom(runs)).Draw(t, "next")...)
		got, ok := patch.Diff(old, next).Apply(old)
		require.True(t, ok && bytes.Equal(next, got))
	})
}

func FuzzPatch(f *testing.F) {
	old := []byte("the state as it was a moment ago")
	seed := patch.Diff(old, []byte("a moment ago, the state"))
	b, err := wire.Marshal(&seed)
	require.NoError(f, err)
	f.Add(b)
	f.Fuzz(func(t *testing.T, b []byte) {
		var p patch.Patch
		if wire.Unmarshal(b, &p) == nil {
			next, _ := p.Apply(old)
			require.LessOrEqual(t, len(next), patch.MaxSize)
		}
	})
}
