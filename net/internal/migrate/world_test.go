package migrate_test

import (
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/internal/migrate"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

var types session.Types

func init() {
	migrate.Register(&types)
}

const step = 50 * time.Millisecond

// A world is some machines in virtual time, on a network that can be split.
type world struct {
	t        require.TestingT
	memory   transport.Memory
	now      time.Time
	base     session.Config
	link     netsim.Link
	seed     uint64
	machines []*machine
	blocked  func(from, to *machine) bool
}

type machine struct {
	transport.Socket
	world *world
	name  string
	side  int
	dead  bool
	cfg   migrate.Config

	node   *migrate.Node
	joined bool
	events []migrate.Event

	host *migrate.Host
	// people is the most that the host has had, all of whose places it holds.
	people int
}

func newWorld(t require.TestingT) *world {
	return &world{t: t, now: time.Now(), base: session.Config{Name: "Toy", Types: &types}}
}

func (m *machine) Send(now time.Time, data []byte, to netip.AddrPort) error {
	for _, other := range m.world.machines {
		if other.Addr() == to && (other.dead || other.side != m.side || m.world.blocked != nil && m.world.blocked(m, other)) {
			return nil
		}
	}
	return m.Socket.Send(now, data, to)
}

func (w *world) machine() (*machine, transport.Socket) {
	m := &machine{Socket: w.memory.Open(), world: w, name: fmt.Sprint("P", len(w.machines))}
	m.cfg = migrate.Config{Session: w.base, Name: m.name}
	m.cfg.Session.Identity = session.NewIdentity()
	w.machines, w.seed = append(w.machines, m), w.seed+1
	return m, netsim.Wrap(m, w.link, w.seed)
}

// start opens a match, and lets guests join it one after another.
func (w *world) start(guests int) []*machine {
	m, sock := w.machine()
	var err error
	m.host, m.node, err = migrate.Open(m.cfg, sock)
	require.NoError(w.t, err)
	for range guests {
		w.join(m.Addr(), nil)
	}
	w.run(time.Second)
	return w.machines
}

func (w *world) join(addr netip.AddrPort, change func(*migrate.Config)) *machine {
	m, sock := w.machine()
	if change != nil {
		change(&m.cfg)
	}
	var err error
	m.node, err = migrate.Join(m.cfg, sock, addr)
	require.NoError(w.t, err)
	w.until(10*time.Second, func() bool { return len(m.events) > 0 })
	return m
}

func (w *world) step() {
	w.now = w.now.Add(step)
	for _, m := range w.machines {
		if !m.dead {
			m.serve(w.now)
			m.play(w.now)
		}
	}
}

func (m *machine) serve(now time.Time) {
	host := m.host
	if host == nil {
		return
	}
	present := 0
	for peer := range host.Peers() {
		if host.Stats(peer).Silence <= migrate.SuspectAfter {
			present++
		}
	}
	m.people = max(m.people, present)
	host.SetStanding(migrate.Standing{Present: max(present, 1), Missing: m.people - present})
	for ev := range host.Poll(now) {
		if ev.Kind == migrate.Deposed {
			m.host = nil
		}
	}
	host.Flush(now)
}

func (m *machine) play(now time.Time) {
	for ev := range m.node.Poll(now) {
		if ev.Kind == migrate.Promoted {
			m.host = ev.Host
		}
		m.joined, m.events = ev.Kind == session.Joined, append(m.events, ev)
	}
	m.node.Flush(now)
}

func (m *machine) all(kind session.Kind) []migrate.Event {
	return slices.DeleteFunc(slices.Clone(m.events), func(ev migrate.Event) bool { return ev.Kind != kind })
}

func (w *world) run(d time.Duration) {
	for range d / step {
		w.step()
	}
}

func (w *world) until(limit time.Duration, done func() bool) {
	for end := w.now.Add(limit); !done(); w.step() {
		if w.now.After(end) {
			require.FailNow(w.t, "it did not happen in time", "limit %v\n%s", limit, w)
		}
	}
}

func (w *world) String() (s string) {
	for _, m := range w.machines {
		s += fmt.Sprintf("%s side %d dead %v hosting %v:", m.name, m.side, m.dead, m.host != nil)
		for _, ev := range m.events {
			s += fmt.Sprintf(" [%d %s %s]", ev.Kind, ev.Name, ev.Reason.Text)
		}
		s += "\n"
	}
	return s
}

// united returns the host of one side, if its living players are all in that one match.
func (w *world) united(side int) (host *machine) {
	players := 0
	for _, m := range w.machines {
		if m.dead || m.side != side {
			continue
		}
		players++
		if !m.joined || m.host != nil && host != nil {
			return nil
		}
		if m.host != nil {
			host = m
		}
	}
	if host == nil || len(slices.Collect(host.host.Peers())) != players {
		return nil
	}
	return host
}

// settle waits until the main side is in one match, and returns its host.
func (w *world) settle(limit time.Duration) *machine {
	w.until(limit, func() bool { return w.united(0) != nil })
	return w.united(0)
}
