package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/patch"
	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/wire"
)

// maxKeys is how many heirs' keys a Node keeps.
const maxKeys = 2 * maxHeirs

// A Node is one player's place in a match, whoever hosts it. It belongs to one goroutine at a time.
type Node struct {
	cfg      Config
	id       uint64
	identity session.PublicKey
	view     socketView
	memory   transport.Memory // between the player and a Host of their own

	client  *session.Client // nil between attempts
	sock    transport.Socket
	addr    netip.AddrPort // that client dials
	joined  bool
	overTCP bool    // the last connection went over a WebSocket
	search  *search // nil unless the match is lost, or the host is suspiciously silent
	events  []Event
	ended   bool
	closed  bool

	handover     *handover // the latest; nil until a Host has sent one
	handoverFrom netip.AddrPort
	encoded      []byte // the latest on this connection
	referral     netip.AddrPort
	heardAt      time.Time // when the host was last heard
	keys         []heirKey // oldest first
	readiness    Readiness
	commits      uint32 // see SetCommits
	progress     uint32 // see SetProgress, in milliseconds
	// lookedAt is the time of the last Poll.
	lookedAt time.Time
	// candidate is this player's Host while it waits for somebody to join it.
	candidate *Host
}

type heirKey struct {
	node uint64
	key  Key
}

// Join begins to join the match at addr. sock becomes the match's socket if
// this player takes over, and Close closes it. If this first attempt fails,
// Poll yields Left with the reason.
func Join(cfg Config, sock transport.Socket, addr netip.AddrPort) (*Node, error) {
	n, err := newNode(cfg, sock)
	if err == nil {
		err = n.dial(addr, cfg.Session.Expect, Key{})
	}
	if err != nil {
		return nil, err
	}
	return n, nil
}

// Open starts a match on sock, and returns its Host and the host's own player,
// who joins through memory. The socket is closed once both of them are.
func Open(cfg Config, sock transport.Socket) (*Host, *Node, error) {
	n, err := newNode(cfg, sock)
	if err != nil {
		return nil, nil, err
	}
	host, err := n.host(time.Time{}, &handover{secret: session.NewIdentity(), maxPeers: cfg.Session.MaxPeers})
	if err == nil {
		err = n.dial(home, n.identity, Key{})
	}
	if err != nil {
		return nil, nil, err
	}
	return host, n, nil
}

func newNode(cfg Config, sock transport.Socket) (*Node, error) {
	if sock == nil {
		return nil, errors.New("migrate: a player needs a socket")
	}
	cfg.Name, cfg.Patience = protocol.Clean(cfg.Name, maxName), cmp.Or(cfg.Patience, 5*time.Minute)
	cfg.Session.Identity = cmp.Or(cfg.Session.Identity, session.NewIdentity())
	return &Node{cfg: cfg, id: rand.Uint64(), identity: cfg.Session.Identity.Public(), view: socketView{sharedSocket: newSharedSocket(sock)}}, nil
}

// dial begins a connection to addr, which may be home. key is that of the player there, if this one holds it.
func (n *Node) dial(addr netip.AddrPort, expect session.PublicKey, key Key) (err error) {
	n.sock = n.view
	n.addr = addr
	n.encoded = nil
	if addr == home {
		if n.sock, err = n.memory.Listen(playerAddr); err != nil {
			return err
		}
	}
	if n.cfg.Wrap != nil {
		n.sock = n.cfg.Wrap(n.sock)
	}
	cfg := n.cfg.Session
	cfg.MaxMessage, cfg.Expect = 0, expect
	if n.client, err = session.Dial(cfg, n.sock, addr); err != nil {
		return err
	}
	if err := n.introduce(key); err != nil {
		return fmt.Errorf("migrate: call migrate.Register on Config.Session.Types first (%w)", err)
	}
	return nil
}

func (n *Node) introduce(key Key) error {
	intro := note{kind: introduce, node: n.id, name: n.cfg.Name, readiness: n.ability(), key: key}
	if n.handover != nil {
		intro.proof = membership(&n.handover.secret)
	}
	return n.client.Send(session.Reliable, &intro)
}

func (n *Node) ability() Readiness {
	if n.cfg.NeverHost {
		return Unable
	}
	return n.readiness
}

// Keys returns the heirs' keys that this player holds, so that a test can try them on its own state.
func (n *Node) Keys() (keys []Key) {
	for _, k := range n.keys {
		keys = append(keys, k.key)
	}
	return keys
}

// keyOf returns the key of an heir's sealed state, or zero.
func (n *Node) keyOf(node uint64) Key {
	if i := slices.IndexFunc(n.keys, func(k heirKey) bool { return k.node == node }); i >= 0 {
		return n.keys[i].key
	}
	return Key{}
}

// SetName changes [Config.Name], for a player who has been renamed.
func (n *Node) SetName(name string) {
	name = protocol.Clean(name, maxName)
	if name == n.cfg.Name {
		return
	}
	n.cfg.Name = name
	if n.client != nil {
		_ = n.introduce(Key{}) // the next connection is told anyway
	}
}

// SetReadiness says what the player could take over. It is Current at first.
func (n *Node) SetReadiness(readiness Readiness) {
	if n.readiness == readiness {
		return
	}
	n.readiness = readiness
	if n.client != nil {
		_ = n.introduce(Key{}) // the next connection is told anyway
	}
}

// SetCommits says how many of the present host's commits this player's state includes.
// Heirs with more go first, so that nothing is undone that was announced as final.
func (n *Node) SetCommits(commits uint32) { n.commits = commits }

// SetProgress says how far, by the present host's clock, this player has followed
// the match. An heir who is far behind the others lets them go first.
func (n *Node) SetProgress(progress time.Duration) { n.progress = uint32(progress.Milliseconds()) }

// Where a Host and its own player are, in their Node's memory.
var (
	home       = netip.MustParseAddrPort("[100::ffff:0:0:1]:1")
	playerAddr = netip.MustParseAddrPort("[100::ffff:0:0:2]:1")
)

// host opens a Host on this player's socket, as heir to from.
func (n *Node) host(now time.Time, from *handover) (*Host, error) {
	inside, err := n.memory.Listen(home)
	if err != nil {
		return nil, err
	}
	cfg := n.cfg.Session
	cfg.MaxPeers, cfg.Local = from.maxPeers, playerAddr
	h := &Host{view: socketView{n.view.sharedSocket, true}}
	if h.Server, err = session.Listen(cfg, inside, h.view); err != nil {
		return nil, err
	}
	var bans []session.Ban
	for _, identity := range from.banned {
		bans = append(bans, session.Ban{Identity: identity})
	}
	h.SetBans(bans)
	h.handover = handover{secret: from.secret, generation: from.generation + 1, maxPeers: from.maxPeers, people: from.people, banned: slices.Clone(from.banned)}
	h.status = n.hostStatus(h)
	h.addDowntime(time.Duration(from.downtime) * time.Millisecond)
	if !n.heardAt.IsZero() {
		h.addDowntime(now.Sub(n.heardAt))
	}
	return h, n.view.setHosting(true)
}

func (n *Node) hostStatus(h *Host) status {
	return status{role: hosting, node: n.id, generation: h.handover.generation, people: 1, identity: n.identity, name: n.cfg.Name}
}

// Poll is [session.Client.Poll], and also yields [Lost], [Moving] and [Promoted].
func (n *Node) Poll(now time.Time) iter.Seq[Event] {
	return func(yield func(Event) bool) { n.poll(now, yield) }
}

func (n *Node) poll(now time.Time, yield func(Event) bool) {
	if !drain(&n.events, yield) || n.ended {
		return
	}
	switch {
	case n.candidate != nil:
		n.stand(now)
	case n.client == nil:
		n.idle(now)
	default:
		for ev := range n.client.Poll(now) {
			if n.handle(now, ev) && !yield(Event{Event: ev}) {
				return
			}
		}
	}
	if !n.ended {
		n.look(now)
	}
	drain(&n.events, yield)
}

// idle reads the socket while no connection does, so that probes are heard.
func (n *Node) idle(now time.Time) {
	for range maxSkipped {
		if _, err := n.view.Receive(now); errors.Is(err, transport.ErrEmpty) {
			return
		}
	}
}

// handle reports whether ev is for the game as it stands.
func (n *Node) handle(now time.Time, ev session.Event) bool {
	switch msg, ours := ev.Message.(*note); {
	case ours && msg.kind == amend:
		n.amend(msg.patch)
	case ours && msg.kind == entrust:
		n.keys = slices.DeleteFunc(n.keys, func(k heirKey) bool { return k.node == msg.node })
		n.keys = append(n.keys[max(len(n.keys)+1-maxKeys, 0):], heirKey{msg.node, msg.key})
	case ours && msg.kind == refer && n.addr == home:
		n.referral = msg.addr
	case ours && msg.kind == refer:
		n.referral = seenFromHere(msg.addr, n.addr)
	case ours:
	case ev.Kind == session.Left:
		n.lose(now, ev)
	case ev.Kind == session.Joined:
		n.joined, n.search = true, nil
		n.referral = netip.AddrPort{}
		n.progress = 0
		n.overTCP = n.view.overTCP(n.addr)
		return true
	default:
		return true
	}
	return false
}

func (n *Node) amend(change patch.Patch) {
	next := new(handover)
	if encoded, ok := change.Apply(n.encoded); ok && wire.Unmarshal(encoded, next) == nil {
		n.encoded, n.handover, n.handoverFrom = encoded, next, n.addr
	}
}

// hangUp gives up the present connection, or the attempt at one.
func (n *Node) hangUp(now time.Time) {
	if n.client != nil {
		_ = n.client.Abandon(now) // it closes only a view of the socket
	}
	n.client, n.joined = nil, false
}

func (n *Node) end(ev session.Event) {
	n.ended, n.search = true, nil
	n.events = append(n.events, Event{Event: ev})
}

// Send is [session.Client.Send]. Between Lost and Joined it returns
// [session.ErrNotConnected]. What a lost connection had not delivered is lost with it.
func (n *Node) Send(ch session.Channel, msg wire.Message) error {
	if n.client == nil || n.search != nil && !n.joined {
		return session.ErrNotConnected
	}
	return n.client.Send(ch, msg)
}

// Flush is [session.Client.Flush].
func (n *Node) Flush(now time.Time) {
	if n.client != nil {
		n.client.Flush(now)
	}
}

// HostAddr returns the address that was last dialled, or zero if this player is the host.
func (n *Node) HostAddr() netip.AddrPort {
	if n.addr == home {
		return netip.AddrPort{}
	}
	return n.addr
}

// Stats measures the present connection. It is zero while there is none.
func (n *Node) Stats() session.Stats {
	if n.client == nil {
		return session.Stats{}
	}
	return n.client.Stats()
}

// Close leaves the match. It does not stop a Host, which has its own Close.
func (n *Node) Close(now time.Time) error {
	if n.closed {
		return nil
	}
	n.withdraw(now)
	if n.client != nil {
		_ = n.client.Close(now) // it closes only a view of the socket
	}
	n.client, n.joined = nil, false
	n.ended = true
	n.closed = true
	n.events = nil
	return n.view.retire()
}
