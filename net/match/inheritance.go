package match

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/lanfall-game/lanfall/net/internal/migrate"
	"github.com/lanfall-game/lanfall/net/internal/patch"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/wire"
)

// ErrIncomplete is what the Err of [Promoted] wraps if the match goes on without
// some of its state. The hidden state opens only with another guest's help, so a
// guest who is left alone by a crash lacks it, as does one who was not among the
// first two heirs. The new host then has the players, the Tally, the result of
// [Rules.Save], and the entities that it was being sent.
var ErrIncomplete = errors.New("the match goes on without what was hidden from this player")

// maxChain bounds the bytes of sealed patches that a backup keeps.
const maxChain = 16 * maxBackupState

// inheritances is a client's end of the checkpoints.
type inheritances struct {
	// byContent holds what the client could take over with the present round's
	// content and, while it fetches that, with the content before.
	byContent map[[32]byte]*inheritance
	incoming  incomingCheckpoint
}

// incomingCheckpoint is what the present connection has brought. The two kinds of update overtake each other.
type incomingCheckpoint struct {
	// publics holds the newest public part of each of the last few checkpoints, oldest first.
	publics    []publicPart
	backup     backupParts
	chainBytes int
}

type publicPart struct {
	serial   uint32
	gameTick int64
	data     []byte
	// of is the inheritance of the round that it describes.
	of *inheritance
}

type backupParts struct {
	serial   uint32
	gameTick int64
	entities []byte
	sealed   [][]byte
}

// An inheritance is the match as a client could take it over.
type inheritance struct {
	newest publicPart
	// public and backup are the newest whole checkpoint, if backup has a serial.
	public publicPart
	backup backupParts
	// committed is the serial of the oldest checkpoint that may be used.
	committed uint32
	seen      seenEntities
}

// seenEntities is what a client's snapshots last held.
type seenEntities struct {
	round    uint64
	gameTick int64
	mirror   *replica.Mirror
	// players holds the entities that belonged to players.
	players []replica.ID
}

// of returns the inheritance for a content.
func (in *inheritances) of(hash [32]byte) *inheritance {
	if in.byContent == nil {
		in.byContent = map[[32]byte]*inheritance{}
	}
	if in.byContent[hash] == nil {
		in.byContent[hash] = new(inheritance)
	}
	return in.byContent[hash]
}

// keepOnly forgets the inheritances for other contents.
func (in *inheritances) keepOnly(hashes ...[32]byte) {
	maps.DeleteFunc(in.byContent, func(hash [32]byte, _ *inheritance) bool { return !slices.Contains(hashes, hash) })
}

var errBadPatch = errors.New("a patch that does not fit the saved state")

func (in *inheritances) takePublic(update *publicUpdate, content [32]byte) error {
	const keptPublics = 16
	publics, of := in.incoming.publics, in.of(content)
	var base []byte
	if len(publics) > 0 {
		base = publics[len(publics)-1].data
	} else {
		// The serials of an earlier connection mean nothing on this one.
		of.backup, of.committed = backupParts{}, 0
	}
	data, ok := update.patch.Apply(base)
	if !ok || len(data) > maxPublicState {
		return errBadPatch
	}
	of.newest = publicPart{update.serial, update.gameTick, data, of}
	publics = slices.DeleteFunc(publics, func(p publicPart) bool { return p.serial == update.serial })
	in.incoming.publics = append(publics[max(len(publics)+1-keptPublics, 0):], of.newest)
	in.pair()
	return nil
}

func (in *inheritances) takeBackup(update *backupUpdate) error {
	incoming := &in.incoming
	entities, ok := update.entities.Apply(incoming.backup.entities)
	sealed := incoming.backup.sealed
	if update.restarts {
		sealed, incoming.chainBytes = nil, 0
	}
	if len(update.sealed) > 0 {
		sealed = append(sealed, slices.Clone(update.sealed))
		incoming.chainBytes += len(update.sealed) + updateOverhead
	}
	if !ok || incoming.chainBytes > maxChain {
		return errBadPatch
	}
	incoming.backup = backupParts{update.serial, update.gameTick, entities, sealed}
	in.pair()
	return nil
}

// pair notes a checkpoint of which all parts have come.
func (in *inheritances) pair() {
	for _, public := range in.incoming.publics {
		if public.serial == in.incoming.backup.serial {
			public.of.public, public.of.backup = public, in.incoming.backup
		}
	}
}

// open returns the best state that there is to go on from. key is zero if nobody has brought it.
func (in *inheritance) open(key migrate.Key) (*continuation, error) {
	if in.newest.data == nil {
		return nil, errors.New("the host was gone before it had sent the match's state")
	}
	from, err := newContinuation(in.newest)
	if err != nil {
		return nil, err
	}
	whole, entities, err := in.openWhole(from.public.round)
	if err != nil {
		return nil, err
	}
	if whole != nil {
		if hidden, err := in.backup.unseal(key); err == nil {
			whole.hidden = hidden
			return whole, nil
		}
		if entities.hidesMore {
			whole.missing = fmt.Errorf("%w: the addresses of bans, messages under way, and the states of players who had left", ErrIncomplete)
		}
		if !entities.hidesPlay {
			return whole, nil
		}
	}

	// The snapshots' entities agree with each other and include the player's own, which a checkpoint's would not.
	from.missing, from.inexact = ErrIncomplete, true
	if seen := &in.seen; seen.mirror != nil && seen.round == from.public.round.ID {
		from.gameTick = max(from.gameTick, seen.gameTick)
		from.putEntities = func(w *replica.World) error { return seen.put(w, from.public.players) }
	} else if whole != nil {
		from.putEntities = whole.putEntities
	}
	return from, nil
}

// openWhole returns the newest whole checkpoint, or nil if there is none that is recent.
func (in *inheritance) openWhole(round roundInfo) (*continuation, entityState, error) {
	var entities entityState
	age := in.newest.gameTick - in.backup.gameTick
	if in.backup.serial == 0 || in.backup.serial < in.committed || age > tickRate(round.TickRate).ticks(maxCheckpointGap+migrate.SuspectAfter) {
		return nil, entities, nil
	}
	whole, err := newContinuation(in.public)
	if err == nil {
		err = wire.Unmarshal(in.backup.entities, &entities)
	}
	if err != nil {
		return nil, entities, err
	}
	whole.gameTick = in.backup.gameTick
	whole.putEntities = func(w *replica.World) error { return w.Restore(entities.entities) }
	return whole, entities, nil
}

func newContinuation(part publicPart) (*continuation, error) {
	from := &continuation{serial: part.serial, gameTick: part.gameTick}
	if err := wire.Unmarshal(part.data, &from.public); err != nil {
		return nil, fmt.Errorf("the old host's state cannot be read: %w", err)
	}
	return from, nil
}

func (b *backupParts) unseal(key migrate.Key) (state hiddenState, err error) {
	var data []byte
	for _, sealed := range b.sealed {
		plain, err := sealer(key).Open(nil, nil, sealed, nil)
		if err != nil {
			return state, err
		}
		var change patch.Patch
		if err := wire.Unmarshal(plain, &change); err != nil {
			return state, err
		}
		var ok bool
		if data, ok = change.Apply(data); !ok {
			return state, errBadPatch
		}
	}
	return state, wire.Unmarshal(data, &state)
}

// put adds the entities to a World, except those of players whom the saved roster lacks.
func (seen *seenEntities) put(w *replica.World, roster []*Player) error {
	err := w.Put(seen.mirror.Slots())
	for _, id := range seen.players {
		if !slices.ContainsFunc(roster, func(p *Player) bool { return p.Entity == id }) {
			w.Remove(id)
		}
	}
	return err
}
