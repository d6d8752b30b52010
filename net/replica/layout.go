package replica

import (
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"unsafe"

	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	// maxLayoutFields is the most integers that a Layout comes to. A string
	// takes one for every four bytes, and a list those of its greatest length.
	maxLayoutFields = 256
	defaultWeight   = 8
)

// A Layout lists the fields of a struct that travel, and how. It is valid
// during the function that is given to [Define]. Its methods panic on a mistake.
type Layout struct {
	// value is the struct whose fields are pointed to.
	value   reflect.Value
	members []member
	fields  []*Number

	weight   uint8
	interval int
	filtered bool
	position []*Number
	grouped  bool
	lasting  bool
	// owner is the number of the first field of the owner's key, or -1.
	owner int
}

// A Number is an integer, float, angle or bool in a Layout. Its methods say
// more about it, and return it so that they can be chained.
type Number struct {
	field
	name   string
	number int
	// step is what one unit on the wire is worth.
	step float64
	// perSecond is the field's slope times the tick rate.
	perSecond float64
}

// Smooth has the number interpolated between snapshots, and corrections to it eased in.
func (n *Number) Smooth() *Number { n.smooth = true; return n }

// Cut marks a number whose change means a jump, such as a count of teleports.
// Nothing is interpolated across such a change.
func (n *Number) Cut() *Number { n.cut = true; return n }

// Counts says that the number usually grows by one each tick, which then costs one bit.
func (n *Number) Counts() *Number { n.counts = true; return n }

// Typical says about how many bits a change in one tick takes. It tunes the size only.
func (n *Number) Typical(bits int) *Number { n.typical = min(max(bits, 0), n.width); return n }

// SnapBeyond shows a correction of more than distance at once, instead of easing it in.
func (n *Number) SnapBeyond(distance float64) *Number { n.snapBeyond = distance / n.step; return n }

// MovesBy says that the number grows each second by scale times a velocity.
// Steady motion then costs one bit, and clients extrapolate it when snapshots are missing.
// Add the velocity first: a change of speed then costs the position nothing.
func (n *Number) MovesBy(velocity *Number, scale float64) *Number {
	n.velocity, n.perSecond = velocity.number, scale*velocity.step/n.step
	return n
}

// Int adds an integer from low to high. A value outside that range is clamped,
// also one from a peer, so the range can be trusted.
func Int[T wire.Integer](l *Layout, v *T, low, high int32) *Number {
	if low > high {
		panic(fmt.Sprintf("replica: Int from %d to %d: give the lower bound first", low, high))
	}
	return l.addNumber(integerMember(l, v), boundedField(low, high), 1, low, high)
}

// Bits adds the low n bits of an integer, up to 32. It suits flags, and
// counters that wrap around. A signed type keeps its sign.
func Bits[T wire.Integer](l *Layout, v *T, n int) *Number {
	if n < 1 || n > 32 {
		panic(fmt.Sprintf("replica: Bits of %d: use 1 to 32", n))
	}
	return l.addNumber(integerMember(l, v), field{width: n, signed: ^T(0) < 0}, 1, 0, 0)
}

func integerMember[T wire.Integer](l *Layout, v *T) member {
	m := l.member(unsafe.Pointer(v), unsafe.Sizeof(*v), storeInteger)
	m.signed = ^T(0) < 0
	return m
}

// Bool adds a bool.
func (l *Layout) Bool(v *bool) *Number {
	return l.addNumber(l.member(unsafe.Pointer(v), 1, storeInteger), field{width: 1}, 1, 0, 0)
}

// Float adds a number between -limit and limit, rounded to a multiple of step.
// A value beyond the limit is clamped, and NaN becomes 0.
func Float[T ~float32 | ~float64](l *Layout, v *T, step, limit float64) *Number {
	steps := math.Ceil(limit / step)
	if !(step > 0 && steps >= 1 && steps <= math.MaxInt32) {
		panic(fmt.Sprintf("replica: Float with step %v and limit %v: both must be positive, and at most 2 billion steps fit", step, limit))
	}
	high := int32(steps)
	return l.addNumber(l.member(unsafe.Pointer(v), unsafe.Sizeof(*v), storeFloat), boundedField(-high, high), step, -high, high).Typical(2)
}

// Angle adds an angle in radians, rounded to one of 2ⁿ directions. It is
// interpolated the short way round, and arrives between -π and π.
func Angle[T ~float32 | ~float64](l *Layout, v *T, n int) *Number {
	if n < 2 || n > 30 {
		panic(fmt.Sprintf("replica: Angle of %d bits: use 2 to 30", n))
	}
	m := l.member(unsafe.Pointer(v), unsafe.Sizeof(*v), storeFloat)
	return l.addNumber(m, field{width: n, signed: true}, 2*math.Pi/float64(int(1)<<n), 0, 0).Typical(2).Smooth()
}

// String adds a text of at most limit bytes; a longer one is cut between two
// characters. It costs one bit while it stays the same.
func (l *Layout) String(v *string, limit int) {
	m := l.member(unsafe.Pointer(v), unsafe.Sizeof(*v), storeString)
	m.high = int32(limit)
	l.Rarely(func() {
		l.addField(m.name, boundedField(0, m.high), 1)
		for range (limit + 3) / 4 {
			l.addField(m.name, field{width: 32, typical: 31}, 1)
		}
	})
	l.members = append(l.members, m)
}

// List adds a slice of at most limit elements, each laid out by element; a
// longer one is cut. It costs one bit while it stays the same, a change is sent
// as edits, and it is not interpolated.
func List[E any](l *Layout, v *[]E, limit int, element func(l *Layout, e *E)) {
	m := l.member(unsafe.Pointer(v), unsafe.Sizeof(*v), storeList)
	inner := describe(element)
	if inner.owner >= 0 {
		panic("replica: an element of a List cannot have an owner: make each element an entity")
	}
	m.high, m.list = int32(limit), newListCodec[E](inner)
	l.Rarely(func() {
		length := l.addField(m.name, boundedField(0, m.high), 1)
		length.listLimit, length.elementWidth = limit, len(inner.fields)
		for i := range limit {
			for _, n := range inner.fields {
				l.addField(fmt.Sprintf("%s[%d].%s", m.name, i, n.name), field{width: n.width, signed: n.signed, typical: n.typical}, n.step)
			}
		}
	})
	l.members = append(l.members, m)
}

// Key adds a whole 64-bit number, such as a player's lasting key.
func (l *Layout) Key(v *uint64) {
	m := l.member(unsafe.Pointer(v), unsafe.Sizeof(*v), storeKey)
	l.Rarely(func() {
		l.addField(m.name, field{width: 32, typical: 31}, 1)
		l.addField(m.name, field{width: 32, typical: 31}, 1)
	})
	l.members = append(l.members, m)
}

// Owner adds the key of a player or a team, and has the entity sent to that
// owner alone; see [Feed.SetKeys]. With a key of zero it is sent to nobody. It is
// left out of replays.
func (l *Layout) Owner(key *uint64) {
	if l.owner >= 0 {
		panic(fmt.Sprintf("replica: %v has two owners: call Owner or OwnerOf once", l.value.Type()))
	}
	l.owner = len(l.fields)
	l.Key(key)
}

// OwnerOf is Owner for only the fields that add adds. Everybody else is sent the
// entity with zeros in them, and can tell when they change but not to what.
func (l *Layout) OwnerOf(key *uint64, add func()) {
	l.Owner(key)
	first := len(l.fields)
	add()
	if len(l.fields) == first {
		panic(fmt.Sprintf("replica: OwnerOf in %v adds no field: add the private ones, or use Owner", l.value.Type()))
	}
	for _, n := range l.fields[first:] {
		n.private = true
	}
}

// Lasting has the entities outlive a round; see [World.Clear].
func (l *Layout) Lasting() { l.lasting = true }

// Rarely groups the fields that add adds. Together they cost one bit while each
// stays the same, or changes just as its MovesBy or Counts says.
func (l *Layout) Rarely(add func()) {
	first, outermost := len(l.fields), !l.grouped
	l.grouped = true
	add()
	if outermost {
		l.grouped = false
		if len(l.fields) > first {
			l.fields[first].group = len(l.fields) - first
			l.fields[first].groupMoves = slices.ContainsFunc(l.fields[first:], func(n *Number) bool { return n.counts || n.perSecond != 0 })
		}
	}
}

// Filtered has the entities sent only to the clients to which they are shown;
// see [Feed.Show]. Otherwise every client is sent all of them.
func (l *Layout) Filtered() { l.filtered = true }

// Position says which two numbers place an entity on the map, and makes it
// Filtered. Package match then sends it to the players who are near.
func (l *Layout) Position(x, y *Number) { l.position, l.filtered = []*Number{x, y}, true }

// Weight says how often the entities are sent when snapshots are full, relative
// to others. It is 8 at first.
func (l *Layout) Weight(weight uint8) { l.weight = max(weight, 1) }

// Interval has entities that are not filtered updated only in every n-th
// snapshot, as [Feed.ShowEvery] does. It suits a line of a scoreboard.
func (l *Layout) Interval(n int) { l.interval = n }

func describe[T any](layout func(*Layout, *T)) *Layout {
	value := new(T)
	l := &Layout{value: reflect.ValueOf(value).Elem(), weight: defaultWeight, owner: -1}
	layout(l, value)
	return l
}

// member locates the field at p within the struct.
func (l *Layout) member(p unsafe.Pointer, size uintptr, store storage) member {
	t := l.value.Type()
	offset := uintptr(p) - l.value.UnsafeAddr()
	if offset >= t.Size() || offset+size > t.Size() {
		panic(fmt.Sprintf("replica: the layout of %v points outside the struct: pass the address of one of its own fields", t))
	}
	return member{name: nameAt(t, offset), offset: offset, size: size, storage: store, first: len(l.fields)}
}

func (l *Layout) addNumber(m member, f field, step float64, low, high int32) *Number {
	m.step = step
	m.bounded = f.bounded
	m.low = low
	m.high = high
	m.unsigned32 = f.width == 32 && !f.signed
	l.members = append(l.members, m)
	return l.addField(m.name, f, step)
}

func (l *Layout) addField(name string, f field, step float64) *Number {
	if len(l.fields) == maxLayoutFields {
		panic(fmt.Sprintf("replica: %v comes to more than %d numbers: shorten its strings and lists, or split it into several entities", l.value.Type(), maxLayoutFields))
	}
	n := &Number{field: f, name: name, number: len(l.fields), step: step}
	l.fields = append(l.fields, n)
	return n
}

// boundedField is the narrowest field that holds low and high.
func boundedField(low, high int32) field {
	if low >= 0 {
		return field{width: max(bits.Len32(uint32(high)), 1), bounded: true}
	}
	return field{width: bits.Len32(uint32(max(high, -(low+1)))) + 1, signed: true, bounded: true}
}

// nameAt names the innermost field at an offset, such as "Pos[2]" or "Player.Health".
func nameAt(t reflect.Type, offset uintptr) string {
	switch t.Kind() {
	case reflect.Array:
		size := t.Elem().Size()
		return fmt.Sprintf("[%d]%s", offset/size, nameAt(t.Elem(), offset%size))
	case reflect.Struct:
		for f := range t.Fields() {
			if offset >= f.Offset && offset < f.Offset+f.Type.Size() {
				return "." + f.Name + nameAt(f.Type, offset-f.Offset)
			}
		}
	}
	return ""
}
