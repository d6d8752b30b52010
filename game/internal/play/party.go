package play

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/server/console"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// mostResultsRead is several evenings of the longest kind.
const mostResultsRead = 4 * results.MaxEvening

// startingPoint reads what a new server starts from: the first arena, the bans
// and the evening so far. The warnings are for whoever runs the server.
func (o *Options) startingPoint(solo bool, key session.Key) (start server.Options, warnings []string, err error) {
	start = server.Options{Solo: solo}
	start.Arena, start.Entry, warnings, err = o.firstArena()
	if err != nil {
		return start, nil, err
	}
	folder, fault := o.Results.Open(mostResultsRead)
	if fault != nil {
		warnings = append(warnings, wire.Clean(fmt.Sprintf("Warning: %v.", fault), 400))
	}
	start.Key = key
	if last, goesOn := folder.Last(solo, key, time.Now()); goesOn {
		start.Evening = last
	} else {
		start.Earlier = last
	}
	if solo {
		return start, warnings, nil
	}
	// Starting without the bans would let in everybody whom they keep out.
	if start.Banned, err = o.Bans.Load(); err != nil {
		return start, nil, err
	}
	if o.AdminPassword != "" && o.AdminPassword == o.Password {
		warnings = append(warnings, "Warning: ADMIN_PASSWORD is the same as PASSWORD, so every player can administer the server.")
	}
	return start, warnings, nil
}

// takingOver is startingPoint for a guest who takes a match over.
func (o *Options) takingOver(c *client.Client, key session.Key) server.Options {
	start := server.Options{Arena: c.HostableArena(), Evening: c.Evening(), Key: key}
	var err error
	if start.Banned, err = o.Bans.Load(); err != nil {
		c.Note("Warning: your own bans are not in force, because " + err.Error() + ".")
	}
	return start
}

// newSaver returns what saves results in the user's folder.
func (o *Options) newSaver(warn func(text string)) *results.Saver {
	return &results.Saver{Store: o.Results, OnError: func(err error) { warn(wire.Clean("Warning: "+err.Error()+".", 400)) }}
}

// reloader returns the Reload of a dedicated server that started with these options.
func (o *Options) reloader() func() (server.Reloaded, error) {
	if o.Reread == nil {
		return nil
	}
	return func() (server.Reloaded, error) {
		fresh, err := o.Reread()
		if err == nil {
			err = fresh.prepareToServe()
		}
		if err != nil {
			return server.Reloaded{}, err
		}
		return server.Reloaded{
			Settings: fresh.Settings, AdminKey: fresh.adminKey(), Source: fresh.Source, NeedRestart: o.FixedTokens(&fresh.Config),
		}, nil
	}
}

func (o *Options) adminKey() session.Key {
	return session.DeriveAdminKey(o.ProtocolName, o.AdminPassword)
}

// Administer runs one console command on the server at "host[:port]", with the
// options' AdminPassword, and returns its answer.
func Administer(ctx context.Context, opts Options, address, command string) (console.Reply, error) {
	return opts.administer(ctx, opts.adminKey(), address, command)
}

func (o *Options) administer(ctx context.Context, key session.Key, address, command string) (console.Reply, error) {
	opts := match.Options{Player: proto.CleanName(o.Player), AdminKey: key, Recovery: match.Recovery{Timeout: o.Timeout}, Discovery: match.Discovery{Port: o.Game}}
	if !canHost {
		opts.Socket = o.browserSocket()
	}
	answer, err := o.NewGame().Administer(ctx, address, command, opts)
	var reason session.Reason
	switch {
	case err == nil:
		return console.ReadAnswer(answer)
	case errors.As(err, &reason) && reason.Code == session.WrongPassword:
		err = fmt.Errorf("%w; give the server's ADMIN_PASSWORD, which is not the one that players join with", err)
	case errors.As(err, &reason) && reason.Code == session.NoAdmin:
		err = fmt.Errorf("%w on that server; set ADMIN_PASSWORD in its config.txt", err)
	}
	return console.Reply{}, err
}

// A Console runs a server's commands. It waits for the answer, so call it in the background.
type Console func(line string) (console.Reply, error)

// Console returns that of the server which this program runs.
func (h *Hosted) Console() Console {
	return func(line string) (console.Reply, error) { return h.Execute(line, console.Locally) }
}

// Login returns the Console of the match's server, if opts has its AdminPassword.
// It takes about 0.2 s and a few round trips.
func (m *Match) Login(opts Options) (Console, error) {
	if opts.AdminPassword == "" {
		return nil, errors.New("type the server's admin password")
	}
	key := opts.adminKey()
	var address string
	m.withClient(func(c *client.Client) { address, opts.Player = c.Net.ServerAddr().String(), c.Name() })
	// The address stays, so that the key is never offered to a player who takes the match over.
	run := func(line string) (console.Reply, error) {
		return opts.administer(context.Background(), key, address, line)
	}
	if _, err := run(""); err != nil {
		return nil, err
	}
	return run, nil
}
