package match

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/net/internal/replayfile"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A ReplayFormat says how a game's replays are stored. The zero value works.
//
// A replay holds every entity in every tick, except what has an owner, and the
// players and the messages given to [Server.Broadcast]. Entities and messages are stored under the names
// of their Go types and fields, so a replay still opens after fields have been
// added, removed, reordered or given another precision. A field that a replay
// lacks is zero. Messages are stored as JSON, so only their exported fields are kept.
type ReplayFormat struct {
	// Name tells this game's replays from those of others. It is the Game's if empty.
	Name string
	// Setup and Info, if set, are messages of the types that the game encodes in
	// [Round.Setup] and [Member.Info]. Those are then stored by name too, and not as bytes.
	Setup, Info wire.Message
	// Omit names what is not recorded: entity types and messages ("Noise"), and
	// fields with everything in them ("Tank.Password", "Tank.Pos").
	Omit []string
	// Renamed maps what older replays call a type ("Shell") or a field with
	// everything in it ("Shell.Place") to today's name ("Rocket", "Rocket.Pos"),
	// or to "" if it has been dropped on purpose.
	Renamed map[string]string
}

// A replayCodec translates between a game as it is today and replay files.
type replayCodec struct {
	ReplayFormat
	registry *replica.Registry
	messages *session.Types
}

func (g *Game[P, C]) replayCodec() *replayCodec {
	codec := &replayCodec{ReplayFormat: g.Replays, registry: g.registry(), messages: g.messageTypes()}
	codec.Name = cmp.Or(codec.Name, g.Name)
	return codec
}

// within reports whether name is whole, or a part of it such as "Pos.X" or "Pos[0]" of "Pos".
func within(name, whole string) bool {
	rest, found := strings.CutPrefix(name, whole)
	return found && (rest == "" || strings.ContainsRune(".[#", rune(rest[0])))
}

func (c *replayCodec) omits(name string) bool {
	return slices.ContainsFunc(c.Omit, func(whole string) bool { return within(name, whole) })
}

// today is the present name of something in a replay, or "" if it was dropped. The longest entry of Renamed that fits decides.
func (c *replayCodec) today(name string) string {
	longest := ""
	for old := range c.Renamed {
		if len(old) > len(longest) && within(name, old) {
			longest = old
		}
	}
	if longest != "" && c.Renamed[longest] == "" {
		return ""
	}
	return c.Renamed[longest] + name[len(longest):]
}

// A recordedKind says how the entities of one Kind are recorded.
type recordedKind struct {
	// number is that of the type in the file, or -1 if it is omitted.
	number int
	// from holds, for each recorded field, its place in the entity's state.
	from []int
}

// schema returns the types of a new file. It panics if Omit has a name that the
// game does not, since a secret would then be recorded.
func (c *replayCodec) schema(rate tickRate) (types []replayfile.Type, kinds []recordedKind) {
	unused := slices.DeleteFunc(slices.Clone(c.Omit), func(name string) bool { return c.messages.New(name) != nil })
	for _, info := range c.registry.Describe(int(rate)) {
		kind, stored := recordedKind{number: len(types)}, replayfile.Type{Name: info.Name}
		for i, f := range info.Fields {
			name := info.Name + "." + f.Name
			unused = slices.DeleteFunc(unused, func(whole string) bool { return within(name, whole) })
			if !c.omits(name) && !f.Private {
				kind.from = append(kind.from, i)
			}
		}
		for _, i := range kind.from {
			stored.Fields = append(stored.Fields, storedField(info.Fields[i], kind.from))
		}
		if c.omits(info.Name) || info.Private {
			kind.number = -1
		} else {
			types = append(types, stored)
		}
		kinds = append(kinds, kind)
	}
	if len(unused) > 0 {
		panic(fmt.Sprintf("match: Game.Replays.Omit has %q, which is no entity type, field or message: write it like \"Tank\" or \"Tank.Pos\"", unused[0]))
	}
	return types, kinds
}

func storedField(f replica.FieldInfo, recorded []int) replayfile.Field {
	stored := replayfile.Field{Name: f.Name, Bits: f.Bits, Signed: f.Signed, Step: f.Step}
	if f.Counts {
		stored.Counts = 1
	}
	if velocity := slices.Index(recorded, f.Velocity); velocity >= 0 && f.Slope != 0 {
		stored.Velocity, stored.Gain = velocity, nearestInt32(f.Slope*(1<<16))
	}
	return stored
}

func nearestInt32(v float64) int32 {
	if math.IsNaN(v) {
		return 0
	}
	return int32(min(max(math.Round(v), math.MinInt32), math.MaxInt32))
}

// A conversion turns the entities of one of a file's types into today's.
type conversion struct {
	// known is false for a type that the game no longer has.
	known  bool
	kind   replica.Kind
	width  int
	fields []fieldConversion
}

type fieldConversion struct {
	from, to int
	// scale is the field's old step over today's.
	scale float64
}

// conversions matches a file's types to today's. unknown names what has no match.
func (c *replayCodec) conversions(h *replayfile.Header) (all []conversion, unknown []string) {
	types := c.registry.Describe(h.TickRate)
	for _, old := range h.Types {
		name := c.today(old.Name)
		kind := slices.IndexFunc(types, func(t replica.TypeInfo) bool { return t.Name == name })
		if kind < 0 {
			all, unknown = append(all, conversion{}), append(unknown, old.Name)
			continue
		}
		fields := types[kind].Fields
		made := conversion{known: true, kind: replica.Kind(kind), width: len(fields)}
		for from, f := range old.Fields {
			wanted := strings.TrimPrefix(c.today(old.Name+"."+f.Name), name+".")
			if to := slices.IndexFunc(fields, func(f replica.FieldInfo) bool { return f.Name == wanted }); to >= 0 {
				made.fields = append(made.fields, fieldConversion{from, to, f.Step / fields[to].Step})
			} else {
				unknown = append(unknown, old.Name+"."+f.Name)
			}
		}
		all = append(all, made)
	}
	return all, slices.DeleteFunc(unknown, func(name string) bool { return c.today(name) == "" })
}

// convert returns a file's values as today's state, in buffer.
func (c *conversion) convert(values, buffer []int32) []int32 {
	state := append(buffer[:0], make([]int32, c.width)...)
	for _, f := range c.fields {
		state[f.to] = values[f.from]
		if f.scale != 1 {
			state[f.to] = nearestInt32(float64(values[f.from]) * f.scale)
		}
	}
	return state
}

func newLike(msg wire.Message) wire.Message {
	return reflect.New(reflect.TypeOf(msg).Elem()).Interface().(wire.Message)
}

// storeBytes turns the encoding of a message of the same type as like into
// JSON. If like is nil, or the bytes are not such a message, the JSON is a string of base64.
func storeBytes(b []byte, like wire.Message) json.RawMessage {
	if like != nil && len(b) > 0 {
		if msg := newLike(like); wire.Unmarshal(b, msg) == nil {
			if text, err := json.Marshal(msg); err == nil {
				return text
			}
		}
	}
	text, _ := json.Marshal(b) // bytes always encode
	return text
}

// loadBytes is the inverse of storeBytes, in today's wire format.
func loadBytes(text json.RawMessage, like wire.Message) (b []byte, err error) {
	if len(text) == 0 || json.Unmarshal(text, &b) == nil {
		return b, nil
	}
	if like == nil {
		return nil, fmt.Errorf("it has %d bytes of JSON where the game expects none", len(text))
	}
	msg, err := loadMessage(text, newLike(like))
	if err != nil {
		return nil, err
	}
	return wire.Marshal(msg)
}

// loadMessage fills msg from JSON. The result has been through the wire format,
// so it is within the same limits as a message from a server.
func loadMessage(text json.RawMessage, msg wire.Message) (wire.Message, error) {
	// The limit bounds what a long list of empty objects would allocate.
	const maxObjects = 4 * MaxPlayers
	if strings.Count(string(text), ",") > 32*maxObjects || strings.Count(string(text), "{") > maxObjects {
		return nil, wire.ErrRange
	}
	if err := json.Unmarshal(text, msg); err != nil {
		return nil, err
	}
	b, err := wire.Marshal(msg)
	if err != nil {
		return nil, err
	}
	checked := newLike(msg)
	return checked, wire.Unmarshal(b, checked)
}
