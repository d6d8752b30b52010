package match

import (
	"iter"

	"github.com/lanfall-game/lanfall/net/replica"
)

// A memberList is a client's copy of the roster.
type memberList struct {
	// members is indexed by ID, with nil in the free places.
	members  []*Member
	byEntity map[replica.ID]*Member
	// self is the client's own ID, or -1. ownKey outlasts the connection.
	self   int
	ownKey uint64
}

func (l *memberList) at(id int) (Member, bool) {
	if id < 0 || id >= len(l.members) || l.members[id] == nil {
		return Member{}, false
	}
	return *l.members[id], true
}

func (l *memberList) of(entity replica.ID) (Member, bool) {
	if m := l.byEntity[entity]; m != nil {
		return *m, true
	}
	return Member{}, false
}

func (l *memberList) who(dropped bool) iter.Seq[Member] {
	return func(yield func(Member) bool) {
		for _, m := range l.members {
			if m != nil && m.Dropped == dropped && !yield(*m) {
				return
			}
		}
	}
}

// add takes in new and changed players, and appends the events that tell of them.
func (l *memberList) add(events []Event, notice *rosterChange) []Event {
	for _, m := range notice.members {
		for len(l.members) <= m.ID {
			l.members = append(l.members, nil)
		}
		kind := PlayerJoined
		if was := l.members[m.ID]; was != nil {
			kind = changeOf(*was, m)
			delete(l.byEntity, was.Entity)
		}
		l.members[m.ID] = &m
		l.spawn(&spawnNotice{m.ID, m.Entity})
		if notice.self {
			l.self, l.ownKey = m.ID, m.Key
		}
		events = append(events, Event{Kind: kind, Player: m, Earlier: notice.earlier})
	}
	return events
}

func changeOf(was, now Member) EventKind {
	switch {
	case was.Dropped == now.Dropped:
		return PlayerChanged
	case now.Dropped:
		return PlayerDropped
	}
	return PlayerReturned
}

func (l *memberList) remove(events []Event, notice *departure) []Event {
	m, present := l.at(notice.id)
	if !present {
		return events
	}
	l.members[m.ID] = nil
	delete(l.byEntity, m.Entity)
	return append(events, Event{Kind: PlayerLeft, Player: m, Reason: notice.reason})
}

func (l *memberList) spawn(notice *spawnNotice) {
	was, present := l.at(notice.id)
	if !present || notice.entity == 0 {
		return
	}
	if l.byEntity == nil {
		l.byEntity = map[replica.ID]*Member{}
	}
	delete(l.byEntity, was.Entity)
	m := l.members[notice.id]
	m.Entity, l.byEntity[notice.entity] = notice.entity, m
}

// clearEntities forgets the entities of a round that has ended.
func (l *memberList) clearEntities() {
	for _, m := range l.byEntity {
		m.Entity = 0
	}
	clear(l.byEntity)
}
