package match

import (
	"cmp"
	"io/fs"
	"time"

	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/internal/migrate"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/replay"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

// Options say who plays, and how. The zero value works.
type Options struct {
	// Player is the player's name. JoinData goes with it to [Rules.Admit].
	Player   string
	JoinData []byte
	// Identity lets a server recognise a player who comes back, also after the
	// program has been restarted. If zero it is new, and lasts as long as the Client.
	Identity session.Identity
	// Key locks a server, or opens it; get it from [session.DeriveKey].
	Key session.Key
	// AdminKey turns on a server's [Rules.Admin], or opens it; get it from
	// [session.DeriveAdminKey]. It is not passed to a new host, who uses their own.
	AdminKey session.Key
	// Link makes a client's connection, or all of a dedicated server's, worse.
	Link netsim.Link

	// MaxPeople bounds the people in a match, with those whose place is held: 32 if zero.
	MaxPeople int
	// TickRate, if not zero, replaces the Game's on a server.
	TickRate int
	// Page, if not nil, is the files that a server serves over HTTP at its port: an
	// index.html and the game built for js. There Join with no address reaches that server.
	Page fs.FS
	// Resume, if not nil, is a result of [Server.SaveGame] that the server goes on from.
	Resume []byte
	// Replays is where a server records its rounds. With no Dir it records none.
	Replays replay.Folder

	Discovery
	Recovery
	Driver

	// madeIdentity is set if the game gave no Identity.
	madeIdentity bool
}

// Discovery is the part of Options that says where a server is found.
type Discovery struct {
	// ServerName is shown in lists of servers. It is the game's name if empty.
	ServerName string
	// Unlisted keeps a server out of the lists on the LAN, so that it is joined by address only.
	Unlisted bool
	// Port is the server's, for UDP and for WebSockets. If zero, a server takes any free one, and is found by discovery.
	Port uint16
	// AnnouncePort and QueryPort are those of [discover.Config].
	AnnouncePort, QueryPort uint16
}

// Recovery is the part of Options that says what follows a broken connection.
type Recovery struct {
	// Timeout is the silence that ends a connection, 5 s if zero. The client then
	// looks for the match for Patience, 5 minutes if zero.
	Timeout, Patience time.Duration
	// SeatHold is how long a server then holds the player's place: 60 s if zero, and not at all if negative.
	SeatHold time.Duration
	// NeverHost keeps a client from taking a match over. A browser never does.
	NeverHost bool
	// NoMigration ends a hosted match with its host, although the Rules could save it.
	NoMigration bool
}

// Driver is the part of Options for tests and measurements, and for a program that brings its own socket.
type Driver struct {
	// Socket, if set, is used instead of a new UDP socket with WebSockets (see package ws), and closed at the end.
	Socket transport.Socket
	// Manual starts no goroutine and announces nothing on the LAN. The caller
	// calls [Server.Update], also for the [Client.Server] of a client that hosts.
	Manual bool
	// FirstTick is where a new server's count of ticks starts.
	FirstTick int64
	// OnTick, if set, is told after each tick what it cost in real time.
	OnTick func(TickCost)
}

// TickCost is the real time that one of the server's ticks took.
type TickCost struct {
	Total time.Duration
	// Snapshots is the part from the end of Update to the last packet: publishing,
	// interest management, encoding, encrypting and sending. Sent counts the snapshots.
	Snapshots time.Duration
	Sent      int
	// Recording is the part that the Recorder took. Compressing and writing happen outside the tick.
	Recording time.Duration
}

// spareConnections is how many more connections than people a server takes. So a
// player can return before their old connection has timed out, and it is the
// roster that tells a stranger that the match is full.
const spareConnections = 8

func (g *Game[P, C]) sessionConfig(opts Options) session.Config {
	types := new(session.Types)
	registerMessages(types)
	migrate.Register(types)
	return session.Config{
		Name: g.Name, Version: g.Version, Types: types,
		Fingerprint: session.Fingerprint{Messages: g.messageTypes().Fingerprint(), Schema: g.registry().Fingerprint(), Rules: g.Revision + 1},
		MaxPeers:    min(opts.maxPeople()+spareConnections, MaxPlayers), MaxMessage: maxRequest + envelopeOverhead,
		Timeout: opts.Timeout, Key: opts.Key, Identity: opts.Identity, AdminKey: opts.AdminKey,
	}
}

func (g *Game[P, C]) discovery(opts Options) discover.Config {
	return discover.Config{Name: g.Name, Version: g.Version, AnnouncePort: opts.AnnouncePort, QueryPort: opts.QueryPort}
}

func (o *Options) maxPeople() int { return cmp.Or(o.MaxPeople, 32) }

func (o *Options) seatHold() time.Duration { return cmp.Or(o.SeatHold, time.Minute) }
