package entities

// This file holds the first release's records and codecs. Lanfall no longer
// uses them; they stay for the programs that do.

import (
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/wire"
)

// The kinds of entity in a snapshot. Each has a record type below.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
const (
	SelfKind replica.Kind = iota
	FigureKind
	MissileKind
	NoiseKind
	VitalsKind
	GapKind
	FlagKind
	ScoreKind
	MatchKind
)

// Self is a player's own state, for that player alone. Its Rockets travel as
// Missiles.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
type Self struct {
	Player
	// Command is the number of the last command run, and Backlog the state of
	// the queue behind it.
	Command uint16
	Backlog int8
	// Dealt and Taken add up damage, wrapping around. Threat is the yaw
	// towards whatever hurt last, in 256ths of a circle.
	Dealt, Taken uint16
	Threat       uint8
}

// FigureAngleShift is how many low bits a Figure's angles lose.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
const FigureAngleShift = 6

// Figure is a player as others see it. Its position is at FigureScale, and so
// is its velocity, for one tick.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
type Figure struct {
	Slot       int32
	Pos, Vel   Fixed
	Yaw, Pitch int32
	Looks      Looks
	// Shots and Wounds count up, modulo 8, so that a lost snapshot loses neither.
	Shots, Wounds uint8
	// Jumps changes when the player is put somewhere else.
	Jumps uint8
}

// Looks is a Figure's weapon, in its low two bits, and these flags.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
type Looks uint8

// The flags of Looks.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
const (
	LooksGrounded Looks = 4 << iota
	LooksDead
	LooksShielded
	LooksPowered
)

// Weapon is the weapon in hand.
func (l Looks) Weapon() Weapon { return Weapon(l % Weapons) }

// Missile is a rocket in the air, or one that has just burst.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
type Missile struct {
	Owner int32
	// Index is its place among the owner's Rockets.
	Index uint8
	Flight
	// Tick is the low 16 bits of the server's tick when it was fired.
	Tick uint16
}

// NoiseGrid is the coarseness, in units, of a Noise's position.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
const NoiseGrid = 128

// Noise is the gunfire of a player who is out of sight.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
type Noise struct {
	Slot   int32
	Cell   Fixed
	Weapon Weapon
	Shots  uint8
}

// Vitals is a player's health, for team-mates.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
type Vitals struct {
	Slot   int32
	Health uint8
}

// Gap is a pickup that has been taken. Pickups without one are there.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
type Gap struct {
	// Pickup indexes the arena's pickups.
	Pickup uint8
	// Tick is the low 16 bits of the server's tick when it was taken.
	Tick uint16
}

// Flag is a team's flag. A carried one has no Pos, which would give its
// carrier away.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
type Flag struct {
	Team    Team
	State   FlagState
	Carrier int32
	// Pos is in whole units.
	Pos Fixed
}

// Score is a player's line on the scoreboard.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
type Score struct {
	Slot           int32
	Team           Team
	Points, Deaths int32
	// Ping is the round trip in milliseconds.
	Ping int32
}

// Match is the state of the match as a whole.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
type Match struct {
	Phase Phase
	// Ends is the low 32 bits of the tick at which the phase ends, if Timed.
	Timed bool
	Ends  uint32
	// Points are Orange's and Blue's.
	Points [2]int32
	Votes  [MaxBallot]int32
	// The server's latency techniques that are switched on.
	TimeWarp, TimeDelay, Filtering bool
}

// A Record is an entity that snapshots carry as a list of integers.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
type Record interface {
	// Kind is its place in the Schema.
	Kind() replica.Kind
	// layout describes the fields and moves their values, in one place.
	layout(c *cursor)
}

// Schema describes every kind of entity to the replica package.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
func Schema() replica.Schema {
	records := []Record{&Self{}, &Figure{}, &Missile{}, &Noise{}, &Vitals{}, &Gap{}, &Flag{}, &Score{}, &Match{}}
	schema := make(replica.Schema, len(records))
	for _, r := range records {
		c := cursor{mode: describing}
		r.layout(&c)
		schema[r.Kind()] = c.fields
	}
	return schema
}

// A Packer turns records into lists of integers and back, without allocating
// for records that are on the heap already.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
type Packer struct {
	cursor
	buffer [replica.MaxFields]int32
}

// Pack returns r's fields. They are valid until the next call.
func (p *Packer) Pack(r Record) []int32 {
	p.cursor = cursor{mode: packing, values: p.buffer[:]}
	r.layout(&p.cursor)
	return p.values[:p.next]
}

// Unpack fills r from the fields of an entity of its kind.
func (p *Packer) Unpack(values []int32, r Record) {
	p.cursor = cursor{mode: unpacking, values: values}
	r.layout(&p.cursor)
}

type cursor struct {
	mode   cursorMode
	values []int32
	next   int
	fields []replica.Field
}

type cursorMode uint8

const (
	packing cursorMode = iota
	unpacking
	describing
)

type field = replica.Field

func number[T ~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32](c *cursor, v *T, f field) {
	switch c.mode {
	case packing:
		c.values[c.next] = int32(*v)
	case unpacking:
		*v = T(c.values[c.next])
	case describing:
		c.fields = append(c.fields, f)
	}
	c.next++
}

func flag(c *cursor, b *bool) {
	var v uint8
	if *b {
		v = 1
	}
	number(c, &v, field{Bits: 1})
	*b = v != 0
}

func vector(c *cursor, v *Fixed, f field) {
	for i := range v {
		number(c, &v[i], f)
	}
}

// motion lays out a position and then the velocity that carries it forward.
func motion(c *cursor, pos, vel *Fixed, posField, velField field) {
	for i := range pos {
		posField.Rate = c.next + len(pos)
		number(c, &pos[i], posField)
	}
	vector(c, vel, velField)
}

func slot(c *cursor, v *int32) { number(c, v, field{Bits: 10}) }

// exactPos holds ±69,905 units at PosScale.
var exactPos = field{Bits: 23, Signed: true}

// Kind is SelfKind.
func (*Self) Kind() replica.Kind { return SelfKind }

func (s *Self) layout(c *cursor) {
	pos := exactPos
	pos.Typical, pos.Per = 5, TickRate*VelScale/PosScale
	motion(c, &s.Pos, &s.Vel, pos, field{Bits: 16, Signed: true, Typical: 6})
	number(c, &s.Turn, field{Bits: 16, Typical: 15})
	number(c, &s.Age, field{Bits: 32, Counts: true})
	number(c, &s.Command, field{Bits: 16, Counts: true})
	number(c, &s.Backlog, field{Bits: 7, Signed: true})
	for _, timer := range [...]*int32{&s.ReadyAt, &s.ShieldedUntil, &s.PowerUntil} {
		number(c, timer, field{Bits: 32, Typical: 4})
	}
	for _, count := range [...]*uint8{&s.Health, &s.Armour, &s.Ammo[0], &s.Ammo[1], &s.Ammo[2], &s.Ammo[3], &s.Life, &s.Warps} {
		number(c, count, field{Bits: 8, Typical: 1})
	}
	number(c, &s.Weapon, field{Bits: 2})
	number(c, &s.Owned, field{Bits: Weapons})
	flag(c, &s.OnGround)
	number(c, &s.Status, field{Bits: 2})
	number(c, &s.Dealt, field{Bits: 16, Typical: 4})
	number(c, &s.Taken, field{Bits: 16, Typical: 4})
	number(c, &s.Threat, field{Bits: 8, Typical: 5})
}

// The places of a Figure's fields in a sample. Pos and Vel take three each.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
const (
	FigurePos    = 0
	FigureVel    = 3
	FigureYaw    = 6
	FigurePitch  = 7
	FigureFields = 13
)

// Kind is FigureKind.
func (*Figure) Kind() replica.Kind { return FigureKind }

func (f *Figure) layout(c *cursor) {
	motion(c, &f.Pos, &f.Vel,
		field{Bits: 19, Signed: true, Typical: 2, Per: 1, Smooth: true},
		field{Bits: 10, Signed: true, Typical: 2, Smooth: true})
	number(c, &f.Yaw, field{Bits: 16 - FigureAngleShift, Typical: 3, Smooth: true})
	number(c, &f.Pitch, field{Bits: 16 - FigureAngleShift, Signed: true, Typical: 2, Smooth: true})
	slot(c, &f.Slot)
	number(c, &f.Looks, field{Bits: 6, Typical: 2})
	number(c, &f.Shots, field{Bits: 3, Typical: 1})
	number(c, &f.Wounds, field{Bits: 3, Typical: 1})
	number(c, &f.Jumps, field{Bits: 3, Cut: true})
}

// Kind is MissileKind.
func (*Missile) Kind() replica.Kind { return MissileKind }

func (m *Missile) layout(c *cursor) {
	slot(c, &m.Owner)
	number(c, &m.Index, field{Bits: 3})
	vector(c, &m.From, exactPos)
	number(c, &m.Yaw, field{Bits: 16})
	number(c, &m.Pitch, field{Bits: 16, Signed: true})
	number(c, &m.Fired, field{Bits: 32})
	number(c, &m.Range, field{Bits: 12, Typical: 9})
	number(c, &m.Tick, field{Bits: 16})
}

// Kind is NoiseKind.
func (*Noise) Kind() replica.Kind { return NoiseKind }

func (n *Noise) layout(c *cursor) {
	slot(c, &n.Slot)
	vector(c, &n.Cell, field{Bits: 10, Signed: true})
	number(c, &n.Weapon, field{Bits: 2})
	number(c, &n.Shots, field{Bits: 3, Typical: 1})
}

// Kind is VitalsKind.
func (*Vitals) Kind() replica.Kind { return VitalsKind }

func (v *Vitals) layout(c *cursor) {
	slot(c, &v.Slot)
	number(c, &v.Health, field{Bits: 8, Typical: 4})
}

// Kind is GapKind.
func (*Gap) Kind() replica.Kind { return GapKind }

func (g *Gap) layout(c *cursor) {
	number(c, &g.Pickup, field{Bits: 8})
	number(c, &g.Tick, field{Bits: 16})
}

// Kind is FlagKind.
func (*Flag) Kind() replica.Kind { return FlagKind }

func (f *Flag) layout(c *cursor) {
	number(c, &f.Team, field{Bits: 2})
	number(c, &f.State, field{Bits: 2})
	slot(c, &f.Carrier)
	vector(c, &f.Pos, field{Bits: 17, Signed: true, Typical: 9})
}

// Kind is ScoreKind.
func (*Score) Kind() replica.Kind { return ScoreKind }

func (s *Score) layout(c *cursor) {
	slot(c, &s.Slot)
	number(c, &s.Team, field{Bits: 2})
	number(c, &s.Points, field{Bits: 20, Signed: true})
	number(c, &s.Deaths, field{Bits: 20})
	number(c, &s.Ping, field{Bits: 12, Typical: 2})
}

// Kind is MatchKind.
func (*Match) Kind() replica.Kind { return MatchKind }

func (m *Match) layout(c *cursor) {
	number(c, &m.Phase, field{Bits: 2})
	number(c, &m.Ends, field{Bits: 32, Typical: 12})
	for i := range m.Points {
		number(c, &m.Points[i], field{Bits: 24, Signed: true})
	}
	for i := range m.Votes {
		number(c, &m.Votes[i], field{Bits: 11})
	}
	for _, b := range [...]*bool{&m.Timed, &m.TimeWarp, &m.TimeDelay, &m.Filtering} {
		flag(c, b)
	}
}

// OwnerOf reads the owner from a Missile's fields without unpacking the rest.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
func OwnerOf(missile []int32) int { return int(missile[0]) }

// SeenSteps is how many parts of a tick Command.Seen tells apart, and SeenWrap is where it starts over.
//
// Deprecated: package match carries commands.
const (
	SeenSteps = 16
	SeenWrap  = 1 << seenBits

	seenBits = 11
)

// WireCommands carries a run of at most limit commands. Each after the first
// costs only what differs from the one before it.
//
// Deprecated: Lanfall now describes its entities with [replica.Define].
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
