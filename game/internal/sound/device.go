package sound

import (
	"context"
	"runtime"
	"time"

	"github.com/ebitengine/oto/v3"
)

// bufferSizes returns the device's buffer, and in bytes the player's that feeds it.
//
// A MacBook crackles with less than oto's default, and in a browser oto accepts
// only certain sizes, so both get the default. Their drivers then read up to
// 2,048 frames at a time, and the player's buffer must hold more than that.
func bufferSizes(goos string) (device time.Duration, player int) {
	if goos == "darwin" || goos == "js" {
		return 0, 4096 * frameBytes
	}
	const latency = 30 * time.Millisecond
	return latency, int(rate*latency/time.Second) * frameBytes
}

// Run plays the mixer on the default audio device until ctx ends. It returns
// at once if there is no device. A process may call it only once.
//
// It goes to oto directly because Ebitengine's audio package ends the game
// when it finds no device.
func (m *Mixer) Run(ctx context.Context) {
	quietDriver()
	deviceBuffer, playerBuffer := bufferSizes(runtime.GOOS)
	device, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: rate, ChannelCount: 2, Format: oto.FormatFloat32LE,
		BufferSize: deviceBuffer, ApplicationName: "Lanfall",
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
	player := device.NewPlayer(m)
	player.SetBufferSize(playerBuffer)
	player.Play()
	<-ctx.Done()
	player.Pause()
}
