package sound

import (
	"encoding/binary"
	"math"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

var loaded = sync.OnceValue(func() *Mixer {
	m := new(Mixer)
	m.Load()
	return m
})

func hearing(effects ...scene.Effect) *Mixer {
	m := &Mixer{bank: loaded().bank}
	m.SetVolume(100)
	m.Hear(&scene.Scene{Effects: effects})
	return m
}

type level struct{ left, right, peak float64 }

// listen measures each ear's root mean square over the next seconds.
func listen(t *testing.T, m *Mixer, seconds float64) level {
	t.Helper()
	samples := make([]float32, 2*int(seconds*rate))
	require.NoError(t, binary.Read(m, binary.LittleEndian, samples))
	var power [2]float64
	var peak float64
	for i, s := range samples {
		power[i%2] += float64(s * s)
		peak = max(peak, math.Abs(float64(s)))
	}
	n := float64(len(samples) / 2)
	return level{math.Sqrt(power[0] / n), math.Sqrt(power[1] / n), peak}
}

func blast(x, y float64) scene.Effect {
	return scene.Effect{Kind: scene.Explosion, Pos: geom.V(x, y, 0)}
}

func TestEveryEffectIsHeardAndEnds(t *testing.T) {
	for kind := range scene.EffectKinds {
		m := hearing(scene.Effect{Kind: kind, Normal: geom.V(0, 0, 1)})
		assert.Greater(t, listen(t, m, 2.5).peak, 0.02, "effect %d", kind)
		assert.Zero(t, len(m.voices), "effect %d", kind)
	}
}

func TestNoSoundStartsOrEndsWithAClick(t *testing.T) {
	for cue, samples := range loaded().bank {
		require.Greater(t, len(samples), rate/100, "cue %d", cue)
		assert.InDelta(t, 0, samples[0], 0.001, "cue %d", cue)
		assert.InDelta(t, 0, samples[len(samples)-1], 0.001, "cue %d", cue)
	}
}

func TestWeaponsAndKindsOfItemSoundDifferent(t *testing.T) {
	seen := map[Cue]bool{}
	for w := range entities.AllWeapons {
		cue, _ := cueOf(scene.Effect{Kind: scene.Fire, Weapon: w})
		seen[cue] = true
	}
	for item := range entities.AllItems {
		seen[takeCue(item)] = true
	}
	assert.Len(t, seen, int(entities.AllWeapons)+5)
}

func TestSoundComesFromItsSideAndFollowsATurn(t *testing.T) {
	m := hearing(blast(0, 400))
	before := listen(t, m, 0.1)
	assert.Greater(t, before.left, 3*before.right, "facing +X, +Y is on the left")

	m.Hear(&scene.Scene{Camera: scene.Camera{Yaw: math.Pi}})
	listen(t, m, 0.01)
	after := listen(t, m, 0.1)
	assert.Greater(t, after.right, 3*after.left)
}

func TestSoundFadesWithDistanceAndFromBehind(t *testing.T) {
	at := func(x float64) float64 { return listen(t, hearing(blast(x, 0)), 1.5).left }
	assert.Greater(t, at(200), 2*at(1500))
	assert.Greater(t, at(1000), 1.1*at(-1000))
	assert.Zero(t, at(5000))
}

func TestOwnShotStaysWithThePlayer(t *testing.T) {
	got := listen(t, hearing(scene.Effect{Kind: scene.Fire, Own: true, Pos: geom.V(0, 900, 0)}), 0.1)
	assert.Positive(t, got.left)
	assert.InDelta(t, got.left, got.right, 1e-9)
}

func TestABattleNeitherClipsNorPilesUp(t *testing.T) {
	m := hearing()
	for range 100 {
		m.Hear(&scene.Scene{Effects: []scene.Effect{blast(10, 0), blast(0, 10), blast(5, 5)}})
	}
	assert.Equal(t, maxVoices, len(m.voices))
	assert.LessOrEqual(t, listen(t, m, 0.3).peak, 1.0)
}

func TestVolume(t *testing.T) {
	at := func(percent int) float64 {
		m := hearing()
		m.SetVolume(percent)
		m.Play(MenuAccept)
		return listen(t, m, 0.2).left
	}
	assert.InEpsilon(t, at(100)/4, at(50), 0.001)
	assert.Zero(t, at(0))
}

func TestWithNoDeviceNothingIsQueued(t *testing.T) {
	var m Mixer
	m.Play(MenuAccept)
	m.Hear(&scene.Scene{Effects: []scene.Effect{blast(0, 0)}})
	assert.Empty(t, m.voices)
}
