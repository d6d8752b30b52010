package match

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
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

// announce sends everybody one of this package's messages.
func (r *roster) announce(msg wire.Message) {
	r.server.needsMutex()
	r.server.recorder.note(msg)
	r.server.network.tell(msg, r.peers...)
}

// people counts the people in the match, with those whose place is held.
func (r *roster) people() (n int) {
	for p := range r.all {
		if !p.Bot {
			n++
		}
	}
	return n
}

// keyFor picks the Key of a person who says hello, or 0 if there is none free.
func (r *roster) keyFor(identity session.PublicKey, earlier uint64) uint64 {
	first := max(binary.BigEndian.Uint64(identity[:])/keysPerIdentity, 1) * keysPerIdentity
	if earlier-first < keysPerIdentity {
		return earlier
	}
	for key := first; key-first < keysPerIdentity; key++ {
		if p := r.byKey(key); p == nil || p.conn == nil || r.server.network.Stats(p.conn.peer).Silence > replaceAfter {
			return key
		}
	}
	return 0
}

// admit answers a hello.
func (r *roster) admit(peer session.Peer, h *hello) {
	s := r.server
	delete(r.strangers, peer)
	conn := &connection{peer: peer, identity: s.network.Identity(peer), addr: s.network.Addr(peer), stats: s.network.Stats(peer)}
	key := r.keyFor(conn.identity, h.key)
	p := r.byKey(key)
	isNew := p == nil
	if isNew {
		var err error
		p, err = r.newPerson(key, conn, h)
		if errors.Is(err, ErrFull) {
			s.network.RefuseFull(peer)
			return
		} else if err != nil {
			s.network.Refuse(peer, err.Error())
			return
		}
	} else if p.conn != nil {
		s.network.Kick(p.conn.peer, "the same player joined again")
		r.hold(p, timedOut)
		if p.leaving {
			s.network.Kick(peer, "")
			return
		}
	}
	was := p.Member
	p.Host = s.network.host != nil && s.network.host.Local(peer)
	p.Dropped, p.breaksTies = false, false
	if isNew {
		// A new match's host is its first voter.
		if p.Host && s.origin < TakenOver {
			p.franchise = voter
		}
		r.add(p)
	} else if p.Host != was.Host || was.Dropped {
		r.announce(&rosterChange{members: []Member{p.Member}})
	}
	p.conn = conn
	r.byPeer[peer] = p
	r.peers = append(r.peers, peer)
	r.introduce(p)
	s.rounds.invite(p)
	s.resumeMail(p, h)
	s.checkpoints.welcome(p, h.canHost)
	s.quorum.welcome(p, h)
	if isNew {
		s.rules.joined(p)
	} else if was.Dropped {
		s.rules.returned(p)
	}
}

// newPerson makes a player of somebody who is not in the roster, if the game admits them.
func (r *roster) newPerson(key uint64, conn *connection, h *hello) (*Player, error) {
	if key == 0 {
		return nil, fmt.Errorf("%d players with this identity are here already", keysPerIdentity)
	}
	if r.people() >= r.server.options.maxPeople() {
		return nil, ErrFull
	}
	p := &Player{Member: Member{Key: key}}
	request := JoinRequest{Name: h.name, Data: bytes.Clone(h.data), Identity: conn.identity, Addr: conn.addr}
	isAbsence := func(a absence) bool { return a.Key == key }
	if i := slices.IndexFunc(r.absent, isAbsence); i >= 0 {
		was := r.absent[i]
		p.Memo = was.Memo
		p.Team = was.Team
		p.left = was.left
		p.mail = was.mail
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
	p.Name = cmp.Or(protocol.Clean(request.Name, MaxName), "Player")
	p.Info = request.Info
	p.askedName = h.name
	return p, nil
}

func (r *roster) checkRoom(info []byte) error {
	if len(info) > MaxData {
		return fmt.Errorf("a player's Info has %d bytes; the limit is %d", len(info), MaxData)
	}
	if len(r.players) == MaxPlayers && !slices.Contains(r.players, nil) {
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
	r.server.rules.joined(p)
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
	r.announce(&rosterChange{members: []Member{p.Member}})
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
		r.server.tell(p, &rosterChange{members: page, earlier: true})
	}
	r.server.tell(p, &rosterChange{members: []Member{p.Member}, earlier: true, self: true})
}

func (r *roster) disconnect(p *Player) {
	if p.conn != nil {
		delete(r.byPeer, p.conn.peer)
		r.peers = slices.DeleteFunc(r.peers, func(peer session.Peer) bool { return peer == p.conn.peer })
		p.conn = nil
	}
}

// lose deals with the end of a person's connection.
func (r *roster) lose(p *Player, why session.Reason) {
	if broken := why.Code == session.TimedOut || why.Code == session.TooSlow; broken && r.server.options.seatHold() > 0 {
		r.hold(p, why)
	} else {
		r.remove(p, why)
	}
}

// hold keeps the place of a person whose connection has broken.
func (r *roster) hold(p *Player, why session.Reason) {
	s := r.server
	r.disconnect(p)
	p.Dropped, p.Host = true, false
	p.heldUntil, p.dropReason = s.World().Tick()+s.rate.ticks(s.options.seatHold()), why
	r.announce(&rosterChange{members: []Member{p.Member}})
	s.rules.dropped(p)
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
		p.left = s.rules.saveState(s.World(), p.Entity)
		s.World().Remove(p.Entity)
		p.Entity = 0
	}
	for _, kind := range s.rules.projectiles {
		kind.Tend(s)
	}
	if !p.Bot {
		p.mail.trim(math.MaxUint32)
		r.remember(absence{p, s.clock.gameTick + s.rate.ticks(rejoinWithin)})
	}
	r.announce(&departure{p.ID, why})
}

// latestAbsent returns those of the absent whom a checkpoint keeps.
func (r *roster) latestAbsent() []absence { return r.absent[max(len(r.absent)-maxSavedAbsent, 0):] }

func (r *roster) remember(a absence) {
	r.absent = append(r.absent[max(len(r.absent)+1-maxAbsent, 0):], a)
}

// expire ends the holds that have run out, forgets those who have not come back,
// and sends away those who never said hello.
func (r *roster) expire(now time.Time) {
	for p := range r.all {
		if p.Dropped && p.heldUntil <= r.server.World().Tick() {
			r.remove(p, p.dropReason)
		}
	}
	r.absent = slices.DeleteFunc(r.absent, func(a absence) bool { return a.until <= r.server.clock.gameTick })
	for peer, deadline := range r.strangers {
		if now.After(deadline) {
			r.server.network.Kick(peer, "it never said who it is")
		}
	}
}
