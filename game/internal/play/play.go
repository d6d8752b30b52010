// Package play puts servers and clients together in the four ways of playing:
// alone, as a host, as a guest and as a dedicated server. It owns their sockets,
// goroutines and clocks. Only the transport differs between the ways.
package play

import (
	"crypto/hkdf"
	"crypto/sha256"
	"math/rand/v2"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/conf"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

// UsualBots is how many bots a match with a window has unless told otherwise.
const UsualBots = 5

// Options say what to play and who plays.
type Options struct {
	// Config's match settings matter to whoever runs the server. Its Password
	// is the one to set, or the one to give.
	conf.Config
	Library arena.Library

	Player string
	// Colour indexes scene.Paints.
	Colour int
	// Secret lets a server recognise the player on a return. Without one the
	// player is new each time.
	Secret []byte

	// Link makes the player's connection, or all of a dedicated server's, worse.
	Link netsim.Link
	// OnNews, if set, hears of joins, leaves, kills and the like, from another
	// goroutine. It must not block.
	OnNews func(proto.News)
}

var messageTypes = proto.Types()

// SessionConfig is what both ends of a connection start from. With a password
// it takes about 0.2 s.
func (o *Options) SessionConfig() session.Config {
	return session.Config{
		Name: o.ProtocolName, Version: o.ProtocolVersion, Types: messageTypes,
		Timeout: o.Timeout, Key: session.DeriveKey(o.ProtocolName, o.Password),
	}
}

// identity is the player's key. The name is part of it, so that two windows on
// one machine are two players.
func (o *Options) identity() session.Identity {
	if len(o.Secret) == 0 {
		return session.NewIdentity()
	}
	key, err := hkdf.Key(sha256.New, o.Secret, nil, "player "+proto.CleanName(o.Player), len(session.Identity{}))
	if err != nil {
		return session.NewIdentity()
	}
	return session.Identity(key)
}

func impair(sock transport.Socket, link Link) *netsim.Socket {
	return netsim.Wrap(sock, link, rand.Uint64())
}
