package play

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/wire"
	"github.com/lanfall-game/lanfall/net/ws"
)

// portsTried is how far a default port moves on.
const portsTried = 64

// Hosted is a server that this program runs.
type Hosted struct {
	*server.Server
	// Port is the match's, and StatusPort that of /status. A solo match has neither.
	Port, StatusPort uint16

	library arena.Library
	status  *discover.StatusServer
	site    site
	// letSleep is nil for a solo match.
	letSleep func()
	// saver is set on a dedicated server. A host shares one with its own player.
	saver *results.Saver
	// started is closed once Server is set.
	started chan struct{}
}

// newHosted is the body of a Game's Rules: it makes the game's side of net, completing start from opts.
func newHosted(net *match.Server, opts Options, start server.Options) (*Hosted, proto.Rules) {
	h := &Hosted{Port: net.Port(), library: opts.Library, started: make(chan struct{})}
	defer close(h.started)
	var err error
	if h.Port != 0 {
		err = h.serveStatus(opts)
		h.letSleep = h.stayAwake()
	}
	start.Settings = opts.Settings
	start.Library = opts.Library
	start.Bans = opts.Bans
	start.Seed = rand.Uint64()
	start.HasAdmin, start.HasPage = opts.AdminPassword != "", opts.WebPage
	start.StatusPort = h.StatusPort
	start.OnLog = opts.OnLog
	start.OnClose = h.closeStatus
	h.Server = server.New(net, start)
	h.serveSite(opts)
	rules := h.Rules()
	rules.Open = func() error { return err }
	return h, rules
}

// prepareToServe fills in what a dedicated server needs, and checks the rotation.
func (o *Options) prepareToServe() error {
	o.Bots = max(o.Bots, 0)
	if wire.Clean(o.Name, proto.MaxServerName) == "" {
		o.Name = "Lanfall server"
		if machine, err := os.Hostname(); err == nil {
			o.Name = "Lanfall on " + machine
		}
	}
	// Nobody watches a dedicated server, so a mistake is best found now.
	for _, entry := range o.Rotation {
		if _, _, err := o.openEntry(entry); err != nil {
			return fmt.Errorf("ARENA_ROTATION: %w", err)
		}
	}
	return nil
}

// Serve starts a dedicated server.
func Serve(opts Options) (*Hosted, error) {
	if err := opts.prepareToServe(); err != nil {
		return nil, err
	}
	game, matchOptions := opts.NewGame(), opts.MatchOptions()
	start, warnings, err := opts.startingPoint(false, matchOptions.Key)
	if err != nil {
		return nil, err
	}
	onLog := opts.OnLog
	opts.onWarning = onLog
	start.Saver = opts.newSaver(func(text string) { opts.report(proto.LogEntry{Kind: proto.Info, Text: text}) })
	opts.OnLog = func(entry proto.LogEntry) {
		if onLog != nil {
			onLog(withReplay(entry, opts.Replays))
		}
	}
	start.Dedicated, start.Reload = true, opts.reloader()
	var h *Hosted
	game.Rules = func(net *match.Server) proto.Rules {
		start.OnQuit = func() { go h.Stop() }
		var rules proto.Rules
		h, rules = newHosted(net, opts, start)
		h.saver = start.Saver
		for _, warning := range warnings {
			net.Defer(func() { opts.report(proto.LogEntry{Kind: proto.Info, Text: warning}) })
		}
		return rules
	}
	matchOptions.Socket, err = opts.listen()
	if err != nil {
		return nil, err
	}
	if _, err := game.Serve(matchOptions); err != nil {
		return nil, err
	}
	return h, nil
}

func (o *Options) report(entry proto.LogEntry) {
	if o.OnLog != nil {
		o.OnLog(entry)
	}
}

// openEntry opens an entry of the rotation.
func (o *Options) openEntry(entry string) (*arena.Arena, entities.Mode, error) {
	name, mode := words.SplitEntry(entry, o.Mode)
	a, err := o.Library.Open(name)
	if _, word, named := strings.Cut(name, ":"); err != nil && named && !arena.InPack(name) && !strings.ContainsAny(word, `/\.`) {
		_, err = words.ParseMode(strings.TrimSpace(word))
	}
	return a, mode, err
}

// firstArena opens the arena that was asked for, or else the first entry of the
// rotation that can carry its mode, with a warning for each that cannot.
func (o *Options) firstArena() (first *arena.Arena, entry string, warnings []string, err error) {
	if o.Arena != "" || len(o.Rotation) == 0 {
		first, err = o.Library.Open(o.Arena)
		if err == nil {
			err = first.Supports(o.Mode)
		}
		return first, "", nil, err
	}
	var unfit error
	for _, entry := range o.Rotation {
		a, mode, err := o.openEntry(entry)
		if err != nil {
			return nil, "", nil, err
		}
		unfit = a.Supports(mode)
		if unfit == nil {
			return a, entry, warnings, nil
		}
		warnings = append(warnings, fmt.Sprintf("Warning: ARENA_ROTATION skips %s, which cannot carry %v.", wire.Clean(a.Name, proto.MaxServerName), mode))
	}
	return nil, "", nil, unfit
}

// listen opens the match's port. A default one that is taken moves on, past
// the ports of discovery.
func (o *Options) listen() (transport.Socket, error) {
	for port := o.Game; ; port++ {
		if port == o.ServerBroadcast || port == o.ClientBroadcast {
			continue
		}
		sock, err := listenAt(port)
		if !errors.Is(err, transport.ErrInUse) {
			return sock, err
		}
		if o.GamePortChosen || port-o.Game >= portsTried || port == math.MaxUint16 {
			return nil, fmt.Errorf("UDP port %d is %w; stop what holds it, or choose another with -port or GAME_PORT", o.Game, transport.ErrInUse)
		}
	}
}

// listenAt opens a UDP port. It takes WebSockets too once it is told to Listen.
func listenAt(port uint16) (*ws.Socket, error) {
	udp, err := transport.ListenUDP(fmt.Sprintf(":%d", port))
	if err != nil {
		return nil, err
	}
	return ws.New(udp), nil
}

// Stop tells the clients and ends the server.
func (h *Hosted) Stop() {
	_ = h.Net.Close() // the clients have been told, or will time out
	if h.saver != nil {
		h.saver.Close()
	}
}
