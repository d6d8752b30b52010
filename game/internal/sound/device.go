//go:build !js

package sound

import (
	"context"
	"io"
	"runtime"
	"time"

	"github.com/ebitengine/oto/v3"
)

// readFrames is the most that oto gets from one Read. It reads whenever its
// queue is short of full, so a long read would queue as much again.
const readFrames = 128

// bufferFrames returns the size of the device's buffer, and of the player's queue that feeds it.
// The queue must hold all that the driver takes at once, or there would be gaps.
func bufferFrames(goos string) (device, queue int) {
	if goos == "darwin" {
		// The driver splits its buffer in four, and may refill two parts together.
		return 2048, 1024
	}
	const frames = rate * 30 / 1000
	return frames, frames
}

type shortReads struct{ io.Reader }

func (r shortReads) Read(p []byte) (int, error) {
	return r.Reader.Read(p[:min(len(p), readFrames*frameBytes)])
}

// Run plays the mixer on the default audio device until ctx ends. Without a
// device it stays silent. A process may call it only once.
//
// It goes to oto directly because Ebitengine's audio package ends the game
// when it finds no device.
func (m *Mixer) Run(ctx context.Context) {
	prepareDriver(ctx)
	deviceFrames, queueFrames := bufferFrames(runtime.GOOS)
	device, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: rate, ChannelCount: 2, Format: oto.FormatFloat32LE,
		BufferSize: time.Duration(deviceFrames)*time.Second/rate + 1, ApplicationName: "Lanfall",
	})
	if err != nil {
		return
	}
	select {
	case <-ready:
	case <-ctx.Done():
		return
	}
	if device.Err() != nil {
		return
	}
	m.Load()
	player := device.NewPlayer(shortReads{m})
	player.SetBufferSize(queueFrames * frameBytes)
	player.Play()
	<-ctx.Done()
	player.Pause()
}
