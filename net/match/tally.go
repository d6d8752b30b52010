package match

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/lanfall-game/lanfall/net/wire"
)

// Counts are the numbers in one row of a Tally. What each means is up to the game.
type Counts [12]int32

// maxTallyRows bounds the rows of a Tally. Further ones stay zero.
const maxTallyRows = 2 * MaxPlayers

// A Tally keeps a round's scores. They stay when a player leaves, and every heir
// is sent them, so they also reach a new host who lacks the hidden state.
type Tally struct{ rows map[uint64]Counts }

// Get returns a row's counts. A key is usually a player's Key.
func (t *Tally) Get(key uint64) Counts { return t.rows[key] }

// Add adds to one of a row's counts.
func (t *Tally) Add(key uint64, column int, amount int32) {
	counts := t.Get(key)
	counts[column] += amount
	t.Set(key, counts)
}

// Set gives a row's counts. A Tally holds 8,192 rows that are not zero.
func (t *Tally) Set(key uint64, counts Counts) {
	if t.rows == nil {
		t.rows = map[uint64]Counts{}
	}
	if _, exists := t.rows[key]; counts == (Counts{}) {
		delete(t.rows, key)
	} else if exists || len(t.rows) < maxTallyRows {
		t.rows[key] = counts
	}
}

// wire keeps to whole bytes and to one order, so that two saved states in a row differ little.
func (t *Tally) wire(c *wire.Codec) {
	keys := slices.Sorted(maps.Keys(t.rows))
	var buffer [len(Counts{}) * binary.MaxVarintLen32]byte
	wire.Slice(c, &keys, maxTallyRows, func(c *wire.Codec, key *uint64) {
		counts, packed := t.Get(*key), buffer[:0]
		for _, count := range counts {
			packed = binary.AppendVarint(packed, int64(count))
		}
		c.Bytes(&packed, len(buffer))
		wire.Bits(c, key, 64)
		if !c.Reading() {
			return
		}
		for n := range counts {
			count, size := binary.Varint(packed)
			counts[n], packed = int32(count), packed[max(size, 0):]
		}
		t.Set(*key, counts)
	})
}
