package entities

import "github.com/lanfall-game/lanfall/net/wire"

const (
	// TickRate is how many steps the simulation takes a second, unless the
	// server chooses another rate.
	TickRate = 60
	// FullMove is the value of a Command's Forward or Side at full speed.
	FullMove = 3
	// MaxPitch is how far a player can look up or down: just under a right angle.
	MaxPitch = 16000
	// SeenSteps is how many parts of a tick Command.Seen tells apart, and
	// SeenWrap is where it starts over.
	SeenSteps = 16
	SeenWrap  = 1 << seenBits

	seenBits = 11
)

// A Command is what a player does for exactly one tick.
type Command struct {
	// Forward and Side (to the right) run from -FullMove to FullMove.
	Forward, Side int8
	Jump, Fire    bool
	Weapon        Weapon
	// Yaw, plus the player's Turn, is the heading; 65,536 make a circle.
	Yaw   uint16
	Pitch int16
	// Seen is the moment of server time that was on the player's screen, in
	// SeenSteps a tick, modulo SeenWrap. It travels only while Fire is set.
	Seen uint16
}

// WireCommands carries a run of at most limit commands. Each after the first
// costs only what differs from the one before it.
func WireCommands(c *wire.Codec, cmds *[]Command, limit int) {
	var earlier, previous Command
	first := true
	wire.Slice(c, cmds, limit, func(c *wire.Codec, cmd *Command) {
		if first {
			cmd.wireWhole(c)
			previous, first = *cmd, false
		} else {
			cmd.wireAfter(c, &earlier, &previous)
		}
		earlier, previous = previous, *cmd
	})
}

func (cmd *Command) wireKeys(c *wire.Codec) {
	wire.Bits(c, &cmd.Forward, 3)
	wire.Bits(c, &cmd.Side, 3)
	c.Bool(&cmd.Jump)
	c.Bool(&cmd.Fire)
	wire.Bits(c, &cmd.Weapon, 2)
}

func (cmd *Command) wireWhole(c *wire.Codec) {
	cmd.wireKeys(c)
	wire.Bits(c, &cmd.Yaw, 16)
	wire.Bits(c, &cmd.Pitch, 15)
	if cmd.Fire {
		wire.Bits(c, &cmd.Seen, seenBits)
	} else if c.Reading() {
		cmd.Seen = 0
	}
}

func (cmd *Command) wireAfter(c *wire.Codec, earlier, previous *Command) {
	sameKeys := cmd.Forward == previous.Forward && cmd.Side == previous.Side &&
		cmd.Jump == previous.Jump && cmd.Fire == previous.Fire && cmd.Weapon == previous.Weapon
	c.Bool(&sameKeys)
	if !sameKeys {
		cmd.wireKeys(c)
	} else if c.Reading() {
		*cmd = *previous
	}

	// A view that was turning most likely goes on turning.
	yaw, pitch := 2*previous.Yaw-earlier.Yaw, 2*previous.Pitch-earlier.Pitch
	cmd.Yaw = yaw + uint16(wireSmall(c, int16(cmd.Yaw-yaw)))
	cmd.Pitch = pitch + wireSmall(c, cmd.Pitch-pitch)

	switch {
	case cmd.Fire && previous.Fire:
		const spare = 16 - seenBits
		expected := previous.Seen + SeenSteps
		miss := int16(cmd.Seen-expected) << spare >> spare
		wire.Int(c, &miss)
		cmd.Seen = (expected + uint16(miss)) % SeenWrap
	case cmd.Fire:
		wire.Bits(c, &cmd.Seen, seenBits)
	case c.Reading():
		cmd.Seen = 0
	}
}

// wireSmall carries a change of angle: one bit for none, and about ten for
// what a hand on a mouse does in a tick.
func wireSmall(c *wire.Codec, v int16) int16 {
	const lowBits = 6
	moved := v != 0
	c.Bool(&moved)
	if !moved {
		return 0
	}
	code := uint16(v<<1 ^ v>>15)
	high, low := code>>lowBits, code%(1<<lowBits)
	wire.Uint(c, &high)
	wire.Bits(c, &low, lowBits)
	code = high<<lowBits | low
	return int16(code>>1) ^ -int16(code&1)
}
