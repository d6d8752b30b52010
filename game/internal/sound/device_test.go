package sound

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestBuffersSuitEachSystem(t *testing.T) {
	for _, goos := range []string{"linux", "windows"} {
		device, player := bufferSizes(goos)
		assert.Equal(t, 30*time.Millisecond, device, goos)
		assert.Equal(t, 30*time.Millisecond, time.Duration(player/frameBytes)*time.Second/rate, goos)
	}
	// These are what oto's drivers read at a time when left to their defaults.
	for goos, read := range map[string]int{"darwin": 12288, "js": 2048 * frameBytes} {
		device, player := bufferSizes(goos)
		assert.Zero(t, device, goos)
		assert.GreaterOrEqual(t, player, read, "%s would get gaps of silence", goos)
	}
}
