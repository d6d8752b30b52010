package match

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lanfall-game/lanfall/net/wire"
)

// Counts are the numbers in one row of a Tally. What each means is up to the game.
type Counts [12]int32

// A Tally keeps a round's scores so that none is lost when the host changes.
//
// If the network splits, the match goes on under two hosts until they meet
// again, and only one of the two worlds can then be kept. A Tally remembers
// what was counted under which host, so the counts of both add up, and none is
// added twice. It must be up to date whenever [Rules.Save] returns.
type Tally struct {
	// own is what has been counted under this host, and others under each of the rest.
	own    term
	others []term
}

// A term is what was counted under one host.
type term struct {
	id uint64
	// version counts the changes, so that the newer of two copies can be told.
	version uint32
	rows    []tallyRow
	index   map[uint64]int
}

type tallyRow struct {
	key    uint64
	counts Counts
}

const (
	// maxOpenTerms is how many earlier terms keep their own rows. Older ones are
	// summed up, and can take no more news.
	maxOpenTerms = 6
	maxTerms     = 256
	maxTallyRows = 2 * maxPlayers
	closedTerm   = math.MaxUint32
)

func (t *term) get(key uint64) Counts {
	if i, ok := t.index[key]; ok {
		return t.rows[i].counts
	}
	return Counts{}
}

func (t *term) add(key uint64, more Counts, sign int32) {
	i, ok := t.index[key]
	if more == (Counts{}) || !ok && len(t.rows) == maxTallyRows {
		return
	}
	if !ok {
		if t.index == nil {
			t.index = map[uint64]int{}
		}
		i, t.index[key], t.rows = len(t.rows), len(t.rows), append(t.rows, tallyRow{key: key})
	}
	for n := range more {
		t.rows[i].counts[n] += sign * more[n]
	}
}

// Get returns a row's counts, under all hosts together. A key is usually a player's Key.
func (t *Tally) Get(key uint64) Counts {
	sum := t.own.get(key)
	for i := range t.others {
		for n, count := range t.others[i].get(key) {
			sum[n] += count
		}
	}
	return sum
}

// Add adds to one of a row's counts.
func (t *Tally) Add(key uint64, column int, amount int32) {
	counts := t.Get(key)
	counts[column] += amount
	t.Set(key, counts)
}

// Set gives a row's counts. The difference from Get is put down to this host.
func (t *Tally) Set(key uint64, counts Counts) {
	before := t.Get(key)
	if before == counts {
		return
	}
	for t.own.id == 0 {
		t.own.id = rand.Uint64()
	}
	t.own.version++
	t.own.add(key, counts, 1)
	t.own.add(key, before, -1)
}

// merge takes in the terms that are new, or newer than those known, and reports whether there were any.
func (t *Tally) merge(terms []term) (gained bool) {
	for _, theirs := range terms {
		switch i := slices.IndexFunc(t.others, func(known term) bool { return known.id == theirs.id }); {
		case theirs.id == t.own.id:
		case i < 0 && len(t.others) < maxTerms-1:
			t.others, gained = append(t.others, theirs), true
		case i >= 0 && theirs.version > t.others[i].version && theirs.version != closedTerm:
			t.others[i], gained = theirs, true
		}
	}
	for i := range len(t.others) - maxOpenTerms {
		old := &t.others[i]
		old.version = closedTerm
		if i > 0 {
			for _, row := range old.rows {
				t.others[0].add(row.key, row.counts, 1)
			}
			old.rows, old.index = nil, nil
		}
	}
	return gained
}

// terms lists all that has been counted, oldest first.
func (t *Tally) terms() []term {
	if t.own.id == 0 {
		return t.others
	}
	return append(slices.Clip(t.others), t.own)
}

// wireTerm keeps to whole bytes, so that two saved states in a row differ little.
func wireTerm(c *wire.Codec, t *term) {
	wire.Bits(c, &t.id, 64)
	wire.Bits(c, &t.version, 32)
	var buffer [len(Counts{}) * binary.MaxVarintLen32]byte
	wire.Slice(c, &t.rows, maxTallyRows, func(c *wire.Codec, row *tallyRow) {
		packed := buffer[:0]
		for _, count := range row.counts {
			packed = binary.AppendVarint(packed, int64(count))
		}
		c.Bytes(&packed, len(buffer))
		wire.Bits(c, &row.key, 64)
		for n := 0; c.Reading() && n < len(row.counts); n++ {
			count, size := binary.Varint(packed)
			row.counts[n], packed = int32(count), packed[max(size, 0):]
		}
	})
	if c.Reading() {
		t.index = make(map[uint64]int, len(t.rows))
		for i, row := range t.rows {
			t.index[row.key] = i
		}
	}
}
