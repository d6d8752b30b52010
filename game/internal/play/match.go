package play

import (
	"context"
	"net/netip"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
)

// Link says how bad a link is made.
type Link = netsim.Link

const (
	// pollEvery bounds how long a snapshot waits unread when no frames are drawn.
	pollEvery = 4 * time.Millisecond
	// statusEvery is how often the host's screen asks the server for its status.
	statusEvery = 100 * time.Millisecond
)

// Match is one player's part in a match, from connecting to leaving. Its
// network runs in a goroutine of its own, so a blocked window drops nobody.
// Its methods may be called from any goroutine, Frame from only one.
type Match struct {
	solo   bool
	cancel context.CancelFunc
	done   chan struct{}
	// hosted is the latest server that this program has started for the match.
	hosted atomic.Pointer[Hosted]
	saver  *results.Saver

	mu sync.Mutex
	// client is nil until the way to the server is open; err is why that failed.
	client *client.Client
	err    error
	link   Link
	paused bool
	// status is hosted's as of statusAt, so that frames seldom wait for a tick.
	status   server.Status
	statusAt time.Time
	frame    Frame
	// handOver is the host's choice on leaving.
	handOver bool
	// saveFault is what is wrong with the last save of the arena's file.
	saveFault string
}

// Frame is a client's frame, and what surrounds the client.
type Frame struct {
	// Err, once the Stage is Ended, is a session.Reason (see errors.As) if the
	// connection failed, and context.Canceled after Leave.
	client.Frame
	Solo bool
	// Server is the address of the match, which changes with its host.
	Server netip.AddrPort
	// Hosted is the match's server if this program runs it, solo included. It
	// can become set in mid-match, when the player takes over from a host.
	Hosted *Hosted
	// CanHandOver is set for a host whose match could go on without it.
	CanHandOver bool
	// ServerRate is the bytes a second in and out of a hosted server.
	ServerRate float64
	Switches   client.Switches
	Link       Link
	// SaveFault, if not empty, is why the last save of a hosted arena's file was not loaded.
	SaveFault string
}

// A way opens the connection to a server, which it may start first.
type way func(ctx context.Context, m *Match) (*client.Client, error)

func begin(opts Options, solo bool, open way) *Match {
	ctx, cancel := context.WithCancel(context.Background())
	m := &Match{solo: solo, link: opts.Link, cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(m.done)
		c, err := open(ctx, m)
		if err != nil {
			m.locked(func() { m.err = err })
			return
		}
		if h := m.hosted.Load(); canHost && h != nil {
			go m.watchArena(ctx, h)
		}
		m.run(ctx, c, &opts)

		var net *match.Server
		m.locked(func() {
			if !m.handOver {
				net = c.Net.Server()
			}
		})
		// The others have been told, or will time out; nothing more can be done about an error.
		if net != nil {
			_ = net.Close()
		}
		m.locked(func() { _ = c.Close() })
		m.saver.Close()
	}()
	return m
}

func (m *Match) run(ctx context.Context, c *client.Client, opts *Options) {
	m.locked(func() { m.client = c })
	timer := time.NewTimer(0)
	defer timer.Stop()
	for ended := false; !ended; {
		select {
		case <-ctx.Done():
		case <-timer.C:
		}
		m.mu.Lock()
		if ctx.Err() != nil {
			c.End(ctx.Err())
		}
		now := time.Now()
		c.Update(now)
		entries, wait := c.TakeLog(), c.Next().Sub(now)
		ended = c.Stage() == client.Ended
		hosting := c.Net.Server() != nil
		m.mu.Unlock()

		for _, n := range entries {
			if hosting {
				n = withReplay(n, opts.Replays)
			}
			if n.Result != nil {
				// Whoever reads of a result may stop the program at once.
				m.saver.After(func() { opts.report(n) })
			} else {
				opts.report(n)
			}
		}
		// Waking Go is dear in a browser, so there it sleeps until the next tick.
		if runtime.GOOS != "js" {
			wait = min(wait, pollEvery)
		}
		timer.Reset(max(wait, time.Millisecond))
	}
}

func (m *Match) locked(f func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	f()
}

// withClient runs f unless there is no client yet.
func (m *Match) withClient(f func(*client.Client)) {
	m.locked(func() {
		if m.client != nil {
			f(m.client)
		}
	})
}

// Frame takes the player's controls and returns what to show, which is valid
// until the next call. Call it once a frame, with zero Controls behind a menu.
func (m *Match) Frame(controls client.Controls) *Frame {
	m.mu.Lock()
	defer m.mu.Unlock()
	f := &m.frame
	f.Solo = m.solo
	f.Hosted = nil
	f.CanHandOver = false
	f.ServerRate = 0
	f.SaveFault = m.saveFault
	if m.client == nil {
		f.Err = m.err
		if m.err != nil {
			f.Stage = client.Ended
		}
		return f
	}
	now := time.Now()
	m.client.Control(now, controls)
	m.client.Update(now)
	f.Server = m.client.Net.ServerAddr()
	f.Frame = *m.client.Frame(now)
	f.Switches = m.client.Switches
	f.Link = m.link
	if m.solo {
		f.Paused = m.paused
	}
	if canHost && m.client.Net.Server() != nil {
		f.Hosted = m.hosted.Load()
		if now.Sub(m.statusAt) >= statusEvery {
			m.status, m.statusAt = f.Hosted.Status(), now
		}
		f.CanHandOver = m.status.HasHeir
		f.addBandwidth(m.status.Players)
	}
	return f
}

func (f *Frame) addBandwidth(players []server.PlayerStatus) {
	for _, p := range players {
		if p.Bot {
			continue
		}
		f.ServerRate += p.In + p.Out
		if i := slices.IndexFunc(f.Rows, func(row client.Row) bool { return row.Slot == p.Slot }); i >= 0 {
			f.Rows[i].In, f.Rows[i].Out = p.In, p.Out
		}
	}
}

// Prepared says that the window can draw the Frame's arena. The player enters
// a match only after that.
func (m *Match) Prepared(a *arena.Arena) { m.withClient(func(c *client.Client) { c.Prepared(a) }) }

// Say sends a line of chat, to everybody or to the team.
func (m *Match) Say(text string, team bool) {
	m.withClient(func(c *client.Client) { c.Say(text, team) })
}

// JoinTeam asks to play for a team, for whichever needs it (Free), or to watch.
func (m *Match) JoinTeam(team entities.Team) {
	m.withClient(func(c *client.Client) { c.JoinTeam(team) })
}

// Vote picks an entry of the Frame's Ballot.
func (m *Match) Vote(choice int) { m.withClient(func(c *client.Client) { c.Vote(choice) }) }

// Note adds a sentence to the player's messages.
func (m *Match) Note(text string) { m.withClient(func(c *client.Client) { c.Note(text) }) }

// NoteInput keeps the player from becoming idle, for input that is not among the Controls.
func (m *Match) NoteInput() { m.withClient((*client.Client).NoteInput) }

// AskCard has an arena described in the Frame's Party.
func (m *Match) AskCard(name string) { m.withClient(func(c *client.Client) { c.AskCard(name) }) }

// SetSwitches turns the client's latency techniques on and off.
func (m *Match) SetSwitches(to client.Switches) {
	m.withClient(func(c *client.Client) { c.Switches = to })
}

// SetLink changes how bad the player's own link is made.
func (m *Match) SetLink(link Link) {
	m.withClient(func(c *client.Client) {
		m.link = link
		c.SetLink(link)
	})
}

// Pause stops or resumes a solo match. Other matches go on regardless.
func (m *Match) Pause(on bool) {
	m.withClient(func(*client.Client) {
		if m.solo && m.paused != on {
			m.paused = on
			m.hosted.Load().SetPaused(on)
		}
	})
}

// PlayAlone goes on without the others, while the Frame is Alone.
func (m *Match) PlayAlone() { m.withClient((*client.Client).PlayAlone) }

// Fail ends the player's part for a fault on this machine, which the others are told of.
func (m *Match) Fail(why error) { m.withClient(func(c *client.Client) { c.Fail(why) }) }

// Leave ends the player's part, at any stage, and waits until the others have
// been told. A host either hands the match over or ends it for all. Call it
// also after the match has Ended by itself.
func (m *Match) Leave(handOver bool) {
	m.locked(func() { m.handOver = handOver })
	m.cancel()
	<-m.done
}
