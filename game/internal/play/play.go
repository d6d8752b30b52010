// Package play starts the four ways of playing on package match: alone, as a
// host, as a guest and as a dedicated server. It adds what config.txt decides,
// the status port, and a goroutine that keeps a client running behind a blocked window.
package play

import (
	"crypto/hkdf"
	"crypto/sha256"
	"io/fs"
	"net/netip"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/play/conf"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/bans"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
)

// UsualBots is how many bots a match with a window has unless told otherwise.
const UsualBots = 5

// Options say what to play and who plays.
type Options struct {
	// Config's match settings matter to whoever runs the server. Its Password
	// is the one to set, or the one to give.
	conf.Config
	Library arena.Library
	// Results is where finished matches are saved, and Bans where a server's are. Either may be zero.
	Results results.Store
	Bans    bans.File
	// Replays is the folder of the recordings, or empty for none.
	Replays string
	// Reread, if set, reads the options again for a dedicated server's reload.
	Reread func() (Options, error)
	// Release is the version that a server's page shows.
	Release string
	// BrowserSource is what the game for browsers is compiled from. Without it the page offers none.
	BrowserSource fs.FS
	// SocketURL is where a game in a browser reaches the match at PageMatch.
	SocketURL string
	PageMatch netip.AddrPort

	Player string
	// Colour indexes scene.Paints.
	Colour int
	// Secret lets a server recognise the player on a return. Without one the
	// player is new each time.
	Secret []byte
	// Account tells apart players who share a Secret, as two windows on one machine do.
	Account string
	// Spectate joins only to watch.
	Spectate bool

	// Link makes the player's connection, or all of a dedicated server's, worse.
	Link netsim.Link
	// OnLog, if set, hears of joins, leaves, kills and the like, from another
	// goroutine. It must not block.
	OnLog func(proto.LogEntry)
	// onWarning is OnLog for what a player's own server has to say about its page.
	onWarning func(proto.LogEntry)
}

// NewGame describes Lanfall, as this config names it, to package match.
func (o *Options) NewGame() proto.Game { return proto.NewGame(o.ProtocolName, o.ProtocolVersion) }

// MatchOptions is what both a server and a client start from. With a password it takes about 0.2 s.
func (o *Options) MatchOptions() match.Options {
	return match.Options{
		Key: session.DeriveKey(o.ProtocolName, o.Password), AdminKey: o.adminKey(), Link: o.Link,
		MaxPeople: o.MaxPeople(), TickRate: int(o.TickRate), Replays: o.recordInto(),
		Discovery: match.Discovery{Port: o.Game, AnnouncePort: o.ServerBroadcast, QueryPort: o.ClientBroadcast},
		Recovery:  match.Recovery{Timeout: o.Timeout, SeatHold: o.SeatHold, NoMigration: !o.Migration},
	}
}

// Identity is the player's key. It stays the same when the player takes another name.
func (o *Options) Identity() session.Identity {
	if len(o.Secret) == 0 {
		return session.NewIdentity()
	}
	key, err := hkdf.Key(sha256.New, o.Secret, nil, "player "+o.Account, len(session.Identity{}))
	if err != nil {
		return session.NewIdentity()
	}
	return session.Identity(key)
}
