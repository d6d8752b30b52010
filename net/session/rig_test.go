package session_test

import (
	"errors"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/wire"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	tick = time.Second / 60
	ms   = time.Millisecond
)

// trimmed picks the size of a test.
func trimmed(full, short int) int {
	if testing.Short() {
		return short
	}
	return full
}

type Chat struct{ Text string }

func (m *Chat) Wire(c *wire.Codec) { c.String(&m.Text, 200) }

type Blob struct{ Data []byte }

func (m *Blob) Wire(c *wire.Codec) { c.Rest(&m.Data) }

// A Probe knows its place in line and when it was sent.
type Probe struct {
	Number  int
	SentAt  time.Duration
	Padding []byte
}

func (m *Probe) Wire(c *wire.Codec) {
	wire.Bits(c, &m.Number, 64)
	wire.Bits(c, &m.SentAt, 64)
	c.Rest(&m.Padding)
}

func config() session.Config {
	var types session.Types
	session.Register[Chat](&types)
	session.Register[Blob](&types)
	session.Register[Probe](&types)
	return session.Config{Name: "Test", Version: 1, Types: &types}
}

// A log keeps the events of one end, or hands its messages to onMessage.
type log struct {
	events    []session.Event
	onMessage func(session.Event)
}

func (l *log) add(ev session.Event) {
	switch m := ev.Message.(type) {
	case nil:
	case *Chat:
		ev.Message = &Chat{m.Text}
	default:
		if l.onMessage != nil {
			l.onMessage(ev)
		}
		return
	}
	l.events = append(l.events, ev)
}

func (l *log) of(kind session.Kind) []session.Event {
	return slices.DeleteFunc(slices.Clone(l.events), func(ev session.Event) bool { return ev.Kind != kind })
}

func (l *log) has(kind session.Kind) bool {
	return slices.ContainsFunc(l.events, func(ev session.Event) bool { return ev.Kind == kind })
}

func (l *log) chats() (texts []string) {
	for _, ev := range l.of(session.Message) {
		texts = append(texts, ev.Message.(*Chat).Text)
	}
	return texts
}

// A rig runs a server and its clients in virtual time.
type rig struct {
	log
	t       require.TestingT
	memory  transport.Memory
	open    func() transport.Socket
	start   time.Time
	elapsed time.Duration
	period  time.Duration
	seed    uint64
	onStep  func()

	srv     *session.Server
	tap     *tap
	players []*player

	real     bool // its sockets are the kernel's
	realTaps []*tap
}

type player struct {
	log
	*session.Client
	link   *netsim.Socket
	tap    *tap
	clock  func(time.Time) time.Time
	frozen bool
}

// A tap lets a test watch, drop and replace what passes through a socket.
type tap struct {
	transport.Socket
	onSend    func(data []byte) (pass bool)
	onReceive func() error
	injected  []transport.Datagram
	rig       *rig
	coming    int // datagrams sent here that the kernel has yet to deliver
}

func (t *tap) Send(now time.Time, data []byte, to netip.AddrPort) error {
	if t.onSend != nil && !t.onSend(data) {
		return nil
	}
	for _, other := range t.rig.realTaps {
		if other.Addr().Port() == to.Port() {
			other.coming++
		}
	}
	return t.Socket.Send(now, data, to)
}

func (t *tap) Receive(now time.Time) (transport.Datagram, error) {
	if t.onReceive != nil {
		if err := t.onReceive(); err != nil {
			return transport.Datagram{}, err
		}
	}
	if len(t.injected) == 0 {
		return t.await(now)
	}
	d := t.injected[0]
	t.injected, d.At = t.injected[1:], now
	return d, nil
}

// await keeps virtual time from running ahead of a busy kernel.
func (t *tap) await(now time.Time) (transport.Datagram, error) {
	d, err := t.Socket.Receive(now)
	if errors.Is(err, transport.ErrEmpty) && t.coming > 0 {
		t.Wait(time.Second)
		d, err = t.Socket.Receive(now)
	}
	t.coming = max(t.coming-1, 0)
	if err != nil {
		t.coming = 0
	}
	return d, err
}

func (r *rig) newTap() *tap {
	t := &tap{Socket: r.open(), rig: r}
	if r.real {
		r.realTaps = append(r.realTaps, t)
	}
	return t
}

// record returns a list that will hold a copy of everything sent.
func (t *tap) record() *[][]byte {
	var sent [][]byte
	t.onSend = func(data []byte) bool {
		sent = append(sent, slices.Clone(data))
		return true
	}
	return &sent
}

func newRig(t require.TestingT, cfg session.Config) *rig {
	r := &rig{t: t, start: time.Now(), period: tick}
	r.open = r.memory.Open
	r.listen(cfg)
	return r
}

func newUDPRig(t testing.TB, cfg session.Config, address string) *rig {
	r := &rig{t: t, start: time.Now(), period: tick, real: true}
	r.open = func() transport.Socket {
		sock, err := transport.ListenUDP(address)
		require.NoError(t, err)
		t.Cleanup(func() { sock.Close() })
		return sock
	}
	r.listen(cfg)
	return r
}

// overBoth runs one test over memory and over real UDP.
func overBoth(t *testing.T, cfg session.Config, test func(*testing.T, *rig)) {
	t.Run("memory", func(t *testing.T) { test(t, newRig(t, cfg)) })
	t.Run("UDP", func(t *testing.T) { test(t, newUDPRig(t, cfg, "127.0.0.1:0")) })
}

func (r *rig) listen(cfg session.Config, more ...transport.Socket) {
	var err error
	r.tap = r.newTap()
	r.srv, err = session.Listen(cfg, append(more, r.tap)...)
	require.NoError(r.t, err)
}

func (r *rig) now() time.Time { return r.start.Add(r.elapsed) }

func (r *rig) dial(cfg session.Config, link netsim.Link) *player {
	r.seed++
	p := &player{tap: r.newTap()}
	p.link = netsim.Wrap(p.tap, link, r.seed)
	var err error
	p.Client, err = session.Dial(cfg, p.link, r.tap.Addr())
	require.NoError(r.t, err)
	r.players = append(r.players, p)
	return p
}

// try dials and waits for the outcome, which is the zero Reason for a client that joined.
func (r *rig) try(cfg session.Config, link netsim.Link) (*player, session.Reason) {
	p := r.dial(cfg, link)
	r.until(20*time.Second, func() bool { return len(p.events) > 0 })
	return p, p.events[0].Reason
}

func (r *rig) join(link netsim.Link) *player {
	p, reason := r.try(config(), link)
	require.Zero(r.t, reason)
	return p
}

func (p *player) peer() session.Peer { return p.events[0].Peer }

// farewell waits for p's connection to end, and returns why it did.
func (r *rig) farewell(p *player, within time.Duration) session.Reason {
	r.until(within, func() bool { return p.has(session.Left) })
	return p.of(session.Left)[0].Reason
}

// step runs the server, and the clients half a period later.
func (r *rig) step() {
	r.elapsed += r.period / 2
	if r.onStep != nil {
		r.onStep()
	}
	for ev := range r.srv.Poll(r.now()) {
		r.add(ev)
	}
	r.srv.Flush(r.now())
	r.elapsed += r.period / 2
	r.stepPlayers()
}

func (r *rig) stepPlayers() {
	for _, p := range r.players {
		if p.frozen {
			continue
		}
		now := r.now()
		if p.clock != nil {
			now = p.clock(now)
		}
		for ev := range p.Poll(now) {
			p.add(ev)
		}
		p.Flush(now)
	}
}

func (r *rig) run(d time.Duration) {
	for end := r.elapsed + d; r.elapsed < end; {
		r.step()
	}
}

// until steps until done, and returns how long that took.
func (r *rig) until(limit time.Duration, done func() bool) time.Duration {
	start := r.elapsed
	for !done() {
		if r.elapsed-start > limit {
			require.FailNow(r.t, "it did not happen in time", "limit %v", limit)
		}
		r.step()
	}
	return r.elapsed - start
}

// chatter makes both ends send an unreliable message every step, as a game does.
func (r *rig) chatter(p *player, down, up int) {
	downward, upward := &Blob{make([]byte, down)}, &Blob{make([]byte, up)}
	r.onStep = func() {
		require.NoError(r.t, r.srv.Send(p.peer(), session.Unreliable, downward))
		require.NoError(r.t, p.Send(session.Unreliable, upward))
	}
}

// converse checks that a connection carries messages both ways.
func (r *rig) converse(p *player) {
	heard, told := len(r.chats()), len(p.chats())
	require.NoError(r.t, p.Send(session.Reliable, &Chat{"ping"}))
	require.NoError(r.t, r.srv.Send(p.peer(), session.Reliable, &Chat{"pong"}))
	r.until(3*time.Second, func() bool { return len(r.chats()) > heard && len(p.chats()) > told })
}

// listenBare and dialBare leave out the taps, behind which a socket cannot send batches.
func (r *rig) listenBare() {
	var err error
	r.srv, err = session.Listen(config(), r.tap.Socket)
	r.onStep = func() { r.tap.Wait(2 * ms) }
	require.NoError(r.t, err)
}

func (r *rig) dialBare() *player {
	client, err := session.Dial(config(), r.open(), r.tap.Addr())
	require.NoError(r.t, err)
	r.players = append(r.players, &player{Client: client})
	return r.players[len(r.players)-1]
}

func skipWithout(t *testing.T, address string) {
	sock, err := transport.ListenUDP(address)
	if err != nil {
		t.Skipf("this machine cannot listen at %s: %v", address, err)
	}
	require.NoError(t, sock.Close())
}
