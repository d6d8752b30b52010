package match

import (
	"strconv"
	"time"

	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A Stage is how far a client has come. A new round goes back to Loading, and a
// new host to Connecting.
type Stage uint8

// The stages.
const (
	Connecting Stage = iota
	Downloading
	Loading
	Playing
	Ended
)

// String returns the name of the constant.
func (s Stage) String() string {
	return nameOf(uint8(s), "Connecting", "Downloading", "Loading", "Playing", "Ended")
}

func nameOf(value uint8, names ...string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return strconv.Itoa(int(value))
}

// An EventKind says what an Event is about.
type EventKind uint8

const (
	// PlayerJoined and PlayerLeft tell of a Player, the client's own included.
	// Earlier marks those who were there when this connection began. PlayerLeft has a Reason.
	PlayerJoined EventKind = iota + 1
	PlayerLeft
	// PlayerChanged tells that a Player has a new name, or has become the host.
	PlayerChanged
	// Message brings one of the game's messages, once the entities that were
	// added before it was sent are drawn.
	Message
	// Added and Removed tell of an Entity when the moment being drawn reaches
	// its arrival or its end, so that a shell is seen to land before it bursts.
	// The Entity has its last state, and tells whether it is gone or only Hidden.
	// After RoundBegan and Lost all entities are gone, with no Removed for each.
	Added
	Removed
	// Snapshot tells that a snapshot has come, and that the prediction has been checked against it.
	Snapshot

	// RoundBegan tells of a new [Client.Round]. A game that sets LoadsContent
	// then looks for the content. If it lacks it, it calls [Client.Download] and
	// waits for Downloaded. With the content loaded it calls [Client.Loaded], and
	// once it can draw it, [Client.Ready].
	RoundBegan
	Downloaded

	// Lost tells that the connection has ended, for the Reason, and that the client
	// is looking for the match. Heir is who should take over, or empty if nobody can.
	Lost
	// Moving tells that the match has been found, at the player called Heir.
	Moving
	// Promoted tells that this client's player is the host now. Err wraps
	// [ErrIncomplete] if the match goes on without some of its state. Any other Err
	// says why it could not be taken up at all, so that a new one has begun.
	Promoted

	// ReplayArrived answers [Client.FetchReplay], with a Replay or else an Err.
	// HighlightArrived brings the Replay of [Recorder.SendHighlight].
	ReplayArrived
	HighlightArrived
	// Seeked tells that a [Playback] has started, or jumped to another time. The
	// game forgets all players and entities; no event removes them. The players
	// and the messages of the last 10 s follow, marked Earlier.
	Seeked

	// PlayerDropped tells that another Player's connection has broken and that their
	// place is held. PlayerReturned or PlayerLeft follows. A client whose own
	// connection breaks gets Lost, and RoundBegan when it is back.
	PlayerDropped
	PlayerReturned
	// Undelivered returns a Message that [Client.Send] took, but that the match may
	// not include: the host crashed, its side of a split was dropped, or the client has
	// ended. Message is nil if it stands for those before the last 256.
	Undelivered
)

// String returns the name of the constant.
func (k EventKind) String() string {
	return nameOf(uint8(k), "0", "PlayerJoined", "PlayerLeft", "PlayerChanged", "Message", "Added", "Removed", "Snapshot",
		"RoundBegan", "Downloaded", "Lost", "Moving", "Promoted", "ReplayArrived", "HighlightArrived", "Seeked",
		"PlayerDropped", "PlayerReturned", "Undelivered")
}

// An Event is something that [Client.Update] has to report.
type Event struct {
	Kind    EventKind
	Player  Member
	Earlier bool
	Reason  session.Reason
	Message wire.Message
	Entity  *replica.Entity
	Heir    string
	Err     error
	Replay  *FetchedReplay
	// Ago is how long before a Playback's Position a player's event or a message happened.
	Ago time.Duration
}

func entityEvent(change replica.Change) Event {
	if change.Removed {
		return Event{Kind: Removed, Entity: change.Entity}
	}
	return Event{Kind: Added, Entity: change.Entity}
}
