package bot

import "strconv"

var models = [...]string{
	"Cog", "Servo", "Rivet", "Diode", "Piston", "Relay", "Gasket", "Dynamo",
	"Sprocket", "Widget", "Solder", "Rotor", "Gimbal", "Fuse", "Ratchet", "Tappet",
}

// Name is the i-th of an endless list of different names, such as "Cogbot-01".
func Name(i int) string {
	n := uint64(i)
	serial := strconv.FormatUint(n/uint64(len(models))+1, 10)
	if len(serial) == 1 {
		serial = "0" + serial
	}
	return models[n%uint64(len(models))] + "bot-" + serial
}
