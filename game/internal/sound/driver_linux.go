package sound

import (
	"context"

	"github.com/ebitengine/purego"
)

// prepareDriver stops ALSA from filling the terminal when it finds no device.
func prepareDriver(context.Context) {
	alsa, err := purego.Dlopen("libasound.so.2", purego.RTLD_LAZY|purego.RTLD_GLOBAL)
	if err != nil {
		return
	}
	setHandler, err := purego.Dlsym(alsa, "snd_lib_error_set_handler")
	if err != nil {
		return
	}
	purego.SyscallN(setHandler, purego.NewCallback(func() {}))
}
