package match

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	helloWithin = 10 * time.Second
	// rejoinWithin is how long a person who left can come back as the same player.
	rejoinWithin = 5 * time.Minute
	maxAbsent    = 2048
	// A connection this silent gives way when the same identity connects again.
	replaceAfter = 400 * time.Millisecond
	// keysPerIdentity is how many players may share an identity, as windows on one machine may.
	keysPerIdentity = 16
)

// A roster is who is in the match, and who was lately.
type roster struct {
	server *Server
	// players is indexed by ID, with nil in the free places.
	players []*Player
	byPeer  map[session.Peer]*Player
	// peers lists the connected players, for broadcasts.
	peers []session.Peer
	// strangers have connected but not said hello; the value is their deadline.
	strangers map[session.Peer]time.Time
	absent    []absence
}

// An absence is a person who may come back before the game's tick until.
type absence struct {
	*Player
	until int64
}

func (r *roster) all(yield func(*Player) bool) {
	// The list is indexed afresh each time, because the loop may add and remove players.
	for id := 0; id < len(r.players); id++ { //nolint:intrange // range would read the length once
		if p := r.players[id]; p != nil && !yield(p) {
			return
		}
	}
}

func (r *roster) byKey(key uint64) *Player {
	for p := range r.all {
		if p.Key == key {
			return p
		}
	}
	return nil
}

func (r *roster) broadcast(msg wire.Message) error {
	r.server.needsMutex()
	r.server.recorder.note(msg)
	return r.server.link.tell(msg, r.peers...)
}

// announce is broadcast for this package's own messages, which always encode.
func (r *roster) announce(msg wire.Message) { _ = r.broadcast(msg) }

// keyFor picks the Key of a person who says hello, or 0 if there is none free.
func (r *roster) keyFor(identity session.PublicKey, earlier uint64) uint64 {
	first := max(binary.BigEndian.Uint64(identity[:])/keysPerIdentity, 1) * keysPerIdentity
	if earlier-first < keysPerIdentity {
		return earlier
	}
	for key := first; key-first < keysPerIdentity; key++ {
		if p := r.byKey(key); p == nil || p.conn == nil || r.server.link.Stats(p.conn.peer).Silence > replaceAfter {
			return key
		}
	}
	return 0
}

// admit answers a hello.
func (r *roster) admit(peer session.Peer, h *hello) {
	s := r.server
	delete(r.strangers, peer)
	conn := &connection{peer: peer, identity: s.link.Identity(peer), addr: s.link.Addr(peer), stats: s.link.Stats(peer)}
	key := r.keyFor(conn.identity, h.key)
	p := r.byKey(key)
	isNew := p == nil
	if isNew {
		var err error
		p, err = r.newPerson(key, conn, h)
		if errors.Is(err, ErrFull) {
			s.link.RefuseFull(peer)
			return
		} else if err != nil {
			s.link.Refuse(peer, err.Error())
			return
		}
	} else if p.conn != nil {
		s.link.Kick(p.conn.peer, "the same player joined again")
		r.disconnect(p)
	}
	wasHost := p.Host
	p.Host = s.link.host != nil && s.link.host.Local(peer)
	if isNew {
		r.add(p)
	} else if p.Host != wasHost {
		r.announce(&rosterNews{members: []Member{p.Member}})
	}
	p.conn, r.byPeer[peer], r.peers = conn, p, append(r.peers, peer)
	r.introduce(p)
	s.rounds.invite(p)
	s.rules.joined(p, isNew)
}

// newPerson makes a player of somebody who is not in the roster, if the game admits them.
func (r *roster) newPerson(key uint64, conn *connection, h *hello) (*Player, error) {
	if key == 0 {
		return nil, fmt.Errorf("%d players with this identity are here already", keysPerIdentity)
	}
	p := &Player{Member: Member{Key: key}}
	request := JoinRequest{Name: h.name, Data: bytes.Clone(h.data), Identity: conn.identity, Addr: conn.addr}
	isAbsence := func(a absence) bool { return a.Key == key }
	if i := slices.IndexFunc(r.absent, isAbsence); i >= 0 {
		was := r.absent[i]
		p.Memo, p.left = was.Memo, was.left
		if was.askedName == h.name {
			request.Name = was.Name
		}
	}
	if err := r.server.rules.admit(&request); err != nil {
		return nil, err
	}
	if err := r.checkRoom(request.Info); err != nil {
		return nil, err
	}
	r.absent = slices.DeleteFunc(r.absent, isAbsence)
	p.Name, p.Info, p.askedName = cmp.Or(protocol.Clean(request.Name, MaxName), "Player"), request.Info, h.name
	return p, nil
}

func (r *roster) checkRoom(info []byte) error {
	if len(info) > MaxData {
		return fmt.Errorf("a player's Info has %d bytes; the limit is %d", len(info), MaxData)
	}
	if len(r.players) == maxPlayers && !slices.Contains(r.players, nil) {
		return ErrFull
	}
	return nil
}

func (r *roster) addBot(name string, info []byte) (*Player, error) {
	if err := r.checkRoom(info); err != nil {
		return nil, fmt.Errorf("match: cannot add a bot: %w", err)
	}
	p := &Player{Member: Member{Name: protocol.Clean(name, MaxName), Info: info, Bot: true}}
	hash := fnv.New64a()
	hash.Write([]byte(p.Name))
	for p.Key = hash.Sum64(); r.byKey(p.Key) != nil; {
		p.Key++
	}
	r.add(p)
	r.server.rules.joined(p, true)
	if !p.leaving {
		r.server.rounds.enter(p)
	}
	return p, nil
}

// add gives a player an ID, and tells the others.
func (r *roster) add(p *Player) {
	p.ID = slices.Index(r.players, nil)
	if p.ID < 0 {
		p.ID, r.players = len(r.players), append(r.players, nil)
	}
	r.players[p.ID] = p
	r.announce(&rosterNews{members: []Member{p.Member}})
}

// introduce tells a new connection who is there.
func (r *roster) introduce(p *Player) {
	var others []Member
	for other := range r.all {
		if other != p {
			others = append(others, other.Member)
		}
	}
	for page := range slices.Chunk(others, rosterPage) {
		r.server.tell(p, &rosterNews{members: page, earlier: true})
	}
	r.server.tell(p, &rosterNews{members: []Member{p.Member}, earlier: true, self: true})
}

func (r *roster) disconnect(p *Player) {
	if p.conn != nil {
		delete(r.byPeer, p.conn.peer)
		r.peers = slices.DeleteFunc(r.peers, func(peer session.Peer) bool { return peer == p.conn.peer })
		p.conn = nil
	}
}

func (r *roster) remove(p *Player, why session.Reason) {
	s := r.server
	if p.ID >= len(r.players) || r.players[p.ID] != p || p.leaving {
		return
	}
	p.leaving = true
	r.disconnect(p)
	// The game hears first, so that what it announces still finds the name on the clients.
	s.rules.left(p, why)
	r.players[p.ID] = nil
	if p.Entity != 0 {
		p.left = s.rules.saveState(p.Entity)
		s.World().Remove(p.Entity)
		p.Entity = 0
	}
	if !p.Bot {
		r.remember(absence{p, s.clock.gameTick + s.rate.ticks(rejoinWithin)})
	}
	r.announce(&leaveNews{p.ID, why})
}

func (r *roster) remember(a absence) {
	r.absent = append(r.absent[max(len(r.absent)+1-maxAbsent, 0):], a)
}

// expire forgets those who have not come back, with their scores, and sends away those who never said hello.
func (r *roster) expire(now time.Time) {
	r.absent = slices.DeleteFunc(r.absent, func(a absence) bool {
		expired := a.until <= r.server.clock.gameTick
		if expired {
			r.server.tally.Set(a.Key, Counts{})
		}
		return expired
	})
	for peer, deadline := range r.strangers {
		if now.After(deadline) {
			r.server.link.Kick(peer, "it never said who it is")
		}
	}
}
