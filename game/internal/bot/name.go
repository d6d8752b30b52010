package bot

import (
	"strconv"
	"strings"
)

// names differ in their first letter for as long as the alphabet lasts, and in
// their length and shape, so that a line of the kill feed is read at a glance.
var names = strings.Fields(`
	Cog Vandal Piston Mox Dynamo Juno Sprocket Kilowatt Halt Zigzag Rivet Ohm Blowtorch
	Tungsten Flux Nimbus Widget Gasket Echo Lugnut Anvil Quark Ingot Yoyo Ultra Xenon
	Bolt Carbide Diode Ember Firmware Gimbal Hexagon Iris Jackhammer Knurl Lathe Magneto Nickel
	Overclock Pixel Quicksilver Ratchet Solder Tappet Uplink Volt Wrench Yttrium Zinc Axle
	Brass Chisel Dropout Fuse Grit Hubcap Lumen Mainspring Nut Pylon Rotor Servo Turbo`)

// Name is the i-th of an endless list of different names. The first 64 are
// single words, such as "Cog", and later ones are numbered: "Cog 2".
func Name(i int) string {
	n, count := uint64(i), uint64(len(names))
	if n < count {
		return names[n]
	}
	return names[n%count] + " " + strconv.FormatUint(n/count+1, 10)
}
