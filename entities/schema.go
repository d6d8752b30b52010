package entities

import "github.com/lanfall-game/lanfall/net/replica"

// A Record is an entity that snapshots carry as a list of integers.
type Record interface {
	// Kind is its place in the Schema.
	Kind() replica.Kind
	// layout describes the fields and moves their values, in one place.
	layout(c *cursor)
}

// Schema describes every kind of entity to the replica package.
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
func OwnerOf(missile []int32) int { return int(missile[0]) }
