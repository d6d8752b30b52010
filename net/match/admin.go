package match

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// Remote administration takes one connection for each command:
//
//	administrator               server
//	adminCommand          ->
//	                      <-    adminAnswer

const (
	// maxAdminCommand and maxAdminAnswer are in bytes.
	maxAdminCommand, maxAdminAnswer = 4 << 10, 8 << 20
	// adminWithin is how long an administrator's connection may last.
	adminWithin = 30 * time.Second
)

type adminCommand struct{ name, line string }

func (m *adminCommand) Wire(c *wire.Codec) {
	wireName(c, &m.name)
	c.String(&m.line, maxAdminCommand)
}

type adminAnswer struct{ data []byte }

func (m *adminAnswer) Wire(c *wire.Codec) { c.Rest(&m.data) }

// An AdminRequest is a command from somebody who has proved [Options.AdminKey].
type AdminRequest struct {
	// Name is what the sender calls themselves. It is printable, but Command may not be.
	Name, Command string
	Addr          netip.AddrPort

	server *Server
	peer   session.Peer
}

// Answer sends an answer of up to 8 MiB, now or after some work in the background. It needs the mutex.
func (r *AdminRequest) Answer(data []byte) {
	network := &r.server.network
	network.do(func() {
		// Only Reliable messages still leave if the command stops the server.
		channel := session.Reliable
		if len(data) > 1<<10 {
			channel = session.Bulk
		}
		if len(data) > maxAdminAnswer || network.Send(r.peer, channel, &adminAnswer{data}) != nil {
			network.Kick(r.peer, "the answer is too large to send")
		}
	})
}

// SetAdminKey replaces [Options.AdminKey]. The zero Key turns remote administration off.
func (s *Server) SetAdminKey(key session.Key) { s.network.do(func() { s.network.SetAdminKey(key) }) }

// SetBans replaces the list that [Server.Ban] adds to, as with one that the game
// has kept in a file. It removes nobody who has joined.
func (s *Server) SetBans(bans []session.Ban) { s.network.do(func() { s.network.SetBans(bans) }) }

// admins are the administrators who are connected.
type admins map[session.Peer]*adminConnection

type adminConnection struct {
	deadline time.Time
	asked    bool
}

// handle deals with an event if it is an administrator's, and reports whether it was.
func (a admins) handle(s *Server, ev session.Event) bool {
	conn := a[ev.Peer]
	command, isCommand := ev.Message.(*adminCommand)
	switch {
	case ev.Kind == session.Joined && s.network.IsAdmin(ev.Peer):
		a[ev.Peer] = &adminConnection{deadline: s.now.Add(adminWithin)}
	case conn == nil:
		return false
	case ev.Kind == session.Left:
		delete(a, ev.Peer)
	case isCommand && !conn.asked:
		conn.asked = true
		s.rules.admin(&AdminRequest{Name: command.name, Command: command.line, Addr: s.network.Addr(ev.Peer), server: s, peer: ev.Peer})
	}
	return true
}

// expire ends the connections that have lasted too long, and reports wrong guesses.
func (a admins) expire(s *Server) {
	maps.DeleteFunc(a, func(peer session.Peer, conn *adminConnection) bool {
		late := s.now.After(conn.deadline)
		if late {
			s.network.Kick(peer, "the command took too long")
		}
		return late
	})
	for _, addr := range s.network.TakeAdminGuesses() {
		s.rules.adminRefused(addr)
	}
}

// An AdminCall is one command on its way to a server. It belongs to one goroutine at a time.
type AdminCall struct {
	// Answer or Err is set once Update has returned true. Err is a
	// [session.Reason] if the server would not take the command.
	Answer []byte
	Err    error

	client *session.Client
	done   bool
}

// Administer gives a command to the [Rules.Admin] of the server at address, and
// waits for the answer. It needs [Options.AdminKey] but no Key, and works when
// the server is full. The server is told Options.Player as the sender's name.
// A command has at most 4 KiB.
func (g Game[P, C]) Administer(ctx context.Context, address, command string, opts Options) ([]byte, error) {
	call, err := g.CallAdmin(ctx, address, command, opts)
	if err != nil {
		return nil, err
	}
	poll := time.NewTicker(2 * time.Millisecond)
	defer poll.Stop()
	for !call.Update(time.Now()) {
		select {
		case <-ctx.Done():
			call.finish(time.Now(), nil, ctx.Err())
		case <-poll.C:
		}
	}
	return call.Answer, call.Err
}

// CallAdmin is Administer for a caller that has its own loop or clock.
func (g Game[P, C]) CallAdmin(ctx context.Context, address, command string, opts Options) (*AdminCall, error) {
	if err := g.open(&opts, 0, false); err != nil {
		return nil, err
	}
	client, err := g.dialAdmin(ctx, address, command, opts)
	if err != nil {
		return nil, errors.Join(err, opts.Socket.Close())
	}
	return &AdminCall{client: client}, nil
}

func (g *Game[P, C]) dialAdmin(ctx context.Context, address, command string, opts Options) (*session.Client, error) {
	switch {
	case opts.AdminKey == (session.Key{}):
		return nil, errors.New("match: Options.AdminKey is zero: get it from session.DeriveAdminKey")
	case len(command) > maxAdminCommand:
		return nil, fmt.Errorf("the command has %d bytes; the limit is %d", len(command), maxAdminCommand)
	}
	addr, err := g.Find(ctx, address, opts)
	if err != nil {
		return nil, err
	}
	cfg := g.sessionConfig(opts)
	cfg.AsAdmin, cfg.MaxMessage = true, 0
	client, err := session.Dial(cfg, opts.Socket, addr)
	if err != nil {
		return nil, err
	}
	return client, client.Send(session.Reliable, &adminCommand{protocol.Clean(opts.Player, MaxName), command})
}

// Update reads and writes the network, and reports whether the call has ended.
// Call it until it has, which also closes the socket.
func (c *AdminCall) Update(now time.Time) (done bool) {
	if c.done {
		return true
	}
	for ev := range c.client.Poll(now) {
		if answer, ok := ev.Message.(*adminAnswer); ok {
			return c.finish(now, answer.data, nil)
		} else if ev.Kind == session.Left {
			return c.finish(now, nil, ev.Reason)
		}
	}
	c.client.Flush(now)
	return false
}

func (c *AdminCall) finish(now time.Time, answer []byte, err error) (done bool) {
	c.Answer = answer
	c.Err = err
	c.done = true
	_ = c.client.Close(now) // the outcome is known, and the server times a lost goodbye out
	return true
}

// ServerAddr returns the address at which the client has reached the match, for
// [Game.Administer]. It is zero while the client's own program is the host.
func (c *Client[P, C]) ServerAddr() netip.AddrPort { return c.node.HostAddr() }
