package sound

import (
	"math"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
)

func TestMusicHasAVolumeOfItsOwnAndFades(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		levelAt := func(percent int) (*Mixer, level) {
			m := hearing()
			m.SetMusic(FinaleTune, percent)
			synctest.Wait()
			listen(t, m, 1)
			return m, listen(t, m, 2)
		}
		m, full := levelAt(100)
		_, half := levelAt(50)
		_, off := levelAt(0)
		assert.InDelta(t, 0.15, full.left, 0.1)
		assert.InEpsilon(t, full.left/4, half.left, 0.15)
		assert.Zero(t, off.peak)

		m.SetMusic(NoTune, 100)
		assert.Positive(t, listen(t, m, fadeTime+0.01).peak)
		assert.Zero(t, listen(t, m, 0.1).peak)
	})
}

func TestTunesRepeatWithNoClickAndDoNotClip(t *testing.T) {
	for tune := MenuTune; tune < tunes; tune++ {
		samples := scores[tune].render()
		assert.InDelta(t, samples[len(samples)-1], samples[0], 0.05, "tune %d", tune)
		peak := 0.0
		for _, level := range samples {
			peak = max(peak, math.Abs(float64(level)))
		}
		assert.InDelta(t, 0.7, peak, 0.3, "tune %d", tune)
	}
}
