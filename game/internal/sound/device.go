package sound

import (
	"context"
	"time"

	"github.com/ebitengine/oto/v3"
)

// latency is asked of the device and of the player's own buffer, each.
const latency = 30 * time.Millisecond

// Run plays the mixer on the default audio device until ctx ends. It returns
// at once if there is no device. A process may call it only once.
//
// It goes to oto directly because Ebitengine's audio package ends the game
// when it finds no device.
func (m *Mixer) Run(ctx context.Context) {
	quietDriver()
	device, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: rate, ChannelCount: 2, Format: oto.FormatFloat32LE,
		BufferSize: latency, ApplicationName: "Lanfall",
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
	m.load()
	player := device.NewPlayer(m)
	player.SetBufferSize(int(rate*latency/time.Second) * frameBytes)
	player.Play()
	<-ctx.Done()
	player.Pause()
}
