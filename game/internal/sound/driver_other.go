//go:build !linux && !windows && !js

package sound

import "context"

func prepareDriver(context.Context) {}
