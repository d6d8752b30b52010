// Package replayfile writes and reads replay files; docs/replays.md describes the format.
//
// Replays are users' data, so version 1 of the format is frozen. This package
// therefore shares no code with the wire, which may change in any release.
//
//	file:   magic version:u16  header  [content]  { block }  [end]
//	chunk:  kind:u8 length:u32 payload crc32:u32
//
// Nothing here is safe for concurrent use, except that any number of
// goroutines may read one File.
package replayfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"
)

const (
	// magic holds both kinds of line end, so that a copy made in text mode is noticed.
	magic = "\x89RPL\r\n\x1a\n"
	// Version is the newest format, which is the one written.
	Version = 1

	headerChunk, contentChunk, keyChunk, deltaChunk, endChunk = 'H', 'C', 'K', 'D', 'E'

	prefixSize = len(magic) + 2
	// A chunk's kind and length come before its payload, and its checksum after.
	chunkHead, chunkOverhead = 5, 9
	endSize                  = chunkOverhead + 5
)

// The limits keep the time and the memory that a file takes in proportion to its size.
const (
	// MaxSize is the largest file, and MaxContent the largest content, in bytes.
	MaxSize, MaxContent = 2 << 30, 64 << 20
	// MaxSlots bounds the entities at one time, and MaxValues their fields together.
	MaxSlots, MaxValues = 1 << 15, 1 << 19
	// MaxPlayers bounds a player's ID.
	MaxPlayers = 4096

	maxTypes, maxFields = 256, 256
	maxHeader           = 4 << 20
	maxBlocks           = 1 << 20
	maxBlockFrames      = 256
	// maxBlock bounds each half of a block once it is inflated.
	maxBlock = 8 << 20
	// maxGroupBlocks and maxGroup bound what lies between two keyframes, and so the cost of a seek.
	maxGroupBlocks, maxGroup = 64, 16 << 20
	// Deflated bytes may grow maxRatio times, plus ratioSlack.
	maxRatio, ratioSlack = 32, 512
	maxTick              = 1 << 50
)

// The ways in which a file can be refused.
var (
	ErrForeign = errors.New("not a replay")
	ErrNewer   = errors.New("from a newer release")
	ErrDamaged = errors.New("damaged")
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w (%s)", ErrDamaged, fmt.Sprintf(format, args...))
}

// A Header says what was recorded, and how its entities are laid out.
type Header struct {
	Game     string    `json:"game"`
	TickRate int       `json:"tick_rate"`
	Round    uint64    `json:"round,string"`
	Started  time.Time `json:"started"`
	// Resumed marks a recording that a new host began in mid-round.
	Resumed bool            `json:"resumed,omitempty"`
	Setup   json.RawMessage `json:"setup,omitempty"`
	// ContentHash is the game's name for the content.
	ContentHash []byte `json:"content_hash,omitempty"`
	Types       []Type `json:"types"`
}

// A Type is one kind of entity.
type Type struct {
	Name   string  `json:"name"`
	Fields []Field `json:"fields"`
}

// A Field is one integer of an entity. It stands for that many Steps.
type Field struct {
	Name   string  `json:"name"`
	Bits   int     `json:"bits"`
	Signed bool    `json:"signed,omitempty"`
	Step   float64 `json:"step"`
	// In each frame the field is expected to grow by Counts, and by Gain
	// 65,536ths of the field with the number Velocity.
	Counts   int32 `json:"counts,omitempty"`
	Velocity int   `json:"velocity,omitempty"`
	Gain     int32 `json:"gain,omitempty"`
}

func (h *Header) check() error {
	if h.TickRate < 1 || h.TickRate > 1000 || len(h.Types) > maxTypes {
		return damaged("a tick rate of %d and %d types", h.TickRate, len(h.Types))
	}
	for number, t := range h.Types {
		if len(t.Fields) > maxFields {
			return damaged("type %d has %d fields", number, len(t.Fields))
		}
		for _, f := range t.Fields {
			if f.Bits < 1 || f.Bits > 32 || f.Velocity < 0 || f.Velocity >= len(t.Fields) || !(f.Step > 0) || math.IsInf(f.Step, 0) {
				return damaged("type %d has an impossible field", number)
			}
		}
	}
	return nil
}

// expected is the likeliest value of field i in the next frame. The fields before it have their new values already.
func (f *Field) expected(i int, values []int32) int32 {
	return values[i] + f.Counts + int32((int64(values[f.Velocity])*int64(f.Gain)+1<<15)>>16)
}

// shortest is the difference nearest to zero that equals d in the field's width.
func (f *Field) shortest(d int32) int32 {
	spare := uint(32-f.Bits) & 31
	return d << spare >> spare
}

// wrap reduces v to the field's range.
func (f *Field) wrap(v int32) int32 {
	if f.Signed {
		return f.shortest(v)
	}
	spare := uint(32-f.Bits) & 31
	return int32(uint32(v) << spare >> spare)
}

// An Event is something that happened in a frame. It has one of Roster, Player, Left and Message.
type Event struct {
	// Frame counts from the start of the block in the file, and from the start of the file elsewhere.
	Frame int `json:"frame"`
	// Roster is everybody who was there before a keyframe.
	Roster []Member `json:"roster,omitzero"`
	// Player has joined or changed. Left has left, for the Reason.
	Player *Member `json:"player,omitempty"`
	Left   *int    `json:"left,omitempty"`
	Reason string  `json:"reason,omitempty"`
	// Message is one of the game's, of the named Type.
	Type    string          `json:"type,omitempty"`
	Message json.RawMessage `json:"message,omitempty"`
}

// A Member is a person or a bot.
type Member struct {
	ID   int    `json:"id"`
	Key  uint64 `json:"key,string"`
	Name string `json:"name"`
	Bot  bool   `json:"bot,omitempty"`
	Host bool   `json:"host,omitempty"`
	// Entity is the generation of the player's entity times 65,536, plus its slot.
	Entity uint32          `json:"entity,omitempty"`
	Info   json.RawMessage `json:"info,omitempty"`
}

// An Entity is what a slot holds. Its Generation is zero if that is nothing.
type Entity struct {
	Generation uint16
	Type       int
	Values     []int32
}

// reset makes the entity a new one, whose values are zero.
func (e *Entity) reset(generation uint16, number, fields int) {
	*e = Entity{generation, number, append(e.Values[:0], make([]int32, fields)...)}
}

// An entry of a frame starts with the number of slots skipped, shifted left by opBits, and one of these.
const (
	opEnd = iota
	opChange
	opCreate
	opRemove
	opBits = 2
)

// groupSize is how many fields share one byte of "differs" bits.
const groupSize = 8
