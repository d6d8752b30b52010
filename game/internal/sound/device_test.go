//go:build !js

package sound

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASoundWaitsBehindLessThan75msOnEverySystem(t *testing.T) {
	for goos, takenAtOnce := range map[string]func(device int) int{
		"linux": func(device int) int { return device }, "windows": func(device int) int { return device },
		"darwin": func(device int) int { return 2 * device / 4 },
	} {
		device, queue := bufferFrames(goos)
		assert.GreaterOrEqual(t, queue, takenAtOnce(device), "%s would get gaps of silence", goos)
		// oto offers a read of its whole queue's size, and keeps all that it gets.
		read, err := shortReads{new(Mixer)}.Read(make([]byte, queue*frameBytes))
		require.NoError(t, err)
		assert.Less(t, time.Duration(device+queue+read/frameBytes)*time.Second/rate, 75*time.Millisecond, goos)
	}
}
