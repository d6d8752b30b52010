package sound

import (
	"context"
	"time"

	"golang.org/x/sys/windows"
)

var countOutputs = windows.NewLazySystemDLL("winmm.dll").NewProc("waveOutGetNumDevs")

// prepareDriver waits until there is an output, such as a headset that is plugged
// in later. Started with none, oto would stay silent for good.
func prepareDriver(ctx context.Context) {
	for ctx.Err() == nil && countOutputs.Find() == nil {
		if outputs, _, _ := countOutputs.Call(); outputs > 0 {
			return
		}
		time.Sleep(time.Second)
	}
}
